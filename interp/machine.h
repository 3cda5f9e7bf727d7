/* What the files of the reference interpreter share.
 * Once a machine has stopped, operations still return data of the right shape, which nobody uses.
 */
#ifndef INTERP_MACHINE_H
#define INTERP_MACHINE_H

#include "interp/interp.h"

enum { MACHINE_MAX_LANES = 1 << 16 };
/* A driver puts no object below this. */
enum { FIRST_ADDRESS = 1 << 16 };

typedef struct Machine Machine;
typedef struct Frame Frame;
typedef struct Slot Slot;
typedef struct Access Access;

typedef enum { STORAGE_GIVEN, STORAGE_STACK, STORAGE_HEAP } Storage;

/* What an object holds where it has not been written. By default that is what the world says of a
 * given object, and undef in any other. */
typedef struct {
    uint32_t stream; /* if not 0, pending bytes of this stream, which starts at `origin` */
    uint64_t origin;
    bool is_zero;
} Fill;

enum { PAGE_SIZE_BYTES = 16 };

typedef struct {
    uint64_t offset;
    unsigned known, written; /* masks */
    Byte bytes[PAGE_SIZE_BYTES];
    const Access *accesses[PAGE_SIZE_BYTES];
} Page;

typedef struct {
    Object object;
    unsigned id;
    Storage storage;
    Fill fill;
    IntMap pages;
    VEC(Page *) written;
    uint64_t low, high; /* the run needs it to span these addresses; both 0 if it needs none */
    bool is_exposed, is_invariant, has_changed;
    bool was_dereferenceable; /* by an attribute */
    unsigned visit;           /* for whoever walks the memory */
} Allocation;

/* What an argument's attributes promise of the object that it points into. */
typedef struct {
    unsigned object;
    uint64_t address;
    const Attrs *attrs;
} Pledge;

struct Frame {
    const Function *function;
    Frame *caller;
    const Value *site;         /* the caller's call */
    unsigned depth, first_own; /* the number of the first object that was made after it began */
    const Slot **slots;        /* by value id */
    const Value *next;
    const Block *from;
    VEC(Pledge) pledges;
    void *notes; /* the driver's */
};

/* A call whose outcome the machine waits for. */
typedef struct {
    const Value *inst;
    const Datum *args; /* as in an Event */
    const Slot **operands;
} Waiting;

/* What makes up a machine's inputs as it goes. A driven machine has no recipes: it follows a
 * scalar that is partly undef as a set of two, and reads any other undef once. */
typedef struct {
    void *context;
    /* Adds the global's object, or stops the machine. */
    void (*add_global)(void *context, Machine *m, const Value *address);
    /* Replaces the pending ones among the bytes of one scalar. */
    void (*make_up)(void *context, Machine *m, const Type *type, Byte *bytes, unsigned count);
    /* After each instruction; for a call, once it has its result. */
    void (*watch)(void *context, Machine *m, const Value *inst);
} Driver;

struct Machine {
    Arena *arena;
    const Layout *layout;
    const World *world;
    const Driver *driver; /* may be NULL */
    Frame *frame;         /* NULL when one instruction is evaluated alone */
    Run run;
    bool stopped;
    bool muted; /* choices are answered with 0 and not counted */
    /* For the run that is to be judged: an undef lane of its result becomes one of its values, and
     * where the LangRef can be read two ways it gets the fewer behaviours. */
    bool on_trial;
    /* For a driven run: whatever is left open gives poison, which any value refines. So this one
     * run covers all behaviours: what is defined in it is the same in each, and UB in none. An
     * integer that has an object is then that object's address, wherever it lies, plus an offset.
     */
    bool covers;
    bool skip_reread;
    unsigned choices_before_return;
    uint64_t steps_left;
    const Value *inst;
    Waiting call;
    /* On trial, a value that is computed again for its undef makes the same choices of NaN and zero
     * in each lane. They are kept in `chosen`, under `choice_key`. */
    const void *recipe;
    uint64_t choice_key;
    IntMap chosen;
    IntMap constants; /* their slots */
    VEC(Allocation *) given, own;
    uint64_t next_address; /* if not 0, own objects are placed upward from here */
    IntMap scope_starts;   /* the `scope_clock` of each alias scope's latest declaration */
    uint64_t scope_clock;
};

/* ---- machine.c */

