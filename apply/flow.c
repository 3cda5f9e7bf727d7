/* The edges and blocks that go without a proof, in LLVM IR where no block's address is taken. A
 * rewrite of control flow is proved as one of the condition or the phi that made a branch matter.
 *  1. The edges that a br or a switch on a constant does not take.
 *  2. All but one edge of a br or a switch whose edges all lead to one block, at once or through an
 *     empty one, and give each of its phis the same value.
 *  3. Blocks that no edge reaches.
 *  4. Once any of those has gone, a jump to a block that has no other predecessor and makes no
 * token. */
#include "apply/editor.h"
#include "ir/cfg.h"

static void drop_operand(Value *inst, unsigned index)
{
    const unsigned last = inst->arg_count - 1;
    inst_set_arg(inst, index, value_arg(inst, last));
    inst_set_arg(inst, last, NULL);
    inst->targets[index] = inst->targets[last];
    inst->arg_count = inst->target_count = last;
}

/* Takes one edge out of the phis. */
static void forget_edge(const Block *from, const Block *to)
{
    for (Value *phi = to->first; phi && phi->op == OP_PHI; phi = phi->next) {
        unsigned i = phi->arg_count - 1;
        while (phi->targets[i] != from)
            i--;
        drop_operand(phi, i);
    }
}

void editor_drop_case(Editor *editor, Value *branch, unsigned index)
{
    forget_edge(branch->block, branch->targets[index]);
    drop_operand(branch, index);
    branch->syntax = NULL; /* which may have a weight for each case */
    cfg_build(editor->function);
    editor->has_lost_edge = true;
}

/* ---- Branches */

static bool is_jump(const Value *inst)
{
    return inst->op == OP_BR && !inst->arg_count;
}

/* Where a block that does nothing leads, or NULL. */
static const Block *passed_on(const Block *block)
{
    const Value *inst = block->first;
    while (inst->op == OP_DEBUG)
        inst = inst->next;
    /* A latch may promise progress, which another way round the loop does not. */
    return is_jump(inst) && !inst->attrs ? inst->targets[0] : NULL;
}

static bool meets_in(const Value *branch, const Block *join)
{
    const Block *first = NULL;
    for (unsigned i = 0; join && i < branch->target_count; i++)
        if (branch->targets[i] != join && passed_on(branch->targets[i]) != join)
            return false;
    for (unsigned i = 0; join && i < branch->target_count; i++) {
        const Block *from = branch->targets[i] == join ? branch->block : branch->targets[i];
        first = first ? first : from;
        for (const Value *phi = join->first; phi->op == OP_PHI; phi = phi->next)
            if (phi_value(phi, from) != phi_value(phi, first))
                return false;
    }
    return join;
}

/* One way is about to stand for all, so a debugger no longer knows what any of them assigned. */
static void forget_assignments(Value *branch, const Block *arm, bool stays)
{
    Function *function = arm->function;
    FOR_INSTS (record, arm) {
        if (record->op != OP_DEBUG)
            continue;
        Value *unknown = stays ? record : inst_clone(function->arena, record);
        for (unsigned i = 0; i < record->arg_count; i++)
            inst_set_arg(unknown, i,
                         constant_poison(function->module->context, value_arg(record, i)->type));
        if (!stays && record->arg_count)
            inst_insert_before(unknown, branch);
    }
}

/* Whether its first target will do for all. */
static bool join_ways(Value *branch)
{
    const Block *first = branch->targets[0];
    const Block *join = meets_in(branch, first) ? first : passed_on(first);
    if (!meets_in(branch, join))
        return false;
    for (unsigned i = 0; i < branch->target_count; i++)
        if (branch->targets[i] != join && (!i || branch->targets[i] != branch->targets[i - 1]))
            forget_assignments(branch, branch->targets[i], branch->targets[i] == first);
    return true;
}

