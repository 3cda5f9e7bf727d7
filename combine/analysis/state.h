/* What the files of the analysis share.
 *
 * A *premise* is a condition whose value is known at the root. A *node* holds the facts of one
 * value and how they were derived: from the nodes of its operands, and from *clues*, which apply a
 * premise to it. To find the least evidence for a claim, each step is withheld in turn, and left
 * out if the claim still follows. */
#ifndef COMBINE_ANALYSIS_STATE_H
#define COMBINE_ANALYSIS_STATE_H

#include "combine/analysis/analysis.h"

typedef struct Premise Premise;
struct Premise {
    Value *condition; /* an i1, or the operand of a switch */
    Value *equals;    /* the case taken by that switch */
    bool truth;
    /* It is known by one of these, or else it is supposed. */
    const Premise *whole; /* the and, or or not that it is part of */
    Value *assume;
    Edge edge;
    /* What it tells of: the operands of a compare, and what each is a simple function of. */
    Value *subjects[2][3];
};

enum { MAX_PREMISES = 24, NODE_TABLE_SIZE = 64 };

typedef struct Node Node;

typedef struct Clue {
    const Premise *premise;
    int side;       /* the row of `subjects` that holds the value, or -1 for the condition itself */
    unsigned steps; /* its column */
    Node *other;    /* the other operand of an integer compare */
    bool withheld;
    struct Clue *next;
} Clue;

struct Node {
    Facts facts;
    Facts trial; /* the facts without what is withheld, as of `epoch` */
    Value *value;
    Node **operands;
    Clue *clues;
    Node *next; /* in its bucket */
    unsigned operand_count;
    unsigned depth;  /* how far down it was allowed to look */
    unsigned height; /* how far down its facts come from */
    unsigned epoch, visit;
    unsigned version; /* of the IR, when it was last seen to match */
    bool cut_short;   /* a greater depth might tell more */
    bool derived;     /* from the value's definition */
    bool withheld;
    bool unaffected; /* by what is withheld, as of `epoch`; `trial` is then not set */
};

/* The nodes that rest on one set of premises. */
typedef struct {
    Node *buckets[NODE_TABLE_SIZE];
    unsigned premise_count;
    uint64_t subjects; /* a hashed set of the values that the premises tell of */
    bool lanewise;     /* a premise holds in some lanes only */
} Scope;

struct Analysis {
    Arena *arena;
    Function *function;
    struct Guards *guards; /* for each block; made when first needed */
    Premise premises[MAX_PREMISES];
    Scope *scope, *outer; /* NULL until the root's first query */
    /* The nodes of one root serve the next, as long as the premises are the same. */
    Arena nodes;
    Scope *kept;                 /* NULL if they cannot */
    const struct Assume *origin; /* where the premises of `kept` start */
    uint64_t premises_hash;
    unsigned version, premises_version; /* of the IR: now, and when the premises were gathered */
    unsigned node_count;
    unsigned clock; /* gives epochs and visits */
    unsigned fuel;  /* how many more nodes the current query may derive */
};

static inline uint64_t subject_bit(const Value *value)
{
    return (uint64_t)1 << value->id % 64;
}

/* ---- premises.c */

Scope *analysis_scope(Rewrite *rewrite);
/* Records why the premise holds, but not the definition of its condition. */
void premise_see(Rewrite *rewrite, const Premise *premise);

/* ---- derive.c */

typedef bool Claim(const Facts *a, const Facts *b, const void *detail);

Node *node_of(Rewrite *rewrite, Value *value);
/* Whether the claim holds of the facts of `a` and `b`. If so, records the evidence. */
bool node_proves(Rewrite *rewrite, Node *a, Node *b, Claim *claim, const void *detail);

/* ---- order.c */

/* Whether a premise compares these two values so that `pred` holds. */
bool premises_order(Rewrite *rewrite, Pred pred, const Value *a, const Value *b);

#endif
