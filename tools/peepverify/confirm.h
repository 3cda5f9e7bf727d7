/* --confirm: Z3 alone proves a rule again, from its narrowest width upward, as a check on our own
 * ways to decide a formula. Its budgets count work, so what it confirms is the same everywhere. */
#ifndef TOOLS_PEEPVERIFY_CONFIRM_H
#define TOOLS_PEEPVERIFY_CONFIRM_H

#include "rule/gate/gate.h"

/* For each instance. */
enum { CONFIRM_BUDGET = VERIFY_USUAL_BUDGET / 2 };

/* Amends the result of a rule that the gate has proved. The `verify` of the options must use Z3
 * alone. If that refutes an instance, so does the result. */
void confirm_rule(Arena *arena, const Rule *rule, const GateOptions *options, GateResult *result);

#endif
