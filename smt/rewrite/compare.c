/* Rules for comparisons and overflow tests. */
#include "smt/rewrite/simplify.h"

static Term equal_pieces(Terms *ts, Term a, Term b)
{
    const unsigned at = a->args[1]->width;
    const Term high = term_eq(ts, a->args[0], term_extract(ts, b, at, a->width - at));
    return term_and(ts, high, term_eq(ts, a->args[1], term_extract(ts, b, 0, at)));
}

/* `x * factor == c` */
static Term equal_multiple(Terms *ts, Term x, Wide factor, Term c)
{
    const unsigned zeros = wide_trailing_zeros(factor);
    const Wide inverse = odd_inverse(&ts->arena, wide_lshr(&ts->arena, factor, zeros));
    const Term shifted = term_shl(ts, x, term_uint(ts, x->width, zeros));
    return term_eq(ts, shifted, term_mul(ts, c, term_const(ts, inverse)));
}

/* The `count` bits that a count of zeros meets first. */
static Term counted_bits(Terms *ts, Term a, unsigned count)
{
    return term_extract(ts, a->args[0], a->op == TERM_CLZ ? a->width - count : 0, count);
}

static Term equal_count(Terms *ts, Term a, unsigned count)
{
    if (count >= a->width)
        return count == a->width ? term_is_zero(ts, a->args[0]) : term_bool(ts, false);
    const Wide bits = wide_one_bit(&ts->arena, count + 1, a->op == TERM_CLZ ? 0 : count);
    return term_eq(ts, counted_bits(ts, a, count + 1), term_const(ts, bits));
}

static Term equal_to_constant(Terms *ts, Term a, Term c)
{
    if (a->count == 0)
        return NULL;
    const Term x = a->args[0], y = a->args[a->count > 1];
    if (RULE(ts, EQ_NOT_CONSTANT, a->op == TERM_NOT))
        return term_eq(ts, x, term_not(ts, c));
    if (RULE(ts, EQ_ADD_CONSTANT, has_constant(a, TERM_ADD)))
        return term_eq(ts, x, term_sub(ts, c, y));
    if (RULE(ts, EQ_SUB_CONSTANT, a->op == TERM_SUB && (term_is_const(x) || is_zero(c))))
        return term_eq(ts, y, term_sub(ts, x, c));
    if (RULE(ts, EQ_COUNT, a->op == TERM_CLZ || a->op == TERM_CTZ))
        return equal_count(ts, a, (unsigned)wide_clamp(c->value, a->width + 1));
    if (RULE(ts, EQ_MULTIPLE, has_constant(a, TERM_MUL) && !is_zero(y)))
        return equal_multiple(ts, x, y->value, c);
    if (RULE(ts, EQ_CONCAT_CONSTANT, a->op == TERM_CONCAT))
        return equal_pieces(ts, a, c);
    if (RULE(ts, EQ_SEXT_CONSTANT, a->op == TERM_SEXT))
        return sign_bits(c) >= sign_bits(a) ? term_eq(ts, x, term_sext(ts, c, x->width))
                                            : term_bool(ts, false);
    return NULL;
}

static bool is_end_of(Term piece, Term whole, unsigned low)
{
    return piece->op == TERM_EXTRACT && piece->args[0] == whole && piece->low == low;
}

/* `a == b`, by the form of `a`. */
static Term equal_by_form(Terms *ts, Term a, Term b)
{
    if (a->op == TERM_ADD || a->op == TERM_XOR) {
        if (RULE(ts, EQ_OWN_OPERAND, other_operand(a, a->op, b)))
            return term_is_zero(ts, other_operand(a, a->op, b));
        for (unsigned i = 0; i < 2; i++)
            if (RULE(ts, EQ_CANCELS, other_operand(b, a->op, a->args[i])))
                return term_eq(ts, a->args[1 - i], other_operand(b, a->op, a->args[i]));
    }
    if (RULE(ts, EQ_OWN_END,
             a->op == TERM_CONCAT &&
                 (is_end_of(a->args[1], b, 0) || is_end_of(a->args[0], b, a->args[1]->width))))
        return equal_pieces(ts, a, b);
    if (a->op != TERM_ITE)
        return NULL;
    const Term x = a->args[1], y = a->args[2];
    if (!RULE(ts, EQ_ARM,
              x == b || y == b || (term_is_const(b) && (term_is_const(x) || term_is_const(y)))))
        return NULL;
    const Term then = term_eq(ts, x, b);
    return term_ite(ts, a->args[0], then, term_eq(ts, y, b));
}

