/* Local search, for formulas whose many premises chance alone would never meet together. Each lane
 * tries a small change to the best inputs so far, and the one that meets most conjuncts is kept. */
#include "smt/search/sample.h"

enum { MAX_EARLIER = 8 };

typedef struct {
    uint32_t index;
    Wide value;
    const ConeNode *earlier; /* the last application of the same function before this one */
} Leaf;

typedef struct {
    Sampler sampler;
    VEC(Leaf) leaves;
    Leaf **leaf_of;          /* by index */
    VEC(uint32_t) conjuncts; /* twice an index, plus one if the term should be false */
    Wide *best;              /* the value of every term under the best inputs */
} Walk;

static void prepare(Walk *walk, Terms *ts, Term formula)
{
    Rows *rows = &walk->sampler.rows;
    Arena *arena = &rows->arena;
    IntMap nodes = {0}, latest = {0};
    walk->best = ARENA_ARRAY(arena, Wide, rows->cone.len);
    walk->leaf_of = ARENA_ARRAY(arena, Leaf *, rows->cone.len);
    for (uint32_t i = 0; i < rows->cone.len; i++) {
        const ConeNode *node = &rows->cone.nodes[i];
        const Term a = node->term;
        if (a->width == 1)
            ptrmap_put(arena, &nodes, a, (void *)node);
        if (a->op == TERM_VAR || a->op == TERM_APPLY)
            VEC_PUSH(arena, &walk->leaves, (Leaf){i, wide_zero(arena, a->width), NULL});
        if (a->op == TERM_APPLY) {
            VEC_LAST(&walk->leaves).earlier = ptrmap_get(&latest, a->function);
            ptrmap_put(arena, &latest, a->function, (void *)node);
        }
    }
    VEC_EACH (Leaf, leaf, &walk->leaves)
        walk->leaf_of[leaf->index] = leaf;
    const TermVec conjuncts = formula_conjuncts(ts, formula);
    VEC_EACH (Term, it, &conjuncts) {
        const bool negated = (*it)->op == TERM_NOT;
        const ConeNode *node = ptrmap_get(&nodes, negated ? (*it)->args[0] : *it);
        if (node)
            VEC_PUSH(arena, &walk->conjuncts, 2 * (uint32_t)(node - rows->cone.nodes) + negated);
    }
}

/* A new value: of its own, or near what the leaf or another term has now. */
static Wide changed(Walk *walk, const Leaf *leaf, unsigned lane)
{
    Random *random = &walk->sampler.random;
    Rows *rows = &walk->sampler.rows;
    const unsigned width = leaf->value.width, kind = random_below(random, 8);
    if (kind == 0 || width == 1)
        return wide_xor(&rows->values, leaf->value,
                        wide_one_bit(&rows->values, width, random_below(random, width)));
    Wide near = kind == 1 ? leaf->value : (Wide){0};
    for (unsigned tries = 0; kind < 5 && near.width != width && tries < 6; tries++)
        near = walk->best[random_below(random, rows->cone.len)];
    if (near.width != width)
        return sampler_pick(&walk->sampler, random, width, lane);
    const int step = kind == 2 ? 0 : 1 << random_below(random, 5);
    return wide_add_small(&rows->values, near, random_one_in(random, 2) ? step : -step);
}

/* Where an earlier application has the same operands, this one has its result. */
static void agree_with_earlier(Walk *walk, const Leaf *leaf)
{
    Rows *rows = &walk->sampler.rows;
    const ConeNode *node = &rows->cone.nodes[leaf->index], *other = leaf->earlier;
    for (unsigned n = 0; other && n < MAX_EARLIER; n++) {
        const uint32_t index = (uint32_t)(other - rows->cone.nodes);
        for (unsigned lane = 0; lane < LANES; lane++) {
            uint32_t same = 0;
            while (same < node->term->count &&
                   rows->of[node->args[same]].word[lane] == rows->of[other->args[same]].word[lane])
                same++;
            if (same == node->term->count)
                rows_set(rows, leaf->index, lane, rows_get(rows, index, lane));
        }
        other = walk->leaf_of[index]->earlier;
    }
}

static void try_neighbours(Walk *walk, unsigned changes)
{
    Rows *rows = &walk->sampler.rows;
    Random *random = &walk->sampler.random;
    VEC_EACH (Leaf, leaf, &walk->leaves)
        for (unsigned lane = 0; lane < LANES; lane++)
            rows_set(rows, leaf->index, lane, leaf->value);
    for (unsigned lane = 1; lane < LANES; lane++) {
        for (unsigned n = 1 + random_below(random, changes); n > 0; n--) {
            const Leaf *leaf = &walk->leaves.items[random_below(random, walk->leaves.len)];
            rows_set(rows, leaf->index, lane, changed(walk, leaf, lane));
        }
    }
    for (uint32_t i = 0; i < rows->cone.len; i++) {
        if (walk->leaf_of[i])
            agree_with_earlier(walk, walk->leaf_of[i]);
        else if (rows->cone.nodes[i].term->count)
            rows_compute(rows, i);
    }
}

/* Of equal lanes the last, so that the walk drifts. Now and then one conjunct outweighs several. */
static unsigned best_lane(Walk *walk, unsigned round)
{
    const uint32_t favourite = random_below(&walk->sampler.random, walk->conjuncts.len);
    uint64_t scores[LANES] = {0};
    for (uint32_t i = 0; i < walk->conjuncts.len; i++) {
        const uint64_t *row = walk->sampler.rows.of[walk->conjuncts.items[i] / 2].word;
        const uint64_t negated = walk->conjuncts.items[i] & 1,
                       shift = i == favourite && round % 4 == 3;
        for (unsigned lane = 0; lane < LANES; lane++)
            scores[lane] += (row[lane] ^ negated) << 2 * shift;
    }
    unsigned best = 0;
    for (unsigned lane = 1; lane < LANES; lane++)
        best = scores[lane] >= scores[best] ? lane : best;
    return best;
}

static void keep_lane(Walk *walk, unsigned lane)
{
    Rows *rows = &walk->sampler.rows;
    for (uint32_t i = 0; i < rows->cone.len; i++)
        if (rows->cone.nodes[i].term->width <= 64)
            walk->best[i] = rows_get(rows, i, lane);
    VEC_EACH (Leaf, leaf, &walk->leaves)
        leaf->value = wide_copy(&rows->arena, rows_get(rows, leaf->index, lane));
    arena_reset(&rows->values);
}

Model *search_by_walking(Terms *ts, Term formula, uint64_t limit)
{
    Walk walk = {0};
    Rows *rows = &walk.sampler.rows;
    Model *model = NULL;
    if (sampler_init(&walk.sampler, ts, formula, limit))
        prepare(&walk, ts, formula);
    const uint64_t cost = 5 + (rows->cost + 2 * (uint64_t)walk.leaves.len) / 20;
    for (unsigned round = 0; walk.leaves.len && !model && (round + 1) * cost <= limit; round++) {
        terms_charge(ts, cost);
        try_neighbours(&walk, round < 2 && walk.leaves.len < 16 ? walk.leaves.len : 3);
        model = rows_first_model(rows, ts);
        keep_lane(&walk, best_lane(&walk, round));
    }
    rows_release(rows);
    return model;
}
