/* The order in which the vector combines are tried. */
#include "combine/entries.h"
#include "combine/vector/lanes.h"

/* A lane that may divide by zero is UB for them all. */
static bool combine_divisor(Rewrite *rewrite, Value *root)
{
    const Value *divisor = op_has(root->op, TRAIT_DIVIDES) ? value_arg(root, 1) : NULL;
    for (unsigned i = 0; divisor && divisor->op == OP_AGGREGATE && i < divisor->arg_count; i++) {
        const Value *lane = value_arg(divisor, i);
        if (value_is_zero(lane) || lane->op == OP_UNDEF || lane->op == OP_POISON)
            return rewrite_commit_root(rewrite, "divide-by-zero-lane",
                                       constant_poison(rewrite->context, root->type));
    }
    return false;
}

static Combine *const combines[] = {
    combine_divisor,       combine_bitcast,   combine_gather,    combine_blend,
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
