/* Memory as the history of what has been done to it. */
#ifndef VERIFY_SEMANTICS_MEMORY_HISTORY_H
#define VERIFY_SEMANTICS_MEMORY_HISTORY_H

#include "verify/semantics/memory/object.h"

/* One access, made where `guard` holds. */
typedef struct {
    const Value *inst; /* NULL if an attribute stands for it */
    Term guard, calls, epoch;
    Place place;
    Term size;
    Reach escaped;
    bool writes;
    const Cell *value; /* of an unordered store of one scalar */
} Touch;
typedef VEC(Touch) Touches;

struct History {
    Touches touches[2]; /* of each side, in order */
    Term races;         /* see race_finish */
    Map censuses;
    Map memories;           /* entries, and the loads and lives that were asked of them */
    IntMap probes;          /* the variables that pick a byte to stand for many */
    Cell *generations[2];   /* see memory_generation */
    unsigned address_width; /* of every place in it; 0 until there is one */
    /* With names: whether what is not local is taken to hold undef, and whether some was put there.
     */
    bool may_hold_undef, holds_undef;
    bool holds_ties; /* the source has stored a cell that is tied */
    bool frees;      /* some entry may free */
    bool ends_lives; /* or surely does */
};

/* Which objects a callee can get at. */
typedef struct {
    Reach all_of;
    const Place *args;
    unsigned arg_count;
    Term size; /* NULL, or it gets at only so many bytes of its one argument */
    Term but;  /* NULL, or an object that it frees, and so does not look at */
} Exposure;

/* Whether it gets at any of the object, or at that byte. */
Term exposure_holds(Encoder *e, const Exposure *exposure, Term object);
Term exposure_covers(Encoder *e, const Exposure *exposure, Place place);

/* What an event may do to the lives of objects. */
typedef enum {
    FREES_REACHED,   /* the public ones, those that have escaped, and those it is given */
    FREES_BY_OTHERS, /* another thread may free the shared ones that it writes */
    FREES_GIVEN,
    FREES_NONE_BUT_MAPS,
    FREES_NONE,
} Frees;

Place place_after(Encoder *e, Place place, uint64_t bytes);

/* Memory on entry is NULL. Equal histories are one pointer. A NULL type is that of a probe. */
const Memory *memory_store(Encoder *e, const Memory *memory, Place place, const Type *type,
                           Cell *value);
/* With a NULL byte, this fills with undef. */
const Memory *memory_fill(Encoder *e, const Memory *memory, Place place, Term size, Cell *byte);
const Memory *memory_copy(Encoder *e, const Memory *memory, Place place, Term size, Place from);
/* Starts the life of an object, all undef, or ends it. */
const Memory *memory_mark(Encoder *e, const Memory *memory, Place place, bool alive);
/* Ends its life for good, so that it is UB even to read it. */
const Memory *memory_free(Encoder *e, const Memory *memory, Place place);
/* What event number `call` leaves, if it may write to the exposed objects. */
const Memory *memory_clobber(Encoder *e, const Memory *memory, Term call, Exposure exposure,
                             Reach escaped, Frees frees);
const Memory *memory_merge(Encoder *e, Term condition, const Memory *a, const Memory *b);

/* Tells apart the spans between the events at which other threads may take over public memory, or
 * more of it may be mapped. It is 0 on entry. */
Term memory_epoch(Encoder *e, const Memory *memory);

#endif
