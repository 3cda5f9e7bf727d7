/* Judging what the target has made of a function. */
#ifndef FUZZ_BENCH_H
#define FUZZ_BENCH_H

#include "fuzz/target.h"
#include "verify/verify.h"

/* What one process needs in order to test a target. Set the first six and leave the rest zero. */
typedef struct {
    Target target;
    const char *folder; /* where findings are kept; NULL if nowhere */
    /* The paths of findings that are to be passed over, and of those that the folder has under the
     * names of an older release. */
    Map known, renamed;
    bool only_names; /* findings get no text */
    Str origin;      /* lines for the head of each finding, such as the seed */
    Verifier *verifier;
    Arena scratch;
} Bench;

void bench_release(Bench *bench);

/* With a verifier that the bench keeps. */
Outcome bench_verify(Bench *bench, Arena *arena, const Pair *pair, VerifyOptions options);

typedef enum { SUSPICION_NONE, SUSPICION_INTERPRETED, SUSPICION_VERIFIED } Suspicion;

/* Whether the pair is refuted, and by what. Unless `may_verify`, the verifier is asked only where
 * the interpreter is in doubt. */
Suspicion bench_judge(Bench *bench, const Case *tried, unsigned effort, bool may_verify);

#endif
