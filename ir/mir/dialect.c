/* The generic opcodes that are understood, what may be written, and how two functions are given
 * the same signature. */
#include <stdlib.h>

#include "ir/constant.h"
#include "ir/front.h"
#include "ir/mir/syntax.h"

#define SAME(name)                   \
    {                                \
        "G_" #name, OP_##name, AS_IS \
    }
#define TWIN(name, op)             \
    {                              \
        "G_" #name, OP_##op, AS_IS \
    }

/* clang-format off */
static const Opcode opcodes[] = {
    {"COPY", OP_OPAQUE, AS_COPY},               {"G_CONSTANT", OP_CONST, AS_CONSTANT},
    {"G_FCONSTANT", OP_CONST, AS_CONSTANT},     {"G_IMPLICIT_DEF", OP_UNDEF, AS_CONSTANT},
    {"G_FRAME_INDEX", OP_ARG, AS_ADDRESS},      {"G_GLOBAL_VALUE", OP_ARG, AS_ADDRESS},
    SAME(LOAD), SAME(STORE), TWIN(PTR_ADD, GEP), SAME(PTRMASK), SAME(PTRTOINT), SAME(INTTOPTR),
    SAME(PHI), TWIN(BRCOND, BR), SAME(BR), {"PHI", OP_PHI, AS_IS},
    SAME(ADD), SAME(SUB), SAME(MUL), SAME(UDIV), SAME(SDIV), SAME(UREM), SAME(SREM),
    SAME(SHL), SAME(LSHR), SAME(ASHR), SAME(AND), SAME(OR), SAME(XOR),
    SAME(ICMP), SAME(FCMP), SAME(SELECT), SAME(FREEZE), SAME(BITCAST),
    SAME(TRUNC), SAME(ZEXT), SAME(SEXT), SAME(ANYEXT),
    SAME(ABS), SAME(CTLZ), SAME(CTTZ), SAME(CTPOP), SAME(BSWAP), SAME(BITREVERSE),
    SAME(SMIN), SAME(SMAX), SAME(UMIN), SAME(UMAX), SAME(UCMP), SAME(SCMP), SAME(FSHL), SAME(FSHR),
    TWIN(UADDSAT, UADD_SAT), TWIN(SADDSAT, SADD_SAT), TWIN(USUBSAT, USUB_SAT),
    TWIN(SSUBSAT, SSUB_SAT), TWIN(USHLSAT, USHL_SAT), TWIN(SSHLSAT, SSHL_SAT),
    SAME(UADDO), SAME(SADDO), SAME(USUBO), SAME(SSUBO), SAME(UMULO), SAME(SMULO),
    SAME(UMULH), SAME(SMULH), SAME(UBFX), SAME(SBFX),
    TWIN(MERGE_VALUES, MERGE), TWIN(UNMERGE_VALUES, PIECE),
    SAME(FPTRUNC), SAME(FPEXT), SAME(FPTOUI), SAME(FPTOSI), SAME(UITOFP), SAME(SITOFP),
    SAME(FPTOUI_SAT), SAME(FPTOSI_SAT), SAME(IS_FPCLASS),
    SAME(FNEG), SAME(FADD), SAME(FSUB), SAME(FMUL), SAME(FDIV), SAME(FREM), SAME(FABS), SAME(FMA),
    TWIN(FCOPYSIGN, COPYSIGN), TWIN(FMINNUM, MINNUM), TWIN(FMAXNUM, MAXNUM),
    TWIN(FMINIMUM, MINIMUM), TWIN(FMAXIMUM, MAXIMUM),
    TWIN(FMINIMUMNUM, MINIMUMNUM), TWIN(FMAXIMUMNUM, MAXIMUMNUM),
    TWIN(FFLOOR, FLOOR), TWIN(FCEIL, CEIL), TWIN(INTRINSIC_TRUNC, FTRUNC),
    TWIN(INTRINSIC_ROUND, ROUND), TWIN(INTRINSIC_ROUNDEVEN, ROUNDEVEN), TWIN(FRINT, RINT),
    TWIN(FNEARBYINT, NEARBYINT), TWIN(FCANONICALIZE, CANONICALIZE), TWIN(FSQRT, SQRT),
    TWIN(FLDEXP, LDEXP), TWIN(FSIN, SIN), TWIN(FCOS, COS), TWIN(FEXP, EXP), TWIN(FEXP2, EXP2),
    TWIN(FEXP10, EXP10), TWIN(FLOG, LOG), TWIN(FLOG2, LOG2), TWIN(FLOG10, LOG10), TWIN(FPOW, POW),
    TWIN(FPOWI, POWI), TWIN(INTRINSIC, RCP),
    TWIN(EXTRACT_VECTOR_ELT, EXTRACTELEMENT), TWIN(INSERT_VECTOR_ELT, INSERTELEMENT),
    TWIN(SHUFFLE_VECTOR, SHUFFLEVECTOR),
    TWIN(VECREDUCE_ADD, REDUCE_ADD), TWIN(VECREDUCE_MUL, REDUCE_MUL),
    TWIN(VECREDUCE_AND, REDUCE_AND), TWIN(VECREDUCE_OR, REDUCE_OR), TWIN(VECREDUCE_XOR, REDUCE_XOR),
    TWIN(VECREDUCE_SMIN, REDUCE_SMIN), TWIN(VECREDUCE_SMAX, REDUCE_SMAX),
    TWIN(VECREDUCE_UMIN, REDUCE_UMIN), TWIN(VECREDUCE_UMAX, REDUCE_UMAX),
    {"G_ROTL", OP_FSHL, AS_ROTATE},             {"G_ROTR", OP_FSHR, AS_ROTATE},
    {"G_CTLZ_ZERO_UNDEF", OP_CTLZ, AS_ZERO_POISON}, {"G_CTTZ_ZERO_UNDEF", OP_CTTZ, AS_ZERO_POISON},
    {"G_SEXT_INREG", OP_SBFX, AS_SEXT_INREG},   {"G_BUILD_VECTOR", OP_INSERTELEMENT, AS_BUILD_VECTOR},
    {"G_UDIVREM", OP_UDIV, AS_DIVREM},          {"G_SDIVREM", OP_SDIV, AS_DIVREM},
    {"G_UADDE", OP_UADDO, AS_CARRY},            {"G_SADDE", OP_SADDO, AS_CARRY},
    {"G_USUBE", OP_USUBO, AS_CARRY},            {"G_SSUBE", OP_SSUBO, AS_CARRY},
    {"G_ABDU", OP_UMAX, AS_DIFFERENCE},         {"G_ABDS", OP_SMAX, AS_DIFFERENCE},
    {"G_ZEXTLOAD", OP_ZEXT, AS_EXTENDING_LOAD}, {"G_SEXTLOAD", OP_SEXT, AS_EXTENDING_LOAD},
    {"G_ASSERT_ZEXT", OP_ZEXT, AS_ASSERTION},   {"G_ASSERT_SEXT", OP_SEXT, AS_ASSERTION},
};
/* clang-format on */

