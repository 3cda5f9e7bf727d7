/* The corpus of LLVM's real miscompilations and of hard pairs, by its indexes. */
#include "tests/harness.h"

/* Runs a shell command in a folder of the corpus for each row of its index, with the first two
 * columns in $a and $b. It must print nothing. */
static void check_rows(Sandbox *box, const char *folder, const char *command)
{
    const Ran ran =
        sandbox_run(box,
                    "cd $ROOT/corpus/%s; verify() { peepverify --timeout 0 --quiet $1 >&2; "
                    "[ $? = $2 ] || echo $1; }; tail -n +2 index.tsv | "
                    "while read -r a b rest; do %s; done",
                    folder, command);
    assert_status(ran, 0);
    assert_string_equal(ran.out, "");
}

static void test_bugs_are_refuted_and_repairs_proved(void **state)
{
    check_rows(*state, "bugs", "verify $a.bug.ll 1; verify $a.fixed.ll 0");
}

/* But for one, which is beyond the solver. */
static void test_hard_pairs_are_decided(void **state)
{
    check_rows(*state, "hard",
               "case $a:$b in blend-narrowed-to-i16.ll:*) ;; "
               "*:proved) verify $a 0;; *) verify $a 1;; esac");
}

static void test_indexes_list_every_file(void **state)
{
    const Ran ran = sandbox_run(
        *state, "cd $ROOT/corpus; for f in hard/*.ll bugs/*.*.ll; do n=${f#*/}; "
                "grep -q \"^${n%%%%.*}[.[:space:]]\" ${f%%/*}/index.tsv || echo $f; done");
    assert_string_equal(ran.out, "");
}

/* The disputed cases are not ours to keep, so only the list itself can be checked. */
static void test_each_dispute_rests_on_the_langref(void **state)
{
    const Ran ran = sandbox_run(*state, "awk -F'\\t' 'NF != 2 || seen[$1]++ || $2 !~ /LangRef/' "
                                        "$ROOT/corpus/disputes.tsv");
    assert_string_equal(ran.out, "name\treason\n");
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
        SANDBOXED(test_bugs_are_refuted_and_repairs_proved),
        SANDBOXED(test_hard_pairs_are_decided),
        SANDBOXED(test_indexes_list_every_file),
        SANDBOXED(test_each_dispute_rests_on_the_langref),
        SANDBOXED(test_unsound_folds_are_refuted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
