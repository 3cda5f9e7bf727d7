/* The state of one function's optimization: what is to be visited again after each edit, how much
 * fuel is left, and what has failed before. optimize.c drives it. */
#ifndef COMBINE_ENGINE_H
#define COMBINE_ENGINE_H

#include "combine/optimize.h"
#include "combine/stale.h"
#include "ir/loops.h"

/* In a function of up to so many instructions there is time to search along its paths, and for
 * guesses that are unlikely. */
enum { ENGINE_SMALL = 64, ENGINE_TINY = 24 };

typedef struct Engine {
    const OptimizeOptions *options;
    Editor editor;
    Arena arena, scratch;
    Rewrite rewrite, blank; /* each visit starts from the second */
    Optimized result;
    unsigned fuel;
    unsigned size;  /* of the function, as this round began */
    unsigned quiet; /* how many blocks the sweeps have finished since the last change */
    Value *cursor;  /* the instruction that the sweep visits next */
    uint32_t sweep;
    VEC(uint32_t) visited; /* by value id: the sweep that last visited it, unless it is pending */
    VEC(Value *) pending;
    bool declares_scopes; /* its module may */
    bool has_edited;      /* since it last started afresh */
    Staleness stale;
    const Loops *loops; /* NULL unless a rewrite must pay in machine code */
    bool is_crowded;    /* one of them has to spill */
    IntMap turned_down; /* names at roots */
    IntMap expressions; /* belongs to flow/common.c */
    IntMap paths_tried; /* and this to flow/path.c */
} Engine;

/* Has the instruction visited again, unless the sweep has yet to reach it. */
void engine_revisit(Engine *engine, Value *inst);
/* The listener of the engine's editor. */
void engine_notify(void *listener, Notice notice, Value *inst);

static inline uint32_t *engine_visit_mark(Engine *engine, const Value *inst)
{
    while (engine->visited.len <= inst->id)
        VEC_PUSH(&engine->arena, &engine->visited, 0);
    return &engine->visited.items[inst->id];
}

/* False if the recorded rewrite would mislead LLVM, or must pay in machine code and does not. */
bool engine_would_pay(const Rewrite *rewrite);

/* Whether an attempt has failed before. `hash` covers all that it depends on, and its kind. */
bool engine_has_failed(const Engine *engine, uint64_t hash);
void engine_note_failure(const Engine *engine, uint64_t hash);

#endif
