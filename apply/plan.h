/* What a recorded rewrite would really do, worked out from its edits alone. */
#ifndef APPLY_PLAN_H
#define APPLY_PLAN_H

#include "apply/rewrite.h"

typedef struct Plan {
    const Rewrite *rewrite;
    VEC(Addition) additions; /* those that are needed, in the order recorded */
    VEC(Value *) dying;      /* nearest the edits first; a long chain is cut short */
    IntMap fates;
} Plan;

Plan plan_make(const Rewrite *rewrite);

bool plan_kills(const Plan *plan, const Value *inst);
/* NULL unless the instruction's uses are replaced. */
Value *plan_replacement(const Plan *plan, const Value *inst);
/* Where a new instruction goes; an existing one is its own place. */
const Value *plan_place(const Plan *plan, const Value *inst);

/* False if it meets a limit of the language: an instruction that cannot be written, a place that
 * must stay first in its block, or an operand that must stay what it is. */
bool plan_is_possible(const Plan *plan);
/* NULL if the function would still be well formed, or else what is wrong. */
const char *plan_flaw(const Plan *plan);

#endif
