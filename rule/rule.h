/* Sets of rules, and reading them. docs/rules.md describes the language.
 *
 * A set is used by one thread at a time, since built-in rules are compiled when first needed. */
#ifndef RULE_RULE_H
#define RULE_RULE_H

#include "ir/build.h"
#include "ir/constant.h"

typedef struct RuleSet RuleSet;
/* One rule as it is written. Its `for` lists and alternatives make several forms of it. */
typedef struct Rule Rule;

typedef enum { RULES_NATIVE, RULES_ALIVE } RuleSyntax;

RuleSet *rules_new(void);
void rules_free(RuleSet *set);

/* Adds a user's rules, or returns false with a located error. The source must outlive the set. A
 * rule that is added later is tried later. */
bool rules_add_source(RuleSet *set, const Source *source, RuleSyntax syntax, Diag *diag);
/* Adds files that are known to have no error, up to one without a name. */
void rules_add_checked(RuleSet *set, const Source *sources);
bool rules_have_name(const RuleSet *set, Str name);
bool rules_have_pack(const RuleSet *set, const char *pack);

/* In the order of their addition. A rule lives as long as its set. */
unsigned rules_count(const RuleSet *set);
const Rule *rules_at(const RuleSet *set, unsigned index);

const char *rule_name(const Rule *rule);
const char *rule_pack(const Rule *rule);
/* Where it is written, and its lines there. */
const Source *rule_source(const Rule *rule);
Str rule_text(const Rule *rule);

#endif
