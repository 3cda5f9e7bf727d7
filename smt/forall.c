/* Queries with universal variables, by counterexample-guided instantiation. The formula implies
 * each of its instances, so if some instances cannot all hold then it is unsatisfiable. A model of
 * the instances is an answer only once no values of the universal variables falsify it. */
#include <assert.h>

#include "smt/rung.h"
#include "smt/search/search.h"

enum { MAX_ROUNDS = 48, MAX_SPLIT_DEPTH = 3, SOLVING_LIMIT = 200000 };

typedef struct {
    Solver *solver;
    Quantified q;
    Random random;
    TermVec unused; /* instances from the candidates, the best last */
    TermVec added;  /* those in use */
    Term instances; /* their conjunction */
    Model *model;   /* the one under test */
} Search;

static Term instance(Terms *ts, const SmtQuery *query, const Term *row)
{
    return term_substitute(ts, query->formula, query->universal.items, row, query->universal.len);
}

/* The rows of the query, without NULLs; at least one. */
static const Term *complete_rows(Terms *ts, const SmtQuery *query)
{
    const uint32_t count = query->universal.len, given = query->candidate_count * count;
    Term *rows = ARENA_ARRAY(&ts->arena, Term, given ? given : count);
    for (uint32_t i = 0; i < given || i < count; i++)
        rows[i] = given && query->candidates[i]
                      ? query->candidates[i]
                      : term_zero(ts, query->universal.items[i % count]->width);
    return rows;
}

/* Keeps only the universal variables that occur. */
static Quantified quantified_of(Terms *ts, const SmtQuery *query)
{
    Arena *arena = &ts->arena;
    Quantified q = {ts, .formula = query->formula};
    IntMap given = {0};
    for (uint32_t i = 0; i < query->universal.len; i++)
        ptrmap_put(arena, &given, query->universal.items[i], (void *)&query->universal.items[i]);
    const TermList terms = term_subterms(q.ts, &q.formula, 1);
    Term *universal = ARENA_ARRAY(arena, Term, query->universal.len);
    q.universal.items = universal;
    for (uint32_t i = 0; i < terms.len; i++) {
        const Term a = terms.items[i];
        bool open = a->op == TERM_VAR && ptrmap_get(&given, a);
        if (open) {
            universal[q.universal.len] = a;
            ptrmap_put(arena, &q.places, a, (void *)&universal[q.universal.len++]);
        }
        for (uint32_t k = 0; k < a->count; k++)
            open |= is_open(&q, a->args[k]);
        if (open)
            ptrmap_put(arena, &q.open, a, ts);
        if (open && a->op == TERM_EQ)
            VEC_PUSH(arena, &q.equations, a);
    }
    for (unsigned r = 0; r < query->candidate_count; r++) {
        Term *row = ARENA_ARRAY(arena, Term, q.universal.len);
        for (uint32_t i = 0; i < q.universal.len; i++) {
            const Term *place = ptrmap_get(&given, universal[i]);
            row[i] = query->candidates[r * query->universal.len + (place - query->universal.items)];
        }
        VEC_PUSH(arena, &q.rows, row);
    }
    return q;
}

static Term instance_of(const Quantified *q, const Term *row)
{
    return instance(q->ts, &(SmtQuery){.formula = q->formula, .universal = q->universal}, row);
}

static void add_instance(Search *search, Term added)
{
    VEC_PUSH(&search->q.ts->arena, &search->added, added);
    search->instances = term_and(search->q.ts, search->instances, added);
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
        *candidate = term_bool(search->q.ts, true);
    }
    return search->instances != before;
}

static Term fix_existential(void *context, Term old, const Term *args)
{
    Search *search = context;
    if (!is_open(&search->q, old))
        return term_const(search->q.ts, model_value(search->model, old));
    return old->op == TERM_APPLY ? model_function(search->model, old, args) : NULL;
}

/* Looks for values of the universal variables that falsify the formula under the model. */
static SmtAnswer challenge(Search *search, Model *model)
{
    const Quantified *q = &search->q;
    search->model = model;
    const Term fixed = term_map(q->ts, q->formula, fix_existential, search);
    return solve_ground(search->solver, term_not(q->ts, fixed), EFFORT_FULL);
}

static void learn(Search *search, Model *model, Model *reply, unsigned round)
{
    Quantified *q = &search->q;
    const Term *row =
        round % 2 ? NULL : search_row_by_climbing(q, search->instances, model, &search->random);
    if (row && !model_holds(model, instance_of(q, row))) {
        VEC_PUSH(&q->ts->arena, &q->rows, row);
    } else {
        for (uint32_t i = 0; i < q->universal.len; i++)
            model_set(model, q->universal.items[i], model_value(reply, q->universal.items[i]));
        row = search_row_by_solving(q, model, solver_allowance(search->solver, SOLVING_LIMIT));
    }
    add_instance(search, instance_of(q, row));
}

