/* The one door from trusted code to the guesses that a proof starts from. Each is checked before
 * anything rests on it, so nothing behind this door can make a pair proved. */
#ifndef VERIFY_ALIGN_ALIGN_H
#define VERIFY_ALIGN_ALIGN_H

#include "verify/refine/parts.h"
#include "verify/refine/refine.h"

/* A guide for proving the pair part by part. It lives in `arena`. */
Guide *align_guide(Arena *arena, const Pair *pair, const Loops loops[2]);

ChoiceGuesser align_choices;
TwinChooser align_twin;

#endif
