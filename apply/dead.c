/* The instructions that go without a proof.
 *  1. An instruction that nothing uses and that has no effect; a cycle of such instructions.
 *  2. assume(true), and the declaration of an alias scope that nothing names.
 *  3. An alloca that is never read and never escapes, with all that writes to it.
 *  4. A lifetime that ends as soon as it starts.
 *  5. Code that no run reaches, and what a phi would take from there.
 *  6. Code that is certain to run on into `unreachable`.
 *  7. The condition of a br whose two targets are the same. */
#include "apply/editor.h"
#include "ir/cfg.h"

enum { LONGEST_CYCLE = 16, LONGEST_GAP = 16, MOST_CASES = 64 };

typedef VEC(Value *) Values;

static bool is_opaque(const Value *inst)
{
    return inst->op == OP_OPAQUE || inst->type->kind == TYPE_OPAQUE;
}

static bool can_discard(const Editor *editor, const Value *inst)
{
    const Module *module = editor->function->module;
    FOR_USES (use, inst)
        if (use->user->pinned && use->user->op != OP_DEBUG)
            return false;
    return !inst->use_count ||
           module_can_write(module, constant_poison(module->context, inst->type));
}

/* Removes an instruction whose remaining users are dead too. */
static bool discard(Editor *editor, Value *inst)
{
    if (!can_discard(editor, inst))
        return false;
    if (inst->use_count)
        value_replace_uses(inst, constant_poison(editor->function->module->context, inst->type));
    editor_remove(editor, inst);
    return true;
}

/* ---- Blocks */

/* Whether its condition is a constant. It then goes to `*taken`, or is UB if that is NULL. */
static bool is_decided(const Value *branch, const Block **taken)
{
    if ((branch->op != OP_BR && branch->op != OP_SWITCH) || !branch->arg_count)
        return false;
    const Value *tested = value_arg(branch, 0);
    *taken = NULL;
    if (tested->op != OP_CONST)
        return tested->op == OP_POISON || tested->op == OP_UNDEF;
    *taken = branch->targets[branch->op == OP_BR && value_is_zero(tested)];
    for (unsigned i = 1; i < branch->arg_count; i++)
        if (value_arg(branch, i) == tested)
            *taken = branch->targets[i];
    return true;
}

/* A long switch is not searched again for each of its edges. */
static bool may_take(const Editor *editor, const Block *from, const Block *to)
{
    const Block *taken;
    return editor->is_live[from->id] &&
           (from->last->arg_count > MOST_CASES || !is_decided(from->last, &taken) || taken == to);
}

static void find_live_blocks(Editor *editor)
{
    const Function *function = editor->function;
    Block **stack = ARENA_ARRAY(editor->scratch, Block *, function->blocks.len);
    unsigned depth = 0;
    memset(editor->is_live, 0, function->blocks.len * sizeof *editor->is_live);
    stack[depth++] = function->blocks.items[0];
    editor->is_live[0] = true;
    while (depth) {
        const Value *branch = stack[--depth]->last;
        const Block *taken;
        const bool decided = is_decided(branch, &taken);
        for (unsigned i = 0; i < branch->target_count; i++) {
            Block *target = branch->targets[i];
            if (!editor->is_live[target->id] && (!decided || target == taken)) {
                editor->is_live[target->id] = true;
                stack[depth++] = target;
            }
        }
    }
}

static void empty_block(Editor *editor, const Block *block)
{
    for (Value *inst = block->last->prev, *prev; inst; inst = prev) {
        prev = inst->prev;
        if (!is_opaque(inst) && inst->op != OP_DEBUG && !inst->pinned)
            discard(editor, inst);
    }
}

static void poison_dead_inputs(Editor *editor, Value *phi)
{
    const Module *module = editor->function->module;
    for (unsigned i = 0; i < phi->arg_count; i++) {
        if (value_arg(phi, i)->op == OP_POISON || may_take(editor, phi->targets[i], phi->block))
            continue;
        Value *poison = constant_poison(module->context, phi->type);
        if (!phi->pinned && !is_opaque(phi) && module_can_write(module, poison)) {
            editor_notify(editor, NOTICE_CHANGED, value_arg(phi, i));
            inst_set_arg(phi, i, poison);
            editor_notify(editor, NOTICE_CHANGED, phi);
            editor_notify(editor, NOTICE_EDITED, NULL);
        }
    }
}

static void tidy_block(Editor *editor, const Block *block)
{
    if (!editor->is_live[block->id])
        empty_block(editor, block);
    else
        for (Value *phi = block->first; phi->op == OP_PHI; phi = phi->next)
            poison_dead_inputs(editor, phi);
}

void editor_remove_dead_blocks(Editor *editor)
{
    find_live_blocks(editor);
    FOR_BLOCKS (block, editor->function)
        tidy_block(editor, block);
}

void editor_review_block(Editor *editor, const Block *block)
{
    bool is_entered = block->id == 0, has_dead_edge = false;
    VEC_EACH (Block *, pred, &block->preds) {
        const bool is_open = may_take(editor, *pred, block);
        is_entered |= is_open && !block_dominates(block, *pred);
        has_dead_edge |= !is_open;
    }
    editor->is_live[block->id] &= is_entered;
    if (has_dead_edge)
        tidy_block(editor, block);
}

