/* What this layer, and no other, may do with a model. */
#ifndef SMT_MODEL_H
#define SMT_MODEL_H

#include "smt/solve.h"

/* Gives the function of `application` this result on these operand values, unless it has one. */
void model_define(Model *model, Term application, const Wide *args, Wide result);

/* Gives a variable this value, or an application this result on its operands' present values. */
void model_assign(Model *model, Term leaf, Wide value);

/* Adds all that has been set in `other`. */
void model_merge(Model *model, const Model *other);

/* The function of `application` as the model has it, applied to `args`. */
Term model_function(Model *model, Term application, const Term *args);

#endif
