/* Allocated objects. docs/semantics.md states the model.
 *
 * A pointer is an address and the number of the object that it is based on. Memory is indexed by
 * both, so objects need be laid out apart only when a function looks at addresses. */
#ifndef VERIFY_SEMANTICS_MEMORY_OBJECT_H
#define VERIFY_SEMANTICS_MEMORY_OBJECT_H

#include "verify/semantics/encoder.h"

/* Object 0 is empty, and is null's. Globals follow it. The top bit marks a private object, which no
 * unknown pointer is based on until it escapes: an alloca, or a byval or noalias argument's. */
enum {
    OBJECT_BITS = 16,
    OBJECT_PRIVATE = 1 << (OBJECT_BITS - 1),
    OBJECT_ARGUMENT = 1 << (OBJECT_BITS - 2), /* marks a private one that is no alloca */
};

/* Where an access is. */
typedef struct {
    Term object, address;
    Reach reach;
    uint64_t align;
    const MetaNode *type; /* its !tbaa, which counts only against that of another access */
} Place;

typedef VEC(Place) Places;

typedef struct {
    Term object;
    Term base, size;      /* as wide as an index */
    const Global *global; /* NULL if it is private */
    const Value *origin;  /* the alloca or the argument */
    uint8_t sides;
    unsigned uses; /* USE_ bits */
} KnownObject;

/* The start or the end of an alloca's life. */
typedef struct {
    Term guard;
    unsigned index; /* among the private objects */
    bool starts;
} Mark;

/* What one side does with objects, on any path. */
typedef struct {
    VEC(Mark) marks;
    Reach located;   /* those whose addresses it holds against others, or casts */
    Reach addressed; /* those that it casts by ptrtoaddr */
    Reach escaped;
    bool is_placed; /* what it does may depend on where an alloca lies */
} Dealings;

struct Objects {
    VEC(KnownObject) globals, privates;
    VEC(Scalar) bounded; /* each object whose bounds were asked for, with its base as `bits` */
    Dealings of[2];
    IntMap compared;     /* the globals that have been held against their namesakes */
    const Type *pointer; /* the last that was met */
    bool sees_addresses, null_may_be_valid, mixes_spaces;
};

static inline Dealings *dealings(const Encoder *e)
{
    return &e->objects->of[e->side->id];
}

Term object_none(Encoder *e);
/* The bits of a pointer that are its address. */
Term pointer_address(Encoder *e, const Type *type, Term bits);
bool null_is_valid(const Encoder *e, const Type *pointer);
/* NULL unless the term is the number of a global or a private object. */
const KnownObject *object_known(const Encoder *e, Term object);
/* These two are `width` bits wide, that of an index. */
Term object_base(Encoder *e, Term object, unsigned width);
Term object_size(Encoder *e, Term object, unsigned width);
Term object_is_writable(Encoder *e, Term object);
/* Whether the object is one of those in `reach`. */
Term object_within(Encoder *e, Term object, Reach reach);
/* Makes any OBJECT_BITS bits the number of an object that is public or in `escaped`. */
Term object_unknown(Encoder *e, Term bits, Reach escaped);
/* The provenance of a pointer that is made from an integer. */
Term object_at(Encoder *e, const Type *type, Term bits, Reach escaped);
/* Whether the term is the unknown that object_at rests on. */
bool term_is_forged_object(Term term);
/* Whether `size` bytes at the place lie within its object. */
Term place_is_in_bounds(Encoder *e, Place place, Term size);

Cell *pointer_null(Encoder *e, const Type *type);
Cell *pointer_of_global(Encoder *e, const Value *address);
/* A new private object. The source's gets the number and address of a like one of the target. */
Cell *pointer_of_private(Encoder *e, const Value *origin, Term size, uint64_t align);
/* Notes that the address of one of the objects matters: any of its bits, or those below `align`. */
void objects_place(Encoder *e, Reach reach);
void objects_align(Encoder *e, Reach reach, uint64_t align);
/* The provenance of a noalias argument. */
Term object_of_noalias(Encoder *e, const Value *arg, Reach *reach);
/* All but the allocas that only one side has. */
Reach objects_of_both(const Encoder *e);
/* The private objects that the caller can see: those of noalias arguments. */
Reach objects_of_caller(const Encoder *e);
/* Notes that an alloca's life starts or ends where the run is now. */
void object_mark(Encoder *e, Term object, bool starts);
/* Once both sides have run, records what is approximate about where their objects lie. */
void objects_finish(Encoder *e);
/* Assumes what is known of the objects that have been used. */
void objects_describe(Encoder *e);
/* The same, but only of those that the formula speaks of, and as a term. */
Term objects_facts(Encoder *e, Term formula);

static inline Reach reach_of_private(unsigned index)
{
    return (Reach)1 << index % REACH_PRIVATE_BITS;
}

#endif
