/* What a lemma should look at. It starts from what only one side computes, and each further attempt
 * opens more of what lies below and takes more of the premises that speak of the same names. */
#include <stdlib.h>

#include "verify/align/graph.h"
#include "verify/semantics/memory/history.h"

enum { MAX_CANDIDATES = 48 };

typedef struct {
    unsigned own;      /* how many names that one side alone has may be opened */
    unsigned depth;    /* how many levels below those */
    unsigned premises; /* in each of `hops` rounds */
    unsigned hops;
    bool loads, steps, picks;
    uint32_t budget;
} Attempt;

static const Attempt attempts[] = {
    {24, 0, 0, 0, false, false, false, 20000},    {24, 0, 5, 1, false, false, false, 20000},
    {32, 1, 8, 1, true, false, false, 30000},     {32, 1, 8, 2, true, true, false, 30000},
    {64, 3, 10, 2, true, false, false, 40000},    {32, 1, 8, 1, true, false, true, 40000},
    {128, 6, 14, 2, true, false, false, 80000},   {64, 4, 14, 2, true, true, false, 80000},
    {400, 10, 20, 3, true, false, false, 400000}, {4000, 2, 12, 2, true, false, false, 2000000},
};

typedef struct {
    Aligner *a;
    struct Graph *g;
    const Attempt *attempt;
    Focus *focus;
    Arena *scratch;
    Nodes seen;
    unsigned opened;
    uint32_t life;            /* the age of the first that was seen */
    uint64_t shape, constant; /* of what is asked */
    IntMap stated;            /* the facts that are known to hold here */
    unsigned free_steps;      /* that link_up may take through what node_is_flow */
    bool is_heavy, has_lives, has_values;
} View;

/* ---- Opening */

static void see(View *v, Node *node, uint8_t sides)
{
    if (node->seen != v->g->stamp) {
        node->seen = v->g->stamp;
        node->sides = 0;
        VEC_PUSH(v->scratch, &v->seen, node);
        const Nodes objects = node_is_life(node) ? node_objects(v->a, node) : (Nodes){0};
        v->life = node_is_life(node) && !v->has_lives ? node->cell->name->age : v->life;
        v->has_lives |= node_is_life(node);
        for (unsigned i = 0; i < objects.len; i++)
            see(v, objects.items[i], 0);
    }
    node->sides |= sides;
}

static bool can_open(const View *v, const Node *node)
{
    const Path *path = node_path(v->a, node);
    return node->opened != v->g->stamp && node->cell && node->cell->name &&
           !(path && lemma_is_under(&v->a->parts->lemmas, path));
}

static void open_node(View *v, Node *node)
{
    if (!can_open(v, node))
        return;
    node->opened = v->g->stamp;
    v->opened++;
    ptrmap_put(v->scratch, &v->focus->open, node->cell, v);
    const Nodes children = node_children(v->a, node, v->attempt->steps);
    for (unsigned i = 0; i < children.len; i++)
        see(v, children.items[i], node->sides);
}

/* Whether the node reaches one that is in view from one of `sides`. With `opens`, opens the way. */
static bool link_up(View *v, Node *node, unsigned depth, uint8_t sides, bool opens)
{
    if (!depth || node_is_lazy(node) || node_path(v->a, node))
        return false;
    const Nodes children = node_children(v->a, node, false);
    bool reaches = false;
    for (unsigned i = 0; i < children.len && i < MAX_MENTIONS; i++) {
        Node *child = children.items[i];
        reaches |=
            (child->seen == v->g->stamp && child->sides & sides) ||
            link_up(v, child, depth - (!node_is_flow(node) || !v->free_steps || !v->free_steps--),
                    sides, opens);
    }
    if (reaches && opens) {
        see(v, node, 0);
        open_node(v, node);
    }
    return reaches;
}

static bool is_evident(const Node *node)
{
    return !node->cell->name->address && !node_is_life(node);
}

