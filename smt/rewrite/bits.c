/* Rules for logic, selection, and the cutting and joining of bits. */
#include "smt/rewrite/simplify.h"

static bool are_complements(Term a, Term b)
{
    return (a->op == TERM_NOT && a->args[0] == b) || (b->op == TERM_NOT && b->args[0] == a);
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
    if (RULE(ts, LOGIC_ZERO, wide_is_zero(c)))
        return op == TERM_AND ? b : a;
    if (RULE(ts, LOGIC_ONES, wide_is_all_ones(c)))
        return op == TERM_AND ? a : op == TERM_OR ? b : term_not(ts, a);
    if (RULE(ts, MASK_PIECES, a->op == TERM_CONCAT))
        return split_bitwise(ts, op, a, b, a->args[1]->width);
    const Wide edges = wide_xor(&ts->arena, c, wide_ashr(&ts->arena, c, 1));
    if (RULE(ts, MASK_RUNS,
             !wide_is_zero(edges) &&
                 (op == TERM_XOR ? wide_is_smin(c) : wide_popcount(edges) <= 2)))
        return split_bitwise(ts, op, a, b, wide_active_bits(edges));
    return NULL;
}

/* `a op b`, where `b` is built from `a`. */
static Term absorb(Terms *ts, TermOp op, Term a, Term b)
{
    if (op == TERM_XOR)
        return RULE(ts, XOR_CANCELS, other_operand(b, op, a)) ? other_operand(b, op, a) : NULL;
    const TermOp dual = op == TERM_AND ? TERM_OR : TERM_AND;
    if (RULE(ts, LOGIC_ABSORBS, other_operand(b, op, a) || other_operand(b, dual, a)))
        return b->op == op ? b : a;
    if (RULE(ts, LOGIC_DENIES, b->op == TERM_NOT && other_operand(b->args[0], dual, a)))
        return term_int(ts, a->width, op == TERM_AND ? 0 : -1);
    for (unsigned i = 0; i < 2 && (b->op == op || b->op == dual); i++)
        if (RULE(ts, LOGIC_RESOLVES, are_complements(a, b->args[i])))
            return b->op == op ? term_int(ts, a->width, op == TERM_AND ? 0 : -1)
                               : term_binary(ts, op, a, b->args[1 - i]);
    return NULL;
}

static bool has_constant_end(Term a)
{
    return term_is_const(a->args[0]) || term_is_const(a->args[1]);
}

static Term simplify_bitwise(Terms *ts, TermOp op, Term a, Term b)
{
    if (term_is_const(b))
        return bitwise_constant(ts, op, a, b);
    if (RULE(ts, LOGIC_SELF, a == b))
        return op == TERM_XOR ? term_zero(ts, a->width) : a;
    if (RULE(ts, LOGIC_COMPLEMENT, are_complements(a, b)))
        return term_int(ts, a->width, op == TERM_AND ? 0 : -1);
    if (RULE(ts, XOR_NOT, op == TERM_XOR && (a->op == TERM_NOT || b->op == TERM_NOT)))
        return term_not(ts, a->op == TERM_NOT ? term_xor(ts, a->args[0], b)
                                              : term_xor(ts, a, b->args[0]));
    Term absorbed = absorb(ts, op, a, b);
    if (absorbed || (absorbed = absorb(ts, op, b, a)))
        return absorbed;
    if (RULE(ts, LOGIC_PIECES,
             a->op == TERM_CONCAT && b->op == TERM_CONCAT &&
                 (has_constant_end(a) || has_constant_end(b))))
        return split_bitwise(ts, op, a, b, (has_constant_end(a) ? a : b)->args[1]->width);
    return NULL;
}

/* Whether `a` is one of two constants; if so, fills in the condition and the two. */
static bool as_choice(Terms *ts, Term a, Term choice[3])
{
    if (a->op == TERM_ITE && term_is_const(a->args[1]) && term_is_const(a->args[2])) {
        memcpy(choice, a->args, 3 * sizeof(Term));
        return true;
    }
    if (!(a->op == TERM_SEXT || is_zext(a)) || a->args[a->count - 1]->width != 1)
        return false;
    choice[0] = a->args[a->count - 1];
    choice[1] = term_int(ts, a->width, a->op == TERM_SEXT ? -1 : 1);
    choice[2] = term_zero(ts, a->width);
    return true;
}

Term simplify_binary(Terms *ts, TermOp op, Term a, Term b)
{
    assert(!term_is_const(a) || !term_is_const(b));
    const bool costly = op == TERM_MUL || op_is_division(op) || op_is_shift(op);
    Term c[3];
    if (RULE(ts, CHOICE_ON_RIGHT,
             a->width > 1 && (costly || term_is_const(a)) && as_choice(ts, b, c)))
        return term_ite(ts, c[0], term_binary(ts, op, a, c[1]), term_binary(ts, op, a, c[2]));
    if (RULE(ts, CHOICE_ON_LEFT,
             a->width > 1 && (op == TERM_MUL || term_is_const(b)) && as_choice(ts, a, c)))
        return term_ite(ts, c[0], term_binary(ts, op, c[1], b), term_binary(ts, op, c[2], b));
    if (op_is_bitwise(op))
        return simplify_bitwise(ts, op, a, b);
    return op_is_predicate(op) ? simplify_predicate(ts, op, a, b)
                               : simplify_arithmetic(ts, op, a, b);
}

