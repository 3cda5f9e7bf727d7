#include "smt/expand.h"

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
