/* Every pair in corpus/pairs gets the verdict that its name starts with, and the
 * interpreter contradicts no counterexample. */
#include <glob.h>

#include "tests/harness.h"
#include "tests/parse.h"
#include "verify/verify.h"

static bool check_pair(Verifier *verifier, Arena *arena, const char *path, Pair pair)
{
    const VerifyOptions options = {.budget = 20 * VERIFY_USUAL_BUDGET, .explain = true};
    const Outcome outcome = verify_pair(verifier, arena, &pair, &options);
    const bool right = str_starts(pair.name, str_of(verdict_name(outcome.verdict)));
    if (!right)
        print_error("%s: %.*s is %s: %.*s\n", path, STR_ARG(pair.name),
                    verdict_name(outcome.verdict), STR_ARG(outcome.reason));
    return right;
}

/* Returns how many are wrong. */
static unsigned check_file(Verifier *verifier, const char *path)
{
    Context context = {0};
    const Module *module = parse_file(&context, path);
    const UndefModel undef = strstr(path, "/partial") ? UNDEF_PARTIAL : UNDEF_WHOLE;
    unsigned pairs = 0, wrong = 0;
    VEC_EACH (Function *, function, &module->functions) {
        const Str full = (*function)->name;
        if (!str_starts(full, STR("src_")))
            continue;
        const Str name = {full.ptr + 4, full.len - 4};
        const Str target = str_format(&context.arena, "tgt_%.*s", STR_ARG(name));
        const Pair pair = {name, *function, parsed_function(module, target.ptr), undef, false};
        pairs++;
        wrong += !check_pair(verifier, &context.arena, path, pair);
    }
    arena_release(&context.arena);
    assert_true(pairs > 0);
    return wrong;
}

static void pairs_get_their_verdicts(void **state)
{
    (void)state;
    glob_t files;
    assert_int_equal(glob("corpus/pairs/*.ll", 0, NULL, &files), 0);
    Verifier *verifier = verifier_new();
    unsigned wrong = 0;
    for (size_t i = 0; i < files.gl_pathc; i++)
        wrong += check_file(verifier, files.gl_pathv[i]);
    verifier_free(verifier);
    globfree(&files);
    assert_int_equal(wrong, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(pairs_get_their_verdicts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
