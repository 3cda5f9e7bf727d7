/* Intervals of integers that may wrap around. Each set has one representation. */
#ifndef COMBINE_ANALYSIS_RANGE_H
#define COMBINE_ANALYSIS_RANGE_H

#include "ir/ops.h"
#include "support/bits.h"

/* The numbers low, low + 1, ... low + span, modulo 2^width. */
typedef struct {
    Bits low, span;
    unsigned width;
    bool empty;
} Range;

static inline Range range_full(unsigned width)
{
    return (Range){.span = bits_mask(width), .width = width};
}

static inline Range range_empty(unsigned width)
{
    return (Range){.width = width, .empty = true};
}

/* From `low` up to and including `high`, both taken modulo 2^width. */
static inline Range range_between(unsigned width, Bits low, Bits high)
{
    const Bits mask = bits_mask(width), span = (high - low) & mask;
    return (Range){.low = span == mask ? 0 : low & mask, .span = span, .width = width};
}

static inline bool range_is_full(Range a)
{
    return a.span == bits_mask(a.width);
}

static inline Bits range_high(Range a)
{
    return (a.low + a.span) & bits_mask(a.width);
}

static inline bool range_has(Range a, Bits number)
{
    return !a.empty && ((number - a.low) & bits_mask(a.width)) <= a.span;
}

/* The least and the greatest member of a range that is not empty. */
static inline Bits range_min(Range a, bool is_signed)
{
    const Bits least = is_signed ? bits_sign(a.width) : 0;
    return range_has(a, least) ? least : a.low;
}

static inline Bits range_max(Range a, bool is_signed)
{
    const Bits greatest = bits_mask(a.width - is_signed);
    return range_has(a, greatest) ? greatest : range_high(a);
}

static inline bool range_is_subset(Range a, Range b)
{
    if (a.empty || range_is_full(b))
        return true;
    const Bits start = (a.low - b.low) & bits_mask(a.width);
    return !b.empty && start <= b.span && a.span <= b.span - start;
}

bool range_equal(Range a, Range b);
bool range_overlaps(Range a, Range b);

Range range_complement(Range a);
Range range_offset(Range a, Bits addend);
Range range_negate(Range a);
/* These three give the smallest range that covers the result. `exact`, unless NULL, tells whether
 * it holds nothing else. */
Range range_union(Range a, Range b, bool *exact);
Range range_intersect(Range a, Range b, bool *exact);
Range range_add(Range a, Range b);

/* Exactly the x for which `icmp pred x, bound` holds. */
Range range_of_compare(Pred pred, unsigned width, Bits bound);
/* The reverse, for a range that is neither empty nor full: it is the x for which
 * `icmp pred (add x, offset), bound` holds. The offset is 0 if it can be, and the predicate strict.
 */
typedef struct {
    Pred pred;
    Bits offset, bound;
} RangeTest;
RangeTest range_to_compare(Range a);

#endif
