/* The order in which the rungs are tried. A formula is cut into goals, and all of them are tried at
 * one effort before any at the next, so that a hard goal does not hide an easy counterexample.
 *
 * There is a goal for each result, lane and kind of fault. It keeps only the premises that share a
 * variable with it, and goals that differ only in their variables' names are proved once. */
#include <assert.h>

#include "smt/rewrite/propagate.h"
#include "smt/rung.h"

enum { MAX_GOALS = 2048 };

/* An attempt: a rung, what it may spend, and the formulas that it suits. */
typedef struct {
    Rung rung;
    uint64_t limit;
    unsigned only;   /* the formula must have one of these traits, if any are given */
    unsigned unless; /* and none of these */
    unsigned hiding; /* operations with these become variables first, and applications with them */
} Step;

static SmtAnswer by_z3(Solver *solver, Term formula, uint64_t limit)
{
    return solve_by_z3(solver, formula, (TermList){0}, limit);
}

enum { COSTLY = TRAIT_ARITHMETIC | TRAIT_FLOAT };

static SmtAnswer after_merging(Solver *solver, Term formula, bool by_bits, uint64_t limit)
{
    const Term merged = merge_equal_polynomials(solver, formula, by_bits, limit);
    if (merged == formula)
        return answer_open(RUNG_POLYNOMIAL);
    const SmtAnswer answer = solve_abstraction(solver, merged, COSTLY, solve_by_diagram, limit / 2);
    return answer.status == SMT_UNSAT ? answer_unsat(RUNG_POLYNOMIAL) : answer;
}

static SmtAnswer by_word_polynomials(Solver *solver, Term formula, uint64_t limit)
{
    return after_merging(solver, formula, false, limit);
}

static SmtAnswer by_bit_polynomials(Solver *solver, Term formula, uint64_t limit)
{
    return after_merging(solver, formula, true, limit);
}

/* The cases of a formula have been walked as part of it. */
static SmtAnswer by_walking_once(Solver *solver, Term formula, uint64_t limit)
{
    return solver->split.depth ? answer_open(RUNG_SAMPLE)
                               : solve_by_walking(solver, formula, limit);
}

static SmtAnswer by_order_once(Solver *solver, Term formula, uint64_t limit)
{
    return solver->split.depth ? answer_open(RUNG_ABSTRACT)
                               : solve_by_order(solver, formula, limit);
}

/* Each list is tried from the top. A rung may come again with a higher limit: what a failed attempt
 * wastes is then a fraction of what the next one spends. */

/* What costs about as much as building the formula did. */
static const Step glance[] = {
    {solve_by_enumeration, .limit = 12},
    {solve_by_diagram, .limit = 150, .hiding = COSTLY},
    {solve_by_enumeration, .limit = 200},
    {solve_by_normal_form, .limit = 1000, .only = TRAIT_ARITHMETIC | TRAIT_POPCOUNT},
    {solve_by_diagram, .limit = 300, .only = TRAIT_SCALE, .unless = TRAIT_PRODUCT | TRAIT_FLOAT,
     .hiding = TRAIT_APPLY},
    {solve_by_diagram, .limit = 600, .hiding = COSTLY},
    {by_walking_once, .limit = 150},
    {solve_by_few_operands, .limit = 4000000, .only = TRAIT_SHIFT, .unless = TRAIT_PRODUCT},
    {by_order_once, .limit = 3000, .hiding = COSTLY, .unless = TRAIT_SHIFT},
    {solve_by_condition, .limit = 6000},
    {by_word_polynomials, .limit = 1000, .unless = TRAIT_SHIFT},
    {0},
};

/* What costs less than starting Z3. */
static const Step quick[] = {
    {by_walking_once, .limit = 800},
    {by_order_once, .limit = 30000, .hiding = COSTLY},
    {solve_by_signs, .limit = 40000, .only = TRAIT_PRODUCT},
    {solve_by_clauses, .limit = 4000, .hiding = COSTLY},
    {solve_by_enumeration, .limit = 10000},
    {solve_by_operand, .limit = 400000},
    {solve_by_clauses, .limit = 10000, .only = TRAIT_SCALE, .unless = TRAIT_PRODUCT | TRAIT_FLOAT,
     .hiding = TRAIT_APPLY},
    {solve_by_diagram, .limit = 3000, .only = COSTLY, .unless = TRAIT_PRODUCT,
     .hiding = TRAIT_APPLY},
    {solve_by_diagram, .limit = 5000, .hiding = COSTLY},
    {0},
};

