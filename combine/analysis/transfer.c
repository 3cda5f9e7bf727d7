/* The transfer functions of casts, bit counts, permutations of bits and vector operations, and the
 * few that run backwards from a condition. */
#include "combine/analysis/facts.h"

static Facts extended(const Facts *a, unsigned width, bool is_signed)
{
    const unsigned from = a->range.width;
    const Bits low = facts_min(a, is_signed), high = facts_max(a, is_signed);
    Facts result = facts_unknown(width);
    result.nonzero = a->nonzero;
    if (is_signed) {
        result.zeros = bits_sext(a->zeros, from, width);
        result.ones = bits_sext(a->ones, from, width);
        result.range =
            range_between(width, bits_sext(low, from, width), bits_sext(high, from, width));
    } else {
        result.zeros = a->zeros | bits_high(width, width - from);
        result.ones = a->ones;
        result.range = range_between(width, low, high);
        result.single_bit = a->single_bit;
    }
    facts_tighten(&result);
    return result;
}

static Facts truncated(const Facts *a, unsigned width, Flags flags)
{
    const unsigned lost = a->range.width - width;
    const Bits mask = bits_mask(width), half = bits_mask(width - 1);
    Range range = a->range;
    if (flags & FLAG_NUW)
        range = range_intersect(range, range_between(range.width, 0, mask), NULL);
    if (flags & FLAG_NSW)
        range = range_intersect(range, range_between(range.width, ~half, half), NULL);
    if (range.empty)
        return facts_impossible(width);
    Facts result = facts_unknown(width);
    result.zeros = a->zeros & mask;
    result.ones = a->ones & mask;
    if (range.span < mask)
        result.range = range_between(width, range.low, range_high(range));
    result.sign_copies = a->sign_copies > lost ? a->sign_copies - lost : 1;
    result.single_bit = a->single_bit;
    result.nonzero = a->nonzero && ((flags & FLAG_WRAP) || a->sign_copies > lost);
    facts_tighten(&result);
    return result;
}

static Facts absolute(const Facts *a, Flags flags)
{
    const unsigned width = a->range.width;
    const Facts zero = facts_of_bits(width, 0);
    const Facts plus = facts_of_masks(width, bits_sign(width), 0);
    const Facts minus = facts_of_masks(width, 0, bits_sign(width));
    const Facts kept = facts_meet(a, &plus), negative = facts_meet(a, &minus);
    const Facts negated =
        facts_binary(OP_SUB, flags & FLAG_MIN_POISON ? FLAG_NSW : 0, &zero, &negative);
    return facts_join(&kept, &negated);
}

static Facts bit_count(Op op, Flags flags, const Facts *a)
{
    const unsigned width = a->range.width;
    const Bits possible = bits_mask(width) & ~a->zeros;
    const bool nonzero = a->nonzero || (flags & FLAG_ZERO_POISON);
    unsigned least, most;
    if (op == OP_CTPOP) {
        least = a->ones ? bits_count(a->ones) : nonzero;
        most = a->single_bit ? possible != 0 : bits_count(possible);
    } else if (op == OP_CTLZ) {
        const Bits low = facts_min(a, false);
        least = width - bits_length(facts_max(a, false));
        most = width - bits_length(low ? low : nonzero);
    } else {
        least = bits_trailing_zeros(possible, width);
        most = bits_trailing_zeros(a->ones, width);
        if (!a->ones && nonzero && possible)
            most = bits_length(possible) - 1;
    }
    return least > most ? facts_impossible(width)
                        : facts_of_range(range_between(width, least, most));
}

static Facts permuted(const Facts *a, Bits zeros, Bits ones)
{
    Facts result = facts_unknown(a->range.width);
    result.zeros = zeros;
    result.ones = ones;
    result.nonzero = a->nonzero;
    result.single_bit = a->single_bit;
    facts_tighten(&result);
    return result;
}

static Facts reversed(Op op, const Facts *a)
{
    const unsigned width = a->range.width, size = op == OP_BSWAP ? 8 : 1;
    return permuted(a, bits_reverse(a->zeros, width, size), bits_reverse(a->ones, width, size));
}

static Facts funnel_shifted(const Value *inst, const Facts *const *operands)
{
    const Facts *high = operands[0], *low = operands[1], *amount = operands[2];
    const unsigned width = high->range.width;
    if (!facts_is_constant(amount))
        return facts_unknown(width);
    const unsigned count = (unsigned)(amount->ones % width);
    if (!count)
        return inst->op == OP_FSHL ? *high : *low;
    const unsigned left = inst->op == OP_FSHL ? count : width - count;
    return facts_of_masks(width, bits_funnel_left(high->zeros, low->zeros, width, left),
                          bits_funnel_left(high->ones, low->ones, width, left));
}

