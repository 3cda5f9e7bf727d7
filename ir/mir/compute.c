/* Generic instructions that compute, load or store, to the IR. Each function returns false if its
 * line has a form that is legal but not understood, and that line is then opaque. Types that are
 * simply wrong are left for ir/validate.c to find. */
#include <stdlib.h>

#include "ir/build.h"
#include "ir/constant.h"
#include "ir/llvm/llvm.h"
#include "ir/mir/syntax.h"

const Line mir_amount_cast;

bool mir_takes_floats(const Line *line)
{
    const OpForm form = op_info(line->known->op)->form;
    return (form >= FORM_FP1 && form <= FORM_FPCLASS) || form == FORM_FCMP ||
           form == FORM_FPTRUNC || form == FORM_FPEXT || form == FORM_FP_TO_INT;
}

bool mir_gives_floats(const Line *line)
{
    const OpForm form = op_info(line->known->op)->form;
    return (form >= FORM_FP1 && form <= FORM_FP_INT) || form == FORM_FPTRUNC ||
           form == FORM_FPEXT || form == FORM_INT_TO_FP ||
           ((form == FORM_SELECT || line->known->op == OP_PHI) && (line->flags & FLAG_FAST));
}

static Reg *reg_at(const Line *line, unsigned index)
{
    return line->operands.items[index].reg;
}

static Str text_at(const Line *line, unsigned index)
{
    return line->operands.items[index].text;
}

static Value *integer_at(MirLowering *l, unsigned index)
{
    return mir_read_reg(l, reg_at(l->line, index), reg_at(l->line, index)->type);
}

/* `pattern` has a letter for each operand: 'r' for a virtual register, and '.' for anything. */
static bool has_shape(MirLowering *l, unsigned defs, const char *pattern)
{
    const Line *line = l->line;
    const unsigned count = (unsigned)strlen(pattern);
    if (line->defs.len != defs || line->operands.len != count)
        return mir_fail(l->m, line->opcode.ptr, "%.*s defines %u register%s and takes %u operand%s",
                        STR_ARG(line->opcode), defs, defs == 1 ? "" : "s", count,
                        count == 1 ? "" : "s");
    for (unsigned i = 0; i < count; i++)
        if (pattern[i] == 'r' && !reg_at(line, i))
            return mir_fail(l->m, text_at(line, i).ptr, "expected a virtual register");
    return true;
}

static bool define(MirLowering *l, unsigned index, Value *value)
{
    Reg *reg = l->line->defs.items[index];
    const Type *floats = mir_float_type(l->m->context, reg->type);
    if (value->type != reg->type && value->type != floats)
        return mir_fail(l->m, l->line->text.ptr, "the type of %%%.*s does not fit the operands",
                        STR_ARG(reg->name));
    mir_define(l, reg, value);
    return true;
}

static Value *emit_line(MirLowering *l, Op op, const Type *type, unsigned count, Value *const *args)
{
    Flags flags = l->line->flags & op_info(op)->flags;
    if (l->line->known->variant == AS_ZERO_POISON)
        flags |= FLAG_ZERO_POISON;
    return emit(&l->emitter, op, flags, type, count, args);
}

static Value *index_constant(const MirLowering *l, unsigned width, uint64_t number)
{
    return constant_int(l->m->context, type_int(l->m->context, width), (int64_t)number);
}

/* ---- Constants */

/* Spelled as in LLVM IR, whose reader is asked. */
static Value *float_constant(Mir *m, Str text)
{
    void **slot = map_slot(m->arena, &m->floats, text);
    if (!*slot) {
        const Source source = {"",
                               .text = str_format(m->arena, "@c = constant %.*s", STR_ARG(text))};
        const Module *module = llvm_read(m->context, &source, &(Diag){0});
        *slot = module ? module->globals.items[0]->initializer : NULL;
    }
    Value *constant = *slot;
    return constant && constant->op == OP_CONST && constant->type->kind == TYPE_FLOAT ? constant
                                                                                      : NULL;
}