/* Guards are opened up to one that is known to hold, and so is what only one side has. */
static void open_own(View *v, unsigned from)
{
    for (unsigned i = from, own = 0, guards = 0; i < v->seen.len; i++) {
        Node *node = v->seen.items[i];
        if (!can_open(v, node))
            continue;
        const bool is_guard = node_path(v->a, node);
        const bool is_term =
            node_is_flow(node) && (!node->cell->recipe.evaluate || v->attempt->depth);
        if (is_guard || is_term ? guards++ < 2 * v->attempt->own
            : node_is_lazy(node)
                ? (is_evident(node) ||
                   (v->attempt->loads && !node_is_life(node) && !node_is_common(v->a, node))) &&
                      own++ < v->attempt->own
                : (!node_is_common(v->a, node) || node->cell->tied) && own++ < v->attempt->own)
            open_node(v, node);
    }
}

static void open_below(View *v, bool all_loads)
{
    const Attempt *attempt = v->attempt;
    const unsigned most = v->opened + 16 + 12 * attempt->depth;
    for (unsigned level = 0, from = 0; level < attempt->depth + 6 * attempt->steps; level++) {
        const unsigned end = v->seen.len;
        for (unsigned i = from; i < end && v->opened < most; i++) {
            Node *node = v->seen.items[i];
            const bool is_step =
                node->cell && node->cell->recipe.evaluate && !node->cell->recipe.inst;
            if (node_is_lazy(node) ? all_loads && !node_is_life(node)
                                   : level < attempt->depth || is_step)
                open_node(v, node);
        }
        from = end;
    }
}

/* The newest is opened first, until one that both sides have is all that is left. */
static void open_lives(View *v, unsigned most)
{
    for (unsigned i = 0; i < most && v->has_lives; i++) {
        Node *newest = NULL;
        unsigned count = 0;
        VEC_EACH (Node *, it, &v->seen) {
            Node *node = *it;
            if (!node_is_life(node) || !can_open(v, node))
                continue;
            count++;
            newest = !newest || node->cell->name->age > newest->cell->name->age ? node : newest;
        }
        if (!count || (count < 2 && (!i || node_is_common(v->a, newest))))
            return;
        const unsigned from = v->seen.len;
        open_node(v, newest);
        open_own(v, from);
    }
}

/* ---- Premises */

typedef struct {
    uint32_t index;
    int score;
} Candidate;

static int compare_candidates(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;
    return a->score != b->score ? b->score - a->score : a->index < b->index ? 1 : -1;
}

/* How many steps of its guard are not known to hold, up to `most`. */
static unsigned doubtful_steps(const View *v, const Path *path, unsigned most)
{
    unsigned count = 0;
    for (; count < most && !lemma_is_under(&v->a->parts->lemmas, path); path = path->parent)
        count += path->step->op != TERM_NOT || path->step->args[0]->op != TERM_APPLY ? 1 : 3;
    return count;
}

/* Its operations near the top. */
static uint64_t shape_of(Term term, unsigned depth)
{
    term = term->op == TERM_NOT ? term->args[0] : term;
    if (term->op == TERM_ADD && term_is_const(term->args[1]))
        return shape_of(term->args[0], depth);
    uint64_t hash = term->op;
    for (unsigned i = 0; depth > 1 && i < term->count; i++)
        hash = hash_mix(hash, shape_of(term->args[i], depth - 1));
    return hash;
}

/* The size of a constant near its top, with the last bit rounded up; or 0. */
static uint64_t constant_of(Term term, unsigned depth)
{
    if (term_is_const(term) && term->width > 1 && term->width <= 64) {
        const uint64_t word = term->value.word, negated = -word & word_mask(term->width);
        return word < negated ? (word + 1) / 2 : negated / 2;
    }
    uint64_t found = 0;
    for (unsigned i = term->count; depth && !found && term->op != TERM_APPLY && i-- > 0;)
        found = constant_of(term->args[i], depth - 1);
    return found;
}

