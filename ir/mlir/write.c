/* Writes a module by copying its text, except the bodies of the units that have changed. In those,
 * an operation that survives keeps its own text but for its operands, a new one is written in
 * custom form, and the constants that are still used come first. */
#include <ctype.h>

#include "ir/front.h"
#include "ir/mlir/syntax.h"

/* The state of one changed unit. */
typedef struct {
    const Function *function;
    const Region *region;
    Str *names;      /* two for each value's id, for the operations with two results */
    Value **partner; /* by id: the two halves of one extended multiplication name each other */
    IntMap owners;   /* from a Node to the instruction that has taken its names */
    IntMap constant_names;
    Buf constants;
    unsigned indent;
} Unit;

typedef struct {
    const Mlir *m;
    const char *text;
    Arena arena;
    IntMap changed; /* from Region to Function */
    Buf *out;
    Unit *unit;
    unsigned next_name;
} Writer;

static void write_region(Writer *w, const Region *region, bool inlined);

/* ---- Names */

static Str fresh_name(Writer *w)
{
    for (;;) {
        const Str name = str_format(&w->arena, "%u", w->next_name++);
        if (!map_get(w->unit->region->names, name))
            return name;
    }
}

static bool is_plain_name(Str name)
{
    return name.len && !memchr(name.ptr, '#', name.len);
}

/* The Node of an instruction that is still where it was read. A copy of it has none. */
static const Node *node_of(Writer *w, const Value *inst)
{
    const Node *node = inst->syntax;
    if (!node || node->block != inst->block->id)
        return NULL;
    const bool is_low_half = inst->op == OP_MUL && node->results.len == 2;
    void **owner = intmap_slot(&w->arena, &w->unit->owners, (uintptr_t)node + is_low_half);
    *owner = *owner ? *owner : (void *)inst;
    return *owner == inst ? node : NULL;
}

static Str own_name(Writer *w, const Value *value, unsigned result)
{
    if (value->op == OP_ARG || value->op == OP_OPAQUE)
        return value->name.len ? value->name : fresh_name(w);
    if (value->op == OP_PHI) {
        const Def *def = value->syntax;
        const bool is_home = def && def->label == value->block->syntax;
        void **owner = intmap_slot(&w->arena, &w->unit->owners, (uintptr_t)def);
        return is_home && !*owner ? (*owner = (void *)value, def->name) : fresh_name(w);
    }
    const Node *node = node_of(w, value);
    result += value->op == OP_UMULH || value->op == OP_SMULH;
    const bool has_name =
        node && result < node->results.len && is_plain_name(node->results.items[result]->name);
    return has_name ? node->results.items[result]->name : fresh_name(w);
}

static Str result_name(Writer *w, const Value *value, unsigned result)
{
    Str *name = &w->unit->names[2 * value->id + result];
    if (!name->len)
        *name = own_name(w, value, result);
    return *name;
}

static void new_line(Buf *out, unsigned indent)
{
    buf_printf(out, "\n%*s", (int)indent, "");
}

static Str define_constant(Writer *w, const Value *constant, Str type_text)
{
    Unit *unit = w->unit;
    Buf *out = &unit->constants;
    const Node *node = ptrmap_get(&unit->region->constants, constant);
    const Def *def = node ? node->results.items[0] : NULL;
    const bool keeps_name = def && map_get(unit->region->names, def->name) == def;
    const Str name = keeps_name ? def->name : fresh_name(w);
    new_line(out, unit->indent);
    buf_printf(out, "%%%.*s = ", STR_ARG(name));
    if (node) {
        buf_str(out, mlir_span(w->m, node->name_at, node->end));
    } else if (mlir_type_is_static(constant->type) &&
               !(constant->op == OP_POISON && w->m->has_ub)) {
        buf_text(out, "arith.constant ");
        mlir_write_constant(out, w->m->context, constant);
    } else {
        buf_printf(out, "ub.poison : %.*s", STR_ARG(type_text));
        if (!type_text.len)
            mlir_write_type(out, constant->type);
    }
    return name;
}

