/* What LLVM's later passes read in the IR, though it changes no result. */
#ifndef COMBINE_MACHINE_HINTS_H
#define COMBINE_MACHINE_HINTS_H

#include "apply/rewrite.h"

/* Whether the recorded rewrite would hide from them how likely a branch is, or how often a loop
 * runs. They would then inline, unroll and lay out the code worse. */
bool hints_would_be_lost(const Rewrite *rewrite);

#endif