/* `a == b`, for two uses of one operation. */
static Term equal_alike(Terms *ts, Term a, Term b)
{
    const TermOp op = a->op;
    if (RULE(ts, EQ_ONE_TO_ONE,
             (op == TERM_NOT || op == TERM_SEXT) && a->args[0]->width == b->args[0]->width))
        return term_eq(ts, a->args[0], b->args[0]);
    for (unsigned i = 0; i < 2 && a->count == 2; i++) {
        const Term x = a->args[i];
        if (RULE(ts, EQ_ODD_FACTOR, x->ones & 1 && other_operand(b, TERM_MUL, x)))
            return term_eq(ts, a->args[1 - i], other_operand(b, TERM_MUL, x));
        if (RULE(ts, EQ_SHARED_PIECE, op == TERM_CONCAT && x == b->args[i]))
            return equal_pieces(ts, a, b);
    }
    if (!RULE(ts, EQ_ITES,
              op == TERM_ITE && a->args[0] == b->args[0] && ts->depth <= BRANCHING_DEPTH))
        return NULL;
    const Term then = term_eq(ts, a->args[1], b->args[1]);
    return term_ite(ts, a->args[0], then, term_eq(ts, a->args[2], b->args[2]));
}

static Term simplify_eq(Terms *ts, Term a, Term b)
{
    if (RULE(ts, EQ_SELF, a == b))
        return term_bool(ts, true);
    if (RULE(ts, EQ_BY_KNOWN_BITS, (a->zeros & b->ones) || (a->ones & b->zeros)))
        return term_bool(ts, false);
    if (RULE(ts, EQ_OF_BITS, a->width == 1))
        return term_not(ts, term_xor(ts, a, b));
    Term result = term_is_const(b) ? equal_to_constant(ts, a, b)
                  : a->op == b->op ? equal_alike(ts, a, b)
                                   : NULL;
    if (!result)
        result = equal_by_form(ts, a, b);
    return result ? result : equal_by_form(ts, b, a);
}

/* Compares without the high bits that both operands merely extend. */
static Term compare_narrower(Terms *ts, TermOp op, Term a, Term b)
{
    unsigned spare = 0;
    if (op == TERM_ULT && is_zext(a) && (is_zext(b) || term_is_const(b)))
        spare = leading_zeros(a) < leading_zeros(b) ? leading_zeros(a) : leading_zeros(b);
    else if (a->op == TERM_SEXT && (b->op == TERM_SEXT || term_is_const(b)))
        spare = (sign_bits(a) < sign_bits(b) ? sign_bits(a) : sign_bits(b)) - 1;
    if (!RULE(ts, LESS_NARROWER, spare > 0 && spare < a->width))
        return NULL;
    const Term x = term_extract(ts, a, 0, a->width - spare);
    return term_binary(ts, op, x, term_extract(ts, b, 0, x->width));
}

/* `c < x` is `not x < c + 1`, unless c is the largest value. */
static Term constant_less(Terms *ts, TermOp op, Term c, Term x)
{
    if (op == TERM_ULT ? wide_is_all_ones(c->value) : wide_is_smax(c->value))
        return term_bool(ts, false);
    return term_not(ts, term_binary(ts, op, x, term_add(ts, c, term_uint(ts, c->width, 1))));
}

static Term simplify_ult(Terms *ts, Term a, Term b)
{
    const uint64_t mask = word_mask(a->width);
    if (RULE(ts, ULT_BY_KNOWN_BITS,
             a->width <= 64 && ((~a->zeros & mask) < b->ones || a->ones >= (~b->zeros & mask))))
        return term_bool(ts, a->ones < b->ones);
    if (RULE(ts, ULT_ONE, is_one(b)))
        return term_is_zero(ts, a);
    if (RULE(ts, ULT_ONES, is_all_ones(b)))
        return term_ne(ts, a, b);
    if (RULE(ts, ULT_SIGN, term_is_const(b) && wide_is_smin(b->value)))
        return term_not(ts, term_sign(ts, a));
    if (RULE(ts, ULT_COUNT,
             (a->op == TERM_CLZ || a->op == TERM_CTZ) && term_is_const(b) && !is_zero(b))) {
        const unsigned count = (unsigned)wide_clamp(b->value, a->width + 1);
        return count > a->width ? term_bool(ts, true)
                                : term_not(ts, term_is_zero(ts, counted_bits(ts, a, count)));
    }
    return compare_narrower(ts, TERM_ULT, a, b);
}

