/* The one door from trusted code to what explains an outcome. Only a fault and text come through
 * it, so nothing behind it can make a pair proved. */
#ifndef VERIFY_EXPLAIN_EXPLAIN_H
#define VERIFY_EXPLAIN_EXPLAIN_H

#include "verify/refine/refine.h"
#include "verify/verify.h"

/* The text lives in the arena that was given. */
typedef struct {
    Fault fault; /* FAULT_NONE if nothing is refuted */
    Str reason, example;
} Explanation;

/* For a model of `query`, which asks for the refinement's faults. With `in_full` it looks for a
 * plain example and replays it; if the interpreter contradicts that, there is no fault. */
Explanation explain_model(Arena *arena, const Refinement *r, SmtQuery query, Model *model,
                          bool in_full);

/* For a refinement that stayed open: which condition it was, and what would help. */
Str explain_open(Arena *arena, const Refinement *r, bool holds_without_undef);

/* Needs no encoding: runs both sides on inputs that it makes up, for about so many instructions in
 * all. `deadline` is by clock_seconds, or 0. */
Explanation explain_by_running(Arena *arena, const Pair *pair, uint64_t steps, double deadline,
                               bool in_full);

#endif
