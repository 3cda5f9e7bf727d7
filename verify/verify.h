/* Deciding whether a pair's `after` refines its `before`. Only VERDICT_PROVED means proved. */
#ifndef VERIFY_VERIFY_H
#define VERIFY_VERIFY_H

#include "ir/pair.h"
#include "verify/refine/fault.h"

typedef enum {
    VERDICT_PROVED,
    VERDICT_LICENSED,
    VERDICT_REFUTED,
    VERDICT_BOUNDED,
    VERDICT_UNKNOWN,
    VERDICT_UNSUPPORTED,
    VERDICT_COUNT
} Verdict;

/* A budget that decides nearly all the rewrites of real code, in about a second at worst. */
enum { VERIFY_USUAL_BUDGET = 1000000 };

/* All zero asks for no limits and the default loop bounds. */
typedef struct {
    /* In Z3's resource units, for the whole pair. With a budget and no timeout, the outcome
     * depends on the pair and these options alone. */
    uint64_t budget;
    double timeout; /* in seconds, for the whole pair */
    unsigned before_unroll, after_unroll;
    bool z3_only;         /* no rung but Z3's bit-vector and float theories may prove */
    bool expects_proof;   /* spend little on searching for an example */
    bool explain;         /* spend time on a small example, and on advice for an unknown */
    bool detect_ub;       /* fill in always_ub */
    const char *dump_dir; /* where to write each query as SMT-LIB */
} VerifyOptions;

typedef struct {
    Verdict verdict;
    Fault fault;
    bool always_ub;     /* `before` has UB on every input */
    bool out_of_memory; /* with more, the verdict might be a better one */
    Str rung;           /* what decided */
    Str reason;         /* one line: what went wrong, stayed open, is unsupported, or was assumed */
    Str example;        /* with `explain`, the lines of a counterexample */
} Outcome;

/* Holds what is worth keeping between pairs. One for each thread. */
typedef struct Verifier Verifier;
Verifier *verifier_new(void);
void verifier_free(Verifier *verifier);

/* The outcome's text lives in `arena`. */
Outcome verify_pair(Verifier *verifier, Arena *arena, const Pair *pair,
                    const VerifyOptions *options);

const char *verdict_name(Verdict verdict);
/* In Alive2's words, which scripts search for. */
const char *fault_sentence(Fault fault);

static inline bool verdict_holds(Verdict verdict)
{
    return verdict == VERDICT_PROVED || verdict == VERDICT_LICENSED;
}

#endif
