/* The instructions that allocate and access memory, and their UB. */
#ifndef VERIFY_SEMANTICS_MEMORY_ACCESS_H
#define VERIFY_SEMANTICS_MEMORY_ACCESS_H

#include "verify/semantics/memory/history.h"

/* The pointer of an access. */
typedef struct {
    const Value *inst;
    const Type *type;
    Cell *pointer;
    uint64_t offset; /* from there */
    uint64_t align;  /* of the pointer; 0 is 1 */
} Through;

/* Runs an alloca, a load, a store, a memory intrinsic or a lifetime marker. */
Cells access_run(Encoder *e, const Value *inst);

/* A count of bytes, as wide as an index. One that does not fit becomes more than any object has. */
Term access_size(Encoder *e, const Type *pointer, Term count);
/* Records an access, and its UB. One of no bytes may be through any pointer. */
Place access_check(Encoder *e, Through through, Term size, bool writes);
/* The same for a volatile one, which need not be of an object. */
Place access_note(Encoder *e, Through through, Term size, bool writes);
/* The size of a type in memory, or NULL if it cannot be accessed. */
Term access_size_of(Encoder *e, const Type *pointer, const Type *type);

/* These two are at a place that has been checked. */
Cells access_read(Encoder *e, Place place, const Type *type);
void access_write(Encoder *e, Place place, const Type *type, Cells cells);
/* These check for themselves. */
Cells access_load(Encoder *e, Through through, const Type *type);
void access_store(Encoder *e, Through through, const Type *type, Cells cells);
void access_fill(Encoder *e, Through to, Cell *byte, Term count);
void access_copy(Encoder *e, Through to, Through from, Term count, bool may_overlap);

/* Of a pointer, with no check. */
Place access_place(Encoder *e, const Type *type, const Cell *pointer);
/* Whether so many bytes at the one place and at the other have one in common. */
Term access_overlaps(Encoder *e, Place a, Term a_size, Place b, Term b_size);
/* Whether `count` bytes at the pointer can be accessed now. */
Term access_is_possible(Encoder *e, const Type *type, const Cell *pointer, Term count, bool writes);
/* UB unless the pointer is well defined and that many bytes can be read, or it may be null. */
void access_require(Encoder *e, const Type *type, Cell *pointer, uint64_t size, bool or_null);

/* What is done between these two is done only if the condition holds. It must not end the run. */
State access_begin_if(Encoder *e, Term condition);
void access_end_if(Encoder *e, Term condition, State before);

#endif
