/* What follows from constant, poison and undef operands alone. Every other combine, and every
 * rule, may assume that these have been folded and that a lone constant stands on the right. */
#include "apply/slice/slice.h"
#include "combine/entries.h"
#include "interp/fold.h"

static bool has_operand(const Value *inst, Op op)
{
    for (unsigned i = 0; i < inst->arg_count; i++)
        if (value_arg(inst, i)->op == op)
            return true;
    return false;
}

static bool all_operands_are_constant(const Value *inst)
{
    for (unsigned i = 0; i < inst->arg_count; i++)
        if (!value_is_constant(value_arg(inst, i)))
            return false;
    return inst->arg_count > 0;
}

static Value *trivial_select(const Value *select)
{
    Value *condition = value_arg(select, 0), *a = value_arg(select, 1), *b = value_arg(select, 2);
    if (a == b || b->op == OP_POISON || value_is_all_ones(condition))
        return a;
    if (a->op == OP_POISON || value_is_zero(condition))
        return b;
    if (condition->op == OP_POISON || condition->op == OP_UNDEF)
        return value_is_constant(b) ? b : a;
    return NULL;
}

/* Each of these picks for the undef a value that makes the result plain. */
static Value *with_undef_operand(Context *context, const Value *inst)
{
    Value *a = value_arg(inst, 0), *b = value_arg(inst, 1), *other = a->op == OP_UNDEF ? b : a;
    const Op op = inst->op;
    if (op == OP_ICMP)
        return constant_int(context, inst->type, (inst->pred & ORDER_EQUAL) != 0);
    if (op_has(op, TRAIT_DIVIDES | TRAIT_SHIFTS))
        return (b->op == OP_UNDEF ? constant_poison : constant_zero)(context, inst->type);
    switch (op) {
    case OP_ADD:
    case OP_SUB:
    case OP_XOR: return constant_undef(context, inst->type);
    case OP_AND:
    case OP_MUL:
    case OP_UMULH:
    case OP_SMULH:
    case OP_USUB_SAT:
    case OP_SSUB_SAT: return constant_zero(context, inst->type);
    case OP_OR:
    case OP_SMIN:
    case OP_SMAX:
    case OP_UMIN:
    case OP_UMAX:
    case OP_UADD_SAT:
    case OP_SADD_SAT: return other;
    default: return NULL;
    }
}

/* A rewrite must hold whether the holes of a shuffle are poison or undef. */
static Value *with_undef_holes(Context *context, const Value *shuffle, const Value *folded)
{
    const Type *type = shuffle->type;
    Value **lanes = ARENA_ARRAY(&context->arena, Value *, type->count);
    for (unsigned i = 0; i < type->count; i++)
        lanes[i] = constant_member(context, value_arg(shuffle, 2), i)->op == OP_CONST
                       ? constant_member(context, folded, i)
                       : constant_undef(context, type->element);
    return constant_aggregate(context, type, lanes);
}

Value *trivial_value(const Module *module, const Value *inst)
{
    const OpForm form = op_info(inst->op)->form;
    Value *folded = all_operands_are_constant(inst) ? fold_inst(module, inst) : NULL;
    if (folded)
        return inst_has_holes(inst) ? with_undef_holes(module->context, inst, folded) : folded;
    if (inst->op == OP_SELECT)
        return trivial_select(inst);
    if (!op_has(inst->op, TRAIT_LANEWISE) || inst->op == OP_FREEZE || inst->op == OP_EXPECT)
        return NULL;
    if (has_operand(inst, OP_POISON))
        return constant_poison(module->context, inst->type);
    if ((form == FORM_INT2 || form == FORM_ICMP) && has_operand(inst, OP_UNDEF))
        return with_undef_operand(module->context, inst);
    return NULL;
}

static Value *constant_to_right(Rewrite *rewrite, const Value *inst)
{
    const bool compares = inst->op == OP_ICMP || inst->op == OP_FCMP;
    if ((!compares && !op_has(inst->op, TRAIT_COMMUTES)) ||
        !value_is_constant(value_arg(inst, 0)) || value_is_constant(value_arg(inst, 1)))
        return NULL;
    Value *args[] = {value_arg(inst, 1), value_arg(inst, 0),
                     inst->arg_count > 2 ? value_arg(inst, 2) : NULL};
    Value *swapped = rewrite_rebuild(rewrite, inst, inst->flags, args);
    if (compares)
        swapped->pred = pred_swapped(inst->pred);
    return swapped;
}

/* A lane that may divide by zero is UB for them all. */
static bool divides_by_zero_lane(const Value *inst)
{
    const Value *divisor = op_has(inst->op, TRAIT_DIVIDES) ? value_arg(inst, 1) : NULL;
    for (unsigned i = 0; divisor && divisor->op == OP_AGGREGATE && i < divisor->arg_count; i++) {
        const Value *lane = value_arg(divisor, i);
        if (value_is_zero(lane) || lane->op == OP_UNDEF || lane->op == OP_POISON)
            return true;
    }
    return false;
}

bool combine_trivial(Rewrite *rewrite, Value *root)
{
    if (root->op == OP_PHI || op_has(root->op, TRAIT_READS | TRAIT_WRITES | TRAIT_STAYS))
        return false;
    Value *value = trivial_value(rewrite->module, root);
    if (value)
        return rewrite_commit_root(rewrite, "fold-constants", value);
    if (divides_by_zero_lane(root))
        return rewrite_commit_root(rewrite, "divide-by-zero-lane",
                                   constant_poison(rewrite->context, root->type));
    value = constant_to_right(rewrite, root);
    return value && rewrite_commit_root(rewrite, "constant-to-right", value);
}
