/* The algebra of sets of intervals. */
#include "combine/integer/spans.h"

void spans_add(Spans *set, uint64_t low, uint64_t high)
{
    unsigned first = 0;
    while (first < set->count && low && set->items[first].high < low - 1)
        first++;
    unsigned end = first;
    for (; end < set->count && (!set->items[end].low || set->items[end].low - 1 <= high); end++) {
        low = set->items[end].low < low ? set->items[end].low : low;
        high = set->items[end].high > high ? set->items[end].high : high;
    }
    if (end == first && set->count == MAX_SPANS) {
        set->lost = true;
        return;
    }
    memmove(set->items + first + 1, set->items + end, (set->count - end) * sizeof *set->items);
    set->items[first].low = low;
    set->items[first].high = high;
    set->count += 1 - (end - first);
}

void spans_add_range(Spans *set, Range range)
{
    const uint64_t low = (uint64_t)range.low, high = (uint64_t)range_high(range);
    if (range.empty)
        return;
    if (high < low)
        spans_add(set, 0, high);
    spans_add(set, low, high < low ? word_mask(range.width) : high);
}

void spans_add_all(Spans *set, const Spans *other)
{
    set->lost |= other->lost;
    for (unsigned i = 0; i < other->count; i++)
        spans_add(set, other->items[i].low, other->items[i].high);
}

Spans spans_of_range(Range range)
{
    Spans set = {0};
    spans_add_range(&set, range);
    return set;
}

Spans spans_intersect(const Spans *a, const Spans *b)
{
    Spans both = {.lost = a->lost || b->lost};
    for (unsigned i = 0; i < a->count; i++) {
        for (unsigned k = 0; k < b->count; k++) {
            const uint64_t low =
                a->items[i].low > b->items[k].low ? a->items[i].low : b->items[k].low;
            const uint64_t high =
                a->items[i].high < b->items[k].high ? a->items[i].high : b->items[k].high;
            if (low <= high)
                spans_add(&both, low, high);
        }
    }
    return both;
}

bool spans_meet_range(const Spans *set, Range range)
{
    for (unsigned i = 0; i < set->count; i++)
        if (range_overlaps(range,
                           range_between(range.width, set->items[i].low, set->items[i].high)))
            return true;
    return false;
}

/* The least range that holds `in` and none of `out`, neither being empty. */
static bool find_hull(const Spans *in, const Spans *out, unsigned width, Range *hull)
{
    for (unsigned i = 0; i < in->count; i++) {
        *hull = range_between(width, in->items[i].low, in->items[(i ? i : in->count) - 1].high);
        if (!spans_meet_range(out, *hull))
            return true;
    }
    return false;
}

bool spans_separate(const Spans *in, const Spans *out, unsigned width, Range *range)
{
    Range least, others;
    if (in->lost || out->lost)
        return false;
    if (!in->count || !out->count) {
        *range = in->count ? range_full(width) : range_empty(width);
        return true;
    }
    if (!find_hull(in, out, width, &least) || !find_hull(out, in, width, &others))
        return false;
    const Range most = range_complement(others);
    const Bits sign = bits_sign(width), high = range_high(least);
    const Range choices[] = {
        least.span ? range_empty(width) : least, others.span ? range_empty(width) : most,
        range_between(width, 0, high),           range_between(width, least.low, ~(Bits)0),
        range_between(width, sign, high),        range_between(width, least.low, sign - 1),
    };
    *range = least;
    for (unsigned i = 0; i < COUNT_OF(choices); i++) {
        const Range choice = choices[i];
        if (range_is_subset(least, choice) && range_is_subset(choice, most)) {
            *range = choice;
            break;
        }
    }
    return true;
}
