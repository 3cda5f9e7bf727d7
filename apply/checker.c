#include "apply/checker.h"

#include "apply/slice/slice.h"
#include "ir/derived.h"
#include "support/clock.h"

/* A guess is worth less of the solver's time than a rewrite that is known to be right. */
enum { GUESS_BUDGET = VERIFY_USUAL_BUDGET / 10 };

const char *decision_name(Decision decision)
{
    static const char *const names[] = {"proved",  "licensed",  "trusted",
                                        "refuted", "undecided", "bad guess"};
    return names[decision];
}

static Tally *tally_of(Checker *checker, const char *name)
{
    Tally *tally = map_get(&checker->by_name, str_of(name));
    if (!tally) {
        const Str own = str_copy(&checker->arena, str_of(name));
        tally = *map_slot(&checker->arena, &checker->by_name, own) =
            ARENA_NEW(&checker->arena, Tally);
        tally->name = own.ptr;
        VEC_PUSH(&checker->arena, &checker->tallies, tally);
    }
    return tally;
}

static bool is_wanted(const Checker *checker, const Proposal *proposal)
{
    VEC_EACH (const char *, name, &checker->disabled)
        if (strcmp(*name, proposal->name) == 0)
            return false;
    return !checker->has_limit || tally_applied(&checker->total) < checker->limit;
}

static bool is_trusted(const Checker *checker, const Proposal *proposal)
{
    if (proposal->flaw || proposal->kind == ORIGIN_SPECULATIVE || checker->trust == TRUST_NOTHING)
        return false;
    return checker->trust == TRUST_EXACT || proposal->kind == ORIGIN_GATED_RULE;
}

static Outcome verify(Checker *checker, const Proposal *proposal, const Pair *pair)
{
    if (proposal->flaw)
        return (Outcome){.verdict = VERDICT_REFUTED, .reason = str_of(proposal->flaw)};
    if (!pair)
        return (Outcome){.verdict = VERDICT_UNSUPPORTED, .reason = STR("no pair can state it")};
    if (!checker->verifier)
        checker->verifier = verifier_new();
    arena_reset(&checker->scratch);
    const bool is_guess = proposal->kind == ORIGIN_SPECULATIVE;
    VerifyOptions options = {.budget = is_guess ? GUESS_BUDGET : VERIFY_USUAL_BUDGET,
                             .expects_proof = true};
    const Outcome outcome =
        cache_verify(checker->cache, checker->verifier, &checker->scratch, pair, &options);
    if (is_guess || outcome.verdict != VERDICT_UNKNOWN)
        return outcome;
    /* It may be a bug, which an example would show. */
    options = (VerifyOptions){.budget = GUESS_BUDGET};
    const Outcome again =
        cache_verify(checker->cache, checker->verifier, &checker->scratch, pair, &options);
    return again.verdict == VERDICT_UNKNOWN ? outcome : again;
}

/* Combines take MLIR's index for 64 bits wide, and the holes of a shuffle for poison. */
static bool rests_on_guess(const Function *before)
{
    FOR_INSTS (inst, before->blocks.items[0])
        if (inst_has_holes(inst))
            return true;
    return function_has_index(before);
}

static Decision decide(const Checked *checked)
{
    const Verdict verdict = checked->outcome.verdict;
    if (verdict_holds(verdict))
        return verdict == VERDICT_PROVED ? DECISION_PROVED : DECISION_LICENSED;
    if (checked->proposal->kind == ORIGIN_SPECULATIVE ||
        (checked->pair && rests_on_guess(checked->pair->before)))
        return DECISION_BAD_GUESS;
    return verdict == VERDICT_REFUTED ? DECISION_REFUTED : DECISION_UNDECIDED;
}

bool checker_accept(void *state, const Proposal *proposal)
{
    Checker *checker = state;
    Tally *tally = tally_of(checker, proposal->name);
    if (!is_wanted(checker, proposal))
        return false;
    const bool trusted = is_trusted(checker, proposal);
    const double start = checker->observe ? clock_seconds() : 0;
    Checked checked = {.proposal = proposal, .decision = DECISION_TRUSTED};
    if (!trusted || checker->observe)
        checked.pair = proposal_pair(proposal);
    if (!trusted) {
        checked.outcome = verify(checker, proposal, checked.pair);
        checked.decision = decide(&checked);
    }
    const bool accepted = checked.decision <= DECISION_TRUSTED;
    if (!accepted && proposal->repeated)
        return false;
    tally->counts[checked.decision]++;
    checker->total.counts[checked.decision]++;
    if (checker->observe) {
        checked.seconds = clock_seconds() - start;
        checker->observe(checker->state, &checked);
    }
    return accepted;
}

void checker_release(Checker *checker)
{
    if (checker->verifier)
        verifier_free(checker->verifier);
    arena_release(&checker->arena);
    arena_release(&checker->scratch);
}
