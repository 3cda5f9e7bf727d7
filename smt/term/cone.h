/* The subterms of some terms as an array, so that a pass over them is a loop and not a recursion.
 */
#ifndef SMT_TERM_CONE_H
#define SMT_TERM_CONE_H

#include "smt/term/store.h"

typedef struct {
    Term term;
    const uint32_t *args; /* the indices of its operands, each lower than its own */
} ConeNode;

/* In depth-first postorder, so terms of one shape have cones of one order. */
typedef struct {
    const ConeNode *nodes;
    uint32_t len;
    const uint32_t *roots; /* the index of each term given */
} Cone;

Cone cone_of(Terms *ts, Arena *arena, const Term *roots, unsigned count);

/* What a term becomes, given its new operands; NULL for the same operation on those. */
typedef Term (*TermMapper)(void *context, Term old, const Term *args);

/* Rebuilds `root` from the leaves up. */
Term term_map(Terms *ts, Term root, TermMapper mapper, void *context);

#endif
