/* Rules for logic, selection, and the cutting and joining of bits. */
#include "smt/rewrite/simplify.h"

static bool are_complements(Term a, Term b)
{
    return (a->op == TERM_NOT && a->args[0] == b) || (b->op == TERM_NOT && b->args[0] == a);
}

Term simplify_not(Terms *ts, Term a)
{
    if (a->op == TERM_NOT)
        return a->args[0];
    if (has_constant(a, TERM_XOR))
        return term_xor(ts, a->args[0], term_not(ts, a->args[1]));
    if (a->op == TERM_SEXT)
        return term_sext(ts, term_not(ts, a->args[0]), a->width);
    if (a->op == TERM_ITE && term_is_const(a->args[1]) && term_is_const(a->args[2]))
        return term_ite(ts, a->args[0], term_not(ts, a->args[1]), term_not(ts, a->args[2]));
    return NULL;
}

/* Applies `op` to the bits from `at` up and to those below, apart. */
static Term split_bitwise(Terms *ts, TermOp op, Term a, Term b, unsigned at)
{
    const unsigned rest = a->width - at;
    const Term a_high = term_extract(ts, a, at, rest), a_low = term_extract(ts, a, 0, at);
    const Term b_high = term_extract(ts, b, at, rest), b_low = term_extract(ts, b, 0, at);
    const Term high = term_binary(ts, op, a_high, b_high);
    return term_concat(ts, high, term_binary(ts, op, a_low, b_low));
}

static Term bitwise_constant(Terms *ts, TermOp op, Term a, Term b)
{
    const Wide c = b->value;
    if (wide_is_zero(c))
        return op == TERM_AND ? b : a;
    if (wide_is_all_ones(c))
        return op == TERM_AND ? a : op == TERM_OR ? b : term_not(ts, a);
    if (has_constant(a, op))
        return term_binary(ts, op, a->args[0], term_binary(ts, op, a->args[1], b));
    if (op == TERM_XOR && a->op == TERM_NOT)
        return term_xor(ts, a->args[0], term_not(ts, b));
    if (a->width <= 64 && op == TERM_AND && (c.word | a->zeros) == word_mask(a->width))
        return a;
    if (a->width <= 64 && op == TERM_OR && (c.word & ~a->ones) == 0)
        return a;
    if (a->op == TERM_CONCAT)
        return split_bitwise(ts, op, a, b, a->args[1]->width);
    if (op == TERM_XOR)
        return wide_is_smin(c) ? split_bitwise(ts, op, a, b, a->width - 1) : NULL;
    const Wide edges = wide_xor(&ts->arena, c, wide_ashr(&ts->arena, c, 1));
    return wide_popcount(edges) <= 2 ? split_bitwise(ts, op, a, b, wide_active_bits(edges)) : NULL;
}

/* `a op b`, where `b` is built from `a`. */
static Term absorb(Terms *ts, TermOp op, Term a, Term b)
{
    if (op == TERM_XOR)
        return other_operand(b, TERM_XOR, a);
    const TermOp dual = op == TERM_AND ? TERM_OR : TERM_AND;
    if (other_operand(b, op, a))
        return b;
    if (other_operand(b, dual, a))
        return a;
    if (b->op == TERM_NOT && other_operand(b->args[0], dual, a))
        return term_int(ts, a->width, op == TERM_AND ? 0 : -1);
    if (b->op != op && b->op != dual)
        return NULL;
    for (unsigned i = 0; i < 2; i++)
        if (are_complements(a, b->args[i]))
            return b->op == op ? term_int(ts, a->width, op == TERM_AND ? 0 : -1)
                               : term_binary(ts, op, a, b->args[1 - i]);
    return NULL;
}

static bool has_constant_end(Term a)
{
    return a->op == TERM_CONCAT && (term_is_const(a->args[0]) || term_is_const(a->args[1]));
}

Term simplify_bitwise(Terms *ts, TermOp op, Term a, Term b)
{
    if (term_is_const(b))
        return bitwise_constant(ts, op, a, b);
    if (a == b)
        return op == TERM_XOR ? term_zero(ts, a->width) : a;
    if (are_complements(a, b))
        return term_int(ts, a->width, op == TERM_AND ? 0 : -1);
    if (op == TERM_XOR && a->op == TERM_NOT)
        return term_not(ts, term_xor(ts, a->args[0], b));
    if (op == TERM_XOR && b->op == TERM_NOT)
        return term_not(ts, term_xor(ts, a, b->args[0]));
    Term absorbed = absorb(ts, op, a, b);
    if (absorbed || (absorbed = absorb(ts, op, b, a)))
        return absorbed;
    if (a->op == TERM_CONCAT && b->op == TERM_CONCAT) {
        if (has_constant_end(a))
            return split_bitwise(ts, op, a, b, a->args[1]->width);
        if (has_constant_end(b))
            return split_bitwise(ts, op, a, b, b->args[1]->width);
    }
    if (a->op == TERM_SEXT && b->op == TERM_SEXT && a->args[0]->width == b->args[0]->width)
        return term_sext(ts, term_binary(ts, op, a->args[0], b->args[0]), a->width);
    return NULL;
}

