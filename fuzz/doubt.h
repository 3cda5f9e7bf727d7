/* The semantics that a finding may rest on, and that LLVM's developers dispute. */
#ifndef FUZZ_DOUBT_H
#define FUZZ_DOUBT_H

#include "ir/pair.h"

typedef enum { DOUBT_UNDEF = 1, DOUBT_NAN_BITS = 2, DOUBT_ZERO_SIGN = 4, DOUBT_BYTES = 8 } Doubt;

/* Those that show in a reduced pair and its counterexample. */
unsigned doubts_about(const Pair *pair, Str example);

/* Lines for the reader of the finding. */
const char *doubt_note(Doubt doubt);

#endif
