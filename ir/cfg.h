/* Predecessors, block order and dominance. What cfg_build records in the blocks stays true until an
 * edge is removed, which the optimizer does only between its sweeps. */
#ifndef IR_CFG_H
#define IR_CFG_H

#include "ir/ir.h"

/* Every block must end in a terminator. Readers call this on each function that they finish. */
void cfg_build(Function *function);

static inline bool block_is_reachable(const Block *block)
{
    return block->dom_out != 0;
}

/* A block dominates itself. False if either is unreachable. */
static inline bool block_dominates(const Block *a, const Block *b)
{
    return a->dom_in && a->dom_in <= b->dom_in && b->dom_out <= a->dom_out;
}

/* Whether `value` has been computed each time that `place` is about to run. */
bool value_dominates(const Value *value, const Value *place);
/* Whether every path to `block` takes the one edge from `from` to `to`. */
bool edge_dominates(const Block *from, const Block *to, const Block *block);

#endif
