/* The front door of the solver, and its accounts. */
#include <assert.h>

#include "smt/rung.h"
#include "support/clock.h"

double smt_clock(void)
{
    return clock_seconds();
}

const char *smt_rung_name(SmtRung rung)
{
#define AS_NAME(id, name) name,
    static const char *const names[] = {SMT_RUNGS(AS_NAME)};
#undef AS_NAME
    return names[rung];
}

/* Charges for the work on terms. */
static void settle(const Solver *solver)
{
    solver->options->spent += solver->ts->work / WORK_PER_UNIT;
    solver->ts->work %= WORK_PER_UNIT;
}

const char *smt_exhausted(const SmtOptions *options)
{
    if (options->out_of_memory)
        return "out of memory";
    if (options->budget && options->spent >= options->budget)
        return "out of budget";
    return options->deadline > 0 && smt_clock() >= options->deadline ? "timeout" : NULL;
}

const char *solver_exhausted(const Solver *solver)
{
    settle(solver);
    return smt_exhausted(solver->options);
}

uint64_t solver_allowance(const Solver *solver, uint64_t limit)
{
    settle(solver);
    const SmtOptions *options = solver->options;
    if (!options->budget)
        return limit;
    const uint64_t left = options->spent < options->budget ? options->budget - options->spent : 0;
    return left < limit ? left : limit;
}

SmtAnswer smt_solve(Terms *ts, const SmtQuery *query, SmtOptions *options)
{
    assert(query->formula->width == 1);
    Solver solver = {.ts = ts, .options = options};
    ts->work = 0;
    const SmtAnswer answer = query->universal.len && !term_is_const(query->formula)
                                 ? solve_forall(&solver, query)
                                 : solve_ground(&solver, query->formula, EFFORT_FULL);
    settle(&solver);
    assert(solver.split.depth == 0 && ts->depth == 0);
    assert(answer.status != SMT_UNKNOWN || answer.reason);
    if (options->dump_folder)
        smt_dump_query(&solver, query, answer.status);
    return answer;
}
