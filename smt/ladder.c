/* The order in which the rungs are tried. */
#include "smt/solver.h"

SmtAnswer solve_ground(Solver *solver, Term formula)
{
    if (term_is_false(formula))
        return answer_unsat(RUNG_REWRITE);
    const SmtAnswer zeros = answer_replay(RUNG_SAMPLE, model_new(solver->ts), formula);
    return is_decided(zeros) ? zeros : solve_by_z3(solver, formula, (TermList){0}, NO_LIMIT);
}
