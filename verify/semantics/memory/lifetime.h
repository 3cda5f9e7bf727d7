/* Which objects are alive at a point of the history. */
#ifndef VERIFY_SEMANTICS_MEMORY_LIFETIME_H
#define VERIFY_SEMANTICS_MEMORY_LIFETIME_H

#include "verify/semantics/memory/history.h"

/* Lifetime markers count only for `writing`: a dead alloca reads as poison. */
Term memory_is_alive(Encoder *e, const Memory *memory, Place place, bool writing);
/* Whether an object that a call may create or grow, as by mmap, has those bytes yet. */
Term memory_is_mapped(Encoder *e, const Memory *memory, Place place, Term size);
/* When an exposed alloca may be written in the first memory and not in the second. */
Term memory_dies_early(Encoder *e, const Memory *source, const Memory *target,
                       const Exposure *exposure);
Term memory_is_initially_alive(Encoder *e, Term object);

#endif