/* Reads "i32 -5". NULL on other text. */
static Value *integer_constant(const Mir *m, Str text)
{
    char *rest;
    const uint64_t width = text.len && text.ptr[0] == 'i' ? strtoull(text.ptr + 1, &rest, 10) : 0;
    if (!width || width > IR_MAX_WIDTH)
        return NULL;
    rest += strspn(rest, " ");
    const Str digits = {rest,
                        rest < text.ptr + text.len ? (size_t)(text.ptr + text.len - rest) : 0};
    if (width == 1 && (str_is(digits, "true") || str_is(digits, "false")))
        return constant_bool(m->context, digits.ptr[0] == 't');
    Wide bits;
    return wide_parse(m->arena, digits, 10, (unsigned)width, &bits, NULL)
               ? constant_bits(m->context, type_int(m->context, (unsigned)width), bits)
               : NULL;
}

static bool lower_constant(MirLowering *l, const Line *line)
{
    Context *context = l->m->context;
    if (!has_shape(l, 1, line->known->op == OP_UNDEF ? "" : "."))
        return false;
    const Type *type = line->defs.items[0]->type;
    if (line->known->op == OP_UNDEF)
        return define(l, 0, constant_undef(context, type));
    const bool is_float = str_is(line->opcode, "G_FCONSTANT");
    Value *value = is_float ? float_constant(l->m, text_at(line, 0))
                            : integer_constant(l->m, text_at(line, 0));
    if (!value)
        return mir_fail(l->m, text_at(line, 0).ptr, "expected a constant, such as '%s'",
                        is_float ? "float 1.0" : "i32 1");
    if (is_float && value->type != mir_float_type(context, value->type))
        return false;
    if (type->kind == TYPE_PTR && !is_float)
        value = value_is_zero(value) ? constant_zero(context, type)
                                     : emit(&l->emitter, OP_INTTOPTR, 0, type, ARGS(value));
    return define(l, 0, value);
}

static bool read_immediate(MirLowering *l, unsigned index, uint64_t limit, uint64_t *number)
{
    char *end;
    const Str text = text_at(l->line, index);
    *number = strtoull(text.ptr, &end, 10);
    return (end == text.ptr + text.len && *number <= limit) ||
           mir_fail(l->m, text.ptr, "expected a number up to %u", (unsigned)limit);
}

/* ---- Shifts */

static bool is_power_of_two(unsigned n)
{
    return !(n & (n - 1));
}

/* An amount may have a type of its own. One that does not fit `type` is past the width. */
static Value *amount_at(MirLowering *l, unsigned index, const Type *type, bool is_modular)
{
    Value *amount = integer_at(l, index);
    if (amount->type->width == type->width || amount->type->count != type->count ||
        !amount->type->width || !type->width)
        return amount;
    const bool narrows = amount->type->width > type->width;
    if (amount->op == OP_CONST && wide_active_bits(amount->bits) <= type->width)
        return constant_bits(l->m->context, type,
                             wide_zext(l->m->arena, amount->bits, type->width));
    if (narrows && is_modular && !is_power_of_two(type->width))
        amount = emit_with(&l->emitter, OP_UREM, amount, type->width);
    const Flags flags = narrows && !is_modular ? FLAG_NUW : 0;
    Value *cast = emit(&l->emitter, narrows ? OP_TRUNC : OP_ZEXT, flags, type, ARGS(amount));
    cast->syntax = &mir_amount_cast;
    return cast;
}

static bool lower_rotate(MirLowering *l, const Line *line)
{
    if (!has_shape(l, 1, "rr"))
        return false;
    Value *x = integer_at(l, 0), *amount = amount_at(l, 1, x->type, true);
    return define(l, 0, emit_line(l, line->known->op, x->type, ARGS(x, x, amount)));
}

static bool lower_sext_inreg(MirLowering *l)
{
    uint64_t bits;
    if (!has_shape(l, 1, "r.") || !reg_at(l->line, 0)->type->width ||
        !read_immediate(l, 1, reg_at(l->line, 0)->type->width, &bits))
        return false;
    Value *x = integer_at(l, 0), *zero = constant_zero(l->m->context, x->type);
    Value *length = constant_int(l->m->context, x->type, (int64_t)bits);
    return define(l, 0, emit_line(l, OP_SBFX, x->type, ARGS(x, zero, length)));
}

/* ---- Operations with two results */

