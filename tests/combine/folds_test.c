/* Optimizes each @src_NAME of corpus/folds/FAMILY.ll. It must become @tgt_NAME, names aside, or
 * stay as it is if there is none such. Arguments, if any, name the files to try instead of all. */
#include <glob.h>
#include <stdio.h>

#include "apply/checker.h"
#include "combine/builtin.h"
#include "combine/optimize.h"
#include "tests/harness.h"
#include "tests/parse.h"

/* NULL, or what is wrong. */
static const char *try_fold(Function *source, const OptimizeOptions *options)
{
    Arena *arena = source->arena;
    const Checker *checker = options->state;
    const Str name = str_format(arena, "tgt_%.*s", (int)source->name.len - 4, source->name.ptr + 4);
    const Global *twin = module_find_global(source->module, name);
    const Function *expected = twin ? twin->function : function_clone(arena, source);
    const Tally before = checker->total;
    if (optimize_function(source, options).out_of_fuel)
        return "ran out of fuel";
    for (Decision decision = DECISION_REFUTED; decision <= DECISION_UNDECIDED; decision++)
        if (checker->total.counts[decision] != before.counts[decision])
            return "had a rewrite that was not proved";
    if (!functions_have_one_key(function_clone(arena, source), function_clone(arena, expected)))
        return "is not as expected";
    source->changed = false;
    optimize_function(source, options);
    return source->changed ? "was changed by a second run" : NULL;
}

static void test_file(void **state)
{
    Context context = {0};
    const Module *module = parse_file(&context, *state);
    RuleSet *rules = rules_new();
    rules_add_builtin(rules);
    Checker checker = {.cache = cache_new_in_memory()};
    IntMap experience = {0};
    const OptimizeOptions options = {
        .rules = rules, .accept = checker_accept, .state = &checker, .experience = &experience};
    unsigned tried = 0, failed = 0;
    VEC_EACH (Function *, function, &module->functions) {
        if (!str_starts((*function)->name, STR("src_")))
            continue;
        const char *problem = try_fold(*function, &options);
        tried++;
        failed += problem != NULL;
        if (problem)
            fprintf(stderr, "@%.*s %s:\n%s", STR_ARG((*function)->name), problem,
                    parsed_text(*function));
    }
    cache_free(checker.cache);
    checker_release(&checker);
    rules_free(rules);
    arena_release(&context.arena);
    assert_int_not_equal(tried, 0);
    assert_int_equal(failed, 0);
}

int main(int argc, char **argv)
{
    glob_t found;
    if (glob("corpus/folds/*.ll", 0, NULL, &found) != 0)
        return 1;
    char **paths = argc > 1 ? argv + 1 : found.gl_pathv;
    int failures = 0;
    for (; *paths; paths++) {
        const struct CMUnitTest tests[] = {{*paths, test_file, NULL, NULL, *paths}};
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    }
    globfree(&found);
    return failures != 0;
}
