/* Pushing an operation into a tree. Each node is either rebuilt on transformed operands or has the
 * operation applied to it, whichever takes fewer instructions. */
#ifndef COMBINE_INTEGER_ABSORB_H
#define COMBINE_INTEGER_ABSORB_H

#include "combine/integer/combines.h"

enum { MAX_DEPTH = 4 };

/* Stands for a node that cannot be rebuilt. */
#define IMPOSSIBLE ((Built){NULL, 2})

typedef Built Transform(Rewrite *rewrite, Value *value, unsigned depth);

static inline bool can_be_rebuilt(const Value *value, unsigned depth)
{
    return depth && value_dies_with_user(value) && op_has(value->op, TRAIT_LANEWISE);
}

/* Like `inst` but an `op`, with the operands in `chosen`, a set of indices, transformed. */
Built absorb_in_each(Rewrite *rewrite, Transform *transform, Op op, const Value *inst,
                     unsigned chosen, unsigned depth);
/* `op` on a transformed operand of the commutative `inst`, and then its other operand. */
Built absorb_in_either(Rewrite *rewrite, Transform *transform, Op op, const Value *inst,
                       unsigned depth);

#endif
