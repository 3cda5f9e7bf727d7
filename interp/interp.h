/* The reference interpreter: LLVM 22's LangRef as code, sharing nothing with the terms of verify/.
 *
 * A run is one behaviour of a function. Wherever the semantics leave something open it asks for a
 * choice, so a run that made none is the only behaviour there is. A value computed from undef is
 * computed afresh, with new choices, each time that it is read. */
#ifndef INTERP_INTERP_H
#define INTERP_INTERP_H

#include "ir/ir.h"

typedef enum { LANE_DEFINED, LANE_POISON, LANE_UNDEF } LaneState;

/* The objects that a run makes itself are numbered from here. */
enum { FIRST_OWN_OBJECT = 1 << 30 };

static inline bool object_is_own(unsigned object)
{
    return object >= FIRST_OWN_OBJECT;
}

/* One integer, float or pointer. */
typedef struct {
    LaneState state;
    unsigned object; /* a pointer's provenance: 1 + its index among the objects, or 0 for none */
    Wide bits;       /* a pointer's address; of the lane's width whatever the state */
    /* On an input that is partly undef: each read gives `bits` or this. Its state is DEFINED. */
    const Wide *other;
} Lane;

/* A value of any type: its scalars in order, with vectors and aggregates flattened. */
typedef struct {
    unsigned count;
    Lane *lanes;
} Datum;

typedef struct {
    uint8_t bits, poison, undef; /* the last two are masks */
    uint8_t part;                /* which byte of a pointer this is */
    unsigned object;             /* that pointer's provenance; 0 in any other byte */
    uint64_t pending;            /* if not 0, it names an input that is made up when it is loaded */
} Byte;

/* An allocated object. Objects do not overlap. */
typedef struct {
    const Global *global; /* NULL unless it is one; matched by name */
    uint64_t address, size;
    bool read_only, dead;
} Object;

typedef enum {
    CHOICE_UNDEF,     /* the bits of one read of undef */
    CHOICE_PARTIAL,   /* 1 reads a lane's `other` */
    CHOICE_FREEZE,    /* the bits of frozen poison or undef */
    CHOICE_ZERO_SIGN, /* 1 flips a zero under nsz */
    CHOICE_NAN_SIGN,
    CHOICE_NAN_PAYLOAD, /* 0 is the preferred NaN; then each NaN operand, quieted and unchanged */
    CHOICE_VARIANT,     /* 1 fuses a fmuladd, flushes, or takes a signalling NaN for quiet */
} ChoiceKind;

typedef struct {
    ChoiceKind kind;
    const Value *inst;
    unsigned width; /* of the answer */
    unsigned count; /* if not 0, the answer is taken modulo this */
} Choice;

/* A call of a function that is not interpreted. It leaves memory as it was. */
typedef struct {
    const Value *inst;
    const Datum *args; /* one for each operand, so the callee is last */
    bool observable;   /* false if its attributes allow it to be dropped */
} Event;

/* What a run starts from. Each callback may be NULL. */
typedef struct {
    const Datum *args;
    /* The objects that exist on entry. Globals that are not among them are placed after them. */
    const Object *objects;
    unsigned object_count;
    uint64_t step_limit; /* 0 for 100,000 */
    void *context;
    /* Answers are 0 by default. */
    Wide (*choose)(void *context, Arena *arena, const Choice *choice);
    /* What one of `objects` holds on entry, short of a constant's initializer. 0 by default. */
    Byte (*initial_byte)(void *context, unsigned object, uint64_t offset);
    /* Fills in `result`, which starts as zeros, for the event that has `index` observable ones
     * before it. False if the callee does not return. */
    bool (*call)(void *context, Arena *arena, const Event *event, unsigned index, Datum result);
    /* After each instruction that has a result. An undef one shows as a value that it may take. */
    void (*trace)(void *context, const Value *inst, Datum result);
} World;

typedef enum {
    RUN_RETURNED,
    RUN_UB,
    RUN_EXITED, /* a call did not return */
    RUN_UNWOUND,
    RUN_OUT_OF_STEPS,
    RUN_UNSUPPORTED,
} RunEnd;

typedef struct {
    unsigned object;
    uint64_t offset;
    Byte initial, final;
} Written;

typedef struct {
    RunEnd end;
    const Value *last;  /* the instruction that ended it; NULL if an argument's attribute did */
    const char *reason; /* for UB or what is unsupported: "division by zero" */
    Datum result;
    Datum reread; /* a second read of the result, which differs only through undef */
    VEC(Event) events;
    VEC(Written) written; /* the bytes stored to, outside the function's own allocas */
    unsigned choices;     /* how many were made */
    /* Something was settled without a choice, so there are behaviours that no answers reach: the
     * address of an alloca was seen, or a value derived from undef was stored. */
    bool narrowed;
    /* A flag such as reassoc allowed results other than the strict one that was taken. */
    bool licensed;
} Run;

/* Everything in the run lives in `arena`. */
Run interp_run(Arena *arena, const Function *function, const World *world);

/* ---- Data */

/* Lanes in a datum of this type; 0 for void. Saturates at UINT32_MAX, as for an opaque type. */
unsigned datum_count(const Type *type);
/* The type of one of them. */
const Type *datum_lane_type(const Type *type, unsigned index);
/* Defined zeros. */
Datum datum_new(Arena *arena, const Layout *layout, const Type *type);
/* NULL if it holds a pointer other than null. */
Value *datum_constant(Context *context, Arena *scratch, const Type *type, Datum datum);

/* ---- Refinement on one input */

typedef enum {
    REPLAY_REFINES, /* each run of `after` that was tried is allowed by `before` */
    REPLAY_UNCLEAR, /* as when `before` has too many behaviours to try; see `reason` */
    REPLAY_UB,
    REPLAY_DOMAIN, /* only one returns, or their calls differ */
    REPLAY_POISON,
    REPLAY_UNDEF,
    REPLAY_VALUE,
    REPLAY_MEMORY,
} ReplayVerdict;

typedef struct {
    ReplayVerdict verdict;
    const char *reason;
    Run before, after; /* if it is refuted: the run of `after` at fault, and one of `before` */
    bool complete;     /* every behaviour of `after` was tried */
} Replay;

static inline bool replay_refutes(const Replay *replay)
{
    return replay->verdict >= REPLAY_UB;
}

/* Looks for a run of `after` that no run of `before` allows, making up to `budget` runs in all.
 * It refutes only when it has tried every behaviour of `before`. The world's `choose`, if any,
 * makes the choices of the first run of `after`; its `trace` is not called. */
Replay interp_replay(Arena *arena, const Function *before, const Function *after,
                     const World *world, unsigned budget);

#endif
