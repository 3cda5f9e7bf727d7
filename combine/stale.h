/* Which instructions are worth a second look. The combines of expressions, which take most of the
 * time, depend on the expression below the root, on the conditions that dominate it, and on how its
 * parts are shared. A part that gains a user only makes a rewrite pay less. */
#ifndef COMBINE_STALE_H
#define COMBINE_STALE_H

#include "ir/ir.h"

/* As of the last look. */
typedef struct {
    uint64_t meaning; /* a hash of it and what it is computed from */
    uint64_t privacy; /* a score, which rises when one of those loses a user */
    uint64_t tried;   /* of its meaning, users, block and conditions; 0 to have it tried anyway */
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
