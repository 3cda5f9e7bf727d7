/* Values that are likely to matter, for sampling and for local search. */
#ifndef SMT_SEARCH_SAMPLE_H
#define SMT_SEARCH_SAMPLE_H

#include "smt/search/search.h"
#include "smt/term/rows.h"
#include "support/sample.h"

typedef struct {
    Rows rows;
    Numbers constants;
    VEC(uint32_t) variables; /* those filled in so far */
    unsigned *bounds;        /* for each term, the width of a shift whose amount it feeds; or 0 */
    Random random;
    uint64_t salt; /* of this round's functions */
    bool has_floats;
} Sampler;

/* As rows_init. */
bool sampler_init(Sampler *sampler, Terms *ts, Term formula, uint64_t seed);

/* A value that is likely to matter; the lower the lane, the plainer. */
Wide sampler_pick(Sampler *sampler, Random *random, unsigned width, unsigned lane);

#endif
