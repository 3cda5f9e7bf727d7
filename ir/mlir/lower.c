/* The syntax tree to functions. An instruction's `syntax` is the Node that it writes; those that
 * only stand for a further result, an argument or an implied branch have none and are *silent*. */
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "ir/front.h"
#include "ir/mlir/syntax.h"
#include "ir/validate.h"

/* An operand that is set once all definitions have been lowered. */
typedef struct {
    Value *inst;
    unsigned index;
    const Def *def;
} Pending;

typedef struct {
    Block *from;
    const Node *node;
    const Successor *successor;
} Incoming;
typedef VEC(Incoming) Incomings;

typedef struct {
    Mlir *m;
    Region *unit;
    Function *function;
    Block *block;
    VEC(Pending) pending;
    VEC(Label *) labels;
    IntMap incoming; /* from Label to Incomings */
} Lowering;

static bool lower_units(Mlir *m, Node *node);

static const Type *type_of(const Mlir *m, const Def *def)
{
    return def->type ? def->type : m->unmodelled;
}

static Value *append(Lowering *l, const Node *node, Op op, const Type *type, unsigned arg_count)
{
    Value *inst = inst_new(l->m->arena, op, type, arg_count, NULL);
    inst->offset = l->m->tokens.items[node->name_at].offset;
    inst->location = node->location;
    block_append(l->block, inst);
    return inst;
}

static void use(Lowering *l, Value *inst, unsigned index, const Def *def)
{
    VEC_PUSH(l->m->arena, &l->pending, (Pending){inst, index, def});
}

static void bind(Def *def, Value *value)
{
    def->value = value;
    value->name = def->name;
}

static Value *append_node(Lowering *l, const Node *node, Op op, const Type *type, unsigned extra)
{
    Value *inst = append(l, node, op, type, node->operands.len + extra);
    inst->syntax = node;
    inst->flags = node->flags & op_info(op)->flags;
    inst->pred = node->pred;
    for (unsigned i = 0; i < node->operands.len; i++)
        use(l, inst, i, node->operands.items[i].def);
    return inst;
}

static void define_silently(Lowering *l, const Node *node, const Defs *defs, unsigned first)
{
    for (unsigned i = first; i < defs->len; i++) {
        Value *inst = append(l, node, OP_OPAQUE, type_of(l->m, defs->items[i]), 0);
        front_mark_opaque(l->m->context, inst, node->name,
                          first ? str_format(l->m->arena, "result %u", i) : (Str){0});
        bind(defs->items[i], inst);
    }
}

static void jump_silently(Lowering *l, const Node *node, unsigned count, Block *const *targets)
{
    Value *inst = append(l, node, OP_OPAQUE_TERMINATOR, type_void(l->m->context), 0);
    front_mark_opaque(l->m->context, inst, node->name, (Str){0});
    inst_set_targets(l->m->arena, inst, count, targets);
}

static void mark_opaque(const Mlir *m, Value *inst, const Node *node)
{
    Buf text = {0};
    bool known = !node->regions.len;
    buf_printf(&text, node->generic ? "\"%.*s\" " : "%.*s ", STR_ARG(node->name));
    for (uint32_t token = node->name_at + 1; known && token < node->end; token++) {
        if (str_is(mlir_text(m, token), "loc") && mlir_after(m, token + 1) == node->end)
            break;
        if (mlir_kind(m, token) == LEX_VALUE)
            buf_text(&text, "% ");
        else
            known = mlir_append_meaning(m, &text, token);
    }
    front_mark_opaque(m->context, inst, node->name, known ? buf_view(&text) : (Str){0});
    buf_release(&text);
}

static void lower_opaque(Lowering *l, const Node *node)
{
    const Defs *results = &node->results;
    const Type *type = results->len ? type_of(l->m, results->items[0]) : type_void(l->m->context);
    Value *inst = append_node(l, node, OP_OPAQUE, type, 0);
    inst->flags = 0;
    mark_opaque(l->m, inst, node);
    if (results->len)
        bind(results->items[0], inst);
    define_silently(l, node, results, 1);
}

static Value *index_of(const Lowering *l, unsigned number)
{
    return constant_int(l->m->context, type_int(l->m->context, 32), number);
}

