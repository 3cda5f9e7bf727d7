/* Lets a negation cancel against another, or vanish into a constant, anywhere in a product. */
#include "combine/float/combines.h"

enum { MAX_DEPTH = 3 };

static Value *negate(Rewrite *rewrite, Value *value, bool must_save, unsigned depth);

/* The instruction with one of its `count` operands negated. */
static Value *negate_operand(Rewrite *rewrite, Value *inst, unsigned count, bool must_save,
                             unsigned depth)
{
    for (unsigned i = count; i-- > 0;) {
        Value *args[] = {value_arg(inst, 0), value_arg(inst, count - 1)};
        args[i] = negate(rewrite, args[i], must_save, depth + 1);
        if (args[i])
            return rewrite_rebuild(rewrite, rewrite_see(rewrite, inst), inst->flags, args);
    }
    return NULL;
}

/* -value, at no cost or, with `must_save`, by losing an fneg. NULL if it cannot be had so. */
static Value *negate(Rewrite *rewrite, Value *value, bool must_save, unsigned depth)
{
    if (value->op == OP_FNEG)
        return value_arg(rewrite_see(rewrite, value), 0);
    if (constant_is_literal(value))
        return must_save ? NULL : rewrite_emit(rewrite, OP_FNEG, 0, value->type, ARGS(value));
    if (!value_dies_with_user(value) || depth == MAX_DEPTH)
        return NULL;
    switch (value->op) {
    case OP_FMUL:
    case OP_FDIV: return negate_operand(rewrite, value, 2, must_save, depth);
    case OP_FPEXT:
    case OP_FPTRUNC: return negate_operand(rewrite, value, 1, must_save, depth);
    case OP_FSUB:
        if (must_save || !(value->flags & FLAG_NSZ))
            return NULL;
        return rewrite_binary(rewrite, OP_FSUB, rewrite_see(rewrite, value)->flags,
                              value_arg(value, 1), value_arg(value, 0));
    case OP_SELECT: {
        Value *a = negate(rewrite, value_arg(value, 1), false, MAX_DEPTH);
        Value *b = a ? negate(rewrite, value_arg(value, 2), must_save, MAX_DEPTH) : NULL;
        return b ? rewrite_select(rewrite, value_arg(rewrite_see(rewrite, value), 0), a, b) : NULL;
    }
    default: return NULL;
    }
}

static Value *absorb(Rewrite *rewrite, Value *root, unsigned index)
{
    Value *negated = negate(rewrite, value_arg(root, index), true, 0);
    Value *other = value_arg(root, 1 - index);
    if (!negated)
        return NULL;
    if (root->op == OP_FADD || root->op == OP_FSUB)
        return rewrite_binary(rewrite, root->op == OP_FADD ? OP_FSUB : OP_FADD, root->flags, other,
                              negated);
    other = negate(rewrite, other, false, 0);
    return other ? rewrite_binary(rewrite, root->op, root->flags, index ? other : negated,
                                  index ? negated : other)
                 : NULL;
}

bool combine_float_negation(Rewrite *rewrite, Value *root)
{
    const Op op = root->op;
    if (op == OP_FNEG)
        return commit_if_choices_die(rewrite, "absorb-negation",
                                     negate(rewrite, value_arg(root, 0), false, 0));
    if (op != OP_FADD && op != OP_FSUB && op != OP_FMUL && op != OP_FDIV)
        return false;
    return commit_if_choices_die(rewrite, "absorb-negation", absorb(rewrite, root, 1)) ||
           (op != OP_FSUB &&
            commit_if_choices_die(rewrite, "absorb-negation", absorb(rewrite, root, 0)));
}
