/* Conversions that lose nothing: chains of them, and operations that may as well be done before
 * one, in the narrower float or in the integers. */
#include "combine/float/combines.h"

enum { MAX_OPERANDS = 2, MAX_INTEGER_WIDTH = 62 };

static const IeeeInfo *info_of(const Type *type)
{
    return ieee_info(type_scalar(type)->format);
}

static bool holds_all_of(const Type *wide, const Type *narrow)
{
    return info_of(wide)->precision >= info_of(narrow)->precision &&
           info_of(wide)->exponent_bits >= info_of(narrow)->exponent_bits;
}

/* NULL between two formats of one size. */
static Value *emit_resize_float(Rewrite *rewrite, Value *value, const Type *type)
{
    if (value->type->width == type->width)
        return value->type == type ? value : NULL;
    return rewrite_emit(rewrite, value->type->width < type->width ? OP_FPEXT : OP_FPTRUNC, 0, type,
                        ARGS(value));
}

/* Whether a conversion from an integer never rounds. It is seen if so. */
static bool is_exact(Rewrite *rewrite, Value *cast)
{
    Value *integer = value_arg(cast, 0);
    const unsigned width = integer->type->width, precision = info_of(cast->type)->precision;
    const bool is_signed = cast->op == OP_SITOFP;
    bool exact = width - is_signed <= precision;
    if (!exact && (integer->op == OP_FPTOUI || (is_signed && integer->op == OP_FPTOSI)) &&
        holds_all_of(cast->type, value_arg(integer, 0)->type))
        exact = rewrite_see(rewrite, integer);
    if (!exact && facts_width(integer->type)) {
        /* Zeros at the low end go into the exponent, if that has room. */
        const bool has_room = width < 1U << (info_of(cast->type)->exponent_bits - 1);
        const Wide zeros =
            bits_to_wide(rewrite->arena, analysis_facts(rewrite, integer)->zeros, width);
        const unsigned spare = width - is_signed - precision,
                       trailing =
                           has_room ? wide_trailing_zeros(wide_not(rewrite->arena, zeros)) : 0;
        const unsigned low = trailing < spare ? trailing : spare, high = spare - low;
        exact = (!low || analysis_bits_are_zero(rewrite, integer,
                                                wide_low_mask(rewrite->arena, width, low))) &&
                (!high ||
                 (is_signed ? analysis_has_sign_bits(rewrite, integer, high + 1)
                            : analysis_bits_are_zero(rewrite, integer,
                                                     wide_high_mask(rewrite->arena, width, high))));
    }
    return exact && rewrite_see(rewrite, cast);
}

/* ---- In a narrower float */

/* The same value in the narrower type, or NULL if it may not fit. */
static Value *narrowed(Rewrite *rewrite, Value *value, const Type *type)
{
    if (value->op == OP_FABS && value_arg(value, 0)->op == OP_FPEXT) {
        Value *inner = narrowed(rewrite, value_arg(rewrite_see(rewrite, value), 0), type);
        return inner ? rewrite_emit(rewrite, OP_FABS, 0, type, ARGS(inner)) : NULL;
    }
    if (value->op == OP_FPEXT && holds_all_of(type, value_arg(value, 0)->type))
        return emit_resize_float(rewrite, value_arg(rewrite_see(rewrite, value), 0), type);
    if (value->op == OP_AGGREGATE) {
        Value **lanes = ARENA_ARRAY(rewrite->arena, Value *, value->arg_count);
        for (unsigned i = 0; i < value->arg_count; i++)
            if (!(lanes[i] = narrowed(rewrite, value_arg(value, i), type->element)))
                return NULL;
        return constant_aggregate(rewrite->context, type, lanes);
    }
    if (value->op != OP_CONST || (ieee_class(format_of(value), value->bits) & CLASS_NAN))
        return NULL;
    bool exact;
    const Wide bits = ieee_convert(rewrite->arena, format_of(value), type_scalar(type)->format,
                                   value->bits, &exact);
    return exact ? constant_bits(rewrite->context, type, bits) : NULL;
}

/* Its result fits any format that its operands fit. */
static bool never_rounds(Op op)
{
    return op_rounds_to_integer(op) || op == OP_FNEG || op == OP_FABS || op == OP_FREM ||
           op == OP_MINNUM || op == OP_MAXNUM || op == OP_MINIMUM || op == OP_MAXIMUM;
}

/* Rounding twice is rounding once if the first has two bits more than twice as many (Figueroa).
 * With nsz that is still so, but the prover cannot show it. */
