/* A Boolean combination of polynomial constraints, over the integers or the reals.
 *
 * Its Boolean structure is a term of one-bit operations, in which some variables are propositions:
 * they stand for constraints. */
#ifndef SMT_INTEGER_SYSTEM_H
#define SMT_INTEGER_SYSTEM_H

#include "smt/integer/poly.h"
#include "smt/rung.h"

/* poly >= 0, or poly = 0. */
typedef struct {
    Term variable;
    Poly poly;
    bool is_equation;
} Proposition;

typedef struct {
    Term fact;      /* what is known of it; counts only if the atom does */
    Term condition; /* of an idempotent atom: it is 1 just if this holds */
    Term origin;    /* the variable whose value it is, or NULL */
} Atom;

typedef struct {
    Solver *solver;
    Algebra algebra;
    bool is_real;
    VEC(Atom) atoms;
    IntMap by_poly, by_variable; /* Propositions */
} System;

/* `limit` is for the algebra. Releasing charges for it. */
void system_init(System *system, Solver *solver, bool is_real, uint64_t limit);
void system_release(System *system);

/* The number of the atom is `system->atoms.len` before the call. */
Poly system_new_atom(System *system, Atom atom);

/* The variable for exactly this constraint, unless the polynomial is constant. */
Term system_proposition(System *system, Poly poly, bool is_equation);

static inline const Proposition *system_meaning(const System *system, Term variable)
{
    return intmap_get(&system->by_variable, variable->id);
}

/* The monomial without its idempotent atoms. */
Monomial system_numeric_part(System *system, Monomial monomial);

/* What a formula depends on. */
typedef struct {
    Term formula; /* with the facts of its atoms */
    VEC(const Proposition *) propositions;
    VEC(Monomial) products; /* of two or more atoms, leaving out the idempotent ones */
} Closure;

Closure system_close(System *system, Term formula);

/* For the first two, each product is an unknown of its own. They are Z3's older and newer solvers,
 * each of which is quick on some linear problems that defeat the other. */
typedef enum { ENGINE_OLD_LINEAR, ENGINE_LINEAR, ENGINE_NONLINEAR } Engine;

/* Asks Z3 about a closed formula: see smt/z3/polynomials.c. A model gives values to the atoms'
 * origins and to Boolean variables, and is not replayed. */
SmtAnswer system_solve(System *system, Term formula, Engine engine, uint64_t limit);

#endif
