/* The loops of a function, and an order of its blocks in which each loop is an interval. Every edge
 * leads on in that order, or back to the header of a loop that it is in. */
#ifndef IR_LOOPS_H
#define IR_LOOPS_H

#include "ir/cfg.h"

enum { LOOPS_MAX_NESTING = 256 };

typedef struct Loop {
    const Block *header;
    struct Loop *parent;
    uint32_t first, end; /* the positions of the header, and after its last block */
    unsigned height;     /* 1 if no loop is inside it */
    bool is_natural;     /* it is entered by its header alone */
} Loop;

typedef struct {
    const Block **order; /* the reachable blocks */
    uint32_t count;
    uint32_t *positions; /* by block id */
    Loop **innermost;    /* by block id; NULL outside all loops */
    VEC(Loop *) all;     /* in the order of their headers */
} Loops;

/* False if they are nested more deeply than LOOPS_MAX_NESTING. */
bool loops_find(Arena *arena, const Function *function, Loops *loops);

/* The function, or a copy in which no inner loop is entered straight from a branch. Each test of
 * the loop around it is then followed by a block of that loop's own. Nor does a test of an
 * innermost loop lead straight out to a block where ways join. */
const Function *loops_with_edge_blocks(Arena *arena, const Function *function, const Loops *loops);

static inline bool loop_holds(const Loops *loops, const Loop *loop, const Block *block)
{
    return block_is_reachable(block) && loops->positions[block->id] >= loop->first &&
           loops->positions[block->id] < loop->end;
}

/* NULL unless the block is a header. */
static inline const Loop *loop_at(const Loops *loops, const Block *block)
{
    const Loop *loop = loops->innermost[block->id];
    return loop && loop->header == block ? loop : NULL;
}

#endif
