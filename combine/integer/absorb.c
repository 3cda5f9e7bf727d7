/* Evaluates a tree negated, so that its leaves absorb the operation. */
#include "combine/integer/absorb.h"

Built absorb_in_each(Rewrite *rewrite, Transform *transform, Op op, const Value *inst,
                     unsigned chosen, unsigned depth)
{
    Value *args[3];
    int growth = 0;
    for (unsigned i = 0; i < inst->arg_count; i++) {
        const Built arg = chosen >> i & 1 ? transform(rewrite, value_arg(inst, i), depth - 1)
                                          : (Built){value_arg(inst, i), 0};
        args[i] = arg.value;
        growth += arg.growth;
    }
    return (Built){rewrite_emit(rewrite, op, 0, inst->type, inst->arg_count, args), growth};
}

Built absorb_in_either(Rewrite *rewrite, Transform *transform, Op op, const Value *inst,
                       unsigned depth)
{
    const Built second = transform(rewrite, value_arg(inst, 1), depth - 1);
    const Built first = transform(rewrite, value_arg(inst, 0), depth - 1);
    const bool takes_first = first.growth < second.growth;
    const Built best = takes_first ? first : second;
    return (Built){rewrite_binary(rewrite, op, 0, best.value, value_arg(inst, takes_first)),
                   best.growth};
}

/* ---- Negated */

static Built negate(Rewrite *rewrite, Value *value, unsigned depth);

static Built negate_inst(Rewrite *rewrite, Value *inst, unsigned depth)
{
    Value *a = value_arg(inst, 0), *b = value_arg(inst, inst->arg_count - 1);
    Bits bits = 0;
    const bool by_constant = inst->arg_count == 2 && shape_constant(b, &bits);
    switch (inst->op) {
    case OP_SUB: return (Built){rewrite_binary(rewrite, OP_SUB, 0, b, a), 0};
    case OP_ADD: return absorb_in_either(rewrite, negate, OP_SUB, inst, depth);
    case OP_MUL: return absorb_in_either(rewrite, negate, OP_MUL, inst, depth);
    case OP_SELECT: return absorb_in_each(rewrite, negate, OP_SELECT, inst, 6, depth);
    case OP_SHL: return absorb_in_each(rewrite, negate, OP_SHL, inst, 1, depth);
    case OP_TRUNC: return absorb_in_each(rewrite, negate, OP_TRUNC, inst, 1, depth);
    case OP_XOR:
        return shape_not(inst) ? (Built){emit_with_bits(rewrite, OP_ADD, a, 1), 0} : IMPOSSIBLE;
    case OP_OR:
        return inst->flags ? absorb_in_either(rewrite, negate, OP_SUB, inst, depth) : IMPOSSIBLE;
    case OP_SCMP:
    case OP_UCMP: return (Built){rewrite_rebuild(rewrite, inst, 0, (Value *[]){b, a}), 0};
    case OP_ZEXT:
    case OP_SEXT:
        return type_is_bool(a->type)
                   ? absorb_in_each(rewrite, negate, inst->op == OP_ZEXT ? OP_SEXT : OP_ZEXT, inst,
                                    0, depth)
                   : IMPOSSIBLE;
    case OP_LSHR:
    case OP_ASHR:
        return by_constant && bits == inst->type->width - 1
                   ? absorb_in_each(rewrite, negate, inst->op == OP_LSHR ? OP_ASHR : OP_LSHR, inst,
                                    0, depth)
                   : IMPOSSIBLE;
    case OP_SDIV:
        return by_constant && bits != 1 && bits != bits_sign(inst->type->width)
                   ? absorb_in_each(rewrite, negate, OP_SDIV, inst, 2, depth)
                   : IMPOSSIBLE;
    default: return IMPOSSIBLE;
    }
}

static Built negate(Rewrite *rewrite, Value *value, unsigned depth)
{
    if (shape_negation(value))
        return (Built){shape_negation(rewrite_see(rewrite, value)), -(value->use_count == 1)};
    const Built built =
        can_be_rebuilt(value, depth) ? negate_inst(rewrite, value, depth) : IMPOSSIBLE;
    if (built.growth < 1)
        return built;
    Value *zero = constant_zero(rewrite->context, value->type);
    return (Built){rewrite_binary(rewrite, OP_SUB, 0, zero, value), !value_is_constant(value)};
}

bool combine_negate(Rewrite *rewrite, Value *root)
{
    if (root->op != OP_SUB || !can_be_rebuilt(value_arg(root, 1), MAX_DEPTH))
        return false;
    const Built negated = negate(rewrite, value_arg(root, 1), MAX_DEPTH);
    if (value_is_zero(value_arg(root, 0)))
        return negated.growth < 1 && commit_if_smaller(rewrite, "negate-tree", negated.value);
    return negated.growth < 0 &&
           commit_if_smaller(rewrite, "negate-tree",
                             rewrite_binary(rewrite, OP_ADD, 0, negated.value, value_arg(root, 0)));
}
