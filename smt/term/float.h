/* The parts of a float's bit pattern, as terms. */
#ifndef SMT_TERM_FLOAT_H
#define SMT_TERM_FLOAT_H

#include "smt/term/store.h"

/* All but the sign bit. Magnitudes compare as unsigned numbers, with the NaNs on top. */
static inline Term float_magnitude(Terms *ts, Term a)
{
    return term_extract(ts, a, 0, a->width - 1);
}

static inline Term float_abs(Terms *ts, Term a)
{
    return term_zext(ts, float_magnitude(ts, a), a->width);
}

static inline Term float_with_sign_flipped(Terms *ts, Term a)
{
    const Term sign = term_not(ts, term_sign(ts, a));
    return term_concat(ts, sign, float_magnitude(ts, a));
}

/* A select of a constant stays one. */
static inline Term float_negate(Terms *ts, Term a)
{
    if (a->op == TERM_ITE && (term_is_const(a->args[1]) || term_is_const(a->args[2]))) {
        const Term then = float_with_sign_flipped(ts, a->args[1]);
        return term_ite(ts, a->args[0], then, float_with_sign_flipped(ts, a->args[2]));
    }
    return float_with_sign_flipped(ts, a);
}

static inline Term float_nan(Terms *ts, IeeeFormat format)
{
    return term_const(ts, ieee_nan(&ts->arena, format));
}

/* `a`, with every NaN made the one that arithmetic returns. */
static inline Term float_canonical(Terms *ts, IeeeFormat format, Term a)
{
    const Term is_nan = term_float_is(ts, format, CLASS_NAN, a);
    return term_ite(ts, is_nan, float_nan(ts, format), a);
}

static inline Term float_of_int(Terms *ts, IeeeFormat format, int value)
{
    return term_float_from_int(ts, format, term_int(ts, 32, value), true);
}

/* If some narrower format is known to hold all these values, puts them in it, up to which NaN each
 * is. */
bool float_narrow(Terms *ts, IeeeFormat *format, Term *args, unsigned count);

/* What TERM_TO_INT gives for an operand that does not fit. */
Term float_saturated(Terms *ts, IeeeFormat format, Term a, unsigned width, bool is_signed);

/* The float operation of `shape` on `args`, in integer operations. */
Term float_expand(Terms *ts, Term shape, const Term *args);

#endif
