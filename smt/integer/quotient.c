/* Division of integer polynomials: by algebra where that is exact, and otherwise by a new atom. */
#include "smt/integer/integers.h"

static Range around_zero(Integers *in, Range range)
{
    return (Range){big_min(range.low, in->al->zero), big_max(range.high, in->al->zero)};
}

/* The range of a / d, however it is rounded toward zero or down, for any d but zero. */
static Range quotient_range(Integers *in, Range a, Range d, bool truncates)
{
    Algebra *al = in->al;
    a = around_zero(in, a);
    if (mpz_sgn(d.low) < 0) {
        const Big most = big_max(a.high, big_neg(al, a.low));
        return (Range){big_neg(al, most), most};
    }
    const Big least = big_max(d.low, al->one);
    return (Range){big_op(al, truncates ? mpz_tdiv_q : mpz_fdiv_q, a.low, least),
                   big_op(al, mpz_fdiv_q, a.high, least)};
}

/* The remainder is smaller than the divisor, and has the sign that the rounding gives it. */
static Term remainder_fact(Integers *in, Poly a, Poly d, Poly rest, bool truncates)
{
    Terms *ts = in->ts;
    Algebra *al = in->al;
    Term fact = term_bool(ts, true);
    const Term negative = truncates ? term_not(ts, int_nonnegative(in, a)) : term_bool(ts, false);
    for (unsigned signs = 0; signs < 4; signs++) {
        const Poly size = signs & 1 ? poly_neg(al, d) : d,
                   left = signs & 2 ? poly_neg(al, rest) : rest;
        const Term positive = int_nonnegative(in, poly_plus(al, size, -1));
        const Term when = term_and(ts, positive, signs & 2 ? negative : term_not(ts, negative));
        if (term_is_false(when))
            continue;
        const Term above = int_plainly_nonnegative(in, left);
        const Term below = term_not(ts, int_plainly_nonnegative(in, poly_sub(al, left, size)));
        fact = term_and(ts, fact, term_implies(ts, when, term_and(ts, above, below)));
    }
    return fact;
}

static Poly quotient_atom(Integers *in, Poly a, Poly d, bool truncates)
{
    Algebra *al = in->al;
    Poly *atom = int_derived(in, truncates ? TERM_SDIV : TERM_UDIV, a, d);
    if (*atom)
        return *atom;
    *intmap_slot(&al->arena, &in->quotients, in->system.atoms.len) =
        arena_copy(&al->arena, &(Quotient){a, d, truncates}, sizeof(Quotient));
    *atom = int_new_atom(in, quotient_range(in, int_range(in, a), int_range(in, d), truncates));
    const Poly rest = poly_sub(al, a, poly_mul(al, *atom, d)), zero = poly_of(al, 0);
    const Term by_zero = int_equal(in, d, zero);
    int_add_fact(in, *atom, term_implies(in->ts, by_zero, int_equal(in, *atom, zero)));
    int_add_fact(in, *atom, remainder_fact(in, a, d, rest, truncates));
    if (poly_degree(d))
        VEC_PUSH(&al->arena, &in->divisors, d);
    return *atom;
}

static bool is_nonzero(Integers *in, Poly a)
{
    return term_is_false(int_equal(in, a, poly_of(in->al, 0)));
}

/* A number or an atom that divides both, or NULL. */
static Poly common_factor(Integers *in, Poly a, Poly d)
{
    Algebra *al = in->al;
    Big content = al->zero;
    for (uint32_t i = 0; i < a->len + d->len; i++)
        content = big_op(al, mpz_gcd, content,
                         (i < a->len ? a->items[i] : d->items[i - a->len]).coefficient);
    if (mpz_cmp_ui(content, 1) > 0)
        return poly_constant(al, content);
    for (uint32_t i = 0; d->len && i < d->items[0].monomial->degree; i++) {
        const Poly factor = poly_of_atoms(al, &d->items[0].monomial->atoms[i], 1);
        if (poly_mul(al, poly_cofactor(al, a, factor), factor) == a &&
            poly_mul(al, poly_cofactor(al, d, factor), factor) == d)
            return factor;
    }
    return NULL;
}

/* The quotient in a simpler form, or NULL. The divisor is not zero. */
static Poly by_algebra(Integers *in, Poly a, Poly d, bool truncates)
{
    Algebra *al = in->al;
    const Poly whole = poly_cofactor(al, a, d), rest = poly_sub(al, a, poly_mul(al, whole, d));
    if (!truncates && rest->len < a->len)
        return poly_add(al, whole, int_quotient(in, rest, d, false));
    const Poly factor = common_factor(in, a, d);
    if (factor && !al->failed) {
        const Poly smaller = poly_cofactor(al, d, factor);
        if (truncates || mpz_sgn(int_range(in, smaller).low) >= 0)
            return int_quotient(in, poly_cofactor(al, a, factor), smaller, truncates);
    }
    const bool is_atom =
        a->len == 1 && poly_degree(a) == 1 && mpz_cmp_ui(a->items[0].coefficient, 1) == 0;
    const Quotient *inner =
        is_atom ? intmap_get(&in->quotients, a->items[0].monomial->atoms[0]) : NULL;
    if (!inner || inner->truncates != truncates || !is_nonzero(in, inner->divisor))
        return NULL;
    return int_quotient(in, inner->dividend, int_mul(in, inner->divisor, d), truncates);
}

Poly int_quotient(Integers *in, Poly a, Poly d, bool truncates)
{
    Algebra *al = in->al;
    const Range a_range = int_range(in, a), d_range = int_range(in, d);
    truncates &= mpz_sgn(a_range.low) < 0 || mpz_sgn(d_range.low) < 0;
    if (truncates && mpz_sgn(a_range.low) < 0 && mpz_sgn(a_range.high) <= 0)
        return poly_neg(al, int_quotient(in, poly_neg(al, a), d, true));
    if (truncates && mpz_sgn(d_range.low) < 0 && mpz_sgn(d_range.high) <= 0)
        return poly_neg(al, int_quotient(in, a, poly_neg(al, d), true));
    if (!truncates && poly_degree(d) == 0 && mpz_sgn(d_range.low) > 0)
        return int_floor(in, a, d_range.low);
    const Poly zero = poly_of(al, 0), whole = poly_cofactor(al, a, d);
    Poly q = NULL;
    if (poly_mul(al, whole, d) == a)
        q = int_choose(in, int_equal(in, d, zero), zero, whole);
    else if (is_nonzero(in, d))
        q = by_algebra(in, a, d, truncates);
    if (!q)
        q = quotient_atom(in, a, d, truncates);
    const Poly multiple = poly_mul(al, q, d), rest = poly_sub(al, a, multiple);
    int_note(in, q, quotient_range(in, a_range, d_range, truncates));
    if (truncates || mpz_sgn(a_range.low) >= 0) {
        int_note(in, multiple, around_zero(in, a_range));
        int_note(in, rest, around_zero(in, a_range));
    }
    if (mpz_sgn(d_range.low) > 0) {
        const Big most = big_op(al, mpz_sub, d_range.high, al->one);
        int_note(in, rest, (Range){truncates ? big_neg(al, most) : al->zero, most});
    }
    return q;
}
