/* Workers claim jobs from a counter in shared memory, and send each result as a frame down a pipe
 * of their own. Each one's jobs rise, so the parent merges the heads of the streams. A time limit
 * is a timer whose signal ends the worker, whatever it is doing. */
#include "support/workers.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/clock.h"
#include "support/file.h"

enum { READ_SIZE = 1 << 16, NAP_MILLISECONDS = 1, EXIT_NO_MEMORY = 12 };

/* Followed by `len` bytes of output. */
typedef struct {
    size_t job, len;
    double seconds;
    JobEnd end;
    int signal;
} Frame;

/* What a worker is doing, for the parent to read once it has died. */
typedef struct {
    size_t job;
    double since;
} Claim;

typedef struct {
    atomic_size_t next_job;
    Claim claims[];
} Shared;

/* The place of one worker and of its replacements. */
typedef struct {
    pid_t pid; /* 0 if there is none */
    Buf stream;
    size_t delivered; /* bytes of the stream */
} Seat;

typedef struct {
    const Workers *workers;
    Shared *shared;
    unsigned seat_count;
    Seat *seats;
    struct pollfd *pipes;
    size_t next_delivery;
} Pool;

void workers_allow(double seconds)
{
    const time_t whole = (time_t)seconds;
    const struct itimerval timer = {
        .it_value = {whole, (suseconds_t)((seconds - (double)whole) * 1e6)}};
    setitimer(ITIMER_REAL, &timer, NULL);
}

unsigned workers_available(void)
{
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 ? (unsigned)CPU_COUNT(&set) : 1;
}

/* ---- In a worker */

static void limit_memory(size_t bytes)
{
    char pages[64] = "";
    const int fd = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (fd >= 0 && read(fd, pages, sizeof pages - 1) > 0) {
        struct rlimit limit;
        const rlim_t wanted = strtoull(pages, NULL, 10) * (rlim_t)getpagesize() + bytes;
        if (getrlimit(RLIMIT_AS, &limit) == 0 && wanted < limit.rlim_cur)
            setrlimit(RLIMIT_AS, &(struct rlimit){wanted, limit.rlim_max});
    }
    if (fd >= 0)
        close(fd);
}

/* Whoever aborts for want of memory, we or a library, has just been refused it. */
static void note_abort(int number)
{
    if (errno == ENOMEM)
        _exit(EXIT_NO_MEMORY);
    raise(number);
}

static void become_worker(const Workers *workers, pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
    static const int fatal[] = {SIGALRM, SIGBUS, SIGFPE, SIGILL, SIGSEGV};
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        signal(fatal[i], SIG_DFL);
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = note_abort, .sa_flags = SA_RESETHAND},
              NULL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (workers->worker_bytes)
        limit_memory(workers->worker_bytes);
}

/* The claim is written before it is won, so a worker that dies at any moment names its job. */
static bool claim_job(const Pool *pool, Claim *claim)
{
    size_t job = atomic_load(&pool->shared->next_job);
    do {
        *claim = (Claim){job, clock_seconds()};
        if (job == pool->workers->job_count)
            return false;
    } while (!atomic_compare_exchange_weak(&pool->shared->next_job, &job, job + 1));
    return true;
}

static _Noreturn void work(const Pool *pool, Claim *claim, int fd)
{
    const Workers *workers = pool->workers;
    Buf out = {0};
    while (claim_job(pool, claim)) {
        Frame frame = {.job = claim->job};
        out.len = 0;
        buf_bytes(&out, &frame, sizeof frame);
        if (workers->job_seconds)
            workers_allow(workers->job_seconds);
        errno = 0;
        workers->run(workers->context, frame.job, &out);
        workers_allow(0);
        frame.len = out.len - sizeof frame;
        frame.seconds = clock_seconds() - claim->since;
        memcpy(out.data, &frame, sizeof frame);
        if (!file_write_fd(fd, buf_view(&out)))
            _exit(EXIT_FAILURE);
    }
    if (workers->finish)
        workers->finish(workers->context);
    _exit(EXIT_SUCCESS);
}

/* ---- In the parent */

static bool start_worker(Pool *pool, unsigned seat)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    pool->shared->claims[seat].job = pool->workers->job_count;
    fflush(NULL);
    const pid_t parent = getpid(), pid = fork();
    if (pid == 0) {
        close(ends[0]);
        become_worker(pool->workers, parent);
        work(pool, &pool->shared->claims[seat], ends[1]);
    }
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
        return false;
    }
    pool->seats[seat].pid = pid;
    pool->pipes[seat].fd = ends[0];
    return true;
}

/* Returns its status, as waitpid has it. */
static int reap_worker(Pool *pool, unsigned seat)
{
    int status = 0;
    while (waitpid(pool->seats[seat].pid, &status, 0) < 0 && errno == EINTR)
        continue;
    close(pool->pipes[seat].fd);
    pool->pipes[seat].fd = -1;
    pool->seats[seat].pid = 0;
    return status;
}

static bool whole_frame_at(const Buf *stream, size_t at, Frame *frame)
{
    if (stream->len - at < sizeof *frame)
        return false;
    memcpy(frame, stream->data + at, sizeof *frame);
    return stream->len - at - sizeof *frame >= frame->len;
}

