/* The inside of a store of terms, for this layer alone. */
#ifndef SMT_TERM_STORE_H
#define SMT_TERM_STORE_H

#include "smt/term/compute.h"
#include "support/map.h"
#include "support/vec.h"

/* A term has the traits of its own operation and of all its operands. */
enum {
    TRAIT_APPLY = 1 << 0,
    TRAIT_FLOAT = 1 << 1,
    TRAIT_PRODUCT = 1 << 2, /* multiplies two unknowns, or divides by one */
    TRAIT_SCALE = 1 << 3,   /* multiplies or divides by a constant */
    TRAIT_SHIFT = 1 << 4,   /* shifts by an unknown amount */
    TRAIT_POPCOUNT = 1 << 5,
    TRAIT_WIDE = 1 << 6, /* has more than 64 bits */
    TRAIT_ARITHMETIC = TRAIT_PRODUCT | TRAIT_SCALE,
};

typedef VEC(Term) TermVec;

typedef enum {
#define REWRITE(name, example) REWRITE_##name,
#include "smt/rewrite/rules.def"
#undef REWRITE
    REWRITE_COUNT
} Rewrite;

/* What the walk in progress knows of a term. */
typedef struct {
    uint32_t stamp, index;
} Mark;

struct Terms {
    Arena arena;
    bool plain;
    unsigned depth; /* of constructors calling one another */
    uint32_t count;
    uint64_t work; /* terms looked up or walked over, since the solver last charged for that */
    Term *table;   /* open addressing */
    uint32_t table_size;
    Term booleans[2];
    Map functions;
    Mark *marks; /* by id; on the heap */
    uint32_t mark_count, stamp;
    bool muted[REWRITE_COUNT]; /* these two outlast a reset */
    uint64_t fired[REWRITE_COUNT];
};

enum { WORK_PER_UNIT = 16 };

/* Counts units of budget. */
static inline void terms_charge(Terms *ts, uint64_t units)
{
    ts->work += units * WORK_PER_UNIT;
}

/* The term with the operation, width, count and payload of `shape`, exactly as given. */
Term store_intern(Terms *ts, const struct TermNode *shape, const Term *args);
/* The same for an operation without a payload; unused operands are NULL. */
Term store_node(Terms *ts, TermOp op, unsigned width, Term a, Term b, Term c);
/* store_intern, but a constant if the operands or the known bits make it one. */
Term store_fold(Terms *ts, const struct TermNode *shape, const Term *args);

Term term_float_rebuild(Terms *ts, const struct TermNode *shape, const Term *args);

/* Fills in `zeros` and `ones` from the operands'. */
void known_bits_compute(struct TermNode *node);

/* The traits of this operation alone. */
unsigned term_own_traits(Term a);

static inline bool op_is_float(TermOp op)
{
    return op >= TERM_FADD;
}

static inline bool op_is_predicate(TermOp op)
{
    return op >= TERM_EQ && op <= TERM_SMUL_OVERFLOW;
}

static inline bool op_is_division(TermOp op)
{
    return op >= TERM_UDIV && op <= TERM_SREM;
}

static inline bool op_is_shift(TermOp op)
{
    return op >= TERM_SHL && op <= TERM_ASHR;
}

static inline bool op_is_bitwise(TermOp op)
{
    return op >= TERM_AND && op <= TERM_XOR;
}

static inline Term term_zero(Terms *ts, unsigned width)
{
    return term_uint(ts, width, 0);
}

static inline bool is_zero(Term a)
{
    return term_is_const(a) && wide_is_zero(a->value);
}

static inline bool is_one(Term a)
{
    return term_is_const(a) && wide_is_one(a->value);
}

static inline bool is_all_ones(Term a)
{
    return term_is_const(a) && wide_is_all_ones(a->value);
}

#endif
