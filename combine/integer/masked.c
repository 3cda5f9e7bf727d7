/* Masked compares: conditions of the form (x & mask) == bits, or their negation. Sign tests, tests
 * against a power of two and truncations to i1 are among them, and shifts, casts and further masks
 * of x only change the two constants. */
#include "combine/integer/combines.h"

enum { MAX_PEELED = 4 };

typedef struct {
    Value *value;
    Bits mask, bits;
    bool equal;
} Masked;

static bool masked_of(const Value *condition, Masked *test)
{
    if (condition->op != OP_ICMP && condition->op != OP_TRUNC)
        return false;
    Value *value = value_arg(condition, 0);
    const unsigned width = value->type->width;
    Bits bound;
    *test = (Masked){value, 1, 1, true};
    if (condition->op == OP_TRUNC)
        return width <= BITS_MAX_WIDTH;
    if (!shape_constant(value_arg(condition, 1), &bound))
        return false;
    Range range = range_of_compare(condition->pred, width, bound);
    for (int equal = 1; equal >= 0 && !range.empty; equal--, range = range_complement(range)) {
        if (bits_is_pow2(range.span + 1) && !(range.low & range.span) && !range_is_full(range)) {
            *test = (Masked){value, bits_mask(width) & ~range.span, range.low, equal};
            return true;
        }
    }
    return false;
}

/* Restates the test about the operand of its value. False if that cannot be done. */
static bool peel(Masked *test)
{
    const Value *value = test->value;
    const Op op = value->op;
    if (op != OP_TRUNC && op != OP_ZEXT && op != OP_BSWAP && op_info(op)->form != FORM_INT2)
        return false;
    Value *operand = value_arg(value, 0);
    const unsigned width = operand->type->width;
    const Bits all = bits_mask(width), mask = test->mask, bits = test->bits;
    Bits c = 0;
    if (width > BITS_MAX_WIDTH ||
        (value->arg_count == 2 && !shape_constant(value_arg(value, 1), &c)))
        return false;
    const bool shifts_right = (op == OP_LSHR || op == OP_ASHR) && c < width;
    Masked inner = {operand, mask, bits, test->equal};
    if (op == OP_AND && !(bits & ~c)) {
        inner.mask &= c;
    } else if (op == OP_OR && !(mask & c & ~bits)) {
        inner.mask &= ~c;
    } else if (op == OP_XOR) {
        inner.bits ^= c;
    } else if (op == OP_ADD && !(mask & (mask + 1))) {
        inner.bits -= c;
    } else if (op == OP_SHL && c < width && !(bits & bits_mask(c))) {
        inner = (Masked){operand, mask >> c, bits >> c, test->equal};
    } else if (shifts_right && !((op == OP_LSHR ? bits : mask) & bits_high(width, c))) {
        inner = (Masked){operand, mask << c & all, bits << c, test->equal};
    } else if (op == OP_BSWAP) {
        inner = (Masked){operand, bits_reverse(mask, width, 8), bits_reverse(bits, width, 8),
                         test->equal};
    } else if (op == OP_TRUNC || (op == OP_ZEXT && !(bits & ~all))) {
        inner.mask &= all;
    } else {
        return false;
    }
    inner.bits &= inner.mask;
    *test = inner;
    return true;
}

static Value *emit_masked(Rewrite *rewrite, Masked test)
{
    const unsigned width = test.value->type->width;
    const Bits ignored = bits_mask(width) & ~test.mask;
    if (!(ignored & (ignored + 1))) {
        const Range range = range_between(width, test.bits, test.bits + ignored);
        if (range_is_full(range) || !range_to_compare(range).offset)
            return emit_range_test(rewrite, test.value,
                                   test.equal ? range : range_complement(range));
    }
    if (bits_is_pow2(test.mask) && test.bits)
        test = (Masked){test.value, test.mask, 0, !test.equal};
    return rewrite_compare(rewrite, test.equal ? PRED_EQ : PRED_NE,
                           emit_with_bits(rewrite, OP_AND, test.value, test.mask),
                           emit_bits(rewrite, test.value->type, test.bits));
}

/* The same test about ever deeper values. */
static unsigned list_forms(const Value *condition, Masked forms[MAX_PEELED + 1])
{
    if (!masked_of(condition, &forms[0]))
        return 0;
    unsigned count = 1;
    for (Masked test = forms[0]; count <= MAX_PEELED && peel(&test);)
        forms[count++] = test;
    return count;
}

static void see_peeled(Rewrite *rewrite, const Masked *forms, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        rewrite_see(rewrite, forms[i].value);
}

bool combine_masked_compare(Rewrite *rewrite, Value *root)
{
    Masked forms[MAX_PEELED + 1];
    if (!type_is_bool(root->type))
        return false;
    for (unsigned i = list_forms(root, forms); i-- > 1;) {
        see_peeled(rewrite, forms, i);
        /* Going past a shared shift frees it once its other tests have followed. */
        const bool passes_shift = i > 1 && op_has(forms[i - 1].value->op, TRAIT_SHIFTS);
        if ((passes_shift ? commit_unless_larger : commit_if_smaller)(
                rewrite, "masked-compare", emit_masked(rewrite, forms[i])))
            return true;
    }
    return false;
}

/* That one bit differs from a constant is that it equals the other. */
static Masked as_equality(Masked test)
{
    if (test.equal || !bits_is_pow2(test.mask))
        return test;
    return (Masked){test.value, test.mask, test.bits ^ test.mask, true};
}

/* One test for both, about one value. False if there is none. */
static bool conjoin(Masked a, Masked b, Masked *both)
{
    if (b.equal && !a.equal)
        return conjoin(b, a, both);
    const Bits conflict = (a.bits ^ b.bits) & a.mask & b.mask, extra = b.mask & ~a.mask;
    const Masked never = {a.value, 0, 0, false};
    if (b.equal) {
        *both = conflict ? never : (Masked){a.value, a.mask | b.mask, a.bits | b.bits, true};
        return true;
    }
    if (a.equal) {
        *both = conflict ? a
                : !extra ? never
                         : (Masked){a.value, a.mask | extra, a.bits | (extra & ~b.bits), true};
        return conflict || !(extra & (extra - 1));
    }
    if (a.mask == b.mask && bits_is_pow2(conflict)) {
        *both = (Masked){a.value, a.mask & ~conflict, a.bits & ~conflict, false};
        return true;
    }
    *both = extra ? a : b;
    return !conflict && !(extra && (a.mask & ~b.mask));
}

Value *merge_masked(Rewrite *rewrite, bool is_and, Value *a, Value *b)
{
    Masked of_a[MAX_PEELED + 1], of_b[MAX_PEELED + 1], both;
    const unsigned a_count = list_forms(a, of_a), b_count = a_count ? list_forms(b, of_b) : 0;
    for (unsigned i = a_count; i-- > 0;) {
        for (unsigned k = b_count; k-- > 0;) {
            Masked left = of_a[i], right = of_b[k];
            left.equal ^= !is_and;
            right.equal ^= !is_and;
            if (left.value != right.value || !conjoin(as_equality(left), as_equality(right), &both))
                continue;
            both.equal ^= !is_and;
            see_peeled(rewrite, of_a, i);
            see_peeled(rewrite, of_b, k);
            return emit_masked(rewrite, both);
        }
    }
    return NULL;
}
