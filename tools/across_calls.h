/* Deciding a user's pair, whose target may have inlined calls or made them direct. */
#ifndef TOOLS_ACROSS_CALLS_H
#define TOOLS_ACROSS_CALLS_H

#include "verify/cache.h"

/* cache_verify, with the attributes that callees have gained and are proved to keep. It also tries
 * the source with those calls restated that the target lacks. */
Outcome verify_across_calls(Cache *cache, Verifier *verifier, Arena *arena, const Pair *pair,
                            const VerifyOptions *options);

#endif
