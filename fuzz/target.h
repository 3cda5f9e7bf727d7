/* The optimizer under test: a filter from a module's text to a module's text. */
#ifndef FUZZ_TARGET_H
#define FUZZ_TARGET_H

#include "ir/pair.h"
#include "support/process.h"

/* A language of functions. */
typedef struct {
    const char *extension, *comment;
    bool is_llvm;
    bool in_registers; /* arguments and results are passed in those of a machine */
    Module *(*new_module)(Context *context);
    Module *(*read)(Context *context, const Source *source, Diag *diag);
} Format;

/* An optimizer in this process. */
typedef struct {
    /* Appends the optimized text, or else a complaint about itself and returns false. */
    bool (*filter)(void *state, Str input, Buf *out);
    /* The name of the first rewrite of this input that is wrong; empty if none is found. */
    Str (*blame)(void *state, Arena *arena, Str input);
    void *state;
} Builtin;

typedef struct {
    Format format;
    const char *command; /* for the shell; NULL to use `builtin` */
    Builtin builtin;
    bool isolated;   /* the builtin runs in a process of its own, as it may crash */
    double timeout;  /* in seconds, after which one function is said to hang it */
    double deadline; /* by clock_seconds, after which nothing is sent; 0 for none */
    /* Set by target_probe. */
    unsigned llvm_version;
    double startup; /* in seconds */
    Str version;
} Target;

typedef enum {
    FATE_SKIPPED,
    FATE_OPTIMIZED,
    FATE_REJECTED, /* the target failed in an orderly way, or its output cannot be read */
    FATE_CRASHED,
    FATE_HUNG,
} Fate;

typedef struct {
    Function *function;
    Fate fate;
    Pair pair;   /* if optimized: as it was sent, and as it came back */
    Str message; /* otherwise: one line that does not depend on the run */
} Case;

/* Checks that the target works at all, and learns which syntax it takes. */
bool target_probe(Arena *arena, Target *target, Diag *diag);

/* An empty module in the target's syntax. */
Module *target_module(const Target *target, Context *context, Str layout);

/* What is left to check of a function whose instructions can all be written. */
bool target_takes(const Target *target, const Function *function);

/* Sends the cases, whose functions belong to one module that lists none of them, in as few runs as
 * it can. Where a run fails it finds the functions at fault, and skips some if there are many. */
void target_apply(const Target *target, Case *cases, unsigned count);

/* The text that would be sent for this function alone, in its context. */
Str target_text(const Target *target, const Function *function);

#endif
