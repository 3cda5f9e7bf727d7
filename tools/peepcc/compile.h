/* One compile job with peepopt between LLVM's passes and its code generator. */
#ifndef TOOLS_PEEPCC_COMPILE_H
#define TOOLS_PEEPCC_COMPILE_H

#include "support/process.h"
#include "tools/peepcc/driver.h"

typedef enum {
    COMPILED,
    COMPILE_FAILED,   /* and the job itself is likely to */
    COMPILE_REFUSED,  /* a rule of --rules is not proved */
    COMPILE_UNHELPED, /* nothing was written, and the job is to be run as it is */
} CompileEnd;

typedef struct {
    CompileEnd end;
    Str out, err; /* for standard output and standard error */
} Compiled;

/* `peepopt` is a command that lacks only its input and output. */
Compiled compile_job(Arena *arena, const Job *job, Words peepopt);

/* The job cut elsewhere: the command that writes its IR as no pass has touched it, and the one that
 * filters such IR through its passes. */
Words compile_unoptimized(Arena *arena, const Job *job, const char *output);
Words compile_filter(Arena *arena, const Job *job);

#endif
