/* What the packs' combines share. */
#ifndef COMBINE_PACKS_LOWERING_H
#define COMBINE_PACKS_LOWERING_H

#include "combine/combine.h"
#include "ir/derived.h"

/* Emits into the rewrite. An operation that does nothing is left out, and a derived one that the
 * language lacks is expanded. */
Emitter lowering_emitter(Rewrite *rewrite);
/* Whether the language has this operation, from and to `type`. */
bool lowering_has(const Rewrite *rewrite, Op op, Value *operand);
/* The value, frozen if it may be undef, for reading more than once. */
Value *lowering_steady(Rewrite *rewrite, Value *value);

Combine lower_division, lower_bit_field, narrow_shift, gpu_division, gpu_freeze_uniform,
    gpu_uniform_reduction, gpu_lane_count;
/* Of a machine function: stores of the parts of one value, as one store. */
Combine merge_stores;

#endif