static Facts three_way(const Value *inst, const Facts *a, const Facts *b)
{
    const unsigned orders = facts_orders(inst->op == OP_SCMP, a, b);
    const int low = orders & ORDER_LESS ? -1 : orders & ORDER_EQUAL ? 0 : 1;
    const int high = orders & ORDER_GREATER ? 1 : orders & ORDER_EQUAL ? 0 : -1;
    return facts_of_range(range_between(inst->type->width, (Bits)low, (Bits)high));
}

static Facts selected(const Facts *const *operands)
{
    if (facts_is_constant(operands[0]))
        return *operands[operands[0]->ones ? 1 : 2];
    return facts_join(operands[1], operands[2]);
}

/* Only the low zeros and being null cross between pointers and integers. */
static Facts address_of(const Facts *a, unsigned width, bool keeps_nonzero)
{
    const unsigned from = a->range.width;
    Facts result = facts_unknown(width);
    result.zeros = bits_mask(bits_trailing_zeros(~a->zeros, from < width ? from : width) % 32);
    result.nonzero = a->nonzero && keeps_nonzero;
    facts_tighten(&result);
    return result;
}

static Facts transfer_own(const Value *inst, const Facts *const *operands)
{
    Facts result = facts_unknown(facts_width(inst->type));
    const bool null_is_special = !type_scalar(inst->type)->address_space;
    if (inst->op == OP_ALLOCA) {
        result.zeros = inst_align(inst) - 1;
        result.nonzero = null_is_special;
    } else if (inst->op == OP_GEP) {
        result.nonzero = operands[0]->nonzero && null_is_special;
    } else if (inst->op == OP_INSERTELEMENT || inst->op == OP_SHUFFLEVECTOR) {
        result = facts_join(operands[0], operands[1]);
    } else if (inst->op == OP_EXTRACTELEMENT || inst->op == OP_VECTOR_REVERSE) {
        result = *operands[0];
    }
    return result;
}

/* Its result is one of its operand's lanes. */
static bool picks_a_lane(Op op)
{
    return op == OP_REDUCE_SMIN || op == OP_REDUCE_SMAX || op == OP_REDUCE_UMIN ||
           op == OP_REDUCE_UMAX;
}

unsigned facts_operand_count(const Value *inst)
{
    const Op op = inst->op;
    const OpForm form = op_info(op)->form;
    unsigned count = op_has(op, TRAIT_DERIVED) ? 0 : form_arity(form);
    if (form == FORM_OWN) {
        if (op == OP_INSERTELEMENT || op == OP_SHUFFLEVECTOR)
            return 2;
        return op == OP_EXTRACTELEMENT || op == OP_VECTOR_REVERSE ||
               (op == OP_GEP && (inst->flags & (FLAG_INBOUNDS | FLAG_NUW)));
    }
    if (op == OP_EXPECT || picks_a_lane(op))
        return facts_width(inst->type) != 0;
    if (form == FORM_FREEZE || form == FORM_REDUCE_INT || form == FORM_REDUCE_FP ||
        form == FORM_REDUCE_FROM)
        return 0;
    if (form == FORM_BITCAST && type_lanes(inst->type) != type_lanes(value_arg(inst, 0)->type))
        return 0;
    for (unsigned i = 0; i < count; i++)
        if (!facts_width(value_arg(inst, i)->type))
            count = 0;
    return count;
}

static Facts transfer_unary(const Value *inst, const Facts *a)
{
    if (inst->op == OP_ABS)
        return absolute(a, inst->flags);
    if (inst->op == OP_BSWAP || inst->op == OP_BITREVERSE)
        return reversed(inst->op, a);
    return bit_count(inst->op, inst->flags, a);
}

static Facts transfer_extension(const Value *inst, const Facts *a)
{
    const unsigned width = inst->type->width;
    if (!(inst->flags & FLAG_NNEG))
        return extended(a, width, inst->op == OP_SEXT);
    const Facts plus = facts_of_masks(a->range.width, bits_sign(a->range.width), 0);
    const Facts both = facts_meet(a, &plus);
    return both.range.empty ? facts_impossible(width) : extended(&both, width, false);
}