/* Linear arithmetic, longer searches, and at last every operation as a circuit. */
static const Step fair[] = {
    {solve_by_sampling, .limit = 1000},
    {solve_by_walking, .limit = 4000},
    {solve_by_order, .limit = 300000, .hiding = COSTLY},
    {by_bit_polynomials, .limit = 200000, .only = TRAIT_POPCOUNT},
    {solve_by_linear_integers, .limit = 200000, .only = TRAIT_ARITHMETIC, .hiding = TRAIT_FLOAT},
    {solve_by_clauses, .limit = 40000, .hiding = COSTLY},
    {solve_by_diagram, .limit = 200000, .unless = COSTLY | TRAIT_SHIFT | TRAIT_APPLY},
    {solve_by_linear_integers, .limit = 400000, .only = TRAIT_APPLY,
     .unless = COSTLY | TRAIT_SHIFT},
    {solve_by_enumeration, .limit = 400000},
    {solve_by_clauses, .limit = 400000, .only = TRAIT_FLOAT, .hiding = TRAIT_FLOAT},
    {solve_by_signs, .limit = NO_LIMIT, .only = TRAIT_PRODUCT},
    {solve_by_clauses, .limit = 400000, .hiding = TRAIT_APPLY},
    {0},
};

/* Z3's nonlinear arithmetic and its own theories, by turns. */
static const Step full[] = {
    {solve_by_nonlinear_integers, .limit = 800000, .only = TRAIT_ARITHMETIC, .hiding = TRAIT_FLOAT},
    {solve_by_enumeration, .limit = 4000000},
    {solve_by_exhaustion, .limit = NO_LIMIT, .only = TRAIT_FLOAT},
    {by_z3, .limit = 2000000, .only = TRAIT_ARITHMETIC, .unless = TRAIT_FLOAT},
    {solve_by_nonlinear_integers, .limit = 6000000, .only = TRAIT_ARITHMETIC,
     .hiding = TRAIT_FLOAT},
    {solve_by_exhaustion, .limit = NO_LIMIT, .unless = TRAIT_FLOAT},
    {by_z3, .limit = NO_LIMIT},
    {0},
};

static const Step *const steps[] = {
    [EFFORT_GLANCE] = glance, [EFFORT_QUICK] = quick, [EFFORT_FAIR] = fair, [EFFORT_FULL] = full};

static bool suits(const Step *step, Term formula)
{
    return (!step->only || formula->traits & step->only) && !(formula->traits & step->unless);
}

static bool must_stop(const Solver *solver)
{
    return solver_exhausted(solver) ||
           (solver->split.depth && solver->options->spent >= solver->split.ceiling);
}

static SmtAnswer climb(Solver *solver, Term formula, Effort effort)
{
    assert(!term_is_const(formula));
    SmtAnswer answer = answer_open(RUNG_REWRITE);
    for (const Step *step = steps[effort]; step->rung && !is_decided(answer); step++) {
        if (!suits(step, formula) || must_stop(solver))
            continue;
        answer = step->hiding
                     ? solve_abstraction(solver, formula, step->hiding, step->rung, step->limit)
                     : step->rung(solver, formula, step->limit);
        assert((answer.status == SMT_SAT) == (answer.model != NULL));
    }
    return answer;
}

/* What is known of the formulas of one shape. */
typedef struct {
    SmtAnswer answer; /* never sat: a model would name the variables of just one */
    Effort next;      /* the least effort that has not been made */
} History;

static SmtAnswer decide_connected(Solver *solver, Term formula, Effort effort)
{
    Arena *arena = &solver->ts->arena;
    void **slot = map_slot(arena, &solver->histories, formula_shape(solver->ts, formula));
    if (!*slot)
        *slot = arena_copy(arena, &(History){answer_open(RUNG_REWRITE), 0}, sizeof(History));
    History *history = *slot;
    for (; history->next <= effort && !is_decided(history->answer); history->next++) {
        const SmtAnswer answer = climb(solver, formula, history->next);
        if (answer.status == SMT_SAT || (!is_decided(answer) && must_stop(solver)))
            return answer;
        history->answer = answer;
    }
    return history->answer;
}

