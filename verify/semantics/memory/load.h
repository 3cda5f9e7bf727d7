/* Reading memory. */
#ifndef VERIFY_SEMANTICS_MEMORY_LOAD_H
#define VERIFY_SEMANTICS_MEMORY_LOAD_H

#include "verify/semantics/memory/history.h"

Cell *memory_load(Encoder *e, const Memory *memory, Place place, const Type *scalar);
/* One byte, with the provenance that it carries, for comparing two memories. */
Cell *memory_probe(Encoder *e, const Memory *memory, Place place);

/* The cell that selects among the values of an unknown that may be undef. */
Cell *memory_generation(Encoder *e);
/* A byte on entry, or with `call` as that event leaves it: its object, or else its bits and above
 * them whether it is poison. */
Term memory_unknown_byte(Encoder *e, Term call, Term generation, Place place, bool of_object);

#endif
