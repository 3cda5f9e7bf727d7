/* Sums of terms. A tree of add, sub, not, and mul or shl by constants is flattened to a constant
 * plus multiples of distinct values, and rebuilt if that is shorter. So is an equation of two such
 * trees. The result reads each term once, so it is right for undef too. */
#include "combine/integer/combines.h"

enum { MAX_TERMS = 8, MAX_EXPANDED = 12 };

typedef struct {
    Value *value;
    Bits factor;
} Addend;

typedef struct {
    Addend terms[MAX_TERMS + MAX_EXPANDED];
    Value *expanded[MAX_EXPANDED];
    Bits constant, mask;
    unsigned term_count, expanded_count;
    bool through_shared; /* whether values with other users are expanded too */
    bool met_shared, repeats;
} Sum;

static bool is_linear(const Value *value)
{
    Bits bits;
    if (value->op == OP_MUL || value->op == OP_SHL)
        return shape_constant(value_arg(value, 1), &bits) &&
               (value->op == OP_MUL || bits < value->type->width);
    return value->op == OP_ADD || value->op == OP_SUB || (value->flags & FLAG_DISJOINT) ||
           shape_not(value);
}

static void add_term(Sum *sum, Value *value, Bits factor)
{
    unsigned i = 0;
    while (i < sum->term_count && sum->terms[i].value != value)
        i++;
    if (i == sum->term_count)
        sum->terms[sum->term_count++] = (Addend){value, 0};
    else
        sum->repeats = true;
    sum->terms[i].factor = (sum->terms[i].factor + factor) & sum->mask;
}

static void flatten(Sum *sum, Value *value, Bits factor, bool is_root)
{
    Bits bits = 0;
    if (shape_constant(value, &bits)) {
        sum->constant = (sum->constant + factor * bits) & sum->mask;
        return;
    }
    const bool is_open = is_linear(value) && sum->expanded_count < MAX_EXPANDED;
    const bool is_shared = is_open && !is_root && value->use_count > 1;
    sum->met_shared |= is_shared;
    if (!is_open || (is_shared && !sum->through_shared)) {
        add_term(sum, value, factor);
        return;
    }
    sum->expanded[sum->expanded_count++] = value;
    Value *a = value_arg(value, 0), *b = value_arg(value, 1);
    if (value->op == OP_MUL || value->op == OP_SHL) {
        shape_constant(b, &bits);
        flatten(sum, a, value->op == OP_MUL ? factor * bits : factor << bits, false);
    } else {
        flatten(sum, a, value->op == OP_XOR ? -factor : factor, false);
        flatten(sum, b, value->op == OP_SUB ? -factor : factor, false);
    }
}

static Value *emit_multiple(Rewrite *rewrite, Value *value, Bits factor)
{
    if (bits_is_pow2(factor))
        return emit_with_bits(rewrite, OP_SHL, value, bits_length(factor) - 1);
    return emit_with_bits(rewrite, OP_MUL, value, factor);
}

static Value *accumulate(Rewrite *rewrite, Value *total, Value *value)
{
    return total ? rewrite_binary(rewrite, OP_ADD, 0, total, value) : value;
}

/* What is added and what is subtracted; each may be NULL. */
typedef struct {
    Value *plus, *minus;
} Sides;

static Value *emit_difference(Rewrite *rewrite, Sides sides)
{
    return sides.minus ? rewrite_binary(rewrite, OP_SUB, 0, sides.plus, sides.minus) : sides.plus;
}

/* Terms whose factors differ at most in sign are scaled together. */
static Sides emit_terms(Rewrite *rewrite, Sum *sum)
{
    const unsigned width = bits_length(sum->mask);
    Sides all = {0};
    for (unsigned i = 0; i < sum->term_count; i++) {
        const Bits size = bits_abs(sum->terms[i].factor, width);
        Sides group = {0};
        for (unsigned k = i; size && k < sum->term_count; k++) {
            Addend *term = &sum->terms[k];
            if (bits_abs(term->factor, width) != size)
                continue;
            Sides *to = size == 1 ? &all : &group;
            Value **side = term->factor == size ? &to->plus : &to->minus;
            *side = accumulate(rewrite, *side, term->value);
            term->factor = 0;
        }
        if (group.plus)
            all.plus = accumulate(rewrite, all.plus,
                                  emit_multiple(rewrite, emit_difference(rewrite, group), size));
        else if (group.minus && bits_is_pow2(size) && sum->term_count > 1)
            all.minus = accumulate(rewrite, all.minus, emit_multiple(rewrite, group.minus, size));
        else if (group.minus)
            all.plus = accumulate(rewrite, all.plus,
                                  emit_multiple(rewrite, group.minus, -size & sum->mask));
    }
    return all;
}

