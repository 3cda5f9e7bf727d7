#include "learn/draft/compute.h"

#include <math.h>

typedef __int128 Signed;

Scalar scalar_of(const Type *type)
{
    type = type_scalar(type);
    if (type->kind == TYPE_INT && type->width <= BITS_MAX_WIDTH)
        return (Scalar){type->width, 0};
    if (type->kind == TYPE_PTR)
        return (Scalar){64, 0};
    if (type->kind == TYPE_FLOAT && type->width <= 64)
        return (Scalar){type->width, type->format + 1};
    return (Scalar){0};
}

const Type *scalar_type(Context *context, Scalar scalar)
{
    return scalar.format ? type_float(context, scalar.format - 1) : type_int(context, scalar.width);
}

bool compute_knows(Op op)
{
    if (op == OP_BITCAST || op == OP_EXTRACTVALUE || op == OP_GEP ||
        (op >= OP_UMULH && op <= OP_FLOORDIVS))
        return true;
    const OpForm form = op_info(op)->form;
    return op_has(op, TRAIT_LANEWISE) && !op_has(op, TRAIT_DERIVED | TRAIT_INEXACT) &&
           form != FORM_OWN && form != FORM_INT_TO_PTR && form != FORM_FP_INT;
}

bool compute_suits(Op op, Scalar from, Scalar to)
{
    switch (op_info(op)->form) {
    case FORM_TRUNC:
    case FORM_FPTRUNC: return to.width < from.width;
    case FORM_EXTEND:
    case FORM_FPEXT: return to.width > from.width;
    case FORM_BITCAST: return to.width == from.width;
    case FORM_CMP3: return to.width > 1;
    default: return op != OP_BSWAP || to.width % 16 == 0;
    }
}

/* ---- Integers */

static Signed signed_of(Bits a, unsigned width)
{
    return (Signed)((a ^ bits_sign(width)) - bits_sign(width));
}

/* Of an add, a sub, a mul or a shl by less than the width. */
static bool wraps(Op op, bool is_signed, unsigned width, Bits a, Bits b)
{
    if (op == OP_SHL)
        return is_signed ? bits_sign_copies(a, width) <= b : bits_length(a) + b > width;
    if (!is_signed) {
        unsigned __int128 exact;
        const bool lost = op == OP_ADD   ? __builtin_add_overflow(a, b, &exact)
                          : op == OP_SUB ? __builtin_sub_overflow(a, b, &exact)
                                         : __builtin_mul_overflow(a, b, &exact);
        return lost || exact > bits_mask(width);
    }
    const Signed x = signed_of(a, width), y = signed_of(b, width);
    if (op == OP_MUL) {
        const Bits limit = bits_sign(width) - ((x < 0) == (y < 0));
        return b && bits_abs(a, width) > limit / bits_abs(b, width);
    }
    const Signed wrapped = signed_of((op == OP_ADD ? a + b : a - b) & bits_mask(width), width);
    return (wrapped < x) != (op == OP_ADD ? y < 0 : y > 0);
}

static Bits wrapping(Op op, Bits a, Bits b)
{
    return op == OP_ADD ? a + b : op == OP_SUB ? a - b : op == OP_MUL ? a * b : a << (unsigned)b;
}

static Bits saturating(Op op, bool is_signed, unsigned width, Bits a, Bits b)
{
    if (!wraps(op, is_signed, width, a, b))
        return wrapping(op, a, b);
    if (is_signed)
        return bits_sign(width) - !(a & bits_sign(width));
    return op == OP_SUB ? 0 : bits_mask(width);
}

static Bits overflowing(Op op, bool is_signed, unsigned width, Bits a, Bits b)
{
    const Bits overflow = wraps(op, is_signed, width, a, b) ? bits_mask(width) + 1 : 0;
    return (wrapping(op, a, b) & bits_mask(width)) | overflow;
}

