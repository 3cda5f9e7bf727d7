/* What a lemma should look at. It starts from what only one side computes, and a wider horizon
 * opens more of what lies below and takes more of the premises that speak of the same names. */
#include <stdlib.h>

#include "verify/align/expr.h"
#include "verify/align/graph.h"
#include "verify/refine/sweep.h"

enum { MAX_CANDIDATES = 48, MAX_TABLE_DEPTH = 4 };

typedef struct {
    Aligner *a;
    struct Graph *g;
    const Horizon *horizon;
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

static void see_terms(View *v, Scalar terms, uint8_t sides)
{
    Nodes leaves = {0};
    v->is_heavy |= graph_add_leaves(v->a, v->scratch, &leaves, terms);
    VEC_EACH (Node *, node, &leaves)
        see(v, *node, sides);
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
    const Nodes children = node_children(v->a, node, v->horizon->steps);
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

/* Whether it is a merge of which one of the last branches has chosen an arm. */
static bool is_chosen(const View *v, const Node *node)
{
    enum { LAST_STEPS = 6 };
    const Term condition = cell_merges_on(node->cell);
    const Lemmas *l = &v->a->parts->lemmas;
    for (unsigned i = 0; condition && v->horizon->depth && i < l->here.len; i++) {
        const Path *path = l->here.items[i];
        for (unsigned k = 0; path->parent && k < LAST_STEPS; k++, path = path->parent)
            if ((path->step->op == TERM_NOT ? path->step->args[0] : path->step) == condition)
                return true;
    }
    return false;
}

/* Whether it is a choice among values of which one is a constant, as a status is. */
static bool is_table(const Cell *cell, unsigned depth)
{
    if (!depth || !cell_merges_on(cell))
        return term_is_const(cell->base.bits) && cell->base.bits->width > 1;
    return is_table(cell->args[1], depth - 1) || is_table(cell->args[2], depth - 1);
}

/* Of a name that is no guard. */
static bool is_worth_opening(const View *v, const Node *node)
{
    if (node_is_lazy(node))
        return is_evident(node) ||
               (v->horizon->loads && !node_is_life(node) && !node_is_common(v->a, node));
    return !node_is_common(v->a, node) || is_chosen(v, node) ||
           (v->horizon->depth && is_table(node->cell, MAX_TABLE_DEPTH));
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
            node_is_flow(node) && (!node->cell->recipe.evaluate || v->horizon->depth);
        if (is_guard || is_term ? guards++ < 2 * v->horizon->own
                                : is_worth_opening(v, node) && own++ < v->horizon->own)
            open_node(v, node);
    }
}

static void open_below(View *v, bool all_loads)
{
    const Horizon *horizon = v->horizon;
    const unsigned most = v->opened + 16 + 12 * horizon->depth;
    for (unsigned level = 0, from = 0; level < horizon->depth + 6 * horizon->steps; level++) {
        const unsigned end = v->seen.len;
        for (unsigned i = from; i < end && v->opened < most; i++) {
            Node *node = v->seen.items[i];
            const bool is_step =
                node->cell && node->cell->recipe.evaluate && !node->cell->recipe.inst;
            if (node_is_lazy(node) ? all_loads && !node_is_life(node)
                                   : level < horizon->depth || is_step)
                open_node(v, node);
        }
        from = end;
    }
}

/* The newest is opened first, until all that is left is one that both sides have, or of one age. */
static void open_lives(View *v, unsigned most)
{
    for (unsigned i = 0; i < most && v->has_lives; i++) {
        Node *newest = NULL;
        unsigned count = 0;
        bool has_one_age = true;
        VEC_EACH (Node *, it, &v->seen) {
            Node *node = *it;
            if (!node_is_life(node) || !can_open(v, node))
                continue;
            count++;
            has_one_age &= !newest || node->cell->name->age == newest->cell->name->age;
            newest = !newest || node->cell->name->age > newest->cell->name->age ? node : newest;
        }
        if (!count || (count > 1 && has_one_age && v->horizon->depth < 4) ||
            (count < 2 && (!i || node_is_common(v->a, newest))))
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
    if (v->horizon->is_plain && (own->is_heavy || doubt))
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

/* Returns false if the focus has it already. */
static bool state(View *v, uint32_t index)
{
    const Premise *premise = &v->a->parts->lemmas.premises.items[index];
    Indexed *own = &v->g->premises.items[index];
    const void *fact = premise->fact ? (const void *)premise->fact : premise->defined;
    const bool is_new = own->taken != v->g->stamp && !ptrmap_get(&v->stated, fact);
    own->taken = v->g->stamp;
    if (!is_new)
        return false;
    if (lemma_is_under(&v->a->parts->lemmas, premise->path))
        ptrmap_put(v->scratch, &v->stated, fact, v);
    VEC_PUSH(v->scratch, &v->focus->premises, index);
    return true;
}

static void take(View *v, uint32_t index)
{
    const Premise *premise = &v->a->parts->lemmas.premises.items[index];
    const Indexed *own = &v->g->premises.items[index];
    const unsigned from = v->seen.len;
    if (!state(v, index))
        return;
    for (unsigned i = 0; i < own->leaves.len; i++) {
        v->free_steps = MAX_MENTIONS;
        if (v->horizon->hops)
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
                     (v->horizon->depth < 6 || lemma_is_under(l, l->premises.items[index].path));
            if (score > 0)
                VEC_PUSH(v->scratch, &candidates, (Candidate){index, score});
        }
    }
    v->a->e->smt->spent += met.len / 8;
    if (candidates.len)
        qsort(candidates.items, candidates.len, sizeof(Candidate), compare_candidates);
    const unsigned most = v->focus->premises.len + v->horizon->premises;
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
        for (unsigned i = from, most = v->opened + 4 * v->horizon->depth;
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

/* What the way here says of the conditions in view. A step is opened only as far as it has them. */
static void take_flow(View *v)
{
    const Steps steps = graph_steps_over(v->a, v->seen);
    unsigned from = 0;
    for (unsigned i = 0; i < steps.len && i < v->horizon->own; i++) {
        const Nodes leaves = v->g->premises.items[steps.items[i]].leaves;
        const bool is_new = state(v, steps.items[i]);
        for (unsigned k = 0; is_new && k < leaves.len; k++)
            see(v, leaves.items[k], 0);
    }
    for (unsigned most = v->opened + 8 * v->horizon->own; from < v->seen.len && v->opened < most;
         from++)
        if (v->seen.items[from]->is_linked && v->seen.items[from]->climbed == v->g->stamp)
            open_node(v, v->seen.items[from]);
}

/* A question about a guard alone is about its last step. */
static void see_last_step(View *v, Term given)
{
    const Path *path = path_find(v->a->e, given);
    for (; path && path->parent && v->seen.len < 2; path = path->parent)
        see_terms(v, (Scalar){path->step, NULL, NULL}, 3);
}

/* The count of a sweep's bytes is tied to the loop's counters by the first relations, and those to
 * the target's size by the others and by the loop's test. Such sums are hard beside any bounds, so
 * the narrow horizons take nothing else. Returns whether that is so. */
static bool take_sweep(View *v, const Cut *cut)
{
    const Node *count = ptrmap_get(&v->g->nodes, name_owner(v->a->e, cut->sweep->first.done));
    const bool is_sum = count && count->seen == v->g->stamp && !v->is_heavy;
    if (!is_sum && !(v->horizon->depth > 1 &&
                     lemma_is_under(&v->a->parts->lemmas, path_of(v->a->e, cut->start.guard))))
        return false;
    VEC_EACH (const Relation, relation, &cut->relations)
        for (uint32_t i = relation->premises[0]; i < relation->premises[1]; i++)
            if (v->horizon->hops || relation->kind == RELATION_BASED ||
                expr_has(relation->expr, cut->sweep->count))
                take(v, i);
    if (v->horizon->hops)
        take_last_steps(v, 3);
    for (unsigned i = 0; i < v->seen.len && v->opened < 2 * v->horizon->own; i++)
        if (!node_is_lazy(v->seen.items[i]))
            open_node(v, v->seen.items[i]);
    return is_sum && v->horizon->hops < 2;
}

static void take_repeated(View *v, Term given, unsigned depth)
{
    if (given->op != TERM_AND && (given->op == TERM_NOT ? given->args[0] : given)->count)
        v->shape = shape_of(given, 2), v->constant = constant_of(given, 3);
    if (take_same(v, term_not(v->a->e->ts, given)))
        return;
    for (unsigned i = 0; given->op == TERM_AND && depth && i < given->count; i++)
        take_repeated(v, given->args[i], depth - 1);
}

void focus_choose(Aligner *a, const Question *question, const Horizon *horizon, Focus *focus)
{
    a->graph = a->graph ? a->graph : ARENA_NEW(a->e->arena, struct Graph);
    graph_index_premises(a);
    a->graph->stamp++;
    View v = {a, a->graph, horizon, focus, .scratch = a->parts->lemmas.scratch};
    v.has_values = question->target;
    focus->steps = horizon->steps;
    focus->source_picks = horizon->picks;
    if (question->source)
        see_terms(&v, question->source->base, 1 << SOURCE);
    if (question->target)
        see_terms(&v, question->target->base, 1 << TARGET);
    const unsigned roots = v.seen.len;
    see_terms(&v, (Scalar){question->given, NULL, NULL}, question->target ? 0 : 3);
    if (question->ask == ASK_NEVER)
        see_last_step(&v, question->given);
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
    open_below(&v, horizon->loads && (has_own_load || horizon->steps));
    if (question->ask == ASK_DEFINED)
        take_same(&v, question->target);
    else if (question->ask == ASK_NOT_TRUE && question->target)
        take_same(&v, term_not(a->e->ts, question->target->base.bits));
    for (unsigned i = 0; cuts_made(a, i); i++)
        if (cuts_made(a, i)->sweep && take_sweep(&v, cuts_made(a, i)))
            return;
    take_repeated(&v, question->given, 3);
    if (!v.is_heavy && (question->ask == ASK_NEVER ? horizon->hops : horizon->hops > 1))
        take_last_steps(&v, 2 + horizon->depth);
    if (horizon->hops > 1)
        take_invariants(&v);
    for (unsigned hop = 0; hop < horizon->hops; hop++)
        take_premises(&v);
    for (unsigned hop = 0; hop < horizon->hops + (question->ask == ASK_NEVER); hop++)
        take_flow(&v);
    VEC_EACH (uint32_t, index, &a->lessons.premises)
        if (!horizon->is_plain || !v.g->premises.items[*index].is_heavy)
            state(&v, *index);
    VEC_EACH (Cell *, cell, &a->lessons.open)
        ptrmap_put(v.scratch, &focus->open, *cell, &v);
    open_lives(&v, horizon->own / 2 * (horizon->hops > 0));
}
