/* Looking for an input on which a pair goes wrong, with the interpreters alone. */
#ifndef FUZZ_ORACLE_H
#define FUZZ_ORACLE_H

#include "ir/interp/interp.h"
#include "ir/pair.h"

typedef struct {
    ReplayVerdict verdict; /* REPLAY_REFINES if nothing was found */
    bool exhaustive;       /* every input short of undef was tried, with every choice */
    bool needs_nan_bits;   /* the counterexample turns on the sign or payload of a NaN */
} Trial;

/* Equal pairs get equal inputs. `effort` multiplies their number, from 1. */
Trial oracle_try(Arena *scratch, const Pair *pair, unsigned effort);

/* Whether `after` reads an input more often than `before` does, and more than once. That may be
 * wrong for undef, at widths where the interpreter cannot try all of its values. */
bool oracle_doubts_undef(Arena *scratch, const Pair *pair);

/* Whether the two functions are the same but for names. */
bool oracle_is_unchanged(const Function *before, const Function *after);

#endif