const Opcode *mir_opcode_named(Str name)
{
    for (const Opcode *row = opcodes; row < opcodes + COUNT_OF(opcodes); row++)
        if (str_is(name, row->name))
            return row;
    return NULL;
}

const Opcode *mir_opcode_of(Op op, Variant variant)
{
    for (const Opcode *row = opcodes; row < opcodes + COUNT_OF(opcodes); row++)
        if (row->op == op && row->variant == variant)
            return row;
    return NULL;
}

/* ---- What can be written */

static bool has_spelling(const Type *type)
{
    if (type->kind == TYPE_VECTOR)
        return type->width && type->count > 1 && type->count <= MIR_MAX_LANES &&
               has_spelling(type->element);
    if (type->kind == TYPE_FLOAT)
        return type->format != IEEE_BFLOAT;
    for (unsigned i = 0; type->kind == TYPE_STRUCT && i < type->count; i++)
        if (type->fields[i]->kind == TYPE_STRUCT || !has_spelling(type->fields[i]))
            return false;
    return type->kind == TYPE_INT || type->kind == TYPE_PTR || type->kind == TYPE_STRUCT ||
           type->kind == TYPE_VOID;
}

/* Legalizers know these widths best, so no other is brought in. */
static bool has_usual_width(const Value *inst)
{
    const unsigned width = inst->type->width;
    for (unsigned i = 0; i < inst->arg_count; i++)
        if (value_arg(inst, i)->type->width == width)
            return true;
    return width <= 1 || (width >= 8 && width <= 128 && !(width & (width - 1)));
}

