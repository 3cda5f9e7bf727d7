/* Functions on which a rule fires, or just fails to. */
#ifndef LEARN_LLVM_CASES_H
#define LEARN_LLVM_CASES_H

#include "learn/draft/draft.h"

typedef struct {
    Str name, comment;
    Function *function; /* unlisted */
    bool fires;         /* as intended; a case with other uses may go either way */
    bool may_go_either_way;
} Case;

typedef VEC(Case) Cases;

/* ---- instances.c */

/* One case that fires for each form, and for the first form one that does not for each condition.
 * They live in the module's context. */
Cases cases_of_rule(Module *module, const Rule *rule);

/* ---- variants.c */

/* Adds those that differ from the first case: commuted, on vectors, with other flags or constants,
 * and with other uses. */
void cases_add_variants(Module *module, const Form *form, Cases *cases);

#endif
