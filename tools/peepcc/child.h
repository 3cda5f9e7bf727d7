/* The programs that a build runs. Unlike those of support/process.h they stay in the caller's
 * process group, as a compiler's jobs do, and several may run at once. */
#ifndef TOOLS_PEEPCC_CHILD_H
#define TOOLS_PEEPCC_CHILD_H

#include <sys/types.h>

#include "support/process.h"
#include "tools/option.h"

/* What it prints is kept in files that have no name. */
typedef struct {
    pid_t pid;
    int out, err;
} Child;

enum { CHILD_NO_FILE = -1 };

/* It reads `input`, and also inherits `result` under that number. It ends if the caller does. */
Child child_start(Arena *arena, Words command, int input, int result);
ProcessResult child_wait(Arena *arena, Child child);
/* Runs it on the caller's standard input. */
ProcessResult child_run(Arena *arena, Words command);
/* Replaces the caller. Returns only if that fails, with errno set. */
void child_become(Arena *arena, Words command);

#endif
