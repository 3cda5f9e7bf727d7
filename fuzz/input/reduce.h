/* Shrinking a function for as long as it goes on failing. */
#ifndef FUZZ_INPUT_REDUCE_H
#define FUZZ_INPUT_REDUCE_H

#include "ir/ir.h"

typedef struct {
    /* An empty module for the candidates. */
    Module *(*new_module)(void *state, Context *context);
    /* The index of a candidate that still fails, the lower the better; `count` if none does. */
    unsigned (*find_failing)(void *state, Function *const *candidates, unsigned count);
    void *state;
} Reduction;

/* The smallest function found, in `context`. NULL if the function cannot even be copied. */
Function *reduce_function(Context *context, const Function *function, const Reduction *reduction);

#endif
