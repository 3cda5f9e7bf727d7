/* Rule sets from text, for tests. */
#ifndef TESTS_RULES_H
#define TESTS_RULES_H

#include "rule/rule.h"

/* The rules of the text alone, which is Alive's if it defines `%r`. NULL after an error. */
RuleSet *rules_try(Arena *arena, const char *text, Diag *diag);
/* Fails the running test on an error. */
RuleSet *rules_of(Arena *arena, const char *text);

#endif
