/* Follows use counts as the edits would change them, and checks types and dominance. */
#include "apply/plan.h"

#include "apply/editor.h"
#include "ir/cfg.h"
#include "ir/validate.h"

enum { MOST_DYING = 48 };

typedef struct {
    int added_uses;
    bool dies, needed;
    uint32_t position; /* of a new instruction, among the additions */
    Value *place, *replacement;
} Fate;

static const Fate *fate_of(const Plan *plan, const Value *value)
{
    static const Fate untouched = {0};
    const Fate *fate = ptrmap_get(&plan->fates, value);
    return fate ? fate : &untouched;
}

static Fate *touch(Plan *plan, const Value *value)
{
    void **slot = intmap_slot(plan->rewrite->arena, &plan->fates, (uintptr_t)value);
    if (!*slot)
        *slot = ARENA_NEW(plan->rewrite->arena, Fate);
    return *slot;
}

static void need(Plan *plan, const Value *value)
{
    if (!value || !value_is_inst(value))
        return;
    Fate *fate = touch(plan, value);
    fate->added_uses++;
    if (value->block || fate->needed)
        return;
    fate->needed = true;
    for (unsigned i = 0; i < value->arg_count; i++)
        need(plan, value_arg(value, i));
}

static void kill(Plan *plan, Value *inst)
{
    touch(plan, inst)->dies = true;
    VEC_PUSH(plan->rewrite->arena, &plan->dying, inst);
}

static void release(Plan *plan, Value *value)
{
    if (!value_is_inst(value) || plan->dying.len >= MOST_DYING)
        return;
    Fate *fate = touch(plan, value);
    if ((int)value->use_count + --fate->added_uses == 0 && !fate->dies && inst_is_removable(value))
        kill(plan, value);
}

Plan plan_make(const Rewrite *rewrite)
{
    Plan plan = {.rewrite = rewrite};
    VEC_EACH (Edit, edit, &rewrite->edits)
        need(&plan, edit->value);
    VEC_EACH (Addition, addition, &rewrite->additions)
        if (!inst_is_removable(addition->inst))
            need(&plan, addition->inst);
    VEC_EACH (Addition, addition, &rewrite->additions) {
        if (!fate_of(&plan, addition->inst)->needed)
            continue;
        Fate *fate = touch(&plan, addition->inst);
        fate->place = addition->place;
        fate->position = plan.additions.len;
        VEC_PUSH(rewrite->arena, &plan.additions, *addition);
    }
    VEC_EACH (Edit, edit, &rewrite->edits) {
        if (edit->kind == EDIT_REPLACE)
            touch(&plan, edit->inst)->replacement = edit->value;
        if (edit->kind == EDIT_REPLACE || edit->kind == EDIT_ERASE)
            kill(&plan, edit->inst);
    }
    VEC_EACH (Edit, edit, &rewrite->edits)
        if (edit->kind == EDIT_OPERAND)
            release(&plan, value_arg(edit->inst, edit->index));
    for (unsigned i = 0; i < plan.dying.len; i++)
        for (unsigned k = 0; k < plan.dying.items[i]->arg_count; k++)
            release(&plan, value_arg(plan.dying.items[i], k));
    return plan;
}

bool plan_kills(const Plan *plan, const Value *inst)
{
    return fate_of(plan, inst)->dies;
}

Value *plan_replacement(const Plan *plan, const Value *inst)
{
    return fate_of(plan, inst)->replacement;
}

const Value *plan_place(const Plan *plan, const Value *inst)
{
    return inst->block ? inst : fate_of(plan, inst)->place;
}

/* ---- Limits of the language */

/* An opaque instruction that opens its block may be a landing pad, or a region's argument. */
static bool must_stay_first(const Value *inst)
{
    const Value *prev = inst->prev;
    while (prev && prev->op == OP_DEBUG)
        prev = prev->prev;
    while (inst->op == OP_DEBUG)
        inst = inst->next;
    return inst_is_opaque(inst) && (!prev || prev->op == OP_PHI);
}

static bool can_name(const Module *module, const Value *value)
{
    return !value || !value_is_constant(value) || module_can_write(module, value);
}

bool plan_is_possible(const Plan *plan)
{
    const Module *module = plan->rewrite->module;
    VEC_EACH (Addition, addition, &plan->additions) {
        for (unsigned i = 0; i < addition->inst->arg_count; i++)
            if (!can_name(module, value_arg(addition->inst, i)))
                return false;
        if (!module_can_write(module, addition->inst))
            return false;
        if (addition->inst->op != OP_PHI && must_stay_first(addition->place))
            return false;
    }
    VEC_EACH (Edit, edit, &plan->rewrite->edits) {
        if ((edit->kind == EDIT_OPERAND && edit->inst->pinned) || !can_name(module, edit->value))
            return false;
        if (edit->kind == EDIT_CASE && !editor_can_change_flow(plan->rewrite->function))
            return false;
        if (edit->kind == EDIT_REPLACE)
            FOR_USES (use, edit->inst)
                if (use->user->pinned)
                    return false;
    }
    return true;
}