static void lower_computation(Lowering *l, const Node *node)
{
    Def *const *results = node->results.items;
    const Type *type = results[0]->type;
    if (node->op == OP_UADDO) {
        const Type *fields[] = {type, results[1]->type};
        Value *both =
            append_node(l, node, OP_UADDO, type_struct(l->m->context, fields, 2, false), 0);
        for (unsigned i = 0; i < 2; i++) {
            bind(results[i], append(l, node, OP_EXTRACTVALUE, fields[i], 2));
            inst_set_arg(results[i]->value, 0, both);
            inst_set_arg(results[i]->value, 1, index_of(l, i));
        }
    } else if (node->results.len == 2) {
        bind(results[0], append_node(l, node, OP_MUL, type, 0));
        bind(results[1], append_node(l, node, node->op, results[1]->type, 0));
    } else {
        bind(results[0], append_node(l, node, node->op, type, node->op == OP_IS_FPCLASS));
        if (node->op == OP_IS_FPCLASS)
            inst_set_arg(results[0]->value, 1, index_of(l, node->spelling->classes));
    }
}

static void lower_return(Lowering *l, const Node *node)
{
    const Type *type = l->function->result, *nothing = type_void(l->m->context);
    if (node->operands.len < 2) {
        append_node(l, node, OP_RET, nothing, 0);
        return;
    }
    Value *whole = constant_poison(l->m->context, type);
    for (unsigned i = 0; i < node->operands.len; i++) {
        Value *inst = append(l, node, OP_INSERTVALUE, type, 3);
        inst_set_arg(inst, 0, whole);
        use(l, inst, 1, node->operands.items[i].def);
        inst_set_arg(inst, 2, index_of(l, i));
        whole = inst;
    }
    Value *inst = append(l, node, OP_RET, nothing, 1);
    inst->syntax = node;
    inst_set_arg(inst, 0, whole);
}

static void add_edges(Lowering *l, const Node *node, Value *inst)
{
    Arena *arena = l->m->arena;
    inst->targets = ARENA_ARRAY(arena, Block *, node->successors.len);
    VEC_EACH (Successor, successor, &node->successors) {
        inst->targets[inst->target_count++] = successor->label->block;
        void **slot = intmap_slot(arena, &l->incoming, (uintptr_t)successor->label);
        Incomings *edges = *slot = *slot ? *slot : ARENA_NEW(arena, Incomings);
        VEC_PUSH(arena, edges, (Incoming){l->block, node, successor});
    }
}

static void lower_branch(Lowering *l, const Node *node)
{
    const bool tests = node->op == OP_SWITCH || node->successors.len == 2;
    Value *inst = append(l, node, node->op, type_void(l->m->context), tests + node->cases.len);
    inst->syntax = node;
    if (tests)
        use(l, inst, 0, node->operands.items[0].def);
    for (unsigned i = 0; i < node->cases.len; i++)
        inst_set_arg(inst, i + 1, node->cases.items[i]);
    add_edges(l, node, inst);
}

static Value *lower_opaque_terminator(Lowering *l, const Node *node)
{
    Value *inst = append_node(l, node, OP_OPAQUE_TERMINATOR, type_void(l->m->context), 0);
    front_mark_opaque(l->m->context, inst, node->name, (Str){0});
    add_edges(l, node, inst);
    return inst;
}

/* Whether the regions can see the values around them. */
static bool should_inline(const Node *node)
{
    static const char *const open_dialects[] = {"scf.", "affine.", "linalg.", "tensor."};
    bool open = STR_STARTS_ANY(node->name, open_dialects);
    VEC_EACH (Region *, region, &node->regions)
        open |= (*region)->reach < (*region)->depth;
    return open && node->regions.len;
}

static bool lower_region(Lowering *l, Region *region, Block *exit);

static Block *add_block(Lowering *l)
{
    return l->block = function_add_block(l->function, (Str){0});
}

static void create_blocks(Lowering *l, Region *region)
{
    VEC_EACH (Label *, label, &region->labels) {
        const Str name =
            (*label)->first < (*label)->end ? mlir_text(l->m, (*label)->first) : STR("^");
        (*label)->block = block_new(l->function, (Str){name.ptr + 1, name.len - 1});
        (*label)->block->syntax = *label;
        (*label)->block->offset = l->m->tokens.items[(*label)->first].offset;
    }
}