static bool rounds_alike(const Value *inst, const Type *narrow)
{
    const Op op = inst->op;
    return (op == OP_FADD || op == OP_FSUB || op == OP_FMUL || op == OP_FDIV || op == OP_SQRT) &&
           !(inst->flags & FLAG_NSZ) &&
           info_of(inst->type)->precision >= 2 * info_of(narrow)->precision + 2;
}

static Value *narrow_operation(Rewrite *rewrite, Value *inst, const Type *type)
{
    Value *args[MAX_OPERANDS] = {0};
    for (unsigned i = 0; i < inst->arg_count; i++) {
        args[i] = narrowed(rewrite, value_arg(inst, i), type);
        if (!args[i])
            return NULL;
    }
    /* A narrower result may be infinite or zero where the wider is not, so ninf and nsz go. */
    const Flags flags = rewrite_see(rewrite, inst)->flags & FLAG_NNAN;
    if (inst->op == OP_FCMP)
        return rewrite_compare(rewrite, inst->pred, args[0], args[1]);
    return rewrite_emit(rewrite, inst->op, flags, type, inst->arg_count, args);
}

/* The widest type that an operand is extended from, or NULL. */
static const Type *narrow_type(const Value *inst)
{
    const Type *type = NULL;
    for (unsigned i = 0; i < inst->arg_count; i++) {
        const Value *arg = value_arg(inst, i);
        if (arg->op == OP_FPEXT && (!type || value_arg(arg, 0)->type->width > type->width))
            type = value_arg(arg, 0)->type;
    }
    return type;
}

static Value *resized(Rewrite *rewrite, Value *value, const Type *type)
{
    if (value->op == OP_FPEXT)
        return emit_resize_float(rewrite, value_arg(rewrite_see(rewrite, value), 0), type);
    if (op_converts_integer(value->op) && is_exact(rewrite, value))
        return rewrite_emit(rewrite, value->op, value->flags, type, ARGS(value_arg(value, 0)));
    if (type->width > value->type->width)
        return NULL;
    if (never_rounds(value->op) && narrow_type(value)) {
        Value *narrow = narrow_operation(rewrite, value, narrow_type(value));
        if (narrow)
            return emit_resize_float(rewrite, narrow, type);
    }
    return never_rounds(value->op) || rounds_alike(value, type)
               ? narrow_operation(rewrite, value, type)
               : NULL;
}

/* ---- In the integers */

/* The integers that a float may be, and what it is converted from: NULL if it is a constant. */
typedef struct {
    Value *integer;
    int64_t low, high;
} Whole;

static bool as_whole(Rewrite *rewrite, Value *value, Whole *whole)
{
    if (value->op == OP_CONST) {
        Wide bits;
        const bool fits = ieee_to_int(rewrite->arena, format_of(value), value->bits,
                                      MAX_INTEGER_WIDTH, true, &bits);
        *whole = (Whole){NULL, wide_to_signed(bits), wide_to_signed(bits)};
        return fits && wide_equal(value->bits, ieee_from_int(rewrite->arena, format_of(value), bits,
                                                             true, NULL));
    }
    if (!op_converts_integer(value->op) || value_arg(value, 0)->type->width > MAX_INTEGER_WIDTH)
        return false;
    Value *integer = value_arg(rewrite_see(rewrite, value), 0);
    const Facts facts = *analysis_facts(rewrite, integer);
    const bool is_signed = value->op == OP_SITOFP;
    const unsigned width = integer->type->width;
    int64_t bounds[2];
    for (unsigned i = 0; i < 2; i++) {
        const Wide bound =
            bits_to_wide(rewrite->arena, (i ? facts_max : facts_min)(&facts, is_signed), width);
        bounds[i] = is_signed ? wide_to_signed(bound) : (int64_t)bound.word;
    }
    *whole = (Whole){integer, bounds[0], bounds[1]};
    const unsigned precision = info_of(value->type)->precision;
    const int64_t limit = (int64_t)1
                          << (precision < MAX_INTEGER_WIDTH ? precision : MAX_INTEGER_WIDTH);
    return !facts.range.empty && -limit <= whole->low && whole->high <= limit;
}

static bool may_be_zero(const Whole *whole)
{
    return whole->low <= 0 && whole->high >= 0;
}

/* False if the bounds do not fit 64 bits. */
static bool result_bounds(Op op, const Whole *a, const Whole *b, Whole *result)
{
    *result = (Whole){NULL, INT64_MAX, INT64_MIN};
    for (unsigned corner = 0; corner < 4; corner++) {
        const int64_t x = corner & 1 ? a->high : a->low, y = corner & 2 ? b->high : b->low;
        int64_t z;
        if (op == OP_MUL ? __builtin_mul_overflow(x, y, &z)
                         : __builtin_add_overflow(x, op == OP_ADD ? y : -y, &z))
            return false;
        result->low = z < result->low ? z : result->low;
        result->high = z > result->high ? z : result->high;
    }
    return true;
}

