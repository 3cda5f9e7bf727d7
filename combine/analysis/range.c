/* The algebra of wrapping intervals. Two of them meet in at most two pieces. */
#include "combine/analysis/range.h"

#include "support/ieee.h"

bool range_equal(Range a, Range b)
{
    return a.empty == b.empty && a.low == b.low && a.span == b.span;
}

bool range_overlaps(Range a, Range b)
{
    return !a.empty && !b.empty && (range_has(a, b.low) || range_has(b, a.low));
}

Range range_complement(Range a)
{
    if (a.empty)
        return range_full(a.width);
    if (range_is_full(a))
        return range_empty(a.width);
    return range_between(a.width, range_high(a) + 1, a.low - 1);
}

Range range_offset(Range a, Bits addend)
{
    return a.empty ? a : range_between(a.width, a.low + addend, range_high(a) + addend);
}

Range range_negate(Range a)
{
    return a.empty ? a : range_between(a.width, -range_high(a), -a.low);
}

/* The members of both that follow a.low without a gap. `b` holds a.low and is not full. */
static Range common_piece(Range a, Range b)
{
    const Bits left = (range_high(b) - a.low) & bits_mask(a.width);
    return (Range){.low = a.low, .span = left < a.span ? left : a.span, .width = a.width};
}

/* Each piece of an intersection starts where one of the ranges does. */
static unsigned common_pieces(Range a, Range b, Range pieces[2])
{
    unsigned count = 0;
    pieces[0] = range_empty(a.width);
    if (range_is_full(a) || range_is_full(b)) {
        pieces[count++] = range_is_full(a) ? b : a;
    } else if (!a.empty && !b.empty) {
        if (range_has(b, a.low))
            pieces[count++] = common_piece(a, b);
        if (range_has(a, b.low) && a.low != b.low)
            pieces[count++] = common_piece(b, a);
    }
    return count;
}

Range range_intersect(Range a, Range b, bool *exact)
{
    if (!exact && range_is_subset(a, b))
        return a;
    Range pieces[2];
    const bool whole = common_pieces(a, b, pieces) < 2;
    if (exact)
        *exact = whole;
    return whole ? pieces[0] : b.span < a.span ? b : a;
}

Range range_union(Range a, Range b, bool *exact)
{
    Range gaps[2];
    const bool whole = common_pieces(range_complement(a), range_complement(b), gaps) < 2;
    if (exact)
        *exact = whole;
    return range_complement(gaps[!whole && gaps[1].span > gaps[0].span]);
}

Range range_add(Range a, Range b)
{
    if (a.empty || b.empty)
        return range_empty(a.width);
    if (b.span >= bits_mask(a.width) - a.span)
        return range_full(a.width);
    return range_between(a.width, a.low + b.low, range_high(a) + range_high(b));
}

Range range_of_compare(Pred pred, unsigned width, Bits bound)
{
    const Bits least = pred_is_signed(pred) ? bits_sign(width) : 0;
    if (!(pred & ORDER_EQUAL))
        return range_complement(range_of_compare(pred_inverse(pred), width, bound));
    return range_between(width, pred & ORDER_LESS ? least : bound,
                         pred & ORDER_GREATER ? least - 1 : bound);
}

RangeTest range_to_compare(Range a)
{
    const Bits mask = bits_mask(a.width), sign = bits_sign(a.width);
    const Bits before = (a.low - 1) & mask, after = (range_high(a) + 1) & mask;
    if (a.span == 0)
        return (RangeTest){PRED_EQ, 0, a.low};
    if (before == after)
        return (RangeTest){PRED_NE, 0, after};
    if (a.low == sign)
        return (RangeTest){PRED_SLT, 0, after};
    if (after == sign)
        return (RangeTest){PRED_SGT, 0, before};
    if (after == 0)
        return (RangeTest){PRED_UGT, 0, before};
    return (RangeTest){PRED_ULT, -a.low & mask, a.span + 1};
}
