/* Trying a guess on samples that meet its path conditions, at a small part of a proof's cost. */
#ifndef COMBINE_INTEGER_GUESS_PROBE_H
#define COMBINE_INTEGER_GUESS_PROBE_H

#include "apply/rewrite.h"

/* Whether no sample tells the two sides of the recorded rewrite apart. False too unless it changes
 * one integer or pointer. */
bool probe_passes(const Rewrite *rewrite);

#endif
