/* Bit-vector terms as polynomials over the integers.
 *
 * The one invariant: any model of the formula extends to values of the atoms under which every fact
 * and every noted range is true. So whatever is simplified by them, or left out, unsat is sound. */
#ifndef SMT_INTEGER_INTEGERS_H
#define SMT_INTEGER_INTEGERS_H

#include "smt/integer/system.h"

typedef struct {
    Big low, high;
} Range;

/* floor(dividend / divisor) */
typedef struct {
    Poly dividend;
    Big divisor;
} Floor;

/* dividend / divisor, for a divisor that is not zero */
typedef struct {
    Poly dividend, divisor;
    bool truncates;
} Quotient;

typedef struct {
    System system;
    Terms *ts;
    Algebra *al;
    bool is_signed;    /* which way to read variables, which bears on speed alone */
    IntMap extensions; /* a term to one that extends it, and so tells how to read it */

    bool by_bits;           /* a variable is a sum of its bits */
    IntMap affines, ranges; /* by the id of a polynomial, and of a core */
    VEC(Range) atom_ranges;
    IntMap floors, quotients; /* by atom */
    IntMap unknowns;          /* by term: what stands for one that is not taken apart */
    IntMap views;             /* by term and view */
    Map derived;              /* by an operation and its operands */
    IntMap denied;            /* formulas that are assumed not to hold */
    IntMap excluded;          /* terms that the formula's conjuncts deny */
    VEC(Poly) divisors;
} Integers;

/* smt/integer/ranges.c: arithmetic that keeps track of ranges. */
Range int_range(Integers *in, Poly a);
/* Records something that is true already. */
void int_note(Integers *in, Poly a, Range range);
Affine int_affine(Integers *in, Poly a);
/* The atom is `in->system.atoms.len` before the call, and its fact says that it is in range. */
Poly int_new_atom(Integers *in, Range range);
void int_add_fact(Integers *in, Poly atom, Term fact);
/* The place of what this operation gives on these operands, at first NULL. It never moves. */
Poly *int_derived(Integers *in, unsigned operation, Poly a, Poly b);
enum { DERIVED_FLOOR = 256, DERIVED_INDICATOR, DERIVED_POWER };

Poly int_add(Integers *in, Poly a, Poly b);
Poly int_sub(Integers *in, Poly a, Poly b);
Poly int_mul(Integers *in, Poly a, Poly b);
Poly int_shift_left(Integers *in, Poly a, unsigned count);
Poly int_floor(Integers *in, Poly a, Big divisor);
Poly int_choose(Integers *in, Term condition, Poly a, Poly b);
/* 1 if the condition holds, or 0. */
Poly int_indicator(Integers *in, Term condition);

Range int_range_of_width(Integers *in, unsigned width, bool is_signed);
/* The normal form modulo 2^width. */
Poly int_reduce(Integers *in, Poly a, unsigned width);
/* The number in the range of this width that is congruent to `a`. */
Poly int_wrap(Integers *in, Poly a, unsigned width, bool is_signed);

Term int_nonnegative(Integers *in, Poly a);
/* The same, but keeping any floor as it is: for the facts that define one. */
Term int_plainly_nonnegative(Integers *in, Poly a);
Term int_less(Integers *in, Poly a, Poly b);
Term int_equal(Integers *in, Poly a, Poly b);
Term int_within(Integers *in, Poly a, Range range);
/* Learns from a condition, which the caller must assert. Terms read after this are read anew. */
void int_assume(Integers *in, Term condition);

static inline bool range_contains(Range outer, Range inner)
{
    return mpz_cmp(outer.low, inner.low) <= 0 && mpz_cmp(inner.high, outer.high) <= 0;
}

static inline Big big_min(Big a, Big b)
{
    return mpz_cmp(a, b) < 0 ? a : b;
}

static inline Big big_max(Big a, Big b)
{
    return mpz_cmp(a, b) > 0 ? a : b;
}

/* smt/integer/quotient.c: a / d rounded toward zero, or down if `d` cannot be negative; 0
 * if d is.
 */
Poly int_quotient(Integers *in, Poly a, Poly d, bool truncates);

/* smt/integer/encode.c: the encoding, which recurses on terms. */
/* Some polynomial that is congruent to the term modulo 2^width. */
Poly int_residue(Integers *in, Term a);
Poly int_value(Integers *in, Term a, bool is_signed);
/* A one-bit term as a formula of the system. */
Term int_truth(Integers *in, Term a);

/* smt/integer/bits.c */
/* Bits `low` and up of a number, to `width` of them. */
Poly int_field(Integers *in, Poly a, unsigned low, unsigned width);
/* The unsigned values of a logic operation and of a count. */
Poly int_bitwise(Integers *in, Term a);
Poly int_count_bits(Integers *in, Term a);

/* smt/integer/lemmas.c: true facts about the closure's propositions, and about its
 * products. */
Term int_order_lemmas(Integers *in, const Closure *closure);
Term int_product_lemmas(Integers *in, const Closure *closure);

#endif
