/* Floating-point operations as integer terms. Each computes its result exactly, or with a sticky
 * bit well below the last place, and rounds once. */
#include "smt/term/float.h"

/* The value (-1)^sign * digits * 2^exponent, unless it is a NaN or infinite. The exponent is
 * signed. */
typedef struct {
    Term sign, digits, exponent;
    Term nan, infinite;
} Number;

typedef struct {
    Terms *ts;
    unsigned exponent_width; /* enough for every exponent met on the way */
} Soft;

static Term power(const Soft *s, int value)
{
    return term_int(s->ts, s->exponent_width, value);
}

static Term raise(const Soft *s, Term exponent, int by)
{
    return term_add(s->ts, exponent, power(s, by));
}

/* The exponent of the last place of a subnormal. */
static int least_exponent(const IeeeInfo *info)
{
    return 3 - (1 << (info->exponent_bits - 1)) - (int)info->precision;
}

static Term append_zeros(Terms *ts, Term a, unsigned count)
{
    return count ? term_concat(ts, a, term_zero(ts, count)) : a;
}

static Term is_nonzero(Terms *ts, Term a)
{
    return term_not(ts, term_is_zero(ts, a));
}

static Number unpack(const Soft *s, IeeeFormat format, Term a)
{
    Terms *ts = s->ts;
    const IeeeInfo *info = ieee_info(format);
    const Term field = term_extract(ts, a, info->precision - 1, info->exponent_bits);
    const Term normal = is_nonzero(ts, field);
    const Term biased = term_or(ts, field, term_zext(ts, term_not(ts, normal), field->width));
    Number n = {.sign = term_sign(ts, a)};
    n.digits = term_concat(ts, normal, term_extract(ts, a, 0, info->precision - 1));
    n.exponent = raise(s, term_zext(ts, biased, s->exponent_width), least_exponent(info) - 1);
    n.nan = term_float_is(ts, format, CLASS_NAN, a);
    n.infinite = term_float_is(ts, format, CLASS_INF, a);
    return n;
}

/* An unsigned count as a shift amount for `a`. */
static Term amount_for(Terms *ts, Term a, Term count)
{
    if (count->width <= a->width)
        return term_zext(ts, count, a->width);
    const Term all = term_uint(ts, count->width, a->width);
    return term_zext(ts, term_ite(ts, term_ult(ts, count, all), count, all), a->width);
}

/* Moves the leading one to the top. */
static Number normalize(const Soft *s, Number n)
{
    const Term zeros = term_unary(s->ts, TERM_CLZ, n.digits);
    n.digits = term_shl(s->ts, n.digits, zeros);
    n.exponent = term_sub(s->ts, n.exponent, term_zext(s->ts, zeros, s->exponent_width));
    return n;
}

/* The bits of `a` below place `count`, which is a shift amount. */
static Term bits_below(Terms *ts, Term a, Term count)
{
    return term_and(ts, a, term_not(ts, term_shl(ts, term_int(ts, a->width, -1), count)));
}

/* Shifts right, and sets the low bit if any one is lost. */
static Term shift_sticky(Terms *ts, Term a, Term count)
{
    const Term amount = amount_for(ts, a, count);
    const Term lost = is_nonzero(ts, bits_below(ts, a, amount));
    return term_or(ts, term_lshr(ts, a, amount), term_zext(ts, lost, a->width));
}

/* The top `width` bits of `a`, the last of them sticky. */
static Term top_bits(Terms *ts, Term a, unsigned width)
{
    if (a->width <= width)
        return append_zeros(ts, a, width - a->width);
    const unsigned cut = a->width - width + 1;
    const Term sticky = is_nonzero(ts, term_extract(ts, a, 0, cut));
    return term_concat(ts, term_extract(ts, a, cut, width - 1), sticky);
}

