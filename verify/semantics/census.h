/* How many instructions of a kind each side has, in its text. Where the counts show that a rewrite
 * has left some kind alone, a cheaper encoding of it will do. Either encoding is sound. */
#ifndef VERIFY_SEMANTICS_CENSUS_H
#define VERIFY_SEMANTICS_CENSUS_H

#include "verify/semantics/encoder.h"

typedef struct {
    unsigned of[2];
} Census;

typedef bool CensusTest(const Value *inst, const void *detail);

/* The answer is kept, for that test and that pointer. */
Census census_take(Encoder *e, CensusTest *test, const void *detail);

static inline bool census_differs(Encoder *e, CensusTest *test, const void *detail)
{
    const Census census = census_take(e, test, detail);
    return census.of[SOURCE] != census.of[TARGET];
}

static inline bool census_finds(Encoder *e, CensusTest *test, const void *detail)
{
    const Census census = census_take(e, test, detail);
    return census.of[SOURCE] || census.of[TARGET];
}

#endif
