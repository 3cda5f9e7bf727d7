/* Whether a function keeps its own promises about memory and about its pointer arguments.
 *
 * Which arguments a pointer may be based on is read off the text. Each use that could then break a
 * promise gives a condition: UB if it surely does, and otherwise an approximation. */
#ifndef VERIFY_SEMANTICS_CALLS_KEEPING_H
#define VERIFY_SEMANTICS_CALLS_KEEPING_H

#include "verify/semantics/memory/history.h"

/* A bit for each argument that a pointer may be based on, and three for what else. */
typedef uint64_t Roots;

/* A use that may break a promise. */
typedef struct {
    uint64_t kind;   /* which promise, and by what kind of use */
    unsigned broken; /* a bit for each part of that promise */
    Term when, where;
    const char *name;
} Breach;

/* Of bytes from an argument. */
typedef struct {
    int64_t start, end;
} Span;

typedef struct {
    unsigned arg;
    Span span;
    Term guard;
} Initialized;

typedef struct {
    Roots *roots; /* by id; NULL if the function promises nothing */
    Roots *kept;  /* by id: those whose provenance may by then be where it is not followed */
    VEC(Breach) breaches;
    VEC(Initialized) initialized;
} Keeping;

/* One range of an `initializes`. */
Span span_of(const MetaNode *ranges, unsigned index);
/* On entering the running function. */
void keeping_begin(Encoder *e);
/* Before an instruction runs. */
void keeping_check(Encoder *e, const Value *inst);
/* Once both sides have run. */
void keeping_finish(Encoder *e);
/* A call may be undefined `when`. The target may make it only where the source does. */
void keeping_leaves_domain(Encoder *e, const char *function, Term when);

#endif
