/* Telling one bug from another by what the wrong rewrite looks like. */
#ifndef FUZZ_CAUSE_H
#define FUZZ_CAUSE_H

#include "ir/pair.h"

/* The words of the general rule of which the pair is an instance, as in "fcmp select to fminmax".
 * What both sides compute is an input of that rule. It leaves free all types, constants, predicates
 * and flags, and the choice among opcodes that optimizers treat together. */
Str cause_rule(Arena *arena, const Pair *pair);

/* Lower-case words joined by hyphens. A hash stands for the letters of other alphabets. */
Str cause_file_name(Arena *arena, Str words);

#endif
