/* The state of one function's optimization, shared by the worklist (optimize.c), the application of
 * rewrites (commit.c) and the removal of dead code (dead.c). */
#ifndef COMBINE_ENGINE_H
#define COMBINE_ENGINE_H

#include "combine/optimize.h"

typedef struct Engine {
    const OptimizeOptions *options;
    Function *function;
    Arena arena, scratch;
    Rewrite rewrite, blank; /* each visit starts from the second */
    Optimized result;
    unsigned fuel;
    unsigned quiet; /* how many blocks the sweeps have finished since the last change */
    bool *is_live;  /* by block id: some run may reach it */
    Value *cursor;  /* the instruction that the sweep visits next */
    uint32_t sweep;
    VEC(uint32_t) visited; /* by value id: the sweep that last visited it, unless it is pending */
    VEC(Value *) pending;
    IntMap turned_down; /* names at roots */
    IntMap expressions; /* belongs to code/common.c */
} Engine;

/* Has the instruction visited again, unless the sweep has yet to reach it. */
void engine_revisit(Engine *engine, Value *inst);
void engine_revisit_users(Engine *engine, const Value *value);
/* Has it visited before the sweep goes on. */
void engine_visit_next(Engine *engine, Value *inst);
/* Notes that the function has changed. */
void engine_touch(Engine *engine);
/* Takes out an instruction that nothing uses. */
void engine_remove(Engine *engine, Value *inst);

/* Whether an attempt has failed before. `hash` covers all that it depends on, and its kind. */
bool engine_has_failed(const Engine *engine, uint64_t hash);
void engine_note_failure(const Engine *engine, uint64_t hash);

#endif
