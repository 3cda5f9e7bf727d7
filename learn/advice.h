/* Advice for a rule's author. */
#ifndef LEARN_ADVICE_H
#define LEARN_ADVICE_H

#include "rule/gate/gate.h"

/* What could be changed in a rule that the gate has proved or refuted, as lines in `arena`. */
Str advice_for(Arena *arena, const Rule *rule, const GateOptions *options,
               const GateResult *result);

#endif
