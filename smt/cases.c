/* Case splits, on a term that makes operations costly only because it is not a constant. */
#include "smt/term/formula.h"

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

/* A variable under these operands that the premises leave few values, as a power of two has. */
static bool find_variable(Solver *solver, const TermVec *operands, Cases *cases)
{
    enum { MAX_TRIES = 6 };
    Terms *ts = solver->ts;
    const TermList variables = term_variables(ts, operands->items, operands->len);
    const TermVec conjuncts = formula_conjuncts(ts, cases->formula);
    cases->unknowns = variables.len;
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

bool cases_of_operand(Solver *solver, Term formula, Cases *cases)
{
    Terms *ts = solver->ts;
    *cases = (Cases){.formula = formula};
    if (!(formula->traits & (TRAIT_SHIFT | TRAIT_PRODUCT)))
        return false;
    const TermList terms = term_subterms(ts, &formula, 1);
    TermVec operands = {0};
    Term amount = NULL;
    for (uint32_t i = 0; i < terms.len; i++) {
        const Term a = terms.items[i];
        if (term_own_traits(a) & (TRAIT_SHIFT | TRAIT_PRODUCT))
            VEC_PUSH(&ts->arena, &operands, a->args[1]);
        if (term_own_traits(a) & TRAIT_PRODUCT && !op_is_division(a->op))
            VEC_PUSH(&ts->arena, &operands, a->args[0]);
        if (op_is_shift(a->op) && !term_is_const(a->args[1]) && a->width < MAX_CASES &&
            (!amount || a->args[1]->id < amount->id))
            amount = a->args[1];
    }
    if (find_variable(solver, &operands, cases))
        return true;
    if (!amount)
        return false;
    *cases = (Cases){formula, amount, .count = amount->width + 1, .unknowns = cases->unknowns};
    for (unsigned i = 0; i < amount->width; i++)
        VEC_PUSH(&ts->arena, &cases->values, term_uint(ts, amount->width, i));
    return true;
}

static bool is_signed_product(Term a)
{
    return term_own_traits(a) & TRAIT_PRODUCT &&
           (a->op == TERM_SDIV || a->op == TERM_SREM || a->op == TERM_SMUL_OVERFLOW);
}

static bool sign_is_given(Terms *ts, const TermVec *conjuncts, Term sign)
{
    VEC_EACH (Term, conjunct, conjuncts)
        if (*conjunct == sign || *conjunct == term_not(ts, sign))
            return true;
    return false;
}

bool cases_of_signs(Solver *solver, Term formula, Cases *cases)
{
    enum { MAX_SIGNS = 4 };
    Terms *ts = solver->ts;
    const TermList terms = term_subterms(ts, &formula, 1);
    TermVec products = {0};
    for (uint32_t i = 0; i < terms.len; i++)
        if (is_signed_product(terms.items[i]))
            VEC_PUSH(&ts->arena, &products, terms.items[i]);
    const TermList variables = term_variables(ts, products.items, products.len);
    const TermVec conjuncts = formula_conjuncts(ts, formula);
    *cases = (Cases){.formula = formula};
    for (uint32_t i = 0; i < variables.len; i++) {
        const Term sign = term_sign(ts, variables.items[i]);
        if (sign != variables.items[i] && !sign_is_given(ts, &conjuncts, sign))
            cases->subject = cases->subject ? term_concat(ts, sign, cases->subject) : sign;
    }

    if (!cases->subject || cases->subject->width > MAX_SIGNS)
        return false;
    for (; cases->count < 1U << cases->subject->width; cases->count++)
        VEC_PUSH(&ts->arena, &cases->values, term_uint(ts, cases->subject->width, cases->count));
    return true;
}

bool cases_of_condition(Solver *solver, Term formula, Cases *cases)
{
    Terms *ts = solver->ts;
    Arena arena = {0};
    const Cone cone = cone_of(ts, &arena, &formula, 1);
    unsigned *uses = ARENA_ARRAY(&arena, unsigned, cone.len), heaviest = 0;
    *cases = (Cases){.formula = formula, .count = 2};
    for (uint32_t i = 0; i < cone.len; i++) {
        const Term a = cone.nodes[i].term;
        for (uint32_t k = 0; k < a->count; k++)
            uses[cone.nodes[i].args[k]]++;
    }
    for (uint32_t i = 0; i < cone.len; i++) {
        const Term a = cone.nodes[i].term;
        if (a->op != TERM_ITE || a->width == 1)
            continue;
        /* A variable leaves no condition behind. */
        const unsigned weight = uses[cone.nodes[i].args[0]] * (a->args[0]->count ? 1 : 4);
        if (weight > heaviest) {
            heaviest = weight;
            cases->subject = a->args[0];
        }
    }
    arena_release(&arena);
    for (unsigned value = 0; value < 2; value++)
        VEC_PUSH(&ts->arena, &cases->values, term_bool(ts, value));
    return cases->subject;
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
