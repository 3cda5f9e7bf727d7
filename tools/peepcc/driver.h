/* What clang's driver would run for a command line, as it says itself when given -###. */
#ifndef TOOLS_PEEPCC_DRIVER_H
#define TOOLS_PEEPCC_DRIVER_H

#include "tools/option.h"

typedef struct {
    Words command;
    /* The rest is set if the job compiles C, C++ or IR with LLVM's passes. Its command then ends in
     * "-o OUTPUT -x LANGUAGE INPUT". */
    bool optimizes;
    bool is_for_linker; /* it writes IR, for link-time optimization */
    unsigned action;    /* the index of -emit-obj or its like */
    const char *input, *output;
} Job;

enum { JOB_LAST_WORDS = 5 };

/* That word of its command; or no text if it is a value that may look like an option, as RISC-V's
 * feature "-v" does. */
Str job_option(const Job *job, unsigned index);

typedef struct {
    unsigned release; /* of clang; 0 if it did not say */
    VEC(Job) jobs;    /* none if the driver found an error */
    Str said;         /* what the driver would print in a real run */
} Script;

/* `command` is clang and its arguments. The jobs keep their temporary files in `folder`. */
Script driver_ask(Arena *arena, Words command, const char *folder);

#endif
