/* Guards as a tree. Each is its parent's and one step more, so a question about a place in a large
 * function can leave out how the run came there. */
#ifndef VERIFY_SEMANTICS_PATH_H
#define VERIFY_SEMANTICS_PATH_H

#include "verify/semantics/encoder.h"

typedef struct Path {
    Term guard, step;
    const struct Path *parent, *jump; /* the second is further up, for a quick search */
    const struct Path *joins;         /* the nearest, this or above, whose step is a guard too */
    unsigned depth;
} Path;

struct Paths {
    IntMap by_guard;
    VEC(const Path *) all;
};

/* The guard that holds where `guard` and `step` do. */
Term path_narrow(Encoder *e, Term guard, Term step);
/* The guard that holds where one of the two does. */
Term path_either(Encoder *e, Term a, Term b);
/* NULL if the term has not been used as a guard. */
const Path *path_find(const Encoder *e, Term guard);
const Path *path_of(Encoder *e, Term guard);
/* The path itself, or the one above it at that depth. */
const Path *path_at_depth(const Path *path, unsigned depth);
/* The deepest that is above or equal to both. */
const Path *path_common(const Path *a, const Path *b);

#endif
