/* --why: where a rule nearly matched, and what stopped it. */
#ifndef TOOLS_PEEPOPT_WHY_H
#define TOOLS_PEEPOPT_WHY_H

#include "rule/rule.h"

/* Appends notes on the module as it is now, for the rule of that name. */
void why_write(Buf *out, const RuleSet *set, const char *name, const Module *module);

#endif
