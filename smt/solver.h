/* What the rungs of the ladder share: the state of one query, and their entry points.
 * A rung says unsat only with a proof, and sat only with a model that has been replayed. */
#ifndef SMT_SOLVER_H
#define SMT_SOLVER_H

#include "smt/cone.h"
#include "smt/model.h"

typedef struct {
    Terms *ts;
    SmtOptions *options;
    Map proved; /* the shapes of formulas found unsatisfiable */
} Solver;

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

/* NULL, or why no more work may be done. */
const char *solver_exhausted(const Solver *solver);
/* `limit`, or the budget left if that is less. */
uint64_t solver_allowance(const Solver *solver, uint64_t limit);

/* The whole ladder, on a formula without universal variables. */
SmtAnswer solve_ground(Solver *solver, Term formula);
/* Reduces a query with universal variables to ones without. */
SmtAnswer solve_forall(Solver *solver, const SmtQuery *query);

/* Z3's own theories. With universal variables the model is not replayed: the caller must. */
SmtAnswer solve_by_z3(Solver *solver, Term formula, TermList universal, uint64_t limit);
void dump_query(Solver *solver, const SmtQuery *query, SmtStatus status);

#endif
