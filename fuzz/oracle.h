/* Looking for an input on which a pair goes wrong, with the interpreters alone. */
#ifndef FUZZ_ORACLE_H
#define FUZZ_ORACLE_H

#include "interp/interp.h"
#include "ir/pair.h"

typedef struct {
    ReplayVerdict verdict; /* REPLAY_REFINES if nothing was found */
    bool exhaustive;       /* every input short of undef was tried, with every choice */
    bool unclear;          /* on some input short of undef the interpreter could not tell */
    bool needs_nan_bits;   /* the counterexample turns on the sign or payload of a NaN */
} Trial;

/* Equal pairs get equal inputs. `effort` multiplies their number, from 1. */
Trial oracle_try(Arena *scratch, const Pair *pair, unsigned effort);

/* A function that reads an undef input twice may get two values, and the interpreter can try all
 * of those only at the smallest widths. */
typedef enum { READS_ONCE, READS_TWICE, READS_MORE_THAN_BEFORE } Reads;

/* The worst that `after` does with an input that may be undef. */
Reads oracle_count_reads(Arena *scratch, const Pair *pair);

bool oracle_has_loop(const Function *function);

#endif
