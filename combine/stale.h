/* Which instructions are worth a second look. The combines of arithmetic, which take most of the
 * time, depend on the expression below the root, on how its parts are shared, and on the conditions
 * that dominate it. Each of those is stamped with the time of its last change. */
#ifndef COMBINE_STALE_H
#define COMBINE_STALE_H

#include "apply/editor.h"

/* Times count edits and looks. 0 is before everything. */
typedef struct {
    uint32_t tried;   /* it was last looked at */
    uint32_t meaning; /* it, or what it is computed from, was last edited */
    uint32_t sharing; /* one of those last gained or lost one of its few users */
} Stamps;

typedef struct {
    Arena *arena;
    uint32_t now;
    VEC(Stamps) values;   /* by id */
    uint32_t *conditions; /* by block id: of those that hold where its sweep has got to */
} Staleness;

/* Everything is stale at first. */
Staleness stale_new(Arena *arena, const Function *function);
void stale_notify(Staleness *stale, Notice notice, const Value *inst);
/* Blocks are entered, and instructions looked at, after those that dominate them. */
void stale_enter(Staleness *stale, const Block *block);
/* Whether anything has changed for it since the last call. */
bool stale_look_at(Staleness *stale, const Value *inst);
void stale_again(Staleness *stale, const Value *inst);

#endif
