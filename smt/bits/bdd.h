/* Reduced ordered binary decision diagrams with complemented edges: equal functions are one Bdd. */
#ifndef SMT_BITS_BDD_H
#define SMT_BITS_BDD_H

#include "support/str.h"

/* Twice the number of a node, plus one if it is complemented. */
typedef uint32_t Bdd;
enum { BDD_FALSE, BDD_TRUE };
/* The result of an operation that ran out of steps. It must not be an operand. */
#define BDD_FAILED UINT32_MAX

/* Operations recurse once for each level. */
enum { BDD_MAX_LEVELS = 8192 };

typedef struct {
    uint32_t level; /* 0 is the top */
    Bdd high, low;  /* `low` is never complemented */
    uint32_t next;  /* in its bucket */
} BddNode;

typedef struct {
    BddNode *nodes;
    uint32_t len, cap;
    uint32_t *buckets;
    struct BddMemo *memos;
    uint64_t steps, max_steps; /* the user sets the second */
} Bdds;

void bdds_init(Bdds *bdds);
void bdds_release(Bdds *bdds);

Bdd bdd_variable(Bdds *bdds, uint32_t level);
Bdd bdd_ite(Bdds *bdds, Bdd f, Bdd g, Bdd h);
/* `f` for all values of the levels that are set in `bound`, the same array for all calls. */
Bdd bdd_forall(Bdds *bdds, Bdd f, const bool *bound);

/* Past the last for a constant. */
static inline uint32_t bdd_level(const Bdds *bdds, Bdd f)
{
    return bdds->nodes[f / 2].level;
}

/* `f` when the variable of `level`, which is not below its top, has this value. */
static inline Bdd bdd_branch(const Bdds *bdds, Bdd f, uint32_t level, bool value)
{
    const BddNode *node = &bdds->nodes[f / 2];
    return node->level != level ? f : (value ? node->high : node->low) ^ (f & 1);
}

#endif
