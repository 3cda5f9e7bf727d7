/* Adds the flags that the facts justify, for the rules and the later passes that ask for them. */
#include "combine/integer/combines.h"

static bool justifies(Rewrite *rewrite, const Value *inst, Flags flag)
{
    Value *a = value_arg(inst, 0);
    const unsigned width = a->type->width;
    if (inst->op == OP_TRUNC) {
        const unsigned lost = width - inst->type->width;
        return flag == FLAG_NUW ? analysis_has_bits(rewrite, a, bits_high(width, lost), 0)
                                : analysis_has_sign_bits(rewrite, a, lost + 1);
    }
    if (flag == FLAG_NNEG)
        return analysis_is_nonnegative(rewrite, a);
    if (flag == FLAG_ZERO_POISON)
        return analysis_is_nonzero(rewrite, a);
    Value *b = value_arg(inst, 1);
    if (flag == FLAG_DISJOINT)
        return analysis_are_disjoint(rewrite, a, b);
    Bits constant;
    if (flag == FLAG_EXACT)
        return op_has(inst->op, TRAIT_SHIFTS) && shape_constant(b, &constant) && constant < width &&
               analysis_has_bits(rewrite, a, bits_mask((unsigned)constant), 0);
    return analysis_never_overflows(rewrite, inst->op, flag == FLAG_NSW, a, b);
}

/* Products and quotients of wide unknowns take the prover longer than a flag is worth. */
static bool is_hard_to_prove(const Value *inst)
{
    enum { EASY_WIDTH = 16 };
    return (inst->op == OP_MUL || op_has(inst->op, TRAIT_DIVIDES)) &&
           inst->type->width > EASY_WIDTH && !value_is_constant(value_arg(inst, 1));
}

bool combine_flags(Rewrite *rewrite, Value *root)
{
    const Module *module = rewrite->module;
    const Flags inferred = FLAG_WRAP | FLAG_EXACT | FLAG_DISJOINT | FLAG_NNEG | FLAG_ZERO_POISON;
    Flags missing = op_info(root->op)->flags & inferred & ~root->flags, found = 0;
    if (!missing || !facts_width(value_arg(root, 0)->type) ||
        type_is_bool(value_arg(root, 0)->type))
        return false;
    /* A second wrap flag on arithmetic enables next to nothing, and C code would get one
     * everywhere. */
    if ((root->flags & FLAG_WRAP) && root->op != OP_SHL)
        return false;
    if (module->dialect)
        missing &= module->dialect->writable_flags(module, root->op);
    for (; missing; missing &= missing - 1)
        found |= justifies(rewrite, root, missing & -missing) ? missing & -missing : 0;
    VEC_EACH (Value *, seen, &rewrite->seen)
        found = is_hard_to_prove(*seen) ? 0 : found;
    if (!found)
        return false;
    Value *args[] = {value_arg(root, 0), value_arg(root, root->arg_count - 1)};
    return rewrite_commit_root(rewrite, "infer-flags",
                               rewrite_rebuild(rewrite, root, root->flags | found, args));
}
