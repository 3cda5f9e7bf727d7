/* Relating loaded values as a compiler does: by cases at each merge, and back over each write that
 * lies elsewhere. The lemmas are then about addresses and paths, and seldom about bytes. */
#ifndef VERIFY_REFINE_LOADS_H
#define VERIFY_REFINE_LOADS_H

#include "verify/refine/lemma.h"
#include "verify/semantics/memory/history.h"

/* Whether that shows an ASK_REFINES. If not, nothing is known. */
bool loads_relate(Lemmas *l, const Question *question);

/* Whether, where `guard` holds, two memories have the very same `size` bytes at the place. With a
 * NULL size, that is asked of the whole object. */
bool loads_agree(Lemmas *l, Term guard, const Memory *source, const Memory *target, Place place,
                 Term size);

/* The source has just run `load`, a plain one of a scalar. It may give what the same bytes of
 * `memory` would through a weaker !tbaa, if they agree. */
bool loads_weaken(Lemmas *l, const Value *load, const Memory *memory, const MetaNode *type);
/* Or it may give what an atomic load has just found in those bytes. */
bool loads_repeat_atomic(Lemmas *l, const Value *load);

#endif
