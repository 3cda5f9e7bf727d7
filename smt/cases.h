/* Case splits, on a term that makes operations costly only because it is not a constant. The search
 * says which term; the cases cover all its values whatever it is. */
#ifndef SMT_CASES_H
#define SMT_CASES_H

#include "smt/rung.h"

/* A formula as a disjunction of easier ones, in each of which `subject` has one of `values`. If
 * there is one case more, the subject is a shift amount and in that case it is too large. */
typedef struct {
    Term formula, subject;
    TermVec values;
    unsigned count;
    unsigned unknowns; /* how many variables all the costly operands have */
} Cases;

/* On a shift amount or a factor; on the signs of factors; and on the condition of selections. */
bool cases_of_operand(Solver *solver, Term formula, Cases *cases);
bool cases_of_signs(Solver *solver, Term formula, Cases *cases);
bool cases_of_condition(Solver *solver, Term formula, Cases *cases);
Term cases_formula(Terms *ts, const Cases *cases, unsigned index);

#endif
