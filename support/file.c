/* A file is replaced by renaming a finished sibling over it. */
#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_write_fd(int fd, Str contents)
{
    while (contents.len) {
        const ssize_t written = write(fd, contents.ptr, contents.len);
        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0)
            contents = (Str){contents.ptr + written, contents.len - (size_t)written};
    }
    return true;
}

/* Returns 0 or an errno. */
static int write_and_close(int fd, Str contents)
{
    if (fd < 0)
        return errno;
    const int error = file_write_fd(fd, contents) ? 0 : errno;
    return close(fd) != 0 && !error ? errno : error;
}

static int replace(const char *path, const struct stat *old, Str contents)
{
    char target[PATH_MAX];
    if (old && !realpath(path, target))
        return errno;
    if (old)
        path = target;
    Arena arena = {0};
    const char *sibling;
    int fd;
    unsigned attempt = 0;
    do {
        sibling = str_format(&arena, "%s.%ld-%u.tmp", path, (long)getpid(), attempt++).ptr;
        fd = open(sibling, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (fd < 0 && errno == EEXIST);
    int error = write_and_close(fd, contents);
    if (!error && ((old && chmod(sibling, old->st_mode & 0777) != 0) || rename(sibling, path) != 0))
        error = errno;
    if (error && fd >= 0)
        unlink(sibling);
    arena_release(&arena);
    return error;
}

bool file_write(const char *path, Str contents, Diag *diag)
{
    struct stat old;
    int error;
    if (strcmp(path, "-") == 0) {
        path = "<stdout>";
        error = file_write_fd(STDOUT_FILENO, contents) ? 0 : errno;
    } else if (stat(path, &old) != 0) {
        error = replace(path, NULL, contents);
    } else if (S_ISREG(old.st_mode)) {
        error = replace(path, &old, contents);
    } else {
        error = write_and_close(open(path, O_WRONLY | O_CLOEXEC), contents);
    }
    return !error || diag_about(diag, path, "cannot write: %s", strerror(error));
}

bool file_make_folder(const char *path, Diag *diag)
{
    struct stat status;
    if (mkdir(path, 0777) == 0)
        return true;
    if (errno == EEXIST && stat(path, &status) == 0 && !S_ISDIR(status.st_mode))
        errno = ENOTDIR;
    return (errno == EEXIST && access(path, W_OK) == 0) ||
           diag_about(diag, path, "cannot write there: %s", strerror(errno));
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool file_find(Arena *arena, const char *path, const char *ending, Paths *paths, Diag *diag)
{
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL, by_name);
    if (!walk)
        return diag_about(diag, path, "cannot read: %s", strerror(errno));
    for (const FTSENT *entry; (entry = fts_read(walk));) {
        const char *dot = strrchr(entry->fts_name, '.');
        if (entry->fts_info == FTS_DNR)
            diag_about(diag, entry->fts_path, "cannot read: %s", strerror(entry->fts_errno));
        else if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP &&
                 (!entry->fts_level || (dot && strcmp(dot, ending) == 0)))
            VEC_PUSH(arena, paths, str_copy(arena, str_of(entry->fts_path)).ptr);
    }
    fts_close(walk);
    return !diag_failed(diag);
}
