/* What relations.c and facts.c share while they guess the relations of one cut. */
#ifndef VERIFY_ALIGN_GUESSER_H
#define VERIFY_ALIGN_GUESSER_H

#include "verify/align/aligner.h"
#include "verify/align/expr.h"

typedef VEC(const Value *) Values;

typedef struct {
    Aligner *a;
    Builder build;
    const Block *block;
    const Loop *loop;
    Cut *cut;
    Hashes *hashes;
    Values phis; /* the target's */
    bool *is_used;
    IntMap known; /* the source's values that are bound */
} Guesser;

/* False if the expression is NULL, or the guess is banned or made already. */
bool guess(Guesser *g, RelationKind kind, const Value *value, const Expr *expr);
bool guess_relation(Guesser *g, Relation relation);

/* The source's value in terms of what the cut knows; NULL if that takes more than `depth` steps. */
const Expr *guesser_restate(Guesser *g, const Value *value, unsigned depth);
/* What the source would load, for a cut that has a visit. */
void held_guess(Guesser *g);
/* Gives the cut a sweep and its relations, if that is likely. */
void sweeps_guess(Guesser *g);

void guess_comparison(Guesser *g, Pred pred, const Expr *x, const Expr *y);
/* The phi stays on its side of what `near` is compared with, perhaps after `depth` steps or casts.
 */
void guess_bounds(Guesser *g, const Value *phi, const Value *near, SideId side, unsigned depth);
/* Its sign, and if `is_thorough` its range, its low bits and its distance from other counters. */
void guess_facts(Guesser *g, const Value *phi, SideId side, bool is_thorough);

#endif
