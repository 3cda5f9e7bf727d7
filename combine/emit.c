/* New instructions, and what a rewrite gains. */
#include "apply/plan.h"
#include "combine/combine.h"
#include "interp/fold.h"

static bool may_fold(const Value *inst)
{
    for (unsigned i = 0; i < inst->arg_count; i++)
        if (!value_arg(inst, i) || !value_is_constant(value_arg(inst, i)))
            return false;
    return inst->op != OP_PHI;
}

Value *rewrite_add(Rewrite *rewrite, Value *inst)
{
    const Module *module = rewrite->module;
    if (module->dialect)
        inst->flags &= module->dialect->writable_flags(module, inst->op);
    Value *folded = may_fold(inst) ? fold_inst(module, inst) : NULL;
    if (folded)
        return folded;
    rewrite_insert(rewrite, inst);
    return inst;
}

Value *rewrite_emit(Rewrite *rewrite, Op op, Flags flags, const Type *type, unsigned arg_count,
                    Value *const *args)
{
    Value *inst = inst_new(rewrite->arena, op, type, arg_count, args);
    inst->flags = flags;
    return rewrite_add(rewrite, inst);
}

Value *rewrite_binary(Rewrite *rewrite, Op op, Flags flags, Value *a, Value *b)
{
    return rewrite_emit(rewrite, op, flags, a->type, ARGS(a, b));
}

Value *rewrite_compare(Rewrite *rewrite, Pred pred, Value *a, Value *b)
{
    const Type *type = type_with_width(rewrite->context, a->type, 1);
    Value *inst =
        inst_new(rewrite->arena, pred & PRED_INTEGER ? OP_ICMP : OP_FCMP, type, ARGS(a, b));
    inst->pred = pred;
    return rewrite_add(rewrite, inst);
}

Value *rewrite_select(Rewrite *rewrite, Value *condition, Value *a, Value *b)
{
    return rewrite_emit(rewrite, OP_SELECT, 0, a->type, ARGS(condition, a, b));
}

Value *rewrite_not(Rewrite *rewrite, Value *a)
{
    return rewrite_binary(rewrite, OP_XOR, 0, a, constant_int(rewrite->context, a->type, -1));
}

Value *rewrite_resize(Rewrite *rewrite, Op extend, Value *a, const Type *type)
{
    if (a->type == type)
        return a;
    return rewrite_emit(rewrite, type->width < a->type->width ? OP_TRUNC : extend, 0, type,
                        ARGS(a));
}

Value *rewrite_rebuild(Rewrite *rewrite, const Value *inst, Flags flags, Value *const *args)
{
    Value *copy = inst_new(rewrite->arena, inst->op, inst->type, inst->arg_count, args);
    copy->flags = flags;
    copy->pred = inst->pred;
    copy->pointee = inst->pointee;
    copy->align_log2 = inst->align_log2;
    inst_set_targets(rewrite->arena, copy, inst->target_count, inst->targets);
    return rewrite_add(rewrite, copy);
}

static bool lengthens_text(const Plan *plan)
{
    const Dialect *dialect = plan->rewrite->module->dialect;
    if (!dialect || !dialect->is_part)
        return false;
    int added = 0;
    VEC_EACH (Addition, addition, &plan->additions)
        added += !dialect->is_part(addition->inst);
    VEC_EACH (Value *, inst, &plan->dying)
        added -= !dialect->is_part(*inst);
    return added > 0;
}

Gain rewrite_gain(Rewrite *rewrite)
{
    const Plan plan = plan_make(rewrite);
    Gain gain = {.count = (int)plan.dying.len - (int)plan.additions.len};
    VEC_EACH (Value *, inst, &plan.dying)
        gain.cost += op_info((*inst)->op)->cost;
    VEC_EACH (Addition, addition, &plan.additions)
        gain.cost -= op_info(addition->inst->op)->cost;
    if (lengthens_text(&plan))
        gain = (Gain){gain.cost < 0 ? gain.cost : -1, gain.count < 0 ? gain.count : -1};
    return gain;
}
