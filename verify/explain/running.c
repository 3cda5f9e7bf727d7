/* Puts a refutation that the interpreter found by itself into the verifier's words. */
#include "interp/trial/trial.h"
#include "verify/explain/explain.h"
#include "verify/semantics/calls/callee.h"
#include "verify/semantics/calls/library.h"

Explanation explain_by_running(Arena *arena, const Pair *pair, uint64_t steps, double deadline,
                               bool in_full)
{
    static const Fault faults[] = {
        [REPLAY_UB] = FAULT_UB,         [REPLAY_DOMAIN] = FAULT_DOMAIN,
        [REPLAY_POISON] = FAULT_POISON, [REPLAY_UNDEF] = FAULT_UNDEF,
        [REPLAY_VALUE] = FAULT_VALUE,   [REPLAY_MEMORY] = FAULT_MEMORY,
    };
    const TrialOptions options = {steps, deadline, .explain = in_full,
                                  .is_library = name_has_meaning};
    const TrialResult result = trial_search(arena, pair, &options);
    const Fault fault = faults[result.verdict];
    return (Explanation){fault, result.reason.len ? result.reason : str_of(fault_sentence(fault)),
                         result.example};
}
