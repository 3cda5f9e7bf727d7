/* Trees whose value is a power of two, or a mask of low or high bits, by construction: dividing by
 * the one is a shift by a tree of logarithms, and testing against the other is an unsigned compare.
 */
#include "combine/integer/combines.h"

enum { MAX_DEPTH = 5 };

/* ---- Logarithms */

/* The logarithm of a power of two, or NULL. `nonzero` says that a zero would be UB anyway. */
static Value *logarithm(Rewrite *rewrite, Value *value, bool nonzero, unsigned depth)
{
    Bits bits;
    if (shape_constant(value, &bits))
        return bits_is_pow2(bits) ? emit_bits(rewrite, value->type, bits_length(bits) - 1) : NULL;
    const Op op = value->op;
    const bool shifts = (op == OP_SHL || op == OP_LSHR) && (nonzero || value->flags);
    if (!depth || !(shifts || op == OP_ZEXT || op == OP_SELECT || op == OP_UMIN || op == OP_UMAX))
        return NULL;
    rewrite_see(rewrite, value);
    nonzero &= op != OP_UMAX;
    Value *first = logarithm(rewrite, value_arg(value, op == OP_SELECT), nonzero, depth - 1);
    Value *last = value_arg(value, value->arg_count - 1);
    if (!first || op == OP_ZEXT)
        return first ? rewrite_resize(rewrite, OP_ZEXT, first, value->type) : NULL;
    if (shifts)
        return op == OP_SHL && value_is_zero(first)
                   ? last
                   : rewrite_binary(rewrite, op == OP_SHL ? OP_ADD : OP_SUB, 0, first, last);
    Value *second = logarithm(rewrite, last, nonzero, depth - 1);
    if (!second)
        return NULL;
    return op == OP_SELECT ? rewrite_select(rewrite, value_arg(value, 0), first, second)
                           : rewrite_binary(rewrite, op, 0, first, second);
}

/* ---- Masks */

/* Whether the value is a run of ones from the low end, or from the high end; perhaps an empty one.
 */
static bool is_mask(Rewrite *rewrite, Value *value, bool high, unsigned depth)
{
    Bits bits;
    if (shape_constant(value, &bits)) {
        bits ^= high ? bits_mask(value->type->width) : 0;
        return !(bits & (bits + 1));
    }
    const Op op = value->op;
    if (!depth || !op_has(op, TRAIT_LANEWISE))
        return false;
    Value *first = value_arg(rewrite_see(rewrite, value), op == OP_SELECT),
          *last = value_arg(value, value->arg_count - 1);
    if (op == OP_SELECT || op == OP_AND || op == OP_OR || op_is_extreme(op))
        return is_mask(rewrite, last, high, depth - 1) && is_mask(rewrite, first, high, depth - 1);
    if (op == OP_SEXT || op == OP_ASHR || op == (high ? OP_SHL : OP_LSHR) ||
        (op == OP_ZEXT && !high))
        return is_mask(rewrite, first, high, depth - 1);
    if (op == OP_BITREVERSE || shape_not(value))
        return is_mask(rewrite, first, !high, depth - 1);
    if (high)
        return shape_negation(value) && analysis_is_pow2(rewrite, last, true);
    return op == OP_ADD && value_is_all_ones(last) && analysis_is_pow2(rewrite, first, true);
}

/* A test for whether `x` has bits outside `mask`, for which `(and x, mask) pred x` or
 * `(or x, mask) pred mask` stands. */
static Value *compare_with_mask(Rewrite *rewrite, Pred pred, Value *both, Value *other)
{
    if (both->op != OP_AND && both->op != OP_OR)
        return NULL;
    Value *rest = value_arg(both, 0) == other   ? value_arg(both, 1)
                  : value_arg(both, 1) == other ? value_arg(both, 0)
                                                : NULL;
    if (!rest)
        return NULL;
    if (pred_is_signed(pred))
        return both->op == OP_AND && (pred == PRED_SLT || pred == PRED_SGE) &&
                       is_mask(rewrite, rest, false, MAX_DEPTH) &&
                       analysis_holds(rewrite, PRED_SGE, rest,
                                      constant_zero(rewrite->context, rest->type))
                   ? rewrite_compare(rewrite, pred_swapped(pred), other, rest)
                   : NULL;
    Value *x = both->op == OP_AND ? other : rest, *mask = both->op == OP_AND ? rest : other;
    const bool if_same = pred & ORDER_EQUAL,
               if_not = pred & (both->op == OP_AND ? ORDER_LESS : ORDER_GREATER);
    if (if_same == if_not)
        return NULL;
    /* Either way round, a subset of a low mask, or a superset of a high one, is an order. */
    const Evidence mark = evidence_mark(rewrite);
    if (is_mask(rewrite, mask, false, MAX_DEPTH) || evidence_retract(rewrite, mark) ||
        is_mask(rewrite, x, true, MAX_DEPTH))
        return rewrite_compare(rewrite, if_same ? PRED_ULE : PRED_UGT, x, mask);
    return NULL;
}

/* `(and x, high) == 0` and `(or x, low) == -1`, where the complement that they need is free. */
static Value *compare_cleared(Rewrite *rewrite, Pred pred, Value *both)
{
    const bool is_and = both->op == OP_AND;
    for (unsigned i = 0; i < 2; i++) {
        Value *x = value_arg(both, i), *mask = value_arg(both, !i);
        const Evidence mark = evidence_mark(rewrite);
        Value *inverse = !value_is_constant(mask) && is_mask(rewrite, mask, is_and, MAX_DEPTH)
                             ? invert_freely(rewrite, is_and ? mask : x)
                             : NULL;
        if (inverse)
            return rewrite_compare(rewrite, pred == PRED_EQ ? PRED_ULE : PRED_UGT,
                                   is_and ? x : inverse, is_and ? inverse : mask);
        evidence_retract(rewrite, mark);
    }
    return NULL;
}

static Value *mask_compare(Rewrite *rewrite, const Value *compare)
{
    Value *a = value_arg(compare, 0), *b = value_arg(compare, 1);
    if (pred_is_equality(compare->pred) &&
        ((a->op == OP_AND && value_is_zero(b)) || (a->op == OP_OR && value_is_all_ones(b))))
        return compare_cleared(rewrite, compare->pred, rewrite_see(rewrite, a));
    Value *value = compare_with_mask(rewrite, compare->pred, rewrite_see(rewrite, a), b);
    if (value)
        return value;
    rewrite_reset(rewrite);
    return compare_with_mask(rewrite, pred_swapped(compare->pred), rewrite_see(rewrite, b), a);
}

bool combine_powers(Rewrite *rewrite, Value *root)
{
    if (root->op == OP_ICMP)
        return facts_width(value_arg(root, 0)->type) &&
               commit_if_smaller(rewrite, "mask-compare", mask_compare(rewrite, root));
    if (root->op != OP_UDIV)
        return false;
    Value *count = logarithm(rewrite, value_arg(root, 1), true, MAX_DEPTH);
    return count && commit_if_smaller(
                        rewrite, "divide-by-power",
                        rewrite_binary(rewrite, OP_LSHR, root->flags, value_arg(root, 0), count));
}