static Value *member(MirLowering *l, Value *whole, unsigned index)
{
    return emit(&l->emitter, OP_EXTRACTVALUE, 0, whole->type->fields[index],
                ARGS(whole, index_constant(l, 32, index)));
}

static bool lower_overflow(MirLowering *l, const Line *line)
{
    const Op op = line->known->op;
    const bool carries = line->known->variant == AS_CARRY;
    if (!has_shape(l, 2, carries ? "rrr" : "rr") || !type_is_bool(line->defs.items[1]->type) ||
        (carries && !type_is_bool(reg_at(line, 2)->type)) || reg_at(line, 0)->type->width < 2)
        return false;
    Value *a = integer_at(l, 0), *b = integer_at(l, 1);
    const Type *type = type_with_overflow(l->m->context, a->type);
    Value *both = emit_line(l, op, type, ARGS(a, b));
    Value *result = member(l, both, 0), *overflow = member(l, both, 1);
    if (carries) {
        /* A signed sum that overflows twice is back in range; an unsigned one cannot do so. */
        Value *carry = emit_resize(&l->emitter, OP_ZEXT, integer_at(l, 2), a->type);
        both = emit_line(l, op, type, ARGS(result, carry));
        result = member(l, both, 0);
        overflow = emit_binary(&l->emitter, OP_XOR, 0, overflow, member(l, both, 1));
    }
    return define(l, 0, result) && define(l, 1, overflow);
}

static bool lower_two_steps(MirLowering *l, const Line *line)
{
    const Op op = line->known->op;
    const bool divides = line->known->variant == AS_DIVREM;
    if (!has_shape(l, 1 + divides, "rr"))
        return false;
    Value *a = integer_at(l, 0), *b = integer_at(l, 1);
    const Op twin = op == OP_UDIV   ? OP_UREM
                    : op == OP_SDIV ? OP_SREM
                    : op == OP_UMAX ? OP_UMIN
                                    : OP_SMIN;
    Value *first = emit_binary(&l->emitter, op, 0, a, b);
    Value *second = emit_binary(&l->emitter, twin, 0, a, b);
    return divides ? define(l, 0, first) && define(l, 1, second)
                   : define(l, 0, emit_binary(&l->emitter, OP_SUB, 0, first, second));
}

/* ---- Parts of values */

static bool has_only_registers(MirLowering *l, const Line *line)
{
    char *pattern = ARENA_ARRAY(l->m->arena, char, line->operands.len + 3);
    return has_shape(l, 1, memset(pattern, 'r', line->operands.len < 2 ? 2 : line->operands.len));
}

static bool lower_merge(MirLowering *l, const Line *line)
{
    if (!has_only_registers(l, line) || line->defs.items[0]->type->kind != TYPE_INT)
        return false;
    Value **parts = ARENA_ARRAY(l->m->arena, Value *, line->operands.len);
    for (unsigned i = 0; i < line->operands.len; i++)
        parts[i] = integer_at(l, i);
    return define(l, 0,
                  emit_line(l, OP_MERGE, line->defs.items[0]->type, line->operands.len, parts));
}

static bool lower_unmerge(MirLowering *l, const Line *line)
{
    if (!has_shape(l, line->defs.len < 2 ? 2 : line->defs.len, "r"))
        return false;
    const Type *from = reg_at(line, 0)->type, *to = line->defs.items[0]->type;
    const bool are_lanes = from->kind == TYPE_VECTOR && to == from->element;
    if (to->kind != TYPE_INT || !(are_lanes || from->kind == TYPE_INT))
        return false;
    if ((uint64_t)line->defs.len * to->width != from->width * type_lanes(from))
        return mir_fail(l->m, line->opcode.ptr, "the parts do not add up to the whole");
    Value *whole = integer_at(l, 0);
    for (unsigned i = 0; i < line->defs.len; i++) {
        Value *index = index_constant(l, 32, i);
        if (!define(l, i,
                    emit_line(l, are_lanes ? OP_EXTRACTELEMENT : OP_PIECE, to, ARGS(whole, index))))
            return false;
    }
    return true;
}

