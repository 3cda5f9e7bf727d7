/* Counterexamples. */
#include "verify/attempt.h"

Outcome attempt_refute(Attempt *a, SmtAnswer answer)
{
    Fault fault = FAULT_UB;
    while (fault < FAULT_MEMORY && !model_holds(answer.model, a->refinement.faults[fault]))
        fault++;
    return (Outcome){VERDICT_REFUTED, fault, .rung = str_of(smt_rung_name(answer.rung))};
}
