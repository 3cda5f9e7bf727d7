/* From a case that went wrong to the file that reports it: judging, reducing, confirming, naming.
 */
#ifndef FUZZ_FINDING_H
#define FUZZ_FINDING_H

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

typedef enum { SUSPICION_NONE, SUSPICION_INTERPRETED, SUSPICION_VERIFIED } Suspicion;

/* Whether the pair is refuted, and by what. Unless `may_verify`, the verifier is asked only where
 * the interpreter is in doubt. */
Suspicion bench_judge(Bench *bench, const Pair *pair, unsigned effort, bool may_verify);

typedef struct {
    Str path; /* within the folder. It names the likely cause, so findings of one cause share it. */
    Str text; /* empty if the folder has this finding already */
    bool is_known; /* one of the known folders has it */
} Finding;

/* The case crashed or hung the target, or was miscompiled. The finding lives in its context.
 * Its path is empty if the verifier does not confirm it. */
Finding finding_make(Bench *bench, const Case *failed, Suspicion suspicion);

/* Whether the bench's own folder has it. */
bool finding_is_kept(const Bench *bench, Arena *arena, Str path);

#endif
