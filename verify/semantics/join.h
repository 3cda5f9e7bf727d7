/* Joining the ways that lead to one place into one. */
#ifndef VERIFY_SEMANTICS_JOIN_H
#define VERIFY_SEMANTICS_JOIN_H

#include "verify/semantics/encoder.h"

/* One way to a place. No run takes two of them. */
typedef struct {
    State state;
    const Cells *carried; /* see region.h; NULL stands for one that is not there yet */
    unsigned carried_count;
    const Cells *passed; /* to the phis, or to the caller */
} Way;

typedef struct {
    const Value *const *carried;
    unsigned passed_count;
    const Block *block; /* a carried value that does not dominate this is dropped */
} Junction;

/* Ways that part last are joined first, by the condition on which they part. So the result is the
 * same however the branches are written, and says nothing of what came before them. */
Way ways_join(Encoder *e, const Junction *junction, const Way *ways, unsigned count);

#endif
