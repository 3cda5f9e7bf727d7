/* Reassociation. A chain of one associative operation is flattened, and any two of its operands
 * that merge into one are brought together: constants, repeats, conditions on one value, or
 * products with a common factor.
 *
 * A chain of conditions may hold selects, which keep poison in a later operand from mattering. The
 * order is therefore kept, and a merged operand takes the earlier place. */
#include "combine/integer/combines.h"

enum { MAX_LINKS = 8 };

typedef struct {
    Op op;
    Value *operands[MAX_LINKS];
    unsigned count, room;
    unsigned guarded; /* the set of operands that stand right of a select */
} Chain;

/* The operation that `value` is a link of, and its two operands; OP_ARG if none. */
static Op link_of(const Value *value, Junction *link)
{
    if (shape_junction(value, link))
        return link->is_and ? OP_AND : OP_OR;
    if (!op_has(value->op, TRAIT_ASSOCIATES))
        return OP_ARG;
    *link = (Junction){value_arg(value, 0), value_arg(value, 1), false, false};
    return value->op;
}

static void flatten(Chain *chain, Value *value, bool guarded, bool is_root)
{
    Junction link;
    if (chain->room && (is_root || value->use_count == 1) && link_of(value, &link) == chain->op) {
        chain->room--;
        flatten(chain, link.left, guarded, false);
        flatten(chain, link.right, guarded || link.guarded, false);
        return;
    }
    chain->guarded |= (unsigned)guarded << chain->count;
    chain->operands[chain->count++] = value;
}

/* ---- Merging two operands */

/* Whether `inner (outer a, b), c` is `outer (inner a, c), (inner b, c)`. */
static bool distributes(Op inner, Op outer)
{
    if (inner == OP_SHL)
        return op_is_bitwise(outer) || outer == OP_ADD;
    if (inner == OP_LSHR || inner == OP_ASHR)
        return op_is_bitwise(outer);
    return (inner == OP_AND && (outer == OP_OR || outer == OP_XOR)) ||
           (inner == OP_OR && outer == OP_AND) || (inner == OP_MUL && outer == OP_ADD) ||
           (inner == OP_SMIN && outer == OP_SMAX) || (inner == OP_SMAX && outer == OP_SMIN) ||
           (inner == OP_UMIN && outer == OP_UMAX) || (inner == OP_UMAX && outer == OP_UMIN);
}

static Value *factor(Rewrite *rewrite, Op op, Value *a, Value *b)
{
    const Op inner = a->op;
    if (op_is_bitwise(op) &&
        (op_is_extension(inner) || inner == OP_BSWAP || inner == OP_BITREVERSE ||
         inner == OP_TRUNC) &&
        value_arg(a, 0)->type == value_arg(b, 0)->type) {
        Value *both = rewrite_binary(rewrite, op, 0, value_arg(a, 0), value_arg(b, 0));
        return rewrite_rebuild(rewrite, a, 0, &both);
    }
    if (!distributes(inner, op))
        return NULL;
    const unsigned first = !op_has(inner, TRAIT_COMMUTES);
    for (unsigned i = first; i < 2; i++) {
        for (unsigned k = first; k < 2; k++) {
            if (value_arg(a, i) != value_arg(b, k))
                continue;
            Value *both = rewrite_binary(rewrite, op, 0, value_arg(a, !i), value_arg(b, !k));
            return rewrite_binary(rewrite, inner, 0, both, value_arg(a, i));
        }
    }
    return NULL;
}

/* Two compares of the same operands: the sets of orders in which they hold combine. */
static Value *merge_orders(Rewrite *rewrite, Op op, const Value *a, const Value *b)
{
    Value *x = value_arg(a, 0), *y = value_arg(a, 1);
    const bool is_swapped = value_arg(b, 0) == y && value_arg(b, 1) == x;
    if (!is_swapped && (value_arg(b, 0) != x || value_arg(b, 1) != y))
        return NULL;
    const Pred p = a->pred, q = is_swapped ? pred_swapped(b->pred) : b->pred;
    if (pred_is_signed(p) != pred_is_signed(q) && !pred_is_equality(p) && !pred_is_equality(q))
        return NULL;
    const unsigned orders = (op == OP_AND ? p & q : op == OP_OR ? p | q : p ^ q) & 7U;
    if (orders == 0 || orders == 7)
        return emit_bits(rewrite, a->type, orders != 0);
    return rewrite_compare(
        rewrite, pred_with_sign((Pred)(orders | PRED_INTEGER), pred_is_signed(p | q)), x, y);
}

