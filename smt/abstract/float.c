/* Float arithmetic as uninterpreted functions. Signs and NaNs are computed exactly; the magnitude
 * of any other result is a function of the operands' magnitudes, known only in its special cases.
 */
#include "smt/term/float.h"
#include "smt/abstract/abstract.h"

typedef struct {
    Term sign, size; /* `size` is the magnitude */
    Term nan, infinite, zero;
} Parts;

static Parts parts_of(Terms *ts, IeeeFormat format, Term a)
{
    Parts parts = {.sign = term_sign(ts, a)};
    parts.size = float_magnitude(ts, a);
    parts.nan = term_float_is(ts, format, CLASS_NAN, a);
    parts.infinite = term_float_is(ts, format, CLASS_INF, a);
    parts.zero = term_float_is(ts, format, CLASS_ZERO, a);
    return parts;
}

static void assume_if(Abstraction *ab, Term condition, Term fact)
{
    abstraction_assume(ab, term_implies(ab->ts, condition, fact));
}

/* (a and b) or (c and d) */
static Term either_pair(Terms *ts, Term a, Term b, Term c, Term d)
{
    const Term first = term_and(ts, a, b);
    return term_or(ts, first, term_and(ts, c, d));
}

static Term is_invalid(Terms *ts, TermOp op, Parts a, Parts b)
{
    switch (op) {
    case TERM_FADD: {
        const Term both = term_and(ts, a.infinite, b.infinite);
        return term_and(ts, both, term_xor(ts, a.sign, b.sign));
    }
    case TERM_FMUL: return either_pair(ts, a.zero, b.infinite, a.infinite, b.zero);
    case TERM_FDIV: return either_pair(ts, a.zero, b.zero, a.infinite, b.infinite);
    case TERM_FMOD: return term_or(ts, a.infinite, b.zero);
    case TERM_FSQRT: return term_and(ts, a.sign, term_not(ts, a.zero));
    default: return term_bool(ts, false);
    }
}

static Term sign_of(Terms *ts, TermOp op, Parts a, Parts b)
{
    if (op == TERM_FMUL || op == TERM_FDIV)
        return term_xor(ts, a.sign, b.sign);
    if (op != TERM_FADD)
        return a.sign;
    const Term larger = term_ite(ts, term_ult(ts, a.size, b.size), b.sign, a.sign);
    const Term both = term_and(ts, a.sign, b.sign);
    return term_ite(ts, term_eq(ts, a.size, b.size), both, larger);
}

/* Multiplying or dividing by one changes nothing, and a number divided by itself is one. */
static void assume_units(Abstraction *ab, TermOp op, IeeeFormat format, Term valid, Parts a,
                         Parts b, Parts r)
{
    Terms *ts = ab->ts;
    const Term one = float_magnitude(ts, float_of_int(ts, format, 1));
    const Term by_one = term_and(ts, valid, term_eq(ts, b.size, one));
    assume_if(ab, by_one, term_eq(ts, r.size, a.size));
    const Term other = term_and(ts, valid, term_eq(ts, a.size, op == TERM_FMUL ? one : b.size));
    assume_if(ab, other, term_eq(ts, r.size, op == TERM_FMUL ? b.size : one));
}

/* Of the magnitude `r` of a result that is `valid`, which means no NaN. */
static void assume_special_cases(Abstraction *ab, TermOp op, IeeeFormat format, Term valid, Parts a,
                                 Parts b, Parts r)
{
    Terms *ts = ab->ts;
    Term zero = a.zero, infinite = a.infinite;
    if (op == TERM_FADD) {
        const Term opposed = term_xor(ts, a.sign, b.sign);
        const Term same = term_eq(ts, a.size, b.size);
        const Term cancels = term_and(ts, term_or(ts, opposed, a.zero), same);
        assume_if(ab, valid, term_eq(ts, r.zero, cancels));
        const Term a_only = term_and(ts, valid, b.zero), b_only = term_and(ts, valid, a.zero);
        assume_if(ab, a_only, term_eq(ts, r.size, a.size));
        assume_if(ab, b_only, term_eq(ts, r.size, b.size));
        zero = term_bool(ts, false);
    } else if (op == TERM_FMUL || op == TERM_FDIV) {
        zero = term_or(ts, zero, op == TERM_FMUL ? b.zero : b.infinite);
        assume_units(ab, op, format, valid, a, b, r);
    } else if (op == TERM_FSQRT) {
        const Term same_zero = term_eq(ts, r.zero, a.zero);
        assume_if(ab, valid, term_and(ts, same_zero, term_eq(ts, r.infinite, a.infinite)));
    }
    if (op == TERM_FADD || op == TERM_FMUL || op == TERM_FDIV)
        infinite = term_or(ts, infinite, op == TERM_FDIV ? b.zero : b.infinite);
    assume_if(ab, term_and(ts, valid, zero), r.zero);
    assume_if(ab, term_and(ts, valid, infinite), r.infinite);
    assume_if(ab, valid, term_not(ts, r.nan));
}

