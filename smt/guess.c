/* The search's models and orders, checked. */
#include "smt/rung.h"
#include "smt/search/search.h"

static SmtAnswer replayed(Model *model, Term formula)
{
    return model ? answer_replay(RUNG_SAMPLE, model, formula) : answer_open(RUNG_SAMPLE);
}

static uint64_t worth(const Solver *solver, uint64_t limit)
{
    return solver->options->expects_unsat ? limit / 32 : limit;
}

SmtAnswer solve_by_sampling(Solver *solver, Term formula, uint64_t limit)
{
    return replayed(search_by_sampling(solver->ts, formula, worth(solver, limit)), formula);
}

SmtAnswer solve_by_walking(Solver *solver, Term formula, uint64_t limit)
{
    enum { ONE_ROUND = 5 };
    limit = worth(solver, limit);
    return replayed(limit < ONE_ROUND ? NULL : search_by_walking(solver->ts, formula, limit),
                    formula);
}

const uint32_t *solver_order_bits(Arena *arena, const Cone *cone, uint32_t count)
{
    const uint32_t *order = search_bit_order(arena, cone, count);
    bool *seen = ARENA_ARRAY(arena, bool, count);
    for (uint32_t i = 0; i < count; i++) {
        if (order[i] >= count || seen[order[i]])
            return NULL;
        seen[order[i]] = true;
    }
    return order;
}
