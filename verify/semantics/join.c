/* Each way climbs the tree of paths, the deepest first, and two that meet become one. */
#include "verify/semantics/join.h"

#include <stdlib.h>

#include "ir/cfg.h"
#include "verify/semantics/memory/history.h"
#include "verify/semantics/names.h"
#include "verify/semantics/path.h"

typedef struct {
    Way way;
    const Path *at;
    Term rest;  /* the way's guard, given that of `at` */
    Term first; /* follows from `rest`: the step from `at` */
    unsigned index;
} Climber;

/* The deepest first, and those at one place side by side. */
static int compare_climbers(const void *left, const void *right)
{
    const Climber *a = left, *b = right;
    const int64_t keys[] = {(int64_t)b->at->depth - a->at->depth,
                            (int64_t)a->at->guard->id - b->at->guard->id,
                            (int64_t)a->first->id - b->first->id, (int64_t)a->index - b->index};
    unsigned i = 0;
    while (i + 1 < COUNT_OF(keys) && !keys[i])
        i++;
    return (keys[i] > 0) - (keys[i] < 0);
}

static Way way_merge(Encoder *e, const Junction *junction, Term condition, Way a, Way b)
{
    Way way = b;
    way.state.memory = memory_merge(e, condition, a.state.memory, b.state.memory);
    way.state.calls = name_term(e, term_ite(e->ts, condition, a.state.calls, b.state.calls));
    way.state.escaped |= a.state.escaped;

    Cells *passed = ARENA_ARRAY(e->arena, Cells, junction->passed_count);
    for (unsigned i = 0; i < junction->passed_count; i++)
        passed[i] = cells_merge(e, condition, a.passed[i], b.passed[i]);
    way.passed = passed;
    if (a.carried == b.carried)
        return way;
    way.carried_count = a.carried_count < b.carried_count ? a.carried_count : b.carried_count;
    Cells *carried = ARENA_ARRAY(e->arena, Cells, way.carried_count);
    for (unsigned i = 0; i < way.carried_count; i++)
        if (a.carried[i].items && b.carried[i].items &&
            block_dominates(junction->carried[i]->block, junction->block))
            carried[i] = cells_merge(e, condition, a.carried[i], b.carried[i]);
    way.carried = carried;
    e->work += way.carried_count / 8;
    return way;
}

static void meet(Encoder *e, const Junction *junction, Climber *into, const Climber *other)
{
    Terms *ts = e->ts;
    const bool part_here = term_is_false(term_and(ts, other->first, into->first));
    const Term condition = name_term(e, part_here ? other->first : other->rest);
    into->way = condition->op == TERM_NOT
                    ? way_merge(e, junction, condition->args[0], into->way, other->way)
                    : way_merge(e, junction, condition, other->way, into->way);
    into->rest = name_term(e, term_or(ts, into->rest, other->rest));
    into->first = term_or(ts, into->first, other->first);
}

Way ways_join(Encoder *e, const Junction *junction, const Way *ways, unsigned count)
{
    if (count == 1)
        return ways[0];
    const Term always = term_bool(e->ts, true);
    Climber *all = ARENA_ARRAY(e->arena, Climber, count);
    for (unsigned i = 0; i < count; i++)
        all[i] = (Climber){ways[i], path_of(e, ways[i].state.guard), always, always, i};
    qsort(all, count, sizeof *all, compare_climbers);
    /* The first `active` are at `depth`, and those from `next` on are higher up. */
    unsigned active = 0, next = 0;
    for (unsigned depth = all[0].at->depth; encoder_step(e); depth--) {
        while (next < count && all[next].at->depth == depth)
            all[active++] = all[next++];
        qsort(all, active, sizeof *all, compare_climbers);
        unsigned kept = 1;
        for (unsigned i = 1; i < active; i++) {
            if (all[i].at == all[kept - 1].at)
                meet(e, junction, &all[kept - 1], &all[i]);
            else
                all[kept++] = all[i];
        }
        active = kept;
        if (active == 1 && next == count)
            break;
        for (Climber *c = all; c < all + active; c++) {
            c->first = c->at->step;
            c->rest = term_and(e->ts, c->first, c->rest);
            c->at = c->at->parent;
        }
    }
    for (unsigned i = 0; i < count; i++)
        if (all[0].way.state.escaped & ~ways[i].state.escaped & ~REACH_PUBLIC)
            approximate(e, WORLD_GAINS, ways[i].state.guard, "an escape on another path");
    all[0].way.state.guard = path_narrow(e, all[0].at->guard, all[0].rest);
    return all[0].way;
}
