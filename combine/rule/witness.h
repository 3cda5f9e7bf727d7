/* Finding a function on which a form fires. */
#ifndef COMBINE_RULE_WITNESS_H
#define COMBINE_RULE_WITNESS_H

#include "combine/rule/form.h"

/* An unlisted function in the module's context, whose last instruction but one is the pattern's
 * root. NULL if the search, which is seeded and bounded, finds none. */
Function *witness_find(Module *module, const Form *form, Str name);

#endif