static bool lower_inlined(Lowering *l, Node *node)
{
    if (node->successors.len)
        return mlir_fail(l->m, node->name_at,
                         "an operation with both regions and successors is "
                         "not supported");
    node->inlines = true;
    Value *start = lower_opaque_terminator(l, node);
    Block *dispatch = add_block(l), *resume = block_new(l->function, (Str){0});
    inst_set_targets(l->m->arena, start, 1, &dispatch);
    define_silently(l, node, &node->binders, 0);
    VEC(Block *) targets = {0};
    VEC_PUSH(l->m->arena, &targets, resume);
    VEC_EACH (Region *, region, &node->regions) {
        create_blocks(l, *region);
        if ((*region)->labels.len)
            VEC_PUSH(l->m->arena, &targets, (*region)->labels.items[0]->block);
    }
    jump_silently(l, node, targets.len, targets.items);
    VEC_EACH (Region *, region, &node->regions)
        if (!lower_region(l, *region, dispatch))
            return false;
    function_append_block(l->function, l->block = resume);
    node->resume = resume->id;
    define_silently(l, node, &node->results, 0);
    return true;
}

/* `exit` is where an inlined region leads, or NULL. */
static bool lower_node(Lowering *l, Node *node, bool is_last, Block *exit)
{
    node->block = l->block->id;
    switch (node->op) {
    case OP_CONST:
        node->results.items[0]->value = node->constant;
        if (!ptrmap_get(&l->unit->constants, node->constant))
            ptrmap_put(l->m->arena, &l->unit->constants, node->constant, node);
        return true;
    case OP_RET: lower_return(l, node); return true;
    case OP_BR:
    case OP_SWITCH: lower_branch(l, node); return true;
    case OP_UNREACHABLE: append_node(l, node, node->op, type_void(l->m->context), 0); return true;
    case OP_OPAQUE: break;
    default: lower_computation(l, node); return true;
    }
    if (should_inline(node))
        return lower_inlined(l, node);
    if (node->successors.len || (is_last && !node->results.len)) {
        define_silently(l, node, &node->results, 0);
        Value *inst = lower_opaque_terminator(l, node);
        if (exit && !node->successors.len)
            inst_set_targets(l->m->arena, inst, 1, &exit);
    } else {
        lower_opaque(l, node);
    }
    return lower_units(l->m, node);
}

/* A region of scf may leave its yield out. */
static bool may_end(const Label *label, const Node *node)
{
    return node == VEC_LAST(&label->nodes) &&
           (!mlir_is_structured(label->region->owner) || str_starts(node->name, STR("scf.")));
}

static bool lower_region(Lowering *l, Region *region, Block *exit)
{
    VEC_EACH (Label *, each, &region->labels) {
        Label *label = *each;
        function_append_block(l->function, l->block = label->block);
        VEC_PUSH(l->m->arena, &l->labels, label);
        if (label->fixed_args && label->block->id)
            define_silently(l, region->owner, &label->args, 0);
        VEC_EACH (Node *, node, &label->nodes)
            if (!lower_node(l, *node, may_end(label, *node), exit))
                return false;
        if (l->block->last && op_has(l->block->last->op, TRAIT_TERMINATOR))
            continue;
        if (node_is_function(region->owner))
            return mlir_fail(l->m, label->nodes.len ? VEC_LAST(&label->nodes)->first : label->first,
                             "the block does not end in a terminator");
        jump_silently(l, region->owner, exit != NULL, &exit);
    }
    return true;
}

static void add_phis(Lowering *l, const Label *label)
{
    const Incomings *edges = ptrmap_get(&l->incoming, label);
    const unsigned count = edges ? edges->len : 0;
    Value *body = label->block->first;
    for (unsigned i = 0; i < label->args.len; i++) {
        Def *arg = label->args.items[i];
        Value *phi = inst_new(l->m->arena, OP_PHI, arg->type, count, NULL);
        phi->syntax = arg;
        phi->offset = arg->offset;
        phi->targets = ARENA_ARRAY(l->m->arena, Block *, phi->target_count = count);
        for (unsigned k = 0; k < count; k++) {
            const Incoming *edge = &edges->items[k];
            phi->targets[k] = edge->from;
            use(l, phi, k, edge->node->operands.items[edge->successor->first + i].def);
        }
        inst_insert_before(phi, body);
        bind(arg, phi);
    }
}