static bool lower_build_vector(MirLowering *l, const Line *line)
{
    if (!has_only_registers(l, line))
        return false;
    const Type *bits = line->defs.items[0]->type, *type = mir_held_type(l->m, line->defs.items[0]);
    if (type->kind != TYPE_VECTOR || type->count != line->operands.len)
        return mir_fail(l->m, line->opcode.ptr, "expected one operand for each lane");
    Value *lanes[MIR_MAX_LANES], *constants[MIR_MAX_LANES];
    for (unsigned i = 0; i < type->count; i++) {
        if (reg_at(line, i)->type != bits->element)
            return mir_fail(l->m, text_at(line, i).ptr, "this is not of the type of a lane");
        lanes[i] = mir_read_reg(l, reg_at(line, i), type->element);
        constants[i] =
            value_is_constant(lanes[i]) ? lanes[i] : constant_poison(l->m->context, type->element);
    }
    Value *vector = constant_aggregate(l->m->context, type, constants);
    for (unsigned i = 0; i < type->count; i++)
        if (lanes[i] != constants[i])
            vector = emit_line(l, OP_INSERTELEMENT, type,
                               ARGS(vector, lanes[i], index_constant(l, 64, i)));
    return define(l, 0, vector);
}

/* The operand of that opcode and shape, as integers or floats as `like` holds them. */
static Value *operand_like(MirLowering *l, unsigned index, const Type *like)
{
    Reg *reg = reg_at(l->line, index);
    const Type *floats = type_is_float(like) ? mir_float_type(l->m->context, reg->type) : NULL;
    return mir_read_reg(l, reg, floats ? floats : reg->type);
}

static bool lower_shuffle(MirLowering *l, const Line *line)
{
    if (!has_shape(l, 1, "rr."))
        return false;
    Context *context = l->m->context;
    const Type *type = mir_held_type(l->m, line->defs.items[0]), *i32 = type_int(context, 32);
    if (type->kind != TYPE_VECTOR || reg_at(line, 0)->type->kind != TYPE_VECTOR)
        return false;
    Value *lanes[MIR_MAX_LANES];
    const Str text = text_at(line, 2);
    const char *p = text.ptr + (str_starts(text, STR("shufflemask(")) ? strlen("shufflemask") : 0);
    for (unsigned i = 0; i < type->count; i++, p += 1 + strcspn(p + 1, ",)\n")) {
        if (*p != (i ? ',' : '('))
            return mir_fail(l->m, text.ptr, "expected a shufflemask with an entry for each lane");
        char *end;
        const int64_t lane = strtoll(p + 1, &end, 10);
        lanes[i] = end == p + 1 || lane < 0 ? constant_poison(context, i32)
                                            : constant_int(context, i32, lane);
    }
    Value *mask = constant_aggregate(context, type_with_width(context, type, 32), lanes);
    Value *a = operand_like(l, 0, type), *b = operand_like(l, 1, type);
    return define(l, 0, emit_line(l, OP_SHUFFLEVECTOR, type, ARGS(a, b, mask)));
}

static bool lower_element(MirLowering *l, const Line *line)
{
    const bool inserts = line->known->op == OP_INSERTELEMENT;
    if (!has_shape(l, 1, inserts ? "rrr" : "rr"))
        return false;
    const Type *type = mir_held_type(l->m, line->defs.items[0]);
    Value *args[3] = {operand_like(l, 0, type), inserts ? operand_like(l, 1, type) : NULL};
    args[1 + inserts] = integer_at(l, 1 + inserts);
    l->m->index_width = args[1 + inserts]->type->width;
    return define(l, 0, emit_line(l, line->known->op, type, 2 + inserts, args));
}

/* ---- Memory */

/* The attributes for "!5", where the embedded module has "!5 = !{i8 0, i8 2}". Else NULL. */
static const Attrs *range_named(Mir *m, const char *name, const Type *type)
{
    const Str key = {name, strcspn(name, ",)\n")};
    void **slot = map_slot(m->arena, &m->ranges, key);
    const char *p =
        *slot || !m->module->embedded.len
            ? NULL
            : str_after(m->module->embedded, str_format(m->arena, " %.*s = !{", STR_ARG(key)).ptr);
    if (p) {
        const Str first = {p, strcspn(p, ",\n")};
        p += first.len + strspn(p + first.len, ", ");
        const Str second = {p, strcspn(p, "}\n")};
        const Value *low = integer_constant(m, first), *high = integer_constant(m, second);
        if (low && high && low->type == high->type && low != high) {
            const AttrRange range = {low->bits, high->bits};
            const Attrs attrs = {.range_count = 1,
                                 .ranges = arena_copy(m->arena, &range, sizeof range)};
            *slot = arena_copy(m->arena, &attrs, sizeof attrs);
        }
    }
    const Attrs *attrs = *slot;
    return attrs && attrs->ranges->low.width == type->width ? attrs : NULL;
}

