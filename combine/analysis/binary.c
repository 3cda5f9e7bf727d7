/* The transfer functions of binary operations on integers.
 * Each may assume that its result is not poison and that the operation is not UB. */
#include "combine/analysis/facts.h"

static unsigned smaller(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

static void restrict_range(Facts *facts, Range range)
{
    facts->range = range_intersect(facts->range, range, NULL);
}

/* The greatest shift amount that is not poison. */
static unsigned greatest_amount(const Facts *amount)
{
    const Bits greatest = facts_max(amount, false);
    return greatest < amount->range.width ? (unsigned)greatest : amount->range.width - 1;
}

/* ---- Bounds. An add, a sub, a mul or a shl is extreme where its operands are. */

typedef struct {
    Bits value; /* saturated */
    int excess; /* -1 if the true result is below the type's range, 1 if above */
} Corner;

static Corner unsigned_corner(Op op, unsigned width, Bits x, Bits y)
{
    const Bits mask = bits_mask(width);
    if (op == OP_SUB)
        return x < y ? (Corner){0, -1} : (Corner){x - y, 0};
    unsigned __int128 result = x + y;
    bool wraps = y > mask - x;
    if (op != OP_ADD)
        wraps =
            __builtin_mul_overflow(x, op == OP_SHL ? (Bits)1 << y : y, &result) || result > mask;
    return wraps ? (Corner){mask, 1} : (Corner){result, 0};
}

static Corner signed_corner(Op op, unsigned width, Bits x, Bits y)
{
    const Bits mask = bits_mask(width), sign = bits_sign(width);
    bool negative = x & sign, wraps;
    Bits result;
    if (op == OP_ADD || op == OP_SUB) {
        result = op == OP_ADD ? x + y : x - y;
        wraps = (op == OP_ADD ? ~(x ^ y) : x ^ y) & (x ^ result) & sign;
    } else {
        negative ^= op == OP_MUL && (y & sign);
        const Corner size =
            unsigned_corner(op, width, bits_abs(x, width), op == OP_MUL ? bits_abs(y, width) : y);
        wraps = size.excess || size.value > sign - !negative;
        result = negative ? -size.value : size.value;
    }
    return !wraps     ? (Corner){result & mask, 0}
           : negative ? (Corner){sign, -1}
                      : (Corner){sign - 1, 1};
}

typedef struct {
    Range saturated;
    Answer wraps;
} Bounds;

static Bounds bounds_of(Op op, bool is_signed, const Facts *a, const Facts *b)
{
    const unsigned width = a->range.width;
    const Bits xs[] = {facts_min(a, is_signed), facts_max(a, is_signed)};
    Bits ys[] = {facts_min(b, is_signed && op != OP_SHL), facts_max(b, is_signed)};
    if (op == OP_SHL) {
        ys[1] = greatest_amount(b);
        if (ys[0] > ys[1])
            return (Bounds){range_empty(width), ANSWER_UNKNOWN};
    }
    const bool monotonic = !is_signed || op == OP_ADD || op == OP_SUB;
    const unsigned count = monotonic ? 2 : 4;
    Bits low = 0, high = 0;
    unsigned excesses = 0;
    for (unsigned i = 0; i < count; i++) {
        const Bits x = xs[i & 1], y = ys[(i & 1) ^ (i >> 1) ^ (op == OP_SUB)];
        const Corner corner =
            is_signed ? signed_corner(op, width, x, y) : unsigned_corner(op, width, x, y);
        if (!i || bits_less(corner.value, low, width, is_signed))
            low = corner.value;
        if (!i || bits_less(high, corner.value, width, is_signed))
            high = corner.value;
        excesses |= 1U << (corner.excess + 1);
    }
    const Answer wraps = bits_is_pow2(excesses) ? answer_of(excesses != 2) : ANSWER_UNKNOWN;
    return (Bounds){range_between(width, low, high), wraps};
}

Answer facts_overflow(Op op, bool is_signed, const Facts *a, const Facts *b)
{
    if (a->range.empty || b->range.empty)
        return ANSWER_FALSE;
    if (facts_say_nothing(a) && (b->nonzero || facts_say_nothing(b)) && op != OP_MUL)
        return ANSWER_UNKNOWN;
    return bounds_of(op, is_signed, a, b).wraps;
}

/* Where the operation does not wrap, by its flags or its operands, it equals the saturated one. */
static void restrict_by_bounds(Facts *result, Op op, Flags flags, const Facts *a, const Facts *b)
{
    const bool scales = op == OP_MUL || op == OP_SHL;
    for (int is_signed = 0; is_signed < 2; is_signed++) {
        const bool promised = flags & (is_signed ? FLAG_NSW : FLAG_NUW);
        /* The signed bounds of a number that is not negative are its unsigned ones. */
        if (!promised && (!scales || range_is_full(a->range) ||
                          (is_signed && (a->zeros & b->zeros & bits_sign(a->range.width)))))
            continue;
        const Bounds bounds = bounds_of(op, is_signed, a, b);
        if (promised || bounds.wraps == ANSWER_FALSE)
            restrict_range(result, bounds.saturated);
    }
}

/* ---- Arithmetic */

static void transfer_sum(Facts *result, bool subtracts, const Facts *a, const Facts *b)
{
    const Bits mask = bits_mask(a->range.width);
    const Bits b_zeros = subtracts ? b->ones : b->zeros, b_ones = subtracts ? b->zeros : b->ones;
    /* A carry is known where the least and the greatest sum agree on it. */
    const Bits least = a->ones + b_ones + subtracts, greatest = ~a->zeros + ~b_zeros + subtracts;
    const Bits known = facts_known(a) & facts_known(b) & ~(least ^ greatest) & mask;
    result->zeros = ~least & known;
    result->ones = least & known;
    result->range = range_add(a->range, subtracts ? range_negate(b->range) : b->range);
    result->nonzero = (a->zeros & b->ones) || (a->ones & b->zeros) ? subtracts : false;
    if (a->zeros == mask)
        result->nonzero = b->nonzero;
}

static void transfer_product(Facts *result, Flags flags, const Facts *a, const Facts *b)
{
    const unsigned width = a->range.width;
    const unsigned a_zeros = bits_trailing_zeros(~a->zeros, width);
    const unsigned b_zeros = bits_trailing_zeros(~b->zeros, width);
    const unsigned a_known = bits_trailing_zeros(~facts_known(a), width);
    const unsigned b_known = bits_trailing_zeros(~facts_known(b), width);
    const Bits known = bits_mask(smaller(width, smaller(a_known + b_zeros, b_known + a_zeros)));
    const Bits product = (a->ones & bits_mask(a_known)) * (b->ones & bits_mask(b_known));
    result->zeros = ~product & known;
    result->ones = product & known;
    result->single_bit = a->single_bit && b->single_bit;
    result->nonzero =
        a->nonzero && b->nonzero && ((flags & FLAG_WRAP) || ((a->ones | b->ones) & 1));
}

static Bits greatest_size(const Facts *facts)
{
    const unsigned width = facts->range.width;
    const Bits low = bits_abs(facts_min(facts, true), width);
    const Bits high = bits_abs(facts_max(facts, true), width);
    return low > high ? low : high;
}

static Range signed_quotients(const Facts *a, const Facts *b)
{
    const unsigned width = a->range.width;
    const Bits sign = bits_sign(width), low = facts_min(a, true), high = facts_max(a, true);
    if (!(facts_known(b) & sign)) {
        const Bits size = greatest_size(a);
        return size == sign ? range_full(width) : range_between(width, -size, size);
    }
    const bool negative = b->ones & sign;
    const Bits nearest = bits_abs(negative ? facts_max(b, true) : facts_min(b, true), width);
    const Bits least = nearest ? nearest : 1, most = greatest_size(b) ? greatest_size(b) : 1;
    const Range quotients =
        range_between(width, low & sign ? -(bits_abs(low, width) / least) : low / most,
                      high & sign ? -(bits_abs(high, width) / most) : high / least);
    return negative ? range_negate(quotients) : quotients;
}

static void transfer_quotient(Facts *result, Op op, Flags flags, const Facts *a, const Facts *b)
{
    const unsigned width = a->range.width;
    if (op == OP_UDIV) {
        const Bits least = facts_min(b, false), most = facts_max(b, false);
        result->range = range_between(width, facts_min(a, false) / (most ? most : 1),
                                      facts_max(a, false) / (least ? least : 1));
    } else {
        result->range = signed_quotients(a, b);
    }
    if (!(flags & FLAG_EXACT))
        return;
    const unsigned had = bits_trailing_zeros(~a->zeros, width);
    const unsigned lost = bits_trailing_zeros(b->ones, width);
    result->zeros = had > lost ? bits_mask(had - lost) : 0;
    result->ones = a->ones & 1;
    result->nonzero = a->nonzero;
    result->single_bit = a->single_bit && op == OP_UDIV;
}

static void transfer_remainder(Facts *result, Op op, const Facts *a, const Facts *b)
{
    const unsigned width = a->range.width;
    const Bits sign = bits_sign(width), kept = bits_mask(bits_trailing_zeros(~b->zeros, width));
    result->zeros = a->zeros & kept;
    result->ones = a->ones & kept;
    const Bits limit = (op == OP_UREM ? facts_max(b, false) : greatest_size(b)) - 1;
    const Bits high = facts_max(a, op == OP_SREM), low = facts_min(a, true);
    if (op == OP_UREM) {
        result->range = range_between(width, 0, high < limit ? high : limit);
        return;
    }
    if (limit <= kept && (a->zeros & kept) == kept)
        result->zeros = bits_mask(width);
    const Bits below = low & sign ? bits_abs(low, width) : 0, above = high & sign ? 0 : high;
    result->range =
        range_between(width, -(below < limit ? below : limit), above < limit ? above : limit);
}

/* ---- Shifts */

/* Whether a shift by `count` is poison for its flags. */
static bool shift_loses_bits(Op op, Flags flags, const Facts *a, unsigned count)
{
    const unsigned width = a->range.width;
    if (op != OP_SHL)
        return (flags & FLAG_EXACT) && (a->ones & bits_mask(count));
    const Bits copies = bits_high(width, count + 1);
    return ((flags & FLAG_NUW) && (a->ones & bits_high(width, count))) ||
           ((flags & FLAG_NSW) && (a->ones & copies) && (a->zeros & copies));
}

static Bits shifted(Op op, Bits bits, unsigned width, unsigned count)
{
    if (op == OP_SHL)
        return bits << count & bits_mask(width);
    return op == OP_LSHR ? bits >> count : bits_ashr(bits, width, count);
}

static void transfer_shift(Facts *result, Op op, Flags flags, const Facts *a, const Facts *b)
{
    const unsigned width = a->range.width, most = greatest_amount(b);
    const Bits mask = bits_mask(width);
    if (facts_min(b, false) > most) {
        *result = facts_impossible(width);
        return;
    }
    const unsigned least = (unsigned)facts_min(b, false);
    result->zeros = result->ones = mask;
    for (unsigned count = least; count <= most && facts_known(result); count++) {
        if ((count & b->zeros) || (~(Bits)count & b->ones) || shift_loses_bits(op, flags, a, count))
            continue;
        result->zeros &= ~shifted(op, ~a->zeros & mask, width, count);
        result->ones &= shifted(op, a->ones, width, count);
    }
    result->single_bit = a->single_bit && op != OP_ASHR;
    result->nonzero = a->nonzero && (flags & (FLAG_WRAP | FLAG_EXACT));
    if (op == OP_SHL) {
        result->sign_copies = a->sign_copies > most ? a->sign_copies - most : 1;
        result->nonzero |= a->ones & bits_mask(width - most) ? true : false;
        return;
    }
    const bool is_signed = op == OP_ASHR;
    const Bits sign = is_signed ? bits_sign(width) : 0;
    const Bits low = facts_min(a, is_signed), high = facts_max(a, is_signed);
    result->range = range_between(width, shifted(op, low, width, low & sign ? least : most),
                                  shifted(op, high, width, high & sign ? most : least));
}

/* ---- Logic and choices */

static void transfer_logic(Facts *result, Op op, const Facts *a, const Facts *b)
{
    const unsigned width = a->range.width;
    result->sign_copies = smaller(a->sign_copies, b->sign_copies);
    if (op == OP_AND) {
        const Bits a_max = facts_max(a, false), b_max = facts_max(b, false);
        result->zeros = a->zeros | b->zeros;
        result->ones = a->ones & b->ones;
        result->single_bit = a->single_bit || b->single_bit;
        result->range = range_between(width, 0, a_max < b_max ? a_max : b_max);
    } else if (op == OP_OR) {
        const Bits a_min = facts_min(a, false), b_min = facts_min(b, false);
        result->zeros = a->zeros & b->zeros;
        result->ones = a->ones | b->ones;
        result->range = range_between(width, a_min > b_min ? a_min : b_min, bits_mask(width));
    } else {
        result->zeros = (a->zeros & b->zeros) | (a->ones & b->ones);
        result->ones = (a->zeros & b->ones) | (a->ones & b->zeros);
        if (b->ones == bits_mask(width))
            result->range = range_offset(range_negate(a->range), b->ones);
        else if (facts_is_constant(b) && b->ones == bits_sign(width))
            result->range = range_offset(a->range, b->ones);
    }
}

static void transfer_extreme(Facts *result, Op op, const Facts *a, const Facts *b)
{
    const unsigned width = a->range.width;
    const bool is_signed = op == OP_SMIN || op == OP_SMAX, is_max = op == OP_SMAX || op == OP_UMAX;
    const Bits a_min = facts_min(a, is_signed), a_max = facts_max(a, is_signed);
    const Bits b_min = facts_min(b, is_signed), b_max = facts_max(b, is_signed);
    const Bits low = bits_less(a_min, b_min, width, is_signed) == is_max ? b_min : a_min;
    const Bits high = bits_less(a_max, b_max, width, is_signed) == is_max ? b_max : a_max;
    *result = facts_join(a, b);
    restrict_range(result, range_between(width, low, high));
}

static void transfer_saturating(Facts *result, Op op, const Facts *a, const Facts *b)
{
    const bool is_signed = op == OP_SADD_SAT || op == OP_SSUB_SAT || op == OP_SSHL_SAT;
    const bool adds = op == OP_SADD_SAT || op == OP_UADD_SAT;
    const Op plain = op_has(op, TRAIT_SHIFTS) ? OP_SHL : adds ? OP_ADD : OP_SUB;
    result->range = bounds_of(plain, is_signed, a, b).saturated;
}

Facts facts_binary(Op op, Flags flags, const Facts *a, const Facts *b)
{
    if (a->range.empty || b->range.empty)
        return facts_impossible(a->range.width);
    Facts result = facts_unknown(a->range.width);
    if (facts_say_nothing(a) && facts_say_nothing(b))
        return result;
    if (op == OP_ADD || op == OP_SUB)
        transfer_sum(&result, op == OP_SUB, a, b);
    else if (op == OP_AND || op == OP_OR || op == OP_XOR)
        transfer_logic(&result, op, a, b);
    else if (op == OP_SHL || op == OP_LSHR || op == OP_ASHR)
        transfer_shift(&result, op, flags, a, b);
    else if (op == OP_MUL)
        transfer_product(&result, flags, a, b);
    else if (op == OP_UDIV || op == OP_SDIV)
        transfer_quotient(&result, op, flags, a, b);
    else if (op == OP_UREM || op == OP_SREM)
        transfer_remainder(&result, op, a, b);
    else if (op == OP_SMIN || op == OP_SMAX || op == OP_UMIN || op == OP_UMAX)
        transfer_extreme(&result, op, a, b);

    else
        transfer_saturating(&result, op, a, b);
    if (op_info(op)->flags & FLAG_WRAP)
        restrict_by_bounds(&result, op, flags, a, b);
    if (flags & FLAG_DISJOINT)
        restrict_by_bounds(&result, OP_ADD, FLAG_WRAP, a, b);
    facts_tighten(&result);
    return result;
}
