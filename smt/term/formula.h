/* The Boolean structure of formulas. Lists live in the store's arena. */
#ifndef SMT_TERM_FORMULA_H
#define SMT_TERM_FORMULA_H

#include "smt/rung.h"

/* Without repeats, the youngest first: a query's goal is made after its premises. */
TermVec formula_conjuncts(Terms *ts, Term formula);
TermVec formula_disjuncts(Terms *ts, Term formula);
/* The conjuncts, with the one likeliest to be the goal first: the largest of the youngest. */
TermVec formula_goal_first(Terms *ts, Term formula);
/* Keeps the first the youngest. */
Term formula_conjunction(Terms *ts, const Term *conjuncts, unsigned count);

/* The variables that were eliminated, each with its value in terms of those left at the time. */
typedef struct {
    TermVec variables, values;
} Eliminated;

/* Simplifies each conjunct by the others. The result is satisfiable just if the formula is. */
Term formula_propagate(Terms *ts, Term formula, Eliminated *eliminated);
/* Turns a model of the result into one of the formula. */
void eliminated_restore(const Eliminated *eliminated, Model *model);

/* The formula as a conjunction of parts that share no variable or function, the goal's first. */
TermVec formula_components(Terms *ts, Term formula);

/* Bytes that are equal for two formulas only if they differ in nothing but their variables' names.
 */
Str formula_shape(Terms *ts, Term formula);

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
