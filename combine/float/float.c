/* The order in which the float combines are tried, and the one that folds into selects. */
#include "apply/plan.h"
#include "combine/entries.h"
#include "combine/float/combines.h"

enum { MAX_OPERANDS = 3 };

bool commit_if_choices_die(Rewrite *rewrite, const char *name, Value *value)
{
    if (!value)
        return abandon(rewrite);
    rewrite_replace(rewrite, rewrite->root, value);
    const Plan plan = plan_make(rewrite);
    rewrite->edits.len = 0;
    VEC_EACH (Value *, seen, &rewrite->seen)
        if (inst_chooses(*seen) && (*seen)->op != OP_FREEZE && !plan_kills(&plan, *seen))
            return abandon(rewrite);
    return commit_if_smaller(rewrite, name, value);
}

/* Division by a power of two whose reciprocal is a normal number. */
static bool combine_reciprocal(Rewrite *rewrite, Value *root)
{
    const Value *divisor = root->op == OP_FDIV ? value_arg(root, 1) : NULL;
    if (!divisor || divisor->op != OP_CONST)
        return false;
    const IeeeFormat format = format_of(root);
    const Wide reciprocal = ieee_binary(rewrite->arena, format, IEEE_DIV,
                                        float_one(rewrite->arena, format), divisor->bits);
    if (wide_trailing_zeros(divisor->bits) < ieee_info(format)->precision - 1 ||
        ((ieee_class(format, divisor->bits) | ieee_class(format, reciprocal)) & ~CLASS_NORMAL))
        return false;
    return commit_if_smaller(
        rewrite, "exact-reciprocal",
        rewrite_binary(rewrite, OP_FMUL, root->flags, value_arg(root, 0),
                       constant_bits(rewrite->context, root->type, reciprocal)));
}

/* The root as it is on one side of the condition. */
static Value *in_arm(Rewrite *rewrite, const Value *root, const Value *condition, unsigned arm)
{
    Value *args[MAX_OPERANDS];
    for (unsigned i = 0; i < root->arg_count; i++) {
        args[i] = value_arg(root, i);
        if (value_is_constant(args[i]))
            continue;
        if (args[i]->op != OP_SELECT || (args[i]->flags & FLAG_NSZ) ||
            value_arg(args[i], 0) != condition)
            return NULL;
        args[i] = value_arg(rewrite_see(rewrite, args[i]), arm);
    }
    return rewrite_rebuild(rewrite, root, root->flags, args);
}

/* An operation on selects and constants, if it folds on one side at least. */
static bool combine_into_float_select(Rewrite *rewrite, Value *root)
{
    const Value *select =
        value_arg(root, root->arg_count > 1 && value_is_constant(value_arg(root, 0)));
    if (select->op != OP_SELECT || !op_has(root->op, TRAIT_LANEWISE) || root->op == OP_SELECT ||
        root->op == OP_FREEZE || op_has(root->op, TRAIT_DERIVED) || !type_is_float(root->type))
        return false;
    Value *condition = value_arg(select, 0);
    Value *a = in_arm(rewrite, root, condition, 1), *b = in_arm(rewrite, root, condition, 2);
    /* A rule moves a conversion from an integer the other way, where it may meet a bound. */
    if (!a || !b || value_is_constant(a) + value_is_constant(b) <= op_converts_integer(root->op))
        return false;
    /* With an undef condition, a folded NaN and a computed one may be two values for one. */
    return propose_unless_larger(rewrite, "fold-into-float-select",
                                 rewrite_select(rewrite, condition, a, b));
}

static Combine *const combines[] = {
    combine_conversion,   combine_float_negation, combine_float_linear,
    combine_float_factor, combine_reciprocal,     combine_into_float_select,
};

bool combine_float(Rewrite *rewrite, Value *root)
{
    if (!root->arg_count || !root->use_count || op_has(root->op, TRAIT_READS | TRAIT_STAYS))
        return false;
    if (type_is_bool(root->type) && combine_float_condition(rewrite, root))
        return true;
    const Value *first = value_arg(root, 0);
    if (has_own_modes(rewrite->function))
        return false;
    if (!type_is_float(root->type) && !type_is_float(first->type) &&
        op_info(first->op)->form != FORM_FP_TO_INT)
        return false;
    for (size_t i = 0; i < COUNT_OF(combines); i++) {
        rewrite_reset(rewrite);
        if (combines[i](rewrite, root))
            return true;
    }
    return false;
}