static Str member_name(Writer *w, const Value *whole, unsigned index);

static Str name_of(Writer *w, const Value *value)
{
    if (value->op == OP_EXTRACTVALUE)
        return member_name(w, value_arg(value, 0), (unsigned)value_arg(value, 1)->bits.word);
    if (!value_is_constant(value))
        return result_name(w, value, 0);
    const Str *known = ptrmap_get(&w->unit->constant_names, value);
    if (known)
        return *known;
    const Str name = define_constant(w, value, (Str){0});
    ptrmap_put(&w->arena, &w->unit->constant_names, value,
               arena_copy(&w->arena, &name, sizeof name));
    return name;
}

static Str member_name(Writer *w, const Value *whole, unsigned index)
{
    const Value *member = front_member(w->m->context, &whole, index);
    return member ? name_of(w, member) : result_name(w, whole, index);
}

static void write_name(Writer *w, const char *before, Str name)
{
    buf_printf(w->out, "%s%%%.*s", before, STR_ARG(name));
}

/* ---- Copying */

static uint32_t start_of(const Writer *w, uint32_t token)
{
    return w->m->tokens.items[token].offset;
}

static uint32_t end_of(const Writer *w, uint32_t token)
{
    return start_of(w, token) + w->m->tokens.items[token].len;
}

static void copy_to(Writer *w, uint32_t *from, uint32_t to)
{
    buf_bytes(w->out, w->text + *from, to - *from);
    *from = to;
}

static unsigned indent_at(const Writer *w, uint32_t token)
{
    while (!w->m->tokens.items[token].starts_line)
        token--;
    unsigned indent = 0;
    while (indent < start_of(w, token) && w->text[start_of(w, token) - indent - 1] == ' ')
        indent++;
    return indent;
}

/* Starts a line for what began at this token, after the comments on the lines above it. */
static void begin_item(Writer *w, uint32_t token, unsigned indent)
{
    const char *gap = w->text + end_of(w, token - 1);
    const size_t size = start_of(w, token) - end_of(w, token - 1);
    const char *first = memchr(gap, '\n', size), *last = memrchr(gap, '\n', size);
    if (first)
        buf_bytes(w->out, first, (size_t)(last - first));
    new_line(w->out, indent);
}

static void write_comment_after(Writer *w, uint32_t token)
{
    const char *gap = w->text + end_of(w, token);
    if (gap[strspn(gap, " \t")] == '/')
        buf_bytes(w->out, gap, strcspn(gap, "\n"));
}

static void write_operand(Writer *w, const Node *node, const Value *inst, unsigned index)
{
    const bool is_member = inst->op == OP_RET && node->operands.len > 1;
    const Value *whole = value_arg(inst, is_member ? 0 : index);
    const Value *value = is_member ? front_member(w->m->context, &whole, index) : whole;
    /* A type that is not understood has no constants, and the value that was there remains. */
    if (value && value_is_constant(value) && !value->type->width)
        buf_str(w->out, mlir_text(w->m, node->operands.items[index].token));
    else
        write_name(w, "", value ? name_of(w, value) : result_name(w, whole, index));
}

/* Copies from the offset `*from` into the node, with the operands of `inst` unless it is NULL. */
static void copy_node(Writer *w, uint32_t *from, const Node *node, const Value *inst)
{
    const unsigned operands = inst ? node->operands.len : 0;
    for (unsigned i = 0, r = 0; i < operands || r < node->regions.len;) {
        const Region *region = r < node->regions.len ? node->regions.items[r] : NULL;
        if (i < operands && (!region || node->operands.items[i].token < region->open)) {
            copy_to(w, from, start_of(w, node->operands.items[i].token));
            write_operand(w, node, inst, i);
            *from = end_of(w, node->operands.items[i++].token);
            /* A number ends where a name would run on, as in `%0-1`. */
            if (isalnum((unsigned char)w->text[*from]) || strspn(w->text + *from, "_$.-#"))
                buf_char(w->out, ' ');
        } else if (region) {
            copy_to(w, from, end_of(w, region->open));
            write_region(w, region, inst && node->inlines);
            *from = start_of(w, region->close);
            r++;
        }
    }
}

