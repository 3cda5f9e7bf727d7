#include "verify/semantics/path.h"

#include "verify/semantics/names.h"

/* The jumps are those of a skew-binary list, so any ancestor is a logarithmic number away. */
static const Path *add(Encoder *e, Term guard, const Path *parent, Term step)
{
    Path *path = ARENA_NEW(e->arena, Path);
    *path = (Path){guard, step, parent, path, NULL, 0};
    if (parent) {
        const Path *far = parent->jump;
        path->joins = path_find(e, step) && parent->depth ? path : parent->joins;
        path->depth = parent->depth + 1;
        path->jump =
            parent->depth - far->depth == far->depth - far->jump->depth ? far->jump : parent;
    }
    ptrmap_put(e->arena, &e->paths->by_guard, guard, path);
    VEC_PUSH(e->arena, &e->paths->all, path);
    return path;
}

const Path *path_find(const Encoder *e, Term guard)
{
    return ptrmap_get(&e->paths->by_guard, guard);
}

const Path *path_of(Encoder *e, Term guard)
{
    const Path *path = path_find(e, guard);
    if (path)
        return path;
    return add(e, guard, term_is_true(guard) ? NULL : path_of(e, term_bool(e->ts, true)), guard);
}

Term path_narrow(Encoder *e, Term guard, Term step)
{
    const Path *parent = path_of(e, guard);
    const Term narrow = name_term(e, term_and(e->ts, guard, step));
    if (!path_find(e, narrow))
        add(e, narrow, parent, step);
    return narrow;
}

const Path *path_at_depth(const Path *path, unsigned depth)
{
    while (path->depth > depth)
        path = path->jump->depth >= depth ? path->jump : path->parent;
    return path;
}

const Path *path_common(const Path *a, const Path *b)
{
    a = path_at_depth(a, b->depth);
    b = path_at_depth(b, a->depth);
    while (a != b) {
        const bool leap = a->jump != b->jump;
        a = leap ? a->jump : a->parent;
        b = leap ? b->jump : b->parent;
    }
    return a;
}

static Term steps_from(Terms *ts, const Path *above, const Path *path)
{
    Term all = term_bool(ts, true);
    for (; path != above; path = path->parent)
        all = term_and(ts, path->step, all);
    return all;
}

Term path_either(Encoder *e, Term a, Term b)
{
    const Path *first = path_of(e, a), *second = path_of(e, b),
               *common = path_common(first, second);
    return path_narrow(
        e, common->guard,
        term_or(e->ts, steps_from(e->ts, common, first), steps_from(e->ts, common, second)));
}