static unsigned taken_target(const Value *branch)
{
    const Value *tested = value_arg(branch, 0);
    for (unsigned i = 1; i < branch->arg_count; i++)
        if (value_arg(branch, i) == tested)
            return i;
    return branch->op == OP_BR && value_is_zero(tested);
}

static void make_jump(Value *branch, unsigned needed)
{
    Block *block = branch->block;
    for (unsigned i = branch->target_count; i-- > 0;)
        if (i != needed)
            forget_edge(block, branch->targets[i]);
    Value *jump = inst_new(block->function->arena, OP_BR, branch->type, 0, NULL);
    inst_set_targets(block->function->arena, jump, 1, &branch->targets[needed]);
    jump->location = branch->location;
    jump->offset = branch->offset;
    inst_remove(branch);
    block_append(block, jump);
}

void editor_skip_arm(Value *branch, const Block *arm)
{
    forget_assignments(branch, arm, false);
    make_jump(branch, branch->targets[0] == arm);
}

static bool simplify_branch(Block *block)
{
    Value *branch = block->last;
    if ((branch->op != OP_BR && branch->op != OP_SWITCH) || !branch->arg_count || branch->pinned)
        return false;
    const bool is_decided = value_arg(branch, 0)->op == OP_CONST;
    if (!is_decided && !join_ways(branch))
        return false;
    make_jump(branch, is_decided ? taken_target(branch) : 0);
    return true;
}

/* ---- Blocks. One that is to go is left with no instruction. */

static void clear(Block *block)
{
    Context *context = block->function->module->context;
    for (unsigned i = 0; i < block->last->target_count; i++)
        if (block_is_reachable(block->last->targets[i]))
            forget_edge(block, block->last->targets[i]);
    while (block->last) {
        if (block->last->uses)
            value_replace_uses(block->last, constant_poison(context, block->last->type));
        inst_remove(block->last);
    }
}

static bool has_one_way_in(const Block *block)
{
    unsigned count = 0;
    for (unsigned i = 0; i < block->preds.len && count < 2; i++)
        count += block_is_reachable(block->preds.items[i]);
    return count == 1;
}

/* Some that do, as llvm.experimental.convergence.loop does, must come first in their block. */
static bool makes_token(const Block *block)
{
    FOR_INSTS (inst, block)
        if (inst->type->kind == TYPE_OPAQUE && str_is(inst->type->name, "token"))
            return true;
    return false;
}

static void absorb_next(Block *block)
{
    Block *next = block->last->targets[0];
    inst_remove(block->last);
    while (next->first->op == OP_PHI) {
        value_replace_uses(next->first, value_arg(next->first, 0));
        inst_remove(next->first);
    }
    while (next->first)
        inst_move_to_end(next->first, block);
    for (unsigned i = 0; i < block->last->target_count; i++)
        for (Value *phi = block->last->targets[i]->first; phi->op == OP_PHI; phi = phi->next)
            for (unsigned k = 0; k < phi->target_count; k++)
                if (phi->targets[k] == next)
                    phi->targets[k] = block;
}

bool editor_tidy_flow(Editor *editor)
{
    Function *function = editor->function;
    bool changed = editor->has_lost_edge;
    if (!editor_can_change_flow(function))
        return false;
    FOR_BLOCKS (block, function)
        changed |= block_is_reachable(block) && simplify_branch(block);
    if (!changed)
        return false;
    cfg_build(function);
    FOR_BLOCKS (block, function)
        if (!block_is_reachable(block))
            clear(block);
    VEC_EACH (Block *, block, &function->ordered)
        while ((*block)->last && is_jump((*block)->last) &&
               has_one_way_in((*block)->last->targets[0]) &&
               !makes_token((*block)->last->targets[0]))
            absorb_next(*block);
    unsigned count = 0;
    FOR_BLOCKS (block, function)
        if (block->last)
            function->blocks.items[block->id = count++] = block;
    function->blocks.len = count;
    cfg_build(function);
    editor->has_lost_edge = false;
    return function->changed = true;
}
