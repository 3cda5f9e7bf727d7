/* Proposes a recorded rewrite, and applies it if it is accepted. Trusted: what is applied here must
 * be just what the slicer has stated, so both work from the same Plan. */
#include "apply/slice/slice.h"
#include "combine/analysis/analysis.h"
#include "combine/analysis/shape.h"
#include "combine/engine.h"

const Pair *proposal_pair(const Proposal *proposal)
{
    const bool is_rule = proposal->kind == ORIGIN_RULE || proposal->kind == ORIGIN_GATED_RULE;
    return proposal->flaw ? NULL : slice_rewrite(proposal->plan, proposal->name, !is_rule);
}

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

/* ---- Applying */

/* `placed` maps each new instruction to its copy in the function. */
static Value *lasting(const IntMap *placed, Value *value)
{
    Value *copy = ptrmap_get(placed, value);
    return copy ? copy : value;
}

static void insert_additions(Engine *engine, const Plan *plan, IntMap *placed)
{
    const Rewrite *rewrite = plan->rewrite;
    VEC_EACH (Addition, addition, &plan->additions)
        ptrmap_put(rewrite->arena, placed, addition->inst,
                   inst_clone(engine->function->arena, addition->inst));
    VEC_EACH (Addition, addition, &plan->additions) {
        Value *inst = lasting(placed, addition->inst);
        for (unsigned i = 0; i < inst->arg_count; i++)
            inst_set_arg(inst, i, lasting(placed, value_arg(inst, i)));
        inst->name = (Str){0};
        inst->offset = rewrite->root->offset;
        if (!inst->location.len)
            inst->location = rewrite->root->location;
        inst_insert_before(inst, addition->place);
        if (inst->op == OP_ASSUME)
            analysis_add_assume(rewrite->analysis, inst);
    }
}

static void apply_edit(Engine *engine, const Edit *edit, const IntMap *placed)
{
    Value *inst = edit->inst, *value = edit->value ? lasting(placed, edit->value) : NULL;
    if (edit->kind == EDIT_REPLACE) {
        if (value != edit->value && !value->name.len)
            value->name = inst->name;
        engine_revisit_users(engine, inst);
        value_replace_uses(inst, value);
    } else if (edit->kind == EDIT_OPERAND) {
        engine_revisit(engine, value_arg(inst, edit->index));
        inst_set_arg(inst, edit->index, value);
        engine_revisit_users(engine, inst);
        engine_revisit(engine, inst);
    } else if (edit->kind == EDIT_SWAP) {
        inst_set_targets(engine->function->arena, inst, 2,
                         (Block *[]){inst->targets[1], inst->targets[0]});
        inst->swapped = !inst->swapped;
    }
}

static void apply(Engine *engine, const Plan *plan)
{
    IntMap placed = {0};
    insert_additions(engine, plan, &placed);
    VEC_EACH (Edit, edit, &plan->rewrite->edits)
        apply_edit(engine, edit, &placed);
    for (unsigned i = plan->additions.len; i-- > 0;)
        engine_visit_next(engine, lasting(&placed, plan->additions.items[i].inst));
    /* What dies goes at once: the pair may have let it choose a freeze or a NaN as it liked. */
    VEC_EACH (Value *, inst, &plan->dying)
        if (!(*inst)->use_count)
            engine_remove(engine, *inst);
    engine_touch(engine);
}

static void count(Engine *engine, const char *name)
{
    Optimized *result = &engine->result;
    result->recent[result->applied++ % OPTIMIZE_RECENT] = name;
    engine->fuel--;
}

static bool has_named_type(const Value *value)
{
    bool found = type_scalar(value->type)->name.len;
    for (unsigned i = 0; i < value->arg_count; i++)
        found |= type_scalar(value_arg(value, i)->type)->name.len > 0;
    return found;
}

/* The gate knows nothing of a type such as MLIR's index, which has more than one width. */
static bool is_beyond_gate(const Rewrite *rewrite)
{
    VEC_EACH (Value *, value, &rewrite->seen)
        if (has_named_type(*value))
            return true;
    return has_named_type(rewrite->root);
}

static bool propose(Rewrite *rewrite, const char *name, OriginKind kind)
{
    Engine *engine = rewrite->engine;
    if (!engine->fuel || !has_effect(rewrite))
        return false;
    const Plan plan = plan_make(rewrite);
    if (!plan_is_possible(&plan))
        return false;
    if (kind == ORIGIN_GATED_RULE && is_beyond_gate(rewrite))
        kind = ORIGIN_RULE;
    const uint64_t key = (uintptr_t)name ^ (uint64_t)rewrite->root->id << 47;
    const Proposal proposal = {.name = name,
                               .kind = kind,
                               .root = rewrite->root,
                               .repeated = intmap_get(&engine->turned_down, key) != NULL,
                               .flaw = plan_flaw(&plan),
                               .plan = &plan};
    if (!engine->options->accept(engine->options->state, &proposal) || proposal.flaw) {
        *intmap_slot(&engine->arena, &engine->turned_down, key) = engine;
        return false;
    }
    apply(engine, &plan);
    count(engine, name);
    return true;
}

bool rewrite_commit(Rewrite *rewrite, const char *name, OriginKind kind)
{
    const bool applied = propose(rewrite, name, kind);
    rewrite_reset(rewrite);
    return applied;
}