static int score_of(View *v, uint32_t index)
{
    enum { MOST_DOUBT = 8 };
    const Premise *premise = &v->a->parts->lemmas.premises.items[index];
    const Indexed *own = &v->g->premises.items[index];
    const unsigned doubt = doubtful_steps(v, premise->path, MOST_DOUBT);
    const Node *guard =
        doubt ? ptrmap_get(&v->g->nodes, name_owner(v->a->e, premise->path->guard)) : NULL;
    const bool is_in_view = guard && guard->seen == v->g->stamp;
    if (doubt && (premise->fact == premise->path->step || (doubt >= MOST_DOUBT && !is_in_view)))
        return 0;
    int score = 40 - (is_in_view ? 2 : doubt ? 6 + 2 * (int)doubt : 0);
    score -= premise->defined && !v->has_values ? 6 : 0;
    score += premise->fact == premise->path->step ? 5 : 0;
    score += premise->fact && shape_of(premise->fact, 2) == v->shape ? 8 : 0;
    score += premise->fact && v->constant && constant_of(premise->fact, 3) == v->constant ? 4 : 0;
    score -= own->is_heavy && !v->is_heavy ? 12 : 0;
    unsigned inside = 0;
    for (unsigned i = 0; i < own->leaves.len && i < MAX_MENTIONS; i++) {
        Node *leaf = own->leaves.items[i];
        const bool is_seen = leaf->seen == v->g->stamp;
        if (node_is_life(leaf) && !is_seen) {
            const int newer = (int)leaf->cell->name->age - (int)v->life;
            score += !v->has_lives ? -30 : newer > 0 ? 16 : 10;
            continue;
        }
        unsigned depth = 1;
        v->free_steps = MAX_MENTIONS;
        while (!is_seen && depth <= CONNECT_DEPTH && !link_up(v, leaf, depth, 3, false))
            depth++;
        inside += is_seen && leaf->sides;
        score -= is_seen ? !leaf->sides : depth <= CONNECT_DEPTH ? (int)depth : 6;
    }
    score += inside > 2 ? 2 : (int)inside;
    return score > 1 ? score : 1;
}

static void take(View *v, uint32_t index)
{
    const Premise *premise = &v->a->parts->lemmas.premises.items[index];
    Indexed *own = &v->g->premises.items[index];
    const unsigned from = v->seen.len;
    const void *fact = premise->fact ? (const void *)premise->fact : premise->defined;
    const bool is_new = own->taken != v->g->stamp && !ptrmap_get(&v->stated, fact);
    own->taken = v->g->stamp;
    if (!is_new)
        return;
    if (lemma_is_under(&v->a->parts->lemmas, premise->path))
        ptrmap_put(v->scratch, &v->stated, fact, v);
    VEC_PUSH(v->scratch, &v->focus->premises, index);
    for (unsigned i = 0; i < own->leaves.len; i++) {
        v->free_steps = MAX_MENTIONS;
        if (v->attempt->hops)
            link_up(v, own->leaves.items[i], CONNECT_DEPTH, 3, true);
        see(v, own->leaves.items[i], 0);
    }
    if (!lemma_is_under(&v->a->parts->lemmas, premise->path)) {
        Nodes guard = {0};
        graph_add_leaves(v->a, v->scratch, &guard, (Scalar){premise->path->guard, NULL, NULL});
        VEC_EACH (Node *, node, &guard)
            see(v, *node, 0);
    }
    open_own(v, from);
}

static void take_premises(View *v)
{
    const Lemmas *l = &v->a->parts->lemmas;
    VEC(Candidate) candidates = {0};
    IntMap met = {0};
    VEC_EACH (Node *, it, &v->seen) {
        const Node *node = *it;
        for (unsigned i = node->premises.len, found = 0, tried = 0;
             i-- > 0 && found < MAX_CANDIDATES && tried++ < 8 * MAX_CANDIDATES;) {
            const uint32_t index = node->premises.items[i];
            void **slot = intmap_slot(v->scratch, &met, index + 1);
            if (*slot || v->g->premises.items[index].taken == v->g->stamp)
                continue;
            *slot = v;
            const int score = score_of(v, index);
            found += score > 0 &&
                     (v->attempt->depth < 6 || lemma_is_under(l, l->premises.items[index].path));
            if (score > 0)
                VEC_PUSH(v->scratch, &candidates, (Candidate){index, score});
        }
    }
    v->a->e->smt->spent += met.len / 8;
    if (candidates.len)
        qsort(candidates.items, candidates.len, sizeof(Candidate), compare_candidates);
    const unsigned most = v->focus->premises.len + v->attempt->premises;
    for (unsigned i = 0; i < candidates.len && v->focus->premises.len < most; i++)
        take(v, candidates.items[i].index);
    VEC_EACH (Node *, node, &v->seen)
        (*node)->sides |= (*node)->sides ? 0 : 1;
}

