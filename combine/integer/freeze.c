/* Freezes: one of a defined value goes, and one of an operation moves to the only operand that may
 * be poison or undef, where it hides less from the other combines. */
#include "combine/integer/combines.h"

/* Any constant will do for a frozen undef, so its user picks one that it folds with. */
static Value *handy_constant(Rewrite *rewrite, const Value *freeze)
{
    const Value *user = value_only_user(freeze);
    if (user && user->op == OP_OR)
        return constant_int(rewrite->context, freeze->type, -1);
    return constant_zero(rewrite->context, freeze->type);
}

static Value *freeze_operand(Rewrite *rewrite, Value *inst)
{
    if (!value_dies_with_user(inst) || !op_has(inst->op, TRAIT_LANEWISE) ||
        op_has(inst->op, TRAIT_CHOOSES | TRAIT_DIVIDES) || inst_may_create_poison(inst, 0))
        return NULL;
    Value *args[3], *doubtful = NULL, *frozen = NULL;
    for (unsigned i = 0; i < inst->arg_count; i++) {
        Value *operand = value_arg(inst, i);
        if (operand != doubtful && !analysis_is_defined(rewrite, operand)) {
            if (doubtful || value_is_constant(operand))
                return NULL;
            doubtful = operand;
            frozen = rewrite_emit(rewrite, OP_FREEZE, 0, operand->type, ARGS(operand));
        }
        args[i] = operand == doubtful ? frozen : operand;
    }
    return rewrite_rebuild(rewrite, inst, 0, args);
}

bool combine_freeze(Rewrite *rewrite, Value *root)
{
    Value *operand = value_arg(root, 0);
    if (analysis_is_defined(rewrite, operand))
        return rewrite_commit_root(rewrite, "freeze-defined", operand);
    if (operand->op == OP_UNDEF || operand->op == OP_POISON)
        return rewrite_commit_root(rewrite, "freeze-undef", handy_constant(rewrite, root));
    return rewrite_commit_root(rewrite, "freeze-operand", freeze_operand(rewrite, operand));
}