/* An unknown function, one for each kind of operation. Its first two operands may commute. */
static Term unknown(Abstraction *ab, Term shape, unsigned width, const Term *args, unsigned count)
{
    const TermOp op = shape->op;
    const char name[] = {'\1', (char)op, (char)('a' + shape->format), (char)('a' + shape->mode), 0};
    const bool commutes = op == TERM_FADD || op == TERM_FMUL || op == TERM_FMA;
    const bool swap = commutes && args[0]->id > args[1]->id;
    Term sorted[4];
    for (unsigned i = 0; i < count; i++)
        sorted[i] = args[swap && i < 2 ? 1 - i : i];
    return abstraction_value(ab, term_apply(ab->ts, name, width, sorted, count), commutes);
}

static Term abstract_fma(Abstraction *ab, Term shape, const Term *args)
{
    Terms *ts = ab->ts;
    const Parts a = parts_of(ts, shape->format, args[0]), b = parts_of(ts, shape->format, args[1]);
    const Term operands[] = {a.size, b.size, args[2], term_xor(ts, a.sign, b.sign)};
    const Term value = unknown(ab, shape, shape->width, operands, 4);
    const Term either = term_or(ts, a.nan, b.nan);
    const Term nan = term_or(ts, either, term_float_is(ts, shape->format, CLASS_NAN, args[2]));
    return term_ite(ts, nan, float_nan(ts, shape->format), value);
}

static Term abstract_from_int(Abstraction *ab, Term shape, Term a)
{
    Terms *ts = ab->ts;
    const Term sign = shape->mode ? term_sign(ts, a) : term_bool(ts, false);
    /* One function serves all widths up to 64, signed or not. */
    enum { COMMON_WIDTH = 65 };
    const Term whole = (shape->mode ? term_sext : term_zext)(
        ts, a, a->width < COMMON_WIDTH ? COMMON_WIDTH : a->width + 1);
    const struct TermNode any_sign = {.op = shape->op, .format = shape->format};
    const Term value = term_concat(ts, sign, unknown(ab, &any_sign, shape->width - 1, &whole, 1));
    const Parts r = parts_of(ts, shape->format, value);
    abstraction_assume(ab, term_not(ts, r.nan));
    abstraction_assume(ab, term_eq(ts, r.zero, term_is_zero(ts, a)));
    return value;
}

Term abstract_float(Abstraction *ab, Term shape, const Term *args)
{
    Terms *ts = ab->ts;
    const TermOp op = shape->op;
    if (op == TERM_FMA)
        return abstract_fma(ab, shape, args);
    if (op == TERM_FROM_INT)
        return abstract_from_int(ab, shape, args[0]);
    if (op == TERM_TO_INT)
        return unknown(ab, shape, shape->width, args, 1);
    const IeeeFormat format = shape->format;
    const Parts a = parts_of(ts, op == TERM_FCONVERT ? shape->mode : format, args[0]);
    const Parts b = shape->count > 1 && op != TERM_FLDEXP ? parts_of(ts, format, args[1]) : a;
    const Term either = term_or(ts, a.nan, b.nan);
    const Term nan = term_or(ts, either, is_invalid(ts, op, a, b));
    Term operands[3] = {a.size, op == TERM_FLDEXP ? args[1] : b.size};
    unsigned count = shape->count;
    if (op == TERM_FADD)
        operands[count++] = term_xor(ts, a.sign, b.sign);
    else if (op == TERM_FROUND && (shape->mode == ROUND_UP || shape->mode == ROUND_DOWN))
        operands[count++] = a.sign;
    const Term size = unknown(ab, shape, shape->width - 1, operands, count);
    const Term number = term_concat(ts, sign_of(ts, op, a, b), size);
    assume_special_cases(ab, op, format, term_not(ts, nan), a, b, parts_of(ts, format, number));
    return term_ite(ts, nan, float_nan(ts, format), number);
}
