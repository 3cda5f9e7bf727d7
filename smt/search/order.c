/* The order of a decision diagram's variables, which bears on speed alone.
 *
 * Words that meet in an operation are lined up, as on paper, and their bits interleaved with the
 * high ones on top. Groups that never meet follow one another. Above them all go the bits that
 * steer: Booleans, and the low bits of shift amounts. */
#include "smt/search/search.h"

/* A forest: bit 0 of a term lines up with bit `offset` of its parent. */
typedef struct {
    uint32_t parent;
    int32_t offset;
    bool steers;
} Place;

static uint32_t find(Place *places, uint32_t index, int32_t *offset)
{
    *offset = 0;
    while (places[index].parent != index) {
        Place *place = &places[index];
        place->offset += places[place->parent].offset;
        place->parent = places[place->parent].parent;
        *offset += place->offset;
        index = place->parent;
    }
    return index;
}

/* Lines up bit 0 of `part` with bit `at` of `whole`, unless they are tied already. */
static void tie(const Cone *cone, Place *places, uint32_t part, uint32_t whole, int32_t at)
{
    if (term_is_const(cone->nodes[part].term))
        return;
    int32_t part_offset, whole_offset;
    const uint32_t a = find(places, part, &part_offset), b = find(places, whole, &whole_offset);
    const int32_t offset = whole_offset + at - part_offset;
    if (a == b)
        return;
    places[a > b ? a : b].parent = a > b ? b : a;
    places[a > b ? a : b].offset = a > b ? offset : -offset;
}

static void tie_operands(const Cone *cone, Place *places, uint32_t index)
{
    const Term a = cone->nodes[index].term;
    const uint32_t *args = cone->nodes[index].args;
    if (op_is_predicate(a->op)) {
        if (!term_is_const(a->args[1]))
            tie(cone, places, args[0], args[1], 0);
    } else if (a->op == TERM_EXTRACT) {
        if (a->width > 1)
            tie(cone, places, args[0], index, -(int32_t)a->low);
    } else if (a->op == TERM_CONCAT) {
        tie(cone, places, args[1], index, 0);
        tie(cone, places, args[0], index, (int32_t)a->args[1]->width);
    } else if (a->width > 1 && a->op != TERM_CLZ && a->op != TERM_CTZ) {
        for (uint32_t i = a->op == TERM_ITE; i < (op_is_shift(a->op) ? 1 : a->count); i++)
            if (a->args[i]->width > 1)
                tie(cone, places, args[i], index, 0);
    }
}

static void mark_steering(const Cone *cone, Place *places)
{
    for (uint32_t i = cone->len; i-- > 0;) {
        const Term a = cone->nodes[i].term;
        if (op_is_shift(a->op))
            places[cone->nodes[i].args[1]].steers = true;
        const bool passes = a->width > 1 && a->op != TERM_CLZ && a->op != TERM_CTZ &&
                            !(a->op == TERM_EXTRACT && a->low > 0);
        for (uint32_t k = 0; places[i].steers && passes && k < a->count; k++)
            places[cone->nodes[i].args[k]].steers = true;
    }
}

typedef struct {
    uint64_t key;
    uint32_t bit;
} Ranked;

/* Merges the runs, one for each variable, that are in order already. */
static Ranked *sort_ranked(Arena *arena, Ranked *from, uint32_t count)
{
    Ranked *to = arena_take(arena, count * sizeof *to);
    for (uint32_t runs = 2; runs > 1;) {
        runs = 0;
        for (uint32_t start = 0, end; start < count; start = end, runs++) {
            uint32_t middle = start + 1;
            while (middle < count && from[middle - 1].key <= from[middle].key)
                middle++;
            for (end = middle + (middle < count);
                 end < count && from[end - 1].key <= from[end].key;)
                end++;
            for (uint32_t a = start, b = middle, k = start; k < end; k++)
                to[k] =
                    b == end || (a < middle && from[a].key <= from[b].key) ? from[a++] : from[b++];
        }
        Ranked *sorted = to;
        to = from;
        from = sorted;
    }
    return from;
}

const uint32_t *search_bit_order(Arena *arena, const Cone *cone, uint32_t count)
{
    Place *places = ARENA_ARRAY(arena, Place, cone->len);
    for (uint32_t i = 0; i < cone->len; i++) {
        places[i].parent = i;
        tie_operands(cone, places, i);
    }
    mark_steering(cone, places);
    Ranked *ranked = arena_take(arena, count * sizeof *ranked), *next = ranked;
    for (uint32_t i = 0; i < cone->len; i++) {
        const Term a = cone->nodes[i].term;
        if (a->op != TERM_VAR)
            continue;
        int32_t offset;
        const uint64_t group = find(places, i, &offset) + 1;
        const uint32_t first = (uint32_t)(next - ranked);
        for (unsigned bit = a->width; bit-- > 0;) {
            const bool on_top = a->width == 1 || (places[i].steers && bit < 7);
            const uint32_t depth =
                a->width == 1 ? 0 : (uint32_t)((1 << 30) - offset - (int32_t)bit);
            *next++ = (Ranked){(on_top ? 0 : group << 32) | depth, first + bit};
        }
    }
    ranked = sort_ranked(arena, ranked, count);
    uint32_t *order = arena_take(arena, count * sizeof *order);
    for (uint32_t i = 0; i < count; i++)
        order[i] = ranked[i].bit;
    return order;
}
