#include "smt/bits/expand.h"

#include "smt/term/cone.h"
#include "smt/term/float.h"

/* The narrowest term that holds the count. */
static Term count_ones(Terms *ts, Term a)
{
    if (a->width == 1)
        return a;
    const unsigned half = a->width / 2, width = 32 - (unsigned)__builtin_clz(a->width);
    const Term low = term_zext(ts, count_ones(ts, term_extract(ts, a, 0, half)), width);
    const Term high = count_ones(ts, term_extract(ts, a, half, a->width - half));
    return term_add(ts, low, term_zext(ts, high, width));
}

static Term count_zeros(Terms *ts, Term a, bool leading)
{
    const unsigned width = 32 - (unsigned)__builtin_clz(a->width);
    Term count = term_uint(ts, width, a->width);
    for (unsigned zeros = a->width; zeros-- > 0;) {
        const Term bit = term_extract(ts, a, leading ? a->width - 1 - zeros : zeros, 1);
        count = term_ite(ts, bit, term_uint(ts, width, zeros), count);
    }
    return count;
}

/* Whether `op` in `width` bits, where it is exact, gives more than the operands' width holds. */
static Term exceeds(Terms *ts, TermOp op, bool is_signed, const Term *args, unsigned width)
{
    Term (*const extend)(Terms *, Term, unsigned) = is_signed ? term_sext : term_zext;
    const Term a = extend(ts, args[0], width);
    const Term exact = term_binary(ts, op, a, extend(ts, args[1], width));
    const unsigned low = args[0]->width - is_signed;
    const Term top = term_extract(ts, exact, low, width - low);
    const Term nonzero = term_not(ts, term_is_zero(ts, top));
    return is_signed ? term_and(ts, nonzero, term_ne(ts, top, term_int(ts, top->width, -1)))
                     : nonzero;
}

Term term_expand(Terms *ts, TermOp op, const Term *args)
{
    switch (op) {
    case TERM_POPCOUNT: return term_zext(ts, count_ones(ts, args[0]), args[0]->width);
    case TERM_CLZ:
    case TERM_CTZ: return term_zext(ts, count_zeros(ts, args[0], op == TERM_CLZ), args[0]->width);
    case TERM_UADD_OVERFLOW: return exceeds(ts, TERM_ADD, false, args, args[0]->width + 1);
    case TERM_SADD_OVERFLOW: return exceeds(ts, TERM_ADD, true, args, args[0]->width + 1);
    case TERM_SSUB_OVERFLOW: return exceeds(ts, TERM_SUB, true, args, args[0]->width + 1);
    case TERM_UMUL_OVERFLOW: return exceeds(ts, TERM_MUL, false, args, 2 * args[0]->width);
    case TERM_SMUL_OVERFLOW: return exceeds(ts, TERM_MUL, true, args, 2 * args[0]->width);
    default: return NULL;
    }
}

static Term negate_if(Terms *ts, Term condition, Term a)
{
    return term_ite(ts, condition, term_neg(ts, a), a);
}

static Term divide_signed(Terms *ts, TermOp op, Term a, Term b)
{
    const Term a_sign = term_sign(ts, a), b_sign = term_sign(ts, b);
    const Term x = negate_if(ts, a_sign, a), y = negate_if(ts, b_sign, b);
    if (op == TERM_SREM)
        return negate_if(ts, a_sign, term_binary(ts, TERM_UREM, x, y));
    const Term quotient = term_binary(ts, TERM_UDIV, x, y);
    return negate_if(ts, term_xor(ts, a_sign, b_sign), quotient);
}

static Term lower(void *context, Term old, const Term *args)
{
    Terms *ts = context;
    if (old->op == TERM_SDIV || old->op == TERM_SREM)
        return divide_signed(ts, old->op, args[0], args[1]);
    if (old->op == TERM_POPCOUNT || old->op == TERM_UMUL_OVERFLOW || old->op == TERM_SMUL_OVERFLOW)
        return term_expand(ts, old->op, args);
    return op_is_float(old->op) ? float_expand(ts, old, args) : NULL;
}

Term term_lower(Terms *ts, Term a)
{
    if (!(a->traits & (TRAIT_ARITHMETIC | TRAIT_FLOAT | TRAIT_POPCOUNT)))
        return a;
    return term_map(ts, a, lower, ts);
}