/* ---- Well-formedness */

/* Whether `value`, new or not, has been computed by the time `place` runs. */
static bool is_ready(const Plan *plan, const Value *value, const Value *place)
{
    if (!value_is_inst(value))
        return true;
    if (value->block)
        return value_dominates(value, place);
    const Value *own = plan_place(plan, value);
    if (!own)
        return false;
    return own->block == place->block ? own->order <= place->order
                                      : block_dominates(own->block, place->block);
}

static bool is_ready_on_edge(const Plan *plan, const Value *value, const Block *from,
                             const Block *to)
{
    if (value == from->last)
        return from->last->targets[0] == to; /* an invoke's result */
    return !block_is_reachable(from) || is_ready(plan, value, from->last);
}

static bool lists_each_edge(const Value *phi, const Block *block)
{
    bool same = phi->target_count == block->preds.len && phi->arg_count == block->preds.len;
    for (unsigned i = 0; same && i < phi->target_count; i++) {
        int balance = 0;
        for (unsigned k = 0; k < phi->target_count; k++) {
            balance +=
                (block->preds.items[k] == phi->targets[i]) - (phi->targets[k] == phi->targets[i]);
            same &= phi->targets[k] != phi->targets[i] || value_arg(phi, k) == value_arg(phi, i);
        }
        same &= balance == 0;
    }
    return same;
}

static const char *addition_flaw(const Plan *plan, const Addition *addition)
{
    const Value *inst = addition->inst, *place = addition->place;
    const bool is_phi = inst->op == OP_PHI;
    if (is_phi ? place->prev != NULL : place->op == OP_PHI)
        return "a new instruction is misplaced among the phis";
    if (op_has(inst->op, TRAIT_TERMINATOR))
        return "it adds a terminator";
    if (is_phi && !lists_each_edge(inst, place->block))
        return "a new phi does not match its block's predecessors";
    for (unsigned i = 0; i < inst->arg_count; i++) {
        const Value *arg = value_arg(inst, i);
        if (!arg)
            return "a new instruction lacks an operand";
        if (is_phi ? !is_ready_on_edge(plan, arg, inst->targets[i], place->block)
                   : !is_ready(plan, arg, place))
            return "an operand does not dominate a new instruction";
        const Fate *fate = fate_of(plan, arg);
        if (!is_phi && fate->place == place && fate->position >= fate_of(plan, inst)->position)
            return "a new instruction comes before its operand";
    }
    return validate_inst(plan->rewrite->module, inst);
}

static const char *replacement_flaw(const Plan *plan, const Value *inst, const Value *value)
{
    if (value->type != inst->type)
        return "a replacement has another type";
    /* What opens a block is computed before any use of its phis. */
    const bool opens_block = inst->op == OP_PHI && (value->op == OP_PHI || !value->block);
    if (!is_ready(plan, value, opens_block ? block_body(inst->block) : inst))
        return "a replacement does not dominate what it replaces";
    return plan_replacement(plan, value) ? "a replacement is itself replaced" : NULL;
}

static const char *edit_flaw(const Plan *plan, const Edit *edit)
{
    const Value *inst = edit->inst, *root = plan->rewrite->root;
    if (!inst->block || (inst != root && !value_dominates(root, inst)))
        return "the root does not dominate an edited instruction";
    if (edit->kind == EDIT_CASE)
        return inst->op == OP_SWITCH && edit->index && plan->rewrite->edits.len == 1
                   ? NULL
                   : "only a case of a switch can be dropped, and only by itself";
    if (edit->kind == EDIT_SWAP)
        return inst->op == OP_BR && inst->arg_count ? NULL : "only a conditional br can be swapped";
    if (edit->kind == EDIT_OPERAND) {
        if (inst->op == OP_PHI || edit->value->type != value_arg(inst, edit->index)->type)
            return "an operand is set in a phi, or to another type";
        return is_ready(plan, edit->value, inst) ? NULL
                                                 : "a new operand does not dominate its user";
    }
    if (op_has(inst->op, TRAIT_TERMINATOR))
        return "it removes a terminator";
    if (edit->kind == EDIT_ERASE)
        return inst->use_count || fate_of(plan, inst)->added_uses ? "it erases a used value" : NULL;
    return replacement_flaw(plan, inst, edit->value);
}

static bool edits_clash(const Edit *a, const Edit *b)
{
    const bool removes = a->kind == EDIT_REPLACE || a->kind == EDIT_ERASE;
    return a != b && a->inst == b->inst &&
           (removes || (a->kind == b->kind && a->index == b->index));
}

const char *plan_flaw(const Plan *plan)
{
    const char *flaw;
    VEC_EACH (Addition, addition, &plan->additions)
        if ((flaw = addition_flaw(plan, addition)))
            return flaw;
    VEC_EACH (Edit, edit, &plan->rewrite->edits) {
        if ((flaw = edit_flaw(plan, edit)))
            return flaw;
        VEC_EACH (Edit, other, &plan->rewrite->edits)
            if (edits_clash(edit, other))
                return "it edits one thing twice";
    }
    return NULL;
}
