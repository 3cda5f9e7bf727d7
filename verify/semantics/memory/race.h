/* What another thread could tell from the two sides' accesses, though memory ends up the same. */
#ifndef VERIFY_SEMANTICS_MEMORY_RACE_H
#define VERIFY_SEMANTICS_MEMORY_RACE_H

#include "verify/semantics/memory/history.h"

/* Once both sides have run, finds when the target stores to a shared byte that the source leaves
 * alone in that epoch, or accesses plainly what the source accesses only atomically. That is a
 * fault. */
void race_finish(Encoder *e);
/* When the target accesses a byte that a noalias argument may share with another pointer. */
Term race_with_noalias(Encoder *e);

#endif
