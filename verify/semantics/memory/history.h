/* Memory as the history of what has been done to it. */
#ifndef VERIFY_SEMANTICS_MEMORY_HISTORY_H
#define VERIFY_SEMANTICS_MEMORY_HISTORY_H

#include "verify/semantics/memory/object.h"

struct History {
    Map memories;           /* entries, and the loads and lives that were asked of them */
    IntMap probes;          /* the variables that pick a byte to stand for many */
    Cell *generation;       /* see memory_generation */
    unsigned address_width; /* of every access so far */
    bool frees;             /* some entry may free */
};

/* Which objects a callee can get at. */
typedef struct {
    Reach all_of;
    const Place *args;
    unsigned arg_count;
} Exposure;

Term exposure_holds(Encoder *e, const Exposure *exposure, Term object);
Place place_after(Encoder *e, Place place, uint64_t bytes);

/* Memory on entry is NULL. Equal histories are one pointer. */
const Memory *memory_store(Encoder *e, const Memory *memory, Place place, Cell *value);
/* With a NULL byte, this fills with undef. */
const Memory *memory_fill(Encoder *e, const Memory *memory, Place place, Term size, Cell *byte);
const Memory *memory_copy(Encoder *e, const Memory *memory, Place place, Term size, Place from);
/* Starts the life of an object, all undef, or ends it. */
const Memory *memory_mark(Encoder *e, const Memory *memory, Place place, bool alive);
/* What event number `call` leaves, if it may write to the exposed objects. */
const Memory *memory_clobber(Encoder *e, const Memory *memory, Term call, Exposure exposure,
                             Reach escaped, bool frees);
const Memory *memory_merge(Encoder *e, Term condition, const Memory *a, const Memory *b);

#endif
