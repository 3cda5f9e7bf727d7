/* The slicer: makes the pair of a rewrite from its recorded edits.
 *
 * If the pair is proved, the edited function refines the original. What a combine has seen only
 * chooses how much of the real program the pair holds, and so cannot make a wrong rewrite pass. */
#ifndef APPLY_SLICE_SLICE_H
#define APPLY_SLICE_SLICE_H

#include "apply/plan.h"
#include "ir/pair.h"

/* The plan has no flaw. With `see_dying`, what dies counts as seen. The pair lives in the
 * rewrite's arena, and is NULL if the rewrite is too large or of a kind that no pair can state. */
const Pair *slice_rewrite(const Plan *plan, const char *name, bool see_dying);

/* Whether it is a shuffle whose mask leaves a lane out. */
bool inst_has_holes(const Value *inst);
/* Whether the holes of a shuffle that is the root may also take the lanes of its first operand. */
bool shuffle_may_blend(const Module *module, const Value *shuffle);

#endif
