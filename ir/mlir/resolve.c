/* Ties each use of a value or a block to its definition, and spreads types from uses to the
 * results of operations whose syntax is unknown. */
#include "ir/mlir/syntax.h"

/* "%x" and "%x#0" are the same value. */
static Str key_of(Str name)
{
    const bool is_first = name.len > 2 && memcmp(name.ptr + name.len - 2, "#0", 2) == 0;
    return (Str){name.ptr, is_first ? name.len - 2 : name.len};
}

static Str used_name(const Mlir *m, const Operand *operand)
{
    const Str text = mlir_text(m, operand->token);
    return key_of((Str){text.ptr + 1, text.len - 1});
}

static bool is_module(const Node *node)
{
    return !node || str_is(node->name, "builtin.module");
}

static Def *find_binder(const Node *node, Str name)
{
    VEC_EACH (Def *, binder, &node->binders)
        if (str_equal((*binder)->name, name))
            return *binder;
    return NULL;
}

/* The definition that `name` has in `region` at `offset`. One that comes later in the text counts
 * only if there is no other. */
static Def *find(const Region *region, Str name, uint32_t offset)
{
    Def *later = NULL;
    for (; region; region = region->parent) {
        Def *def = map_get(&region->defs, name);
        if (def && def->offset < offset)
            return def;
        later = later ? later : def;
        if (is_module(region->owner) || node_is_function(region->owner))
            break;
    }
    return later;
}

static uint32_t start_of(const Mlir *m, const Node *node)
{
    return m->tokens.items[node->first].offset;
}

static bool define(Mlir *m, Region *region, Label *label, Def *def)
{
    const Str name = key_of(def->name);
    def->label = label;
    def->depth = region->depth;
    if (!name.len)
        return true;
    void **slot = map_slot(m->arena, &region->defs, name);
    const Def *old = *slot;
    if (old && (old->label || !label || node_is_function(region->owner)))
        return diag_at(m->diag, &m->module->source, def->offset, "%%%.*s is defined twice",
                       STR_ARG(name));
    *slot = def;
    slot = map_slot(m->arena, region->names, name);
    *slot = *slot ? NAME_REUSED(region) : def;
    if (is_module(region->owner) || node_is_function(region->owner))
        return true;
    const uint32_t start = start_of(m, region->owner);
    const Def *outer = find(region->parent, name, start);
    region->shadows |= outer && outer->offset < start;
    return true;
}

static bool define_all(Mlir *m, Region *region)
{
    bool ok = true;
    if (region->owner)
        VEC_EACH (Def *, binder, &region->owner->binders)
            ok = ok && define(m, region, NULL, *binder);
    VEC_EACH (Label *, label, &region->labels) {
        VEC_EACH (Def *, arg, &(*label)->args)
            ok = ok && define(m, region, *label, *arg);
        VEC_EACH (Node *, node, &(*label)->nodes)
            VEC_EACH (Def *, result, &(*node)->results)
                ok = ok && define(m, region, *label, *result);
    }
    return ok;
}

static bool fail_type(Mlir *m, const Operand *operand, const Type *wanted)
{
    Buf text = {0};
    mlir_write_type(&text, operand->def->type);
    buf_text(&text, ", not ");
    mlir_write_type(&text, wanted);
    mlir_fail(m, operand->token, "%%%.*s has the type %.*s", STR_ARG(operand->def->name),
              STR_ARG(buf_view(&text)));
    buf_release(&text);
    return false;
}

static bool require_type(Mlir *m, const Operand *operand, const Type *type)
{
    if (!operand->def->type)
        operand->def->type = type;
    return !type || operand->def->type == type || fail_type(m, operand, type);
}

/* Whether a name in the custom syntax of an operation with regions declares a value for them.
 * It does unless it has a definition that could dominate the operation. */
static bool is_binder(const Mlir *m, const Node *node, const Label *label, const Operand *operand)
{
    const Def *def = operand->def;
    if (!node->regions.len || node->generic || (def && def->offset < start_of(m, node)))
        return false;
    return !def || def->label == label || mlir_kind(m, operand->token + 1) == '=' ||
           def->label == def->label->region->labels.items[0];
}

static bool resolve_operands(Mlir *m, Label *label, Node *node)
{
    uint32_t kept = 0;
    VEC_EACH (Operand, operand, &node->operands) {
        const Str name = used_name(m, operand);
        operand->def = find(label->region, name, start_of(m, node));
        if (is_binder(m, node, label, operand)) {
            const Def binder = {.name = name, .offset = start_of(m, node)};
            if (!find_binder(node, name))
                VEC_PUSH(m->arena, &node->binders, arena_copy(m->arena, &binder, sizeof binder));
            continue;
        }
        if (!operand->def)
            return mlir_fail(m, operand->token, "%%%.*s is not defined", STR_ARG(name));
        if (!require_type(m, operand, operand->type))
            return false;
        if (operand->def->depth < label->region->reach)
            label->region->reach = operand->def->depth;
        node->operands.items[kept++] = *operand;
    }
    node->operands.len = kept;
    return true;
}

