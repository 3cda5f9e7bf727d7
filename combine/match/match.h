/* Applying rules to instructions. */
#ifndef COMBINE_MATCH_MATCH_H
#define COMBINE_MATCH_MATCH_H

#include "combine/combine.h"
#include "rule/fact.h"
#include "rule/rule.h"

/* Tries the rules of `pack`, "canonical" if NULL, at `root`, and returns whether one committed. */
bool rules_apply(const RuleSet *set, const char *pack, Rewrite *rewrite, Value *root);

/* Asks the analyses, for the Rewrite `asker`. */
FactAsker fact_ask_analyses;

#endif
