/* Queries with universal variables, by counterexample-guided instantiation. The formula implies
 * each of its instances, so if some instances cannot all hold then it is unsatisfiable. A model of
 * the instances is an answer only once no values of the universal variables falsify it. */
#include "smt/formula.h"

enum { MAX_ROUNDS = 40, MAX_GUESSES = 200 };

typedef struct {
    Solver *solver;
    Terms *ts;
    SmtQuery query;
    IntMap open;    /* the subterms with a universal variable in them */
    TermVec closed; /* the others, oldest first */
    TermVec unused; /* instances from the candidates */
    Term instances;
    Model *model; /* the one under test */
} Search;

static Term instance(const Search *search, const Term *row)
{
    const TermList universal = search->query.universal;
    Term *values = ARENA_ARRAY(&search->ts->arena, Term, universal.len);
    for (uint32_t i = 0; i < universal.len; i++)
        values[i] = row && row[i] ? row[i] : term_zero(search->ts, universal.items[i]->width);
    return term_substitute(search->ts, search->query.formula, universal.items, values,
                           universal.len);
}

static void add_instance(Search *search, Term added)
{
    search->instances = term_and(search->ts, search->instances, added);
}

static void prepare(Search *search)
{
    Arena *arena = &search->ts->arena;
    const SmtQuery *query = &search->query;
    for (uint32_t i = 0; i < query->universal.len; i++)
        ptrmap_put(arena, &search->open, query->universal.items[i], search);
    const TermList terms = term_subterms(search->ts, &query->formula, 1);
    for (uint32_t i = 0; i < terms.len; i++) {
        const Term a = terms.items[i];
        for (uint32_t k = 0; k < a->count; k++)
            if (ptrmap_get(&search->open, a->args[k]))
                ptrmap_put(arena, &search->open, a, search);
        if (!ptrmap_get(&search->open, a) && !term_is_const(a))
            VEC_PUSH(arena, &search->closed, a);
    }
    for (unsigned i = query->candidate_count; i-- > 1;)
        VEC_PUSH(arena, &search->unused,
                 instance(search, query->candidates + i * query->universal.len));
}

/* Adds the first candidate that the model fails; or all that are left, if there is no model. */
static bool add_candidates(Search *search, Model *model)
{
    const Term before = search->instances;
    for (uint32_t i = search->unused.len; i-- > 0 && !(model && search->instances != before);) {
        Term *candidate = &search->unused.items[i];
        if (model && model_holds(model, *candidate))
            continue;
        add_instance(search, *candidate);
        *candidate = term_bool(search->ts, true);
    }
    return search->instances != before;
}

static Term fix_existential(void *context, Term old, const Term *args)
{
    Search *search = context;
    if (!ptrmap_get(&search->open, old))
        return term_const(search->ts, model_value(search->model, old));
    return old->op == TERM_APPLY ? model_function(search->model, old, args) : NULL;
}

/* Looks for values of the universal variables that falsify the formula under the model. */
static SmtAnswer challenge(Search *search, Model *model)
{
    search->model = model;
    const Term fixed = term_map(search->ts, search->query.formula, fix_existential, search);
    search->solver->options->spent += search->closed.len / 2;
    return solve_ground(search->solver, term_not(search->ts, fixed), EFFORT_FULL);
}

/* A constant refutes one model, but a term may refute them all. Puts in the row, one variable at a
 * time, any term of the formula with which the model is still refuted. */
static void generalize(Search *search, Term *row, unsigned round)
{
    const TermList universal = search->query.universal;
    Model *trial = model_new(search->ts);
    model_merge(trial, search->model);
    for (uint32_t i = 0; i < universal.len; i++)
        model_set(trial, universal.items[i], row[i]->value);
    unsigned guesses = 0;
    for (uint32_t i = 0; i < universal.len; i++) {
        Wide value = row[i]->value;
        for (uint32_t k = 0; k < search->closed.len && guesses < MAX_GUESSES; k++) {
            const Term guess =
                search->closed.items[round % 4 == 1 ? search->closed.len - 1 - k : k];
            if (guess->width != value.width)
                continue;
            guesses++;
            model_set(trial, universal.items[i], model_value(search->model, guess));
            if (!model_holds(trial, search->query.formula)) {
                row[i] = guess;
                value = model_value(search->model, guess);
                break;
            }
        }
        model_set(trial, universal.items[i], value);
    }
    search->solver->options->spent +=
        (uint64_t)guesses * (search->closed.len + search->open.len) / 16;
}

static void learn(Search *search, Model *reply, unsigned round)
{
    const TermList universal = search->query.universal;
    Term *row = ARENA_ARRAY(&search->ts->arena, Term, universal.len);
    for (uint32_t i = 0; i < universal.len; i++)
        row[i] = term_const(search->ts, model_value(reply, universal.items[i]));
    if (round % 2)
        generalize(search, row, round);
    add_instance(search, instance(search, row));
}

/* Unsat, or a model of the instances that is not known to fail a candidate. */
static SmtAnswer propose(Search *search, Effort effort)
{
    for (;;) {
        const SmtAnswer guess = solve_ground(search->solver, search->instances, effort);
        if (guess.status == SMT_UNSAT || !add_candidates(search, guess.model))
            return guess;
    }
}

/* Takes all values of the universal variables at once. A model is not replayed. */
static SmtAnswer eliminate(Search *search, unsigned round)
{
    const SmtQuery *query = &search->query;
    if (round == MAX_ROUNDS || round == MAX_ROUNDS / 4)
        return solve_by_z3(search->solver, query->formula, query->universal,
                           round == MAX_ROUNDS ? NO_LIMIT : 200000);
    if ((round != 1 && round != 6) || search->ts->plain || query->formula->traits & TRAIT_APPLY)
        return answer_open(RUNG_QUANTIFIER);
    return solve_forall_by_diagram(search->solver, query->formula, query->universal,
                                   round == 1 ? 3000 : 60000);
}

SmtAnswer solve_forall(Solver *solver, const SmtQuery *query)
{
    Search search = {.solver = solver, .ts = solver->ts, .query = *query};
    search.instances = instance(&search, query->candidate_count ? query->candidates : NULL);
    SmtAnswer guess = solve_ground(solver, search.instances, EFFORT_QUICK);
    if (guess.status == SMT_UNSAT)
        return guess;
    prepare(&search);
    const bool is_stale = add_candidates(&search, guess.model) || !is_decided(guess);
    for (unsigned round = 0; round <= MAX_ROUNDS; round++) {
        if (round > 0)
            guess = eliminate(&search, round);
        if (round ? !is_decided(guess) : is_stale)
            guess = propose(&search, EFFORT_FULL);
        if (guess.status != SMT_SAT)
            return guess;
        const SmtAnswer reply = challenge(&search, guess.model);
        if (reply.status != SMT_SAT)
            return reply.status == SMT_UNSAT ? answer_after(reply.rung, guess) : reply;
        learn(&search, reply.model, round);
    }
    return answer_unknown(RUNG_QUANTIFIER, "too many choices to rule out");
}
