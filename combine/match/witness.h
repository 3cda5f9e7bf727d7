/* Finding a function on which a form fires. */
#ifndef COMBINE_MATCH_WITNESS_H
#define COMBINE_MATCH_WITNESS_H

#include "rule/form.h"

/* An unlisted function in the module's context, whose last instruction but one is the pattern's
 * root. NULL if the search, which is seeded and bounded, finds none. Variant 0 has the plainest
 * types; the others have other types and constants. */
Function *witness_find(Module *module, const Form *form, Str name, unsigned variant);

#endif
