/* Refutation by running: both sides of a pair, in step, on arguments, memory and results of calls
 * that are made up as they are read.
 *
 * A difference counts only if the source's run, up to where it returns or where a callee may end
 * the program, has no UB and keeps every promise. That run covers all of the source's choices: what
 * they decide is poison in it, and so is held against no target. */
#ifndef INTERP_TRIAL_TRIAL_H
#define INTERP_TRIAL_TRIAL_H

#include "interp/interp.h"
#include "ir/pair.h"

/* Without a deadline, the result depends on the pair and these options alone. */
typedef struct {
    uint64_t steps;  /* about one for each instruction that is run */
    double deadline; /* by clock_seconds; 0 for none */
    uint64_t seed;
    bool explain; /* simplify the example, and write it out */
    /* Inputs are often poison and memory undef, as in no real program. */
    bool is_rough;
    /* Whether an optimizer may know what the function of this name does. NULL if none does. */
    bool (*is_library)(Str name);
} TrialOptions;

typedef struct {
    ReplayVerdict verdict; /* REPLAY_UNCLEAR unless the pair is refuted */
    Str reason;            /* if there is more to say than the verdict */
    Str example;
    unsigned rounds, judged; /* how many were run, and how many of them to the end on both sides */
} TrialResult;

/* The pair is plain LLVM IR. The result's text lives in `arena`. */
TrialResult trial_search(Arena *arena, const Pair *pair, const TrialOptions *options);

#endif