/* Early instances are often made idle by later ones, and only slow the proof. */
static SmtAnswer solve_needed(Search *search)
{
    Terms *ts = search->q.ts;
    const bool *needed = search_needed(ts, search->added.items, search->added.len);
    Term fewer = term_bool(ts, true);
    for (uint32_t i = 0; i < search->added.len; i++)
        fewer = needed[i] ? term_and(ts, fewer, search->added.items[i]) : fewer;
    const SmtAnswer answer = solve_ground(search->solver, fewer, EFFORT_FAIR);
    if (answer.status == SMT_UNSAT ||
        (answer.model && model_holds(answer.model, search->instances)))
        return answer;
    return solve_ground(search->solver, search->instances, EFFORT_FULL);
}

/* Unsat, or a model of the instances that is not known to fail a candidate. */
static SmtAnswer propose(Search *search)
{
    for (;;) {
        const SmtAnswer guess = solve_ground(search->solver, search->instances, EFFORT_QUICK);
        if (guess.status == SMT_UNSAT || !add_candidates(search, guess.model))
            return is_decided(guess) ? guess : solve_needed(search);
    }
}

/* Takes all values of the universal variables at once. A model is not replayed. */
static SmtAnswer eliminate(Solver *solver, const Quantified *q, unsigned round)
{
    if (round == MAX_ROUNDS)
        return solve_by_z3(solver, q->formula, q->universal, NO_LIMIT);
    static const uint64_t limits[MAX_ROUNDS] = {[3] = 2000, [16] = 40000, [40] = 250000};
    if (q->ts->plain || q->formula->traits & TRAIT_APPLY || !limits[round])
        return answer_open(RUNG_QUANTIFIER);
    return solve_forall_by_diagram(solver, q->formula, q->universal, limits[round]);
}

static SmtAnswer refine(Solver *solver, const Quantified *q)
{
    Search search = {solver, *q, .instances = term_bool(q->ts, true)};
    add_instance(&search, instance_of(q, q->rows.items[0]));
    for (uint32_t i = q->rows.len; i-- > 1;)
        VEC_PUSH(&q->ts->arena, &search.unused, instance_of(q, q->rows.items[i]));
    for (unsigned round = 0; round <= MAX_ROUNDS; round++) {
        SmtAnswer guess = eliminate(solver, q, round);
        if (!is_decided(guess))
            guess = propose(&search);
        if (guess.status != SMT_SAT)
            return guess;
        const SmtAnswer reply = challenge(&search, guess.model);
        if (reply.status != SMT_SAT)
            return reply.status == SMT_UNSAT ? answer_after(reply.rung, guess) : reply;
        learn(&search, guess.model, reply.model, round);
    }
    return answer_unknown(RUNG_QUANTIFIER, "too many choices to rule out");
}

static Term with_flag(Terms *ts, Term formula, Term flag, bool is_set)
{
    const Term value = term_bool(ts, is_set);
    return term_and(ts, term_eq(ts, flag, value), term_substitute(ts, formula, &flag, &value, 1));
}

/* By cases on flags, such as that an input is undef. One that is set often leaves the candidates an
 * easy win: a shift may go too far, or a test either way. One that is not takes variables along. */
static SmtAnswer by_flags(Solver *solver, SmtQuery query)
{
    enum { EASY = 3000, MOST_SPLIT = 4 };
    Terms *ts = solver->ts;
    const Quantified q = quantified_of(ts, &query);
    if (q.universal.len == 0)
        return solve_ground(solver, query.formula, EFFORT_FULL);
    const TermVec flags = search_flags(&q);
    Term instances = term_bool(ts, true);
    for (uint32_t i = 0; flags.len && i < q.rows.len; i++)
        instances = term_and(ts, instances, instance_of(&q, q.rows.items[i]));
    SmtAnswer answer = answer_unsat(RUNG_REWRITE);
    TermVec open = {0};
    VEC_EACH (Term, flag, &flags) {
        assert((*flag)->op == TERM_VAR && (*flag)->width == 1 && !is_open(&q, *flag));
        const SmtAnswer if_set = solve_case(solver, with_flag(ts, instances, *flag, true), EASY);
        if (if_set.status != SMT_UNSAT) {
            VEC_PUSH(&ts->arena, &open, *flag);
            continue;
        }
        answer = answer_either(answer, if_set);
        instances = with_flag(ts, instances, *flag, false);
        query.formula = with_flag(ts, query.formula, *flag, false);
    }
    if (open.len == flags.len && (!open.len || open.len > MOST_SPLIT))
        return refine(solver, &q);
    if (!open.len || open.len > MOST_SPLIT)
        return answer_either(answer, by_flags(solver, query));
    const Term formula = query.formula;
    for (unsigned is_set = 2; is_set-- > 0 && answer.status == SMT_UNSAT;) {
        query.formula = with_flag(ts, formula, open.items[0], is_set);
        answer = answer_either(answer, by_flags(solver, query));
    }
    return answer;
}

