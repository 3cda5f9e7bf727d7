/* Miscompilations that LLVM has really had: each is refuted, and its repair proved. */
#include <glob.h>

#include "tests/harness.h"

static void check_each(Sandbox *box, const char *pattern, int status)
{
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (char **path = found.gl_pathv; *path; path++)
        assert_status(sandbox_run(box, "echo %s; peepverify --timeout 0 $ROOT/%s", *path, *path),
                      status);
    globfree(&found);
}

static void test_bugs_are_refuted(void **state)
{
    check_each(*state, "corpus/bugs/*.bug.ll", 1);
}

static void test_repairs_are_proved(void **state)
{
    check_each(*state, "corpus/bugs/*.fixed.ll", 0);
}

static void test_unsound_folds_are_refuted(void **state)
{
    const Ran ran =
        sandbox_run(*state, "peepverify --timeout 0 --json $ROOT/corpus/bugs/unsound.ll |"
                            " grep -c '\"verdict\": \"refuted\"'");
    assert_string_equal(ran.out, "19\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(test_bugs_are_refuted),
        SANDBOXED(test_repairs_are_proved),
        SANDBOXED(test_unsound_folds_are_refuted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
