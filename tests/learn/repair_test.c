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
} Clinic;

static bool fires(Clinic *clinic, const Function *witness, const RuleSet *set, const char *name)
{
    Arena arena = {0};
    bool fired = false;
    for (unsigned i = 0; i < rules_count(set); i++)
        if (!strcmp(rule_name(rules_at(set, i)), name))
            fired = learner_apply(&clinic->learner, function_clone(&arena, witness), set,
                                  rules_at(set, i));
    arena_release(&arena);
    return fired;
}

/* On random instances of the original. */
static bool fires_as_often(Clinic *clinic, const Patient *patient, const Rule *rule, Str mended)
{
    const Source file =
        source_of_text(patient->arena, "mended",
                       str_format(patient->arena, "%.*s%.*s%.*s", STR_ARG(patient->head),
                                  STR_ARG(mended), STR_ARG(patient->tail)));
    RuleSet *set = rules_new();
    assert_true(rules_add_source(set, &file, RULES_NATIVE, &(Diag){0}));
    Context context = {0};
    Module *module = llvm_new_module(&context);
    const Forms *forms = rule_forms(rule);
    bool always = true;
    for (unsigned i = 0; i < WITNESSES && always; i++) {
        const Function *witness =
            witness_find(module, forms->items[i * 7 % forms->len], STR("witness"), i);
        always = !witness || !fires(clinic, witness, clinic->builtin, rule_name(rule)) ||
                 fires(clinic, witness, set, rule_name(rule));
    }
    arena_release(&context.arena);
    rules_free(set);
    return always;
}

static void break_and_mend(Clinic *clinic, const Rule *rule)
{
    Arena arena = {0};
    const Str file = rule_source(rule)->text, text = rule_text(rule);
    const char *end = text.ptr + text.len;
    const Patient patient = {&clinic->learner,
                             &arena,
                             "broken",
                             {file.ptr, (size_t)(text.ptr - file.ptr)},
                             {end, (size_t)(file.ptr + file.len - end)},
                             str_of(rule_name(rule))};
    const Clauses clauses = patient_clauses(&patient, text);
    learner_start_clock(&clinic->learner);
    VEC_EACH (Str, clause, &clauses) {
        const Str broken = text_without(&arena, text, *clause);
        if (patient_judge(&patient, broken, false).gate.outcome.verdict != VERDICT_REFUTED)
            continue;
        Str added = STR("nothing");
        const Str mended = mend(&patient, broken, &added);
        const bool as_often = mended.len && fires_as_often(clinic, &patient, rule, mended);
        clinic->broken++;
        clinic->mended += mended.len != 0;
        clinic->as_often += as_often;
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
    Clinic clinic = {learner_new(), rules_new(), .broken = 0};
    rules_add_builtin(clinic.builtin);
    const unsigned count = rules_count(clinic.builtin);
    for (unsigned i = 0; i < count; i++)
        for (size_t name = 0; name < COUNT_OF(names); name++)
            if (!strcmp(rule_name(rules_at(clinic.builtin, i)), names[name]))
                break_and_mend(&clinic, rules_at(clinic.builtin, i));
    assert_int_equal(clinic.as_often, COUNT_OF(names));
    if (scaled_rounds(1) > 1) {
        const unsigned stride = STRIDE + (count % STRIDE == 0);
        clinic.broken = clinic.mended = clinic.as_often = 0;
        for (unsigned i = 0; i < count && clinic.broken < 100; i++)
            break_and_mend(&clinic, rules_at(clinic.builtin, i * stride % count));
        printf("of %u rules, %u are proved again and %u fire as often\n", clinic.broken,
               clinic.mended, clinic.as_often);
        assert_in_range(clinic.as_often, 70, 100);
    }
    rules_free(clinic.builtin);
    learner_release(&clinic.learner);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(rules_are_repaired)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
