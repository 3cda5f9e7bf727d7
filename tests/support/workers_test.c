/* Worker processes: order, and what happens when a job hangs, crashes or takes too much memory. */
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/workers.h"
#include "tests/harness.h"

enum { JOB_COUNT = 200, ODD_JOB = 7, LARGE_OUTPUT = 1 << 20 };

typedef struct {
    void (*odd)(Buf *out); /* what ODD_JOB does instead of writing its number */
    size_t stop_after;
    size_t delivered;
    JobResult odd_result;
    bool wrong;
} Trial;

static void run(void *context, size_t job, Buf *out)
{
    const Trial *trial = context;
    if (job == ODD_JOB && trial->odd)
        trial->odd(out);
    else
        buf_bytes(out, &job, sizeof job);
}

static bool deliver(void *context, const JobResult *result)
{
    Trial *trial = context;
    const size_t job = trial->delivered++;
    trial->wrong |= result->job != job;
    if (job == ODD_JOB && trial->odd)
        trial->odd_result = *result;
    else
        trial->wrong |= result->end != JOB_DONE ||
                        !str_equal(result->output, (Str){(const char *)&job, sizeof job});
    return trial->delivered != trial->stop_after;
}

/* Every job but the odd one must arrive whole and in order, and no process may be left. */
static JobResult try_jobs(Trial trial, Workers workers)
{
    Diag diag = {0};
    workers.job_count = trial.stop_after ? SIZE_MAX : JOB_COUNT;
    workers.context = &trial;
    workers.run = run;
    workers.deliver = deliver;
    assert_true(workers_run(&workers, &diag));
    assert_false(trial.wrong);
    assert_int_equal(trial.delivered, trial.stop_after ? trial.stop_after : JOB_COUNT);
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
    return trial.odd_result;
}

static void write_much(Buf *out)
{
    for (size_t i = 0; i < LARGE_OUTPUT; i++)
        buf_char(out, 'x');
}

static void hang(Buf *out)
{
    (void)out;
    for (;;)
        pause();
}

static void crash(Buf *out)
{
    buf_text(out, "half a result");
    raise(SIGSEGV);
}

static void quit(Buf *out)
{
    (void)out;
    _exit(EXIT_SUCCESS);
}

static void ask_for_a_gibibyte(Buf *out)
{
    if (mmap(NULL, (size_t)1 << 30, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED)
        abort();
    buf_text(out, "granted");
}

static void fail_a_check(Buf *out)
{
    (void)out;
    abort();
}

static void results_come_in_order(void **state)
{
    (void)state;
    for (unsigned count = 0; count <= 5; count++) {
        const JobResult large =
            try_jobs((Trial){.odd = write_much}, (Workers){.worker_count = count});
        assert_int_equal(large.output.len, LARGE_OUTPUT);
    }
}

static void a_hang_costs_one_job(void **state)
{
    (void)state;
    const Workers workers = {.worker_count = 2, .job_seconds = 1};
    assert_int_equal(try_jobs((Trial){.odd = hang}, workers).end, JOB_TIMED_OUT);
}

static void a_crash_costs_one_job(void **state)
{
    (void)state;
    for (unsigned count = 1; count <= 3; count++) {
        const Workers workers = {.worker_count = count};
        const JobResult crashed = try_jobs((Trial){.odd = crash}, workers);
        assert_int_equal(crashed.end, JOB_CRASHED);
        assert_int_equal(crashed.signal, SIGSEGV);
        assert_int_equal(crashed.output.len, 0);
        assert_int_equal(try_jobs((Trial){.odd = quit}, workers).end, JOB_CRASHED);
    }
}

static void memory_is_capped(void **state)
{
    (void)state;
    const Trial trial = {.odd = ask_for_a_gibibyte};
    assert_int_equal(try_jobs(trial, (Workers){.worker_count = 1}).end, JOB_DONE);
    const Workers capped = {.worker_count = 1, .worker_bytes = 256 << 20};
    assert_int_equal(try_jobs(trial, capped).end, JOB_OUT_OF_MEMORY);
    const JobResult aborted = try_jobs((Trial){.odd = fail_a_check}, capped);
    assert_int_equal(aborted.end, JOB_CRASHED);
    assert_int_equal(aborted.signal, SIGABRT);
}

static void the_caller_can_stop_endless_work(void **state)
{
    (void)state;
    for (unsigned count = 0; count <= 2; count++)
        try_jobs((Trial){.stop_after = 50}, (Workers){.worker_count = count});
}

static void announce_and_hang(void *context, size_t job, Buf *out)
{
    assert_int_equal(write(*(int *)context, &job, 1), 1);
    hang(out);
}

/* The workers hold a pipe open, so its end of file shows that they are gone. */
static void workers_die_with_their_parent(void **state)
{
    (void)state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    const pid_t parent = fork();
    if (parent == 0) {
        const Workers workers = {2, 2, .context = &ends[1], .run = announce_and_hang};
        signal(SIGINT, SIG_DFL);
        _exit(workers_run(&workers, &(Diag){0}));
    }
    close(ends[1]);
    char byte;
    assert_int_equal(read(ends[0], &byte, 1) + read(ends[0], &byte, 1), 2);
    kill(parent, SIGINT);
    assert_int_equal(waitpid(parent, NULL, 0), parent);
    assert_int_equal(read(ends[0], &byte, 1), 0);
    close(ends[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_come_in_order),
        cmocka_unit_test(a_hang_costs_one_job),
        cmocka_unit_test(a_crash_costs_one_job),
        cmocka_unit_test(memory_is_capped),
        cmocka_unit_test(the_caller_can_stop_endless_work),
        cmocka_unit_test(workers_die_with_their_parent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
