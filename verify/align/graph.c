#include "verify/align/graph.h"

enum { MAX_LEAF_STEPS = 400 };

Node *graph_find(const Aligner *a, Term leaf)
{
    const Cell *cell = name_owner(a->e, leaf);
    return ptrmap_get(&a->graph->nodes, cell ? (const void *)cell : leaf);
}

static Node *node_of(Aligner *a, Term term)
{
    Cell *cell = name_owner(a->e, term);
    Node *node = graph_find(a, term);
    if (!node) {
        node = arena_copy(a->e->arena, &(Node){cell, .term = cell ? cell->base.bits : term},
                          sizeof *node);
        ptrmap_put(a->e->arena, &a->graph->nodes, cell ? (const void *)cell : term, node);
    }
    return node;
}

bool graph_add_leaves(Aligner *a, Arena *arena, Nodes *leaves, Scalar terms)
{
    Arena *scratch = a->parts->lemmas.scratch;
    TermVec pending = {0};
    IntMap seen = {0};
    bool is_heavy = false;
    VEC_PUSH(scratch, &pending, terms.bits);
    VEC_PUSH(scratch, &pending, terms.poison);
    VEC_PUSH(scratch, &pending, terms.object);
    for (unsigned at = 0; at < pending.len && seen.len < MAX_LEAF_STEPS; at++) {
        const Term term = pending.items[at];
        if (!term || term_is_const(term) || ptrmap_get(&seen, term))
            continue;
        ptrmap_put(scratch, &seen, term, a);
        const bool is_size = term->op == TERM_APPLY && !strcmp(term->function->name, "size");
        is_heavy |= is_size;
        for (unsigned i = 0; i < term->count; i++)
            VEC_PUSH(scratch, &pending, term->args[i]);
        const bool is_flag = (term->op == TERM_APPLY && term->width == 1) ||
                             (is_size && term_is_const(term->args[0]));
        Node *node = term->op == TERM_VAR || is_flag ? node_of(a, term) : NULL;
        if (node && !ptrmap_get(&seen, node)) {
            ptrmap_put(scratch, &seen, node, a);
            VEC_PUSH(arena, leaves, node);
        }
    }
    return is_heavy;
}

bool node_is_lazy(const Node *node)
{
    return node->cell && node->cell->name && node->cell->name->unfold;
}

Nodes node_children(Aligner *a, Node *node, bool steps)
{
    steps &= node_is_lazy(node);
    if (node->cell && !node->has_children[steps]) {
        node->has_children[steps] = true;
        graph_add_leaves(a, a->e->arena, &node->children[steps],
                         name_meaning(a->e, node->cell, steps));
    }
    return node->children[steps];
}

bool node_is_life(const Node *node)
{
    return node_is_lazy(node) && node->cell->name->object;
}

Nodes node_objects(Aligner *a, const Node *life)
{
    Nodes objects = {0};
    if (term_is_const(life->cell->name->object))
        VEC_PUSH(a->parts->lemmas.scratch, &objects, node_of(a, life->cell->name->object));
    graph_add_leaves(a, a->parts->lemmas.scratch, &objects,
                     (Scalar){life->cell->name->object, NULL, NULL});
    return objects;
}

const Path *node_path(const Aligner *a, const Node *node)
{
    const Path *path = path_find(a->e, node->term);
    return path && path->step != node->term ? path : NULL;
}

bool node_is_common(const Aligner *a, const Node *node)
{
    return !node->cell || !node->cell->name || match_is_shared(a, node->cell);
}

/* Whether it follows from the way that the run took, at least on some ways. */
static bool tells_way(const Cell *cell, unsigned depth)
{
    if (term_is_const(cell->base.bits))
        return true;
    if (!depth || !cell->count || cell->count > 3)
        return false;
    const Value *inst = cell->recipe.inst;
    if (cell->count == 3 && (!inst || inst->op == OP_SELECT))
        return cell->args[0]->base.bits->width == 1 &&
               (tells_way(cell->args[1], depth - 1) || tells_way(cell->args[2], depth - 1));
    bool all = inst && (inst->op == OP_ICMP || op_has(inst->op, TRAIT_CAST));
    for (unsigned i = 0; all && i < cell->count; i++)
        all = tells_way(cell->args[i], depth - 1);
    return all;
}

bool node_is_flow(const Node *node)
{
    const Cell *cell = node->cell;
    if (!cell || !cell->name || !cell->name->meaning.bits)
        return false;
    const Op op = cell->recipe.inst ? cell->recipe.inst->op : OP_SELECT;
    return !cell->recipe.evaluate ||
           (node->term->width == 1 && (op == OP_SELECT || op == OP_AND || op == OP_OR));
}