static Term pack(const Soft *s, IeeeFormat format, Number n)
{
    Terms *ts = s->ts;
    const IeeeInfo *info = ieee_info(format);
    const unsigned precision = info->precision, width = info->width - 1;
    const Term zero = term_is_zero(ts, n.digits);
    n = normalize(s, n);
    /* The exponent field less one, if the result is normal: the leading one adds that. */
    const Term field =
        raise(s, n.exponent, (int)n.digits->width - (int)precision - least_exponent(info));
    const Term tiny = term_sign(ts, field), deficit = term_neg(ts, field);
    const Term digits = shift_sticky(ts, top_bits(ts, n.digits, precision + 2),
                                     term_ite(ts, tiny, deficit, power(s, 0)));
    const Term half = term_extract(ts, digits, 1, 1), sticky = term_extract(ts, digits, 0, 1);
    const Term up = term_and(ts, half, term_or(ts, sticky, term_extract(ts, digits, 2, 1)));
    const Term biased = term_zext(ts, raise(s, field, 1), info->exponent_bits);
    const Term stored = term_ite(ts, tiny, term_zero(ts, biased->width), biased);
    const Term cut = term_concat(ts, stored, term_extract(ts, digits, 2, precision - 1));
    const Term rounded = term_add(ts, cut, term_zext(ts, up, width));
    const Term infinity =
        term_const(ts, wide_zext(&ts->arena, ieee_infinity(&ts->arena, format, false), width));
    const Term in_range = term_slt(ts, field, power(s, (1 << info->exponent_bits) - 2));
    Term size = term_ite(ts, in_range, rounded, infinity);
    size = term_ite(ts, n.infinite, infinity, term_ite(ts, zero, term_zero(ts, width), size));
    const Term number = term_concat(ts, n.sign, size);
    return term_ite(ts, n.nan, float_nan(ts, format), number);
}

static Term is_zero_number(Terms *ts, Number n)
{
    const Term finite = term_not(ts, n.infinite);
    return term_and(ts, finite, term_is_zero(ts, n.digits));
}

static Term any_of(Terms *ts, Term a, Term b, Term c, Term d)
{
    return term_or(ts, term_or(ts, term_or(ts, a, b), c), d);
}

static Number multiply(const Soft *s, Number a, Number b)
{
    Terms *ts = s->ts;
    const unsigned width = a.digits->width + b.digits->width;
    const Term x = term_zext(ts, a.digits, width), y = term_zext(ts, b.digits, width);
    const Term first = term_and(ts, a.infinite, is_zero_number(ts, b));
    Number n = {
        .nan = any_of(ts, a.nan, b.nan, first, term_and(ts, b.infinite, is_zero_number(ts, a)))};
    n.infinite = term_or(ts, a.infinite, b.infinite);
    n.sign = term_xor(ts, a.sign, b.sign);
    n.digits = term_mul(ts, x, y);
    n.exponent = term_add(ts, a.exponent, b.exponent);
    return n;
}

static Number divide(const Soft *s, Number a, Number b)
{
    Terms *ts = s->ts;
    const unsigned extra = a.digits->width + 2;
    const Term a_zero = is_zero_number(ts, a), b_zero = is_zero_number(ts, b);
    const Term zeros = term_and(ts, a_zero, b_zero);
    Number n = {.nan = any_of(ts, a.nan, b.nan, zeros, term_and(ts, a.infinite, b.infinite))};
    n.infinite = term_or(ts, a.infinite, b_zero);
    n.sign = term_xor(ts, a.sign, b.sign);
    a = normalize(s, a);
    b = normalize(s, b);
    const Term x = append_zeros(ts, a.digits, extra), y = term_zext(ts, b.digits, x->width);
    const Term quotient = term_zext(ts, term_binary(ts, TERM_UDIV, x, y), extra + 1);
    n.digits = term_concat(ts, quotient, is_nonzero(ts, term_binary(ts, TERM_UREM, x, y)));
    n.digits = term_ite(ts, b.infinite, term_zero(ts, extra + 2), n.digits);
    n.exponent = raise(s, term_sub(ts, a.exponent, b.exponent), -(int)extra - 1);
    return n;
}

/* Each operand has as many digits as the other. One that lacks its leading one has the least
 * exponent of the two, so that bits are lost only when little can cancel. */
static Number add(const Soft *s, Number a, Number b)
{
    enum { GUARD = 3 };
    Terms *ts = s->ts;
    const Term opposed = term_xor(ts, a.sign, b.sign);
    const Term clash = term_and(ts, term_and(ts, a.infinite, b.infinite), opposed);
    const Term less = term_ult(ts, a.digits, b.digits);
    const Term lower = term_slt(ts, a.exponent, b.exponent);
    const Term swap = term_ite(ts, term_eq(ts, a.exponent, b.exponent), less, lower);
    const unsigned width = a.digits->width + GUARD + 1;
    const Term x = term_zext(ts, append_zeros(ts, a.digits, GUARD), width);
    const Term y = term_zext(ts, append_zeros(ts, b.digits, GUARD), width);
    const Term exponent = term_ite(ts, swap, b.exponent, a.exponent);
    const Term gap = term_sub(ts, exponent, term_ite(ts, swap, a.exponent, b.exponent));
    const Term large = term_ite(ts, swap, y, x);
    const Term small = shift_sticky(ts, term_ite(ts, swap, x, y), gap);
    const Term difference = term_sub(ts, large, small);
    Number n = {.digits = term_ite(ts, opposed, difference, term_add(ts, large, small))};
    n.exponent = raise(s, exponent, -GUARD);
    n.nan = term_or(ts, term_or(ts, a.nan, b.nan), clash);
    n.infinite = term_or(ts, a.infinite, b.infinite);
    const Term both = term_and(ts, a.sign, b.sign), larger = term_ite(ts, swap, b.sign, a.sign);
    n.sign = term_ite(ts, term_is_zero(ts, n.digits), both, larger);
    n.sign = term_ite(ts, a.infinite, a.sign, term_ite(ts, b.infinite, b.sign, n.sign));
    return n;
}

