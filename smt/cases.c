#include "smt/cases.h"

#include "smt/search/search.h"

enum { MAX_CASES = 260 };

/* The conjuncts that speak of this variable alone, and cheaply. */
static Term conditions_on(Terms *ts, const TermVec *conjuncts, Term variable)
{
    Term all = term_bool(ts, true);
    VEC_EACH (Term, conjunct, conjuncts) {
        if ((*conjunct)->traits & (TRAIT_APPLY | TRAIT_PRODUCT | TRAIT_FLOAT))
            continue;
        const TermList variables = term_variables(ts, conjunct, 1);
        if (variables.len == 1 && variables.items[0] == variable)
            all = term_and(ts, all, *conjunct);
    }
    return all;
}

/* One of the variables that the premises leave few values, as a power of two has. */
static bool find_variable(Solver *solver, TermList variables, Cases *cases)
{
    enum { MAX_TRIES = 6 };
    Terms *ts = solver->ts;
    const TermVec conjuncts = formula_conjuncts(ts, cases->formula);
    for (uint32_t i = 0; i < variables.len && i < MAX_TRIES; i++) {
        const Term variable = variables.items[i];
        const Term condition = conditions_on(ts, &conjuncts, variable);
        const unsigned most = 2 * variable->width + 2;
        if ((term_is_true(condition) && (variable->width > 2 || variables.len > MAX_TRIES)) ||
            most > MAX_CASES ||
            !diagram_list_values(solver, condition, variable, most, &cases->values))
            continue;
        cases->subject = variable;
        cases->count = cases->values.len;
        return true;
    }
    return false;
}

/* The values from 0 up. */
static void add_values(Terms *ts, Cases *cases, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        VEC_PUSH(&ts->arena, &cases->values, term_uint(ts, cases->subject->width, i));
}

bool cases_of_operand(Solver *solver, Term formula, Cases *cases)
{
    if (!(formula->traits & (TRAIT_SHIFT | TRAIT_PRODUCT)))
        return false;
    TermList variables;
    const Term amount = search_operands(solver->ts, formula, &variables);
    *cases = (Cases){formula, .unknowns = variables.len};
    if (find_variable(solver, variables, cases))
        return true;
    if (!amount || amount->width >= MAX_CASES)
        return false;
    *cases = (Cases){formula, amount, .count = amount->width + 1, .unknowns = variables.len};
    add_values(solver->ts, cases, amount->width);
    return true;
}

static bool cases_of_every_value(Terms *ts, Term formula, Term subject, Cases *cases)
{
    enum { MAX_WIDTH = 4 };
    if (!subject || subject->width > MAX_WIDTH)
        return false;
    *cases = (Cases){formula, subject, .count = 1U << subject->width};
    add_values(ts, cases, cases->count);
    return true;
}

bool cases_of_signs(Solver *solver, Term formula, Cases *cases)
{
    return cases_of_every_value(solver->ts, formula, search_signs(solver->ts, formula), cases);
}

bool cases_of_condition(Solver *solver, Term formula, Cases *cases)
{
    return cases_of_every_value(solver->ts, formula, search_condition(solver->ts, formula), cases);
}

typedef struct {
    Terms *ts;
    Term amount, width;
} TooFar;

static Term shift_out(void *context, Term old, const Term *args)
{
    const TooFar *far = context;
    if (!op_is_shift(old->op) || old->args[1] != far->amount)
        return NULL;
    return term_binary(far->ts, old->op, args[0], far->width);
}

Term cases_formula(Terms *ts, const Cases *cases, unsigned index)
{
    const Term subject = cases->subject;
    if (index == cases->values.len) {
        TooFar far = {ts, subject, term_uint(ts, subject->width, subject->width)};
        const Term premise = term_ule(ts, far.width, subject);
        return term_and(ts, premise, term_map(ts, cases->formula, shift_out, &far));
    }
    const Term value = cases->values.items[index], premise = term_eq(ts, subject, value);
    if (term_is_false(premise))
        return premise;
    return term_and(ts, premise, term_substitute(ts, cases->formula, &subject, &value, 1));
}

/* Gives up at the first case that stays open. */
static SmtAnswer solve_cases(Solver *solver, const Cases *cases, Effort effort, uint64_t limit)
{
    enum { MAX_DEPTH = 10 };
    const Split outer = solver->split;
    if (outer.depth == MAX_DEPTH)
        return answer_open(RUNG_REWRITE);
    const uint64_t ceiling = limit == NO_LIMIT ? limit : solver->options->spent + limit;
    solver->split.ceiling = outer.depth && outer.ceiling < ceiling ? outer.ceiling : ceiling;
    solver->split.depth++;
    SmtAnswer answer = answer_unsat(RUNG_REWRITE);
    for (unsigned i = 0; i < cases->count && answer.status == SMT_UNSAT; i++)
        answer =
            answer_either(answer, solve_goal(solver, cases_formula(solver->ts, cases, i), effort));
    solver->split = outer;
    return answer;
}

SmtAnswer solve_case(Solver *solver, Term formula, uint64_t limit)
{
    const Split outer = solver->split;
    solver->split.ceiling = solver->options->spent + limit;
    solver->split.depth++;
    const SmtAnswer answer = solve_ground(solver, formula, EFFORT_GLANCE);
    solver->split = outer;
    return answer;
}

static SmtAnswer solve_by(bool (*find)(Solver *, Term, Cases *), Solver *solver, Term formula,
                          uint64_t limit)
{
    enum { GLANCE_LIMIT = 40000 };
    const Effort effort = limit == NO_LIMIT      ? EFFORT_FAIR
                          : limit > GLANCE_LIMIT ? EFFORT_QUICK
                                                 : EFFORT_GLANCE;
    Cases cases;
    return find(solver, formula, &cases) ? solve_cases(solver, &cases, effort, limit)
                                         : answer_open(RUNG_REWRITE);
}

SmtAnswer solve_by_operand(Solver *solver, Term formula, uint64_t limit)
{
    return solve_by(cases_of_operand, solver, formula, limit);
}

SmtAnswer solve_by_condition(Solver *solver, Term formula, uint64_t limit)
{
    return solve_by(cases_of_condition, solver, formula, limit);
}

SmtAnswer solve_by_signs(Solver *solver, Term formula, uint64_t limit)
{
    if (solver->split.on_signs)
        return answer_open(RUNG_REWRITE);
    solver->split.on_signs = true;
    const SmtAnswer answer = solve_by(cases_of_signs, solver, formula, limit);
    solver->split.on_signs = false;
    return answer;
}

/* With so few unknowns, all their cases together cost less than one search. */
SmtAnswer solve_by_few_operands(Solver *solver, Term formula, uint64_t limit)
{
    Cases cases;
    if (!cases_of_operand(solver, formula, &cases) ||
        cases.unknowns > (solver->split.depth ? 1 : 2))
        return answer_open(RUNG_REWRITE);
    return solve_cases(solver, &cases, EFFORT_GLANCE, limit);
}
