/* Loops, by induction.
 *
 * Each loop of the target is cut at its header: its phis, and the memory that it may write, become
 * unknowns that stand for any trip, and it is run once. The source is cut at a block of one of its
 * loops, in the runs in which the target enters that one, and comes back to it after some trips.
 * Its unknowns are related to the target's. The relations must hold on entry and over a step, and
 * the source must come round whenever the target does. So neither goes on while the other stands
 * still. All that was known before a loop, and that it cannot change, is still known inside it. */
#ifndef VERIFY_REFINE_INDUCTION_H
#define VERIFY_REFINE_INDUCTION_H

#include "verify/refine/parts.h"
#include "verify/semantics/memory/footprint.h"

/* A value of either function, or an operation on such. */
typedef struct Expr {
    const Value *value;             /* with `args`, an instruction that is used for its operation */
    const struct Expr *const *args; /* NULL for the value itself */
    bool on_entry;                  /* as it was when the cut was made */
} Expr;

typedef enum {
    RELATION_BINDS,   /* the expression refines the source's `value`, and takes its place */
    RELATION_HOLDS,   /* it is true or poison */
    RELATION_BASED,   /* it is poison, or a pointer into the object that it was on entry */
    RELATION_DEFINED, /* it is one value, and not poison */
    RELATION_KEEPS,   /* the source's load `value` would give at `address` what it did on entry */
    RELATION_LOADS,   /* it refines what that load would give */
    RELATION_OWNS,    /* the same, and the bytes there are no longer related to the target's */
} RelationKind;

typedef struct {
    RelationKind kind;
    const Expr *expr;
    const Value *value;
    const Expr *address;
    Place place; /* of that, on the trip in hand */
    Cells kept;
    uint32_t premises[2]; /* the first that it became, and the one after its last */
    bool failed_on_entry; /* so it was left out */
    bool failed_on_step;  /* so nothing is proved, unless it is idle */
    bool is_idle;         /* a fact on which nothing rests but the steps of other facts */
} Relation;

typedef VEC(Relation) Relations;

struct Lane {
    Reach reach;
    bool varies;
};

/* What the trips of a loop may do. It is widened until a run finds nothing beyond it. */
typedef struct {
    Footprint footprint;
    Reach escaped[2];
    IntMap lanes; /* of each value that becomes unknown: a Lane for each of its cells */
} Hull;

typedef struct {
    Arena *arena;
    IntMap by_header;
    bool holds_undef; /* as in History */
    bool hides_ties;  /* as in Names */
    bool grew;        /* in this encoding, which then proves nothing */
} Hulls;

/* The target's run through one of its loops. */
typedef struct Visit {
    const Loop *loop;
    struct Visit *outer;
    Hull *hull;
    Term number;
    State entry, step;           /* on the way in, and on the way back to the header */
    const Memory *memory;        /* on any trip */
    Cells *entered, *any, *next; /* for each phi, at those three points */
    uint32_t first_event;
    struct {
        uint32_t ub, touches, tags;
    } earlier;            /* how many of each the target had on entry */
    unsigned declared[2]; /* alias scopes, by those two points */
    bool has_events, is_met;
} Visit;

/* The source's side of one. The guide fills in the first five fields. */
typedef struct Cut {
    Visit *visit; /* NULL for a loop that the target lacks, which must then end or be UB */
    unsigned trips;
    bool looks_ahead; /* for the UB of the loads that start the next trip */
    Relations relations;
    struct Sweep *sweep; /* NULL, or as in sweep.h */

    const Block *block;
    const Loop *loop;
    struct Cut *outer;
    Hull *hull;
    Way aside;   /* the runs in which the target does not enter its loop */
    State start; /* of the step */
    IntMap on_entry;
    unsigned arrivals, declared;
    bool memory_differs, has_failed;
} Cut;

typedef struct Induction {
    Hulls *hulls;
    VEC(Visit *) visits;
    Visit *visiting;
    Cut *open;            /* the innermost */
    const bool *may_cut;  /* by block id */
    const Memory *memory; /* before the instruction that is running */
    TermVec faults;
    bool has_failed;
    const char *obstacle; /* NULL, or why a loop cannot be cut */
} Induction;

/* For the guide, at the start of a block of the source. Returns false, with the run as it was, if
 * the memories are not related. */
bool induction_cut(Parts *parts, Cut *cut);
/* Whether the source's value becomes an unknown, if a cut is made at the block. */
bool induction_forgets(const Loops *loops, const Block *block, const Value *value);

void induction_begin(Parts *parts, Hulls *hulls);
void induction_at_block(Parts *parts);
void induction_after(Parts *parts);
bool induction_holds(Parts *parts);

#endif
