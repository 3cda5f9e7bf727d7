/* What goes without a proof. docs/architecture.md has the same list.
 *  1. An instruction that nothing uses and that has no effect; a cycle of such instructions.
 *  2. assume(true), and the declaration of an alias scope that nothing names.
 *  3. An alloca that is never read and never escapes, with all that writes to it.
 *  4. A lifetime that ends as soon as it starts.
 *  5. Code that no run reaches, and what a phi would take from there.
 *  6. Code that is certain to run on into `unreachable`.
 *  7. The condition of a br whose two targets are the same. */
#include "apply/dead.h"

#include "ir/cfg.h"

enum { LONGEST_CYCLE = 16, LONGEST_GAP = 16 };

typedef VEC(Value *) Values;

static bool is_opaque(const Value *inst)
{
    return inst->op == OP_OPAQUE || inst->type->kind == TYPE_OPAQUE;
}

static bool can_discard(const Engine *engine, const Value *inst)
{
    const Module *module = engine->function->module;
    FOR_USES (use, inst)
        if (use->user->pinned && use->user->op != OP_DEBUG)
            return false;
    return !inst->use_count ||
           module_can_write(module, constant_poison(module->context, inst->type));
}

/* Removes an instruction whose remaining users are dead too. */
static bool discard(Engine *engine, Value *inst)
{
    if (!can_discard(engine, inst))
        return false;
    if (inst->use_count)
        value_replace_uses(inst, constant_poison(engine->function->module->context, inst->type));
    engine_remove(engine, inst);
    return true;
}

/* ---- Blocks */

static bool may_take(const Value *branch, const Block *to)
{
    if ((branch->op != OP_BR && branch->op != OP_SWITCH) || !branch->arg_count)
        return true;
    const Value *tested = value_arg(branch, 0);
    if (tested->op != OP_CONST)
        return tested->op != OP_POISON && tested->op != OP_UNDEF;
    unsigned taken = branch->op == OP_BR && value_is_zero(tested);
    for (unsigned i = 1; i < branch->arg_count; i++)
        if (value_arg(branch, i) == tested)
            taken = i;
    return branch->targets[taken] == to;
}

static void find_live_blocks(Engine *engine)
{
    const Function *function = engine->function;
    Block **stack = ARENA_ARRAY(&engine->scratch, Block *, function->blocks.len);
    unsigned depth = 0;
    memset(engine->is_live, 0, function->blocks.len * sizeof *engine->is_live);
    stack[depth++] = function->blocks.items[0];
    engine->is_live[0] = true;
    while (depth) {
        const Value *branch = stack[--depth]->last;
        for (unsigned i = 0; i < branch->target_count; i++) {
            Block *target = branch->targets[i];
            if (!engine->is_live[target->id] && may_take(branch, target)) {
                engine->is_live[target->id] = true;
                stack[depth++] = target;
            }
        }
    }
}

static void empty_block(Engine *engine, const Block *block)
{
    for (Value *inst = block->last->prev, *prev; inst; inst = prev) {
        prev = inst->prev;
        if (!is_opaque(inst) && inst->op != OP_DEBUG && !inst->pinned)
            discard(engine, inst);
    }
}

static void poison_dead_inputs(Engine *engine, Value *phi)
{
    const Module *module = engine->function->module;
    for (unsigned i = 0; i < phi->arg_count; i++) {
        const Block *from = phi->targets[i];
        if (value_arg(phi, i)->op == OP_POISON ||
            (engine->is_live[from->id] && may_take(from->last, phi->block)))
            continue;
        Value *poison = constant_poison(module->context, phi->type);
        if (!phi->pinned && !is_opaque(phi) && module_can_write(module, poison)) {
            inst_set_arg(phi, i, poison);
            engine_touch(engine);
        }
    }
}

void dead_remove_blocks(Engine *engine)
{
    find_live_blocks(engine);
    FOR_BLOCKS (block, engine->function) {
        if (!engine->is_live[block->id])
            empty_block(engine, block);
        else
            for (Value *phi = block->first; phi->op == OP_PHI; phi = phi->next)
                poison_dead_inputs(engine, phi);
    }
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
static bool remove_dead_cycle(Engine *engine, Value *phi)
{
    Value *items[LONGEST_CYCLE] = {phi};
    Values cycle = {items, 1, LONGEST_CYCLE};
    for (unsigned i = 0; i < cycle.len; i++) {
        FOR_USES (use, items[i]) {
            if (use->user->op == OP_DEBUG || holds(&cycle, use->user))
                continue;
            if (cycle.len == LONGEST_CYCLE || !inst_is_removable(use->user))
                return false;
            VEC_PUSH(&engine->scratch, &cycle, use->user);
        }
        if (!can_discard(engine, items[i]))
            return false;
    }
    for (unsigned i = cycle.len; i-- > 0;)
        discard(engine, items[i]);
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
static bool remove_unread_alloca(Engine *engine, Value *alloca)
{
    Values addresses = {0}, writes = {0};
    VEC_PUSH(&engine->scratch, &addresses, alloca);
    while (addresses.len) {
        const Value *address = VEC_POP(&addresses);
        FOR_USES (use, address) {
            Value *user = use->user;
            if (!block_is_reachable(user->block))
                return false;
            if (user->op == OP_GEP || user->op == OP_BITCAST)
                VEC_PUSH(&engine->scratch, &addresses, user);
            else if (only_writes_through(use))
                VEC_PUSH(&engine->scratch, &writes, user);
            else if (user->op != OP_DEBUG)
                return false;
        }
    }
    VEC_EACH (Value *, write, &writes)
        engine_remove(engine, *write);
    return !alloca->use_count && discard(engine, alloca);
}

static bool remove_empty_lifetime(Engine *engine, Value *end)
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
    engine_remove(engine, start);
    engine_remove(engine, end);
    return true;
}

static void remove_before_unreachable(Engine *engine, const Value *unreachable)
{
    for (Value *inst = unreachable->prev, *prev; inst; inst = prev) {
        prev = inst->prev;
        if (inst->op != OP_DEBUG &&
            (is_opaque(inst) || !inst_falls_through(inst) || !discard(engine, inst)))
            return;
    }
}

static void drop_idle_condition(Engine *engine, Value *branch)
{
    const Module *module = engine->function->module;
    Value *never = constant_bool(module->context, false), *condition = value_arg(branch, 0);
    if (branch->targets[0] != branch->targets[1] || value_is_constant(condition) ||
        condition->type != never->type || branch->pinned || !module_can_write(module, never))
        return;
    inst_set_arg(branch, 0, never);
    engine_touch(engine);
    engine_revisit(engine, condition);
}

static bool is_idle(const Value *inst)
{
    if (inst->op == OP_ASSUME)
        return value_is_all_ones(value_arg(inst, 0));
    if (inst->op == OP_SCOPE_DECL)
        return inst->flags & FLAG_UNUSED;
    return !inst->use_count && inst_is_removable(inst);
}

bool dead_remove_at(Engine *engine, Value *inst)
{
    if (is_idle(inst))
        return discard(engine, inst);
    if (inst->op == OP_PHI)
        return remove_dead_cycle(engine, inst);
    if (inst->op == OP_ALLOCA)
        return remove_unread_alloca(engine, inst);
    if (inst->op == OP_LIFETIME_END)
        return remove_empty_lifetime(engine, inst);
    if (inst->op == OP_BR && inst->arg_count)
        drop_idle_condition(engine, inst);
    if (inst->op == OP_UNREACHABLE)
        remove_before_unreachable(engine, inst);
    return false;
}