/* Attributes of the llvm dialect promise things. If there are any, this is the function's header
 * without its names, which the two sides of a pair must then share. */
static Str promises_of(const Mlir *m, const Node *owner)
{
    const Region *body = owner->regions.len ? owner->regions.items[0] : NULL;
    Buf header = {0};
    bool has_any = false;
    for (uint32_t token = owner->name_at + 1; token < owner->end; token++) {
        token = body && token == body->open ? body->close : token;
        const Str word = mlir_unquoted(m, token);
        has_any |= str_starts(word, STR("llvm.")) && !str_is(word, "llvm.emit_c_interface");
        if (mlir_kind(m, token) != LEX_VALUE && mlir_kind(m, token) != '@')
            mlir_append_meaning(m, &header, token);
    }
    const Str promises = has_any ? str_copy(m->arena, buf_view(&header)) : (Str){0};
    buf_release(&header);
    return promises;
}

/* The IR has one type for all that are not understood. So the two sides of a pair must agree in how
 * their headers spell those. */
static void note_unmodelled_types(const Mlir *m, const Region *unit, Attrs *attrs)
{
    Buf types = {0};
    for (uint32_t token = unit->owner->name_at + 1; token < unit->owner->end; token++) {
        token = token == unit->open ? unit->close : token;
        if (m->tokens.items[token].is_unmodelled)
            mlir_append_meaning(m, &types, token);
    }
    if (types.len) {
        const Str name = str_format(m->arena, "%.*sin the signature", STR_ARG(buf_view(&types)));
        attrs->unmodelled =
            attr_list_with(m->arena, attrs->unmodelled, (Attr){ROW_QUOTED, .name = name});
    }
    buf_release(&types);
}

static Function *new_function(Mlir *m, const Region *unit)
{
    const Node *owner = unit->owner;
    const Types *returns = &owner->returns;
    const Type *result = returns->len > 1
                             ? type_struct(m->context, returns->items, returns->len, false)
                         : returns->len ? returns->items[0]
                                        : type_void(m->context);
    Function *function = function_new(m->module, m->arena, owner->symbol, result);
    function->syntax = unit;
    function->text = mlir_span(m, owner->first, owner->end);
    function->offset = m->tokens.items[owner->name_at].offset;
    const Attr promises = {ROW_UNKNOWN, .name = promises_of(m, owner)};
    if (promises.name.len)
        function->attrs.unmodelled = attr_list_with(m->arena, (AttrList){0}, promises);
    if (node_is_function(owner))
        note_unmodelled_types(m, unit, &function->attrs);
    /* Nested modules may have functions of one name. */
    if (function->name.len && module_find_global(m->module, function->name))
        function->name =
            str_format(m->arena, "%.*s#%u", STR_ARG(owner->symbol), m->module->functions.len);
    if (function->name.len) {
        function_publish(function)->marks =
            owner->is_private ? MARK_INTERNAL | MARK_LOCAL | MARK_DISCARDABLE : 0;
    } else {
        function->name = str_format(m->arena, "<%.*s>", STR_ARG(owner->name));
        VEC_PUSH(m->arena, &m->module->functions, function);
    }
    return function;
}

/* The types that the IR allows and MLIR does not. */
static bool check_types(Mlir *m, const Function *function)
{
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            if (op_has(inst->op, TRAIT_CAST) && !mlir_dialect.can_write(m->module, inst))
                return diag_at(m->diag, &m->module->source, inst->offset,
                               "this cast does not apply to these types");
    return true;
}

