#include "smt/bits/bdd.h"

#include <assert.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 1024, MAX_NODES = 1 << 21 };

/* ite(f, g, h) is `result`; or, if g and h are both false, bdd_forall of f is. */
typedef struct BddMemo {
    Bdd f, g, h, result;
} BddMemo;

static uint32_t hash_three(uint32_t a, uint32_t b, uint32_t c)
{
    return (
        uint32_t)((a * 0x9e3779b97f4a7c15U + b * 0xbf58476d1ce4e5b9U + c * 0x94d049bb133111ebU) >>
                  36);
}

static BddMemo *memo_for(const Bdds *bdds, Bdd f, Bdd g, Bdd h)
{
    return &bdds->memos[hash_three(f, g, h) & (bdds->cap - 1)];
}

static uint32_t *bucket_for(const Bdds *bdds, uint32_t level, Bdd high, Bdd low)
{
    return &bdds->buckets[hash_three(level, high, low) & (bdds->cap - 1)];
}

static void *zeroed(size_t size)
{
    return memset(heap_resize(NULL, size), 0, size);
}

static void grow(Bdds *bdds)
{
    const Bdds old = *bdds;
    bdds->cap = !old.cap ? FIRST_CAPACITY : old.cap < 1 << 16 ? 4 * old.cap : 2 * old.cap;
    bdds->nodes = heap_resize(old.nodes, bdds->cap * sizeof(BddNode));
    bdds->buckets = zeroed(bdds->cap * sizeof(uint32_t));
    bdds->memos = zeroed(bdds->cap * sizeof(BddMemo));
    for (uint32_t i = 1; i < old.len; i++) {
        BddNode *node = &bdds->nodes[i];
        uint32_t *bucket = bucket_for(bdds, node->level, node->high, node->low);
        node->next = *bucket;
        *bucket = i;
    }
    for (uint32_t i = 0; i < old.cap; i++)
        *memo_for(bdds, old.memos[i].f, old.memos[i].g, old.memos[i].h) = old.memos[i];
    free(old.buckets);
    free(old.memos);
}

void bdds_init(Bdds *bdds)
{
    *bdds = (Bdds){0};
    grow(bdds);
    bdds->nodes[bdds->len++] = (BddNode){.level = UINT32_MAX};
}

void bdds_release(Bdds *bdds)
{
    free(bdds->nodes);
    free(bdds->buckets);
    free(bdds->memos);
}

static inline Bdd make_node(Bdds *bdds, uint32_t level, Bdd high, Bdd low)
{
    if (high == low)
        return high;
    assert(level < bdd_level(bdds, high) && level < bdd_level(bdds, low));
    const Bdd flip = low & 1;
    high ^= flip;
    low ^= flip;
    if (bdds->len == bdds->cap)
        grow(bdds);
    uint32_t *bucket = bucket_for(bdds, level, high, low);
    for (uint32_t i = *bucket; i; i = bdds->nodes[i].next) {
        const BddNode *node = &bdds->nodes[i];
        if (node->level == level && node->high == high && node->low == low)
            return 2 * i + flip;
    }
    bdds->nodes[bdds->len] = (BddNode){level, high, low, *bucket};
    *bucket = bdds->len++;
    return 2 * *bucket + flip;
}

Bdd bdd_variable(Bdds *bdds, uint32_t level)
{
    return make_node(bdds, level, BDD_TRUE, BDD_FALSE);
}

static bool take_step(Bdds *bdds)
{
    return ++bdds->steps <= bdds->max_steps && bdds->len < MAX_NODES - BDD_MAX_LEVELS;
}

static Bdd ite_step(Bdds *bdds, Bdd f, Bdd g, Bdd h);

static inline Bdd ite(Bdds *bdds, Bdd f, Bdd g, Bdd h)
{
    if (f <= BDD_TRUE)
        return f ? g : h;
    if (g / 2 == f / 2)
        g = g == f;
    if (h / 2 == f / 2)
        h = h != f;
    if (g == h)
        return g;
    return (g | h) <= BDD_TRUE ? f ^ h : ite_step(bdds, f, g, h);
}

static Bdd ite_step(Bdds *bdds, Bdd f, Bdd g, Bdd h)
{
    if (f & 1)
        return ite_step(bdds, f ^ 1, h, g);
    const Bdd flip = h & 1;
    g ^= flip;
    h ^= flip;
    const BddMemo *memo = memo_for(bdds, f, g, h);
    if (memo->f == f && memo->g == g && memo->h == h)
        return memo->result ^ flip;
    if (!take_step(bdds))
        return BDD_FAILED;
    uint32_t top = bdd_level(bdds, f);
    top = bdd_level(bdds, g) < top ? bdd_level(bdds, g) : top;
    top = bdd_level(bdds, h) < top ? bdd_level(bdds, h) : top;
    Bdd branches[2];
    for (unsigned value = 0; value < 2; value++) {
        branches[value] = ite(bdds, bdd_branch(bdds, f, top, value),
                              bdd_branch(bdds, g, top, value), bdd_branch(bdds, h, top, value));
        if (branches[value] == BDD_FAILED)
            return BDD_FAILED;
    }
    const Bdd result = make_node(bdds, top, branches[1], branches[0]);
    *memo_for(bdds, f, g, h) = (BddMemo){f, g, h, result};
    return result ^ flip;
}

Bdd bdd_ite(Bdds *bdds, Bdd f, Bdd g, Bdd h)
{
    return ite(bdds, f, g, h);
}

Bdd bdd_forall(Bdds *bdds, Bdd f, const bool *bound)
{
    if (f <= BDD_TRUE)
        return f;
    const BddMemo *memo = memo_for(bdds, f, BDD_FALSE, BDD_FALSE);
    if (memo->f == f && memo->g == BDD_FALSE && memo->h == BDD_FALSE)
        return memo->result;
    if (!take_step(bdds))
        return BDD_FAILED;
    const uint32_t top = bdd_level(bdds, f);
    const Bdd low = bdd_forall(bdds, bdd_branch(bdds, f, top, false), bound);
    if (low == BDD_FAILED || (bound[top] && low == BDD_FALSE))
        return low;
    const Bdd high = bdd_forall(bdds, bdd_branch(bdds, f, top, true), bound);
    if (high == BDD_FAILED)
        return high;
    const Bdd result =
        bound[top] ? ite(bdds, high, low, BDD_FALSE) : make_node(bdds, top, high, low);
    if (result != BDD_FAILED)
        *memo_for(bdds, f, BDD_FALSE, BDD_FALSE) = (BddMemo){f, BDD_FALSE, BDD_FALSE, result};
    return result;
}