typedef struct {
    const Type *type;
    Flags flags;
    unsigned align_log2;
    const Attrs *attrs;
} Access;

/* Reads such as "(volatile load (s32) from %ir.p + 4, align 2)". An atomic one is not understood.
 */
static bool parse_access(Mir *m, const Line *line, Access *access)
{
    static const char *const words[] = {"volatile ",  "non-temporal ", "dereferenceable ",
                                        "invariant ", "load ",         "store "};
    const Str text = line->memory;
    if (!str_starts(text, STR("(")))
        return mir_fail(m, line->opcode.ptr, "%.*s needs a memory operand", STR_ARG(line->opcode));
    const char *p = text.ptr + 1;
    access->flags = strncmp(p, words[0], strlen(words[0])) == 0 ? FLAG_VOLATILE : 0;
    for (unsigned i = 0; i < COUNT_OF(words); i++)
        p += strncmp(p, words[i], strlen(words[i])) == 0 ? strlen(words[i]) : 0;
    access->type = *p == '(' ? mir_parse_type(m, (Str){p + 1, strcspn(p + 1, ")\n")}) : NULL;
    if (!access->type || !mir_is_modelled(access->type) || str_after(text, "!noalias.addrspace"))
        return false;
    const char *align = str_after(text, ", align "), *range = str_after(text, ", !range ");
    const char *base = str_after(text, ", basealign "), *offset = str_after(text, " + ");
    const uint64_t size = layout_store_size(&m->module->layout, access->type);
    if (!align && (size & (size - 1)))
        return false;
    uint64_t bytes = align ? strtoull(align, NULL, 10) : base ? 0 : size;
    bytes |= (base ? strtoull(base, NULL, 10) : 0) | (offset ? strtoull(offset, NULL, 10) : 0);
    access->align_log2 = bytes ? (unsigned)__builtin_ctzll(bytes) : 0;
    access->attrs = range ? range_named(m, range, access->type) : NULL;
    return (!range || access->attrs) && access->align_log2 <= 32;
}

/* Adds what the memory operand promises. A node is known only by its number. */
static const Attrs *with_promises(Mir *m, Str memory, const Attrs *held)
{
    static const AttrKind kinds[] = {ROW_TBAA, ROW_SCOPES, ROW_APART_FROM};
    Attrs attrs = held ? *held : (Attrs){0};
    AttrList *list = &attrs.unmodelled;
    if (str_after(memory, "invariant load") || str_after(memory, " from constant-pool") ||
        str_after(memory, " from got") || str_after(memory, " from jump-table"))
        *list = attr_list_with(m->arena, *list, (Attr){ROW_INVARIANT, .name = STR("invariant")});
    if (str_after(memory, "dereferenceable "))
        *list = attr_list_with(m->arena, *list,
                               (Attr){ROW_CANNOT_TRAP, .name = STR("dereferenceable")});
    for (unsigned i = 0; i < COUNT_OF(kinds); i++) {
        const char *name = attr_table[kinds[i]].spellings;
        const char *at = str_after(memory, str_format(m->arena, "%s ", name).ptr);
        if (!at)
            continue;
        const MetaNode *node = node_text(m->context, NODE_TEXT, (Str){at, strcspn(at, ",)\n")});
        *list = attr_list_with(m->arena, *list, (Attr){kinds[i], str_of(name), .node = node});
    }
    return list->len ? arena_copy(m->arena, &attrs, sizeof attrs) : held;
}

