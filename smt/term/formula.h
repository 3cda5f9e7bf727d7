/* The Boolean structure of formulas. Lists live in the store's arena. */
#ifndef SMT_TERM_FORMULA_H
#define SMT_TERM_FORMULA_H

#include "smt/term/cone.h"

/* Without repeats, the youngest first: a query's goal is made after its premises. */
TermVec formula_conjuncts(Terms *ts, Term formula);
TermVec formula_disjuncts(Terms *ts, Term formula);
/* The conjuncts, with the one likeliest to be the goal first: the largest of the youngest. */
TermVec formula_goal_first(Terms *ts, Term formula);
/* Keeps the first the youngest. */
Term formula_conjunction(Terms *ts, const Term *conjuncts, unsigned count);

/* The formula as a conjunction of parts that share no variable or function, the goal's first. */
TermVec formula_components(Terms *ts, Term formula);

/* Bytes that are equal for two formulas only if they differ in nothing but their variables' names.
 */
Str formula_shape(Terms *ts, Term formula);

#endif
