/* Evaluates a tree negated or shifted, so that its leaves absorb the operation. */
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

static Built better(Built a, Built b)
{
    return b.growth < a.growth ? b : a;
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

/* ---- Shifted, as the root shifts */

static Built shift(Rewrite *rewrite, Value *value, unsigned depth);

/* A shift of `inner`, which shifts by a constant too. */
static Built shift_again(Rewrite *rewrite, Value *inner, unsigned count, unsigned inner_count)
{
    const Op op = rewrite->root->op;
    const unsigned width = inner->type->width;
    Value *source = value_arg(inner, 0);
    if (op == inner->op && count + inner_count >= width)
        return (Built){constant_zero(rewrite->context, inner->type), -1};
    if (op == inner->op)
        return (Built){emit_with_bits(rewrite, op, source, count + inner_count), 0};
    const Bits all = bits_mask(width);
    const Bits kept =
        op == OP_SHL ? all >> inner_count << count & all : (all << inner_count & all) >> count;
    Value *moved = count > inner_count
                       ? emit_with_bits(rewrite, op, source, count - inner_count)
                       : emit_with_bits(rewrite, inner->op, source, inner_count - count);
    const int growth = moved != source;
    if (analysis_has_bits(rewrite, moved, all & ~kept, 0))
        return (Built){moved, growth - 1};
    return (Built){emit_with_bits(rewrite, OP_AND, moved, kept), growth};
}

static Built shift_inst(Rewrite *rewrite, Value *inst, unsigned depth)
{
    const Value *root = rewrite->root;
    const Op op = inst->op;
    if (op_is_bitwise(op) || (root->op == OP_SHL && (op == OP_ADD || op == OP_SUB)))
        return absorb_in_each(rewrite, shift, op, inst, 3, depth);
    if (op == OP_SELECT)
        return absorb_in_each(rewrite, shift, op, inst, 6, depth);
    if (op == OP_MUL && root->op == OP_SHL)
        return absorb_in_each(rewrite, shift, OP_MUL, inst, 2,
                              value_is_constant(value_arg(inst, 1)) ? depth : 1);
    Bits count = 0, inner;
    if (op != OP_SHL && op != OP_LSHR)
        return IMPOSSIBLE;
    shape_constant(value_arg(root, 1), &count);
    if (shape_constant(value_arg(inst, 1), &inner) && inner < inst->type->width)
        return shift_again(rewrite, inst, count, inner);
    return op == root->op ? absorb_in_each(rewrite, shift, op, inst, 1, depth) : IMPOSSIBLE;
}

static Built shift(Rewrite *rewrite, Value *value, unsigned depth)
{
    const Value *root = rewrite->root;
    const Built plain = {rewrite_binary(rewrite, root->op, 0, value, value_arg(root, 1)),
                         !value_is_constant(value)};
    return can_be_rebuilt(value, depth) ? better(plain, shift_inst(rewrite, value, depth)) : plain;
}

bool combine_shifted(Rewrite *rewrite, Value *root)
{
    Bits count;
    if ((root->op != OP_SHL && root->op != OP_LSHR) ||
        !shape_constant(value_arg(root, 1), &count) || count >= root->type->width ||
        !can_be_rebuilt(value_arg(root, 0), MAX_DEPTH))
        return false;
    const Built built = shift_inst(rewrite, value_arg(root, 0), MAX_DEPTH);
    return built.growth < 1 && commit_if_smaller(rewrite, "shift-tree", built.value);
}
