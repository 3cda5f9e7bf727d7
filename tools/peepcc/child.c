#include "tools/peepcc/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_NOT_STARTED = 127 };

void child_become(Arena *arena, Words command)
{
    char **argv = ARENA_ARRAY(arena, char *, command.len + 1);
    memcpy(argv, command.items, command.len * sizeof *argv);
    execvp(argv[0], argv);
}

Child child_start(Arena *arena, Words command, int input, int result)
{
    const pid_t caller = getpid();
    Child child = {-1, memfd_create("out", MFD_CLOEXEC), memfd_create("err", MFD_CLOEXEC)};
    if (child.out < 0 || child.err < 0 || (child.pid = fork()) != 0)
        return child;
    /* On this signal clang removes what it has begun to write. */
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(input, STDIN_FILENO);
    dup2(child.out, STDOUT_FILENO);
    dup2(child.err, STDERR_FILENO);
    if (result != CHILD_NO_FILE)
        fcntl(result, F_SETFD, 0);
    if (getppid() == caller)
        child_become(arena, command);
    fprintf(stderr, "%s: %s\n", command.items[0], strerror(errno));
    _exit(EXIT_NOT_STARTED);
}

/* Closes the file. Its bytes are followed by a NUL. */
static bool take_contents(Arena *arena, int file, Str *contents)
{
    const off_t size = lseek(file, 0, SEEK_END);
    char *bytes = arena_take(arena, size < 0 ? 1 : size + 1);
    off_t len = 0;
    for (ssize_t got; len < size && (got = pread(file, bytes + len, size - len, len)) > 0;)
        len += got;
    bytes[len] = '\0';
    *contents = (Str){bytes, len};
    close(file);
    return len == size;
}

ProcessResult child_wait(Arena *arena, Child child)
{
    ProcessResult result = {PROCESS_NOT_STARTED, EAGAIN, STR(""), STR("")};
    int status;
    if (child.pid < 0 || TEMP_FAILURE_RETRY(waitpid(child.pid, &status, 0)) < 0 ||
        !take_contents(arena, child.out, &result.out) ||
        !take_contents(arena, child.err, &result.err))
        return result;
    result.end = WIFSIGNALED(status) ? PROCESS_SIGNALED : PROCESS_EXITED;
    result.code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    return result;
}

ProcessResult child_run(Arena *arena, Words command)
{
    return child_wait(arena, child_start(arena, command, STDIN_FILENO, CHILD_NO_FILE));
}
