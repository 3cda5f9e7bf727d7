/* Small proofs about parts of a large pair. Until local_start is called, these do nothing. */
#ifndef VERIFY_SEMANTICS_LOCAL_H
#define VERIFY_SEMANTICS_LOCAL_H

#include "verify/semantics/encoder.h"

void local_start(Encoder *e);
/* Small proofs will take the cell, such as a load or a phi, for unknown. */
void local_atom(Encoder *e, const Cell *cell);

/* Tells that `guard` implies `wider`, and `condition` unless that is NULL. */
void local_narrow(Encoder *e, Term guard, Term wider, Term condition);
/* Tells that `guard` implies a or b. */
void local_join(Encoder *e, Term guard, Term a, Term b);
/* Tells that the running side has UB where it is now, if the condition holds. */
void local_demand(Encoder *e, Term condition);
/* Whether the source is shown to have UB whenever both hold. */
bool local_excuses(Encoder *e, Term guard, Term condition);

/* For a use of the cell where `guard` holds. The source gets the target's term for its base, or the
 * target's cell, if one is found that can stand for it there. */
Term local_bits(Encoder *e, Cell *cell, Term guard);
Cell *local_cell(Encoder *e, Cell *cell, Term guard);

/* For the result of an integer operation that has just run. The source gets the target's unsigned
 * form of it, if its operands are not negative there. */
Cell *local_computed(Encoder *e, Cell *cell);

#endif
