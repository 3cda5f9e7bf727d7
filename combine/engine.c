#include "combine/engine.h"

#include "combine/analysis/analysis.h"
#include "combine/analysis/shape.h"
#include "combine/machine/cost.h"
#include "combine/machine/hints.h"

/* A value with more users than this gains no rewrite by losing one. */
enum { FEW_USERS = 3 };

/* The instructions of a function into which the linker may inline this one. */
enum { INLINED_INTO = 3000 };

static void visit_next(Engine *engine, Value *inst)
{
    *engine_visit_mark(engine, inst) = 0;
    VEC_PUSH(&engine->arena, &engine->pending, inst);
}

void engine_revisit(Engine *engine, Value *inst)
{
    if (value_is_inst(inst) && *engine_visit_mark(engine, inst) == engine->sweep)
        visit_next(engine, inst);
}

static void revisit_users(Engine *engine, const Value *value)
{
    FOR_USES (use, value)
        engine_revisit(engine, use->user);
}

static void note_edit(Engine *engine)
{
    engine->quiet = 0;
    engine->has_edited = true;
    analysis_note_change(engine->rewrite.analysis);
}

/* Goes back for what the loss of a user is likely to allow: a sole user may absorb the value, a
 * condition may be inverted with its users, and an alloca or a cycle of phis may have died.
 * Anything else is left to the next sweep. */
static void revisit_operand(Engine *engine, Value *inst)
{
    const bool is_condition = type_is_bool(inst->type);
    if (is_condition || inst->use_count == 1)
        revisit_users(engine, inst);
    if (is_condition || !inst->use_count || inst->op == OP_ALLOCA || inst->op == OP_PHI)
        engine_revisit(engine, inst);
}

static void note_removal(Engine *engine, Value *inst)
{
    if (engine->cursor == inst)
        engine->cursor = inst->next;
    note_edit(engine);
    for (unsigned i = 0; i < inst->arg_count; i++) {
        Value *arg = value_arg(inst, i);
        if (value_is_inst(arg) && arg->use_count <= FEW_USERS)
            revisit_operand(engine, arg);
    }
}

void engine_notify(void *listener, Notice notice, Value *inst)
{
    Engine *engine = listener;
    switch (notice) {
    case NOTICE_ADDED:
        if (inst->op == OP_ASSUME)
            analysis_add_assume(engine->rewrite.analysis, inst);
        visit_next(engine, inst);
        break;
    case NOTICE_REMOVED: note_removal(engine, inst); break;
    case NOTICE_CHANGED: engine_revisit(engine, inst); break;
    case NOTICE_USERS_CHANGE: revisit_users(engine, inst); break;
    case NOTICE_EDITED: note_edit(engine); break;
    }
}

/* ---- Committing */

static bool changes_nothing(const Edit *edit)
{
    if (edit->kind == EDIT_OPERAND)
        return edit->value == value_arg(edit->inst, edit->index);
    return edit->kind == EDIT_REPLACE &&
           (edit->value == edit->inst || (value_is_inst(edit->value) && !edit->value->block &&
                                          shape_same(edit->value, edit->inst)));
}

static bool has_effect(const Rewrite *rewrite)
{
    VEC_EACH (Edit, edit, &rewrite->edits)
        if (!changes_nothing(edit))
            return true;
    return false;
}

bool engine_would_pay(const Rewrite *rewrite)
{
    const Engine *engine = rewrite->engine;
    const unsigned size = engine->size + engine->options->is_before_lto * INLINED_INTO;
    return !hints_would_be_lost(rewrite) &&
           (!engine->loops || cost_pays(rewrite, engine->loops, size, engine->is_crowded));
}

static Value *as_written(const Rewrite *rewrite, Value *value)
{
    if (!value || value->op != OP_AGGREGATE || value->type->kind != TYPE_VECTOR)
        return value;
    Value **lanes = ARENA_ARRAY(rewrite->arena, Value *, value->arg_count);
    for (unsigned i = 0; i < value->arg_count; i++) {
        lanes[i] = value_arg(value, i);
        if (lanes[i]->op == OP_POISON)
            lanes[i] = rewrite->module->dialect->poison_lane(rewrite->context, lanes[i]->type);
    }
    return constant_aggregate(rewrite->context, value->type, lanes);
}

/* Later rewrites should see the constants that a second run would read. */
static void fill_poison_lanes(Rewrite *rewrite)
{
    VEC_EACH (Edit, edit, &rewrite->edits)
        edit->value = as_written(rewrite, edit->value);
    VEC_EACH (Addition, addition, &rewrite->additions) {
        Value *inst = addition->inst;
        for (unsigned i = 0; i < inst->arg_count - (inst->op == OP_SHUFFLEVECTOR); i++)
            inst_set_arg(inst, i, as_written(rewrite, value_arg(inst, i)));
    }
}

static bool propose(Rewrite *rewrite, const char *name, OriginKind kind)
{
    Engine *engine = rewrite->engine;
    if (rewrite->module->dialect && rewrite->module->dialect->poison_lane)
        fill_poison_lanes(rewrite);
    if (!engine->fuel || !has_effect(rewrite))
        return false;
    if (!map_get(&engine->options->wanted, str_of(name)) && !engine_would_pay(rewrite))
        return false;
    const uint64_t key = (uintptr_t)name ^ (uint64_t)rewrite->root->id << 47;
    const bool repeated = intmap_get(&engine->turned_down, key) != NULL;
    const Commit commit = editor_commit(&engine->editor, rewrite, name, kind, repeated);
    if (commit == COMMIT_REJECTED)
        *intmap_slot(&engine->arena, &engine->turned_down, key) = engine;
    if (commit != COMMIT_APPLIED)
        return false;
    engine->result.recent[engine->result.applied++ % OPTIMIZE_RECENT] = name;
    engine->fuel--;
    return true;
}

bool rewrite_commit(Rewrite *rewrite, const char *name, OriginKind kind)
{
    const bool applied = propose(rewrite, name, kind);
    rewrite_reset(rewrite);
    return applied;
}

bool rewrite_commit_root(Rewrite *rewrite, const char *name, Value *value)
{
    if (value)
        rewrite_replace(rewrite, rewrite->root, value);
    else
        rewrite->edits.len = 0;
    return rewrite_commit(rewrite, name, ORIGIN_EXACT);
}

/* ---- Experience */

bool engine_has_failed(const Engine *engine, uint64_t hash)
{
    return engine->options->experience && intmap_get(engine->options->experience, hash);
}

void engine_note_failure(const Engine *engine, uint64_t hash)
{
    Context *context = engine->rewrite.context;
    if (engine->options->experience)
        *intmap_slot(&context->arena, engine->options->experience, hash) = context;
}
