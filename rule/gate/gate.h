/* The gate: proving a rule at many types, each instance as one pair. */
#ifndef RULE_GATE_GATE_H
#define RULE_GATE_GATE_H

#include "rule/rule.h"
#include "verify/verify.h"

typedef struct {
    bool all_widths; /* every width from 1 to 64, and 128; else the per-change set */
    /* Of an Alive rule only: its inputs are never undef, or never poison. */
    bool no_undef_inputs, no_poison_inputs;
    bool root_only; /* likewise: no other value that both sides define is compared */
    /* Decides one pair, which lives until it returns; the outcome's text goes in `arena`.
     * A probe is not an instance of the rule but a question about it, such as whether it can fire.
     * It is not to be printed or counted, and needs no example. */
    Outcome (*verify)(void *state, Arena *arena, const Pair *pair, bool is_probe);
    void *state;
} GateOptions;

typedef struct {
    /* That of the first refuted instance, or else of the first undecided one. A rule that holds
     * only at the widths it declares is VERDICT_BOUNDED with `bound_declared`, and passes. One that
     * can never fire, or that might not terminate, is VERDICT_UNKNOWN with that reason. */
    Outcome outcome;
    bool bound_declared;
    bool is_sound;      /* it holds and can fire, though it might not terminate */
    Str widths;         /* at which it holds, such as "1-8, 16, 32, 64" or "half, float" */
    unsigned instances; /* pairs that were decided */
    Str instance;       /* if one failed: its types and choices, such as "x: i8, op = or" */
    Str listing;        /* and its two functions, as LLVM text */
    /* The gate leaves these to its caller. */
    Str confirmed, unconfirmed; /* the widths at which Z3 alone agrees, or else why there is none */
    Str advice;                 /* whole lines */
} GateResult;

/* Whether all that the rule lacks is a `tie` or a `grows`. */
static inline bool gate_needs_marker(const GateResult *result)
{
    return result->is_sound && result->outcome.verdict == VERDICT_UNKNOWN;
}

/* The result's text lives in `arena`. */
GateResult gate_prove(Arena *arena, const Rule *rule, const GateOptions *options);

#endif
