/* The order in which the vector combines are tried. */
#include "combine/entries.h"
#include "combine/vector/lanes.h"

enum { MAX_OPERANDS = 3 };

/* What moves or combines the lanes of a select of constants is a select of constants. */
static bool combine_selected(Rewrite *rewrite, Value *root)
{
    const bool divides = op_has(root->op, TRAIT_DIVIDES);
    Value *select = value_arg(root, divides), *args[MAX_OPERANDS], *arms[2];
    if (select->op != OP_SELECT || value_arg(select, 0)->type->kind == TYPE_VECTOR ||
        root->op == OP_PHI || root->arg_count > MAX_OPERANDS ||
        (op_has(root->op, TRAIT_LANEWISE) && !divides))
        return false;
    for (unsigned arm = 0; arm < 2; arm++) {
        for (unsigned i = 0; i < root->arg_count; i++)
            if (!value_is_constant(args[i] = i == divides ? value_arg(select, 1 + arm)
                                                          : value_arg(root, i)))
                return false;
        arms[arm] = rewrite_rebuild(rewrite, root, root->flags, args);
    }
    return propose_if_smaller(
        rewrite, "fold-into-select",
        rewrite_select(rewrite, value_arg(rewrite_see(rewrite, select), 0), arms[0], arms[1]));
}

static Combine *const combines[] = {
    combine_selected,      combine_bitcast,   combine_gather,    combine_blend,
    combine_hoist_shuffle, combine_reduction, combine_each_lane,
};

/* Most roots are scalar code that no vector comes near. */
static bool may_concern(const Value *root)
{
    if (!root->arg_count || !root->use_count || op_has(root->op, TRAIT_READS | TRAIT_STAYS))
        return false;
    const Value *first = value_arg(root, 0);
    if (root->op == OP_TRUNC && first->op == OP_LSHR)
        first = value_arg(first, 0);
    return root->type->kind == TYPE_VECTOR || first->type->kind == TYPE_VECTOR ||
           root->op == OP_BITCAST || first->op == OP_BITCAST || first->op == OP_EXTRACTELEMENT;
}

bool combine_vector(Rewrite *rewrite, Value *root)
{
    for (size_t i = 0; i < COUNT_OF(combines) && may_concern(root); i++) {
        if (combines[i](rewrite, root))
            return true;
        rewrite_reset(rewrite);
    }
    return false;
}