static bool lower_access(MirLowering *l, Line *line)
{
    const bool stores = line->known->op == OP_STORE;
    Access access = {0};
    if (!has_shape(l, !stores, stores ? "rr" : "r") || !parse_access(l->m, line, &access))
        return false;
    Reg *reg = stores ? reg_at(line, 0) : line->defs.items[0];
    const Layout *layout = &l->m->module->layout;
    const bool resizes = layout_bits(layout, access.type) != layout_bits(layout, reg->type);
    if (resizes && (reg->type->kind != TYPE_INT || access.type->kind != TYPE_INT ||
                    access.type->width > reg->type->width))
        return false;
    const Type *type = resizes ? access.type : access.attrs ? reg->type : mir_held_type(l->m, reg);
    Value *args[2] = {mir_read_reg(l, reg_at(line, 0), NULL)};
    if (stores) {
        args[0] = resizes ? emit_resize(&l->emitter, OP_ZEXT, integer_at(l, 0), type) : args[0];
        args[1] = integer_at(l, 1);
    }
    Value *inst = emit(&l->emitter, stores ? OP_STORE : OP_LOAD, access.flags,
                       stores ? type_void(l->m->context) : type, 1 + stores, args);
    inst->align_log2 = access.align_log2;
    inst->attrs = with_promises(l->m, line->memory, stores ? NULL : access.attrs);
    line->access = inst;
    const Op extend = line->known->op == OP_LOAD ? OP_ANYEXT : line->known->op;
    return stores ||
           define(l, 0, resizes ? emit_resize(&l->emitter, extend, inst, reg->type) : inst);
}

static bool lower_address(MirLowering *l, const Line *line)
{
    if (!has_shape(l, 1, "rr"))
        return false;
    Value *base = integer_at(l, 0), *offset = integer_at(l, 1);
    Value *inst = emit_line(l, line->known->op, base->type, ARGS(base, offset));
    inst->pointee = inst->op == OP_GEP ? type_int(l->m->context, 8) : NULL;
    return define(l, 0, inst);
}

/* ---- The rest, which follow their forms */

static bool parse_predicate(MirLowering *l, const Line *line, Pred *pred)
{
    const Str text = text_at(line, 0);
    const Str prefix = line->known->op == OP_ICMP ? STR("intpred(") : STR("floatpred(");
    return (str_starts(text, prefix) &&
            pred_named(line->known->op, (Str){text.ptr + prefix.len, text.len - prefix.len - 1},
                       pred)) ||
           mir_fail(l->m, text.ptr, "expected %.*s...) with a predicate", STR_ARG(prefix));
}

/* Whether the types are ones that MIR allows and the IR does not. */
static bool is_looser(const Line *line, unsigned first)
{
    const Op op = line->known->op;
    const Type *result = line->defs.items[0]->type, *a = reg_at(line, first)->type;
    switch (op_info(op)->form) {
    case FORM_ICMP:
    case FORM_FCMP:
    case FORM_FPCLASS: return !type_is_bool(result);
    case FORM_SELECT: return !type_is_bool(a);
    case FORM_REDUCE_INT: return result != type_scalar(a);
    case FORM_FP2: return op == OP_COPYSIGN && a != reg_at(line, 1)->type;
    case FORM_BITCAST: return type_is_ptr(a) || type_is_ptr(result);
    default: return false;
    }
}

static bool lower_by_form(MirLowering *l, const Line *line)
{
    Context *context = l->m->context;
    const Op op = line->known->op;
    const OpForm form = op_info(op)->form;
    const unsigned first = form == FORM_ICMP || form == FORM_FCMP || op == OP_RCP;
    const unsigned count = form_arity(form);
    const char *pattern = form == FORM_FPCLASS ? "r." : first ? ".rr" : &"rrr"[3 - count];
    Pred pred = 0;
    if (!has_shape(l, 1, op == OP_RCP ? ".r" : pattern) || is_looser(line, first) ||
        (first && op != OP_RCP && !parse_predicate(l, line, &pred)))
        return false;
    Reg *result = line->defs.items[0];
    const bool passes_on = form == FORM_SELECT || form == FORM_FREEZE || form == FORM_BITCAST;
    const Type *type = mir_gives_floats(line) ? mir_float_type(context, result->type)
                       : passes_on            ? mir_held_type(l->m, result)
                                              : result->type;
    const Type *floats = mir_float_type(context, reg_at(line, first)->type);
    if (!type || (mir_takes_floats(line) && !floats))
        return false;
    Value *args[3] = {0};
    for (unsigned i = 0; i < count; i++) {
        uint64_t classes;
        if (form == FORM_FPCLASS && i)
            args[i] =
                read_immediate(l, i, CLASS_ALL, &classes) ? index_constant(l, 32, classes) : NULL;
        else if (mir_is_amount(op, i))
            args[i] = amount_at(l, i, type, op == OP_FSHL || op == OP_FSHR);
        else if (mir_takes_floats(line) && !(form == FORM_FP_INT && i))
            args[i] = operand_like(l, first + i, floats);
        else
            args[i] = form == FORM_BITCAST ? mir_read_reg(l, reg_at(line, 0), NULL)
                      : passes_on          ? operand_like(l, i, type)
                                           : integer_at(l, first + i);
        if (!args[i])
            return false;
    }
    const bool counts = op == OP_CTLZ || op == OP_CTTZ || op == OP_CTPOP;
    Value *inst = emit_line(l, op, counts ? reg_at(line, 0)->type : type, count, args);
    inst->pred = pred;
    return define(l, 0, counts ? emit_resize(&l->emitter, OP_ZEXT, inst, type) : inst);
}

