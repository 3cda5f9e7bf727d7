/* What the trips of a loop may do to memory. It holds no term, so it outlives an encoding. */
#ifndef VERIFY_SEMANTICS_MEMORY_FOOTPRINT_H
#define VERIFY_SEMANTICS_MEMORY_FOOTPRINT_H

#include "verify/semantics/memory/history.h"

typedef struct {
    uint64_t object; /* its number, or 0 for any in `reach` */
    Reach reach;
    const MetaNode *type;
    bool marks; /* its life starts or ends */
} Written;

typedef struct {
    VEC(Written) written;
    Reach escaped;
    bool frees;
} Footprint;

/* Adds what was done to `old` to make `new`. Returns whether the footprint grew. */
bool footprint_add(Arena *arena, Footprint *footprint, const Memory *old, const Memory *new);
/* All that it may write. */
Exposure footprint_exposure(Encoder *e, const Footprint *footprint);
/* Memory after any number of trips. What they wrote is unknown, but the same for one `number`. */
const Memory *footprint_apply(Encoder *e, const Footprint *footprint, const Memory *memory,
                              Term number);
/* When an object that is marked in the loop is alive in one of the memories alone. */
Term footprint_lives_differ(Encoder *e, const Footprint *footprint, const Memory *a,
                            const Memory *b);

#endif
