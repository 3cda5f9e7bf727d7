/* The removal of dead code, which is all that the optimizer does without a proof. Trusted. */
#ifndef APPLY_DEAD_H
#define APPLY_DEAD_H

#include "combine/engine.h"

/* Finds the live blocks, and empties the others. */
void dead_remove_blocks(Engine *engine);
/* Removes the instruction if it is dead, and returns whether it did. */
bool dead_remove_at(Engine *engine, Value *inst);

#endif