static Computed divide(Operation operation, unsigned width, Bits a, Bits b, Bits *result)
{
    const Op op = operation.op;
    const bool is_signed = op != OP_UDIV && op != OP_UREM && op != OP_CEILDIVU;
    if (!b || (is_signed && a == bits_sign(width) && b == bits_mask(width)))
        return COMPUTED_UB;
    const Bits quotient = is_signed ? (Bits)(signed_of(a, width) / signed_of(b, width)) : a / b;
    const Bits remainder = (a - quotient * b) & bits_mask(width);
    const bool is_negative = is_signed && (a ^ b) & bits_sign(width);
    const int nudge = op == OP_FLOORDIVS ? -is_negative : op_has(op, TRAIT_DERIVED) && !is_negative;
    *result = op == OP_UREM || op == OP_SREM
                  ? remainder
                  : (quotient + (remainder ? nudge : 0)) & bits_mask(width);
    return operation.flags && remainder ? COMPUTED_POISON : COMPUTED;
}

static unsigned order_of(Bits a, Bits b, unsigned width, bool is_signed)
{
    return a == b ? ORDER_EQUAL : bits_less(a, b, width, is_signed) ? ORDER_LESS : ORDER_GREATER;
}

/* The result may have bits above its width. */
static Bits integer_value(Operation operation, unsigned width, const Bits *args)
{
    const Bits a = args[0], b = args[1];
    switch (operation.op) {
    case OP_ADD: return a + b;
    case OP_SUB: return a - b;
    case OP_MUL: return a * b;
    case OP_UMULH: return a * b >> width % BITS_MAX_WIDTH;
    case OP_SMULH:
        return (Bits)signed_of(a, width) * (Bits)signed_of(b, width) >> width % BITS_MAX_WIDTH;
    case OP_AND: return a & b;
    case OP_OR: return a | b;
    case OP_XOR: return a ^ b;
    case OP_SHL: return a << (unsigned)b;
    case OP_LSHR: return a >> (unsigned)b;
    case OP_ASHR: return bits_ashr(a, width, (unsigned)b);
    case OP_ICMP: return !!(operation.pred & order_of(a, b, width, pred_is_signed(operation.pred)));
    case OP_UCMP:
    case OP_SCMP: return bits_less(a, b, width, operation.op == OP_SCMP) ? ~(Bits)0 : a != b;
    case OP_SEXT: return (Bits)signed_of(a, width);
    case OP_ABS: return bits_abs(a, width);
    case OP_CTLZ: return width - bits_length(a);
    case OP_CTTZ: return bits_trailing_zeros(a, width);
    case OP_CTPOP: return bits_count(a);
    case OP_BSWAP: return bits_reverse(a, width, 8);
    case OP_BITREVERSE: return bits_reverse(a, width, 1);
    case OP_UMIN:
    case OP_SMIN: return bits_less(a, b, width, operation.op == OP_SMIN) ? a : b;
    case OP_UMAX:
    case OP_SMAX: return bits_less(a, b, width, operation.op == OP_SMAX) ? b : a;
    case OP_UADD_SAT:
    case OP_SADD_SAT: return saturating(OP_ADD, operation.op == OP_SADD_SAT, width, a, b);
    case OP_USUB_SAT:
    case OP_SSUB_SAT: return saturating(OP_SUB, operation.op == OP_SSUB_SAT, width, a, b);
    case OP_USHL_SAT:
    case OP_SSHL_SAT: return saturating(OP_SHL, operation.op == OP_SSHL_SAT, width, a, b);
    case OP_UADDO:
    case OP_SADDO: return overflowing(OP_ADD, operation.op == OP_SADDO, width, a, b);
    case OP_USUBO:
    case OP_SSUBO: return overflowing(OP_SUB, operation.op == OP_SSUBO, width, a, b);
    case OP_UMULO:
    case OP_SMULO: return overflowing(OP_MUL, operation.op == OP_SMULO, width, a, b);
    case OP_EXTRACTVALUE: return b ? a > bits_mask(width) : a;
    case OP_FSHL: return bits_funnel_left(a, b, width, args[2] % width);
    case OP_FSHR:
        return args[2] % width ? bits_funnel_left(a, b, width, width - args[2] % width) : b;
    default: return a;
    }
}