/* Ends the stream of a dead worker with the job that it was doing, in place of any part frame. */
static void record_death(Pool *pool, unsigned index)
{
    Seat *seat = &pool->seats[index];
    const int status = reap_worker(pool, index),
              signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    const bool lacked_memory = WIFEXITED(status) && WEXITSTATUS(status) == EXIT_NO_MEMORY;
    const Claim claim = pool->shared->claims[index];
    size_t end = seat->delivered;
    for (Frame frame; whole_frame_at(&seat->stream, end, &frame);)
        end += sizeof frame + frame.len;
    seat->stream.len = end;
    const Frame last = {claim.job, 0, clock_seconds() - claim.since,
                        lacked_memory       ? JOB_OUT_OF_MEMORY
                        : signal == SIGALRM ? JOB_TIMED_OUT
                                            : JOB_CRASHED,
                        lacked_memory ? SIGABRT : signal};
    if (claim.job < pool->workers->job_count)
        buf_bytes(&seat->stream, &last, sizeof last);
}

/* Returns how many bytes came. */
static size_t receive(Pool *pool, unsigned index)
{
    Seat *seat = &pool->seats[index];
    if (seat->delivered == seat->stream.len)
        seat->delivered = seat->stream.len = 0;
    buf_reserve(&seat->stream, READ_SIZE);
    const ssize_t got =
        read(pool->pipes[index].fd, seat->stream.data + seat->stream.len, READ_SIZE);
    if (got == 0)
        record_death(pool, index);
    if (got <= 0)
        return 0;
    seat->stream.len += (size_t)got;
    return (size_t)got;
}

/* Delivers all that is due. False if the caller wants no more. */
static bool deliver_due(Pool *pool)
{
    for (unsigned index = 0, idle = 0; idle < pool->seat_count;) {
        Seat *seat = &pool->seats[index];
        Frame frame;
        if (!whole_frame_at(&seat->stream, seat->delivered, &frame) ||
            frame.job > pool->next_delivery) {
            index = (index + 1) % pool->seat_count;
            idle++;
            continue;
        }
        const Str output = {seat->stream.data + seat->delivered + sizeof frame, frame.len};
        seat->delivered += sizeof frame + frame.len;
        idle = 0;
        /* A worker that died between two jobs has named one that has another frame. */
        if (frame.job < pool->next_delivery)
            continue;
        pool->next_delivery++;
        const JobResult result = {frame.job, frame.end, frame.signal, frame.seconds, output};
        if (!pool->workers->deliver(pool->workers->context, &result))
            return false;
    }
    return true;
}

/* With no events, only the end of a worker cuts the wait short. */
static void wait_for(Pool *pool, short events, int milliseconds)
{
    for (unsigned i = 0; i < pool->seat_count; i++)
        pool->pipes[i] = (struct pollfd){pool->pipes[i].fd, events, 0};
    poll(pool->pipes, pool->seat_count, milliseconds);
}

static bool supervise(Pool *pool)
{
    for (size_t received = READ_SIZE;;) {
        bool any_alive = false;
        for (unsigned i = 0; i < pool->seat_count; i++) {
            const bool jobs_left = atomic_load(&pool->shared->next_job) < pool->workers->job_count;
            if (!pool->seats[i].pid && jobs_left && !start_worker(pool, i))
                return false;
            any_alive |= pool->seats[i].pid != 0;
        }
        if (!any_alive)
            return true;
        /* Waking for each small result would cost as much as a small job. */
        if (received < READ_SIZE / 4)
            wait_for(pool, 0, NAP_MILLISECONDS);
        wait_for(pool, POLLIN, -1);
        received = 0;
        for (unsigned i = 0; i < pool->seat_count; i++)
            if (pool->pipes[i].revents)
                received += receive(pool, i);
        if (!deliver_due(pool))
            return true;
    }
}

static void run_here(const Workers *workers)
{
    Buf out = {0};
    bool wanted = true;
    for (size_t job = 0; wanted && job < workers->job_count; job++) {
        const double start = clock_seconds();
        out.len = 0;
        workers->run(workers->context, job, &out);
        const JobResult result = {job, JOB_DONE, 0, clock_seconds() - start, buf_view(&out)};
        wanted = workers->deliver(workers->context, &result);
    }
    if (workers->finish)
        workers->finish(workers->context);
    buf_release(&out);
}

bool workers_run(const Workers *workers, Diag *diag)
{
    if (!workers->worker_count) {
        run_here(workers);
        return true;
    }
    const unsigned count = workers->job_count < workers->worker_count ? (unsigned)workers->job_count
                                                                      : workers->worker_count;
    const size_t size = sizeof(Shared) + count * sizeof(Claim);
    Shared *shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return diag_about(diag, "worker", "cannot start: %s", strerror(errno));
    Arena arena = {0};
    Pool pool = {.workers = workers,
                 .shared = shared,
                 .seat_count = count,
                 .seats = ARENA_ARRAY(&arena, Seat, count),
                 .pipes = ARENA_ARRAY(&arena, struct pollfd, count)};
    for (unsigned i = 0; i < count; i++)
        pool.pipes[i].fd = -1;
    const bool ok =
        supervise(&pool) || diag_about(diag, "worker", "cannot start: %s", strerror(errno));
    for (unsigned i = 0; i < count; i++) {
        if (pool.seats[i].pid) {
            kill(pool.seats[i].pid, SIGKILL);
            reap_worker(&pool, i);
        }
        buf_release(&pool.seats[i].stream);
    }
    arena_release(&arena);
    munmap(shared, size);
    return ok;
}