static Term boolean_ite(Terms *ts, Term condition, Term then, Term otherwise)
{
    if (RULE(ts, ITE_AS_OR, term_is_true(then) || then == condition))
        return term_or(ts, condition, otherwise);
    if (RULE(ts, ITE_AS_AND, term_is_false(otherwise) || otherwise == condition))
        return term_and(ts, condition, then);
    if (RULE(ts, ITE_AS_AND_NOT, term_is_false(then)))
        return term_and(ts, term_not(ts, condition), otherwise);
    if (RULE(ts, ITE_AS_IMPLIES, term_is_true(otherwise)))
        return term_implies(ts, condition, then);
    return NULL;
}

Term simplify_ite(Terms *ts, Term condition, Term then, Term otherwise)
{
    if (RULE(ts, ITE_SAME, then == otherwise))
        return then;
    if (RULE(ts, ITE_NOT, condition->op == TERM_NOT))
        return term_ite(ts, condition->args[0], otherwise, then);
    if (RULE(ts, ITE_IN_THEN, then->op == TERM_ITE && then->args[0] == condition))
        return term_ite(ts, condition, then->args[1], otherwise);
    if (RULE(ts, ITE_IN_ELSE, otherwise->op == TERM_ITE && otherwise->args[0] == condition))
        return term_ite(ts, condition, then, otherwise->args[2]);
    if (RULE(ts, ITE_EQUAL, other_operand(condition, TERM_EQ, then) == otherwise))
        return otherwise;
    if (then->width == 1)
        return boolean_ite(ts, condition, then, otherwise);
    const Term other = is_zero(otherwise) ? then : is_zero(then) ? otherwise : NULL;
    if (!RULE(ts, ITE_AS_EXTENSION, other && (is_one(other) || is_all_ones(other))))
        return NULL;
    const Term bit = other == then ? condition : term_not(ts, condition);
    return is_one(other) ? term_zext(ts, bit, then->width) : term_sext(ts, bit, then->width);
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

static bool commutes_with_extract(Term a, unsigned low, unsigned width)
{
    if (op_is_bitwise(a->op) && term_is_const(a->args[1]))
        return true;
    return a->op >= TERM_AND && a->op <= TERM_MUL && low == 0 &&
           narrows_freely(a->args[0], width) && narrows_freely(a->args[1], width);
}

Term simplify_extract(Terms *ts, Term a, unsigned low, unsigned width)
{
    if (a->count == 0)
        return NULL;
    const Term x = a->args[0];
    if (RULE(ts, EXTRACT_EXTRACT, a->op == TERM_EXTRACT))
        return term_extract(ts, x, a->low + low, width);
    if (RULE(ts, EXTRACT_CONCAT, a->op == TERM_CONCAT))
        return extract_of_concat(ts, a, low, width);
    if (RULE(ts, EXTRACT_NOT, a->op == TERM_NOT))
        return term_not(ts, term_extract(ts, x, low, width));
    if (RULE(ts, EXTRACT_SEXT, a->op == TERM_SEXT)) {
        const unsigned from = low < x->width ? low : x->width - 1;
        return term_sext(ts, term_extract(ts, x, from, x->width - from), width);
    }
    if (RULE(ts, EXTRACT_OPERANDS, commutes_with_extract(a, low, width))) {
        const Term first = term_extract(ts, x, low, width);
        return term_binary(ts, a->op, first, term_extract(ts, a->args[1], low, width));
    }
    if (!RULE(ts, EXTRACT_ITE,
              a->op == TERM_ITE && (term_is_const(a->args[1]) || term_is_const(a->args[2]))))
        return NULL;
    const Term then = term_extract(ts, a->args[1], low, width);
    return term_ite(ts, x, then, term_extract(ts, a->args[2], low, width));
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
    if (RULE(ts, CONCAT_NESTS_RIGHT, high->op == TERM_CONCAT && ts->depth < MAX_DEPTH / 2))
        return term_concat(ts, high->args[0], term_concat(ts, high->args[1], low));
    const Term next = low->op == TERM_CONCAT ? low->args[0] : low;
    Term joined;
    if (!RULE(ts, CONCAT_JOINS, joined = join(ts, high, next)))
        return NULL;
    return next == low ? joined : term_concat(ts, joined, low->args[1]);
}

Term simplify_sext(Terms *ts, Term a, unsigned width)
{
    if (RULE(ts, SEXT_SEXT, a->op == TERM_SEXT))
        return term_sext(ts, a->args[0], width);
    if (RULE(ts, SEXT_OF_POSITIVE, leading_zeros(a)))
        return term_zext(ts, a, width);
    return NULL;
}
