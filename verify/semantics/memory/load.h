/* Reading memory. */
#ifndef VERIFY_SEMANTICS_MEMORY_LOAD_H
#define VERIFY_SEMANTICS_MEMORY_LOAD_H

#include "verify/semantics/memory/history.h"

Cell *memory_load(Encoder *e, const Memory *memory, Place place, const Type *scalar);
/* One byte, with the provenance that it carries, for comparing two memories. */
Cell *memory_probe(Encoder *e, const Memory *memory, Place place);

/* What a named load stands for. Its memory is NULL, or an entry that is no merge. */
typedef struct {
    const Memory *memory;
    Place place;
    const Type *type; /* NULL for one byte and its provenance */
    Term size;
} Loaded;

/* With a NULL size, unless the cell is one whose value depends on its bytes alone. */
Loaded loaded_by(Encoder *e, const Cell *cell);
/* When it gives the very value that its entry stores. */
Term loaded_is_stored(Encoder *e, const Cell *cell);
/* The same load, made before its entry. */
Cell *loaded_before(Encoder *e, const Cell *cell);

/* When the byte is an integer's in the source, and in the target that of a pointer which it has
 * computed. Loaded as a pointer, the integer might reach more. */
Term memory_makes_pointer(Encoder *e, const Memory *source, const Memory *target, Place place);
/* The same as a cell of the running side, which the target's refines unless that is so. */
Cell *memory_probe_kind(Encoder *e, const Memory *memory, Place place);
/* A number that is equal for two memories only if they hold the same in the object of `place`. */
Term memory_version(Encoder *e, const Memory *memory, Place place);
/* The cell that selects among the values of an unknown that may be undef. */
Cell *memory_generation(Encoder *e);
/* The same for one that may rest on the function's own undef, and so varies in any model. */
Cell *memory_own_generation(Encoder *e);
/* A byte on entry, or with `call` as that event leaves it: its object, or else its bits and above
 * them whether it is poison. */
Term memory_unknown_byte(Encoder *e, Term call, Term generation, Place place, bool of_object);

#endif
