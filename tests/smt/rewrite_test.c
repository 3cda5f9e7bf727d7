/* Each rule of smt/rewrite/rules.def by itself, wherever it fires in random terms. */
#include "tests/harness.h"
#include "tests/smt/floats.h"

enum { ENOUGH = 300, MODELS = 6 };

static const struct {
    const char *name, *example;
} rules[] = {
#define REWRITE(name, example) {#name, example},
#include "smt/rewrite/rules.def"
#undef REWRITE
};

typedef struct {
    Terms *ts;
    unsigned seed;
    Model *models[MODELS];
    unsigned checked[REWRITE_COUNT];
} Trial;

/* Whether it fired. */
static bool check_rule(Trial *trial, Rewrite rule, bool alone, Term shape, const Term *args)
{
    Terms *ts = trial->ts;
    for (Rewrite other = 0; other < REWRITE_COUNT; other++)
        ts->muted[other] = alone && other != rule;
    const uint64_t before = ts->fired[rule];
    const Term rewritten = term_rebuild(ts, shape, args), written = store_intern(ts, shape, args);
    memset(ts->muted, 0, sizeof ts->muted);
    for (unsigned i = 0; i < MODELS; i++)
        if (!wide_equal(model_value(trial->models[i], rewritten),
                        model_value(trial->models[i], written)))
            fail_msg("seed %u: %s, as in %s", trial->seed, rules[rule].name, rules[rule].example);
    return ts->fired[rule] != before;
}

/* FLOAT_ANY_NAN knows its pattern by building it, for which it needs the other rules. */
static Term check_operation(void *context, Term shape, const Term *args)
{
    Trial *trial = context;
    memset(trial->ts->fired, 0, sizeof trial->ts->fired);
    const Term rewritten = term_rebuild(trial->ts, shape, args);
    for (Rewrite rule = 0; rule < REWRITE_COUNT; rule++)
        if (trial->ts->fired[rule] && trial->checked[rule] < scaled_rounds(ENOUGH))
            trial->checked[rule] +=
                check_rule(trial, rule, rule != REWRITE_FLOAT_ANY_NAN, shape, args);
    return rewritten;
}

/* Made without rewriting. */
static Term any_term(Trial *trial)
{
    static const unsigned widths[] = {1, 2, 3, 4, 8, 64, 65};
    const unsigned seed = trial->seed;
    const bool floats = seed % 5 == 0;
    Generator g = generator_new(trial->ts, true, seed, seed % 3,
                                floats ? 16 : widths[seed % COUNT_OF(widths)]);
    Arena *arena = terms_arena(g.ts);
    for (unsigned i = 0; i < MODELS; i++) {
        trial->models[i] = model_new(g.ts);
        for (unsigned k = 0; k < VARIABLE_COUNT; k++)
            model_set(trial->models[i], g.variables[k],
                      floats ? any_float(arena, &g.random, IEEE_HALF)
                             : sample_integer(arena, &g.random, g.width));
    }
    if (floats)
        return any_tree(g.ts, &g.random, any_format(&g.random), g.variables, 3);
    return seed % 4 ? generate_condition(&g, 3) : generate_claim(&g);
}

static void each_rule_is_right_alone(void **state)
{
    (void)state;
    Trial trial = {.ts = terms_new(true)};
    for (; trial.seed < scaled_rounds(80000); trial.seed++) {
        const Term term = any_term(&trial);
        trial.ts->plain = false;
        term_map(trial.ts, term, check_operation, &trial);
    }
    unsigned untested = 0;
    for (Rewrite rule = 0; rule < REWRITE_COUNT; rule++) {
        print_message("%-22s %u\n", rules[rule].name, trial.checked[rule]);
        untested += !trial.checked[rule];
    }
    assert_int_equal(untested, 0);
    terms_free(trial.ts);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_rule_is_right_alone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
