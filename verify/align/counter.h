/* Counters: the values of a loop that each trip moves by the same amount. */
#ifndef VERIFY_ALIGN_COUNTER_H
#define VERIFY_ALIGN_COUNTER_H

#include "ir/loops.h"

/* Both are zero for a value that is no counter. A pointer moves in bytes. */
typedef struct {
    int64_t step;
    const Value *stride; /* a step that is no constant */
} Counter;

/* What a phi of the header is on the next trip; NULL if the latches differ, or it is no such phi.
 */
const Value *counter_next(const Loops *loops, const Loop *loop, const Value *phi);
Counter counter_of(const Loops *loops, const Loop *loop, const Value *value);

#endif
