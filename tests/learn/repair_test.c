/* Built-in rules with one `if` clause left out must be repaired to rules that fire as often. With
 * PEEP_TEST_SCALE above 1 it also takes a hundred, spread over all the files. */
#include <stdio.h>

#include "combine/builtin.h"
#include "combine/match/witness.h"
#include "ir/llvm/llvm.h"
#include "learn/repair/repair.h"
#include "tests/harness.h"

enum { WITNESSES = 24, STRIDE = 101 };

typedef struct {
    Learner learner;
    RuleSet *builtin;
    unsigned broken, mended, as_often;
} Fixture;

static bool fires(Fixture *fixture, const Function *witness, const RuleSet *set, const char *name)
{
    Arena arena = {0};
    bool fired = false;
    for (unsigned i = 0; i < rules_count(set); i++)
        if (!strcmp(rule_name(rules_at(set, i)), name))
            fired = learner_apply(&fixture->learner, function_clone(&arena, witness), set,
                                  rules_at(set, i));
    arena_release(&arena);
    return fired;
}

/* On random instances of the original. */
static bool fires_as_often(Fixture *fixture, const Repair *repair, const Rule *rule, Str mended)
{
    const Source file =
        source_of_text(repair->arena, "mended",
                       str_format(repair->arena, "%.*s%.*s%.*s", STR_ARG(repair->head),
                                  STR_ARG(mended), STR_ARG(repair->tail)));
    RuleSet *set = rules_new();
    assert_true(rules_add_source(set, &file, RULES_NATIVE, &(Diag){0}));
    Context context = {0};
    Module *module = llvm_new_module(&context);
    const Forms *forms = rule_forms(rule);
    bool always = true;
    for (unsigned i = 0; i < WITNESSES && always; i++) {
        const Function *witness =
            witness_find(module, forms->items[i * 7 % forms->len], STR("witness"), i);
        always = !witness || !fires(fixture, witness, fixture->builtin, rule_name(rule)) ||
                 fires(fixture, witness, set, rule_name(rule));
    }
    arena_release(&context.arena);
    rules_free(set);
    return always;
}

static void break_and_mend(Fixture *fixture, const Rule *rule)
{
    Arena arena = {0};
    const Str file = rule_source(rule)->text, text = rule_text(rule);
    const char *end = text.ptr + text.len;
    const Repair repair = {&fixture->learner,
                           &arena,
                           "broken",
                           {file.ptr, (size_t)(text.ptr - file.ptr)},
                           {end, (size_t)(file.ptr + file.len - end)},
                           str_of(rule_name(rule))};
    const Clauses clauses = repair_clauses(&repair, text);
    learner_start_clock(&fixture->learner);
    VEC_EACH (Str, clause, &clauses) {
        const Str broken = text_without(&arena, text, *clause);
        if (repair_judge(&repair, broken, false).gate.outcome.verdict != VERDICT_REFUTED)
            continue;
        Str added = STR("nothing");
        const Str mended = mend(&repair, broken, &added);
        const bool as_often = mended.len && fires_as_often(fixture, &repair, rule, mended);
        fixture->broken++;
        fixture->mended += mended.len != 0;
        fixture->as_often += as_often;
        if (!as_often)
            printf("%s lost%.*s\n  and got %.*s\n", rule_name(rule), STR_ARG(*clause),
                   STR_ARG(added));
        break;
    }
    arena_release(&arena);
}

static void rules_are_repaired(void **state)
{
    (void)state;
    /* By a constant, by a fact, and by the fact that a list names. */
    static const char *const names[] = {"urem-by-pow2", "abs-of-nonnegative", "saturate-never"};
    Fixture fixture = {learner_new(), rules_new(), .broken = 0};
    rules_add_builtin(fixture.builtin);
    const unsigned count = rules_count(fixture.builtin);
    for (unsigned i = 0; i < count; i++)
        for (size_t name = 0; name < COUNT_OF(names); name++)
            if (!strcmp(rule_name(rules_at(fixture.builtin, i)), names[name]))
                break_and_mend(&fixture, rules_at(fixture.builtin, i));
    assert_int_equal(fixture.as_often, COUNT_OF(names));
    if (scaled_rounds(1) > 1) {
        const unsigned stride = STRIDE + (count % STRIDE == 0);
        fixture.broken = fixture.mended = fixture.as_often = 0;
        for (unsigned i = 0; i < count && fixture.broken < 100; i++)
            break_and_mend(&fixture, rules_at(fixture.builtin, i * stride % count));
        printf("of %u rules, %u are proved again and %u fire as often\n", fixture.broken,
               fixture.mended, fixture.as_often);
        assert_in_range(fixture.as_often, 70, 100);
    }
    rules_free(fixture.builtin);
    learner_release(&fixture.learner);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(rules_are_repaired)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