static bool sees_phi(const View *v, const Cut *cut)
{
    unsigned index = 0;
    for (const Value *phi = cut->visit ? cut->visit->loop->header->first : NULL;
         phi && phi->op == OP_PHI; phi = phi->next, index++) {
        const Cells cells = cut->visit->any[index];
        for (unsigned i = 0; i < cells.len; i++) {
            const Node *node = ptrmap_get(&v->g->nodes, cells.items[i]);
            if (node && node->seen == v->g->stamp)
                return true;
        }
    }
    return false;
}

/* The facts about a loop lean on each other, and on how the loop before it ended. */
static void take_invariants(View *v)
{
    unsigned count = 0;
    while (cuts_made(v->a, count))
        count++;
    while (count--) {
        const Cut *cut = cuts_made(v->a, count);
        const unsigned from = v->seen.len;
        if (cut->relations.len < 4 || !sees_phi(v, cut))
            continue;
        VEC_EACH (const Relation, relation, &cut->relations) {
            for (uint32_t i = relation->premises[0]; i < relation->premises[1]; i++) {
                take(v, i);
            }
        }
        for (unsigned i = from, most = v->opened + 4 * v->attempt->depth;
             i < v->seen.len && v->opened < most; i++)
            if (!node_is_lazy(v->seen.items[i]))
                open_node(v, v->seen.items[i]);
        open_own(v, from);
    }
}

/* The source may demand the very thing that is asked, elsewhere. */
static bool take_same(View *v, const void *fact)
{
    enum { MOST = 6, MOST_DOUBT = 200 };
    const Node *same = ptrmap_get(&v->g->by_fact, fact);
    const Lemmas *l = &v->a->parts->lemmas;
    VEC(Candidate) candidates = {0};
    for (unsigned i = 0; same && i < same->premises.len; i++) {
        const uint32_t index = same->premises.items[i];
        const Premise *premise = &l->premises.items[index];
        const unsigned doubt = doubtful_steps(v, premise->path, MOST_DOUBT);
        if (premise->fact != premise->path->step || !doubt)
            VEC_PUSH(v->scratch, &candidates, (Candidate){index, -(int)doubt});
    }
    if (candidates.len)
        qsort(candidates.items, candidates.len, sizeof(Candidate), compare_candidates);
    for (unsigned i = 0; i < candidates.len && i < MOST && (!i || candidates.items[0].score); i++) {
        take(v, candidates.items[i].index);
    }
    return candidates.len;
}

/* The last branches on the way here. Calls that may not return are passed over. */
static void take_last_steps(View *v, unsigned most)
{
    const Lemmas *l = &v->a->parts->lemmas;
    VEC_EACH (const Path *const, here, &l->here) {
        unsigned count = 0, passed = 0;
        for (const Path *path = *here; path->parent && count < most && passed++ < 8 * most;
             path = path->parent) {
            const Term step = path->step->op == TERM_NOT ? path->step->args[0] : path->step;
            const Node *same =
                step->op == TERM_APPLY ? NULL : ptrmap_get(&v->g->by_fact, path->step);
            for (unsigned i = 0; same && i < same->premises.len; i++)
                if (l->premises.items[same->premises.items[i]].path == path)
                    take(v, same->premises.items[i]);
            count += same != NULL;
        }
    }
}

