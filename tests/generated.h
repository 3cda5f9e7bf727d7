/* Random functions and inputs, for the tests that hold one statement of the semantics against
 * another. */
#ifndef TESTS_GENERATED_H
#define TESTS_GENERATED_H

#include "fuzz/input/generate.h"
#include "interp/interp.h"

/* For one round, which it repeats exactly. PEEP_TEST_SEED gives other rounds. */
Generator generated_start(Context *context, unsigned round, unsigned features);

/* Whether the opcode computes a specified result from integers and floats. */
bool generated_covers(Op op);
/* A function that returns one instruction of this opcode on its arguments and constants, with
 * random types and flags. */
Function *generated_operation(Generator *g, Op op);

/* Arguments without pointers. One lane in `poison_rarity` is poison, or none if that is 0. */
Datum *generated_args(Generator *g, const Function *function, unsigned poison_rarity);
/* Such as "(1, poison)". */
const char *generated_args_text(const Function *function, const Datum *args);
const char *generated_text(Arena *arena, const Type *type, Datum datum);

#endif