static bool breaks_flags(Operation operation, Scalar from, Scalar to, const Bits *args, Bits result)
{
    const Bits a = args[0], b = args[1];
    const Flags flags = operation.flags;
    switch (operation.op) {
    case OP_OR: return a & b;
    case OP_LSHR:
    case OP_ASHR: return a & bits_mask((unsigned)b);
    case OP_ICMP: return (a ^ b) & bits_sign(from.width);
    case OP_ZEXT: return a & bits_sign(from.width);
    case OP_ABS: return a == bits_sign(from.width);
    case OP_CTLZ:
    case OP_CTTZ: return !a;
    case OP_TRUNC:
        return (flags & FLAG_NUW && result != a) ||
               (flags & FLAG_NSW && bits_sext(result, to.width, from.width) != a);
    default:
        return (flags & FLAG_NUW && wraps(operation.op, false, from.width, a, b)) ||
               (flags & FLAG_NSW && wraps(operation.op, true, from.width, a, b));
    }
}

/* Bounds are unknown, so inbounds is only nusw. */
Computed compute_address(Operation gep, Scalar index, const Bits *args, Bits *result)
{
    const Signed offset = (int64_t)signed_of(args[1], index.width) * (Signed)gep.stride,
                 address = (Signed)args[0] + offset;
    const bool wraps_around = address != (uint64_t)address || offset != (int64_t)offset;
    *result = (uint64_t)address;
    return (gep.flags && wraps_around) || (gep.flags & FLAG_NUW && offset < 0) ? COMPUTED_POISON
                                                                               : COMPUTED;
}

/* ---- Floats */

double real_of(Scalar type, Bits bits)
{
    const IeeeInfo *info = ieee_info(type.format - 1);
    const unsigned stored = info->precision - 1, top = word_mask(info->exponent_bits);
    const uint64_t fraction = (uint64_t)bits & word_mask(stored);
    const unsigned exponent = (unsigned)(bits >> stored) & top;
    const int scale = (int)(exponent ? exponent : 1) - (int)(top / 2 + stored);
    const double size = exponent == top
                            ? (fraction ? NAN : INFINITY)
                            : ldexp((double)(fraction | (uint64_t) !!exponent << stored), scale);
    return bits & bits_sign(type.width) ? -size : size;
}

Bits real_bits(Scalar type, double real)
{
    const IeeeInfo *info = ieee_info(type.format - 1);
    const int stored = (int)info->precision - 1, top = (int)word_mask(info->exponent_bits);
    const Bits infinity = (Bits)top << stored, sign = signbit(real) ? bits_sign(type.width) : 0;
    if (!isfinite(real))
        return isnan(real) ? infinity | (Bits)1 << (stored - 1) : sign | infinity;
    const int least = 1 - top / 2, own = real != 0 ? ilogb(real) : least;
    const int exponent = own > least ? own : least;
    const uint64_t digits = (uint64_t)nearbyint(ldexp(fabs(real), stored - exponent));
    const Bits size = ((Bits)(exponent - least) << stored) + digits;
    return sign | (size < infinity ? size : infinity);
}

unsigned real_class(Scalar type, Bits bits)
{
    return ieee_class(type.format - 1, (Wide){.width = type.width, .word = (uint64_t)bits});
}

static double extreme(double a, double b, bool wants_less, bool passes_nan)
{
    if (isnan(a) || isnan(b))
        return passes_nan ? NAN : isnan(a) ? b : a;
    return (a == b ? !!signbit(a) : a < b) == wants_less ? a : b;
}

static double real_value(Op op, double a, double b, double c)
{
    switch (op) {
    case OP_FADD: return a + b;
    case OP_FSUB: return a - b;
    case OP_FMUL: return a * b;
    case OP_FDIV: return a / b;
    case OP_FREM: return fmod(a, b);
    case OP_MINNUM:
    case OP_MINIMUMNUM:
    case OP_MINIMUM: return extreme(a, b, true, op == OP_MINIMUM);
    case OP_MAXNUM:
    case OP_MAXIMUMNUM:
    case OP_MAXIMUM: return extreme(a, b, false, op == OP_MAXIMUM);
    case OP_FLOOR: return floor(a);
    case OP_CEIL: return ceil(a);
    case OP_FTRUNC: return trunc(a);
    case OP_ROUND: return round(a);
    case OP_ROUNDEVEN:
    case OP_RINT:
    case OP_NEARBYINT: return nearbyint(a);
    case OP_SQRT: return sqrt(a);
    case OP_FMA:
    case OP_FMULADD: return fma(a, b, c);
    default: return a;
    }
}

