/* From a case that went wrong to the file that reports it. */
#ifndef FUZZ_FINDING_H
#define FUZZ_FINDING_H

#include "fuzz/bench.h"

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
