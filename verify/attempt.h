/* The work on one pair, as verify.c shares it with the files that explain an outcome. */
#ifndef VERIFY_ATTEMPT_H
#define VERIFY_ATTEMPT_H

#include "ir/cfg.h"
#include "verify/refine/refine.h"

typedef struct {
    Terms *ts;
    Arena *arena; /* the outcome's */
    const Pair *pair;
    const VerifyOptions *options;
    SmtOptions smt;
    unsigned unroll[2];
    bool holds_without_undef;
    bool has_fallback; /* it holds for a smaller bound, so an unknown needs no advice */
    /* Of the latest pass. */
    Encoder encoder;
    Refinement refinement;
    SmtQuery query;
} Attempt;

/* ---- verify.c */

/* For what only improves the report: has a budget of its own. */
SmtAnswer attempt_probe(Attempt *a, SmtQuery query, uint64_t budget);
Outcome attempt_decide(Attempt *a);
/* verify_pair, for a pair that is all LLVM IR. */
Outcome verify_plain_pair(Verifier *verifier, Arena *arena, const Pair *pair,
                          const VerifyOptions *options);

/* ---- example.c */

/* The outcome for a model of the latest pass's faults. */
Outcome attempt_refute(Attempt *a, SmtAnswer answer);

/* ---- example_text.c */

/* `sink` is the scalar at fault, if one is. */
void example_write(Buf *out, Encoder *e, Model *model, const Sink *sink);

/* ---- replay.c */

typedef enum { EXAMPLE_CONFIRMED, EXAMPLE_UNCLEAR, EXAMPLE_CONTRADICTED } Confirmation;

/* Says why, if it is unclear. */
Confirmation example_replay(Encoder *e, Model *model, const char **why);

/* ---- advice.c */

Outcome attempt_give_up(Attempt *a, SmtAnswer answer);

#endif
