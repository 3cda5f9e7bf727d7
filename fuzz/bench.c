#include "fuzz/bench.h"

#include "fuzz/oracle.h"

enum {
    SCREENING_BUDGET = VERIFY_USUAL_BUDGET / 20,
    /* Beside our own optimizer, the few pairs that use up the budget take most of the time. */
    GLANCING_BUDGET = SCREENING_BUDGET / 4,
};

void bench_release(Bench *bench)
{
    if (bench->verifier)
        verifier_free(bench->verifier);
    arena_release(&bench->scratch);
}

Outcome bench_verify(Bench *bench, Arena *arena, const Pair *pair, VerifyOptions options)
{
    if (!bench->verifier)
        bench->verifier = verifier_new();
    return verify_pair(bench->verifier, arena, pair, &options);
}

static bool has_licenses(const Function *function)
{
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            if (inst->flags & FLAG_LICENSES)
                return true;
    return false;
}

/* Whether the verifier may refute what is right. It wants reassoc and its kind on every instruction
 * involved. Other compilers ask for less, and the LangRef does not say that they are wrong. Even
 * our own rewrites, each of them licensed, may add up to a pair that is not. */
static bool may_be_licensed(Bench *bench, const Function *before)
{
    if (bench->target.command)
        return has_licenses(before);
    const Review review = target_review(&bench->target, &bench->scratch, before);
    return review.licensed && !review.wrong.len;
}

Suspicion bench_judge(Bench *bench, const Case *tried, unsigned effort, bool may_verify)
{
    const Pair *pair = &tried->pair;
    arena_reset(&bench->scratch);
    const Trial trial = oracle_try(&bench->scratch, pair, effort);
    if (trial.verdict != REPLAY_REFINES)
        return SUSPICION_INTERPRETED;
    const Reads reads = oracle_count_reads(&bench->scratch, pair);
    /* A loop costs the verifier much, and it seldom finds there what running did not. */
    const bool worth_asking = oracle_has_loop(pair->before)
                                  ? may_verify && effort > 1
                                  : trial.unclear || reads == READS_MORE_THAN_BEFORE ||
                                        (may_verify && (!trial.exhaustive || reads == READS_TWICE));
    const VerifyOptions options = {.budget = bench->target.command || effort > 1 ? SCREENING_BUDGET
                                                                                 : GLANCING_BUDGET};
    const bool refuted =
        worth_asking &&
        bench_verify(bench, &bench->scratch, pair, options).verdict == VERDICT_REFUTED &&
        !may_be_licensed(bench, tried->function);
    return refuted ? SUSPICION_VERIFIED : SUSPICION_NONE;
}
