/* Choosing values for universal variables. A row has a term without them for each of them. Every
 * row gives a true instance, so nothing here can change an answer. */
#ifndef SMT_SEARCH_INSTANCES_H
#define SMT_SEARCH_INSTANCES_H

#include "smt/rung.h"

typedef struct {
    Solver *solver;
    Terms *ts;
    Term formula;
    TermList universal;
    IntMap open;            /* the subterms with a universal variable in them */
    IntMap places;          /* of each universal variable, in `universal` */
    TermVec equations;      /* the open ones, oldest first */
    VEC(const Term *) rows; /* all that have been tried or proposed */
    Random random;
} Quantified;

static inline bool is_open(const Quantified *q, Term a)
{
    return ptrmap_get(&q->open, a);
}

/* A row, near those known, whose instance fails under `model` and under as many other models of
 * `instances` as possible. NULL if none was found. */
const Term *row_by_climbing(Quantified *q, Term instances, Model *model);

/* A row whose instance fails under `model`, as the formula does. It is found by solving the
 * equations that hold there, so that it keeps them true under other models. */
const Term *row_by_solving(Quantified *q, Model *model);

#endif
