/* What the vector combines share: where a lane comes from, and building a vector from such lanes.
 * Each makes the function smaller, or keeps its size and turns vector code into scalar code. */
#ifndef COMBINE_VECTOR_LANES_H
#define COMBINE_VECTOR_LANES_H

#include "combine/combine.h"
#include "combine/integer/combines.h"

/* Longer vectors are left alone. */
enum { MAX_LANES = 64, NO_LANE = -1 };

/* A scalar, or one lane of a vector. */
typedef struct {
    Value *of;
    unsigned index;
    bool exclusive; /* nothing but the root depends on `of`, by the way that this was found */
} Origin;

static inline bool is_short_vector(const Type *type)
{
    return type->kind == TYPE_VECTOR && type->count <= MAX_LANES;
}

/* The lane that a shuffle puts at `index`, counting on through its second operand; or NO_LANE. */
int shuffle_source(const Value *shuffle, unsigned index);
/* `b` may be NULL if the mask names only lanes of `a`. */
Value *emit_shuffle(Rewrite *rewrite, Value *a, Value *b, const int *mask, unsigned count);
Value *emit_extract(Rewrite *rewrite, Value *vector, unsigned index);

/* Whether the instruction only moves lanes, to places that are known. */
bool moves_lanes(const Value *inst);
/* Follows a lane back through such instructions, and sees them. With `only_exclusive` it stops at
 * one that has other users. */
Origin trace_lane(Rewrite *rewrite, Origin origin, bool only_exclusive);
/* The scalar or vector of this type whose lanes are those given, made of the fewest shuffles and
 * insertions. It reads each value once. */
Value *assemble_lanes(Rewrite *rewrite, const Type *type, const Origin *lanes);

Combine combine_gather, combine_hoist_shuffle, combine_reduction, combine_bitcast;
Combine combine_blend, combine_each_lane;

#endif
