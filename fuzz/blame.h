/* Where the fault lies when a command miscompiles a case: in which pass, in which flag, and in
 * which releases. */
#ifndef FUZZ_BLAME_H
#define FUZZ_BLAME_H

#include "fuzz/finding.h"

/* Narrows the bench's command to the first of its passes that goes wrong by itself, and the case to
 * that pass's input. Returns the pass's name; empty, with nothing changed, if there is none. */
Str blame_pass(Bench *bench, Case *failed, Suspicion *suspicion);

/* As in "nnan on maxnum", if the pair holds without one flag of the target; or else empty. */
Str blame_flag(Bench *bench, Arena *arena, const Pair *pair);

/* As in "opt-19 opt-22, but not opt-15"; empty if the command is no opt. */
Str blame_releases(Bench *bench, const Case *failed);

#endif
