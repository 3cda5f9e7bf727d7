/* Pointers, objects, memory and calls. docs/semantics.md states the model.
 *
 * A pointer is an address and the number of the object that it is based on. Memory is indexed by
 * both, so objects need be laid out apart only when a function looks at addresses. */
#ifndef VERIFY_SEMANTICS_MEMORY_MEMORY_H
#define VERIFY_SEMANTICS_MEMORY_MEMORY_H

#include "verify/semantics/encoder.h"

/* Object 0 is empty, and is null's. Globals follow it. The top bit marks a private object, which no
 * unknown pointer is based on until it escapes: an alloca, or a byval or noalias argument's. */
enum {
    OBJECT_BITS = 16,
    OBJECT_PRIVATE = 1 << (OBJECT_BITS - 1),
    OBJECT_ARGUMENT = 1 << (OBJECT_BITS - 2), /* marks a private one that is no alloca */
    CALL_COUNT_BITS = 16,
};

/* Where an access is. */
typedef struct {
    Term object, address;
    Reach reach;
    uint64_t align;
} Place;

/* ---- object.c */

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
/* Whether an alloca of the source has none of the target's to take the place of. */
bool objects_are_unpaired(const Encoder *e);
/* The provenance of a noalias argument. */
Term object_of_noalias(Encoder *e, const Value *arg, Reach *reach);
/* The private objects that the caller can see: those of noalias arguments. */
Reach objects_of_caller(const Encoder *e);
/* Notes that an alloca's life starts or ends where the run is now. */
void object_mark(Encoder *e, Term object, bool starts);
/* When two allocas whose addresses are seen may share one in the target, but not in the source. */
Term objects_newly_shared(Encoder *e);
/* Assumes what is known of the objects that have been used. */
void objects_describe(Encoder *e);

static inline Reach reach_of_private(unsigned index)
{
    return (Reach)1 << index % REACH_PRIVATE_BITS;
}

/* ---- global.c */

uint64_t global_alignment(const Encoder *e, const Global *global);
/* Whether two globals of one name, one from each module, can be taken for one object, and so can
 * all that their initializers name. If not, the pair is unsupported. */
bool globals_agree(Encoder *e, const Global *a, const Global *b);

/* ---- pointer.c */

/* a - b, as a constant if they are one term plus constants. */
Term address_difference(Terms *ts, Term a, Term b);

/* One lane of a getelementptr, a ptrmask, a cast to or from a pointer, or a comparison. */
Cell *pointer_compute(Encoder *e, const Value *inst, Cell *const *args, unsigned count);

/* ---- uses.c */

enum {
    USE_READS = 1 << 0,
    USE_WRITES = 1 << 1,
    USE_CAPTURES = 1 << 2,
    USE_LOST = 1 << 3, /* a copy is made whose uses cannot be followed */
    USE_PASSED = 1 << 4,
    USE_COMPARED = 1 << 5, /* or its address is shown in another way */
    USE_MARKED = 1 << 6,
    USE_STARTED = 1 << 7, /* by lifetime.start */
    USE_KEPT = 1 << 8,    /* by a callee, for others to use */
};

/* What the function may do through the pointer or those derived from it, as USE_ bits. */
unsigned pointer_uses(Arena *arena, const Value *pointer);
/* What one use does; 0 if it only derives another pointer. */
unsigned pointer_use(const Use *use);
unsigned call_arg_uses(const Value *call, unsigned index);

/* ---- memory.c */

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

/* Lifetime markers count only for `writing`: a dead alloca reads as poison. */
Term memory_is_alive(Encoder *e, const Memory *memory, Place place, bool writing);
Term memory_is_initially_alive(Encoder *e, Term object);
Cell *memory_load(Encoder *e, const Memory *memory, Place place, const Type *scalar);
/* One byte, with the provenance that it carries, for comparing two memories. */
Cell *memory_probe(Encoder *e, const Memory *memory, Place place);

/* A variable that picks one place to stand for many. */
Term memory_any(Encoder *e, unsigned width, const char *name);

typedef VEC(Place) Places;
/* Adds exposed bytes among which the two memories differ, if they differ at all. */
void memory_differences(Encoder *e, const Memory *a, const Memory *b, const Exposure *exposure,
                        Places *places);

typedef struct {
    Place place;
    unsigned width;
} MemoryWord;
typedef VEC(MemoryWord) MemoryWords;
/* The exposed values of several bytes that may depend on undef, and that were put in `memory`. Not
 * every mixture of their bytes is one of their values. */
