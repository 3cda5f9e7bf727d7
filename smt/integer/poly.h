/* Polynomials with integer coefficients over numbered atoms. Equal polynomials are one pointer. */
#ifndef SMT_INTEGER_POLY_H
#define SMT_INTEGER_POLY_H

#include <gmp.h>

#include "support/map.h"
#include "support/vec.h"
#include "support/wide.h"

/* An integer that is never changed, in the arena of an Algebra. */
typedef mpz_srcptr Big;

typedef const struct MonomialNode {
    uint32_t id, degree;
    uint32_t atoms[]; /* descending; a power repeats its atom */
} * Monomial;

typedef struct {
    Monomial monomial;
    Big coefficient; /* not zero */
} Summand;

typedef const struct PolyNode {
    uint32_t id, len;
    const struct PolyNode *next; /* with the same hash */
    Summand items[];             /* by descending degree, so a constant is last */
} * Poly;

typedef struct {
    Arena arena;
    mpz_t scratch;
    Map monomials;
    IntMap polys;
    uint32_t poly_count;
    VEC(bool) idempotent; /* by atom: whether it is 0 or 1 */
    Monomial unit;
    Big zero, one;
    uint64_t steps, max_steps;
    /* Something grew too large, and every result since then is meaningless. */
    bool failed;
} Algebra;

enum { ALGEBRA_STEPS_PER_UNIT = 8 };

void algebra_init(Algebra *al, uint64_t max_steps);
void algebra_release(Algebra *al);

/* Applies one of GMP's functions, such as mpz_add or mpz_fdiv_q. */
Big big_op(Algebra *al, void (*op)(mpz_ptr, mpz_srcptr, mpz_srcptr), Big a, Big b);
Big big_of(Algebra *al, long value);
Big big_neg(Algebra *al, Big a);
Big big_power(Algebra *al, unsigned exponent); /* of two */
Big big_of_wide(Algebra *al, Wide a, bool is_signed);
Wide big_to_wide(Algebra *al, Big a, unsigned width);

Poly poly_constant(Algebra *al, Big value);
Poly poly_of(Algebra *al, long value);
/* The polynomial of a new atom, whose number is the count of those before it. */
Poly poly_new_atom(Algebra *al, bool idempotent);
Poly poly_of_atoms(Algebra *al, const uint32_t *atoms, uint32_t degree);
/* From summands in order, some of which may be zero. */
Poly poly_make(Algebra *al, const Summand *items, uint32_t len);

/* a + factor * b */
Poly poly_add_scaled(Algebra *al, Poly a, Big factor, Poly b);
Poly poly_add(Algebra *al, Poly a, Poly b);
Poly poly_sub(Algebra *al, Poly a, Poly b);
Poly poly_plus(Algebra *al, Poly a, long value);
Poly poly_scale(Algebra *al, Poly a, Big factor);
Poly poly_neg(Algebra *al, Poly a);
Poly poly_mul(Algebra *al, Poly a, Poly b);
/* Applies `op` to each coefficient and `operand`. */
Poly poly_map(Algebra *al, Poly a, void (*op)(mpz_ptr, mpz_srcptr, mpz_srcptr), Big operand);
/* A `k` for which a - k * divisor has few multiples of the divisor's first summand left. */
Poly poly_cofactor(Algebra *al, Poly a, Poly divisor);

/* A polynomial as scale * core + offset. The core has no constant, coprime coefficients and a
 * positive first one; a constant's core is zero. */
typedef struct {
    Poly core;
    Big scale, offset;
} Affine;

Affine poly_affine(Algebra *al, Poly a);

static inline uint32_t poly_degree(Poly a)
{
    return a->len ? a->items[0].monomial->degree : 0;
}

/* The constant summand. */
static inline Big poly_offset(const Algebra *al, Poly a)
{
    return a->len && a->items[a->len - 1].monomial == al->unit ? a->items[a->len - 1].coefficient
                                                               : al->zero;
}

#endif
