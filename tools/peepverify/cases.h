/* The pairs that the input files hold, in the order of their `before` functions. */
#ifndef TOOLS_PEEPVERIFY_CASES_H
#define TOOLS_PEEPVERIFY_CASES_H

#include "tools/peepverify/settings.h"

typedef struct {
    Pair pair;
    bool reversed;     /* the other direction of the case before it */
    const char *error; /* a located line, if the two functions cannot be compared */
} Case;

typedef struct {
    VEC(Case) list;
    bool one_file; /* they are src and tgt functions */
    bool unparsed; /* loading failed on the text of a file, rather than on finding it */
    Words warnings;
} Cases;

/* All that is made lives in the context. */
bool cases_load(Context *context, const Settings *settings, Cases *cases, Diag *diag);

#endif
