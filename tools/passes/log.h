/* Reading the log of LLVM's -print-changed as it is written, so that no more than one module of it
 * is held at a time. */
#ifndef TOOLS_PASSES_LOG_H
#define TOOLS_PASSES_LOG_H

#include "tools/passes/pipeline.h"

typedef enum {
    EVENT_RAN,    /* a pass that is not watched, or that changed nothing */
    EVENT_BEFORE, /* these two come together, for a watched pass that changed something */
    EVENT_AFTER,
} EventKind;

/* Valid during the call only. */
typedef struct {
    EventKind kind;
    Str class_name;
    Str unit;   /* "[module]", "(f, g)" for a cycle of calls, a function's name, or a loop */
    Str module; /* unless it only ran */
} Event;

typedef void Listener(void *context, const Event *event);

/* The options that make LLVM write the log, for the passes that `is_watched` chooses. */
Words log_options(Arena *arena, const Pipeline *pipeline, bool (*is_watched)(const Pass *));

/* Runs the command on `input`, and gives what it printed on standard output. */
bool log_run(Arena *arena, Words command, const Source *input, Listener *listener, void *context,
             Str *output, Diag *diag);

#endif
