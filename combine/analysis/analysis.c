/* The queries that the facts of one or two values answer. */
#include "combine/analysis/shape.h"
#include "combine/analysis/state.h"

const Facts *analysis_facts(Rewrite *rewrite, Value *value)
{
    return &node_of(rewrite, value)->facts;
}

static bool claim_implied(const Facts *a, const Facts *b, const void *need)
{
    (void)b;
    return facts_imply(a, need);
}

bool analysis_proves(Rewrite *rewrite, Value *value, const Facts *need)
{
    if (!facts_width(value->type))
        return false;
    Node *node = node_of(rewrite, value);
    return node_proves(rewrite, node, node, claim_implied, need);
}

static Facts nothing_of(const Value *value)
{
    return facts_unknown(facts_width(value->type));
}

bool analysis_has_bits(Rewrite *rewrite, Value *value, Bits zeros, Bits ones)
{
    Facts need = nothing_of(value);
    need.zeros = zeros;
    need.ones = ones;
    return analysis_proves(rewrite, value, &need);
}

bool analysis_bits_are_zero(Rewrite *rewrite, Value *value, Wide mask)
{
    return analysis_has_bits(rewrite, value, bits_of_wide(mask), 0);
}

bool analysis_bits_are_one(Rewrite *rewrite, Value *value, Wide mask)
{
    return analysis_has_bits(rewrite, value, 0, bits_of_wide(mask));
}

bool analysis_is_nonnegative(Rewrite *rewrite, Value *value)
{
    if (analysis_has_bits(rewrite, value, bits_sign(facts_width(value->type)), 0))
        return true;
    return value->op == OP_SUB && (value->flags & FLAG_NSW) &&
           premises_order(rewrite, PRED_SGE, value_arg(value, 0), value_arg(value, 1)) &&
           rewrite_see(rewrite, value);
}

bool analysis_is_negative(Rewrite *rewrite, Value *value)
{
    return analysis_has_bits(rewrite, value, 0, bits_sign(facts_width(value->type)));
}

bool analysis_has_sign_bits(Rewrite *rewrite, Value *value, unsigned count)
{
    Facts need = nothing_of(value);
    need.sign_copies = count;
    return analysis_proves(rewrite, value, &need);
}

bool analysis_in_range(Rewrite *rewrite, Value *value, Range range)
{
    return analysis_proves(rewrite, value, &(Facts){.range = range});
}

bool analysis_is_nonzero(Rewrite *rewrite, Value *value)
{
    Facts need = nothing_of(value);
    need.nonzero = true;
    if (analysis_proves(rewrite, value, &need))
        return true;
    return (value->op == OP_SUB || value->op == OP_XOR) &&
           premises_order(rewrite, PRED_NE, value_arg(value, 0), value_arg(value, 1)) &&
           rewrite_see(rewrite, value);
}

bool analysis_is_pow2(Rewrite *rewrite, Value *value, bool or_zero)
{
    Facts need = nothing_of(value);
    need.single_bit = true;
    need.nonzero = !or_zero;
    return analysis_proves(rewrite, value, &need);
}

bool analysis_is_never(Rewrite *rewrite, Value *value, unsigned classes)
{
    Facts need = nothing_of(value);
    need.never = classes;
    return analysis_proves(rewrite, value, &need);
}

static bool claim_disjoint(const Facts *a, const Facts *b, const void *detail)
{
    (void)detail;
    return (a->zeros | b->zeros) == bits_mask(a->range.width);
}

/* The values that `value` has no more bits than: itself, and the operands of an and. */
static unsigned list_masks(Value *value, Value *masks[3])
{
    masks[0] = value;
    if (value->op != OP_AND)
        return 1;
    masks[1] = value_arg(value, 0);
    masks[2] = value_arg(value, 1);
    return 3;
}

/* Whether `a` lies within some mask and `b` within its complement. */
static bool have_opposite_masks(Rewrite *rewrite, Value *a, Value *b)
{
    Value *of_a[3], *of_b[3];
    const unsigned a_count = list_masks(a, of_a), b_count = list_masks(b, of_b);
    for (unsigned i = 0; i < a_count; i++) {
        for (unsigned j = 0; j < b_count; j++) {
            if (shape_not(of_b[j]) != of_a[i] || !analysis_not_undef(rewrite, of_a[i]))
                continue;
            if (i)
                rewrite_see(rewrite, a);
            rewrite_see(rewrite, b);
            rewrite_see(rewrite, of_b[j]);
            return true;
        }
    }
    return false;
}

bool analysis_are_disjoint(Rewrite *rewrite, Value *a, Value *b)
{
    return (facts_width(a->type) &&
            node_proves(rewrite, node_of(rewrite, a), node_of(rewrite, b), claim_disjoint, NULL)) ||
           have_opposite_masks(rewrite, a, b) || have_opposite_masks(rewrite, b, a);
}

typedef struct {
    Op op;
    bool is_signed;
    Answer wraps;
} Overflow;

static bool claim_overflow(const Facts *a, const Facts *b, const void *detail)
{
    const Overflow *claim = detail;
    return facts_overflow(claim->op, claim->is_signed, a, b) == claim->wraps;
}

static bool proves_overflow(Rewrite *rewrite, Overflow claim, Value *a, Value *b)
{
    if (!facts_width(a->type))
        return false;
    Node *left = node_of(rewrite, a);
    if (node_proves(rewrite, left, node_of(rewrite, b), claim_overflow, &claim))
        return true;
    return claim.op == OP_SUB && !claim.is_signed &&
           premises_order(rewrite, claim.wraps == ANSWER_TRUE ? PRED_ULT : PRED_UGE, a, b);
}

bool analysis_never_overflows(Rewrite *rewrite, Op op, bool is_signed, Value *a, Value *b)
{
    return proves_overflow(rewrite, (Overflow){op, is_signed, ANSWER_FALSE}, a, b);
}

bool analysis_always_overflows(Rewrite *rewrite, Op op, bool is_signed, Value *a, Value *b)
{
    return proves_overflow(rewrite, (Overflow){op, is_signed, ANSWER_TRUE}, a, b);
}