/* The disjuncts of `goal`, joined into groups that share no universal variable. */
static TermVec independent_groups(const Quantified *q, Term goal)
{
    Arena *arena = &q->ts->arena;
    const TermVec disjuncts = formula_disjuncts(q->ts, goal);
    uint32_t *groups = ARENA_ARRAY(arena, uint32_t, disjuncts.len);
    IntMap first_uses = {0};
    for (uint32_t i = 0; i < disjuncts.len; i++) {
        groups[i] = i;
        const TermList variables = term_variables(q->ts, &disjuncts.items[i], 1);
        for (uint32_t k = 0; k < variables.len; k++) {
            if (!is_open(q, variables.items[k]))
                continue;
            void **use = intmap_slot(arena, &first_uses, variables.items[k]->id);
            *use = *use ? *use : &groups[i];
            const uint32_t merged = *(const uint32_t *)*use;
            for (uint32_t n = 0; merged != i && n < i; n++)
                groups[n] = groups[n] == merged ? i : groups[n];
        }
    }
    TermVec joined = {0};
    for (uint32_t i = disjuncts.len; i-- > 0;) {
        if (groups[i] == i)
            VEC_PUSH(arena, &joined, disjuncts.items[i]);
        for (uint32_t n = 0; groups[i] == i && n < i; n++)
            if (groups[n] == i)
                VEC_LAST(&joined) = term_or(q->ts, VEC_LAST(&joined), disjuncts.items[n]);
    }
    return joined;
}

/* "For all" passes into a disjunction whose parts share no universal variable. Those that hold in
 * `hint`, which may be NULL, go first. */
static SmtAnswer split(Solver *solver, const SmtQuery *query, Term premises, Term goal, Model *hint,
                       unsigned depth)
{
    enum { MAX_TERMS = 5000 };
    Terms *ts = solver->ts;
    SmtQuery part = *query;
    part.formula = term_and(ts, premises, goal);
    const Quantified q = quantified_of(ts, &part);
    if (q.universal.len == 0)
        return solve_ground(solver, part.formula, EFFORT_FULL);
    if (solver_exhausted(solver))
        return answer_unknown(RUNG_QUANTIFIER, solver_exhausted(solver));
    if (depth == MAX_SPLIT_DEPTH || ts->plain || q.open.len > MAX_TERMS)
        return refine(solver, &q);
    const TermVec conjuncts = formula_goal_first(ts, goal);
    const TermVec groups = independent_groups(&q, conjuncts.items[0]);
    if (groups.len == 1)
        return by_flags(solver, part);
    premises =
        term_and(ts, premises, formula_conjunction(ts, conjuncts.items + 1, conjuncts.len - 1));
    SmtAnswer answer = answer_unsat(RUNG_REWRITE);
    TermVec order = {0};
    for (unsigned holds = 2; holds-- > 0;)
        for (uint32_t i = groups.len; i-- > 0;) {
            part.formula = groups.items[i];
            if ((hint && model_holds(hint, instance(ts, &part, query->candidates))) == holds)
                VEC_PUSH(&ts->arena, &order, part.formula);
        }
    for (uint32_t i = 0; i < order.len && answer.status != SMT_SAT; i++)
        answer =
            answer_either(answer, split(solver, query, premises, order.items[i], hint, depth + 1));
    return answer;
}

SmtAnswer solve_forall(Solver *solver, const SmtQuery *query)
{
    SmtQuery complete = *query;
    complete.candidates = complete_rows(solver->ts, query);
    complete.candidate_count += !query->candidate_count;
    const Term first = instance(solver->ts, query, complete.candidates);
    const SmtAnswer answer = solve_ground(solver, first, EFFORT_GLANCE);
    if (answer.status == SMT_UNSAT)
        return answer;
    return split(solver, &complete, term_bool(solver->ts, true), query->formula, answer.model, 0);
}
