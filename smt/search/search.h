/* The door to the solver's guesses. Nothing behind it is trusted, so nothing here can say unsat: a
 * model is replayed, an order is checked, and every split and every instance is sound. A bad guess
 * costs time. Work is charged to the store, and limits are in units of budget. */
#ifndef SMT_SEARCH_SEARCH_H
#define SMT_SEARCH_SEARCH_H

#include "smt/term/formula.h"
#include "smt/term/model.h"

/* ---- Models; NULL if none was found */

Model *search_by_sampling(Terms *ts, Term formula, uint64_t limit);
Model *search_by_walking(Terms *ts, Term formula, uint64_t limit);

/* ---- The order of a decision diagram's variables: see solver_order_bits */

const uint32_t *search_bit_order(Arena *arena, const Cone *cone, uint32_t count);

/* ---- Terms to split on; NULL if none seems worth it */

/* The condition that selects most. */
Term search_condition(Terms *ts, Term formula);
/* The signs of the variables under signed products, side by side. */
Term search_signs(Terms *ts, Term formula);
/* A shift amount. `variables` gets those of all shift amounts, factors and divisors. */
Term search_operands(Terms *ts, Term formula, TermList *variables);
/* The variable under all costly arithmetic, if there is just one. */
Term search_main_input(Terms *ts, Term formula);

/* ---- Instances. A row has a term without universal variables for each of them. */

typedef struct {
    Terms *ts;
    Term formula;
    TermList universal;
    IntMap open;            /* the subterms with a universal variable in them */
    IntMap places;          /* of each universal variable, in `universal` */
    TermVec equations;      /* the open ones, oldest first */
    VEC(const Term *) rows; /* all that have been tried or proposed */
} Quantified;

static inline bool is_open(const Quantified *q, Term a)
{
    return ptrmap_get(&q->open, a);
}

/* The Boolean variables that select a universal one. */
TermVec search_flags(const Quantified *q);

/* For each of some conjuncts that seem to have no model, whether one shows without it. */
const bool *search_needed(Terms *ts, const Term *conjuncts, unsigned count);

/* A row, near those known, whose instance fails under `model` and under as many other models of
 * `instances` as possible. NULL if none was found. */
const Term *search_row_by_climbing(const Quantified *q, Term instances, Model *model,
                                   Random *random);

/* A row whose instance fails under `model`, as the formula does. It is found by solving the
 * equations that hold there, so that it keeps them true under other models. */
const Term *search_row_by_solving(const Quantified *q, Model *model, uint64_t limit);

#endif
