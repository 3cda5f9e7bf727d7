/* A private folder for what passes between jobs, such as the objects of a command that also links.
 * A process of its own removes it, so that it goes however the caller ends. */
#ifndef TOOLS_PEEPCC_FOLDER_H
#define TOOLS_PEEPCC_FOLDER_H

#include <sys/types.h>

#include "support/str.h"

typedef struct {
    const char *path;
    pid_t keeper;
    int lifeline; /* the folder goes when this is closed */
} Folder;

/* Under $TMPDIR, or else /tmp. */
bool folder_make(Arena *arena, Folder *folder);
void folder_remove(const Folder *folder);

#endif
