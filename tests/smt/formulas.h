/* Random formulas, and a judge of them that uses no rule or rung of the solver. */
#ifndef TESTS_SMT_FORMULAS_H
#define TESTS_SMT_FORMULAS_H

#include "smt/rung.h"
#include "support/sample.h"

/* Which operations to use. */
typedef enum { MIX_ALL, MIX_ARITHMETIC, MIX_BITS, MIX_FUNCTIONS } Mix;

enum { VARIABLE_COUNT = 3 };

/* Two generators with one seed make the same formula, whatever their stores. */
typedef struct {
    Terms *ts;
    Random random;
    Mix mix;
    unsigned width;
    Term variables[VARIABLE_COUNT];
    Term pool[8];   /* recent terms, for sharing */
    Term condition; /* of the latest selection */
    unsigned made;
} Generator;

/* Resets the store. */
Generator generator_new(Terms *ts, bool plain, uint64_t seed, Mix mix, unsigned width);
Term generate_value(Generator *g, unsigned depth);
Term generate_condition(Generator *g, unsigned depth);
/* That an identity fails; or, half the time, that a near miss of one does. */
Term generate_claim(Generator *g);

/* Whether, for some values of the first `existential` variables, the formula holds for all values
 * of the others. Tries them all. Functions are not allowed. */
bool satisfiable_by_exhaustion(const Generator *g, Term formula, unsigned existential);

#endif
