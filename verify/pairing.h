/* Making a Pair of two functions that a user has written. */
#ifndef VERIFY_PAIRING_H
#define VERIFY_PAIRING_H

#include "ir/pair.h"

/* The function of that name, if the module defines it. */
Function *pairing_find(const Module *module, Str name);

/* False, with an error, unless the two have one language and one data layout. */
bool pairing_check_modules(const Module *before, const Module *after, Diag *diag);

/* A difference between two modules that no pair of functions accounts for. */
typedef struct {
    Str name;
    const char *reason;
    bool is_local; /* to a definition, so only the pairs that name that rest on it */
} ModuleChange;
typedef VEC(ModuleChange) ModuleChanges;

/* Compares two whole modules that have passed pairing_check_modules. The second refines the first
 * if there is no change, and each function that both define refines its namesake. What is learned
 * of their globals is left in them, for those pairs. Unless `is_whole`, only some are verified. */
ModuleChanges pairing_compare_modules(Arena *arena, Module *before, Module *after, bool is_whole);
/* Lets the source call the target's functions, with the attributes that these have gained: those of
 * the C library, and if `is_whole` those that both modules define. The pair's verdict then holds
 * only together with those of all their other functions. */
void pairing_lend_callees(Arena *arena, Pair *pair, bool is_whole);

/* Gives a pair with the language's own model of undef. False, with a located error, if the
 * signatures differ. Sets `unsupported` to NULL, or to why the pair
 * cannot be verified though nothing is wrong with it. */
bool pairing_make(Function *before, Function *after, Pair *pair, const char **unsupported,
                  Diag *diag);

#endif