Machine machine_new(Arena *arena, const Layout *layout, const World *world);
void machine_stop(Machine *m, RunEnd end, const char *reason);
/* The run may break a promise, or rest on one that is not understood. */
void machine_doubt(Machine *m, bool in_doubt, const char *reason);
/* The value that is being computed is not known. A driven run covers from then on. */
void machine_blur(Machine *m, const char *reason);
/* False, and stopped, if the run has no more steps. */
bool machine_spend(Machine *m, uint64_t steps);
Wide machine_choose_bits(Machine *m, ChoiceKind kind, unsigned width);
unsigned machine_choose(Machine *m, ChoiceKind kind, unsigned count);
/* Comes before the choices for one lane of a float operation. */
void machine_enter_lane(Machine *m, unsigned lane);
/* One read of a lane: it is then poison, or defined with no `other`. */
Lane machine_settle(Machine *m, Lane lane);
/* Stops the machine on a type that it cannot hold, and then gives no lanes. */
Datum machine_datum(Machine *m, const Type *type, LaneState state);
Datum machine_constant(Machine *m, const Value *constant);

static inline Lane lane_of(Wide bits)
{
    return (Lane){.bits = bits};
}

static inline Lane lane_poison_if(bool poison, Wide bits)
{
    return (Lane){.state = poison ? LANE_POISON : LANE_DEFINED, .bits = bits};
}

static inline bool lane_is_poison(Lane lane)
{
    return lane.state == LANE_POISON;
}

static inline bool lane_varies(Lane lane)
{
    return lane.state == LANE_UNDEF || lane.other;
}

/* A scalar stands for every lane. */
static inline Lane datum_lane(Datum datum, unsigned index)
{
    return datum.lanes[datum.count == 1 ? 0 : index];
}

/* ---- integer.c and float.c: one lane, from operands that are defined and settled */

Lane machine_integer_lane(Machine *m, Op op, Flags flags, unsigned width, const Wide *args);
bool machine_integer_overflows(Machine *m, Op op, Wide a, Wide b, Wide *result);
Lane machine_integer_compare(Machine *m, Pred pred, Flags flags, Wide a, Wide b);
/* `from` is the first operand's scalar type and `to` the result's. */
Lane machine_float_lane(Machine *m, Op op, const Type *from, const Type *to, const Wide *args);
/* nnan, ninf and nsz, on an operand or a result. */
Lane machine_float_apply_flags(Machine *m, Flags flags, IeeeFormat format, Lane lane);

/* ---- compute.c */

/* Whether the opcode only computes a value from its operands, UB aside. */
bool compute_handles(Op op);
Datum machine_compute(Machine *m, const Value *inst, const Datum *args);
/* Whether compute_filter may change anything. */
bool compute_filters(const Attrs *attrs);
/* Makes poison of the lanes that break range, nonnull, align or nofpclass. */
Datum compute_filter(Machine *m, const Attrs *attrs, const Type *type, Datum datum);

/* ---- pointer.c */

/* NULL if there is no such object. */
static inline Allocation *machine_allocation(const Machine *m, unsigned object)
{
    if (object_is_own(object))
        return object - FIRST_OWN_OBJECT < m->own.len ? m->own.items[object - FIRST_OWN_OBJECT]
                                                      : NULL;
    return object && object <= m->given.len ? m->given.items[object - 1] : NULL;
}

Allocation *machine_add_given(Machine *m, Object object);
Lane pointer_to_global(Machine *m, const Value *address);
Lane pointer_to_new(Machine *m, const Type *pointer, Storage storage, uint64_t size,
                    uint64_t align);
Lane pointer_from_address(Machine *m, Wide address);
/* Widens the span that the run needs of it. */
void allocation_need(Allocation *allocation, uint64_t low, uint64_t high);
Lane machine_pointer_lane(Machine *m, const Value *inst, const Lane *args);
/* An add, a sub or an and, of integers that have objects. */
Lane machine_address_lane(Machine *m, const Value *inst, Lane a, Lane b);
Lane machine_pointer_gep(Machine *m, const Value *inst, const Datum *args, unsigned lane);

/* ---- memory.c: pointers are settled */

static inline uint64_t pending_byte(uint32_t stream, uint64_t offset)
{
    return (uint64_t)stream << 32 | (uint32_t)offset;
}

/* These three are no accesses of the program. */
Byte allocation_peek(Machine *m, Allocation *allocation, uint64_t offset);
void allocation_poke(Machine *m, Allocation *allocation, uint64_t offset, Byte byte);
void allocation_refill(Allocation *allocation, Fill fill);

/* NULL after UB. */
Byte *machine_memory_read(Machine *m, Lane pointer, uint64_t size, uint64_t align);
void machine_memory_write(Machine *m, Lane pointer, Byte *bytes, uint64_t size, uint64_t align);
bool memory_is_dereferenceable(Machine *m, Lane pointer, uint64_t size);
void machine_memory_free(Machine *m, Lane pointer);
/* memcpy, memmove, memset and the lifetime markers. */
void machine_memory_intrinsic(Machine *m, const Value *inst, const Datum *args);
/* Fills in the run's `written`. */
void memory_list_written(Machine *m);

