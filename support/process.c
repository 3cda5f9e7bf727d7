/* The program joins a process group whose leader is a guard: a child that does nothing but kill
 * the group when the caller dies. Its input is a file in memory, so it need not read any. */
#include "support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/clock.h"
#include "support/file.h"

enum { OUT, ERR, EXIT, WATCHED };
enum { READ_SIZE = 1 << 16, POLL_MILLISECONDS = 1000 };

typedef struct {
    double seconds;
    ProcessReader *reader;
    void *context;
} Terms;

static pid_t start_guard(void)
{
    sigset_t all, old;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &old);
    const pid_t caller = getpid(), guard = fork();
    if (guard == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        while (getppid() == caller)
            sigwaitinfo(&all, NULL);
        kill(-getpid(), SIGKILL);
        _exit(0);
    }
    if (guard > 0)
        setpgid(guard, guard);
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    return guard;
}

static int reap(pid_t pid)
{
    int status = 0;
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

static void close_open(int fd)
{
    if (fd >= 0)
        close(fd);
}

/* Returns 0 or an errno. */
static int spawn(const char *const *argv, Str input, pid_t group, pid_t *pid, struct pollfd *watch)
{
    int out[2] = {-1, -1}, err[2] = {-1, -1};
    const int in = memfd_create("input", MFD_CLOEXEC);
    const bool ready = in >= 0 && file_write_fd(in, input) && lseek(in, 0, SEEK_SET) == 0 &&
                       pipe2(out, O_CLOEXEC) == 0 && pipe2(err, O_CLOEXEC) == 0;
    int error = ready ? 0 : errno;
    const int streams[] = {in, out[1], err[1]};
    if (ready) {
        posix_spawn_file_actions_t actions;
        posix_spawnattr_t attributes;
        posix_spawn_file_actions_init(&actions);
        for (int fd = 0; fd < (int)COUNT_OF(streams); fd++)
            posix_spawn_file_actions_adddup2(&actions, streams[fd], fd);
        posix_spawnattr_init(&attributes);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
        posix_spawnattr_setpgroup(&attributes, group);
        error = posix_spawnp(pid, argv[0], &actions, &attributes, (char *const *)argv, environ);
        posix_spawnattr_destroy(&attributes);
        posix_spawn_file_actions_destroy(&actions);
    }
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        close_open(streams[i]);
    watch[OUT] = (struct pollfd){out[0], POLLIN, 0};
    watch[ERR] = (struct pollfd){err[0], POLLIN, 0};
    watch[EXIT] = (struct pollfd){error ? -1 : (int)syscall(SYS_pidfd_open, *pid, 0), POLLIN, 0};
    return error;
}

/* False at the end of the stream. */
static bool read_more(int fd, Buf *text)
{
    buf_reserve(text, READ_SIZE);
    const ssize_t got = read(fd, text->data + text->len, READ_SIZE);
    if (got > 0)
        text->len += (size_t)got;
    return got > 0 || (got < 0 && errno == EINTR);
}

static void offer(const Terms *terms, Buf *text)
{
    const size_t taken = terms->reader ? terms->reader(terms->context, buf_view(text)) : 0;
    text->len -= taken;
    if (taken)
        memmove(text->data, text->data + taken, text->len);
}

static ProcessEnd collect(struct pollfd *watch, pid_t group, const Terms *terms, Buf *texts)
{
    const double seconds = terms->seconds, deadline = clock_seconds() + seconds;
    while (watch[OUT].fd >= 0 || watch[ERR].fd >= 0 || watch[EXIT].fd >= 0) {
        const double left = seconds ? (deadline - clock_seconds()) * 1000 : POLL_MILLISECONDS;
        if (left <= 0)
            return PROCESS_TIMED_OUT;
        if (texts[OUT].len + texts[ERR].len > SOURCE_MAX_SIZE)
            return PROCESS_FLOODED;
        if (poll(watch, WATCHED, left < POLL_MILLISECONDS ? (int)left + 1 : POLL_MILLISECONDS) <= 0)
            continue;
        for (int i = 0; i < WATCHED; i++) {
            if (!watch[i].revents || (i != EXIT && read_more(watch[i].fd, &texts[i])))
                continue;
            /* What the program left running would hold the pipes open. */
            if (i == EXIT)
                kill(-group, SIGKILL);
            close(watch[i].fd);
            watch[i].fd = -1;
        }
        offer(terms, &texts[ERR]);
    }
    return PROCESS_EXITED;
}

static ProcessResult run(Arena *arena, const char *const *argv, Str input, const Terms *terms)
{
    const pid_t guard = start_guard();
    if (guard < 0)
        return (ProcessResult){PROCESS_NOT_STARTED, errno, STR(""), STR("")};
    struct pollfd watch[WATCHED];
    Buf texts[2] = {0};
    pid_t pid = 0;
    ProcessResult result = {.end = PROCESS_NOT_STARTED,
                            .code = spawn(argv, input, guard, &pid, watch)};
    if (!result.code) {
        result.end = collect(watch, guard, terms, texts);
        if (result.end != PROCESS_EXITED)
            kill(pid, SIGKILL);
        const int status = reap(pid);
        result.code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
        if (result.end == PROCESS_EXITED && WIFSIGNALED(status))
            result.end = PROCESS_SIGNALED;
    }
    kill(-guard, SIGKILL);
    reap(guard);
    for (int i = 0; i < WATCHED; i++)
        close_open(watch[i].fd);
    result.out = buf_finish(arena, &texts[OUT]);
    result.err = buf_finish(arena, &texts[ERR]);
    return result;
}

ProcessResult process_run(Arena *arena, const char *const *argv, Str input, double seconds)
{
    return run(arena, argv, input, &(Terms){.seconds = seconds});
}

ProcessResult process_stream(Arena *arena, const char *const *argv, Str input,
                             ProcessReader *reader, void *context)
{
    return run(arena, argv, input, &(Terms){0, reader, context});
}

ProcessResult process_run_shell(Arena *arena, const char *command, Str input, double seconds)
{
    return process_run(arena, (const char *[]){"/bin/sh", "-c", command, NULL}, input, seconds);
}

Str process_failure(Arena *arena, const ProcessResult *result)
{
    const int said = (int)strcspn(result->err.ptr, "\n");
    const char *colon = said ? ": " : "";
    switch (result->end) {
    case PROCESS_EXITED:
        return str_format(arena, "exited with status %d%s%.*s", result->code, colon, said,
                          result->err.ptr);
    case PROCESS_SIGNALED:
        return str_format(arena, "was killed (%s)%s%.*s", strsignal(result->code), colon, said,
                          result->err.ptr);
    case PROCESS_TIMED_OUT: return STR("ran out of time");
    case PROCESS_FLOODED: return str_format(arena, "wrote over %d MiB", SOURCE_MAX_SIZE >> 20);
    case PROCESS_NOT_STARTED: break;
    }
    return str_format(arena, "could not be run: %s", strerror(result->code));
}
