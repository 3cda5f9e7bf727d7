/* The rules of --rules, which are proved before they are used. */
#ifndef TOOLS_PEEPOPT_USER_RULES_H
#define TOOLS_PEEPOPT_USER_RULES_H

#include "rule/rule.h"
#include "tools/option.h"
#include "verify/cache.h"

/* The files' text is kept in `arena`. */
bool user_rules_add(Arena *arena, RuleSet *set, const Words *paths, Diag *diag);

/* Proves the rules from `first` on, and prints why any of them fails. Returns VERDICT_PROVED if all
 * may be used, or else VERDICT_REFUTED or VERDICT_UNKNOWN. */
Verdict user_rules_prove(const RuleSet *set, unsigned first, Cache *cache);

#endif
