/* Guesses at the source's choices among floats. */
#ifndef VERIFY_ALIGN_FLOAT_GUESS_H
#define VERIFY_ALIGN_FLOAT_GUESS_H

#include "verify/refine/refine.h"

/* Improves a whole row of guesses at the encoder's universal variables. With `copies` it keeps
 * those that copy the target's choices, and prefers more of that kind. */
void guess_floats(const Refinement *r, TermList universal, Term *row, bool copies);

#endif
