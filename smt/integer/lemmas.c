/* Facts that hold of all integers, chosen to let linear reasoning see what it otherwise cannot. The
 * choice is a matter of speed and reach: only `bound_product` and `int_order_lemmas` assert. */
#include "smt/integer/integers.h"

enum { FEW_COFACTORS = 6, MAX_COFACTORS = 14, MAX_FACTORS = 10 };

Term int_order_lemmas(Integers *in, const Closure *closure)
{
    Terms *ts = in->ts;
    Term lemmas = term_bool(ts, true);
    for (uint32_t i = 0; i < closure->propositions.len; i++) {
        const Proposition *a = closure->propositions.items[i], *next = NULL;
        const Affine form = int_affine(in, a->poly);
        for (uint32_t k = 0; k < closure->propositions.len; k++) {
            const Proposition *b = closure->propositions.items[k];
            const Affine other = int_affine(in, b->poly);
            if (other.core == form.core && mpz_cmp(other.offset, form.offset) > 0 &&
                (!next || mpz_cmp(other.offset, poly_offset(in->al, next->poly)) < 0))
                next = b;
        }
        if (next)
            lemmas = term_and(ts, lemmas, term_implies(ts, a->variable, next->variable));
    }
    return lemmas;
}

typedef VEC(Poly) Polys;

typedef struct {
    Integers *in;
    Term lemmas;
} Lemmas;

/* If a >= 0 and b >= 0 then ab >= 0. */
static void bound_product(Lemmas *l, Poly a, Poly b)
{
    Integers *in = l->in;
    const Term first = int_plainly_nonnegative(in, a);
    const Term both = term_and(in->ts, first, int_plainly_nonnegative(in, b));
    if (term_is_false(both))
        return;
    /* Not simplified by ranges: those of products are what the linear solver does not know. */
    const Term product = system_proposition(&in->system, poly_mul(in->al, a, b), false);
    l->lemmas = term_and(in->ts, l->lemmas, term_implies(in->ts, both, product));
}

/* Compares factor * k with factor * t as k compares with t, for each t from -reach to reach. */
static void bound_by_thresholds(Lemmas *l, Poly factor, Poly k, int reach)
{
    Algebra *al = l->in->al;
    for (unsigned signs = 0; signs < 4; signs++)
        for (int threshold = -reach; threshold <= reach; threshold++)
            bound_product(l, signs & 1 ? poly_neg(al, factor) : factor,
                          poly_plus(al, signs & 2 ? poly_neg(al, k) : k, threshold));
}

/* The four corners of the ranges. */
static void bound_by_ranges(Lemmas *l, Poly a, Poly b)
{
    Algebra *al = l->in->al;
    Poly slack[2][2];
    for (unsigned i = 0; i < 2; i++) {
        const Poly x = i ? b : a;
        const Range range = int_range(l->in, x);
        slack[i][0] = poly_sub(al, x, poly_constant(al, range.low));
        slack[i][1] = poly_sub(al, poly_constant(al, range.high), x);
    }
    for (unsigned corner = 0; corner < 4; corner++)
        bound_product(l, slack[0][corner & 1], slack[1][corner >> 1]);
}

/* Adds it, up to its sign, unless it is constant or there already. */
static void add_new(Algebra *al, Polys *polys, Poly a, unsigned most)
{
    if (a->len && mpz_sgn(a->items[0].coefficient) < 0)
        a = poly_neg(al, a); /* zero, if that is one step too many */
    if (poly_degree(a) == 0 || polys->len >= most)
        return;
    for (uint32_t i = 0; i < polys->len; i++)
        if (polys->items[i] == a)
            return;
    VEC_PUSH(&al->arena, polys, a);
}

/* The thresholds cover an offset of 1. */
static Poly without_small_offset(Algebra *al, Poly a)
{
    const Big offset = poly_offset(al, a);
    return mpz_cmpabs_ui(offset, 1) == 0 ? poly_sub(al, a, poly_constant(al, offset)) : a;
}

/* The constraints have multiples of the factor in them; so have their sums and differences. */
static void bound_multiples(Lemmas *l, const Closure *closure, Poly factor)
{
    Algebra *al = l->in->al;
    Polys cofactors = {0};
    VEC_EACH (const Proposition *const, it, &closure->propositions)
        add_new(al, &cofactors, without_small_offset(al, poly_cofactor(al, (*it)->poly, factor)),
                MAX_COFACTORS);
    for (uint32_t i = 0, count = cofactors.len; i < count; i++) {
        /* Dividing a constraint by one factor leaves multiples of the others. */
        const Monomial first = cofactors.items[i]->items[0].monomial;
        for (uint32_t k = 0; first->degree > 1 && k < first->degree; k++)
            add_new(al, &cofactors, poly_of_atoms(al, first->atoms + k, 1), MAX_COFACTORS);
    }
    for (uint32_t i = 0, count = cofactors.len; i < count; i++) {
        for (uint32_t k = 0; k < i; k++) {
            const Poly a = cofactors.items[i], b = cofactors.items[k];
            add_new(al, &cofactors, poly_sub(al, a, b), 3 * MAX_COFACTORS);
            if (l->in->is_signed)
                add_new(al, &cofactors, poly_add(al, a, b), 3 * MAX_COFACTORS);
        }
    }
    VEC_EACH (Poly, k, &cofactors) {
        bound_by_thresholds(l, factor, *k, cofactors.len <= FEW_COFACTORS ? 2 : 1);
        if ((*k)->len == 1 && poly_degree(*k) > 1)
            bound_by_thresholds(l, *k, factor, 1);
    }
}

Term int_product_lemmas(Integers *in, const Closure *closure)
{
    Algebra *al = in->al;
    Lemmas l = {in, term_bool(in->ts, true)};
    Polys factors = {0};
    VEC_EACH (Poly, divisor, &in->divisors)
        add_new(al, &factors, *divisor, MAX_FACTORS);
    VEC_EACH (const Monomial, it, &closure->products) {
        const Monomial product = *it;
        bound_by_ranges(&l, poly_of_atoms(al, product->atoms, 1),
                        poly_of_atoms(al, product->atoms + 1, product->degree - 1));
        for (uint32_t i = 0; i < product->degree; i++)
            add_new(al, &factors, poly_of_atoms(al, product->atoms + i, 1), MAX_FACTORS);
    }
    VEC_EACH (Poly, factor, &factors)
        bound_multiples(&l, closure, *factor);
    return l.lemmas;
}