static SmtAnswer decide_components(Solver *solver, Term formula, Effort effort)
{
    Terms *ts = solver->ts;
    if (term_is_const(formula))
        return term_is_true(formula) ? answer_replay(RUNG_REWRITE, model_new(ts), formula)
                                     : answer_unsat(RUNG_REWRITE);
    const TermVec components = formula_components(ts, formula);
    SmtAnswer all = {.status = SMT_SAT, .model = model_new(ts)};
    VEC_EACH (Term, component, &components) {
        const SmtAnswer answer = term_is_const(*component)
                                     ? decide_components(solver, *component, effort)
                                     : decide_connected(solver, *component, effort);
        if (answer.status == SMT_UNSAT)
            return answer;
        if (answer.status == SMT_SAT && all.model)
            model_merge(all.model, answer.model);
        all = answer.status == SMT_SAT ? answer_after(answer.rung, all) : answer;
    }
    return all;
}

SmtAnswer solve_goal(Solver *solver, Term formula, Effort effort)
{
    if (term_is_false(formula))
        return answer_unsat(RUNG_REWRITE);
    if (must_stop(solver))
        return answer_open(RUNG_REWRITE);

    Eliminated eliminated = {0};
    const Term simpler = formula_propagate(solver->ts, formula, &eliminated);
    solver->options->spent += 4;
    const SmtAnswer answer = decide_components(solver, simpler, effort);
    if (answer.status != SMT_SAT)
        return answer;
    eliminated_restore(&eliminated, answer.model);
    return answer_replay(answer.rung, answer.model, formula);
}

/* Adds formulas whose disjunction is `premises and goal`. */
static void add_goals(Solver *solver, TermVec *goals, Term premises, Term goal, unsigned depth)
{
    Terms *ts = solver->ts;
    const TermVec conjuncts = formula_goal_first(ts, goal);
    const TermVec disjuncts = formula_disjuncts(ts, conjuncts.items[0]);
    if (disjuncts.len == 1 || depth == 0 || goals->len + disjuncts.len > MAX_GOALS ||
        solver_exhausted(solver)) {
        VEC_PUSH(&ts->arena, goals, term_and(ts, premises, goal));
        return;
    }
    premises =
        term_and(ts, premises, formula_conjunction(ts, conjuncts.items + 1, conjuncts.len - 1));
    for (uint32_t i = disjuncts.len; i-- > 0;)
        add_goals(solver, goals, premises, disjuncts.items[i], depth - 1);
}

/* Drops the goals that it proves. */
static SmtAnswer decide_goals(Solver *solver, TermVec *goals, Effort effort, SmtRung *highest)
{
    SmtAnswer answer = answer_unsat(*highest);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < goals->len && answer.status != SMT_SAT; i++) {
        const SmtAnswer next = solve_goal(solver, goals->items[i], effort);
        if (next.status != SMT_UNSAT)
            goals->items[kept++] = goals->items[i];
        else if (next.rung > *highest)
            *highest = next.rung;
        answer = answer_either(answer, next);
    }
    goals->len = kept;
    return answer;
}

SmtAnswer solve_ground(Solver *solver, Term formula, Effort effort)
{
    enum { GOAL_DEPTH = 4 };
    Terms *ts = solver->ts;
    if (term_is_const(formula))
        return decide_components(solver, formula, effort);
    SmtAnswer answer = solve_by_sampling(solver, formula, 0);
    if (is_decided(answer))
        return answer;
    if (ts->plain)
        return by_z3(solver, formula, NO_LIMIT);
    TermVec goals = {0};
    add_goals(solver, &goals, term_bool(ts, true), formula, GOAL_DEPTH);
    SmtRung highest = RUNG_REWRITE;
    for (Effort now = 0; now <= effort && !is_decided(answer); now++)
        answer = decide_goals(solver, &goals, now, &highest);
    if (answer.status == SMT_SAT)
        return answer_replay(answer.rung, answer.model, formula);
    const char *exhausted = is_decided(answer) ? NULL : solver_exhausted(solver);
    return exhausted ? answer_unknown(answer.rung, exhausted) : answer;
}
