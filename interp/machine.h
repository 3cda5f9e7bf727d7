/* What the files of the reference interpreter share.
 * Once a machine has stopped, operations still return data of the right shape, which nobody uses.
 */
#ifndef INTERP_MACHINE_H
#define INTERP_MACHINE_H

#include "interp/interp.h"

enum { MACHINE_MAX_LANES = 1 << 16 };

typedef struct {
    Object object;
    bool local; /* an alloca */
    IntMap bytes;
} Allocation;

typedef struct {
    Arena *arena;
    const Layout *layout;
    const Function *function; /* NULL when one instruction is evaluated alone */
    const World *world;
    Run run;
    bool stopped;
    bool muted;    /* choices are answered with 0 and not counted */
    bool on_trial; /* as in RunManner */
    uint64_t steps_left;
    const Value *inst;
    /* On trial, a value that is computed again for its undef makes the same choices of NaN and zero
     * in each lane. They are kept in `chosen`, under `choice_key`. */
    const void *recipe;
    uint64_t choice_key;
    IntMap chosen;
    VEC(Allocation) allocations;
    unsigned observable_events;
} Machine;

/* ---- machine.c */

Machine machine_new(Arena *arena, const Layout *layout, const World *world);
void machine_stop(Machine *m, RunEnd end, const char *reason);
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
/* Makes poison of the lanes that break range, nonnull, align or nofpclass. */
Datum compute_filter(Machine *m, const Attrs *attrs, const Type *type, Datum datum);

/* ---- pointer.c */

Lane pointer_to_global(Machine *m, const Value *address);
Lane pointer_to_new_local(Machine *m, const Value *alloca, uint64_t size);
Allocation *pointer_allocation(Machine *m, Lane pointer);
Lane machine_pointer_lane(Machine *m, const Value *inst, const Lane *args);
Lane machine_pointer_gep(Machine *m, const Value *inst, const Datum *args, unsigned lane);

/* ---- memory.c: pointers are settled */

/* NULL after UB. */
const Byte *machine_memory_read(Machine *m, Lane pointer, uint64_t size, uint64_t align);
void machine_memory_write(Machine *m, Lane pointer, const Byte *bytes, uint64_t size,
                          uint64_t align);
bool memory_is_dereferenceable(Machine *m, Lane pointer, uint64_t size);
/* memcpy, memmove, memset and the lifetime markers. */
void machine_memory_intrinsic(Machine *m, const Value *inst, const Datum *args);
/* Notes that a pointer outlives the call, which an attribute may have forbidden. */
void memory_capture(Machine *m, Datum datum);

/* ---- bytes.c */

const Byte *bytes_encode(Machine *m, const Type *type, Datum datum);
Datum bytes_decode(Machine *m, const Type *type, const Byte *bytes);

/* ---- run.c */

typedef struct {
    /* For the run that is to be judged: an undef lane of its result becomes one of its values, and
     * where the LangRef can be read two ways it gets the fewer behaviours. */
    bool on_trial;
    bool skip_reread;
    unsigned choices_before_return; /* set by the run */
} RunManner;

Run machine_run(Arena *arena, const Function *function, const World *world, RunManner *manner);

#endif
