/* A pair of straight-line functions as one graph of scalar operations. A computation that both
 * functions make, flags aside, is one node. */
#ifndef VERIFY_LICENSE_GRAPH_H
#define VERIFY_LICENSE_GRAPH_H

#include "verify/semantics/operation.h"

typedef enum { SOURCE, TARGET, SIDE_COUNT } Side;

typedef struct Node Node;
struct Node {
    Op op; /* OP_ARG, OP_CONST, or an operation that works lane by lane */
    Pred pred;
    const Type *type;
    const Value *constant;
    Node *args[3];
    unsigned count;
    uint32_t id;
    unsigned in[SIDE_COUNT]; /* how many times each side computes it */
    /* Those that it has everywhere in the source, and anywhere in the target. */
    Flags flags[SIDE_COUNT];
    uint64_t undefs; /* a bit for each argument that it may vary with, modulo 64 */
};

/* The lanes of a value, in order. */
typedef VEC(Node *) Nodes;

typedef struct {
    Nodes nodes; /* operands first */
    Nodes results[SIDE_COUNT];
} Graph;

/* False unless the target can have no UB, and adds no poison but through the flags of its nodes. */
bool graph_build(Arena *arena, const Pair *pair, Graph *graph);

/* Two freezes of one value may differ, as may two NaNs or zeros, and one node would hide that. */
static inline bool node_may_differ(const Node *node)
{
    return node->in[TARGET] > 1 && (node->op == OP_FREEZE || op_has(node->op, TRAIT_CHOOSES) ||
                                    node->flags[TARGET] & FLAG_NSZ);
}

static inline bool license_is_basic(Op op)
{
    return op == OP_FADD || op == OP_FSUB || op == OP_FMUL || op == OP_FDIV;
}

/* Whether the operation rounds, so that reassoc, arcp, contract or afn on it can change a result.
 */
static inline bool license_matters(Op op)
{
    return license_is_basic(op) || op == OP_FREM || op == OP_FMA || op == OP_FMULADD ||
           op == OP_SQRT || op == OP_REDUCE_FADD || op == OP_REDUCE_FMUL ||
           op_has(op, TRAIT_INEXACT);
}

#endif
