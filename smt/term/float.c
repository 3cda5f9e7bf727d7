/* The constructors of floating-point terms. Classes and comparisons are integer terms on the bits.
 */
#include "smt/term/float.h"

#include <assert.h>

static Term float_node(Terms *ts, TermOp op, IeeeFormat format, unsigned mode, Term a, Term b)
{
    const struct TermNode shape = {.op = op,
                                   .width = ieee_info(format)->width,
                                   .count = b ? 2 : 1,
                                   .format = format,
                                   .mode = mode};
    return term_float_rebuild(ts, &shape, (Term[]){a, b});
}

Term term_float_binary(Terms *ts, IeeeFormat format, IeeeBinary op, Term a, Term b)
{
    static const TermOp ops[] = {[IEEE_ADD] = TERM_FADD,
                                 [IEEE_SUB] = TERM_FADD,
                                 [IEEE_MUL] = TERM_FMUL,
                                 [IEEE_DIV] = TERM_FDIV,
                                 [IEEE_FMOD] = TERM_FMOD};
    assert(a->width == ieee_info(format)->width && b->width == a->width);
    return float_node(ts, ops[op], format, 0, a, op == IEEE_SUB ? float_negate(ts, b) : b);
}

Term term_fma(Terms *ts, IeeeFormat format, Term a, Term b, Term c)
{
    const struct TermNode shape = {.op = TERM_FMA, .width = a->width, .count = 3, .format = format};
    return term_float_rebuild(ts, &shape, (Term[]){a, b, c});
}

Term term_sqrt(Terms *ts, IeeeFormat format, Term a)
{
    return float_node(ts, TERM_FSQRT, format, 0, a, NULL);
}

Term term_ldexp(Terms *ts, IeeeFormat format, Term a, Term exponent)
{
    return float_node(ts, TERM_FLDEXP, format, 0, a, exponent);
}

Term term_round_integral(Terms *ts, IeeeFormat format, IeeeRounding mode, Term a)
{
    return float_node(ts, TERM_FROUND, format, mode, a, NULL);
}

Term term_float_convert(Terms *ts, IeeeFormat from, IeeeFormat to, Term a)
{
    return float_node(ts, TERM_FCONVERT, to, from, a, NULL);
}

Term term_float_from_int(Terms *ts, IeeeFormat format, Term a, bool is_signed)
{
    return float_node(ts, TERM_FROM_INT, format, is_signed, a, NULL);
}

Term term_float_to_int(Terms *ts, IeeeFormat format, Term a, unsigned width, bool is_signed)
{
    const struct TermNode shape = {
        .op = TERM_TO_INT, .width = width, .count = 1, .format = format, .mode = is_signed};
    return term_float_rebuild(ts, &shape, &a);
}

Term float_saturated(Terms *ts, IeeeFormat format, Term a, unsigned width, bool is_signed)
{
    const Term min = term_const(ts, (is_signed ? wide_smin : wide_zero)(&ts->arena, width));
    const Term max = term_not(ts, min);
    const Term end = term_ite(ts, term_sign(ts, a), min, max);
    const Term is_nan = term_float_is(ts, format, CLASS_NAN, a);
    return term_ite(ts, is_nan, term_zero(ts, width), end);
}

Term term_float_fits_int(Terms *ts, IeeeFormat format, Term a, unsigned width, bool is_signed)
{
    Arena *arena = &ts->arena;
    float_narrow(ts, &format, &a, 1);
    const Wide power = wide_one_bit(arena, width + 2, width - is_signed);
    const Wide above = ieee_from_int(arena, format, power, false, NULL);
    bool exact;
    Wide below = ieee_from_int(arena, format,
                               is_signed ? wide_add_small(arena, power, 1) : wide_of(arena, 8, 1),
                               false, &exact);
    /* No float lies between the least integer and one less, so the next float is the first out. */
    if (!exact)
        below = wide_add_small(arena, above, ieee_class(format, above) != CLASS_POS_INF);
    const Term size = float_abs(ts, a);
    const Term negative_fits = term_ult(ts, size, term_const(ts, below));
    const Term positive_fits = term_ult(ts, size, term_const(ts, above));
    return term_ite(ts, term_sign(ts, a), negative_fits, positive_fits);
}

/* Whether a magnitude is in one of some kinds: bit 0 of `kinds` is zero, and then come subnormal,
 * normal, infinite, signaling NaN and quiet NaN. Each kind is a range. */
