/* The optimizer: rewrites a function until nothing more applies. It proves nothing itself, but
 * proposes each rewrite to its caller and applies only those that are accepted. */
#ifndef COMBINE_OPTIMIZE_H
#define COMBINE_OPTIMIZE_H

#include "combine/combine.h"

typedef struct {
    const struct RuleSet *rules;
    const char *const *packs; /* run in this order after the canonical one */
    unsigned pack_count;
    /* The code generator is next, so a rewrite must pay in machine code; unless it is a pack's, or
     * `wanted` has its name. */
    bool is_last;
    bool is_before_lto; /* but first the linker inlines and optimizes again */
    Map wanted;
    bool only_rules; /* no combine runs, though dead code is still removed */
    Judge *accept;
    void *state;
    Combine *extra; /* NULL, or a combine to try before all others */
    /* NULL, or where to remember how costly attempts went, by a hash of all that they depend on.
     * It only saves time. Its entries live in the function's Context, and hold for one module. */
    IntMap *experience;
} OptimizeOptions;

enum { OPTIMIZE_RECENT = 4 };

typedef struct {
    unsigned applied;
    /* The rewrites did not come to an end. The function is still correct, and `recent` names the
     * last ones. */
    bool out_of_fuel;
    const char *recent[OPTIMIZE_RECENT];
} Optimized;

/* Does nothing to a declaration, or to a function that is to be left alone. */
Optimized optimize_function(Function *function, const OptimizeOptions *options);

#endif
