/* Demanded bits: simplifies the operands of the root, given that only some of their bits matter.
 *
 * One thing changes at a time. A value with other users may be bypassed but not rebuilt. Whatever
 * stands between the change and the root is rebuilt without its flags, which spoke of the old bits.
 */
#include "combine/integer/combines.h"

enum { MAX_DEPTH = 5 };

static Value *simplify(Rewrite *rewrite, Value *value, Bits demanded, unsigned depth);

static Bits known_zeros(Rewrite *rewrite, Value *value)
{
    return analysis_facts(rewrite, value)->zeros;
}

/* The bits that carries reach: all up to the highest. */
static Bits with_lower(Bits bits)
{
    return bits_mask(bits_length(bits));
}

/* Whether `b` leaves the demanded bits of `op a, b` as they are in `a`. */
static bool is_neutral(Rewrite *rewrite, Op op, Value *a, Value *b, Bits demanded)
{
    if (op == OP_XOR || op == OP_ADD || op == OP_SUB)
        return analysis_has_bits(rewrite, b, op == OP_XOR ? demanded : with_lower(demanded), 0);
    const Facts *of_a = analysis_facts(rewrite, a), *of_b = analysis_facts(rewrite, b);
    const Bits passed = demanded & (op == OP_AND ? of_b->ones : of_b->zeros);
    const Bits rest = demanded & ~passed;
    if (rest & ~(op == OP_AND ? of_a->zeros : of_a->ones))
        return false;
    return op == OP_AND
               ? analysis_has_bits(rewrite, b, 0, passed) && analysis_has_bits(rewrite, a, rest, 0)
               : analysis_has_bits(rewrite, b, passed, 0) && analysis_has_bits(rewrite, a, 0, rest);
}

/* An existing value with the same demanded bits, or NULL. */
static Value *bypass(Rewrite *rewrite, Value *value, Bits demanded)
{
    const Op op = value->op;
    Bits count, inner;
    if (op_is_bitwise(op) || op == OP_ADD || op == OP_SUB) {
        Value *a = value_arg(value, 0), *b = value_arg(value, 1);
        if (is_neutral(rewrite, op, a, b, demanded))
            return a;
        return op != OP_SUB && is_neutral(rewrite, op, b, a, demanded) ? b : NULL;
    }
    const unsigned width = value->type->width;
    if (op == OP_ASHR && demanded == bits_sign(width))
        return value_arg(value, 0);
    if (op == OP_ABS && demanded == 1)
        return value_arg(value, 0);
    if (op == OP_UMAX && shape_constant(value_arg(value, 1), &inner) &&
        !(demanded & with_lower(inner)))
        return value_arg(value, 0);
    if (op == OP_UMIN && shape_constant(value_arg(value, 1), &inner) &&
        !(demanded & with_lower(~inner & bits_mask(width))))
        return value_arg(value, 0);
    if ((op != OP_SHL && op != OP_LSHR && op != OP_ASHR) ||
        !shape_constant(value_arg(value, 1), &count) || count >= width)
        return NULL;
    Value *shift = value_arg(value, 0);
    const bool undoes =
        op == OP_SHL ? shift->op == OP_LSHR || shift->op == OP_ASHR : shift->op == OP_SHL;
    const Bits lost = op == OP_SHL ? bits_mask(count) : bits_high(width, count);
    if (undoes && value_arg(shift, 1) == value_arg(value, 1) && !(demanded & lost))
        return value_arg(rewrite_see(rewrite, shift), 0);
    const Bits copies = bits_high(width, analysis_facts(rewrite, shift)->sign_copies);
    if (op == OP_ASHR && !(demanded & ~copies) &&
        analysis_has_sign_bits(rewrite, shift, width - bits_trailing_zeros(demanded, width)))
        return shift;
    return NULL;
}

/* The value with one operand simplified under its own demand, or NULL. */
static Value *through(Rewrite *rewrite, Value *value, unsigned index, Bits demanded, unsigned depth)
{
    Value *operand = value_arg(value, index);
    const Bits mask = bits_mask(operand->type->width);
    if (!facts_width(operand->type) || (demanded & mask) == mask)
        return NULL;
    Value *simpler = simplify(rewrite, operand, demanded & mask, depth - 1);
    if (!simpler)
        return NULL;
    Value *args[3];
    for (unsigned i = 0; i < value->arg_count; i++)
        args[i] = i == index ? simpler : value_arg(value, i);
    return rewrite_rebuild(rewrite, value, 0, args);
}

