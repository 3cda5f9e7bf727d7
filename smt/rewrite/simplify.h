/* The rules behind the constructors. Each returns a term with the value asked for, or NULL if it
 * knows nothing better than the plain node. None is called in a plain store, or on constants alone.
 * Of two operands that commute, a constant is the second.
 *
 * The normal forms: shifts by constants, zero extension and simple masks are concatenations of
 * extracts; concatenations nest to the right; negation is 0 - x; a constant is added, never
 * subtracted, and is the right operand of a comparison. */
#ifndef SMT_REWRITE_SIMPLIFY_H
#define SMT_REWRITE_SIMPLIFY_H

#include <assert.h>

#include "smt/term/store.h"

/* No rule runs below the first depth. Those that call constructors on both of two operands stop at
 * the second, to stay polynomial. */
enum { MAX_DEPTH = 80, BRANCHING_DEPTH = 6 };

/* Whether a rule of smt/rewrite/rules.def fires, which is then counted. The condition is all that
 * the rule needs: it may not rely on another having been tried first. */
#define RULE(ts, name, condition) \
    (!(ts)->muted[REWRITE_##name] && (condition) && ++(ts)->fired[REWRITE_##name])

Term simplify_binary(Terms *ts, TermOp op, Term a, Term b);
Term simplify_ite(Terms *ts, Term condition, Term then, Term otherwise);
Term simplify_extract(Terms *ts, Term a, unsigned low, unsigned width);
Term simplify_concat(Terms *ts, Term high, Term low);
Term simplify_sext(Terms *ts, Term a, unsigned width);
Term simplify_arithmetic(Terms *ts, TermOp op, Term a, Term b);
Term simplify_predicate(Terms *ts, TermOp op, Term a, Term b);

/* The inverse of an odd number modulo 2^width, by Newton's method. */
static inline Wide odd_inverse(Arena *arena, Wide odd)
{
    assert(wide_bit(odd, 0));
    Wide inverse = odd;
    for (unsigned correct = 3; correct < odd.width; correct *= 2) {
        const Wide error = wide_neg(arena, wide_mul(arena, odd, inverse));
        inverse = wide_mul(arena, inverse, wide_add_small(arena, error, 2));
    }
    return inverse;
}

static inline bool is_zext(Term a)
{
    return a->op == TERM_CONCAT && is_zero(a->args[0]);
}

static inline bool is_neg(Term a)
{
    return a->op == TERM_SUB && is_zero(a->args[0]);
}

/* Whether `a` is `op` with a constant second operand. */
static inline bool has_constant(Term a, TermOp op)
{
    return a->op == op && term_is_const(a->args[1]);
}

/* If `a` is `op` of `operand` and something else, in either order, that something. */
static inline Term other_operand(Term a, TermOp op, Term operand)
{
    if (a->op != op)
        return NULL;
    return a->args[0] == operand ? a->args[1] : a->args[1] == operand ? a->args[0] : NULL;
}

/* A number of high bits that are certainly zero. */
static inline unsigned leading_zeros(Term a)
{
    if (term_is_const(a))
        return wide_leading_zeros(a->value);
    if (a->width > 64)
        return is_zext(a) ? a->args[0]->width : 0;
    const uint64_t possible = ~a->zeros & word_mask(a->width);
    return possible ? (unsigned)__builtin_clzll(possible) - (64 - a->width) : a->width;
}

/* A number of high bits, at least 1, that are certainly equal. */
static inline unsigned sign_bits(Term a)
{
    if (term_is_const(a))
        return wide_sign_bits(a->value);
    if (a->op == TERM_SEXT)
        return a->width - a->args[0]->width + 1;
    return leading_zeros(a) ? leading_zeros(a) : 1;
}

#endif
