/* What the rungs of the ladder share: the state of one query, and their entry points.
 * A rung says unsat only with a proof, and sat only with a model that has been replayed. */
#ifndef SMT_RUNG_H
#define SMT_RUNG_H

#include "smt/solve.h"
#include "smt/term/formula.h"

/* The case splits in progress. */
typedef struct {
    unsigned depth;
    uint64_t ceiling; /* they give up when this much has been spent */
    bool on_signs;
} Split;

typedef struct {
    Terms *ts;
    SmtOptions *options;
    Map histories; /* by the shapes of formulas: see smt/ladder.c */
    Split split;
} Solver;

/* How far up the ladder to go: for about 0.5 ms, 10 ms or 0.5 s a goal, or to the top. */
typedef enum { EFFORT_GLANCE, EFFORT_QUICK, EFFORT_FAIR, EFFORT_FULL } Effort;

/* As a limit on the cost of an attempt: all that the options allow. */
#define NO_LIMIT UINT64_MAX

static inline SmtAnswer answer_unsat(SmtRung rung)
{
    return (SmtAnswer){.status = SMT_UNSAT, .rung = rung};
}

static inline SmtAnswer answer_unknown(SmtRung rung, const char *reason)
{
    return (SmtAnswer){.status = SMT_UNKNOWN, .rung = rung, .reason = reason};
}

static inline SmtAnswer answer_open(SmtRung rung)
{
    return answer_unknown(rung, "no method decided it");
}

/* Sat if the model satisfies the formula; an abstraction's model may not. */
static inline SmtAnswer answer_replay(SmtRung rung, Model *model, Term formula)
{
    if (!model_holds(model, formula))
        return answer_unknown(rung, "the solver's model does not replay");
    return (SmtAnswer){.status = SMT_SAT, .rung = rung, .model = model};
}

static inline bool is_decided(SmtAnswer answer)
{
    return answer.status != SMT_UNKNOWN;
}

/* The answer, crediting `rung` if that is higher than its own. */
static inline SmtAnswer answer_after(SmtRung rung, SmtAnswer answer)
{
    answer.rung = rung > answer.rung ? rung : answer.rung;
    return answer;
}

/* The answer for a disjunction, from the one so far and the next. */
static inline SmtAnswer answer_either(SmtAnswer so_far, SmtAnswer next)
{
    if (next.status == SMT_SAT || (next.status == SMT_UNKNOWN && so_far.status == SMT_UNSAT))
        return next;
    return answer_after(next.rung, so_far);
}

/* NULL, or why no more work may be done. */
const char *solver_exhausted(const Solver *solver);
/* `limit`, or the budget left if that is less. */
uint64_t solver_allowance(const Solver *solver, uint64_t limit);

/* The ladder, on a formula without universal variables. */
SmtAnswer solve_ground(Solver *solver, Term formula, Effort effort);
/* The same, without first sampling it and cutting it into goals. */
SmtAnswer solve_goal(Solver *solver, Term formula, Effort effort);
/* The ladder at a glance, on one case of a formula, for no more than `limit`. */
SmtAnswer solve_case(Solver *solver, Term formula, uint64_t limit);
/* Reduces a query with universal variables to ones without. */
SmtAnswer solve_forall(Solver *solver, const SmtQuery *query);

/* A rung, on a formula that is not constant. It gives up after about `limit` units of budget. */
typedef SmtAnswer (*Rung)(Solver *solver, Term formula, uint64_t limit);

/* These two never say unsat. The first tries one batch of inputs even if the limit is 0. */
SmtAnswer solve_by_sampling(Solver *solver, Term formula, uint64_t limit);
SmtAnswer solve_by_walking(Solver *solver, Term formula, uint64_t limit);
/* The bits of a cone's variables are numbered in order, low bits first. Gives each of the `count`
 * numbers once, in an order that suits a decision diagram from its top down; or NULL. */
const uint32_t *solver_order_bits(Arena *arena, const Cone *cone, uint32_t count);

SmtAnswer solve_by_enumeration(Solver *solver, Term formula, uint64_t limit);
/* The same for one input of up to 32 bits, beside variables that seldom matter. */
SmtAnswer solve_by_exhaustion(Solver *solver, Term formula, uint64_t limit);
/* A formula of `input` alone, which holds wherever this one does for some values of all else. */
Term formula_relax(Terms *ts, Term formula, Term input);

/* These five take no applications. The fourth does not replay its model: the caller must. */
SmtAnswer solve_by_order(Solver *solver, Term formula, uint64_t limit);
SmtAnswer solve_by_clauses(Solver *solver, Term formula, uint64_t limit);
SmtAnswer solve_by_diagram(Solver *solver, Term formula, uint64_t limit);
SmtAnswer solve_forall_by_diagram(Solver *solver, Term formula, TermList universal, uint64_t limit);
/* The values for which `condition` holds of its only variable, if there are at most `most`. */
bool diagram_list_values(Solver *solver, Term condition, Term variable, unsigned most,
                         TermVec *values);

/* An equivalent formula, in which terms with one normal form as polynomials are one term. The atoms
 * of the polynomials are words, or else single bits. */
Term merge_equal_polynomials(Solver *solver, Term formula, bool by_bits, uint64_t limit);

/* Over the integers: without Z3; with products as unknowns bounded by lemmas; and as they are. */
SmtAnswer solve_by_normal_form(Solver *solver, Term formula, uint64_t limit);
SmtAnswer solve_by_linear_integers(Solver *solver, Term formula, uint64_t limit);
SmtAnswer solve_by_nonlinear_integers(Solver *solver, Term formula, uint64_t limit);

/* By cases: see smt/cases.c. The ladder decides each; the higher the limit, the higher it goes. */
SmtAnswer solve_by_operand(Solver *solver, Term formula, uint64_t limit);
SmtAnswer solve_by_few_operands(Solver *solver, Term formula, uint64_t limit);
SmtAnswer solve_by_signs(Solver *solver, Term formula, uint64_t limit);
SmtAnswer solve_by_condition(Solver *solver, Term formula, uint64_t limit);

/* Runs `rung` with a new variable for each application and each operation that has one of `traits`.
 */
SmtAnswer solve_abstraction(Solver *solver, Term formula, unsigned traits, Rung rung,
                            uint64_t limit);

/* Z3's own theories. With universal variables the model is not replayed: the caller must. */
SmtAnswer solve_by_z3(Solver *solver, Term formula, TermList universal, uint64_t limit);
void smt_dump_query(Solver *solver, const SmtQuery *query, SmtStatus status);

#endif
