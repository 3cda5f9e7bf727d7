/* libpeep: read a module, optimize it with a proof of each rewrite, and verify a pair of functions.
 *
 * No function prints, forks, touches a file or exits; running out of memory aborts. A context and
 * its modules are for one thread at a time, and separate contexts share nothing. */
#ifndef PEEP_H
#define PEEP_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct PeepContext PeepContext;
typedef struct PeepModule PeepModule;

/* Only PEEP_PROVED means proved. */
typedef enum {
    PEEP_PROVED,
    PEEP_LICENSED, /* permitted by fast-math flags or a listed axiom */
    PEEP_REFUTED,
    PEEP_BOUNDED, /* holds up to some number of loop iterations */
    PEEP_UNKNOWN,
    PEEP_UNSUPPORTED,
} PeepVerdict;

/* No text is NULL, but any may be empty. */
typedef struct {
    PeepVerdict verdict;
    const char *reason;  /* one line */
    const char *example; /* the lines of a counterexample */
} PeepResult;

/* Numbers of rewrites. */
typedef struct {
    unsigned proved, licensed; /* and so applied */
    unsigned left_out;         /* refuted or undecided */
} PeepCounts;

/* Such as "0.1.0". */
const char *peep_version(void);
/* Such as "proved". */
const char *peep_verdict_name(PeepVerdict verdict);

PeepContext *peep_new(void);
/* Frees the context's modules too. Accepts NULL. */
void peep_free(PeepContext *context);

/* Why the last call that returned NULL did so: "name:line:column: error: ...". */
const char *peep_error(const PeepContext *context);

/* Reads `size` bytes of text, which are copied. `name` labels errors, and its extension gives the
 * language: .mlir, .mir, or else LLVM IR for .ll and for none. Returns NULL on bad input. */
PeepModule *peep_read(PeepContext *context, const char *name, const char *text, size_t size);

/* Optimizes each function in place, as peepopt does by default. */
PeepCounts peep_optimize(PeepModule *module);

/* The module's text, valid until the next peep_write in its context. */
const char *peep_write(const PeepModule *module);

/* Decides whether the function `after_name` refines `before_name`, in about `seconds` at most, or
 * with no limit if that is 0. The modules may be the same, and must be of one context. The result
 * is valid until the next peep_verify there. Returns NULL if the two cannot be compared. */
const PeepResult *peep_verify(PeepModule *before, const char *before_name, PeepModule *after,
                              const char *after_name, double seconds);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