/* The value with the undemanded bits of its constant cleared, or NULL. */
static Value *with_less_constant(Rewrite *rewrite, Value *value, Bits demanded)
{
    Bits bits;
    if (!shape_constant(value_arg(value, 1), &bits) || !(bits & ~demanded))
        return NULL;
    if (value->op == OP_XOR && !(demanded & ~bits))
        return shape_not(value) ? NULL : rewrite_not(rewrite, value_arg(value, 0));
    return emit_with_bits(rewrite, value->op, value_arg(value, 0), bits & demanded);
}

static Value *simplify_bitwise(Rewrite *rewrite, Value *value, Bits demanded, unsigned depth)
{
    const Op op = value->op;
    for (unsigned i = 0; i < 2; i++) {
        Value *other = value_arg(value, !i);
        const Facts *facts = analysis_facts(rewrite, other);
        const Bits decided =
            op == OP_XOR ? 0 : demanded & (op == OP_AND ? facts->zeros : facts->ones);
        Value *simpler = through(rewrite, value, i, demanded & ~decided, depth);
        if (simpler) {
            analysis_has_bits(rewrite, other, op == OP_AND ? decided : 0,
                              op == OP_OR ? decided : 0);
            return simpler;
        }
    }
    return with_less_constant(rewrite, value, demanded);
}

static Value *simplify_arithmetic(Rewrite *rewrite, Value *value, Bits demanded, unsigned depth)
{
    const unsigned width = value->type->width;
    Value *a = value_arg(value, 0), *b = value_arg(value, 1);
    Bits bits, reach = with_lower(demanded);
    if (value->op == OP_MUL && shape_constant(b, &bits) && bits)
        reach >>= bits_trailing_zeros(bits, width);
    Value *simpler = through(rewrite, value, 0, reach, depth);
    if (simpler || (simpler = through(rewrite, value, 1, with_lower(demanded), depth)))
        return simpler;
    if (demanded == 1 && shape_negation(value))
        return b;
    /* No carry leaves the highest demanded bit, so adding that alone is flipping it. */
    if (value->op == OP_ADD && shape_constant(b, &bits) && bits_length(demanded) < width &&
        (bits & reach) == reach / 2 + 1)
        return emit_with_bits(rewrite, OP_XOR, a, bits & reach);
    return NULL;
}

static Value *simplify_shift(Rewrite *rewrite, Value *value, Bits demanded, unsigned depth)
{
    const unsigned width = value->type->width;
    Value *a = value_arg(value, 0), *amount = value_arg(value, 1);
    Bits count;
    if (!shape_constant(amount, &count)) {
        const Bits higher = ~bits_mask(bits_trailing_zeros(demanded, width));
        return through(rewrite, value, 0, value->op == OP_SHL ? with_lower(demanded) : higher,
                       depth);
    }
    if (count >= width)
        return NULL;
    if (value->op == OP_SHL)
        return through(rewrite, value, 0, demanded >> count, depth);
    const bool wants_sign = value->op == OP_ASHR && (demanded & bits_high(width, count));
    if (value->op == OP_ASHR && !wants_sign)
        return rewrite_binary(rewrite, OP_LSHR, value->flags, a, amount);
    /* An exact shift tells of the low bits, which is worth more than ignoring them. */
    const Bits low = value->flags & FLAG_EXACT ? bits_mask(count) : 0;
    return through(rewrite, value, 0, demanded << count | low | (wants_sign ? bits_sign(width) : 0),
                   depth);
}

static Value *simplify_extension(Rewrite *rewrite, Value *value, Bits demanded, unsigned depth)
{
    Value *a = value_arg(value, 0);
    const bool wants_sign = value->op == OP_SEXT && demanded >> a->type->width;
    if (value->op == OP_SEXT && !wants_sign)
        return rewrite_resize(rewrite, OP_ZEXT, a, value->type);
    return through(rewrite, value, 0, demanded | (wants_sign ? bits_sign(a->type->width) : 0),
                   depth);
}

