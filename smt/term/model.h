/* Assignments, and the values of terms under them. */
#ifndef SMT_TERM_MODEL_H
#define SMT_TERM_MODEL_H

#include "smt/term/term.h"

/* Values for every variable and function of a store, even those made later. */
typedef struct Model Model;

/* A model in which every variable and function is zero. */
Model *model_new(Terms *ts);

Wide model_value(Model *model, Term term);
bool model_holds(Model *model, Term condition);
/* The function of `application` as the model has it, applied to `args`. */
Term model_function(Model *model, Term application, const Term *args);

void model_set(Model *model, Term variable, Wide value);
/* Gives a variable this value, or an application this result on its operands' present values. */
void model_assign(Model *model, Term leaf, Wide value);
/* Adds all that has been set in `other`. */
void model_merge(Model *model, const Model *other);

#endif
