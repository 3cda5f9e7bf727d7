/* One lane of each integer operation. Operands are defined, and a divisor has been checked. */
#include <stdlib.h>

#include "interp/machine.h"

bool machine_integer_overflows(Machine *m, Op op, Wide a, Wide b, Wide *result)
{
    Arena *arena = m->arena;
    if (op == OP_UADDO || op == OP_SADDO) {
        *result = wide_add(arena, a, b);
        return wide_add_overflows(arena, a, b, op == OP_SADDO);
    }
    if (op == OP_USUBO || op == OP_SSUBO) {
        *result = wide_sub(arena, a, b);
        return wide_sub_overflows(arena, a, b, op == OP_SSUBO);
    }
    *result = wide_mul(arena, a, b);
    return wide_mul_overflows(arena, a, b, op == OP_SMULO);
}

static Lane wrapping(Machine *m, Op unsigned_op, Op signed_op, Flags flags, Wide a, Wide b)
{
    Wide result;
    bool poison = machine_integer_overflows(m, unsigned_op, a, b, &result) && (flags & FLAG_NUW);
    poison |= (flags & FLAG_NSW) && machine_integer_overflows(m, signed_op, a, b, &result);
    return lane_poison_if(poison, result);
}

/* A signed result overflows toward the sign of its first operand. */
static Wide signed_limit(Machine *m, Wide a)
{
    return wide_is_negative(a) ? wide_smin(m->arena, a.width) : wide_smax(m->arena, a.width);
}

static Lane saturating(Machine *m, Op overflow_op, Wide a, Wide b, Wide limit)
{
    Wide result;
    return lane_of(machine_integer_overflows(m, overflow_op, a, b, &result) ? limit : result);
}

static Lane shift(Machine *m, Op op, Flags flags, Wide a, Wide amount)
{
    Arena *arena = m->arena;
    const unsigned count = (unsigned)wide_clamp(amount, a.width);
    if (count == a.width)
        return lane_poison_if(true, a);
    if (op == OP_LSHR || op == OP_ASHR)
        return lane_poison_if((flags & FLAG_EXACT) && wide_trailing_zeros(a) < count,
                              op == OP_LSHR ? wide_lshr(arena, a, count)
                                            : wide_ashr(arena, a, count));
    const bool loses_ones = wide_leading_zeros(a) < count, loses_sign = wide_sign_bits(a) <= count;
    if (op == OP_USHL_SAT && loses_ones)
        return lane_of(wide_all_ones(arena, a.width));
    if (op == OP_SSHL_SAT && loses_sign)
        return lane_of(signed_limit(m, a));
    return lane_poison_if(((flags & FLAG_NUW) && loses_ones) || ((flags & FLAG_NSW) && loses_sign),
                          wide_shl(arena, a, count));
}

static Lane funnel_shift(Machine *m, bool left, const Wide *args)
{
    Arena *arena = m->arena;
    const unsigned width = args[0].width;
    const unsigned count =
        (unsigned)wide_word(wide_urem(arena, args[2], wide_of(arena, width, width)), 0);
    const Wide both = wide_concat(arena, args[0], args[1]);
    return lane_of(wide_extract(arena, both, left ? width - count : count, width));
}

static Lane truncated(Machine *m, Flags flags, Wide a, unsigned width)
{
    const bool poison = ((flags & FLAG_NUW) && wide_active_bits(a) > width) ||
                        ((flags & FLAG_NSW) && wide_sign_bits(a) <= a.width - width);
    return lane_poison_if(poison, wide_zext(m->arena, a, width));
}

static IeeeOrder order_of(Wide a, Wide b, bool is_signed)
{
    if (wide_equal(a, b))
        return ORDER_EQUAL;
    return (is_signed ? wide_slt(a, b) : wide_ult(a, b)) ? ORDER_LESS : ORDER_GREATER;
}

Lane machine_integer_compare(Machine *m, Pred pred, Flags flags, Wide a, Wide b)
{
    const bool holds = pred & order_of(a, b, pred_is_signed(pred));
    return lane_poison_if((flags & FLAG_SAMESIGN) && wide_is_negative(a) != wide_is_negative(b),
                          wide_of(m->arena, 1, holds));
}

static Lane three_way(Machine *m, Wide a, Wide b, bool is_signed, unsigned width)
{
    const IeeeOrder order = order_of(a, b, is_signed);
    return lane_of(
        wide_of_signed(m->arena, width, order == ORDER_LESS ? -1 : order == ORDER_GREATER));
}