static bool check_passed(Mlir *m, const Node *node, const Successor *successor)
{
    const Defs *args = &successor->label->args;
    if (successor->count != args->len || successor->first + args->len > node->operands.len)
        return mlir_fail(m, successor->token, "this block takes %u argument%s", args->len,
                         args->len == 1 ? "" : "s");
    for (unsigned i = 0; i < args->len; i++)
        if (!require_type(m, &node->operands.items[successor->first + i], args->items[i]->type))
            return false;
    return true;
}

/* A phi has one value for each predecessor, however many edges come from it. */
static bool passes_alike(const Node *node, const Successor *a, const Successor *b)
{
    for (unsigned i = 0; a->label == b->label && i < a->count; i++)
        if (node->operands.items[a->first + i].def != node->operands.items[b->first + i].def)
            return false;
    return true;
}

static bool resolve_successors(Mlir *m, Label *label, Node *node)
{
    const Region *region = label->region;
    uint32_t next = node->op == OP_SWITCH || node->successors.len == 2;
    IntMap first_edges = {0};
    bool is_phi = node->op != OP_OPAQUE;
    VEC_EACH (Successor, successor, &node->successors) {
        successor->label = map_get(&region->labels_by_name, mlir_text(m, successor->token));
        if (!successor->label || successor->label == region->labels.items[0])
            return mlir_fail(m, successor->token,
                             successor->label ? "nothing may branch to the entry block"
                                              : "this block is not defined");
        if (node->op == OP_OPAQUE)
            continue;
        if (node->generic) {
            successor->first = next;
            next += successor->count = successor->label->args.len;
        }
        if (!check_passed(m, node, successor))
            return false;
        void **edge = intmap_slot(m->arena, &first_edges, (uintptr_t)successor->label);
        *edge = *edge ? *edge : successor;
        is_phi &= passes_alike(node, *edge, successor);
    }
    if (node->generic && node->op != OP_OPAQUE && node->successors.len &&
        next != node->operands.len)
        return mlir_fail(m, node->name_at, "more operands than the blocks take");
    if (!is_phi)
        node->op = OP_OPAQUE;
    const bool ends_block = node->successors.len || op_has(node->op, TRAIT_TERMINATOR);
    return !ends_block || node == VEC_LAST(&label->nodes) ||
           mlir_fail(m, node->name_at, "%.*s must end its block", STR_ARG(node->name));
}

static bool check_return(Mlir *m, const Region *region, Node *node)
{
    if (!node_is_function(region->owner))
        return mlir_fail(m, node->name_at, "func.return must be in the body of a func.func");
    const Types *types = &region->owner->returns;
    if (node->operands.len != types->len)
        return mlir_fail(m, node->name_at, "the function returns %u value%s", types->len,
                         types->len == 1 ? "" : "s");
    for (unsigned i = 0; i < types->len; i++)
        if (!require_type(m, &node->operands.items[i], types->items[i]))
            return false;
    return true;
}

static bool resolve_region(Mlir *m, Region *region);

static bool resolve_node(Mlir *m, Label *label, Node *node)
{
    Region *region = label->region;
    if (!resolve_operands(m, label, node) || !resolve_successors(m, label, node) ||
        (node->op == OP_RET && !check_return(m, region, node)))
        return false;
    VEC_EACH (Region *, inner, &node->regions) {
        const bool is_outermost = is_module(region->owner) && !region->defs.len;
        (*inner)->names = is_outermost ? ARENA_NEW(m->arena, Map) : region->names;
        if (!resolve_region(m, *inner))
            return false;
        region->reach = (*inner)->reach < region->reach ? (*inner)->reach : region->reach;
        region->shadows |= (*inner)->shadows;
    }
    return true;
}

/* What a branch that is not understood passes to a block is unknown, so no block has phis then. */
static void fix_args(Region *region)
{
    bool fixed = false;
    VEC_EACH (Label *, label, &region->labels)
        VEC_EACH (Node *, node, &(*label)->nodes)
            fixed |= (*node)->op == OP_OPAQUE && (*node)->successors.len;
    VEC_EACH (Label *, label, &region->labels) {
        (*label)->fixed_args |= fixed;
        if (fixed && (*label)->nodes.len && VEC_LAST(&(*label)->nodes)->successors.len)
            VEC_LAST(&(*label)->nodes)->op = OP_OPAQUE;
    }
}

static bool resolve_region(Mlir *m, Region *region)
{
    region->reach = region->depth;
    if (!define_all(m, region))
        return false;
    Map symbols = {0};
    VEC_EACH (Label *, label, &region->labels)
        VEC_EACH (Node *, node, &(*label)->nodes) {
            if (!resolve_node(m, *label, *node))
                return false;
            if (!node_is_function(*node))
                continue;
            void **slot = map_slot(m->arena, &symbols, (*node)->symbol);
            if (*slot || !(*node)->symbol.len)
                return mlir_fail(m, (*node)->name_at, "a function needs a name of its own");
            *slot = *node;
        }
    fix_args(region);
    return true;
}

bool mlir_resolve(Mlir *m)
{
    m->top->names = ARENA_NEW(m->arena, Map);
    return resolve_region(m, m->top);
}
