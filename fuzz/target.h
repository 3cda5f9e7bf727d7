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

/* What is learnt by checking each rewrite of an input by itself. */
typedef struct {
    Str wrong;     /* the name of the first that is refuted; empty if none is */
    bool licensed; /* one of them is not exact */
    Str options;   /* that make peepopt leave out what the lineup has left out */
} Review;

/* A rewrite can hide the faults of another by always coming first. So each lineup but 0 stands for
 * a random eighth of the rewrites, and the rest are left out. */
static inline bool lineup_has(uint64_t lineup, const char *name)
{
    return !lineup || hash_mix(lineup, hash_bytes(str_of(name))) % 8 == 0;
}

/* An optimizer in this process. */
typedef struct {
    /* Appends the optimized text, or else a complaint about itself and returns false. */
    bool (*filter)(void *state, uint64_t lineup, Str input, Buf *out);
    Review (*review)(void *state, uint64_t lineup, Arena *arena, Str input);
    void *state;
} Builtin;

/* A pass that changed a function, a command that runs it alone, and the module that it got. */
typedef struct {
    Str pass;
    const char *command;
    const char *plainer; /* without what the pipeline wraps round it; it mostly does the same */
    Str input;
} Stage;

typedef VEC(Stage) Stages;

/* For a command that is LLVM's opt. Each function may be NULL. */
typedef struct {
    Stages (*stages)(void *state, Arena *arena, Str input);
    /* The same command in another release; NULL if that is not installed or does not take it. */
    const char *(*in_release)(Arena *arena, const char *command, unsigned release);
    void *state;
    Str pass;       /* if it runs only one */
    bool is_global; /* some pass of it looks beyond a few instructions */
} KnownOpt;

typedef struct {
    Format format;
    const char *command; /* for the shell; NULL to use `builtin` */
    Builtin builtin;
    KnownOpt opt;
    uint64_t lineup;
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
    /* If optimized: as it was sent, and as it came back, both with their callees inlined. */
    Pair pair;
    const Function *sent; /* without that */
    Str message;          /* otherwise: one line that does not depend on the run */
} Case;

static inline bool case_is_changed(const Case *tried)
{
    return tried->fate == FATE_OPTIMIZED &&
           !functions_have_one_key(tried->pair.before, tried->pair.after);
}

/* Checks that the target works at all, and learns which syntax it takes. */
bool target_probe(Arena *arena, Target *target, Diag *diag);

/* An empty module in the target's syntax. */
Module *target_module(const Target *target, Context *context, Str layout);

/* What is left to check of a function whose instructions can all be written. */
bool target_takes(const Target *target, const Function *function);

/* Sends the cases, whose functions belong to one module that lists none of them, in as few runs as
 * it can. Where a run fails it finds the functions at fault, and skips some if there are many. */
void target_apply(const Target *target, Case *cases, unsigned count);

/* The text that would be sent for this case's function alone, in its context. */
Str target_text(const Function *function);

/* Nothing is learnt from a command. */
Review target_review(const Target *target, Arena *arena, const Function *function);

#endif