/* As `add` needs an operand, with `width` digits. */
static Number addend(const Soft *s, Number n, unsigned width)
{
    const Term zero = term_is_zero(s->ts, n.digits);
    n = normalize(s, n);
    n.exponent = raise(s, n.exponent, (int)n.digits->width - (int)width);
    n.exponent = term_ite(s->ts, zero, power(s, -(1 << (s->exponent_width - 2))), n.exponent);
    n.digits = append_zeros(s->ts, n.digits, width - n.digits->width);
    return n;
}

static Number fused(const Soft *s, Number a, Number b, Number c)
{
    const unsigned width = 2 * a.digits->width;
    const Number product = addend(s, multiply(s, a, b), width);
    return add(s, product, addend(s, c, width));
}

static Number square_root(const Soft *s, Number n)
{
    Terms *ts = s->ts;
    const unsigned size = n.digits->width + 2, width = 2 * size, extra = size + 1;
    n.nan = term_or(ts, n.nan, term_and(ts, n.sign, is_nonzero(ts, n.digits)));
    n = normalize(s, n);
    const Term exponent = raise(s, n.exponent, -(int)extra);
    Term rest = term_zext(ts, append_zeros(ts, n.digits, extra), width), root = term_zero(ts, 1);
    rest = term_ite(ts, term_extract(ts, exponent, 0, 1), term_add(ts, rest, rest), rest);
    for (unsigned bit = size; bit-- > 0;) {
        const Term trial = term_concat(ts, root, term_uint(ts, 2, 1));
        const Term step = term_zext(ts, append_zeros(ts, trial, 2 * bit), width);
        const Term fits = term_ule(ts, step, rest);
        rest = term_ite(ts, fits, term_sub(ts, rest, step), rest);
        root = term_concat(ts, root, fits);
    }
    n.digits = term_concat(ts, root, is_nonzero(ts, rest));
    n.exponent = raise(s, term_ashr(ts, exponent, power(s, 1)), -1);
    return n;
}

static Term multiply_modulo(Terms *ts, Term a, Term b, Term modulus)
{
    const unsigned width = 2 * a->width;
    const Term x = term_zext(ts, a, width), product = term_mul(ts, x, term_zext(ts, b, width));
    return term_zext(ts, term_binary(ts, TERM_UREM, product, term_zext(ts, modulus, width)),
                     a->width);
}

/* The digits of `a` times 2^gap, modulo those of `b`; the power comes by repeated squaring. */
static Number modulo(const Soft *s, Number a, Number b, unsigned gap_width)
{
    Terms *ts = s->ts;
    const Term gap = term_sub(ts, a.exponent, b.exponent);
    const Term one = term_uint(ts, a.digits->width, 1), two = term_add(ts, one, one);
    Term scale = one;
    for (unsigned bit = gap_width; bit-- > 0;) {
        scale = multiply_modulo(ts, scale, scale, b.digits);
        const Term doubled = multiply_modulo(ts, scale, two, b.digits);
        scale = term_ite(ts, term_extract(ts, gap, bit, 1), doubled, scale);
    }
    const Term unchanged = term_or(ts, b.infinite, term_sign(ts, gap));
    a.nan = any_of(ts, a.nan, b.nan, a.infinite, is_zero_number(ts, b));
    a.digits = term_ite(ts, unchanged, a.digits, multiply_modulo(ts, a.digits, scale, b.digits));
    a.exponent = term_ite(ts, unchanged, a.exponent, b.exponent);
    return a;
}