static void copy_region(Writer *w, const Region *region, uint32_t from)
{
    VEC_EACH (Label *, label, &region->labels)
        VEC_EACH (Node *, node, &(*label)->nodes)
            copy_node(w, &from, *node, NULL);
    copy_to(w, &from, start_of(w, region->close));
}

/* ---- New operations */

static void write_flags(Buf *out, Flags flags)
{
    static const Flags order[] = {FLAG_NSW, FLAG_NUW,  FLAG_REASSOC,  FLAG_NNAN, FLAG_NINF,
                                  FLAG_NSZ, FLAG_ARCP, FLAG_CONTRACT, FLAG_AFN};
    if (flags == FLAG_EXACT || flags == FLAG_FAST) {
        buf_text(out, flags == FLAG_EXACT ? " exact" : " fastmath<fast>");
        return;
    }
    const char *before = flags & FLAG_WRAP ? " overflow<" : " fastmath<";
    for (unsigned i = 0; i < COUNT_OF(order); i++)
        if (flags & order[i]) {
            buf_printf(out, "%s%.*s", before, STR_ARG(flag_name(order[i])));
            before = flags & FLAG_WRAP ? ", " : ",";
        }
    buf_text(out, flags ? ">" : "");
}

static void write_spaced(Buf *out, Str text)
{
    buf_text(out, text.len ? " " : "");
    buf_str(out, text);
}

static void write_types(Buf *out, const Value *inst)
{
    const Type *first = value_arg(inst, 0)->type, *second = NULL;
    if (mlir_is_cast(inst->op) || (inst->op == OP_SELECT && first->kind == TYPE_VECTOR))
        second = inst->type;
    else if (inst->op == OP_SELECT)
        first = inst->type;
    else if (inst->op == OP_UADDO || inst->op == OP_POWI)
        second = inst->op == OP_POWI ? value_arg(inst, 1)->type : inst->type->fields[1];
    buf_text(out, " : ");
    mlir_write_type(out, first);
    if (second) {
        buf_text(out, mlir_is_cast(inst->op) ? " to " : ", ");
        mlir_write_type(out, second);
    }
}

static void write_computation(Writer *w, const Value *inst, const Node *node)
{
    const Value *low = w->unit->partner[inst->id];
    const bool is_high_half = inst->op == OP_UMULH || inst->op == OP_SMULH;
    if (is_high_half)
        write_name(w, "", low ? name_of(w, low) : fresh_name(w));
    write_name(w, is_high_half ? ", " : "", result_name(w, inst, 0));
    if (inst->op == OP_UADDO)
        write_name(w, ", ", result_name(w, inst, 1));
    buf_printf(w->out, " = %s", mlir_spelling_of(inst)->name);
    if (inst->op == OP_ICMP || inst->op == OP_FCMP)
        buf_printf(w->out, " %.*s,", STR_ARG(pred_name(inst->pred)));
    for (unsigned i = 0; i < (inst->op == OP_IS_FPCLASS ? 1 : inst->arg_count); i++)
        write_name(w, i ? ", " : " ", name_of(w, value_arg(inst, i)));
    write_flags(w->out, inst->flags & mlir_flags(inst->op));
    write_spaced(w->out, node ? node->attributes : (Str){0});
    write_types(w->out, inst);
    write_spaced(w->out, inst->location);
}

static void write_phi_type(Writer *w, const Value *phi)
{
    if (phi->type->width)
        mlir_write_type(w->out, phi->type);
    else
        buf_str(w->out, ((const Def *)phi->syntax)->type_text);
}

