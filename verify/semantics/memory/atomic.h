/* Atomic and volatile accesses. An unordered one is an access like any other, but for what
 * memory/race.h asks of it. The others are events, which read whatever the world gives them. */
#ifndef VERIFY_SEMANTICS_MEMORY_ATOMIC_H
#define VERIFY_SEMANTICS_MEMORY_ATOMIC_H

#include "verify/semantics/encoder.h"

/* Of loads and stores, not of the memory intrinsics. */
bool inst_is_atomic_or_volatile(const Value *inst);

/* Whether it is an unordered access of a scalar for all threads, and so no event. */
bool inst_is_unordered(const Value *inst);

/* A cmpxchg may do so only when it fails. */
static inline bool atomic_synchronizes(const Atomic *atomic)
{
    return atomic->ordering > ORDERING_MONOTONIC || atomic->on_failure > ORDERING_MONOTONIC;
}

Cells atomic_run(Encoder *e, const Value *inst);
/* Whether the second is of the same kind as the first, and ordered at least as strongly. */
bool atomic_may_replace(Encoder *e, const Value *before, const Value *after);

#endif
