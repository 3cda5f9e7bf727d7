/* Every value of one input of up to 32 bits, such as a float. The input is cut into blocks, in each
 * of which a float has one sign and exponent. Other variables, such as the choice of a NaN, matter
 * in few blocks, and those go back to the ladder. */
#include "smt/rung.h"
#include "smt/search/search.h"
#include "smt/term/float.h"

enum { MOST_BITS = 32, BLOCK_BITS = 23, LEAST_BLOCK_COST = 4000, UNITS_PER_SECOND = 3000000 };

/* When the other variables may change a term, and its value when they may not. */
typedef struct {
    Term value, varies;
} Partial;

/* When they may change `and` or `or` through the operand `a`. */
static Term varies_through(Terms *ts, TermOp op, Partial a, Partial b)
{
    const Term lets_pass = op == TERM_AND ? b.value : term_not(ts, b.value);
    return term_and(ts, a.varies, term_or(ts, b.varies, lets_pass));
}

static Partial partial_of(Terms *ts, const ConeNode *node, const Partial *known, Term input)
{
    const Term a = node->term;
    if (a == input || term_is_const(a))
        return (Partial){a, term_bool(ts, false)};
    if (a->op == TERM_VAR || a->op == TERM_APPLY)
        return (Partial){term_zero(ts, a->width), term_bool(ts, true)};
    Partial x[3] = {0};
    Term values[3], varies = term_bool(ts, false);
    for (uint32_t i = 0; i < a->count; i++) {
        x[i] = known[node->args[i]];
        values[i] = x[i].value;
        varies = term_or(ts, varies, x[i].varies);
    }
    if (a->op == TERM_ITE) {
        varies = term_or(ts, x[0].varies, term_ite(ts, x[0].value, x[1].varies, x[2].varies));
        if (term_is_true(x[1].varies) || term_is_true(x[2].varies))
            return (Partial){values[term_is_true(x[1].varies) ? 2 : 1], varies};
    } else if (a->width == 1 && (a->op == TERM_AND || a->op == TERM_OR)) {
        const Term first = varies_through(ts, a->op, x[0], x[1]);
        varies = term_or(ts, first, varies_through(ts, a->op, x[1], x[0]));
    }
    return (Partial){term_rebuild(ts, a, values), varies};
}

/* The formula where no arithmetic gives a NaN, which leaves out all that follows their payloads; or
 * else that some does. */
static Term without_nans(Terms *ts, Term formula)
{
    const TermList terms = term_subterms(ts, &formula, 1);
    TermVec tests = {0}, results = {0};
    Term any = term_bool(ts, false);
    for (uint32_t i = 0; i < terms.len; i++) {
        const Term a = terms.items[i];
        if (!op_is_float(a->op) || a->op == TERM_TO_INT)
            continue;
        const Term is_nan = term_float_is(ts, a->format, CLASS_NAN, a);
        if (is_nan->op != TERM_NOT)
            continue;
        VEC_PUSH(&ts->arena, &tests, is_nan->args[0]);
        VEC_PUSH(&ts->arena, &results, term_bool(ts, true));
        any = term_or(ts, any, term_eq(ts, a, float_nan(ts, a->format)));
    }
    return term_or(ts, any, term_substitute(ts, formula, tests.items, results.items, tests.len));
}

Term formula_relax(Terms *ts, Term formula, Term input)
{
    formula = without_nans(ts, formula);
    Arena arena = {0};
    const Cone cone = cone_of(ts, &arena, &formula, 1);
    Partial *known = ARENA_ARRAY(&arena, Partial, cone.len);
    for (uint32_t i = 0; i < cone.len; i++)
        known[i] = partial_of(ts, &cone.nodes[i], known, input);
    const Partial root = known[cone.len - 1];
    arena_release(&arena);
    return term_or(ts, root.value, root.varies);
}

static SmtAnswer solve_block(Solver *solver, Term block, Term input, uint64_t limit)
{
    const Term relaxed = formula_relax(solver->ts, block, input);
    if (term_is_false(relaxed))
        return answer_unsat(RUNG_ENUMERATE);
    const SmtAnswer answer = solve_by_enumeration(solver, relaxed, limit);
    if (answer.status != SMT_SAT || model_holds(answer.model, block))
        return answer;
    return solve_goal(solver, block, EFFORT_FAIR);
}

SmtAnswer solve_by_exhaustion(Solver *solver, Term formula, uint64_t limit)
{
    Terms *ts = solver->ts;
    const Term input = search_main_input(ts, formula);
    if (!input || input->op != TERM_VAR || input->width <= BLOCK_BITS || input->width > MOST_BITS)
        return answer_open(RUNG_ENUMERATE);
    /* What cannot be finished is not begun, so that Z3 has the time. */
    const unsigned high = input->width - BLOCK_BITS;
    const double deadline = solver->options->deadline,
                 left = (deadline - smt_clock()) * UNITS_PER_SECOND;
    if (deadline > 0 && left < (double)limit)
        limit = left > 0 ? (uint64_t)left : 0;
    limit = solver_allowance(solver, limit) >> high;
    const Term low = term_var(ts, BLOCK_BITS, NULL);
    SmtAnswer answer =
        limit < LEAST_BLOCK_COST ? answer_open(RUNG_ENUMERATE) : answer_unsat(RUNG_ENUMERATE);
    for (unsigned i = 0; answer.status == SMT_UNSAT && i < 1U << high; i++) {
        const Term value = term_concat(ts, term_uint(ts, high, i), low);
        answer = solve_block(solver, term_substitute(ts, formula, &input, &value, 1), low, limit);
        if (answer.status == SMT_SAT) {
            model_set(answer.model, input, model_value(answer.model, value));
            return answer_replay(RUNG_ENUMERATE, answer.model, formula);
        }
    }
    return is_decided(answer) ? answer_unsat(RUNG_ENUMERATE) : answer_open(RUNG_ENUMERATE);
}