static bool lower_unit(Mlir *m, Region *unit)
{
    Lowering l = {.m = m, .unit = unit, .function = new_function(m, unit)};
    const Defs *inputs[] = {&unit->owner->binders, &unit->labels.items[0]->args};
    for (unsigned i = 0; i < COUNT_OF(inputs); i++)
        VEC_EACH (Def *, def, inputs[i])
            (*def)->value = function_add_arg(l.function, type_of(m, *def), (*def)->name);
    create_blocks(&l, unit);
    if (!lower_region(&l, unit, NULL))
        return false;
    VEC_EACH (Label *, label, &l.labels)
        if (!(*label)->fixed_args)
            add_phis(&l, *label);
    VEC_EACH (Pending, pending, &l.pending)
        inst_set_arg(pending->inst, pending->index, pending->def->value);
    if (unit->shadows)
        l.function->left_alone = STR("a region in it reuses the name of a value outside");
    Diag diag = {0};
    if (validate_function(l.function, &diag))
        return check_types(m, l.function);
    /* The region of an unknown operation may be a graph, in which order does not matter. */
    l.function->left_alone = STR("it is not a region of control flow");
    if (node_is_function(unit->owner))
        *m->diag = diag;
    return !diag_failed(m->diag);
}

static bool holds_computation(const Region *region)
{
    VEC_EACH (Label *, label, &region->labels)
        VEC_EACH (Node *, node, &(*label)->nodes)
            if ((*node)->op != OP_OPAQUE || should_inline(*node))
                return true;
    return false;
}

/* Lowers the units in a region that is not itself in one. */
static bool lower_nested(Mlir *m, const Region *region)
{
    VEC_EACH (Label *, label, &region->labels)
        VEC_EACH (Node *, node, &(*label)->nodes)
            if (!lower_units(m, *node))
                return false;
    return true;
}

static bool lower_units(Mlir *m, Node *node)
{
    VEC_EACH (Region *, each, &node->regions) {
        Region *region = *each;
        const bool is_unit = region->labels.len && region->reach == region->depth &&
                             !str_is(node->name, "builtin.module") &&
                             (node_is_function(node) || holds_computation(region));
        if (!(is_unit ? lower_unit(m, region) : lower_nested(m, region)))
            return false;
    }
    return true;
}

/* ---- What no pair of functions shows */

static Str text_of(const Mlir *m, const Node *node)
{
    Buf text = {0};
    for (uint32_t token = node->first; token < node->end; token++)
        if (str_is(mlir_text(m, token), "loc") && mlir_kind(m, token + 1) == '(')
            token = mlir_after(m, token + 1) - 1;
        else
            mlir_append_meaning(m, &text, token);
    return buf_finish(m->arena, &text);
}

static Str symbol_in(const Mlir *m, const Node *node)
{
    for (uint32_t token = node->name_at; token < node->end; token = mlir_after(m, token))
        if (mlir_kind(m, token) == '@')
            return mlir_text(m, token);
    return STR("");
}

typedef VEC(Attr) Records;

/* Two modules must agree in all but their functions' bodies. Functions of one name are paired in
 * order, so where they stand counts too. */
static void record_rest(Mlir *m, const Region *region, Str path, Map *names, Records *records)
{
    VEC_EACH (Label *, label, &region->labels)
        VEC_EACH (Node *, each, &(*label)->nodes) {
            const Node *node = *each;
            const Str place =
                str_format(m->arena, "%.*s%.*s", STR_ARG(path), STR_ARG(symbol_in(m, node)));
            Str text = {0};
            if (str_is(node->name, "builtin.module") && node->regions.len) {
                record_rest(m, node->regions.items[0], place, names, records);
            } else if (!node_is_function(node)) {
                text = text_of(m, node);
            } else if (!node->regions.len) {
                text = promises_of(m, node);
            } else {
                void **slot = map_slot(m->arena, names, node->symbol);
                text = *slot ? str_format(m->arena, "after %s", (const char *)*slot) : text;
                *slot = (void *)place.ptr;
            }
            const Str name = str_format(m->arena, "%.*s %.*s", STR_ARG(node->name), STR_ARG(place));
            if (text.len)
                VEC_PUSH(m->arena, records,
                         (Attr){ROW_LINKED, name, .node = node_text(m->context, NODE_TEXT, text)});
        }
}

bool mlir_lower(Mlir *m)
{
    Records records = {0};
    record_rest(m, m->top, STR(""), &(Map){0}, &records);
    m->module->linking = (AttrList){records.items, records.len};
    return lower_nested(m, m->top);
}