static Term simplify_slt(Terms *ts, Term a, Term b)
{
    if (RULE(ts, SLT_ZERO, is_zero(b)))
        return term_sign(ts, a);
    if (RULE(ts, SLT_OF_POSITIVES, leading_zeros(a) && leading_zeros(b)))
        return term_ult(ts, a, b);
    return compare_narrower(ts, TERM_SLT, a, b);
}

static Term simplify_less(Terms *ts, TermOp op, Term a, Term b)
{
    if (RULE(ts, LESS_SELF, a == b))
        return term_bool(ts, false);
    if (RULE(ts, LESS_CONSTANT_LAST, term_is_const(a)))
        return constant_less(ts, op, a, b);
    if (RULE(ts, LESS_OF_BITS, a->width == 1))
        return op == TERM_ULT ? term_and(ts, term_not(ts, a), b) : term_and(ts, a, term_not(ts, b));
    return op == TERM_ULT ? simplify_ult(ts, a, b) : simplify_slt(ts, a, b);
}

/* Whether adding or subtracting the constant `c` overflows as a signed operation. */
static Term signed_step_overflows(Terms *ts, bool adding, Term a, Term c)
{
    const bool upward = adding != wide_is_negative(c->value);
    const Term end = term_const(ts, (upward ? wide_smax : wide_smin)(&ts->arena, a->width));
    const Term limit = term_binary(ts, adding ? TERM_SUB : TERM_ADD, end, c);
    return upward ? term_slt(ts, limit, a) : term_slt(ts, a, limit);
}

static Term signed_scale_overflows(Terms *ts, Term a, Term c)
{
    const Term min = term_const(ts, wide_smin(&ts->arena, a->width));
    if (is_all_ones(c))
        return term_eq(ts, a, min);
    const bool negative = wide_is_negative(c->value);
    const Term low = term_binary(ts, TERM_SDIV, negative ? term_not(ts, min) : min, c);
    const Term high = term_binary(ts, TERM_SDIV, negative ? min : term_not(ts, min), c);
    const Term below = term_slt(ts, a, low);
    return term_or(ts, below, term_slt(ts, high, a));
}

static bool has_room(TermOp op, Term a, Term b)
{
    switch (op) {
    case TERM_UADD_OVERFLOW: return leading_zeros(a) && leading_zeros(b);
    case TERM_UMUL_OVERFLOW: return leading_zeros(a) + leading_zeros(b) >= a->width;
    case TERM_SMUL_OVERFLOW: return sign_bits(a) + sign_bits(b) > a->width + 1;
    default: return (sign_bits(a) > 1 && sign_bits(b) > 1) || (op == TERM_SSUB_OVERFLOW && a == b);
    }
}

static Term simplify_overflow(Terms *ts, TermOp op, Term a, Term b)
{
    if (RULE(ts, OVERFLOW_NEVER, is_zero(b) || has_room(op, a, b)))
        return term_bool(ts, false);
    if (!RULE(ts, OVERFLOW_BY_CONSTANT, term_is_const(b) && !is_zero(b)))
        return NULL;
    switch (op) {
    case TERM_UADD_OVERFLOW: return term_ult(ts, term_not(ts, b), a);
    case TERM_UMUL_OVERFLOW:
        return term_ult(ts, term_binary(ts, TERM_UDIV, term_int(ts, a->width, -1), b), a);
    case TERM_SMUL_OVERFLOW: return signed_scale_overflows(ts, a, b);
    default: return signed_step_overflows(ts, op == TERM_SADD_OVERFLOW, a, b);
    }
}

Term simplify_predicate(Terms *ts, TermOp op, Term a, Term b)
{
    if (op == TERM_EQ)
        return simplify_eq(ts, a, b);
    return op == TERM_ULT || op == TERM_SLT ? simplify_less(ts, op, a, b)
                                            : simplify_overflow(ts, op, a, b);
}
