/* From one example to a general rule. The draft starts as the example itself and is proved again
 * after each step, so whatever step fails, a proved rule is left. */
#ifndef LEARN_EXAMPLE_GENERALIZE_H
#define LEARN_EXAMPLE_GENERALIZE_H

#include "learn/settle.h"

/* The text and notes live in `arena`. */
Learned generalize(Learner *learner, Arena *arena, const Pair *example, Str name);

/* ---- ground.c */

/* The example as a proved rule for its own types and constants. It has the facts that it needs, and
 * inputs in place of the instructions that do not matter. Otherwise false, with the reason. */
bool ground(Learner *learner, Arena *arena, const Pair *example, Draft *draft, Diag *diag);

/* ---- constants.c */

/* Frees the types and constants, under a precondition. False, with the draft as it was, if no rule
 * is proved. Either way the survey then has instances of the draft, or no draft. */
bool free_constants(Learner *learner, Draft *draft, Survey *survey);

/* Whether the constant is part of an idiom, as in `xor x, -1`, and so not worth freeing. */
bool is_idiom(const Draft *draft, unsigned variable);
/* Whether the pattern lets the type be another. */
bool may_free_type(const Draft *draft, unsigned type);

/* ---- edits.c */

/* Frees each type, and each set of equal constants, that needs no precondition. */
void free_by_proof(Learner *learner, Draft *draft);
/* Drops needless flags from the pattern, makes inputs of constants that need not be constant, and
 * gives the result what flags it can have. `wanted` has the example's, by step. */
void polish(Learner *learner, Draft *draft, Survey *survey, const Flags *wanted);

#endif
