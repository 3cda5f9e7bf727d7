/* One lane of each operation on integers, as terms. */
#include <assert.h>

#include "verify/semantics/compute.h"

/* A result, and when the operation itself makes it poison. */
typedef struct {
    Terms *ts;
    Flags flags;
    Term poison;
} Lanewise;

static void poison_if(Lanewise *l, Term condition)
{
    l->poison = term_or(l->ts, l->poison, condition);
}

static Term limit(Terms *ts, unsigned width, bool is_signed, bool high)
{
    Arena *arena = terms_arena(ts);
    if (!is_signed)
        return term_int(ts, width, high ? -1 : 0);
    return term_const(ts, high ? wide_smax(arena, width) : wide_smin(arena, width));
}

static Term less(Terms *ts, bool is_signed, Term a, Term b)
{
    return term_binary(ts, is_signed ? TERM_SLT : TERM_ULT, a, b);
}

static Term wrapping(Lanewise *l, TermOp op, Term a, Term b)
{
    if (l->flags & FLAG_NUW)
        poison_if(l, term_overflows(l->ts, op, false, a, b));
    if (l->flags & FLAG_NSW)
        poison_if(l, term_overflows(l->ts, op, true, a, b));
    return term_binary(l->ts, op, a, b);
}

static Term shift_right(Lanewise *l, TermOp op, Term a, Term b)
{
    const Term result = term_binary(l->ts, op, a, b);
    if (l->flags & FLAG_EXACT)
        poison_if(l, term_ne(l->ts, term_shl(l->ts, result, b), a));
    return result;
}

static Term divide(Lanewise *l, TermOp quotient, TermOp remainder, Term a, Term b)
{
    if (l->flags & FLAG_EXACT && quotient == TERM_SDIV && term_is_const(b) &&
        wide_popcount(b->value) == 1 && wide_trailing_zeros(b->value) + 1 < b->width)
        return shift_right(l, TERM_ASHR, a,
                           term_uint(l->ts, b->width, wide_trailing_zeros(b->value)));
    if (l->flags & FLAG_EXACT)
        poison_if(l, term_not(l->ts, term_is_zero(l->ts, term_binary(l->ts, remainder, a, b))));
    return term_binary(l->ts, quotient, a, b);
}

static Term saturate(Terms *ts, TermOp op, bool is_signed, Term a, Term b)
{
    /* A signed sum, difference or shift overflows in the direction of a's sign. */
    const Term bound = is_signed ? term_ite(ts, term_sign(ts, a), limit(ts, a->width, true, false),
                                            limit(ts, a->width, true, true))
                                 : limit(ts, a->width, false, op != TERM_SUB);
    return term_ite(ts, term_overflows(ts, op, is_signed, a, b), bound, term_binary(ts, op, a, b));
}

static Term extreme(Terms *ts, bool is_signed, bool greatest, Term a, Term b)
{
    /* In the order of their ids, so that commuted operands give one term. */
    const Term x = a->id < b->id ? a : b, y = a->id < b->id ? b : a;
    return term_ite(ts, less(ts, is_signed, x, y), greatest ? y : x, greatest ? x : y);
}

static Term compare(Lanewise *l, Pred pred, Term a, Term b)
{
    Terms *ts = l->ts;
    if (l->flags & FLAG_SAMESIGN)
        poison_if(l, term_xor(ts, term_sign(ts, a), term_sign(ts, b)));
    const unsigned orders = pred & PRED_ORDERS;
    const bool negated = orders != ORDER_EQUAL && orders != ORDER_LESS && orders != ORDER_GREATER;
    const unsigned order = negated ? orders ^ (ORDER_EQUAL | ORDER_LESS | ORDER_GREATER) : orders;
    const Term holds = order == ORDER_EQUAL  ? term_eq(ts, a, b)
                       : order == ORDER_LESS ? less(ts, pred_is_signed(pred), a, b)
                                             : less(ts, pred_is_signed(pred), b, a);
    return negated ? term_not(ts, holds) : holds;
}

static Term compare_three_ways(Terms *ts, bool is_signed, unsigned width, Term a, Term b)
{
    return term_ite(ts, less(ts, is_signed, a, b), term_int(ts, width, -1),
                    term_zext(ts, less(ts, is_signed, b, a), width));
}

