/* The attributes that the callees of one function have gained, where their own pairs are not among
 * those to be decided. */
#ifndef VERIFY_LENDING_H
#define VERIFY_LENDING_H

#include "verify/cache.h"

/* The pair's source, or a copy whose callees promise all that their namesakes in the target's
 * module do, where it is proved that their bodies in the source's module keep those promises. So
 * the copy refines the source. The timeout is for all the proofs together. */
const Function *lending_prove(Cache *cache, Verifier *verifier, Arena *arena, const Pair *pair,
                              const VerifyOptions *options);

#endif