static Value *merge_conditions(Rewrite *rewrite, Op op, Value *a, Value *b)
{
    Value *merged = a->op == OP_ICMP && b->op == OP_ICMP ? merge_orders(rewrite, op, a, b) : NULL;
    if (merged || op == OP_XOR)
        return merged;
    merged = merge_intervals(rewrite, op == OP_AND, a, b);
    return merged ? merged : merge_masked(rewrite, op == OP_AND, a, b);
}

/* Whether `op a, b` is `a`, because `b` is made from it. */
static bool absorbs(Op op, const Value *a, const Value *b)
{
    const bool is_lattice =
        op != OP_XOR && op != OP_ADD && distributes(b->op, op) && distributes(op, b->op);
    return is_lattice && (value_arg(b, 0) == a || value_arg(b, 1) == a);
}

static Value *merge(Rewrite *rewrite, Op op, Value *a, Value *b, bool guarded)
{
    const bool is_idempotent = op == OP_AND || op == OP_OR || op_is_extreme(op);
    if (value_is_constant(a) && value_is_constant(b) && !guarded)
        return rewrite_binary(rewrite, op, 0, a, b);
    if (a == b && (is_idempotent || op == OP_XOR))
        return is_idempotent ? a : constant_zero(rewrite->context, a->type);
    if (op_is_bitwise(op) && (shape_not(a) == b || shape_not(b) == a))
        return emit_bits(rewrite, a->type, op == OP_AND ? 0 : ~(Bits)0);
    if (absorbs(op, a, b))
        return a;
    if (absorbs(op, b, a) && !guarded)
        return b;
    Value *merged =
        type_is_bool(a->type) && op_is_bitwise(op) ? merge_conditions(rewrite, op, a, b) : NULL;
    return merged || guarded || a->op != b->op || !value_is_inst(a) ? merged
                                                                    : factor(rewrite, op, a, b);
}

/* ---- Rebuilding */

static Value *emit_chain(Rewrite *rewrite, const Chain *chain, unsigned first, unsigned second,
                         Value *merged)
{
    Value *total = NULL;
    for (unsigned i = 0; i < chain->count; i++) {
        Value *operand = i == first ? merged : chain->operands[i];
        if (i != second)
            total = total
                        ? emit_junction(rewrite, chain->op, total, operand, chain->guarded >> i & 1)
                        : operand;
    }
    return total;
}

/* An or of differences is zero where each pair is equal. */
static bool split_equality(Rewrite *rewrite, Value *root)
{
    Chain chain = {.op = OP_OR, .room = MAX_LINKS - 1};
    flatten(&chain, value_arg(root, 0), false, false);
    Value *all = NULL;
    for (unsigned i = 0; i < chain.count; i++) {
        Value *difference = chain.operands[i];
        if (difference->op != OP_XOR && difference->op != OP_SUB)
            return false;
        Value *test =
            rewrite_compare(rewrite, root->pred, value_arg(rewrite_see(rewrite, difference), 0),
                            value_arg(difference, 1));
        all = all ? rewrite_binary(rewrite, root->pred == PRED_EQ ? OP_AND : OP_OR, 0, all, test)
                  : test;
    }
    return commit_if_smaller(rewrite, "split-equality", all);
}

bool combine_chain(Rewrite *rewrite, Value *root)
{
    if (root->op == OP_ICMP)
        return pred_is_equality(root->pred) && value_arg(root, 0)->op == OP_OR &&
               value_is_zero(value_arg(root, 1)) && split_equality(rewrite, root);
    Junction link;
    Chain chain = {.op = link_of(root, &link), .room = MAX_LINKS - 1};
    if (chain.op == OP_ARG)
        return false;
    flatten(&chain, root, false, true);
    for (unsigned second = chain.count; second-- > 1;) {
        for (unsigned first = second; first-- > 0;) {
            Value *a = chain.operands[first], *b = chain.operands[second];
            Value *merged = merge(rewrite, chain.op, a, b, chain.guarded != 0);
            if (!merged)
                continue;
            rewrite_see(rewrite, a);
            rewrite_see(rewrite, b);
            if (commit_if_smaller(rewrite, "reassociate",
                                  emit_chain(rewrite, &chain, first, second, merged)))
                return true;
        }
    }
    return false;
}
