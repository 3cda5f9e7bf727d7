/* Runs a function symbolically, all paths at once, from a state to its exits or to cut points.
 *
 * A watcher makes the cuts: at the start of a block it may end the run there, or go on from any
 * other state. With no watcher the region is the whole function, with its loops unrolled. */
#ifndef VERIFY_SEMANTICS_REGION_H
#define VERIFY_SEMANTICS_REGION_H

#include "ir/loops.h"
#include "verify/semantics/calls/call.h"
#include "verify/semantics/join.h"

enum { MAX_PARTIES = 8 };

typedef struct Region Region;

typedef struct Watcher Watcher;
struct Watcher {
    /* Its phis have their values. The run ends here if the guard is made false. */
    void (*at_block)(Watcher *watcher, Region *region, const Block *block);
    void (*before)(Watcher *watcher, Region *region, const Value *inst);
    void (*after)(Watcher *watcher, Region *region, const Value *inst);
    /* The number of an event, in place of the count of those before it. */
    Term (*number)(Watcher *watcher, const Call *call);
    /* Told of the ways that wait at a block. NULL if they join, or else the party of each, below
     * MAX_PARTIES. The block is then run once for each party, as if each had a copy of it. */
    const uint8_t *(*parties)(Watcher *watcher, const Block *block, const Way *ways,
                              unsigned count);
};

/* Of the side that is running. A value is *carried* along each way if another run of its block may
 * replace it before it is used. `cuts` is NULL, or by block id where a run may be put aside. */
Region *region_new(Encoder *e, const Loops *loops, const bool *cuts);
/* From the entry, in the side's present state. */
void region_run(Region *region);

void region_set(Region *region, const Value *value, Cells cells);
/* The present point of the run, to go on from later. */
Way region_here(Region *region);
/* Goes on from all of these points, which are at the start of `block`. */
void region_resume(Region *region, const Block *block, const Way *ways, unsigned count);

#endif
