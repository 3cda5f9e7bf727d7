/* Arithmetic, casts and comparisons on pointers. */
#ifndef VERIFY_SEMANTICS_MEMORY_POINTER_H
#define VERIFY_SEMANTICS_MEMORY_POINTER_H

#include "verify/semantics/memory/object.h"

/* a - b, as a constant if they are one term plus constants. */
Term address_difference(Terms *ts, Term a, Term b);

/* As by inttoptr, where these objects have escaped. */
Cell *pointer_forge(Encoder *e, const Type *type, Cell *integer, Reach escaped);
/* Whether the pointer may have been made so. If it surely was, and from the bits of another
 * pointer, then `origin` is set to that one. */
bool pointer_is_forged(const Cell *pointer, const Cell **origin);
/* An unknown pointer may have been made so too, and be based on a second object. Whether this one
 * comes from such by a step that need not stay in bounds, and the object that it then reaches. */
bool pointer_may_stray(Encoder *e, const Type *type, const Cell *pointer);
Term stray_object(Encoder *e, Term object, Term address);
/* Records that no counterexample may rest on `when`, if one of the objects is a forged one. */
void pointer_doubt_forged(Encoder *e, Term when, Term source, Term target);
/* So many bytes further, of a pointer that is well defined. */
Cell *pointer_plus(Encoder *e, const Cell *pointer, Term bytes);

/* One lane of a getelementptr, a ptrmask, a cast to or from a pointer, or a comparison. */
Cell *pointer_compute(Encoder *e, const Value *inst, Cell *const *args, unsigned count);
/* The pointer from which this one is reached by steps that stay in bounds. */
const Cell *pointer_inbounds_root(const Cell *cell);
/* States that no such step leads to or from null, which a solver is slow to find. */
void pointer_tell_null(Encoder *e, const Type *type, const Cell *pointer);

#endif
