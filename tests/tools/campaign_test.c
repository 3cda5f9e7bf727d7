/* peepfuzz's campaigns give the same findings however they are run, stopped or split. */
#include "tests/harness.h"

#define SMALL "peepfuzz --opt 'sed s/llvm.smax/llvm.umax/' --only tiny --seed 5"

static void campaigns_repeat_and_resume(void **state)
{
    Sandbox *box = *state;
    assert_status(sandbox_run(box, SMALL " --runs 1536 -o whole"), 1);
    assert_status(sandbox_run(box, SMALL " --runs 1536 -j 2 -o parallel; diff -r whole parallel"),
                  0);
    assert_status(sandbox_run(box, SMALL " --runs 700 -o resumed; " SMALL
                                         " --runs 1536 -o resumed; diff -r whole resumed"),
                  0);
    const Ran again = sandbox_run(box, SMALL " --runs 1536 -o whole");
    assert_status(again, 1);
    assert_contains(again.err, "1536 runs, 0 a second");
}

static void an_interrupted_campaign_goes_on(void **state)
{
    Sandbox *box = *state;
    /* While the file `stop` exists, the target kills peepfuzz once two jobs are recorded. */
    sandbox_write(box, "target.sh",
                  "if [ -e stop ] && grep -qs '\"jobs\": [2-5]' out/progress/*; then kill -KILL "
                  "$(cat stop); fi\n"
                  "sed s/llvm.smax/llvm.umax/\n");
    const char *fuzz = "peepfuzz --opt 'sh target.sh' --only tiny --runs 3072";
    sandbox_run(box, "%s -o whole", fuzz);
    assert_int_not_equal(
        sandbox_run(box, "sh -c \"echo \\$\\$ > stop; exec %s -o out\"", fuzz).status, 1);
    assert_contains(sandbox_run(box, "ls out").out, "minmax");
    assert_status(sandbox_run(box, "rm stop; %s -o out; diff -r whole out", fuzz), 0);
}

static void shards_split_and_merge(void **state)
{
    Sandbox *box = *state;
    require_program(box, "parallel");
    sandbox_run(box, SMALL " --runs 1536 -o whole");
    const Ran shards = sandbox_run(box, "parallel --will-cite -q -k " SMALL
                                        " --runs 1536 --shard {}/2 -o shard{} ::: 1 2");
    assert_contains(shards.err, "1024 runs");
    assert_contains(shards.err, " 512 runs");
    const char *merged = sandbox_run(box, "mkdir all; cp -rn shard1/. shard2/. all; ls all").out;
    assert_contains(merged, "minmax");
    assert_string_equal(merged, sandbox_run(box, "ls whole").out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(campaigns_repeat_and_resume),
        SANDBOXED(an_interrupted_campaign_goes_on),
        SANDBOXED(shards_split_and_merge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
