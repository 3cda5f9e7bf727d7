/* The ladder against Z3 alone and against the interpreters, on generated pairs and near misses.
 * A pair is a random function and what the optimizer makes of it unchecked, so that many hold.
 * PEEP_TEST_ROUNDS sets the number of pairs for a long run. */
#include "combine/optimize.h"
#include "combine/rule/rule.h"
#include "fuzz/mutate.h"
#include "fuzz/oracle.h"
#include "tests/generated.h"
#include "tests/harness.h"
#include "tests/parse.h"
#include "verify/verify.h"

enum { BUDGET = VERIFY_USUAL_BUDGET / 20 };

typedef struct {
    const char *name;
    unsigned proved, refuted;
} Rung;

typedef struct {
    Context context;
    Arena arena;
    Verifier *verifier;
    RuleSet *rules;
    VEC(Rung) rungs;
    unsigned undecided, by_z3, exhausted, conflicts;
} Trials;

static bool accept_all(void *state, const Proposal *proposal)
{
    (void)state;
    return !proposal->flaw;
}

static unsigned features_of(Random *random)
{
    static const unsigned kinds[] = {0,
                                     0,
                                     0,
                                     0,
                                     0,
                                     0,
                                     WITH_ATTRIBUTES,
                                     WITH_ATTRIBUTES,
                                     WITH_VECTORS,
                                     WITH_VECTORS | WITH_UNDEF,
                                     WITH_UNDEF,
                                     WITH_BRANCHES,
                                     WITH_BRANCHES | WITH_CALLS,
                                     WITH_FLOATS,
                                     WITH_MEMORY,
                                     WITH_MEMORY | WITH_CALLS};
    return kinds[random_below(random, COUNT_OF(kinds))];
}

/* Narrow pairs can be evaluated on every input. Wide ones reach the rungs after evaluation. */
static Pair make_pair(Trials *t, Generator *g)
{
    g->features = features_of(&g->random);
    g->max_width = random_one_in(&g->random, 2) ? 4 : random_one_in(&g->random, 2) ? 8 : 0;
    const UndefModel undef =
        random_one_in(&g->random, 4) ? UNDEF_WHOLE + random_one_in(&g->random, 2) : UNDEF_NEVER;
    for (;;) {
        const Function *before = generate_function(g);
        Function *after = function_clone(before->arena, before);
        const bool changed =
            optimize_function(after, &(OptimizeOptions){t->rules, .accept = accept_all}).applied;
        if (random_one_in(&g->random, changed ? 2 : 4))
            after = mutate_slightly(g, after);
        if (after && !oracle_is_unchanged(before, after))
            return (Pair){STR("p"), before, after, .undef = undef};
    }
}

static bool is_decided(const Outcome *outcome)
{
    return outcome->verdict == VERDICT_PROVED || outcome->verdict == VERDICT_REFUTED;
}

static void count_rung(Trials *t, const Outcome *outcome)
{
    unsigned i = 0;
    while (i < t->rungs.len && !str_is(outcome->rung, t->rungs.items[i].name))
        i++;
    if (i == t->rungs.len)
        VEC_PUSH(&t->arena, &t->rungs, (Rung){.name = str_copy(&t->arena, outcome->rung).ptr});
    t->rungs.items[i].proved += outcome->verdict == VERDICT_PROVED;
    t->rungs.items[i].refuted += outcome->verdict == VERDICT_REFUTED;
}

static void try_pair(Trials *t, unsigned round)
{
    Generator g = generated_start(&t->context, round, 0);
    const Pair pair = make_pair(t, &g);
    Arena *arena = &t->context.arena;
    const Outcome ladder =
        verify_pair(t->verifier, arena, &pair, &(VerifyOptions){.budget = BUDGET});
    const Outcome z3 =
        verify_pair(t->verifier, arena, &pair, &(VerifyOptions){BUDGET, .z3_only = true});
    const Trial trial = oracle_try(arena, &pair, 4);
    const bool wrong = trial.verdict != REPLAY_REFINES;
    const bool right =
        !wrong && trial.exhaustive && pair.undef == UNDEF_NEVER && !(g.features & WITH_CALLS);
    if (is_decided(&ladder))
        count_rung(t, &ladder);
    t->undecided += !is_decided(&ladder);
    t->by_z3 += is_decided(&z3);
    t->exhausted += right || wrong;
    if ((right || ladder.verdict == VERDICT_PROVED || z3.verdict == VERDICT_PROVED) &&
        (wrong || ladder.verdict == VERDICT_REFUTED || z3.verdict == VERDICT_REFUTED)) {
        t->conflicts++;
        print_error(
            "round %u, undef model %d: %s by %.*s, %s by Z3 alone, %s by the interpreter\n%s%s\n",
            round, pair.undef, verdict_name(ladder.verdict), STR_ARG(ladder.rung),
            verdict_name(z3.verdict),
            wrong   ? "refuted"
            : right ? "proved"
                    : "unknown",
            parsed_text(pair.before), parsed_text(pair.after));
    }
}

static void three_ways_agree(void **state)
{
    (void)state;
    Trials t = {.verifier = verifier_new(), .rules = rules_new()};
    rules_add_builtin(t.rules);
    const unsigned rounds = generated_rounds(400);
    for (unsigned round = 0; round < rounds; round++)
        try_pair(&t, round);
    unsigned proved = 0, refuted = 0;
    VEC_EACH (const Rung, rung, &t.rungs) {
        print_message("%-24s %7u proved %7u refuted\n", rung->name, rung->proved, rung->refuted);
        proved += rung->proved;
        refuted += rung->refuted;
    }
    print_message("%u pairs: the ladder left %u open; Z3 alone decided %u, the interpreters %u\n",
                  rounds, t.undecided, t.by_z3, t.exhausted);
    rules_free(t.rules);
    verifier_free(t.verifier);
    arena_release(&t.context.arena);
    arena_release(&t.arena);
    assert_int_equal(t.conflicts, 0);
    assert_true(proved > rounds / 5 && refuted > rounds / 5 && t.by_z3 > rounds / 2 &&
                t.exhausted > rounds / 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(three_ways_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
