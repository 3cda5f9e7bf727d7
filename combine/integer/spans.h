/* Small sets of integers of up to 64 bits, as sorted intervals that neither touch nor wrap. */
#ifndef COMBINE_INTEGER_SPANS_H
#define COMBINE_INTEGER_SPANS_H

#include "combine/analysis/range.h"

enum { MAX_SPANS = 6 };

/* All zero is the empty set. */
typedef struct {
    struct {
        uint64_t low, high;
    } items[MAX_SPANS];
    unsigned count;
    bool lost; /* it could not be held, nor can anything made from it */
} Spans;

void spans_add(Spans *set, uint64_t low, uint64_t high);
void spans_add_range(Spans *set, Range range);
void spans_add_all(Spans *set, const Spans *other);
Spans spans_of_range(Range range);
Spans spans_intersect(const Spans *a, const Spans *b);
bool spans_meet_range(const Spans *set, Range range);
/* The range that holds all of `in` and none of `out` and has the simplest test. False if none. */
bool spans_separate(const Spans *in, const Spans *out, unsigned width, Range *range);

#endif
