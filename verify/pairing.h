/* Making a Pair of two functions that a user has written. */
#ifndef VERIFY_PAIRING_H
#define VERIFY_PAIRING_H

#include "ir/pair.h"

/* The function of that name, if the module defines it. */
Function *pairing_find(const Module *module, Str name);

/* False, with an error, unless the two have one language and one data layout. */
bool pairing_check_modules(const Module *before, const Module *after, Diag *diag);

/* Gives a pair in which an input is wholly undef or not at all, if the language has undef. False,
 * with a located error, if the signatures differ. Sets `unsupported` to NULL, or to why the pair
 * cannot be verified though nothing is wrong with it. */
bool pairing_make(Function *before, Function *after, Pair *pair, const char **unsupported,
                  Diag *diag);

#endif
