/* Settling a precondition: learn one, hunt for instances that it wrongly admits, and have the gate
 * prove it. Each counterexample becomes a bad row for the next round. */
#ifndef LEARN_SETTLE_H
#define LEARN_SETTLE_H

#include "learn/infer/condition.h"
#include "learn/learner.h"

typedef struct {
    Learner *learner;
    Survey *survey;
    Lesson lesson;
    /* Gives the gate the rule with these tests. `draft` has them already, and may be changed to
     * what the gate saw. */
    Judgement (*judge)(void *state, Draft *draft, const Condition *condition);
    void *state;
    /* What came of it. */
    Condition condition;
    Draft draft;
} Settlement;

/* Sets up a lesson about the constants, on the survey's instances. */
void settle_constants(Settlement *settlement);
/* Sets up one that may ask facts too, on single inputs of the survey's bad instances. */
void settle_facts(Settlement *settlement);

/* Joined by &&, with the facts last. */
Str condition_text(Draft *draft, const Condition *condition);

/* Whether a condition was proved. */
bool settle(Settlement *settlement);

#endif
