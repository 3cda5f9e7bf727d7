#include "tools/peepcc/folder.h"

#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 4, REMOVALS = 50, PAUSE_MICROSECONDS = 20000 };

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

/* Makes the folder, sends its name, and waits for the line to close. */
static void keep(char *path, int line)
{
    setsid();
    if (!mkdtemp(path))
        return;
    char end;
    if (send(line, path, strlen(path), MSG_NOSIGNAL) > 0)
        recv(line, &end, 1, 0);
    /* A job that is being ended may still add a file. */
    for (unsigned i = 0; i < REMOVALS; i++) {
        nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
        if (access(path, F_OK) != 0)
            break;
        usleep(PAUSE_MICROSECONDS);
    }
}

static bool make_under(Arena *arena, const char *parent, Folder *folder)
{
    const Str path = str_format(arena, "%s/peepcc-XXXXXX", parent);
    int line[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, line) != 0)
        return false;
    *folder = (Folder){path.ptr, fork(), line[0]};
    if (folder->keeper == 0) {
        sigset_t all;
        sigfillset(&all);
        sigprocmask(SIG_SETMASK, &all, NULL);
        close(line[0]);
        keep((char *)path.ptr, line[1]);
        _exit(0);
    }
    close(line[1]);
    if (recv(line[0], (char *)path.ptr, path.len, 0) > 0)
        return true;
    folder_remove(folder);
    return false;
}

bool folder_make(Arena *arena, Folder *folder)
{
    const char *parent = getenv("TMPDIR");
    return (parent && *parent && make_under(arena, parent, folder)) ||
           make_under(arena, "/tmp", folder);
}

void folder_remove(const Folder *folder)
{
    close(folder->lifeline);
    if (folder->keeper > 0)
        waitpid(folder->keeper, NULL, 0);
}
