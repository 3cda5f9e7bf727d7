/* --all-widths for a pair of functions. */
#ifndef TOOLS_PEEPVERIFY_ALL_WIDTHS_H
#define TOOLS_PEEPVERIFY_ALL_WIDTHS_H

#include "rule/gate/gate.h"

/* `result` is that of the pair as it is written, which holds. Adds the widths at which it does, and
 * a note for each reason why its constants or types do not carry over to the others. It becomes
 * refuted if it fails at a width though every constant kept its meaning, and bounded if a width is
 * undecided. */
void all_widths_prove(Arena *arena, const Pair *pair, const GateOptions *options,
                      GateResult *result);

#endif
