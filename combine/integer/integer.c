/* The order in which the integer combines are tried, and the helpers that they share. */
#include "combine/entries.h"
#include "combine/integer/combines.h"

bool commit_by_gain(Rewrite *rewrite, const char *name, Value *value, bool allows_tie,
                    OriginKind kind)
{
    if (value && value != rewrite->root) {
        rewrite_replace(rewrite, rewrite->root, value);
        const Gain gain = rewrite_gain(rewrite);
        if (gain.cost >= 0 && gain.count >= 0 && (allows_tie || gain.cost || gain.count))
            return rewrite_commit(rewrite, name, kind);
    }
    return abandon(rewrite);
}

bool commit_if_smaller(Rewrite *rewrite, const char *name, Value *value)
{
    return commit_by_gain(rewrite, name, value, false, ORIGIN_EXACT);
}

bool propose_if_smaller(Rewrite *rewrite, const char *name, Value *value)
{
    return commit_by_gain(rewrite, name, value, false, ORIGIN_SPECULATIVE);
}

bool commit_unless_larger(Rewrite *rewrite, const char *name, Value *value)
{
    return commit_by_gain(rewrite, name, value, true, ORIGIN_EXACT);
}

bool propose_unless_larger(Rewrite *rewrite, const char *name, Value *value)
{
    return commit_by_gain(rewrite, name, value, true, ORIGIN_SPECULATIVE);
}

Value *emit_with_bits(Rewrite *rewrite, Op op, Value *a, Bits bits)
{
    const Bits mask = bits_mask(a->type->width);
    if ((bits & mask) == (op == OP_AND ? mask : op == OP_MUL))
        return a;
    return rewrite_binary(rewrite, op, 0, a, emit_bits(rewrite, a->type, bits));
}

Value *emit_junction(Rewrite *rewrite, Op op, Value *a, Value *b, bool guarded)
{
    if (!guarded)
        return rewrite_binary(rewrite, op, 0, a, b);
    Value *decided = emit_bits(rewrite, a->type, op == OP_OR);
    return op == OP_AND ? rewrite_select(rewrite, a, b, decided)
                        : rewrite_select(rewrite, a, decided, b);
}

Value *emit_range_test(Rewrite *rewrite, Value *a, Range range)
{
    if (range.empty || range_is_full(range))
        return emit_bits(rewrite, type_with_width(rewrite->context, a->type, 1), !range.empty);
    if (range.width == 1)
        return range.low ? a : rewrite_not(rewrite, a);
    const RangeTest test = range_to_compare(range);
    return rewrite_compare(rewrite, test.pred, emit_with_bits(rewrite, OP_ADD, a, test.offset),
                           emit_bits(rewrite, a->type, test.bound));
}

/* The cheap and the exact come first. */
static Combine *const combines[] = {
    combine_known,       combine_intervals,  combine_masked_compare, combine_select,
    combine_into_select, combine_demanded,   combine_narrow,         combine_widen,
    combine_linear,      combine_negate,     combine_chain,          combine_truth_table,
    combine_invert,      combine_provenance, combine_powers,         combine_guard,
    combine_speculate,   combine_flags,
};

bool combine_integer(Rewrite *rewrite, Value *root)
{
    if (root->op == OP_CALL || root->op == OP_STORE || root->op == OP_RET || root->op == OP_LOAD)
        return combine_known_operand(rewrite, root);
    if (root->op == OP_FREEZE)
        return combine_freeze(rewrite, root);
    if (op_info(root->op)->form == FORM_OVERFLOW)
        return combine_overflow(rewrite, root);
    if (!type_is_int(root->type) || !facts_width(root->type))
        return root->op == OP_SELECT &&
               (combine_select(rewrite, root) || combine_guard(rewrite, root));
    if (!root->use_count || op_has(root->op, TRAIT_READS | TRAIT_STAYS | TRAIT_DERIVED))
        return false;
    if (!op_has(root->op, TRAIT_LANEWISE) && root->op != OP_EXTRACTVALUE)
        return root->op != OP_PHI && combine_known(rewrite, root);
#pragma GCC unroll 32
    for (size_t i = 0; i < COUNT_OF(combines); i++) {
        if (combines[i](rewrite, root))
            return true;
        if (rewrite->additions.len || rewrite->seen.len || rewrite->edges.len)
            rewrite_reset(rewrite);
    }
    return false;
}