static void write_successor(Writer *w, const Value *branch, unsigned index)
{
    const Block *target = branch->targets[index];
    const Value *body = block_body(target);
    buf_printf(w->out, "^%.*s", STR_ARG(target->name));
    for (const Value *phi = target->first; phi != body; phi = phi->next) {
        const Value *value = phi_value(phi, branch->block);
        const bool has_no_type = value_is_constant(value) && !value->type->width;
        write_name(w, phi->prev ? ", " : "(",
                   has_no_type ? define_constant(w, value, ((const Def *)phi->syntax)->type_text)
                               : name_of(w, value));
    }
    for (const Value *phi = target->first; phi != body; phi = phi->next) {
        buf_text(w->out, phi->prev ? ", " : " : ");
        write_phi_type(w, phi);
    }
    buf_text(w->out, target->first != body ? ")" : "");
}

static void write_branch(Writer *w, const Value *inst, unsigned indent)
{
    const Node *node = inst->syntax;
    buf_str(w->out, node->name);
    if (inst->arg_count)
        write_name(w, " ", name_of(w, value_arg(inst, 0)));
    if (node->weights[0].len)
        buf_printf(w->out, " weights([%.*s, %.*s])", STR_ARG(node->weights[inst->swapped]),
                   STR_ARG(node->weights[!inst->swapped]));
    if (inst->op == OP_SWITCH) {
        buf_text(w->out, " : ");
        mlir_write_type(w->out, value_arg(inst, 0)->type);
    }
    for (unsigned i = 0; i < inst->target_count; i++) {
        if (inst->op == OP_SWITCH) {
            buf_text(w->out, i ? "," : ", [");
            new_line(w->out, indent + 2);
            if (i)
                wide_print(w->out, value_arg(inst, i)->bits, value_arg(inst, i)->type->width > 1);
            buf_text(w->out, i ? ": " : "default: ");
        } else {
            buf_text(w->out, inst->arg_count ? ", " : " ");
        }
        write_successor(w, inst, i);
    }
    if (inst->op == OP_SWITCH) {
        new_line(w->out, indent);
        buf_char(w->out, ']');
    }
    write_spaced(w->out, node->attributes);
    write_spaced(w->out, node->location);
}

/* ---- Changed units */

static bool is_as_read(const Node *node, const Value *inst)
{
    if (node->op == OP_OPAQUE || node->op == OP_RET || node->op == OP_UNREACHABLE)
        return true;
    return node->op == inst->op && node->results.len == 1 && node->results.items[0]->name.len &&
           node->results.items[0]->type == inst->type && node->pred == inst->pred &&
           node->flags == (inst->flags & mlir_flags(inst->op)) &&
           node->operands.items[0].type == value_arg(inst, 0)->type &&
           node->spelling == mlir_spelling_of(inst);
}

static void write_inst(Writer *w, const Value *inst, unsigned indent)
{
    const bool is_opaque = inst_is_opaque(inst);
    const Value *partner = w->unit->partner[inst->id];
    if ((is_opaque && !inst->syntax) || inst->op == OP_PHI || inst->op == OP_EXTRACTVALUE ||
        inst->op == OP_INSERTVALUE || (partner && partner->order < inst->order))
        return;
    if (partner && inst->op == OP_MUL)
        inst = partner;
    const Node *node =
        is_opaque || op_has(inst->op, TRAIT_TERMINATOR) ? inst->syntax : node_of(w, inst);
    if (node)
        begin_item(w, node->first, indent);
    else
        new_line(w->out, indent);
    if (node && is_as_read(node, inst)) {
        uint32_t from = start_of(w, node->first);
        copy_node(w, &from, node, inst);
        copy_to(w, &from, end_of(w, node->end - 1));
    } else if (node && inst->target_count) {
        write_branch(w, inst, indent);
    } else {
        write_computation(w, inst, node);
    }
    if (node)
        write_comment_after(w, node->end - 1);
}

static void write_label(Writer *w, const Label *label, const Block *block, unsigned indent)
{
    if (label->first == label->end)
        return;
    begin_item(w, label->first, indent);
    buf_str(w->out,
            mlir_span(w->m, label->first, label->fixed_args ? label->end : label->first + 1));
    for (const Value *phi = block->first; phi->op == OP_PHI; phi = phi->next) {
        write_name(w, phi->prev ? ", " : "(", name_of(w, phi));
        buf_text(w->out, ": ");
        write_phi_type(w, phi);
        write_spaced(w->out, phi->syntax ? ((const Def *)phi->syntax)->location : (Str){0});
    }
    if (!label->fixed_args)
        buf_text(w->out, block->first->op == OP_PHI ? "):" : ":");
    write_comment_after(w, label->end - 1);
}

