/* Mutants: functions that are close to one on which an optimizer does something. */
#ifndef FUZZ_INPUT_MUTATE_H
#define FUZZ_INPUT_MUTATE_H

#include "fuzz/input/generate.h"

/* A copy in the generator's module with a few changes of any kind. NULL if none could be made. */
Function *mutate_function(Generator *g, const Function *seed);
/* A copy of the same signature in which one flag, constant, predicate, opcode or operand differs.
 */
Function *mutate_slightly(Generator *g, const Function *seed);
/* A copy whose integer arguments are masked by new ones, so that they can be undef in part. */
Function *mutate_masking(Generator *g, const Function *seed);

#endif
