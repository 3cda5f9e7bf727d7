/* Rewriting a formula as a whole: what one conjunct says simplifies the others. */
#ifndef SMT_REWRITE_PROPAGATE_H
#define SMT_REWRITE_PROPAGATE_H

#include "smt/term/formula.h"
#include "smt/term/model.h"

/* The variables that were eliminated, each with its value in terms of those left at the time. */
typedef struct {
    TermVec variables, values;
} Eliminated;

/* The result is satisfiable just if the formula is. */
Term formula_propagate(Terms *ts, Term formula, Eliminated *eliminated);
/* Turns a model of the result into one of the formula. */
void eliminated_restore(const Eliminated *eliminated, Model *model);

#endif