static Value *emit_sum(Rewrite *rewrite, Sum *sum, const Type *type)
{
    Sides sides = emit_terms(rewrite, sum);
    if (!sides.plus && sides.minus && sum->constant == sum->mask)
        return rewrite_not(rewrite, sides.minus);
    if (sides.plus)
        return emit_with_bits(rewrite, OP_ADD, emit_difference(rewrite, sides), sum->constant);
    sides.plus = emit_bits(rewrite, type, sum->constant);
    return emit_difference(rewrite, sides);
}

/* Divides an equation by the odd factor that all its terms share, if any. */
static void divide_equation(Sum *sum)
{
    const unsigned width = bits_length(sum->mask);
    Bits size = 0;
    for (unsigned i = 0; i < sum->term_count; i++) {
        const Bits own = bits_abs(sum->terms[i].factor, width);
        if (own && size && own != size)
            return;
        size = own ? own : size;
    }
    if (size == 1 || !(size & 1))
        return;
    const Bits inverse = bits_odd_inverse(size);
    for (unsigned i = 0; i < sum->term_count; i++)
        sum->terms[i].factor = sum->terms[i].factor * inverse & sum->mask;
    sum->constant = sum->constant * inverse & sum->mask;
}

static Value *emit_equation(Rewrite *rewrite, Sum *sum, Pred pred, const Type *type)
{
    divide_equation(sum);
    const Sides sides = emit_terms(rewrite, sum);
    if (sides.plus && sides.minus)
        return rewrite_compare(
            rewrite, pred, emit_with_bits(rewrite, OP_ADD, sides.plus, sum->constant), sides.minus);
    Value *only = sides.plus ? sides.plus : sides.minus;
    return rewrite_compare(rewrite, pred, only ? only : constant_zero(rewrite->context, type),
                           emit_bits(rewrite, type, sides.plus ? -sum->constant : sum->constant));
}

/* A sum of n terms takes at least n - 1 instructions, and one more for a constant. */
static bool may_shrink(const Sum *sum, bool is_equation)
{
    int needed = (sum->constant != 0) - 1 - is_equation;
    for (unsigned i = 0; i < sum->term_count; i++)
        needed += sum->terms[i].factor != 0;
    return needed < (int)sum->expanded_count &&
           (sum->repeats || sum->expanded_count > !is_equation);
}

static bool rebuild(Rewrite *rewrite, Value *root, Sum *sum)
{
    const bool is_equation = root->op == OP_ICMP;
    const Type *type = value_arg(root, 0)->type;
    sum->mask = bits_mask(type->width);
    sum->constant = sum->term_count = sum->expanded_count = 0;
    sum->repeats = sum->met_shared = false;
    if (is_equation) {
        flatten(sum, value_arg(root, 0), 1, false);
        flatten(sum, value_arg(root, 1), sum->mask, false);
    } else {
        flatten(sum, root, 1, true);
    }
    if (!may_shrink(sum, is_equation) || (sum->through_shared && !sum->repeats))
        return false;
    for (unsigned i = 0; i < sum->expanded_count; i++)
        rewrite_see(rewrite, sum->expanded[i]);
    if (is_equation)
        return commit_if_smaller(rewrite, "linear-equation",
                                 emit_equation(rewrite, sum, root->pred, type));
    return commit_if_smaller(rewrite, "linear-sum", emit_sum(rewrite, sum, type));
}

bool combine_linear(Rewrite *rewrite, Value *root)
{
    if (!(is_linear(root) || (root->op == OP_ICMP && pred_is_equality(root->pred))))
        return false;
    if (!is_linear(value_arg(root, 0)) && !is_linear(value_arg(root, 1)))
        return false;
    const unsigned width = facts_width(value_arg(root, 0)->type);
    Sum sum;
    sum.through_shared = false;
    if (width < 2 || rebuild(rewrite, root, &sum))
        return width >= 2;
    sum.through_shared = true;
    return sum.met_shared && rebuild(rewrite, root, &sum);
}