/* ---- promise.c: each doubts the run if a promise may be broken */

void promise_understand(Machine *m, const Attrs *attrs);
void promise_enter(Machine *m, const Datum *args);
void promise_leave(Machine *m, Datum result);
/* Whether the running functions may touch the object, through a pointer that is based on their
 * arguments or else through any other. */
bool promise_allows(const Machine *m, const Allocation *allocation, bool writes, bool as_stranger);
void promise_access(Machine *m, Allocation *allocation, bool writes);
/* The current instruction touches a byte, which is its `index`th. */
void promise_touch(Machine *m, const Access **accesses, uint64_t index, bool writes);
bool promise_has_alias_metadata(const Value *inst);
void promise_declare_scope(Machine *m, const Value *inst);
/* A pointer is kept, as one of these CAPTURES_ bits says; or it is loaded. */
void promise_capture(Machine *m, const Value *value, Datum datum, unsigned what);
void promise_load(Machine *m, Datum datum);
void promise_free(Machine *m, const Allocation *allocation);

/* ---- bytes.c */

Byte *bytes_encode(Machine *m, const Type *type, Datum datum);
Datum bytes_decode(Machine *m, const Type *type, Byte *bytes);

/* ---- slot.c */

/* A value of a running function. One that depends on undef is kept as a recipe, which each read
 * follows with new choices. */
struct Slot {
    const Type *type;
    Datum datum; /* unless it is a recipe */
    bool varies;
    bool is_address; /* it holds an integer that has an object */
    unsigned depth;  /* 0 unless it is a recipe */
    /* A recipe computes `inst`, or else decodes `bytes`, or else takes its one operand. Then it
     * applies the flags and the attributes. */
    Flags flags;
    const Value *inst;
    Byte *bytes;
    const Slot *const *operands;
    const Attrs *attrs;
};

const Slot *slot_of(Machine *m, const Type *type, Datum datum);
/* Of a constant, or of a value that the current frame has computed. */
const Slot *slot_of_value(Machine *m, const Value *value);
/* Follows the recipe now, unless it has to be followed at each read. */
const Slot *slot_define(Machine *m, Slot recipe, unsigned operand_count);
/* The value as it comes out of fast-math flags on a phi, select or call, and out of attributes. */
const Slot *slot_constrain(Machine *m, const Slot *slot, Flags flags, const Attrs *attrs);
Datum slot_read(Machine *m, const Slot *slot);
/* With `keep_undef`, a lane that may be anything stays undef. */
Datum slot_read_settled(Machine *m, const Slot *slot, bool keep_undef);
/* For what keeps only one of the values that the slot may have, such as a store. */
Datum slot_read_once(Machine *m, const Slot *slot);
/* It is read twice, and poison or a difference is UB. */
Datum slot_read_defined(Machine *m, const Slot *slot, const char *otherwise);
/* Of a scalar; a zero once the machine has stopped. */
Lane slot_read_scalar(Machine *m, const Slot *slot, const char *otherwise);

/* ---- access.c */

#define BAD_POINTER "access through a pointer that is poison or undef"

/* False, and stopped, if the type has none. */
bool machine_access_size(Machine *m, const Type *type, uint64_t *size);
/* NULL after UB. */
const Slot *machine_load(Machine *m, const Type *type, const Slot *address, uint64_t align);
void machine_store(Machine *m, const Value *value, const Slot *slot, const Slot *address,
                   uint64_t align);
/* Whether the world may be taken to have no device and no other thread, and no running function
 * promises to keep away from them. That is so only of one that is made up. */
bool machine_runs_alone(const Machine *m);
/* An atomic access, as it runs when no other thread does. It stops at any other opaque one. */
const Slot *machine_atomic(Machine *m, const Value *inst, const Slot *const *operands);
bool call_is_masked(const Value *inst);
const Slot *machine_masked(Machine *m, const Value *inst, const Slot *const *operands);

/* ---- run.c */

void machine_start(Machine *m, const Function *function, const Datum *args);
/* Runs until the machine stops, or until it waits for the outcome of `m->call`, which gives true.
 */
bool machine_advance(Machine *m);
/* The outcomes of that call. The last runs the callee's body. */
void machine_call_returns(Machine *m, Datum result);
void machine_call_unwinds(Machine *m);
void machine_call_exits(Machine *m);
void machine_call_enters(Machine *m, const Function *callee);
/* Whether the call or the function that it names has any of these attributes. */
bool call_has(const Value *inst, uint32_t bits);
/* A whole run, in which the world answers the calls. */
Run machine_run(Machine *m, const Function *function);

#endif