static bool has_modelled_registers(const Line *line)
{
    VEC_EACH (Reg *, reg, &line->defs)
        if (!mir_is_modelled((*reg)->type))
            return false;
    VEC_EACH (MachineOperand, operand, &line->operands)
        if (operand->reg ? !operand->is_plain || !mir_is_modelled(operand->reg->type)
                         : str_starts(operand->text, STR("implicit")) ||
                               str_starts(operand->text, STR("undef ")) ||
                               str_starts(operand->text, STR("pcsections ")) ||
                               str_starts(operand->text, STR("mmra ")) ||
                               str_starts(operand->text, STR("debug-instr-number ")))
            return false;
    return !line->physical.len;
}

static bool lower_plain(MirLowering *l, Line *line)
{
    switch (line->known->op) {
    case OP_LOAD:
    case OP_STORE: return lower_access(l, line);
    case OP_GEP:
    case OP_PTRMASK: return lower_address(l, line);
    case OP_MERGE: return lower_merge(l, line);
    case OP_PIECE: return lower_unmerge(l, line);
    case OP_SHUFFLEVECTOR: return lower_shuffle(l, line);
    case OP_EXTRACTELEMENT:
    case OP_INSERTELEMENT: return lower_element(l, line);
    case OP_BR: return has_shape(l, 0, str_is(line->opcode, "G_BR") ? "." : "r.") && false;
    case OP_RCP:
        return line->operands.len && str_is(text_at(line, 0), "intrinsic(@llvm.amdgcn.rcp)") &&
               lower_by_form(l, line);
    default:
        return op_info(line->known->op)->form == FORM_OVERFLOW ? lower_overflow(l, line)
                                                               : lower_by_form(l, line);
    }
}

bool mir_has_stray_flags(const Line *line)
{
    const bool keeps = line->known->variant == AS_IS && op_info(line->known->op)->flags & FLAG_NNAN;
    return line->flags & (FLAG_NNAN | FLAG_NINF) && !keeps;
}

bool mir_lower_computation(MirLowering *l, Line *line)
{
    if (!line->known || !has_modelled_registers(line) || mir_has_stray_flags(line))
        return false;
    switch (line->known->variant) {
    case AS_IS: return lower_plain(l, line);
    case AS_CONSTANT: return lower_constant(l, line);
    case AS_COPY:
        return has_shape(l, 1, ".") && reg_at(line, 0) &&
               reg_at(line, 0)->type == line->defs.items[0]->type &&
               define(l, 0, mir_read_reg(l, reg_at(line, 0), NULL));
    case AS_ROTATE: return lower_rotate(l, line);
    case AS_ZERO_POISON: return lower_by_form(l, line);
    case AS_SEXT_INREG: return lower_sext_inreg(l);
    case AS_BUILD_VECTOR: return lower_build_vector(l, line);
    case AS_CARRY: return lower_overflow(l, line);
    case AS_DIVREM:
    case AS_DIFFERENCE: return lower_two_steps(l, line);
    case AS_EXTENDING_LOAD: return lower_access(l, line);
    case AS_ADDRESS:
    case AS_ASSERTION: break;
    }
    return false;
}