/* ---- Cycles */

static bool holds(const Values *values, const Value *value)
{
    VEC_EACH (Value *, each, values)
        if (*each == value)
            return true;
    return false;
}

/* All go at once, since one that was left with a poison operand might be UB. */
static bool remove_dead_cycle(Editor *editor, Value *phi)
{
    Value *items[LONGEST_CYCLE] = {phi};
    Values cycle = {items, 1, LONGEST_CYCLE};
    for (unsigned i = 0; i < cycle.len; i++) {
        FOR_USES (use, items[i]) {
            if (use->user->op == OP_DEBUG || holds(&cycle, use->user))
                continue;
            if (cycle.len == LONGEST_CYCLE || !inst_is_removable(use->user))
                return false;
            VEC_PUSH(editor->scratch, &cycle, use->user);
        }
    }
    for (unsigned i = 0; i < cycle.len; i++)
        if (!can_discard(editor, items[i]))
            return false;
    for (unsigned i = cycle.len; i-- > 0;)
        discard(editor, items[i]);
    return true;
}

/* ---- Allocas */

static bool is_marker(const Value *inst)
{
    return inst->op == OP_LIFETIME_START || inst->op == OP_LIFETIME_END;
}

static bool only_writes_through(const Use *use)
{
    const Value *user = use->user;
    if (user->flags & FLAG_VOLATILE)
        return false;
    return is_marker(user) || (inst_is_access(user) && user->op != OP_LOAD &&
                               use == &user->args[user->op == OP_STORE]);
}

/* The addresses made from the alloca go by themselves, once what writes through them has gone. */
static bool remove_unread_alloca(Editor *editor, Value *alloca)
{
    Values addresses = {0}, writes = {0};
    VEC_PUSH(editor->scratch, &addresses, alloca);
    while (addresses.len) {
        const Value *address = VEC_POP(&addresses);
        FOR_USES (use, address) {
            Value *user = use->user;
            if (!block_is_reachable(user->block))
                return false;
            if (user->op == OP_GEP || user->op == OP_BITCAST)
                VEC_PUSH(editor->scratch, &addresses, user);
            else if (only_writes_through(use))
                VEC_PUSH(editor->scratch, &writes, user);
            else if (user->op != OP_DEBUG)
                return false;
        }
    }
    VEC_EACH (Value *, write, &writes)
        editor_remove(editor, *write);
    return !alloca->use_count && discard(editor, alloca);
}

static bool remove_empty_lifetime(Editor *editor, Value *end)
{
    Value *start = end->prev;
    for (unsigned gap = 0; start && gap < LONGEST_GAP; start = start->prev) {
        if (is_marker(start) && value_arg(start, 0) == value_arg(end, 0))
            break;
        if (!is_marker(start) && start->op != OP_DEBUG && inst_may_trap(start))
            return false;
        gap += start->op != OP_DEBUG;
    }
    if (!start || start->op != OP_LIFETIME_START || value_arg(start, 0) != value_arg(end, 0))
        return false;
    editor_remove(editor, start);
    editor_remove(editor, end);
    return true;
}

static void remove_before_unreachable(Editor *editor, const Value *unreachable)
{
    for (Value *inst = unreachable->prev, *prev; inst; inst = prev) {
        prev = inst->prev;
        if (inst->op != OP_DEBUG &&
            (is_opaque(inst) || !inst_falls_through(inst) || !discard(editor, inst)))
            return;
    }
}

static void drop_idle_condition(Editor *editor, Value *branch)
{
    const Module *module = editor->function->module;
    Value *never = constant_bool(module->context, false), *condition = value_arg(branch, 0);
    if (branch->targets[0] != branch->targets[1] || value_is_constant(condition) ||
        condition->type != never->type || branch->pinned || !module_can_write(module, never))
        return;
    inst_set_arg(branch, 0, never);
    editor_notify(editor, NOTICE_EDITED, NULL);
    editor_notify(editor, NOTICE_CHANGED, condition);
}

static bool is_idle(const Value *inst)
{
    if (inst->op == OP_ASSUME)
        return value_is_all_ones(value_arg(inst, 0));
    if (inst->op == OP_SCOPE_DECL)
        return inst->flags & FLAG_UNUSED;
    return !inst->use_count && inst_is_removable(inst);
}

bool editor_remove_if_dead(Editor *editor, Value *inst)
{
    if (is_idle(inst))
        return discard(editor, inst);
    if (inst->op == OP_PHI)
        return remove_dead_cycle(editor, inst);
    if (inst->op == OP_ALLOCA)
        return remove_unread_alloca(editor, inst);
    if (inst->op == OP_LIFETIME_END)
        return remove_empty_lifetime(editor, inst);
    if (inst->op == OP_BR && inst->arg_count)
        drop_idle_condition(editor, inst);
    if (inst->op == OP_UNREACHABLE)
        remove_before_unreachable(editor, inst);
    return false;
}
