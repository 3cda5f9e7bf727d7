/* What the two halves of abstraction share: see smt/abstract/abstract.c. */
#ifndef SMT_ABSTRACT_ABSTRACT_H
#define SMT_ABSTRACT_ABSTRACT_H

#include "smt/term/store.h"

typedef struct {
    Terms *ts;
    unsigned traits; /* of the operations to replace */
    TermVec operations, values;
    IntMap known; /* the id of an operation to its value */
    Term facts;
    unsigned congruences;
} Abstraction;

/* What stands for an operation, whose operands are abstracted already. `commutes` is about
 * its first two operands. */
Term abstraction_value(Abstraction *ab, Term operation, bool commutes);
void abstraction_assume(Abstraction *ab, Term fact);

/* What stands for the float operation of `shape` on `args`. */
Term abstract_float(Abstraction *ab, Term shape, const Term *args);

#endif