static Term truncate_to(Lanewise *l, Term a, unsigned width)
{
    const Term result = term_extract(l->ts, a, 0, width);
    if (l->flags & FLAG_NUW)
        poison_if(l, term_ne(l->ts, term_zext(l->ts, result, a->width), a));
    if (l->flags & FLAG_NSW)
        poison_if(l, term_ne(l->ts, term_sext(l->ts, result, a->width), a));
    return result;
}

static Term with_overflow(Terms *ts, const Recipe *recipe, TermOp op, bool is_signed, Term a,
                          Term b)
{
    return recipe->part ? term_overflows(ts, op, is_signed, a, b) : term_binary(ts, op, a, b);
}

static Term unary(Lanewise *l, const Recipe *recipe, Term a)
{
    Terms *ts = l->ts;
    if (l->flags & FLAG_NNEG)
        poison_if(l, term_sign(ts, a));
    if (l->flags & FLAG_MIN_POISON)
        poison_if(l, term_eq(ts, a, limit(ts, a->width, true, false)));
    if (l->flags & FLAG_ZERO_POISON)
        poison_if(l, term_is_zero(ts, a));
    switch (recipe->inst->op) {
    case OP_TRUNC: return truncate_to(l, a, recipe->type->width);
    case OP_ZEXT: return term_zext(ts, a, recipe->type->width);
    case OP_SEXT: return term_sext(ts, a, recipe->type->width);
    case OP_ABS: return term_ite(ts, term_sign(ts, a), term_neg(ts, a), a);
    case OP_CTLZ: return term_unary(ts, TERM_CLZ, a);
    case OP_CTTZ: return term_unary(ts, TERM_CTZ, a);
    case OP_CTPOP: return term_unary(ts, TERM_POPCOUNT, a);
    case OP_BSWAP: return term_bswap(ts, a);
    case OP_BITREVERSE: return term_bitreverse(ts, a);
    default: return NULL;
    }
}

static Term bit_by_bit(Terms *ts, Op op, Term a, Term b)
{
    const Term zero = term_uint(ts, a->width, 0), one = term_uint(ts, a->width, 1);
    Term result = zero;
    for (unsigned i = 0; i < a->width; i++) {
        const unsigned index = op == OP_PEXT ? a->width - 1 - i : i;
        const Term is_set = term_extract(ts, b, index, 1), at = term_uint(ts, a->width, index);
        const Term bit = term_and(ts, op == OP_PEXT ? term_binary(ts, TERM_LSHR, a, at) : a, one);
        const Term more = op == OP_PEXT ? term_or(ts, term_binary(ts, TERM_SHL, result, one), bit)
                                        : term_binary(ts, TERM_SHL, op == OP_CLMUL ? a : bit, at);
        result = op == OP_PEXT ? term_ite(ts, is_set, more, result)
                               : term_xor(ts, result, term_ite(ts, is_set, more, zero));
        if (op == OP_PDEP)
            a = term_ite(ts, is_set, term_binary(ts, TERM_LSHR, a, one), a);
    }
    return result;
}

