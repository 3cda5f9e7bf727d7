/* Choosing which inputs to mutate. An effect is that the target removes or adds some opcode, or
 * gives it some flag. Each effect that has been seen gets an equal share of the mutants, so an
 * input on which the target did something rare gets many. */
#ifndef FUZZ_STEER_H
#define FUZZ_STEER_H

#include "fuzz/target.h"

typedef VEC(const Function *) Seeds;

/* All zero has seen nothing. */
typedef struct {
    IntMap by_effect;
    VEC(Seeds *) effects;
} Steering;

/* The target has changed this case. */
void steering_note(Arena *arena, Steering *steering, const Case *changed);
/* NULL if nothing has been noted. */
const Function *steering_pick(const Steering *steering, Random *random);

#endif
