/* Comparing two memories by lemmas. What both histories did alike cancels out. */
#ifndef VERIFY_REFINE_HISTORIES_H
#define VERIFY_REFINE_HISTORIES_H

#include "verify/semantics/memory/history.h"

/* Whether, where `guard` holds, the target's bytes refine the source's in all that is exposed. A
 * NULL exposure asks that of every object, and that none is alive in the source alone. It gives
 * up if more than `patience` entries differ. */
bool histories_refine(Encoder *e, Term guard, const Memory *source, const Memory *target,
                      const Exposure *exposure, bool is_hunch, unsigned patience);

/* Whether two entries, of which the first is no merge, write the same where `guard` holds. */
bool entries_do_alike(Encoder *e, Term guard, const Memory *a, const Memory *b);
/* Of two memories that differ, the side to go back on. Either is sound. */
SideId entries_newer(const Memory *const at[2]);

#endif