static Number scale_by(const Soft *s, Number n, Term exponent)
{
    Terms *ts = s->ts;
    const unsigned width = s->exponent_width - 2;
    const Term cut = term_sext(ts, exponent, width);
    const Term min = term_const(ts, wide_smin(&ts->arena, width)), max = term_not(ts, min);
    const Term end = term_ite(ts, term_sign(ts, exponent), min, max);
    const Term fits = term_eq(ts, term_sext(ts, cut, exponent->width), exponent);
    n.exponent =
        term_add(ts, n.exponent, term_sext(ts, term_ite(ts, fits, cut, end), s->exponent_width));
    return n;
}

static Number round_integral(const Soft *s, Number n, IeeeRounding mode)
{
    Terms *ts = s->ts;
    const unsigned width = n.digits->width;
    const Term fractional = term_sign(ts, n.exponent);
    const Term moved = shift_sticky(ts, append_zeros(ts, n.digits, 2), term_neg(ts, n.exponent));
    const Term whole = term_extract(ts, moved, 2, width), half = term_extract(ts, moved, 1, 1);
    const Term sticky = term_extract(ts, moved, 0, 1), inexact = term_or(ts, half, sticky);
    Term up = term_bool(ts, false);
    if (mode == ROUND_EVEN)
        up = term_and(ts, half, term_or(ts, sticky, term_extract(ts, whole, 0, 1)));
    else if (mode == ROUND_AWAY)
        up = half;
    else if (mode != ROUND_TO_ZERO)
        up = term_and(ts, inexact, mode == ROUND_UP ? term_not(ts, n.sign) : n.sign);
    n.digits = term_ite(ts, fractional, term_add(ts, whole, term_zext(ts, up, width)), n.digits);
    n.exponent = term_ite(ts, fractional, power(s, 0), n.exponent);
    return n;
}

static Number from_int(const Soft *s, Term a, bool is_signed)
{
    Terms *ts = s->ts;
    const Term no = term_bool(ts, false), sign = is_signed ? term_sign(ts, a) : no;
    const Term digits = term_ite(ts, sign, term_neg(ts, a), a);
    return (Number){sign, digits, power(s, 0), no, no};
}

static Term to_int(const Soft *s, Term shape, Term a, Number n)
{
    Terms *ts = s->ts;
    const unsigned width = shape->width;
    const Term digits = term_zext(ts, n.digits, width > n.digits->width ? width : n.digits->width);
    const Term down = term_lshr(ts, digits, amount_for(ts, digits, term_neg(ts, n.exponent)));
    const Term up = term_shl(ts, digits, amount_for(ts, digits, n.exponent));
    const Term size = term_zext(ts, term_ite(ts, term_sign(ts, n.exponent), down, up), width);
    const Term value = term_ite(ts, n.sign, term_neg(ts, size), size);
    const Term fits = term_float_fits_int(ts, shape->format, a, width, shape->mode);
    return term_ite(ts, fits, value, float_saturated(ts, shape->format, a, width, shape->mode));
}

Term float_expand(Terms *ts, Term shape, const Term *args)
{
    const IeeeFormat format = shape->format;
    const IeeeFormat source = shape->op == TERM_FCONVERT ? shape->mode : format;
    unsigned range = 32 - (unsigned)__builtin_clz(args[0]->width);
    range = ieee_info(format)->exponent_bits > range ? ieee_info(format)->exponent_bits : range;
    range = ieee_info(source)->exponent_bits > range ? ieee_info(source)->exponent_bits : range;
    const Soft s = {ts, range + 4};
    if (shape->op == TERM_FROM_INT)
        return pack(&s, format, from_int(&s, args[0], shape->mode));
    const Number first = unpack(&s, source, args[0]);
    Number n[3] = {first, first, first};
    for (uint32_t i = 1; shape->op != TERM_FLDEXP && i < shape->count; i++)
        n[i] = unpack(&s, format, args[i]);
    switch (shape->op) {
    case TERM_FADD: return pack(&s, format, add(&s, n[0], n[1]));
    case TERM_FMUL: return pack(&s, format, multiply(&s, n[0], n[1]));
    case TERM_FDIV: return pack(&s, format, divide(&s, n[0], n[1]));
    case TERM_FMOD:
        return pack(&s, format, modulo(&s, n[0], n[1], ieee_info(format)->exponent_bits));
    case TERM_FMA: return pack(&s, format, fused(&s, n[0], n[1], n[2]));
    case TERM_FSQRT: return pack(&s, format, square_root(&s, n[0]));
    case TERM_FLDEXP: return pack(&s, format, scale_by(&s, n[0], args[1]));
    case TERM_FROUND: return pack(&s, format, round_integral(&s, n[0], shape->mode));
    case TERM_TO_INT: return to_int(&s, shape, args[0], n[0]);
    default: return pack(&s, format, n[0]);
    }
}
