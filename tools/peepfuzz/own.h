/* Our own optimizer as the fuzzer's target, with only its speculative combines checked. Besides
 * optimizing, it complains if a rewrite is ill-formed, the rewrites do not end, its output reads
 * back differently, or a second run changes anything. */
#ifndef TOOLS_PEEPFUZZ_OWN_H
#define TOOLS_PEEPFUZZ_OWN_H

#include "apply/checker.h"
#include "combine/optimize.h"
#include "fuzz/target.h"

/* Set the format and the options' rules and packs, and leave the rest zero. */
typedef struct {
    Format format;
    OptimizeOptions options;
    Checker checker;
    unsigned uses; /* since the checker was made */
    uint64_t lineup;
    struct LeftOut *left_out;    /* during a review, the rewrites that the lineup has turned down */
    const char *applied, *wrong; /* the first such rewrite of the current function */
} Own;

Builtin own_as_builtin(Own *own);
void own_release(Own *own);

#endif
