/* Globals of one name in two modules, and whether they may be taken for one. */
#ifndef IR_GLOBAL_H
#define IR_GLOBAL_H

#include "ir/ir.h"

/* What a look at the whole of its module has shown of a global. */
enum {
    SURVEY_UNSEEN = 1 << 0,          /* its address is only called, or loaded from and stored to */
    SURVEY_UNWRITTEN = 1 << 1,       /* and not stored to */
    SURVEY_GROUNDED = 1 << 2,        /* no chain of direct calls from it meets a function twice */
    SURVEY_CLOSED = 1 << 3,          /* nor leads to code that could call the module back */
    SURVEY_BELOW_NORECURSE = 1 << 4, /* only functions that are norecurse can call it */
    SURVEY_UNUSED = 1 << 5,
    SURVEY_DONE = 1 << 6,
};

/* 0 if it has none. */
uint64_t global_alignment(const Layout *layout, const Global *global);

static inline bool global_is_defined(const Global *global)
{
    return global->function ? global->function->blocks.len
                            : global->initializer || global->definition;
}

/* Whether the definition here is the one that runs. */
static inline bool global_is_exact(const Global *global)
{
    return global_is_defined(global) && !(global->marks & (MARK_INEXACT | MARK_REPLACEABLE));
}

/* A function that names no target features has those of the command line, and may come to name
 * them. */
bool global_keeps_linking(const Global *before, const Global *after);

bool functions_fit(const Function *a, const Function *b);

typedef struct {
    const Global *before, *after;
} Namesakes;

/* All zero but for the first two fields is ready. */
typedef struct {
    Arena *arena;
    const Layout *layout;
    IntMap met;
    VEC(Namesakes) pending; /* named by the constants compared so far, and yet to be compared */
} GlobalComparison;

/* Either may be NULL. */
bool constants_same(GlobalComparison *c, const Value *before, const Value *after);
/* NULL if `after` may stand for `before`, or else what has changed, as in "@x has ...". The bodies
 * and the attributes of functions are not looked at. */
const char *global_change(GlobalComparison *c, const Global *before, const Global *after);

#endif