static void take_repeated(View *v, Term given, unsigned depth)
{
    if (given->op != TERM_AND && (given->op == TERM_NOT ? given->args[0] : given)->count)
        v->shape = shape_of(given, 2), v->constant = constant_of(given, 3);
    /* That an address is not null may follow from the bounds of its object. */
    v->is_heavy |=
        v->attempt->depth > 1 && given->op == TERM_EQ && given->args[0]->op == TERM_ADD &&
        given->args[0]->width == v->a->e->history->address_width && term_is_const(given->args[1]);
    if (take_same(v, term_not(v->a->e->ts, given)))
        return;
    for (unsigned i = 0; given->op == TERM_AND && depth && i < given->count; i++)
        take_repeated(v, given->args[i], depth - 1);
}

static void see_terms(View *v, Scalar terms, uint8_t sides)
{
    Nodes leaves = {0};
    v->is_heavy |= graph_add_leaves(v->a, v->scratch, &leaves, terms);
    VEC_EACH (Node *, node, &leaves)
        see(v, *node, sides);
}

/* Most hunches that are true are shown at once, and the false ones take every attempt. */
static unsigned attempts_for(const Aligner *a, const Question *question)
{
    if (!question->is_hunch)
        return COUNT_OF(attempts);
    const bool is_fact = question->ask == ASK_NOT_FALSE || question->ask == ASK_DEFINED;
    if (a->confidence >= EFFORT_SURE)
        return a->is_thorough && !is_fact ? a->confidence : EFFORT_LIKELY;
    const unsigned spared = a->is_thorough ? 0 : question->ask == ASK_NEVER ? 2 : 1;
    return a->confidence == EFFORT_LIKELY ? EFFORT_LIKELY - spared : a->confidence;
}

bool focus_on(void *aligner, const Question *question, unsigned index, Focus *focus)
{
    Aligner *a = aligner;
    if (index >= attempts_for(a, question))
        return false;
    a->graph = a->graph ? a->graph : ARENA_NEW(a->e->arena, struct Graph);
    graph_index_premises(a);
    a->graph->stamp++;
    View v = {a, a->graph, &attempts[index], focus, .scratch = a->parts->lemmas.scratch};
    v.has_values = question->target;
    focus->steps = v.attempt->steps;
    focus->source_picks = v.attempt->picks;
    focus->budget = v.attempt->budget;
    if (question->source)
        see_terms(&v, question->source->base, 1 << SOURCE);
    if (question->target)
        see_terms(&v, question->target->base, 1 << TARGET);
    const unsigned roots = v.seen.len;
    see_terms(&v, (Scalar){question->given, NULL, NULL}, question->target ? 0 : 3);
    for (unsigned i = 0; question->may_choose && i < roots; i++)
        open_node(&v, v.seen.items[i]);
    open_own(&v, 0);

    bool has_own_load = false;
    for (unsigned i = 0, end = v.seen.len; i < end; i++) {
        Node *node = v.seen.items[i];
        has_own_load |=
            node_is_lazy(node) && (node->opened == v.g->stamp || (i < roots && roots <= 2));
        if (question->source && node->sides && node->sides != 3)
            link_up(&v, node, CONNECT_DEPTH, 3 & ~node->sides, true);
    }
    open_below(&v, v.attempt->loads && (has_own_load || v.attempt->steps));
    if (question->ask == ASK_DEFINED)
        take_same(&v, question->target);
    else if (question->ask == ASK_NOT_TRUE && question->target)
        take_same(&v, term_not(a->e->ts, question->target->base.bits));
    take_repeated(&v, question->given, 3);
    if (!v.is_heavy && (question->ask == ASK_NEVER ? v.attempt->hops : v.attempt->hops > 1))
        take_last_steps(&v, 2 + v.attempt->depth);
    if (v.attempt->hops > 1)
        take_invariants(&v);
    for (unsigned hop = 0; hop < v.attempt->hops; hop++)
        take_premises(&v);
    open_lives(&v, v.attempt->own / 2 * (v.attempt->hops > 0));
    return true;
}
