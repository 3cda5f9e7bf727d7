/* The constructors of integer terms. They order operands, bound the depth of rewriting, and leave
 * the rules to smt/rewrite/simplify.h. */
#include "smt/rewrite/simplify.h"

/* Whether rules may run. Each call is matched by one of `leave`. */
static bool enter(Terms *ts)
{
    return ts->depth++ < MAX_DEPTH && !ts->plain;
}

static Term leave(Terms *ts, Term result)
{
    assert(ts->depth > 0 && (!result || !ts->plain));
    ts->depth--;
    return result;
}

static bool commutes(TermOp op)
{
    return op_is_bitwise(op) || op == TERM_ADD || op == TERM_MUL || op == TERM_EQ ||
           (op >= TERM_UADD_OVERFLOW && op <= TERM_SMUL_OVERFLOW && op != TERM_SSUB_OVERFLOW);
}

Term term_binary(Terms *ts, TermOp op, Term a, Term b)
{
    assert(a->width == b->width && op >= TERM_AND && op <= TERM_SMUL_OVERFLOW);
    if (commutes(op) && !term_is_const(b) && (term_is_const(a) || a->id > b->id)) {
        const Term first = b;
        b = a;
        a = first;
    }
    if ((op == TERM_AND || op == TERM_OR) && b->width == 1 && term_is_const(b))
        return term_is_true(b) == (op == TERM_AND) ? a : b;
    const bool constant = term_is_const(a) && term_is_const(b);
    const Term better = leave(ts, enter(ts) && !constant ? simplify_binary(ts, op, a, b) : NULL);
    return better ? better : store_node(ts, op, op_is_predicate(op) ? 1 : a->width, a, b, NULL);
}

Term term_unary(Terms *ts, TermOp op, Term a)
{
    assert(op >= TERM_NOT && op <= TERM_CTZ);
    if (!ts->plain && RULE(ts, NOT_NOT, op == TERM_NOT && a->op == TERM_NOT))
        return a->args[0];
    return store_node(ts, op, a->width, a, NULL, NULL);
}

Term term_ite(Terms *ts, Term condition, Term then, Term otherwise)
{
    assert(condition->width == 1 && then->width == otherwise->width);
    if (term_is_const(condition))
        return term_is_true(condition) ? then : otherwise;
    const Term better = leave(ts, enter(ts) ? simplify_ite(ts, condition, then, otherwise) : NULL);
    return better ? better : store_node(ts, TERM_ITE, then->width, condition, then, otherwise);
}

Term term_extract(Terms *ts, Term a, unsigned low, unsigned width)
{
    assert(width > 0 && low + width <= a->width);
    if (width == a->width)
        return a;
    const Term better =
        leave(ts, enter(ts) && !term_is_const(a) ? simplify_extract(ts, a, low, width) : NULL);
    const struct TermNode shape = {.op = TERM_EXTRACT, .width = width, .count = 1, .low = low};
    return better ? better : store_fold(ts, &shape, &a);
}

Term term_concat(Terms *ts, Term high, Term low)
{
    const bool constant = term_is_const(high) && term_is_const(low);
    const Term better = leave(ts, enter(ts) && !constant ? simplify_concat(ts, high, low) : NULL);
    return better ? better : store_node(ts, TERM_CONCAT, high->width + low->width, high, low, NULL);
}

Term term_zext(Terms *ts, Term a, unsigned width)
{
    if (width <= a->width)
        return term_extract(ts, a, 0, width);
    return term_concat(ts, term_zero(ts, width - a->width), a);
}

Term term_sext(Terms *ts, Term a, unsigned width)
{
    if (width <= a->width)
        return term_extract(ts, a, 0, width);
    const Term better =
        leave(ts, enter(ts) && !term_is_const(a) ? simplify_sext(ts, a, width) : NULL);
    return better ? better : store_node(ts, TERM_SEXT, width, a, NULL, NULL);
}

Term term_rebuild(Terms *ts, Term shape, const Term *args)
{
    switch (shape->op) {
    case TERM_CONST:
    case TERM_VAR: return shape;
    case TERM_APPLY: return store_intern(ts, shape, args);
    case TERM_ITE: return term_ite(ts, args[0], args[1], args[2]);
    case TERM_EXTRACT: return term_extract(ts, args[0], shape->low, shape->width);
    case TERM_CONCAT: return term_concat(ts, args[0], args[1]);
    case TERM_SEXT: return term_sext(ts, args[0], shape->width);
    default: break;
    }
    if (op_is_float(shape->op))
        return term_float_rebuild(ts, shape, args);
    return shape->count == 1 ? term_unary(ts, shape->op, args[0])
                             : term_binary(ts, shape->op, args[0], args[1]);
}

Term term_not(Terms *ts, Term a)
{
    return term_unary(ts, TERM_NOT, a);
}

Term term_neg(Terms *ts, Term a)
{
    return term_sub(ts, term_zero(ts, a->width), a);
}

static Term reverse_pieces(Terms *ts, Term a, unsigned piece)
{
    assert(a->width % piece == 0);
    Term result = term_extract(ts, a, a->width - piece, piece);
    for (unsigned low = a->width - piece; low > 0; low -= piece)
        result = term_concat(ts, term_extract(ts, a, low - piece, piece), result);
    return result;
}

Term term_bswap(Terms *ts, Term a)
{
    return reverse_pieces(ts, a, 8);
}

Term term_bitreverse(Terms *ts, Term a)
{
    return reverse_pieces(ts, a, 1);
}

Term term_is_zero(Terms *ts, Term a)
{
    return term_eq(ts, a, term_zero(ts, a->width));
}

Term term_sign(Terms *ts, Term a)
{
    return term_extract(ts, a, a->width - 1, 1);
}

Term term_implies(Terms *ts, Term a, Term b)
{
    return term_or(ts, term_not(ts, a), b);
}

Term term_ne(Terms *ts, Term a, Term b)
{
    return term_not(ts, term_eq(ts, a, b));
}

Term term_ule(Terms *ts, Term a, Term b)
{
    return term_not(ts, term_ult(ts, b, a));
}

Term term_overflows(Terms *ts, TermOp op, bool is_signed, Term a, Term b)
{
    if (op == TERM_ADD)
        return term_binary(ts, is_signed ? TERM_SADD_OVERFLOW : TERM_UADD_OVERFLOW, a, b);
    if (op == TERM_SUB)
        return term_binary(ts, is_signed ? TERM_SSUB_OVERFLOW : TERM_ULT, a, b);
    if (op == TERM_MUL)
        return term_binary(ts, is_signed ? TERM_SMUL_OVERFLOW : TERM_UMUL_OVERFLOW, a, b);
    assert(op == TERM_SHL);
    return term_ne(ts, term_binary(ts, is_signed ? TERM_ASHR : TERM_LSHR, term_shl(ts, a, b), b),
                   a);
}

Term term_funnel_shift(Terms *ts, bool left, Term high, Term low, Term amount)
{
    const Term width = term_uint(ts, high->width, high->width);
    const Term count = term_binary(ts, TERM_UREM, amount, width);
    const Term rest = term_sub(ts, width, count);
    const Term upper = term_shl(ts, high, left ? count : rest);
    return term_or(ts, upper, term_lshr(ts, low, left ? rest : count));
}