static Computed to_integer(Op op, double real, unsigned width, Bits *result)
{
    const bool is_signed = op == OP_FPTOSI || op == OP_FPTOSI_SAT;
    const double whole = trunc(real), end = ldexp(1, (int)width - is_signed);
    if (whole < end && whole >= (is_signed ? -end : 0)) {
        *result = (is_signed ? (Bits)(Signed)whole : (Bits)whole) & bits_mask(width);
        return COMPUTED;
    }
    const Bits least = is_signed ? bits_sign(width) : 0;
    *result = isnan(real) ? 0 : real < 0 ? least : ~least & bits_mask(width);
    return op_has(op, TRAIT_CAST) ? COMPUTED_POISON : COMPUTED;
}

static bool is_ruled_out(Flags flags, double real)
{
    return (flags & FLAG_NNAN && isnan(real)) || (flags & FLAG_NINF && isinf(real));
}

static Computed compute_float(Operation operation, Scalar from, Scalar to, const Bits *args,
                              Bits *result)
{
    const Op op = operation.op;
    const OpForm form = op_info(op)->form;
    const Bits sign = bits_sign(from.width);
    double reals[3] = {0};
    for (unsigned i = 0; i < (form == FORM_FPCLASS ? 1 : form_arity(form)); i++)
        if (is_ruled_out(operation.flags, reals[i] = real_of(from, args[i])))
            return COMPUTED_POISON;
    const double a = reals[0], b = reals[1];
    if (form == FORM_FP_TO_INT)
        return to_integer(op, a, to.width, result);
    const unsigned order = a < b    ? ORDER_LESS
                           : a > b  ? ORDER_GREATER
                           : a == b ? ORDER_EQUAL
                                    : ORDER_NONE;
    switch (op) {
    case OP_FCMP: *result = !!(operation.pred & order); return COMPUTED;
    case OP_IS_FPCLASS: *result = !!(real_class(from, args[0]) & args[1]); return COMPUTED;
    case OP_FNEG: *result = args[0] ^ sign; return COMPUTED;
    case OP_FABS: *result = args[0] & ~sign; return COMPUTED;
    case OP_COPYSIGN: *result = (args[0] & ~sign) | (args[1] & sign); return COMPUTED;
    default: *result = real_bits(to, real_value(op, a, b, reals[2]));
    }
    const bool broken = operation.flags && is_ruled_out(operation.flags, real_of(to, *result));
    return broken || !compute_suits(op, from, to) ? COMPUTED_POISON : COMPUTED;
}

Computed compute(Operation operation, Scalar from, Scalar to, const Bits *args, Bits *result)
{
    const Op op = operation.op;
    if (from.format | to.format) {
        if (op == OP_BITCAST) {
            *result = args[0];
            return from.width == to.width ? COMPUTED : COMPUTED_POISON;
        }
        if (from.format)
            return compute_float(operation, from, to, args, result);
        *result = real_bits(to, op == OP_SITOFP ? (double)signed_of(args[0], from.width)
                                                : (double)args[0]);
        return operation.flags && args[0] & bits_sign(from.width) ? COMPUTED_POISON : COMPUTED;
    }
    const OpInfo *info = op_info(op);
    if (info->traits & TRAIT_DIVIDES)
        return divide(operation, from.width, args[0], args[1], result);
    if (info->traits & TRAIT_SHIFTS && args[1] >= from.width)
        return COMPUTED_POISON;
    *result = integer_value(operation, from.width, args) &
              bits_mask(to.width + (info->form == FORM_OVERFLOW));
    return operation.flags & FLAG_MAKES_POISON && breaks_flags(operation, from, to, args, *result)
               ? COMPUTED_POISON
               : COMPUTED;
}