static Term magnitude_is(Terms *ts, IeeeFormat format, unsigned kinds, Term magnitude)
{
    enum { KINDS = 6 };
    Arena *arena = &ts->arena;
    const unsigned width = magnitude->width;
    const Wide infinity = wide_zext(arena, ieee_infinity(arena, format, false), width);
    const Wide starts[KINDS] = {wide_zero(arena, width),
                                wide_of(arena, width, 1),
                                wide_one_bit(arena, width, ieee_info(format)->precision - 1),
                                infinity,
                                wide_add_small(arena, infinity, 1),
                                wide_zext(arena, ieee_nan(arena, format), width)};
    Term result = term_bool(ts, kinds >> (KINDS - 1));
    for (unsigned kind = KINDS - 1; kind > 0; kind--) {
        const bool lower = kinds >> (kind - 1) & 1;
        if (lower == (kinds >> kind & 1))
            continue;
        const Term below = term_ult(ts, magnitude, term_const(ts, starts[kind]));
        result = lower ? term_or(ts, below, result) : term_and(ts, term_not(ts, below), result);
    }
    return result;
}

Term term_float_is(Terms *ts, IeeeFormat format, unsigned classes, Term a)
{
    assert(format != IEEE_X87 && a->width == ieee_info(format)->width);
    /* Widening keeps these classes. */
    const unsigned nans = classes & CLASS_NAN;
    if (!(classes & (CLASS_NORMAL | CLASS_SUBNORMAL)) && (!nans || nans == CLASS_NAN))
        float_narrow(ts, &format, &a, 1);
    unsigned positive = (classes & CLASS_NAN) << 4, negative = positive;
    for (unsigned kind = 0; kind < 4; kind++) {
        positive |= (unsigned)((classes & CLASS_POS_ZERO << kind) != 0) << kind;
        negative |= (unsigned)((classes & CLASS_NEG_ZERO >> kind) != 0) << kind;
    }
    const Term magnitude = float_magnitude(ts, a);
    const Term if_positive = magnitude_is(ts, format, positive, magnitude);
    if (positive == negative)
        return if_positive;
    const Term if_negative = magnitude_is(ts, format, negative, magnitude);
    return term_ite(ts, term_sign(ts, a), if_negative, if_positive);
}

/* For numbers that are not both zero. */
static Term float_less(Terms *ts, Term a, Term b)
{
    const Term x = float_magnitude(ts, a), y = float_magnitude(ts, b), b_sign = term_sign(ts, b);
    const Term larger = term_ult(ts, y, x), smaller = term_ult(ts, x, y);
    const Term if_negative = term_implies(ts, b_sign, larger);
    const Term if_positive = term_and(ts, term_not(ts, b_sign), smaller);
    return term_ite(ts, term_sign(ts, a), if_negative, if_positive);
}

Term term_float_compare(Terms *ts, IeeeFormat format, unsigned orders, Term a, Term b)
{
    enum { ORDERED = ORDER_EQUAL | ORDER_GREATER | ORDER_LESS };
    Term both[] = {a, b};
    if (float_narrow(ts, &format, both, 2))
        return term_float_compare(ts, format, orders, both[0], both[1]);
    if (orders & ORDER_NONE)
        return term_not(ts, term_float_compare(ts, format, ~orders & ORDERED, a, b));
    const Term a_zero = term_float_is(ts, format, CLASS_ZERO, a);
    const Term zeros = term_and(ts, a_zero, term_float_is(ts, format, CLASS_ZERO, b));
    /* Of three outcomes, two are the absence of the third. */
    const bool inverted = __builtin_popcount(orders) >= 2;
    const unsigned order = inverted ? ~orders & ORDERED : orders;
    Term holds = term_bool(ts, false);
    if (order == ORDER_EQUAL) {
        holds = term_or(ts, zeros, term_eq(ts, a, b));
    } else if (order) {
        const Term less = order == ORDER_LESS ? float_less(ts, a, b) : float_less(ts, b, a);
        holds = term_and(ts, term_not(ts, zeros), less);
    }
    const Term a_nan = term_float_is(ts, format, CLASS_NAN, a);
    const Term ordered = term_not(ts, term_or(ts, a_nan, term_float_is(ts, format, CLASS_NAN, b)));
    return term_and(ts, ordered, inverted ? term_not(ts, holds) : holds);
}
