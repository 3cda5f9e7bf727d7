/* Running other programs, and replacing files. */
#include <errno.h>
#include <signal.h>

#include "support/file.h"
#include "support/process.h"
#include "tests/harness.h"

static void a_filter_gets_more_than_a_pipe_holds(void **state)
{
    Sandbox *box = *state;
    const Str input = str_format(&box->arena, "%1000000s", "end");
    const ProcessResult result = process_run(&box->arena, (const char *[]){"cat", NULL}, input, 0);
    assert_true(process_succeeded(&result));
    assert_true(str_equal(result.out, input));
    const ProcessResult deaf = process_run_shell(&box->arena, "true", input, 0);
    assert_true(process_succeeded(&deaf));
}

static void arguments_stay_text(void **state)
{
    Sandbox *box = *state;
    const char *argv[] = {"echo", "$HOME; `x`", NULL};
    assert_string_equal(process_run(&box->arena, argv, STR(""), 0).out.ptr, "$HOME; `x`\n");
}

static void each_way_to_fail_is_told_apart(void **state)
{
    Arena *arena = &((Sandbox *)*state)->arena;
    ProcessResult result = process_run_shell(arena, "echo why >&2; exit 4", STR(""), 0);
    assert_string_equal(process_failure(arena, &result).ptr, "exited with status 4: why");
    result = process_run_shell(arena, "kill -TERM $$", STR(""), 0);
    assert_int_equal(result.end, PROCESS_SIGNALED);
    assert_int_equal(result.code, SIGTERM);
    result = process_run_shell(arena, "sleep 1000 & sleep 1000", STR(""), 0.1);
    assert_int_equal(result.end, PROCESS_TIMED_OUT);
    result = process_run(arena, (const char *[]){"no-such-program", NULL}, STR(""), 0);
    assert_int_equal(result.end, PROCESS_NOT_STARTED);
    assert_int_equal(result.code, ENOENT);
}

static void a_file_is_replaced_through_its_link(void **state)
{
    Sandbox *box = *state;
    Diag diag = {0};
    assert_status(sandbox_run(box, "mkdir d; cd d; echo old >f; chmod 640 f; ln -s f link"), 0);
    assert_true(file_write(sandbox_path(box, "d/link"), STR("new\n"), &diag));
    assert_string_equal(sandbox_run(box, "cd d; cat f; stat -c %%a f; readlink link; ls").out,
                        "new\n640\nf\nf\nlink\n");
    assert_true(file_write("/dev/null", STR("text"), &diag));
    assert_false(file_write(sandbox_path(box, "missing/f"), STR("text"), &diag));
    assert_contains(diag.message, "missing/f: error: cannot write: No such file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(a_filter_gets_more_than_a_pipe_holds),
        SANDBOXED(arguments_stay_text),
        SANDBOXED(each_way_to_fail_is_told_apart),
        SANDBOXED(a_file_is_replaced_through_its_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
