/* Which alloca of the target one of the source has become. Passes keep their order, but drop some.
 */
#include "verify/align/align.h"
#include "verify/semantics/calls/callee.h"
#include "verify/semantics/memory/object.h"
#include "verify/semantics/memory/uses.h"

/* Which functions it is passed to, and in which places, as a Bloom filter. */
static uint64_t callees_of(const Value *pointer, unsigned depth)
{
    uint64_t set = 0;
    FOR_USES (use, pointer) {
        const Value *user = use->user;
        const Function *callee = inst_is_call(user) ? inst_callee(user) : NULL;
        if (callee)
            set |= (uint64_t)1 << hash_mix(hash_bytes(callee->name), use - user->args) % 64;
        else if (user->op == OP_GEP && depth)
            set |= callees_of(user, depth - 1);
    }
    return set;
}

enum { UNLIKE, ALIKE, USED_ALIKE, PASSED_ALIKE, NAMED_ALIKE };

static unsigned likeness(const Value *alloca, unsigned uses, const KnownObject *other)
{
    enum { DEPTH = 4 };
    if (alloca->name.len && str_equal(other->origin->name, alloca->name))
        return NAMED_ALIKE;
    if ((other->uses ^ uses) & USE_PASSED)
        return UNLIKE;
    if (uses & USE_PASSED && callees_of(alloca, DEPTH) == callees_of(other->origin, DEPTH))
        return PASSED_ALIKE;
    return other->uses == uses ? USED_ALIKE : ALIKE;
}

/* Whether it is better left for one that is still to come. */
static bool is_spoken_for(Encoder *e, const Value *alloca, const KnownObject *other, unsigned score,
                          uint32_t count)
{
    enum { MOST_AHEAD = 32 };
    const Module *module = e->pair->before->module;
    const Value *next = alloca->next;
    uint32_t rivals = 0;
    bool is_liked = score == UNLIKE;
    for (unsigned i = 0; next && i < MOST_AHEAD; next = next->next, i++) {
        if (next->op != OP_ALLOCA || alloca_size(module, next) != alloca_size(module, alloca))
            continue;
        rivals++;
        is_liked |= likeness(next, pointer_uses(e->arena, next), other) > score;
    }
    return is_liked && rivals >= count;
}

uint32_t align_twin(Encoder *e, const Value *alloca, KnownObject *const *allocas, uint32_t count)
{
    const unsigned uses = pointer_uses(e->arena, alloca);
    const unsigned enough = alloca->name.len    ? NAMED_ALIKE
                            : uses & USE_PASSED ? PASSED_ALIKE
                                                : USED_ALIKE;
    uint32_t best = 0;
    unsigned score = UNLIKE;
    for (uint32_t i = 0; i < count && score < enough; i++) {
        const unsigned own = likeness(alloca, uses, allocas[i]);
        if (own > score)
            best = i, score = own;
    }
    return count && score < enough && is_spoken_for(e, alloca, allocas[best], score, count) ? count
                                                                                            : best;
}
