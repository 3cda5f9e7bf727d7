/* Rules for sums, products, quotients and shifts. They are local: smt/integer/ does the algebra. */
#include "smt/rewrite/simplify.h"

static Term shift_by(Terms *ts, TermOp op, Term a, unsigned count)
{
    const unsigned width = a->width;
    if (op == TERM_ASHR) {
        count = count < width ? count : width - 1;
        return term_sext(ts, term_extract(ts, a, count, width - count), width);
    }
    if (count == 0)
        return a;
    if (count >= width)
        return term_zero(ts, width);
    if (op == TERM_LSHR)
        return term_zext(ts, term_extract(ts, a, count, width - count), width);
    const Term kept = term_extract(ts, a, 0, width - count);
    return term_concat(ts, kept, term_zero(ts, count));
}

static Term simplify_shift(Terms *ts, TermOp op, Term a, Term b)
{
    if (RULE(ts, SHIFT_BY_CONSTANT, term_is_const(b)))
        return shift_by(ts, op, a, (unsigned)wide_clamp(b->value, a->width));
    if (RULE(ts, SHIFT_OF_FILL, is_zero(a) || (op == TERM_ASHR && sign_bits(a) == a->width)))
        return a;
    return NULL;
}

/* `a + b`, by the form of `a`. */
static Term add_to(Terms *ts, Term a, Term b)
{
    if (RULE(ts, ADD_NEGATION, is_neg(a)))
        return term_sub(ts, b, a->args[1]);
    if (RULE(ts, ADD_CANCELS, a->op == TERM_SUB && a->args[1] == b))
        return a->args[0];
    if (RULE(ts, ADD_CONSTANT_LAST, has_constant(a, TERM_ADD)))
        return term_add(ts, term_add(ts, a->args[0], b), a->args[1]);
    return NULL;
}

static Term simplify_add(Terms *ts, Term a, Term b)
{
    if (RULE(ts, ADD_ZERO, is_zero(b)))
        return a;
    if (RULE(ts, ADD_SELF, a == b))
        return shift_by(ts, TERM_SHL, a, 1);
    if (!term_is_const(b)) {
        const Term sum = add_to(ts, a, b);
        return sum ? sum : add_to(ts, b, a);
    }
    if (RULE(ts, ADD_CONSTANTS, has_constant(a, TERM_ADD)))
        return term_add(ts, a->args[0], term_add(ts, a->args[1], b));
    if (RULE(ts, ADD_TO_DIFFERENCE, a->op == TERM_SUB && term_is_const(a->args[0])))
        return term_sub(ts, term_add(ts, a->args[0], b), a->args[1]);
    return NULL;
}

static Term simplify_sub(Terms *ts, Term a, Term b)
{
    if (RULE(ts, SUB_SELF, a == b))
        return term_zero(ts, a->width);
    if (RULE(ts, SUB_CONSTANT, term_is_const(b)))
        return term_add(ts, a, term_neg(ts, b));
    if (RULE(ts, SUB_FROM_ONES, is_all_ones(a)))
        return term_not(ts, b);
    if (RULE(ts, SUB_SUMMAND, other_operand(a, TERM_ADD, b)))
        return other_operand(a, TERM_ADD, b);
    if (RULE(ts, SUB_OWN_DIFFERENCE, b->op == TERM_SUB && b->args[0] == a))
        return b->args[1];
    if (RULE(ts, SUB_DIFFERENCE,
             b->op == TERM_SUB && (term_is_const(a) || term_is_const(b->args[0]))))
        return term_add(ts, term_sub(ts, a, b->args[0]), b->args[1]);
    if (RULE(ts, SUB_FROM_OFFSET, has_constant(a, TERM_ADD)))
        return term_add(ts, term_sub(ts, a->args[0], b), a->args[1]);
    if (RULE(ts, SUB_OFFSET, has_constant(b, TERM_ADD)))
        return term_sub(ts, term_sub(ts, a, b->args[0]), b->args[1]);
    return NULL;
}

static Term simplify_mul(Terms *ts, Term a, Term b)
{
    if (!term_is_const(b)) {
        if (!RULE(ts, MUL_NEGATION, is_neg(a) || is_neg(b)))
            return NULL;
        return term_neg(ts, is_neg(b) ? term_mul(ts, a, b->args[1]) : term_mul(ts, a->args[1], b));
    }
    if (RULE(ts, MUL_BY_POWER, is_zero(b) || wide_is_pow2(b->value)))
        return shift_by(ts, TERM_SHL, a, wide_trailing_zeros(b->value));
    if (RULE(ts, MUL_BY_MINUS_ONE, is_all_ones(b)))
        return term_neg(ts, a);
    if (RULE(ts, MUL_CONSTANTS, has_constant(a, TERM_MUL)))
        return term_mul(ts, a->args[0], term_mul(ts, a->args[1], b));
    return NULL;
}

static Term simplify_unsigned_division(Terms *ts, TermOp op, Term a, Term b)
{
    if (!RULE(ts, UDIV_BY_POWER, term_is_const(b) && wide_is_pow2(b->value)))
        return NULL;
    return op == TERM_UDIV ? shift_by(ts, TERM_LSHR, a, wide_trailing_zeros(b->value))
                           : term_and(ts, a, term_add(ts, b, term_int(ts, a->width, -1)));
}

static Term simplify_signed_division(Terms *ts, TermOp op, Term a, Term b)
{
    const bool quotient = op == TERM_SDIV;
    if (RULE(ts, SDIV_AS_UNSIGNED, (leading_zeros(a) && leading_zeros(b)) || is_one(b)))
        return term_binary(ts, quotient ? TERM_UDIV : TERM_UREM, a, b);
    if (!RULE(ts, SDIV_BY_NEGATIVE,
              term_is_const(b) && wide_is_negative(b->value) && !wide_is_smin(b->value)))
        return NULL;
    const Term by_magnitude = term_binary(ts, op, a, term_neg(ts, b));
    return quotient ? term_neg(ts, by_magnitude) : by_magnitude;
}

Term simplify_arithmetic(Terms *ts, TermOp op, Term a, Term b)
{
    if (RULE(ts, ARITHMETIC_OF_BITS, a->width == 1 && op <= TERM_MUL))
        return op == TERM_MUL ? term_and(ts, a, b) : term_xor(ts, a, b);
    switch (op) {
    case TERM_ADD: return simplify_add(ts, a, b);
    case TERM_SUB: return simplify_sub(ts, a, b);
    case TERM_MUL: return simplify_mul(ts, a, b);
    case TERM_UDIV:
    case TERM_UREM: return simplify_unsigned_division(ts, op, a, b);
    case TERM_SDIV:
    case TERM_SREM: return simplify_signed_division(ts, op, a, b);
    default: assert(op_is_shift(op)); return simplify_shift(ts, op, a, b);
    }
}
