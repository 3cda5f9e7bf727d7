/* Conveniences over inst_new and block_append. */
#include "ir/build.h"

#include "ir/cfg.h"
#include "ir/constant.h"

static Context *context_of(const Block *block)
{
    return block->function->module->context;
}

Value *build(Block *block, Op op, const Type *type, unsigned arg_count, Value *const *args)
{
    Value *inst = inst_new(block->function->arena, op, type, arg_count, args);
    block_append(block, inst);
    return inst;
}

Value *build_binary(Block *block, Op op, Flags flags, Value *a, Value *b)
{
    Value *inst = build(block, op, a->type, ARGS(a, b));
    inst->flags = flags;
    return inst;
}

Value *build_compare(Block *block, Pred pred, Value *a, Value *b)
{
    const Type *type = type_with_width(context_of(block), a->type, 1);
    Value *inst = build(block, pred & PRED_INTEGER ? OP_ICMP : OP_FCMP, type, ARGS(a, b));
    inst->pred = pred;
    return inst;
}

Value *build_select(Block *block, Value *condition, Value *a, Value *b)
{
    return build(block, OP_SELECT, a->type, ARGS(condition, a, b));
}

Value *build_not(Block *block, Value *a)
{
    return build_binary(block, OP_XOR, 0, a, constant_int(context_of(block), a->type, -1));
}

Value *build_assume(Block *block, Value *condition)
{
    return build(block, OP_ASSUME, type_void(context_of(block)), ARGS(condition));
}

static Value *build_struct(Block *block, unsigned count, Value *const *members)
{
    Context *context = context_of(block);
    const Type **fields = ARENA_ARRAY(block->function->arena, const Type *, count);
    for (unsigned i = 0; i < count; i++)
        fields[i] = members[i]->type;
    Value *whole = constant_poison(context, type_struct(context, fields, count, false));
    for (unsigned i = 0; i < count; i++) {
        Value *index = constant_int(context, type_int(context, 32), i);
        whole = build(block, OP_INSERTVALUE, whole->type, ARGS(whole, members[i], index));
    }
    return whole;
}

void build_return(Block *block, unsigned count, Value *const *results)
{
    const Type *nothing = type_void(context_of(block));
    Value *result = count > 1 ? build_struct(block, count, results) : count ? results[0] : NULL;
    build(block, OP_RET, nothing, result != NULL, &result);
    block->function->result = result ? result->type : nothing;
    cfg_build(block->function);
}