Facts facts_transfer(const Value *inst, const Facts *const *operands)
{
    const unsigned width = facts_width(inst->type), count = facts_operand_count(inst);
    const OpForm form = op_info(inst->op)->form;
    if (form == FORM_OWN && (count || inst->op == OP_ALLOCA))
        return transfer_own(inst, operands);
    if (!count)
        return facts_unknown(width);
    for (unsigned i = 0; i < count && form != FORM_SELECT; i++)
        if (operands[i]->range.empty)
            return facts_impossible(width);
    if (type_is_float(inst->type) || type_is_float(value_arg(inst, 0)->type))
        return facts_transfer_float(inst, operands);
    const Facts *a = operands[0];
    switch (form) {
    case FORM_INT1: return transfer_unary(inst, a);
    case FORM_INT2: return count == 1 ? *a : facts_binary(inst->op, inst->flags, a, operands[1]);
    case FORM_INT3: return funnel_shifted(inst, operands);
    case FORM_ICMP:
        if (type_is_ptr(value_arg(inst, 0)->type) && pred_is_signed(inst->pred))
            return facts_unknown(1);
        return facts_of_answer(facts_compare(inst->pred, a, operands[1]));
    case FORM_CMP3: return three_way(inst, a, operands[1]);
    case FORM_SELECT: return selected(operands);
    case FORM_TRUNC: return truncated(a, width, inst->flags);
    case FORM_EXTEND: return transfer_extension(inst, a);
    case FORM_PTR_TO_INT: return address_of(a, width, width >= 64);
    case FORM_INT_TO_PTR:
        return address_of(a, width, a->range.width <= 32 || !(facts_max(a, false) >> 32));
    case FORM_REDUCE_INT:
    case FORM_BITCAST: return *a;
    default: return facts_unknown(width);
    }
}

static Facts reverse_binary(const Value *inst, const Facts *result, Bits constant)
{
    const unsigned width = result->range.width;
    const Bits mask = bits_mask(width), zeros = result->zeros, ones = result->ones;
    const Facts other = facts_of_bits(width, constant);
    if (inst->op == OP_ADD || inst->op == OP_XOR)
        return facts_binary(inst->op == OP_ADD ? OP_SUB : OP_XOR, 0, result, &other);
    Facts operand = facts_unknown(width);
    if (inst->op == OP_AND) {
        operand.zeros = zeros & constant;
        operand.ones = ones | (bits_is_pow2(constant) && result->nonzero ? constant : 0);
        operand.range = range_between(width, facts_min(result, false), mask);
    } else if (inst->op == OP_OR) {
        operand.zeros = zeros;
        operand.ones = ones & ~constant;
        operand.range = range_between(width, 0, facts_max(result, false));
    } else if (inst->op == OP_SHL && constant < width) {
        operand.zeros = zeros >> constant;
        operand.ones = ones >> constant;
    } else if ((inst->op == OP_LSHR || inst->op == OP_ASHR) && constant < width) {
        operand.zeros = zeros << constant & mask;
        operand.ones = ones << constant & mask;
    }
    facts_tighten(&operand);
    return operand;
}

Facts facts_reverse(const Value *inst, const Facts *result)
{
    const unsigned width = facts_width(value_arg(inst, 0)->type);
    if (result->range.empty)
        return facts_impossible(width);
    if (op_info(inst->op)->form == FORM_INT2)
        return reverse_binary(inst, result, bits_of_wide(value_arg(inst, 1)->bits));
    if (inst->op == OP_ZEXT || inst->op == OP_SEXT)
        return truncated(result, width, inst->op == OP_ZEXT ? FLAG_NUW : FLAG_NSW);
    if (inst->op == OP_TRUNC && (inst->flags & FLAG_WRAP))
        return extended(result, width, !(inst->flags & FLAG_NUW));
    Facts operand = facts_unknown(width);
    if (inst->op == OP_TRUNC || inst->op == OP_BITCAST) {
        operand.zeros = result->zeros;
        operand.ones = result->ones;
        operand.nonzero = result->nonzero;
    } else if (inst->op == OP_CTPOP) {
        operand.nonzero = result->nonzero;
        operand.single_bit = facts_max(result, false) <= 1;
    } else if (inst->op == OP_FABS) {
        unsigned classes = ~result->never & CLASS_NAN;
        for (unsigned plus = CLASS_POS_ZERO, minus = CLASS_NEG_ZERO; plus <= CLASS_POS_INF;
             plus <<= 1, minus >>= 1)
            classes |= result->never & plus ? 0 : plus | minus;
        return facts_of_classes(width, classes);
    }
    facts_tighten(&operand);
    return operand;
}