static void link_flow(Aligner *a, Nodes leaves)
{
    Arena *scratch = a->parts->lemmas.scratch;
    Nodes pending = {0};
    VEC_EACH (Node *, leaf, &leaves)
        VEC_PUSH(scratch, &pending, *leaf);
    while (pending.len) {
        Node *node = VEC_POP(&pending);
        if (node->is_linked || node_path(a, node) ||
            !(node_is_flow(node) || (node->cell && tells_way(node->cell, 4))))
            continue;
        node->is_linked = true;
        const Nodes children = node_children(a, node, false);
        for (unsigned i = 0; i < children.len; i++) {
            VEC_PUSH(a->e->arena, &children.items[i]->users, node);
            VEC_PUSH(scratch, &pending, children.items[i]);
        }
    }
}

Steps graph_steps_over(Aligner *a, Nodes nodes)
{
    enum { MAX_CLIMBED = 2000 };
    const Lemmas *l = &a->parts->lemmas;
    const uint32_t stamp = a->graph->stamp;
    Steps steps = {0};
    Nodes all = {0};
    VEC_EACH (Node *, node, &nodes)
        if ((*node)->climbed != stamp) {
            (*node)->climbed = stamp;
            VEC_PUSH(l->scratch, &all, *node);
        }
    for (unsigned i = 0; i < all.len && i < MAX_CLIMBED; i++) {
        const Node *node = all.items[i];
        VEC_EACH (const uint32_t, index, &node->steps)
            if (lemma_is_under(l, l->premises.items[*index].path))
                VEC_PUSH(l->scratch, &steps, *index);
        VEC_EACH (Node *const, user, &node->users)
            if ((*user)->climbed != stamp) {
                (*user)->climbed = stamp;
                VEC_PUSH(l->scratch, &all, *user);
            }
    }
    return steps;
}

static void mention(Aligner *a, uint32_t index, Nodes leaves)
{
    Arena *scratch = a->parts->lemmas.scratch;
    unsigned count = 0;
    Nodes level = {0};
    VEC_EACH (Node *, leaf, &leaves)
        VEC_PUSH(scratch, &level, *leaf);
    for (unsigned depth = 0; depth <= CONNECT_DEPTH; depth++) {
        Nodes next = {0};
        for (unsigned at = 0; at < level.len; at++) {
            Node *node = level.items[at];
            if ((node->premises.len && VEC_LAST(&node->premises) == index) ||
                ((depth || at >= MAX_MENTIONS) && count >= 2 * MAX_MENTIONS))
                continue;
            count++;
            VEC_PUSH(a->e->arena, &node->premises, index);
            const Nodes children = node_is_life(node) ? node_objects(a, node)
                                   : node_is_lazy(node) || node_path(a, node)
                                       ? (Nodes){0}
                                       : node_children(a, node, false);
            Nodes *into = node_is_flow(node) ? &level : &next;
            for (unsigned i = 0; i < children.len; i++)
                VEC_PUSH(scratch, into, children.items[i]);
        }
        level = next;
    }
}

void graph_index_premises(Aligner *a)
{
    Arena *arena = a->e->arena;
    struct Graph *g = a->graph;
    const Lemmas *l = &a->parts->lemmas;
    for (uint32_t i = g->premises.len; i < l->premises.len; i++) {
        const Premise *premise = &l->premises.items[i];
        Indexed own = {0};
        Scalar terms = premise->fact ? (Scalar){premise->fact, NULL, NULL} : premise->defined->base;
        if (term_is_const(terms.bits) && premise->fact)
            terms.bits = premise->path->step;
        own.is_heavy = graph_add_leaves(a, arena, &own.leaves, terms);
        VEC_PUSH(arena, &g->premises, own);
        mention(a, i, own.leaves);
        if (premise->fact == premise->path->step) {
            link_flow(a, own.leaves);
            VEC_EACH (Node *, leaf, &own.leaves)
                VEC_PUSH(arena, &(*leaf)->steps, i);
        }
        void **slot = intmap_slot(arena, &g->by_fact,
                                  (uintptr_t)(premise->fact ? premise->fact : NULL) +
                                      (uintptr_t)premise->defined);
        Node *same = *slot = *slot ? *slot : ARENA_NEW(arena, Node);
        VEC_PUSH(arena, &same->premises, i);
    }
}