static bool can_write_operands(const Mir *m, const Value *inst)
{
    const Value *last = value_arg(inst, inst->arg_count - 1);
    switch (inst->op) {
    case OP_GEP:
        return inst->arg_count == 2 && inst->pointee == type_int(m->context, 8) &&
               last->type ==
                   type_int(m->context, layout_index_bits(&m->module->layout, inst->type));
    case OP_EXTRACTELEMENT:
    case OP_INSERTELEMENT: return last->op == OP_CONST || last->type->width == m->index_width;
    case OP_PHI:
        /* Nothing may go at the end of a block that has left by then. */
        for (unsigned i = 0; i < inst->target_count; i++)
            if (inst->targets[i]->last->op != OP_BR)
                return false;
        return true;
    case OP_BITCAST: return !type_is_ptr(inst->type);
    case OP_RCP: return m->index_width == 32;
    default: return !op_has(inst->op, TRAIT_TERMINATOR);
    }
}

static bool can_write(const Module *module, const Value *value)
{
    if (!has_spelling(value->type))
        return false;
    if (value_is_constant(value))
        return constant_is_literal(value);
    if (front_is_member_access(value))
        return true;
    for (unsigned i = 0; i < value->arg_count; i++)
        if (!has_spelling(value_arg(value, i)->type) ||
            value_arg(value, i)->type->kind == TYPE_STRUCT)
            return false;
    return mir_opcode_of(value->op, AS_IS) && value->arg_count && has_usual_width(value) &&
           (value->type->kind != TYPE_STRUCT || op_info(value->op)->form == FORM_OVERFLOW) &&
           can_write_operands(module->syntax, value);
}

static Flags writable_flags(const Module *module, Op op)
{
    (void)module;
    return op_info(op)->flags & ~(Flags)FLAG_MIN_POISON;
}

/* ---- Signatures */

static Str key_of(const Value *arg)
{
    return ((const Input *)arg->syntax)->key;
}

static int compare_args(const void *left, const void *right)
{
    const Str a = key_of(*(Value *const *)left), b = key_of(*(Value *const *)right);
    return a.len != b.len ? (a.len > b.len) - (a.len < b.len) : memcmp(a.ptr, b.ptr, a.len);
}

/* False if the two read one register as different types. */
static bool add_missing_args(Function *to, const Function *from)
{
    Map present = {0};
    VEC_EACH (Value *, arg, &to->args)
        *map_slot(to->arena, &present, key_of(*arg)) = *arg;
    VEC_EACH (Value *, arg, &from->args) {
        const Value *own = map_get(&present, key_of(*arg));
        if (own && own->type != (*arg)->type)
            return false;
        if (!own)
            function_add_arg(to, (*arg)->type, (*arg)->name)->syntax = (*arg)->syntax;
    }
    if (to->args.len)
        qsort(to->args.items, to->args.len, sizeof *to->args.items, compare_args);
    return true;
}

/* The target may state more, as llc does, and may do without an object. */
static bool keeps_settings(Arena *arena, const MachineFunction *before,
                           const MachineFunction *after)
{
    Map has = {0};
    VEC_EACH (Setting, setting, &after->settings)
        *map_slot(arena, &has, setting->name) = setting;
    VEC_EACH (const Setting, old, &before->settings) {
        const Setting *new = map_get(&has, old->name);
        if (!new            ? str_starts(old->name, STR("machineFunctionInfo"))
            : old->may_grow ? new->value < old->value
                            : new->value != old->value)
            return false;
    }
    return true;
}

static const char *match_signatures(Function *a, Function *b)
{
    const MachineFunction *first = a->syntax, *second = b->syntax;
    if (!first || !second || a == b)
        return NULL;
    /* llc gives its target's layout to a file that has none. */
    if (!a->module->layout.text.len)
        a->module->layout = b->module->layout;
    if (first->unreadable || second->unreadable)
        return (first->unreadable ? first : second)->left_alone.ptr;
    if (!str_equal(first->results, second->results) || a->result != b->result)
        return "the two functions return in different ways";
    if (!keeps_settings(a->arena, first, second))
        return "the two functions differ in their stack objects or their floating-point mode";
    if (!add_missing_args(a, b) || !add_missing_args(b, a))
        return "the two functions read one register as different types";
    return NULL;
}

const Dialect mir_dialect = {.can_write = can_write,
                             .writable_flags = writable_flags,
                             .write = mir_write,
                             .match_signatures = match_signatures,
                             .poison_lane = constant_undef,
                             .is_machine = true,
                             .takes_either_zero = true};
