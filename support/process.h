/* Running another program as a filter. */
#ifndef SUPPORT_PROCESS_H
#define SUPPORT_PROCESS_H

#include "support/source.h"

typedef enum {
    PROCESS_EXITED,
    PROCESS_SIGNALED,
    PROCESS_TIMED_OUT,
    PROCESS_FLOODED,     /* it wrote more than SOURCE_MAX_SIZE */
    PROCESS_NOT_STARTED, /* as when it is not installed */
} ProcessEnd;

typedef struct {
    ProcessEnd end;
    int code;     /* the exit status, the signal, or the errno that kept it from starting */
    Str out, err; /* each followed by a NUL */
} ProcessResult;

/* `argv` ends with NULL, and its first word is looked for on PATH. No shell sees it. A program that
 * outlasts `seconds` (0 for no limit) or the caller is killed, with whatever it has started. */
ProcessResult process_run(Arena *arena, const char *const *argv, Str input, double seconds);
/* Takes the front of what has been written and not yet taken, and returns how many bytes. */
typedef size_t ProcessReader(void *context, Str unread);
/* process_run with no time limit, where `err` is only what the reader has left. */
ProcessResult process_stream(Arena *arena, const char *const *argv, Str input,
                             ProcessReader *reader, void *context);
/* process_run for a command line of /bin/sh. */
ProcessResult process_run_shell(Arena *arena, const char *command, Str input, double seconds);

static inline bool process_succeeded(const ProcessResult *result)
{
    return result->end == PROCESS_EXITED && result->code == 0;
}

/* What went wrong, to follow the program's name: "exited with status 1: its first error line". */
Str process_failure(Arena *arena, const ProcessResult *result);

#endif
