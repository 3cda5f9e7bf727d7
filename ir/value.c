/* Instructions: making, placing and removing them, with their use lists kept in step. */
#include <assert.h>

#include "ir/constant.h"
#include "ir/ir.h"

/* The gap in `order` between appended instructions, and the step of inserted ones. */
static const uint64_t ORDER_GAP = (uint64_t)1 << 32, ORDER_STEP = (uint64_t)1 << 20;

static void link_use(Use *use)
{
    Value *value = use->value;
    if (!value || value_is_constant(value))
        return;
    use->next = value->uses;
    if (use->next)
        use->next->link = &use->next;
    use->link = &value->uses;
    value->uses = use;
    value->use_count += use->user->op != OP_DEBUG;
}

static void unlink_use(Use *use)
{
    if (!use->link)
        return;
    *use->link = use->next;
    if (use->next)
        use->next->link = use->link;
    use->link = NULL;
    use->value->use_count -= use->user->op != OP_DEBUG;
}

Value *inst_new(Arena *arena, Op op, const Type *type, unsigned arg_count, Value *const *args)
{
    Value *inst = arena_alloc(arena, sizeof(Value) + arg_count * sizeof(Use));
    inst->op = op;
    inst->type = type;
    inst->args = (Use *)(inst + 1);
    inst->arg_count = arg_count;
    for (unsigned i = 0; i < arg_count; i++) {
        inst->args[i].value = args ? args[i] : NULL;
        inst->args[i].user = inst;
    }
    return inst;
}

Value *inst_clone(Arena *arena, const Value *inst)
{
    Value *copy = arena_take(arena, sizeof(Value) + inst->arg_count * sizeof(Use));
    *copy = *inst;
    copy->args = (Use *)(copy + 1);
    copy->id = copy->use_count = 0;
    copy->uses = NULL;
    copy->block = NULL;
    copy->prev = copy->next = NULL;
    for (unsigned i = 0; i < inst->arg_count; i++)
        copy->args[i] = (Use){.value = value_arg(inst, i), .user = copy};
    if (inst->target_count)
        inst_set_targets(arena, copy, inst->target_count, inst->targets);
    return copy;
}

void inst_set_targets(Arena *arena, Value *inst, unsigned count, Block *const *targets)
{
    inst->targets = arena_copy(arena, targets, count * sizeof *targets);
    inst->target_count = count;
}

void inst_set_arg(Value *inst, unsigned index, Value *value)
{
    Use *use = &inst->args[index];
    unlink_use(use);
    use->value = value;
    if (inst->block)
        link_use(use);
}

static void attach(Value *inst, Block *block, Value *prev, Value *next)
{
    assert(!inst->block);
    inst->block = block;
    inst->prev = prev;
    inst->next = next;
    *(prev ? &prev->next : &block->first) = inst;
    *(next ? &next->prev : &block->last) = inst;
    if (inst->op == OP_PHI && prev == block->last_phi)
        block->last_phi = inst;
    if (!inst->id)
        inst->id = block->function->value_count++;
    for (unsigned i = 0; i < inst->arg_count; i++)
        link_use(&inst->args[i]);
}

void block_append(Block *block, Value *inst)
{
    inst->order = (block->last ? block->last->order : 0) + ORDER_GAP;
    attach(inst, block, block->last, NULL);
}

/* Renumbers the shortest run from `first` that has room to spare, which Dietz and Sleator show to
 * cost log n for each insertion. */
static void spread_out(Value *first, uint64_t low)
{
    uint64_t gaps = 2;
    const Value *end = first->next;
    for (; end && end->order - low <= gaps * gaps; end = end->next)
        gaps++;
    const uint64_t gap = end ? (end->order - low) / gaps : ORDER_GAP;
    for (Value *each = first; each != end; each = each->next)
        each->order = low += gap;
}

void inst_insert_before(Value *inst, Value *place)
{
    const uint64_t low = place->prev ? place->prev->order : 0;
    const uint64_t half = (place->order - low) / 2;
    inst->order = low + (half < ORDER_STEP ? half : ORDER_STEP);
    attach(inst, place->block, place->prev, place);
    if (half == 0)
        spread_out(inst, low);
}

static void detach(Value *inst)
{
    Block *block = inst->block;
    for (unsigned i = 0; i < inst->arg_count; i++)
        unlink_use(&inst->args[i]);
    *(inst->prev ? &inst->prev->next : &block->first) = inst->next;
    *(inst->next ? &inst->next->prev : &block->last) = inst->prev;
    if (block->last_phi == inst)
        block->last_phi = inst->prev;
    inst->block = NULL;
}

void inst_move_to_end(Value *inst, Block *block)
{
    detach(inst);
    block_append(block, inst);
}

void inst_remove(Value *inst)
{
    Context *context = inst->block->function->module->context;
    detach(inst);
    assert(inst->use_count == 0);
    if (inst->uses)
        value_replace_uses(inst, constant_poison(context, inst->type));
}

void value_replace_uses(Value *old, Value *replacement)
{
    assert(old != replacement);
    while (old->uses) {
        Use *use = old->uses;
        unlink_use(use);
        use->value = replacement;
        link_use(use);
    }
}

Value *value_only_user(const Value *value)
{
    if (value->use_count == 1)
        FOR_USES (use, value)
            if (use->user->op != OP_DEBUG)
                return use->user;
    return NULL;
}

Function *inst_callee(const Value *inst)
{
    const Value *callee = value_arg(inst, inst->arg_count - 1);
    return callee->op == OP_GLOBAL ? callee->global->function : NULL;
}

Value *phi_value(const Value *phi, const Block *from)
{
    unsigned i = 0;
    while (phi->targets[i] != from)
        i++;
    return value_arg(phi, i);
}

uint64_t alloca_size(const Module *module, const Value *alloca)
{
    const Value *count = value_arg(alloca, 0);
    uint64_t size;
    if (count->op != OP_CONST || !layout_is_sized(&module->layout, alloca->pointee) ||
        __builtin_mul_overflow(layout_alloc_size(&module->layout, alloca->pointee),
                               wide_clamp(count->bits, UINT64_MAX), &size))
        return 0;
    return size < UINT32_MAX ? size : 0;
}
