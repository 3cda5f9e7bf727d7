/* Whether two expressions of a graph agree over the real numbers. */
#ifndef VERIFY_LICENSE_REALS_H
#define VERIFY_LICENSE_REALS_H

#include "verify/license/graph.h"

/* One side's expression as a tree. A leaf is a constant, or an atom: a node that is not looked
 * into.
 */
typedef struct Tree Tree;
struct Tree {
    const Node *node;
    const Tree *args[3];
    unsigned count;
    /* Of an atom. Reads with the same number give the same value. */
    unsigned read;
};

typedef struct {
    const Tree *trees[SIDE_COUNT];
    bool folds_constants;    /* a target's constant may be rounded from those of the source */
    bool cancels_infinities; /* where an atom is infinite, any value will do that is not poison */
} Identity;

typedef struct {
    bool by_axiom; /* an identity that was proved has a function that only its axioms describe */
    bool is_open;  /* one was neither proved nor disproved */
} Remarks;

/* The exponent of a pow or a powi if it is a small whole number, or else 0. */
int reals_power(const Node *node);
/* Whether a Tree may have operands under this node. */
bool reals_understand(const Node *node);

/* True if, wherever the source is not poison, neither is the target, and the two are one number,
 * one infinity, or both no number. */
bool reals_prove(Terms *ts, const Identity *identity, SmtOptions *options, Remarks *remarks);

#endif