static Term boolean_ite(Terms *ts, Term condition, Term then, Term otherwise)
{
    if (term_is_true(then) || then == condition)
        return term_or(ts, condition, otherwise);
    if (term_is_false(otherwise) || otherwise == condition)
        return term_and(ts, condition, then);
    if (term_is_false(then))
        return term_and(ts, term_not(ts, condition), otherwise);
    if (term_is_true(otherwise))
        return term_implies(ts, condition, then);
    return are_complements(then, otherwise) ? term_xor(ts, condition, otherwise) : NULL;
}

Term simplify_ite(Terms *ts, Term condition, Term then, Term otherwise)
{
    if (then == otherwise)
        return then;
    if (condition->op == TERM_NOT)
        return term_ite(ts, condition->args[0], otherwise, then);
    if (then->op == TERM_ITE && then->args[0] == condition)
        return term_ite(ts, condition, then->args[1], otherwise);
    if (otherwise->op == TERM_ITE && otherwise->args[0] == condition)
        return term_ite(ts, condition, then, otherwise->args[2]);
    if (other_operand(condition, TERM_EQ, then) == otherwise)
        return otherwise;
    if (then->width == 1)
        return boolean_ite(ts, condition, then, otherwise);
    const Term other = is_zero(otherwise) ? then : is_zero(then) ? otherwise : NULL;
    if (other && (is_one(other) || is_all_ones(other))) {
        const Term bit = other == then ? condition : term_not(ts, condition);
        return is_one(other) ? term_zext(ts, bit, then->width) : term_sext(ts, bit, then->width);
    }
    return NULL;
}

static Term extract_of_concat(Terms *ts, Term a, unsigned low, unsigned width)
{
    /* A loop, since a concatenation may have more pieces than constructors may nest. */
    while (a->op == TERM_CONCAT && low + width <= a->args[1]->width)
        a = a->args[1];
    if (a->op != TERM_CONCAT)
        return term_extract(ts, a, low, width);
    const unsigned at = a->args[1]->width;
    if (low >= at)
        return term_extract(ts, a->args[0], low - at, width);
    const Term high = term_extract(ts, a->args[0], 0, low + width - at);
    return term_concat(ts, high, term_extract(ts, a->args[1], low, at - low));
}

/* Whether cutting `a` down to its low `width` bits leaves no cut behind. */
static bool narrows_freely(Term a, unsigned width)
{
    return term_is_const(a) ||
           ((a->op == TERM_SEXT || is_zext(a)) && a->args[a->count - 1]->width <= width);
}

static Term extract_of_binary(Terms *ts, Term a, unsigned low, unsigned width)
{
    const Term x = a->args[0], y = a->args[1];
    const bool narrows = low == 0 && narrows_freely(x, width) && narrows_freely(y, width);
    if (!narrows && !(op_is_bitwise(a->op) && term_is_const(y)))
        return NULL;
    const Term first = term_extract(ts, x, low, width);
    return term_binary(ts, a->op, first, term_extract(ts, y, low, width));
}

Term simplify_extract(Terms *ts, Term a, unsigned low, unsigned width)
{
    switch (a->op) {
    case TERM_EXTRACT: return term_extract(ts, a->args[0], a->low + low, width);
    case TERM_CONCAT: return extract_of_concat(ts, a, low, width);
    case TERM_NOT: return term_not(ts, term_extract(ts, a->args[0], low, width));
    case TERM_SEXT: {
        const Term x = a->args[0];
        const unsigned from = low < x->width ? low : x->width - 1;
        return term_sext(ts, term_extract(ts, x, from, x->width - from), width);
    }
    case TERM_AND:
    case TERM_OR:
    case TERM_XOR:
    case TERM_ADD:
    case TERM_SUB:
    case TERM_MUL: return extract_of_binary(ts, a, low, width);
    case TERM_ITE: {
        if (!term_is_const(a->args[1]) && !term_is_const(a->args[2]))
            return NULL;
        const Term then = term_extract(ts, a->args[1], low, width);
        return term_ite(ts, a->args[0], then, term_extract(ts, a->args[2], low, width));
    }
    default: return NULL;
    }
}

/* The two as one piece, or NULL. */
static Term join(Terms *ts, Term high, Term low)
{
    if (term_is_const(high) && term_is_const(low))
        return term_concat(ts, high, low);
    if (high->op == TERM_NOT && low->op == TERM_NOT) {
        const Term joined = join(ts, high->args[0], low->args[0]);
        return joined ? term_not(ts, joined) : NULL;
    }
    if (high->op == TERM_EXTRACT && low->op == TERM_EXTRACT && high->args[0] == low->args[0] &&
        high->low == low->low + low->width)
        return term_extract(ts, low->args[0], low->low, high->width + low->width);
    return NULL;
}

Term simplify_concat(Terms *ts, Term high, Term low)
{
    if (high->op == TERM_CONCAT && ts->depth < 40)
        return term_concat(ts, high->args[0], term_concat(ts, high->args[1], low));
    if (low->op != TERM_CONCAT)
        return join(ts, high, low);
    const Term joined = join(ts, high, low->args[0]);
    return joined ? term_concat(ts, joined, low->args[1]) : NULL;
}

Term simplify_sext(Terms *ts, Term a, unsigned width)
{
    if (a->op == TERM_SEXT)
        return term_sext(ts, a->args[0], width);
    if (leading_zeros(a))
        return term_zext(ts, a, width);
    if (a->op == TERM_CONCAT)
        return term_concat(ts, term_sext(ts, a->args[0], width - a->args[1]->width), a->args[1]);
    return NULL;
}
