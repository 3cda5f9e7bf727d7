/* Which objects are alive at a point of the history. */
#ifndef VERIFY_SEMANTICS_MEMORY_LIFETIME_H
#define VERIFY_SEMANTICS_MEMORY_LIFETIME_H

#include "verify/semantics/memory/history.h"

/* Lifetime markers count only for `writing`: a dead alloca reads as poison. */
Term memory_is_alive(Encoder *e, const Memory *memory, Place place, bool writing);
Term memory_is_initially_alive(Encoder *e, Term object);

#endif
