/* Arithmetic, casts and comparisons on pointers. */
#ifndef VERIFY_SEMANTICS_MEMORY_POINTER_H
#define VERIFY_SEMANTICS_MEMORY_POINTER_H

#include "verify/semantics/memory/object.h"

/* a - b, as a constant if they are one term plus constants. */
Term address_difference(Terms *ts, Term a, Term b);

/* One lane of a getelementptr, a ptrmask, a cast to or from a pointer, or a comparison. */
Cell *pointer_compute(Encoder *e, const Value *inst, Cell *const *args, unsigned count);

#endif
