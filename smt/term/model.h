/* What this layer, and no other, may do with a model. */
#ifndef SMT_TERM_MODEL_H
#define SMT_TERM_MODEL_H

#include "smt/solve.h"

/* Gives a variable this value, or an application this result on its operands' present values. */
void model_assign(Model *model, Term leaf, Wide value);

/* Adds all that has been set in `other`. */
void model_merge(Model *model, const Model *other);

/* The function of `application` as the model has it, applied to `args`. */
Term model_function(Model *model, Term application, const Term *args);

#endif
