/* Putting a lemma to the solver. Real code repeats itself, and a pair is encoded several times, so
 * answers are remembered by the shape of the formula. */
#ifndef VERIFY_REFINE_ANSWER_H
#define VERIFY_REFINE_ANSWER_H

#include "verify/refine/lemma.h"

typedef struct {
    Term formula;
    TermList universal;
    /* What to try for those: the target's choices in order, and its result, which may be NULL. */
    TermList chosen;
    Term wanted;
    uint64_t budget;
    Witness *witness; /* NULL, or for a model */
} Goal;

/* What is spent is charged to `smt`, whose limits hold too. */
bool goal_is_unsatisfiable(LemmaStore *store, Arena *scratch, const Goal *goal, SmtOptions *smt);

#endif
