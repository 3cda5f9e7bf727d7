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
    bool is_tied;         /* a load from it is one lane of several that vary together */
} Place;

typedef VEC(Place) Places;

typedef enum {
    PRIVATE_ALLOCA,
    PRIVATE_BYVAL,
    PRIVATE_NOALIAS,
    PRIVATE_ALLOCATED, /* by an event */
    PRIVATE_ELIDED,    /* by a call that is none */
    PRIVATE_KINDS
} PrivateKind;

typedef struct KnownObject {
    Term object;
    Term base, size;      /* as wide as an index */
    const Global *global; /* NULL if it is private */
    const Value *origin;  /* the alloca, the argument or the call */
    Reach reach;          /* its bit, if it is private */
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
    VEC(const Cell *) stack; /* its allocas and saved stack pointers, in order */
    Reach located;           /* those whose addresses it holds against others, or casts */
    Reach addressed;         /* those that it casts by ptrtoaddr */
    Reach exposed;           /* and by ptrtoint */
    Reach escaped;
    bool has_saved_stack;
    bool is_placed; /* what it does may depend on where an alloca lies */
} Dealings;

struct Objects {
    VEC(KnownObject) globals, privates;
    VEC(Scalar) bounded; /* each object whose bounds were asked for, with its base as `bits` */
    Dealings of[2];
    TermVec vouched;         /* the objects that the source calls dereferenceable */
    TermVec forged, derived; /* of the pointers made of integers; those that a pointer went into */
    IntMap nonnull;          /* the objects that are used where null is not valid */
    uint64_t cast_spaces, accessed_spaces; /* a bit for each address space, modulo 64 */
    Reach of_kind[PRIVATE_KINDS], dead_on_unwind;
    bool share_bits; /* some bit of a Reach stands for several objects */
    bool may_grow, may_stray, trusts_nocallback;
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
/* The provenance of a pointer that is made from an integer. `origin` is NULL, or the object of a
 * pointer that the integer was computed from. */
Term object_forged(Encoder *e, const Type *type, Term bits, Term origin, Reach escaped);
/* The object that has the address in that epoch. */
Term object_at(Encoder *e, const Type *type, Term address, Term epoch, Reach escaped);
/* Two properties that the world gives some objects, and that a counterexample may not rest on. */
Term object_grows(Encoder *e, Term object);
Term object_is_mortal(Encoder *e, Term object);
/* Notes that a pointer of this type is based on the object. */
void object_use(Encoder *e, const Type *pointer, Term object);
/* Whether `size` bytes at the place lie within its object. */
Term place_is_in_bounds(Encoder *e, Place place, Term size);

Cell *pointer_null(Encoder *e, const Type *type);
Cell *pointer_of_global(Encoder *e, const Value *address);
/* A new private object. The source's gets the number and address of a like one of the target. */
Cell *pointer_of_private(Encoder *e, const Value *origin, Term size, uint64_t align);
/* Notes that the address of one of the objects matters: any of its bits, or those below `align`. */
void objects_place(Encoder *e, Reach reach);
void objects_align(Encoder *e, Reach reach, uint64_t align);
/* The provenance of a noalias argument, or of the result of an allocator. */
Term object_of_noalias(Encoder *e, const Value *origin, Reach *reach);
/* All but the allocas that only one side has. */
Reach objects_of_both(const Encoder *e);
/* The private objects that may outlive the function: those two kinds. */
Reach objects_of_caller(const Encoder *e);
/* Those of noalias arguments alone. */
Reach objects_of_noalias(const Encoder *e);
/* The allocas and the byval arguments. */
Reach objects_on_stack(const Encoder *e);
/* The objects that the caller sees, if the function ends when these have escaped. */
Reach objects_left(const Encoder *e, Reach escaped, bool unwinds);
/* Notes that an alloca's life starts or ends where the run is now. */
void object_mark(Encoder *e, Term object, bool starts);
/* Once both sides have run, records what is approximate about where their objects lie. */
void objects_finish(Encoder *e);
/* Assumes what is known of the objects that have been used. */
void objects_describe(Encoder *e);
/* The same, but only of those that the formula speaks of, and as a term. */
Term objects_facts(Encoder *e, Term formula);

#endif