MemoryWords memory_varying_words(Encoder *e, const Memory *memory, const Exposure *exposure);
/* The cell that selects among the values of an unknown that may be undef. */
Cell *memory_generation(Encoder *e);
/* A byte on entry, or with `call` as that event leaves it: its object, or else its bits and above
 * them whether it is poison. */
Term memory_unknown_byte(Encoder *e, Term call, Term generation, Place place, bool of_object);

/* ---- access.c */

/* Runs an alloca, a load, a store, a memory intrinsic or a lifetime marker. */
Cells access_run(Encoder *e, const Value *inst);
/* Whether `size` bytes at the pointer can be accessed now. */
Term access_is_possible(Encoder *e, const Type *type, const Cell *pointer, Term size);
/* UB unless the pointer is well defined and that many bytes can be read, or it may be null. */
void access_require(Encoder *e, const Type *type, Cell *pointer, uint64_t size, bool or_null);

/* ---- promise.c */

/* `list` has a space before and after each word. */
bool word_is_listed(const char *list, Str word);
/* These two are on lists of what is unmodelled, as in Attrs. The first takes off one item. */
Str promise_take(Str *list);
bool promise_is_among(Str item, Str list);
/* Whether the item is one that may be neither gained nor lost, such as sret. */
bool promise_is_agreement(Str item);
/* Whether none of the items bears on what is modelled. */
bool promises_are_harmless(Str list);
/* Makes the pair unsupported if the attributes, which may be NULL, have anything unmodelled. */
void promises_refuse(Encoder *e, const Attrs *attrs);
/* Passes over a promise that call_may_replace will compare, or else refuses it. */
void promise_of_call(Encoder *e, Str item);
Str promise_description(Encoder *e, const Value *inst);
/* Refuses all metadata but that on accesses, which promises_of_access is then told of. */
void promises_of_inst(Encoder *e, const Value *inst);
/* Deals with what the call site of an intrinsic that has an opcode says of it. */
void promises_of_intrinsic(Encoder *e, const Value *inst);
void promises_of_access(Encoder *e, const Value *inst, Place place, Term size, bool writes);
/* Runs the declaration of an alias scope. */
void promises_of_scope(Encoder *e, const Value *declaration);
/* Tells apart the instances of its alias scopes that the instruction may run in. */
uint64_t promises_instance(const Encoder *e, const Value *inst);
/* When the target makes an access whose metadata the source's accesses do not vouch for. */
Term promises_unmatched(Encoder *e);
/* When the target accesses a byte that a noalias argument may share with another pointer. */
Term promises_stray_access(Encoder *e);
/* Deals with the promises of the running function. */
void promises_check(Encoder *e);

/* ---- callee.c */

static inline bool inst_is_call(const Value *inst)
{
    return inst->op == OP_CALL || inst->op == OP_INVOKE;
}

static inline bool inst_is_opaque(const Value *inst)
{
    return inst->op == OP_OPAQUE || inst->op == OP_OPAQUE_TERMINATOR;
}

/* Whether an opaque instruction can do no more than a call. */
bool inst_is_tame(const Value *inst);
/* NULL unless the call names a function of its own type. */
const Function *call_callee(const Value *inst);
/* What the site and the callee promise together, `unmodelled` and ranges aside. */
Attrs callee_promises(const Value *inst);
Attrs call_arg_promises(const Value *inst, unsigned index);
/* False if they name different functions. */
bool calls_may_meet(const Call *a, const Call *b);
/* Whether the second promises no more than the first, and passes its arguments in the same way. */
bool call_may_replace(Encoder *e, const Call *before, const Call *after);
/* Notes what is unsupported or approximated about a call. Returns its name, as in Call. */
Str callee_check(Encoder *e, const Value *inst);
/* After a call of malloc or operator new, assumes that its result has the size asked for. */
void callee_assume_allocated(Encoder *e, const Call *call);
/* Runs the call if its meaning is known exactly. */
bool callee_run_known(Encoder *e, const Value *inst, Cells *result);

/* ---- call.c */

Cells call_run(Encoder *e, const Value *inst);
/* The objects whose contents the callee may see, or keep in part by not writing them. */
Exposure call_sees(Encoder *e, const Call *call);
/* Whether the call, which is an event, ends in an exception. */
Term call_unwinds(Encoder *e, const Call *call);

#endif
