/* Whether a rewrite pays in machine code, for IR that goes straight to the code generator. */
#ifndef COMBINE_MACHINE_COST_H
#define COMBINE_MACHINE_COST_H

#include "apply/rewrite.h"
#include "ir/loops.h"

/* Whether some loop has to spill. A change outside it may then add spills inside. */
bool cost_has_crowded_loop(Arena *arena, const Loops *loops);
/* `size` is that of the function, in instructions. */
bool cost_pays(const Rewrite *rewrite, const Loops *loops, unsigned size, bool is_crowded);

/* The bytes of an instruction; of a call, with or without a result but with no arguments; and of
 * passing one. */
int cost_of(const Value *inst);
int cost_of_call(bool has_result);
int cost_of_argument(const Value *value);

#endif
