/* The pair: the claim that `after` refines `before`. Everything that needs proof becomes one.
 *
 * Both functions are well formed, have their CFG built, and have signatures of the same shape.
 * Their modules share a Context, and globals of the same name are the same object. What the two
 * may assume is written into `before`, as attributes and calls of llvm.assume. */
#ifndef IR_PAIR_H
#define IR_PAIR_H

#include "ir/ir.h"

typedef struct {
    Str name;
    const Function *before, *after;
    UndefModel undef;
    bool no_poison_inputs;
} Pair;

/* Appends bytes that fix the pair's meaning: pairs with equal keys have the same verdict.
 * Names of values, blocks and the two functions are no part of it. */
void pair_key(Buf *out, const Pair *pair);
/* Whether the two would stand for each other in any key. */
bool functions_have_one_key(const Function *a, const Function *b);
/* Whether the two functions, and all that they name, are the same but for the names of values. */
bool pair_is_identical(const Pair *pair);
/* Whether the two have the same signature, attributes and convention. */
bool pair_same_header(const Function *a, const Function *b);

#endif
