/* Queries with universal variables, by counterexample-guided instantiation. The formula implies
 * each of its instances, so if some instances cannot all hold then it is unsatisfiable. A model of
 * the instances is an answer only once no values of the universal variables falsify it. */
#include "smt/solver.h"

enum { MAX_ROUNDS = 24 };

typedef struct {
    Solver *solver;
    Term formula;
    TermList universal;
    IntMap is_universal;
    Model *model; /* the one under test */
} Search;

static Term instance(const Search *search, const Term *row)
{
    Terms *ts = search->solver->ts;
    const TermList universal = search->universal;
    Term *values = ARENA_ARRAY(&ts->arena, Term, universal.len);
    for (uint32_t i = 0; i < universal.len; i++)
        values[i] = row && row[i] ? row[i] : term_zero(ts, universal.items[i]->width);
    return term_substitute(ts, search->formula, universal.items, values, universal.len);
}

static Term fix_existential(void *context, Term old, const Term *args)
{
    Search *search = context;
    if (old->op == TERM_APPLY)
        return model_function(search->model, old, args);
    if (old->op == TERM_VAR && !ptrmap_get(&search->is_universal, old))
        return term_const(search->solver->ts, model_value(search->model, old));
    return NULL;
}

/* Looks for values of the universal variables that falsify the formula under the model. */
static SmtAnswer challenge(Search *search, Model *model)
{
    Terms *ts = search->solver->ts;
    search->model = model;
    const Term fixed = term_map(ts, search->formula, fix_existential, search);
    return solve_ground(search->solver, term_not(ts, fixed), EFFORT_FULL);
}

SmtAnswer solve_forall(Solver *solver, const SmtQuery *query)
{
    Terms *ts = solver->ts;
    Search search = {.solver = solver, .formula = query->formula, .universal = query->universal};
    const uint32_t count = query->universal.len;
    for (uint32_t i = 0; i < count; i++)
        ptrmap_put(&ts->arena, &search.is_universal, query->universal.items[i], ts);
    Term instances = query->candidate_count ? term_bool(ts, true) : instance(&search, NULL);
    for (unsigned i = 0; i < query->candidate_count; i++)
        instances = term_and(ts, instances, instance(&search, query->candidates + i * count));
    for (unsigned round = 0; round <= MAX_ROUNDS; round++) {
        const SmtAnswer guess =
            round < MAX_ROUNDS ? solve_ground(solver, instances, EFFORT_FULL)
                               : solve_by_z3(solver, search.formula, query->universal, NO_LIMIT);
        if (guess.status != SMT_SAT)
            return guess;
        const SmtAnswer reply = challenge(&search, guess.model);
        if (reply.status != SMT_SAT)
            return reply.status == SMT_UNSAT ? answer_after(reply.rung, guess) : reply;
        Term *row = ARENA_ARRAY(&ts->arena, Term, count);
        for (uint32_t i = 0; i < count; i++)
            row[i] = term_const(ts, model_value(reply.model, query->universal.items[i]));
        instances = term_and(ts, instances, instance(&search, row));
    }
    return answer_unknown(RUNG_QUANTIFIER, "the solver's model does not replay");
}
