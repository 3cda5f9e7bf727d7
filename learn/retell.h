/* A refuted rule's counterexample, for its author. */
#ifndef LEARN_RETELL_H
#define LEARN_RETELL_H

#include "rule/gate/gate.h"

/* Replaces the instance and the example of a refuted result by ones in the rule's own words, with
 * no integer narrower than i8 if the rule fails there too. The listing goes. */
void retell_example(Arena *arena, const Rule *rule, const GateOptions *options, GateResult *result);

#endif