static Term binary(Lanewise *l, const Recipe *recipe, Term a, Term b)
{
    Terms *ts = l->ts;
    const Op op = recipe->inst->op;
    if (op_has(op, TRAIT_SHIFTS))
        poison_if(l, term_ult(ts, term_uint(ts, b->width, b->width - 1), b));
    if (l->flags & FLAG_DISJOINT)
        poison_if(l, term_not(ts, term_is_zero(ts, term_and(ts, a, b))));
    switch (op) {
    case OP_ADD: return wrapping(l, TERM_ADD, a, b);
    case OP_SUB: return wrapping(l, TERM_SUB, a, b);
    case OP_MUL: return wrapping(l, TERM_MUL, a, b);
    case OP_SHL: return wrapping(l, TERM_SHL, a, b);
    case OP_UDIV: return divide(l, TERM_UDIV, TERM_UREM, a, b);
    case OP_SDIV: return divide(l, TERM_SDIV, TERM_SREM, a, b);
    case OP_UREM: return term_binary(ts, TERM_UREM, a, b);
    case OP_SREM: return term_binary(ts, TERM_SREM, a, b);
    case OP_LSHR: return shift_right(l, TERM_LSHR, a, b);
    case OP_ASHR: return shift_right(l, TERM_ASHR, a, b);
    case OP_AND: return term_and(ts, a, b);
    case OP_OR: return term_or(ts, a, b);
    case OP_XOR: return term_xor(ts, a, b);
    case OP_CLMUL: return bit_by_bit(ts, op, a->id < b->id ? a : b, a->id < b->id ? b : a);
    case OP_PEXT:
    case OP_PDEP: return bit_by_bit(ts, op, a, b);
    case OP_ICMP: return compare(l, recipe->inst->pred, a, b);
    case OP_SMIN:
    case OP_SMAX: return extreme(ts, true, op == OP_SMAX, a, b);
    case OP_UMIN:
    case OP_UMAX: return extreme(ts, false, op == OP_UMAX, a, b);
    case OP_UADD_SAT:
    case OP_SADD_SAT: return saturate(ts, TERM_ADD, op == OP_SADD_SAT, a, b);
    case OP_USUB_SAT:
    case OP_SSUB_SAT: return saturate(ts, TERM_SUB, op == OP_SSUB_SAT, a, b);
    case OP_USHL_SAT:
    case OP_SSHL_SAT: return saturate(ts, TERM_SHL, op == OP_SSHL_SAT, a, b);
    case OP_UCMP:
    case OP_SCMP: return compare_three_ways(ts, op == OP_SCMP, recipe->type->width, a, b);
    case OP_UADDO:
    case OP_SADDO: return with_overflow(ts, recipe, TERM_ADD, op == OP_SADDO, a, b);
    case OP_USUBO:
    case OP_SSUBO: return with_overflow(ts, recipe, TERM_SUB, op == OP_SSUBO, a, b);
    case OP_UMULO:
    case OP_SMULO: return with_overflow(ts, recipe, TERM_MUL, op == OP_SMULO, a, b);
    default: return NULL;
    }
}

Scalar integer_evaluate(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    Lanewise l = {e->ts, recipe->inst->flags, args[0].poison};
    for (unsigned i = 1; i < count; i++)
        poison_if(&l, args[i].poison);
    const Term bits = count == 1   ? unary(&l, recipe, args[0].bits)
                      : count == 2 ? binary(&l, recipe, args[0].bits, args[1].bits)
                                   : term_funnel_shift(e->ts, recipe->inst->op == OP_FSHL,
                                                       args[0].bits, args[1].bits, args[2].bits);
    if (bits)
        return (Scalar){bits, l.poison, NULL};
    encoder_unsupported(e, "instruction: %.*s", STR_ARG(op_info(recipe->inst->op)->name));
    return cell_poison(e, recipe->type)->base;
}

Term integer_reduce(Terms *ts, Op op, Term a, Term b)
{
    switch (op) {
    case OP_REDUCE_ADD: return term_add(ts, a, b);
    case OP_REDUCE_MUL: return term_mul(ts, a, b);
    case OP_REDUCE_AND: return term_and(ts, a, b);
    case OP_REDUCE_OR: return term_or(ts, a, b);
    case OP_REDUCE_XOR: return term_xor(ts, a, b);
    default:
        assert(op_info(op)->form == FORM_REDUCE_INT);
        return extreme(ts, op == OP_REDUCE_SMIN || op == OP_REDUCE_SMAX,
                       op == OP_REDUCE_SMAX || op == OP_REDUCE_UMAX, a, b);
    }
}

/* The operands are the divisor and, if it is signed, the dividend. */
Scalar integer_traps(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    (void)recipe;
    Terms *ts = e->ts;
    const Term divisor = args[0].bits;
    Term traps = term_or(ts, args[0].poison, term_is_zero(ts, divisor));
    if (count == 2) {
        const Term least = term_eq(ts, args[1].bits, limit(ts, divisor->width, true, false));
        const Term negates = term_eq(ts, divisor, term_int(ts, divisor->width, -1));
        traps = term_or(ts, traps, term_and(ts, negates, term_or(ts, args[1].poison, least)));
    }
    return (Scalar){traps, term_bool(ts, false), NULL};
}
