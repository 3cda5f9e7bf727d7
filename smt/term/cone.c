/* Walks over terms, and substitution. */
#include "smt/term/cone.h"

#include <assert.h>
#include <stdlib.h>

static void clear_marks(Terms *ts)
{
    if (ts->mark_count < ts->count || ts->stamp == UINT32_MAX) {
        ts->mark_count = 2 * ts->count;
        const size_t size = ts->mark_count * sizeof(Mark);
        ts->marks = memset(heap_resize(ts->marks, size), 0, size);
        ts->stamp = 0;
    }
    ts->stamp++;
}

static bool is_marked(const Terms *ts, Term a)
{
    return ts->marks[a->id].stamp == ts->stamp;
}

typedef VEC(ConeNode) ConeNodes;

static void add_node(Terms *ts, Arena *arena, ConeNodes *nodes, Term a, bool is_leaf)
{
    uint32_t *args = is_leaf ? NULL : arena_take(arena, a->count * sizeof *args);
    for (uint32_t i = 0; args && i < a->count; i++)
        args[i] = ts->marks[a->args[i]->id].index;
    ts->marks[a->id] = (Mark){ts->stamp, nodes->len};
    VEC_PUSH(arena, nodes, (ConeNode){a, args});
}

/* Terms with ids up to `floor` are leaves: their `args` are NULL. Leaves every node marked. */
static Cone cone_above(Terms *ts, Arena *arena, const Term *roots, unsigned count, uint32_t floor)
{
    typedef struct {
        Term term;
        uint32_t next;
    } Frame;
    enum { USUAL = 64 };
    VEC(Frame) stack = {arena_take(arena, USUAL * sizeof(Frame)), 0, USUAL};
    ConeNodes nodes = {arena_take(arena, USUAL * sizeof(ConeNode)), 0, USUAL};
    uint32_t *indices = ARENA_ARRAY(arena, uint32_t, count);
    clear_marks(ts);
    for (unsigned i = 0; i < count; i++) {
        if (!is_marked(ts, roots[i]))
            VEC_PUSH(arena, &stack, (Frame){roots[i], 0});
        while (stack.len) {
            Frame *top = &VEC_LAST(&stack);
            const Term a = top->term;
            if (a->id <= floor || top->next == a->count) {
                add_node(ts, arena, &nodes, a, a->id <= floor || a->count == 0);
                stack.len--;
                continue;
            }
            const Term next = a->args[top->next++];
            if (!is_marked(ts, next))
                VEC_PUSH(arena, &stack, (Frame){next, 0});
        }
        indices[i] = ts->marks[roots[i]->id].index;
    }
    ts->work += nodes.len;
    return (Cone){nodes.items, nodes.len, indices};
}

Cone cone_of(Terms *ts, Arena *arena, const Term *roots, unsigned count)
{
    return cone_above(ts, arena, roots, count, 0);
}

/* Fills in each image that is NULL. */
static void map_cone(Terms *ts, Arena *arena, const Cone *cone, Term *images, TermMapper mapper,
                     void *context)
{
    TermVec args = {0};
    for (uint32_t i = 0; i < cone->len; i++) {
        if (images[i])
            continue;
        const ConeNode *node = &cone->nodes[i];
        bool changed = false;
        args.len = 0;
        for (uint32_t k = 0; node->args && k < node->term->count; k++) {
            VEC_PUSH(arena, &args, images[node->args[k]]);
            changed |= args.items[k] != node->term->args[k];
        }
        if (mapper)
            images[i] = mapper(context, node->term, args.items);
        if (!images[i])
            images[i] = changed ? term_rebuild(ts, node->term, args.items) : node->term;
    }
}

Term term_map(Terms *ts, Term root, TermMapper mapper, void *context)
{
    Arena arena = {0};
    const Cone cone = cone_of(ts, &arena, &root, 1);
    Term *images = ARENA_ARRAY(&arena, Term, cone.len);
    map_cone(ts, &arena, &cone, images, mapper, context);
    const Term image = images[cone.len - 1];
    arena_release(&arena);
    return image;
}

void term_substitute_all(Terms *ts, Term *terms, unsigned term_count, const Term *from,
                         const Term *to, unsigned count)
{
    if (count == 0)
        return;
    uint32_t oldest = UINT32_MAX;
    for (unsigned i = 0; i < count; i++)
        oldest = from[i]->id < oldest ? from[i]->id : oldest;
    Arena arena = {0};
    const Cone cone = cone_above(ts, &arena, terms, term_count, oldest);
    Term *images = ARENA_ARRAY(&arena, Term, cone.len);
    for (unsigned i = 0; i < count; i++) {
        assert(from[i]->width == to[i]->width);
        if (is_marked(ts, from[i]))
            images[ts->marks[from[i]->id].index] = to[i];
    }
    map_cone(ts, &arena, &cone, images, NULL, NULL);
    for (unsigned i = 0; i < term_count; i++)
        terms[i] = images[cone.roots[i]];
    arena_release(&arena);
}

Term term_substitute(Terms *ts, Term a, const Term *from, const Term *to, unsigned count)
{
    term_substitute_all(ts, &a, 1, from, to, count);
    return a;
}

static int by_age(const void *left, const void *right)
{
    const uint32_t a = (*(const Term *)left)->id, b = (*(const Term *)right)->id;
    return (a > b) - (a < b);
}

static TermList collect(Terms *ts, const Term *terms, unsigned count, bool variables_only)
{
    Arena arena = {0};
    const Cone cone = cone_of(ts, &arena, terms, count);
    TermVec found = {0};
    for (uint32_t i = 0; i < cone.len; i++)
        if (!variables_only || cone.nodes[i].term->op == TERM_VAR)
            VEC_PUSH(&ts->arena, &found, cone.nodes[i].term);
    arena_release(&arena);
    if (found.len)
        qsort(found.items, found.len, sizeof(Term), by_age);
    return (TermList){found.items, found.len};
}

TermList term_variables(Terms *ts, const Term *terms, unsigned count)
{
    return collect(ts, terms, count, true);
}

TermList term_subterms(Terms *ts, const Term *terms, unsigned count)
{
    return collect(ts, terms, count, false);
}
