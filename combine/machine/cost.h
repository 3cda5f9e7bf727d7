/* Whether a rewrite pays in machine code, for IR that goes straight to the code generator. */
#ifndef COMBINE_MACHINE_COST_H
#define COMBINE_MACHINE_COST_H

#include "apply/rewrite.h"
#include "ir/loops.h"

/* `size` is that of the function, in instructions. */
bool cost_pays(const Rewrite *rewrite, const Loops *loops, unsigned size);

#endif