/* Returns where in the output the first operation of the region begins. */
static size_t write_blocks(Writer *w, const Region *region)
{
    Block *const *blocks = w->unit->function->blocks.items;
    const unsigned indent = indent_at(w, region->owner->first);
    size_t body = 0;
    write_comment_after(w, region->open);
    VEC_EACH (Label *, label, &region->labels) {
        const Block *block = blocks[(*label)->block->id];
        write_label(w, *label, block, indent);
        body = body ? body : w->out->len;
        while (block) {
            FOR_INSTS (inst, block)
                write_inst(w, inst, indent + 2);
            const Node *last = block->last->syntax;
            block = last && last->inlines ? blocks[last->resume] : NULL;
        }
    }
    begin_item(w, region->close, indent);
    return body;
}

/* Lets each high half of a product give the low half too, if that is wanted in its block. */
static void pair_products(Unit *unit)
{
    FOR_BLOCKS (block, unit->function)
        FOR_INSTS (high, block) {
            Value *low = high->op == OP_MUL ? NULL : mlir_other_half(high);
            if (low && !unit->partner[low->id]) {
                unit->partner[low->id] = high;
                unit->partner[high->id] = low;
            }
        }
}

/* Of a function that was built rather than read. Returns as write_blocks does. */
static size_t write_built(Writer *w, const Function *function)
{
    buf_printf(w->out, "func.func @%.*s(", STR_ARG(function->name));
    for (unsigned i = 0; i < function->args.len; i++) {
        write_name(w, i ? ", " : "", name_of(w, function->args.items[i]));
        buf_text(w->out, ": ");
        mlir_write_type(w->out, function->args.items[i]->type);
    }
    buf_text(w->out, ") -> ");
    mlir_write_type(w->out, function->result);
    buf_text(w->out, " {");
    const size_t body = w->out->len;
    const Block *block = function->blocks.items[0];
    for (const Value *inst = block->first; inst != block->last; inst = inst->next)
        write_inst(w, inst, 2);
    write_name(w, "\n  return ", name_of(w, value_arg(block->last, 0)));
    buf_text(w->out, " : ");
    mlir_write_type(w->out, function->result);
    buf_text(w->out, "\n}\n");
    return body;
}

static void write_unit(Writer *w, const Region *region, const Function *function)
{
    Unit *outer = w->unit;
    Unit unit = {.function = function,
                 .region = region,
                 .names = ARENA_ARRAY(&w->arena, Str, 2 * function->value_count),
                 .partner = ARENA_ARRAY(&w->arena, Value *, function->value_count),
                 .indent = (region->owner ? indent_at(w, region->owner->first) : 0) + 2};
    w->unit = &unit;
    w->next_name = outer ? w->next_name : 0;
    pair_products(&unit);
    const size_t body = region->owner ? write_blocks(w, region) : write_built(w, function);
    front_insert(w->out, body, buf_view(&unit.constants));
    buf_release(&unit.constants);
    w->unit = outer;
}

/* Writes what is between the braces. */
static void write_region(Writer *w, const Region *region, bool inlined)
{
    const Function *function = ptrmap_get(&w->changed, region);
    if (inlined && region->labels.len)
        write_blocks(w, region);
    else if (function)
        write_unit(w, region, function);
    else
        copy_region(w, region, end_of(w, region->open));
}

void mlir_write(Buf *out, const Module *module)
{
    Writer w = {.m = module->syntax, .text = module->source.text.ptr, .out = out};
    VEC_EACH (Function *, function, &module->functions)
        if (!(*function)->syntax)
            write_unit(&w, w.m->top, *function);
        else if ((*function)->changed)
            ptrmap_put(&w.arena, &w.changed, (*function)->syntax, *function);
    copy_region(&w, w.m->top, 0);
    arena_release(&w.arena);
}