static Value *simplify_funnel(Rewrite *rewrite, Value *value, Bits demanded, unsigned depth)
{
    const unsigned width = value->type->width;
    Value *high = value_arg(value, 0), *low = value_arg(value, 1);
    Bits amount;
    if (!shape_constant(value_arg(value, 2), &amount))
        return bits_is_pow2(width) && width > 1 ? through(rewrite, value, 2, width - 1, depth)
                                                : NULL;
    if (!(amount %= width))
        return NULL;
    const unsigned left = value->op == OP_FSHL ? amount : width - amount;
    const Bits of_high = demanded >> left, of_low = demanded << (width - left) & bits_mask(width);
    if (!(of_low & ~known_zeros(rewrite, low)) && analysis_has_bits(rewrite, low, of_low, 0))
        return emit_with_bits(rewrite, OP_SHL, high, left);
    if (!(of_high & ~known_zeros(rewrite, high)) && analysis_has_bits(rewrite, high, of_high, 0))
        return emit_with_bits(rewrite, OP_LSHR, low, width - left);
    Value *simpler = through(rewrite, value, 0, of_high, depth);
    return simpler ? simpler : through(rewrite, value, 1, of_low, depth);
}

/* The bits of the first operand that a compare with a constant looks at. */
static Bits compared_bits(const Value *compare)
{
    const unsigned width = value_arg(compare, 0)->type->width;
    Bits bound;
    if (!shape_constant(value_arg(compare, 1), &bound))
        return ~(Bits)0;
    const Range range = range_of_compare(compare->pred, width, bound);
    const unsigned ignored = bits_trailing_zeros(range.low | (range.span + 1), width);
    return ignored < width ? ~bits_mask(ignored) : ~(Bits)0;
}

static Value *rebuild(Rewrite *rewrite, Value *value, Bits demanded, unsigned depth)
{
    const unsigned width = value->type->width;
    Value *simpler;
    Bits bits;
    switch (value->op) {
    case OP_AND:
    case OP_OR:
    case OP_XOR: return simplify_bitwise(rewrite, value, demanded, depth);
    case OP_ADD:
    case OP_SUB:
    case OP_MUL: return simplify_arithmetic(rewrite, value, demanded, depth);
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR: return simplify_shift(rewrite, value, demanded, depth);
    case OP_ZEXT:
    case OP_SEXT: return simplify_extension(rewrite, value, demanded, depth);
    case OP_TRUNC: return through(rewrite, value, 0, demanded, depth);
    case OP_FSHL:
    case OP_FSHR: return simplify_funnel(rewrite, value, demanded, depth);
    case OP_BSWAP: return through(rewrite, value, 0, bits_reverse(demanded, width, 8), depth);
    case OP_BITREVERSE: return through(rewrite, value, 0, bits_reverse(demanded, width, 1), depth);
    case OP_ICMP: return through(rewrite, value, 0, compared_bits(value), depth);
    case OP_SELECT:
        simpler = through(rewrite, value, 1, demanded, depth);
        return simpler ? simpler : through(rewrite, value, 2, demanded, depth);
    case OP_UDIV:
        if (!shape_constant(value_arg(value, 1), &bits) || !bits || value->flags)
            return NULL;
        return through(rewrite, value, 0, ~bits_mask(bits_trailing_zeros(bits, width)), depth);
    case OP_SREM:
        if (!shape_constant(value_arg(value, 1), &bits) || !bits_is_pow2(bits))
            return NULL;
        return demanded < bits ? value_arg(value, 0) : NULL;
    default: return NULL;
    }
}

static Value *simplify(Rewrite *rewrite, Value *value, Bits demanded, unsigned depth)
{
    if (!value_is_inst(value) || !op_has(value->op, TRAIT_LANEWISE))
        return NULL;
    const Facts *facts = analysis_facts(rewrite, value);
    if (!(demanded & ~facts_known(facts))) {
        analysis_has_bits(rewrite, value, facts->zeros & demanded, facts->ones & demanded);
        return emit_bits(rewrite, value->type, facts->ones & demanded);
    }
    Value *simpler = bypass(rewrite, value, demanded);
    if (!simpler && depth && value->use_count == 1)
        simpler = rebuild(rewrite, value, demanded, depth);
    if (simpler)
        rewrite_see(rewrite, value);
    return simpler;
}

bool combine_demanded(Rewrite *rewrite, Value *root)
{
    const Bits all = bits_mask(root->type->width);
    Value *simpler = bypass(rewrite, root, all);
    if (!simpler)
        simpler = rebuild(rewrite, root, all, MAX_DEPTH);
    return simpler && rewrite_commit_root(rewrite, "demanded-bits", simpler);
}
