/* The work on one pair, as the files at the top of verify/ share it. */
#ifndef VERIFY_ATTEMPT_H
#define VERIFY_ATTEMPT_H

#include "ir/loops.h"
#include "verify/refine/refine.h"
#include "verify/verify.h"

typedef struct {
    Terms *ts, *lemma_terms;
    Arena *arena; /* the outcome's */
    const Pair *pair;
    const VerifyOptions *options;
    SmtOptions smt;
    Loops loops[2];
    unsigned unroll[2];
    bool holds_without_undef, minds_permissions;
    bool has_fallback; /* it holds for a smaller bound, so an unknown needs no advice */
    /* Of the latest pass. */
    Encoder encoder;
    Refinement refinement;
    SmtQuery query;
} Attempt;

/* verify_pair, for a pair that is all LLVM IR. */
Outcome verify_plain_pair(Verifier *verifier, Arena *arena, const Pair *pair,
                          const VerifyOptions *options);

/* For a pair that ir/llvm/restate.h must restate. */
Outcome verify_scalable_pair(Verifier *verifier, Arena *arena, const Pair *pair,
                             const VerifyOptions *options);

#endif
