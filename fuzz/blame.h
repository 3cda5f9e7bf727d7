/* Where the fault lies when a command miscompiles a case: in which pass, in which flag, and in
 * which releases. */
#ifndef FUZZ_BLAME_H
#define FUZZ_BLAME_H

#include "fuzz/bench.h"

/* Narrows the bench's command to the first of its passes that goes wrong by itself, and the case to
 * that pass's input. Returns the pass's name; empty, with nothing changed, if there is none. */
Str blame_pass(Bench *bench, Case *failed, Suspicion *suspicion);

/* A flag of the target without which the pair holds. All zero if there is none. */
typedef struct {
    Str words;              /* as in "nuw on add" */
    const Function *mended; /* the target without it */
} WrongFlag;

WrongFlag blame_flag(Bench *bench, Arena *arena, const Case *wrong);

/* Where the target did right things to the case and then added a wrong flag, moves the case on to
 * just before that. */
void blame_last_step(Bench *bench, Case *failed);

/* As in "opt-19 opt-22, but not opt-15"; empty if the command is no opt. */
Str blame_releases(Bench *bench, const Case *failed);

#endif
