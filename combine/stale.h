/* Which instructions are worth a second look. The combines of expressions, which take most of the
 * time, depend on the expression below the root, on how its parts are shared, and on the conditions
 * that dominate it. A hash of those is kept for each instruction. */
#ifndef COMBINE_STALE_H
#define COMBINE_STALE_H

#include "ir/ir.h"

/* As of the last look. */
typedef struct {
    uint64_t meaning; /* of it and what it is computed from */
    uint64_t sharing; /* of the few users that each of those has */
    uint64_t tried;   /* of both, its block and the conditions; 0 if it is to be tried anyway */
} Marks;

/* Set `arena`, and leave the rest zero. Everything is stale at first. */
typedef struct {
    Arena *arena;
    Marks *values; /* by id */
    uint32_t count;
    uint64_t *conditions; /* by block id: of those that hold where its sweep has got to */
    uint64_t setting;
} Staleness;

/* Starts on a new CFG. `setting` stands for all else that the combines depend on. */
void stale_start(Staleness *stale, const Function *function, uint64_t setting);
/* Blocks are entered, and instructions looked at, after those that dominate them. */
void stale_enter(Staleness *stale, const Block *block);
/* Whether anything has changed for it since the last call. */
bool stale_look_at(Staleness *stale, const Value *inst);
void stale_again(Staleness *stale, const Value *inst);

#endif
