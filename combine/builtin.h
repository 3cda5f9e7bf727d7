/* The built-in rules. */
#ifndef COMBINE_BUILTIN_H
#define COMBINE_BUILTIN_H

#include "rule/rule.h"

/* The files of combine/builtin/, ended by one without a name. */
extern const Source builtin_rule_sources[];

/* The names under which combines commit, up to NULL. The build gathers them from their sources. */
extern const char *const combine_names[];

static inline void rules_add_builtin(RuleSet *set)
{
    rules_add_checked(set, builtin_rule_sources);
}

#endif
