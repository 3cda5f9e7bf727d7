/* The record of all that is encoded other than exactly, and the verdicts that it still allows.
 *
 * For a proof the source may only lose behaviours, and the target and the world only gain them. For
 * a refutation it is the reverse. UB counts as every behaviour, so to ignore a promise is to lose
 * some. The world is what the two sides share: the inputs, memory, callees and unknown functions.
 */
#ifndef VERIFY_SEMANTICS_APPROXIMATION_H
#define VERIFY_SEMANTICS_APPROXIMATION_H

#include "verify/semantics/operation.h"

/* These may be joined with |. */
typedef enum {
    SOURCE_LOSES = 1 << 0,
    TARGET_LOSES = 1 << 1,
    WORLD_LOSES = 1 << 2,
    SOURCE_GAINS = 1 << 3,
    TARGET_GAINS = 1 << 4,
    WORLD_GAINS = 1 << 5,
} Direction;

typedef struct {
    unsigned directions;
    Term when; /* NULL for always */
    Str what;
} Approximation;

typedef struct {
    VEC(Approximation) list;
    unsigned always; /* the directions that have an entry with no condition */
} Approximations;

/* Records that the thing named is approximated, in the runs in which `when` holds, or in all if it
 * is NULL. A condition is asked only of runs in which the source has no UB, so UB that the source
 * may gain must be recorded without one. */
PRINTF_LIKE(4) void approximate(Encoder *e, unsigned directions, Term when, const char *what, ...);
/* The direction for the side that is running. */
Direction side_loses(const Encoder *e);
Direction side_gains(const Encoder *e);

typedef enum { CLAIM_PROOF, CLAIM_REFUTATION } Claim;

typedef struct {
    bool always;
    Term when;  /* the runs of which the claim may not be made */
    Str reason; /* empty if there are none */
} Doubt;

/* The reason is one that holds in the model, if that is not NULL and there is such a one. */
Doubt approximations_doubt(const Encoder *e, Claim claim, Model *model);

#endif
