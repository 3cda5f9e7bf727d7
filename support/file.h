/* Writing files whole or not at all, and finding them. */
#ifndef SUPPORT_FILE_H
#define SUPPORT_FILE_H

#include "support/source.h"
#include "support/vec.h"

/* Replaces a regular file atomically, through any symbolic link and keeping its permissions.
 * Anything else, such as /dev/null, is written in place, and "-" is standard output. */
bool file_write(const char *path, Str contents, Diag *diag);

/* Writes all the bytes, or returns false with errno set. */
bool file_write_fd(int fd, Str contents);

/* Makes a folder, unless it is there, and checks that it can be written in. */
bool file_make_folder(const char *path, Diag *diag);

typedef VEC(const char *) Paths;
/* Appends the path; or for a folder, the files below it whose names end so, in order of name. */
bool file_find(Arena *arena, const char *path, const char *ending, Paths *paths, Diag *diag);

#endif
