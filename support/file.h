/* Writing files whole or not at all. */
#ifndef SUPPORT_FILE_H
#define SUPPORT_FILE_H

#include "support/source.h"

/* Replaces a regular file atomically, through any symbolic link and keeping its permissions.
 * Anything else, such as /dev/null, is written in place, and "-" is standard output. */
bool file_write(const char *path, Str contents, Diag *diag);

/* Writes all the bytes, or returns false with errno set. */
bool file_write_fd(int fd, Str contents);

#endif
