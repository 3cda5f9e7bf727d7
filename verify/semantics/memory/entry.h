/* The entries of a history, for the files that read one. They go from the newest back. */
#ifndef VERIFY_SEMANTICS_MEMORY_ENTRY_H
#define VERIFY_SEMANTICS_MEMORY_ENTRY_H

#include "verify/semantics/memory/history.h"

typedef enum {
    MEMORY_STORE, /* `value` at `place` */
    MEMORY_FILL,  /* `size` copies of the byte `value`, or undef if it is NULL */
    MEMORY_COPY,  /* `size` bytes of `previous`, at `from` */
    MEMORY_MARK,  /* the object of `place` starts its life if `flag`, or ends it; for good if `term`
                   */
    MEMORY_CLOBBER, /* event number `term` writes to `exposure`, and `frees` if `flag` */
    MEMORY_MERGE,   /* `previous` if `term`, or else `other` */
} MemoryKind;

struct Memory {
    MemoryKind kind;
    const Memory *previous, *other;
    Place place, from;
    Term size, term;
    Cell *value;
    const Type *pointer; /* the type of the value, if it is one */
    Frees frees;
    Exposure exposure;
    Reach escaped; /* what the pointers that an event writes may be based on */
    bool flag;
    const Places *trips; /* if a loop has done this: all that it writes */

    uint32_t serial;
    uint32_t era;  /* as of a Cell */
    uint8_t sides; /* a bit for each side that has made it */
    Term epoch;
    const Memory *trunk; /* the newest entry that every path to this one has passed */
    unsigned depth;      /* along the trunk */
    unsigned paddings;   /* the most stores on a path to here that do not fill their bytes */
    const Memory *life;  /* the newest entry that bears on which objects are alive */
};

static inline const Memory *life_of(const Memory *memory)
{
    return memory ? memory->life : NULL;
}

static inline unsigned paddings_of(const Memory *memory)
{
    return memory ? memory->paddings : 0;
}

/* How deep a reader of a history may recurse. */
enum { MEMORY_MAX_DEPTH = 1000 };

/* The one entry that has these fields, of those up to `trips`. */
const Memory *memory_intern(Encoder *e, Memory entry);
/* The newest entry that every path to either has passed. */
const Memory *memory_common(const Memory *a, const Memory *b);
/* Whether it may be in an object that the function has made. */
bool memory_is_local(const Encoder *e, Place place);
bool exposure_may_hold(const Exposure *exposure, Place place);
/* Whether the entry, which is no merge, may change the object of `place`. */
bool memory_may_touch(const Memory *entry, Place place);
/* These three are of `size` bytes at the place, or with NULL of its whole object. */
/* The newest entry that is a merge, or that may bear on them. */
const Memory *memory_newest(Encoder *e, const Memory *entry, Place place, Term size);
/* When the entry, which is no merge, has written none of them. */
Term memory_misses(Encoder *e, const Memory *entry, Place place, Term size);
/* Whether it has plainly written them all. */
bool memory_covers(Encoder *e, const Memory *entry, Place place, Term size);

/* The slot for a key of `count` words in the encoder's table of memories, loads and lives. */
void **memory_slot(Encoder *e, const uintptr_t *words, unsigned count);

#endif
