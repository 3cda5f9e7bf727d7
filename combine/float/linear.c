/* Collects like terms, folds constants and takes out common factors where every operation has
 * reassoc, and every sum nsz. Whether those flags license the result is for the verifier to say, so
 * this is a guess. */
#include "combine/float/combines.h"

enum { MAX_TERMS = 8, MAX_OPERATIONS = 16, MAX_STEPS = 48 };

typedef struct {
    Value *value; /* NULL for the constant term */
    Wide factor;
} Addend;

typedef struct {
    Rewrite *rewrite;
    IeeeFormat format;
    bool only_dying;
    Wide one;
    Addend terms[MAX_TERMS];
    unsigned count, operations, steps;
    Flags flags; /* common to the operations */
} Sum;

static Wide compute(const Sum *sum, IeeeBinary op, Wide a, Wide b)
{
    return ieee_binary(sum->rewrite->arena, sum->format, op, a, b);
}

static bool is_in(const Sum *sum, Wide bits, unsigned classes)
{
    return ieee_class(sum->format, bits) & classes;
}

static bool add_term(Sum *sum, Value *value, Wide factor)
{
    if (!is_in(sum, factor, value ? CLASS_NORMAL : CLASS_NORMAL | CLASS_ZERO))
        return false;
    for (unsigned i = 0; i < sum->count; i++) {
        Addend *term = &sum->terms[i];
        if (term->value == value) {
            term->factor = compute(sum, IEEE_ADD, term->factor, factor);
            return is_in(sum, term->factor, CLASS_NORMAL | CLASS_ZERO);
        }
    }
    if (sum->count == MAX_TERMS)
        return false;
    sum->terms[sum->count++] = (Addend){value, factor};
    return true;
}

static bool is_linear(const Sum *sum, const Value *value)
{
    const Value *root = sum->rewrite->root;
    if (sum->operations == MAX_OPERATIONS || sum->steps > MAX_STEPS ||
        (sum->only_dying && value != root && !value_only_user(value)))
        return false;
    if (value->op == OP_FNEG)
        return true;
    if (!(value->flags & FLAG_REASSOC))
        return false;
    if (value->op == OP_FADD || value->op == OP_FSUB)
        return value->flags & root->flags & FLAG_NSZ;
    return (value->op == OP_FMUL || value->op == OP_FDIV) && value_arg(value, 1)->op == OP_CONST;
}

static bool collect(Sum *sum, Value *value, Wide factor)
{
    sum->steps++;
    if (value->op == OP_CONST)
        return add_term(sum, NULL, compute(sum, IEEE_MUL, factor, value->bits));
    if (!is_linear(sum, value))
        return add_term(sum, value, factor);
    const Wide negated = float_negated(sum->rewrite->arena, factor);
    Value *first = value_arg(rewrite_see(sum->rewrite, value), 0);
    if (value->op == OP_FNEG)
        return collect(sum, first, negated);
    Value *second = value_arg(value, 1);
    sum->operations++;
    sum->flags &= value->flags;
    if (value->op == OP_FMUL || value->op == OP_FDIV)
        return collect(
            sum, first,
            compute(sum, value->op == OP_FMUL ? IEEE_MUL : IEEE_DIV, factor, second->bits));
    return collect(sum, first, factor) &&
           collect(sum, second, value->op == OP_FADD ? factor : negated);
}

/* A new intermediate result may overflow, which only the two together rule out. */
static Flags flags_to_keep(Flags flags)
{
    enum { FINITE = FLAG_NNAN | FLAG_NINF };
    return (flags & FINITE) == FINITE ? flags : flags & ~FINITE;
}

static Value *emit_term(const Sum *sum, Value *value, Wide factor)
{
    Rewrite *rewrite = sum->rewrite;
    Value *constant = constant_bits(rewrite->context, rewrite->root->type, factor);
    if (!value || wide_equal(factor, sum->one))
        return value ? value : constant;
    if (wide_equal(factor, float_negated(rewrite->arena, sum->one)))
        return rewrite_emit(rewrite, OP_FNEG, sum->flags, value->type, ARGS(value));
    return rewrite_binary(rewrite, OP_FMUL, sum->flags, value, constant);
}

/* Terms that are added come first, so that the others can be subtracted without a negation. */
static Value *emit_sum(const Sum *sum)
{
    Rewrite *rewrite = sum->rewrite;
    const Wide minus_one = float_negated(rewrite->arena, sum->one);
    Value *result = NULL;
    for (unsigned round = 0; round < 3; round++) {
        for (const Addend *term = sum->terms; term < sum->terms + sum->count; term++) {
            const bool is_subtracted = term->value && wide_equal(term->factor, minus_one);
            if (round != (is_subtracted ? 2U : !term->value) ||
                is_in(sum, term->factor, CLASS_ZERO))
                continue;
            if (!result)
                result = emit_term(sum, term->value, term->factor);
            else if (is_subtracted)
                result = rewrite_binary(rewrite, OP_FSUB, sum->flags, result, term->value);
            else
                result = rewrite_binary(rewrite, OP_FADD, sum->flags, result,
                                        emit_term(sum, term->value, term->factor));
        }
    }
    return result ? result : constant_zero(rewrite->context, rewrite->root->type);
}

bool combine_float_linear(Rewrite *rewrite, Value *root)
{
    if (!(root->flags & FLAG_REASSOC) || !type_is_float(root->type))
        return false;
    for (unsigned only_dying = 0; only_dying < 2; only_dying++) {
        Sum sum = {rewrite, format_of(root), only_dying, .flags = FLAG_FAST};
        sum.one = float_one(rewrite->arena, sum.format);
        const bool is_sum = collect(&sum, root, sum.one) && sum.operations > 1;
        sum.flags = flags_to_keep(sum.flags);
        if (propose_if_smaller(rewrite, "float-linear-sum", is_sum ? emit_sum(&sum) : NULL))
            return true;
    }
    return false;
}

/* a * z + b * z is (a + b) * z, and so with differences and quotients. */
bool combine_float_factor(Rewrite *rewrite, Value *root)
{
    if ((root->op != OP_FADD && root->op != OP_FSUB) || !(root->flags & FLAG_NSZ))
        return false;
    Value *a = value_arg(root, 0), *b = value_arg(root, 1);
    const Flags flags = flags_to_keep(root->flags & a->flags & b->flags);
    if (!(flags & FLAG_REASSOC) || a->op != b->op || (a->op != OP_FMUL && a->op != OP_FDIV))
        return false;
    for (unsigned choice = a->op == OP_FMUL ? 0 : 3; choice < 4; choice++) {
        const unsigned in_a = choice & 1, in_b = choice >> 1;
        if (value_arg(a, in_a) != value_arg(b, in_b))
            continue;
        Value *sum =
            rewrite_binary(rewrite, root->op, flags, value_arg(rewrite_see(rewrite, a), !in_a),
                           value_arg(rewrite_see(rewrite, b), !in_b));
        return propose_if_smaller(rewrite, "float-common-factor",
                                  rewrite_binary(rewrite, a->op, flags, sum, value_arg(a, in_a)));
    }
    return false;
}