static Lane unary_lane(Machine *m, Op op, Flags flags, unsigned width, Wide a)
{
    Arena *arena = m->arena;
    const bool bad_zero = (flags & FLAG_ZERO_POISON) && wide_is_zero(a);
    switch (op) {
    case OP_TRUNC: return truncated(m, flags, a, width);
    case OP_ZEXT:
        return lane_poison_if((flags & FLAG_NNEG) && wide_is_negative(a),
                              wide_zext(arena, a, width));
    case OP_SEXT: return lane_of(wide_sext(arena, a, width));
    case OP_ABS:
        return lane_poison_if((flags & FLAG_MIN_POISON) && wide_is_smin(a), wide_abs(arena, a));
    case OP_CTLZ: return lane_poison_if(bad_zero, wide_of(arena, width, wide_leading_zeros(a)));
    case OP_CTTZ: return lane_poison_if(bad_zero, wide_of(arena, width, wide_trailing_zeros(a)));
    case OP_CTPOP: return lane_of(wide_of(arena, width, wide_popcount(a)));
    case OP_BSWAP: return lane_of(wide_bswap(arena, a));
    case OP_BITREVERSE: return lane_of(wide_bitreverse(arena, a));
    default: abort();
    }
}

/* Each set bit of `b` adds one shifted copy of `a`, or of one of its bits. */
static Wide by_bits(Arena *arena, Op op, Wide a, Wide b)
{
    Wide result = wide_zero(arena, a.width);
    for (unsigned i = 0, packed = 0; i < b.width; packed += wide_bit(b, i++)) {
        if (wide_bit(b, i) && op == OP_CLMUL)
            result = wide_xor(arena, result, wide_shl(arena, a, i));
        else if (wide_bit(b, i) && wide_bit(a, op == OP_PEXT ? i : packed))
            result =
                wide_or(arena, result, wide_one_bit(arena, a.width, op == OP_PEXT ? packed : i));
    }
    return result;
}

Lane machine_integer_lane(Machine *m, Op op, Flags flags, unsigned width, const Wide *args)
{
    if (form_arity(op_info(op)->form) == 1)
        return unary_lane(m, op, flags, width, args[0]);
    Arena *arena = m->arena;
    const Wide a = args[0], b = args[1];
    const bool exact = flags & FLAG_EXACT;
    if (op_has(op, TRAIT_SHIFTS))
        return shift(m, op, flags, a, b);
    switch (op) {
    case OP_ADD: return wrapping(m, OP_UADDO, OP_SADDO, flags, a, b);
    case OP_SUB: return wrapping(m, OP_USUBO, OP_SSUBO, flags, a, b);
    case OP_MUL: return wrapping(m, OP_UMULO, OP_SMULO, flags, a, b);
    case OP_UDIV:
        return lane_poison_if(exact && !wide_is_zero(wide_urem(arena, a, b)),
                              wide_udiv(arena, a, b));
    case OP_SDIV:
        return lane_poison_if(exact && !wide_is_zero(wide_srem(arena, a, b)),
                              wide_sdiv(arena, a, b));
    case OP_UREM: return lane_of(wide_urem(arena, a, b));
    case OP_SREM: return lane_of(wide_srem(arena, a, b));
    case OP_AND: return lane_of(wide_and(arena, a, b));
    case OP_OR:
        return lane_poison_if((flags & FLAG_DISJOINT) && wide_intersects(a, b),
                              wide_or(arena, a, b));
    case OP_XOR: return lane_of(wide_xor(arena, a, b));
    case OP_SMIN: return lane_of(wide_slt(a, b) ? a : b);
    case OP_SMAX: return lane_of(wide_slt(a, b) ? b : a);
    case OP_UMIN: return lane_of(wide_ult(a, b) ? a : b);
    case OP_UMAX: return lane_of(wide_ult(a, b) ? b : a);
    case OP_UADD_SAT: return saturating(m, OP_UADDO, a, b, wide_all_ones(arena, width));
    case OP_USUB_SAT: return saturating(m, OP_USUBO, a, b, wide_zero(arena, width));
    case OP_SADD_SAT: return saturating(m, OP_SADDO, a, b, signed_limit(m, a));
    case OP_SSUB_SAT: return saturating(m, OP_SSUBO, a, b, signed_limit(m, a));
    case OP_FSHL:
    case OP_FSHR: return funnel_shift(m, op == OP_FSHL, args);
    case OP_UCMP:
    case OP_SCMP: return three_way(m, a, b, op == OP_SCMP, width);
    case OP_CLMUL:
    case OP_PEXT:
    case OP_PDEP: return lane_of(by_bits(arena, op, a, b));
    case OP_EXPECT: return lane_of(a);
    default: abort();
    }
}