static Value *in_integers(Rewrite *rewrite, Value *root)
{
    const Op op = root->op == OP_FADD ? OP_ADD : root->op == OP_FSUB ? OP_SUB : OP_MUL;
    Whole operands[2], result;
    const Whole *a = &operands[0], *b = &operands[1];
    if (!op_converts_integer(value_arg(root, 0)->op) ||
        !as_whole(rewrite, value_arg(root, 1), &operands[1]) ||
        !as_whole(rewrite, value_arg(root, 0), &operands[0]) || !result_bounds(op, a, b, &result))
        return NULL;
    const Type *type = a->integer->type;
    const int64_t half = (int64_t)1 << (type->width - 1);
    const bool is_unsigned = result.low >= 0 && result.high < 2 * half;
    const bool may_be_minus_zero = (may_be_zero(a) && b->low < 0) || (may_be_zero(b) && a->low < 0);
    if ((b->integer && b->integer->type != type) || (op == OP_MUL && may_be_minus_zero) ||
        (!is_unsigned && (result.low < -half || result.high >= half)))
        return NULL;
    for (unsigned i = 0; i < 2 && operands[i].integer; i++) {
        const Facts facts = *analysis_facts(rewrite, operands[i].integer);
        if (!analysis_proves(rewrite, operands[i].integer, &facts))
            return NULL;
    }
    Value *second = b->integer ? b->integer : constant_int(rewrite->context, type, b->low);
    return rewrite_emit(rewrite, is_unsigned ? OP_UITOFP : OP_SITOFP, 0, root->type,
                        ARGS(rewrite_binary(rewrite, op, 0, a->integer, second)));
}

/* An integer that goes through a float and back. Where the float rounds, the result is too narrow
 * for it and so is poison. */
static Value *round_trip(Rewrite *rewrite, const Value *root, Value *cast)
{
    const bool rounding_is_poison = root->type->width <= info_of(cast->type)->precision;
    if (!rounding_is_poison && !is_exact(rewrite, cast))
        return NULL;
    const bool is_signed = rewrite_see(rewrite, cast)->op == OP_SITOFP && root->op == OP_FPTOSI;
    return rewrite_resize(rewrite, is_signed ? OP_SEXT : OP_ZEXT, value_arg(cast, 0), root->type);
}

/* A conversion to an integer wide enough for every finite float need be no wider. */
static Value *narrow_result(Rewrite *rewrite, const Value *root, Value *cast)
{
    Value *number = value_arg(cast, 0);
    const unsigned needed =
        (1U << (info_of(number->type)->exponent_bits - 1)) + (cast->op == OP_FPTOSI);
    if (root->type->width < needed)
        return NULL;
    return rewrite_emit(rewrite, rewrite_see(rewrite, cast)->op, 0, root->type, ARGS(number));
}

bool combine_conversion(Rewrite *rewrite, Value *root)
{
    Value *first = value_arg(root, 0), *result = NULL;
    switch (root->op) {
    case OP_FPEXT:
    case OP_FPTRUNC: result = resized(rewrite, first, root->type); break;
    case OP_FCMP:
        result = narrow_type(root) ? narrow_operation(rewrite, root, narrow_type(root)) : NULL;
        break;
    case OP_FADD:
    case OP_FSUB:
    case OP_FMUL:
        return commit_if_smaller(rewrite, "float-in-integers", in_integers(rewrite, root));
    case OP_FPTOSI:
    case OP_FPTOUI:
        if (op_converts_integer(first->op))
            result = round_trip(rewrite, root, first);
        else if (first->op == OP_FPEXT)
            result = rewrite_emit(rewrite, root->op, 0, root->type,
                                  ARGS(value_arg(rewrite_see(rewrite, first), 0)));
        else if (analysis_is_never(rewrite, first, CLASS_NORMAL))
            result = constant_zero(rewrite->context, root->type);
        break;
    case OP_TRUNC:
        if (first->op == OP_FPTOSI || first->op == OP_FPTOUI)
            result = narrow_result(rewrite, root, first);
        break;
    default:
        if (op_rounds_to_integer(root->op) && op_converts_integer(first->op))
            result = rewrite_see(rewrite, first);
    }
    return (type_is_float(root->type) ? commit_if_choices_die
                                      : commit_if_smaller)(rewrite, "exact-conversion", result);
}
