/* Rewriting of floating-point terms. No operation can tell one NaN operand from another, so an
 * operand may be replaced by any term that is equal to it up to that. */
#include "smt/term/float.h"

#include "smt/rewrite/simplify.h"

enum { MAX_SELECT_DEPTH = 4 };

/* `a`, if it only makes the NaNs of another term canonical, is as good as that term. */
static Term uncanonical(Terms *ts, IeeeFormat format, Term a)
{
    for (unsigned arm = 1; a->op == TERM_ITE && arm <= 2; arm++)
        if (RULE(ts, FLOAT_ANY_NAN,
                 a->args[3 - arm] == float_nan(ts, format) &&
                     a == float_canonical(ts, format, a->args[arm])))
            return a->args[arm];
    return a;
}

/* ---- Values that a narrower format holds */

static bool widens(IeeeFormat from, IeeeFormat to)
{
    const IeeeInfo *a = ieee_info(from), *b = ieee_info(to);
    return a->precision < b->precision && a->exponent_bits <= b->exponent_bits;
}

/* The widening conversion whose result is `a` but for its sign, or NULL. */
static Term widening_under(Terms *ts, IeeeFormat format, Term a)
{
    const Term size = float_magnitude(ts, a);
    const Term whole = size->op == TERM_EXTRACT && size->low == 0 ? size->args[0] : a;
    return whole->op == TERM_FCONVERT && whole->format == format && widens(whole->mode, format)
               ? whole
               : NULL;
}

static bool find_narrow_format(Terms *ts, IeeeFormat format, Term a, IeeeFormat *narrow,
                               unsigned depth)
{
    if (!(a->traits & TRAIT_FLOAT))
        return false;
    if (a->op == TERM_ITE)
        return depth && (find_narrow_format(ts, format, a->args[1], narrow, depth - 1) ||
                         find_narrow_format(ts, format, a->args[2], narrow, depth - 1));
    const Term widening = widening_under(ts, format, a);
    if (widening)
        *narrow = widening->mode;
    return widening;
}

static Term narrowed_within(Terms *ts, IeeeFormat format, IeeeFormat narrow, Term a, unsigned depth)
{
    if (term_is_const(a)) {
        bool exact;
        const Wide value = ieee_convert(&ts->arena, format, narrow, a->value, &exact);
        return exact || ieee_class(format, a->value) & CLASS_NAN ? term_const(ts, value) : NULL;
    }
    if (a->op == TERM_ITE && depth) {
        const Term x = narrowed_within(ts, format, narrow, a->args[1], depth - 1);
        const Term y = x ? narrowed_within(ts, format, narrow, a->args[2], depth - 1) : NULL;
        return y ? term_ite(ts, a->args[0], x, y) : NULL;
    }
    const Term widening = widening_under(ts, format, a);
    if (!widening || (widening->mode != narrow && !widens(widening->mode, narrow)))
        return NULL;
    /* The conversion's sign is its operand's, unless that is a NaN. */
    const Term x = widening->args[0], from = term_sign(ts, widening), to = term_sign(ts, x);
    const Term same = term_concat(ts, term_substitute(ts, term_sign(ts, a), &from, &to, 1),
                                  float_magnitude(ts, x));
    return widening->mode == narrow ? same : term_float_convert(ts, widening->mode, narrow, same);
}

static bool narrow_all(Terms *ts, IeeeFormat format, IeeeFormat narrow, Term *args, unsigned count)
{
    Term narrowed[3];
    for (unsigned i = 0; i < count; i++)
        if (!(narrowed[i] = narrowed_within(ts, format, narrow, args[i], MAX_SELECT_DEPTH)))
            return false;
    memcpy(args, narrowed, count * sizeof *args);
    return true;
}

bool float_narrow(Terms *ts, IeeeFormat *format, Term *args, unsigned count)
{
    IeeeFormat narrow;
    for (unsigned i = 0; i < count && !ts->plain; i++)
        if (RULE(ts, FLOAT_NARROWER,
                 find_narrow_format(ts, *format, args[i], &narrow, MAX_SELECT_DEPTH) &&
                     narrow_all(ts, *format, narrow, args, count))) {
            *format = narrow;
            return true;
        }
    return false;
}

/* Rounding twice is rounding once, for these operations on narrow numbers, if the wide format has
 * two digits more than twice as many and none of its results is subnormal (Figueroa, 1995). */
static Term rounded_once(Terms *ts, IeeeFormat from, IeeeFormat to, Term a)
{
    const IeeeInfo *wide = ieee_info(from), *narrow = ieee_info(to);
    if ((a->op != TERM_FADD && a->op != TERM_FMUL && a->op != TERM_FDIV && a->op != TERM_FSQRT) ||
        a->format != from || wide->precision < 2 * narrow->precision + 2 ||
        wide->exponent_bits < narrow->exponent_bits + 2)
        return NULL;
    Term args[2] = {a->args[0], a->args[a->count - 1]};
    const struct TermNode shape = {
        .op = a->op, .width = narrow->width, .count = a->count, .format = to};
    return RULE(ts, FLOAT_ROUNDS_ONCE, narrow_all(ts, from, to, args, a->count))
               ? term_float_rebuild(ts, &shape, args)
               : NULL;
}

static Term simplify_conversion(Terms *ts, IeeeFormat from, IeeeFormat to, Term a)
{
    if (!float_narrow(ts, &from, &a, 1))
        return rounded_once(ts, from, to, a);
    return from == to ? float_canonical(ts, to, a) : term_float_convert(ts, from, to, a);
}

static Term simplify_rounding(Terms *ts, Term shape, Term a)
{
    IeeeFormat format = shape->format;
    if (RULE(ts, FROUND_WHOLE,
             (a->op == TERM_FROUND || a->op == TERM_FROM_INT) && a->format == format))
        return a;
    if (!float_narrow(ts, &format, &a, 1))
        return NULL;
    return term_float_convert(ts, format, shape->format,
                              term_round_integral(ts, format, shape->mode, a));
}

/* A remainder is exact. */
static Term simplify_remainder(Terms *ts, IeeeFormat wide, Term a, Term b)
{
    IeeeFormat format = wide;
    Term args[] = {a, b};
    if (!float_narrow(ts, &format, args, 2))
        return NULL;
    return term_float_convert(ts, format, wide,
                              term_float_binary(ts, format, IEEE_FMOD, args[0], args[1]));
}

/* ---- Whole numbers */

/* `a` as a signed integer in as few bits as are known to hold it. */
static Term as_signed(Terms *ts, Term a, bool is_signed)
{
    while (is_signed && a->op == TERM_SEXT)
        a = a->args[0];
    unsigned width = a->width;
    while (is_signed && a->width <= 64 && width > 1 && (a->ones >> (width - 2) & 3) == 3)
        width--;
    if (width < a->width)
        return term_zext(ts, a, width);
    while (a->width <= 64 && width > 1 && a->zeros >> (width - 1) & 1)
        width--;
    return is_signed && width == a->width ? a : term_zext(ts, term_zext(ts, a, width), width + 1);
}

/* The signed integer that `a` equals, if it is a conversion that cannot round or a constant; else
 * NULL. A zero is then +0. */
static Term exact_integer(Terms *ts, IeeeFormat format, Term a)
{
    const unsigned precision = ieee_info(format)->precision;
    if (term_is_const(a)) {
        Wide whole;
        if (!ieee_to_int(&ts->arena, format, a->value, precision + 1, true, &whole) ||
            !wide_equal(ieee_from_int(&ts->arena, format, whole, true, NULL), a->value))
            return NULL;
        return term_const(ts,
                          wide_sext(&ts->arena, whole, whole.width + 1 - wide_sign_bits(whole)));
    }
    if (a->op != TERM_FROM_INT || a->format != format)
        return NULL;
    const Term whole = as_signed(ts, a->args[0], a->mode);
    return whole->width <= precision + 1 ? whole : NULL;
}

/* A sum or a product of exact integers is the integer result, rounded once. */
static Term in_integers(Terms *ts, TermOp op, IeeeFormat format, Term a, Term b)
{
    if (!((a->traits | b->traits) & TRAIT_FLOAT))
        return NULL;
    const Term x = exact_integer(ts, format, a);
    Term y = x ? exact_integer(ts, format, b) : NULL;
    const bool subtracts = x && !y && op == TERM_FADD;
    if (subtracts)
        y = exact_integer(ts, format, float_negate(ts, b));
    if (!RULE(ts, FLOAT_IN_INTEGERS, y))
        return NULL;
    const unsigned width =
        op == TERM_FMUL ? x->width + y->width : (x->width > y->width ? x : y)->width + 1;
    const Term left = term_sext(ts, x, width), right = term_sext(ts, y, width);
    const Term whole = term_binary(ts,
                                   op == TERM_FMUL ? TERM_MUL
                                   : subtracts     ? TERM_SUB
                                                   : TERM_ADD,
                                   left, right);
    const Term result = term_float_from_int(ts, format, whole, true);
    if (op == TERM_FADD)
        return result;
    /* A product that is zero has a sign too. */
    const Term x_sign = term_sign(ts, x), sign = term_xor(ts, x_sign, term_sign(ts, y));
    return term_is_false(sign) ? result : term_concat(ts, sign, float_magnitude(ts, result));
}

static Term simplify_to_int(Terms *ts, Term shape, Term a)
{
    IeeeFormat format = shape->format;
    return float_narrow(ts, &format, &a, 1)
               ? term_float_to_int(ts, format, a, shape->width, shape->mode)
               : NULL;
}

/* ---- Constants */

/* The reciprocal of a power of two, if that is exact; otherwise NULL. */
static Term exact_reciprocal(Terms *ts, IeeeFormat format, Term c)
{
    if (!(ieee_class(format, c->value) & CLASS_NORMAL) ||
        wide_trailing_zeros(c->value) < ieee_info(format)->precision - 1)
        return NULL;
    return term_float_binary(ts, format, IEEE_DIV, float_of_int(ts, format, 1), c);
}

static Term simplify_with_constant(Terms *ts, TermOp op, IeeeFormat format, Term a, Term c)
{
    if (RULE(ts, FLOAT_NAN, ieee_class(format, c->value) & CLASS_NAN))
        return float_nan(ts, format);
    if (RULE(ts, FADD_ZERO, op == TERM_FADD && wide_is_smin(c->value)))
        return float_canonical(ts, format, a);
    if (RULE(ts, FMUL_ONE, op == TERM_FMUL && float_abs(ts, c) == float_of_int(ts, format, 1)))
        return float_canonical(ts, format, wide_is_negative(c->value) ? float_negate(ts, a) : a);
    const Term reciprocal = op == TERM_FDIV ? exact_reciprocal(ts, format, c) : NULL;
    return RULE(ts, FDIV_BY_POWER, reciprocal)
               ? term_float_binary(ts, format, IEEE_MUL, a, reciprocal)
               : NULL;
}

/* At least as many as lie between the constant's first one and its last. */
static unsigned digit_count(IeeeFormat format, Term c)
{
    const unsigned precision = ieee_info(format)->precision, zeros = wide_trailing_zeros(c->value);
    return zeros < precision ? precision - zeros : 1;
}

static bool is_exact_factor(Terms *ts, IeeeFormat format, Term a)
{
    return term_is_const(a) && (float_abs(ts, a) == float_of_int(ts, format, 1) ||
                                !(ieee_class(format, a->value) & (CLASS_NORMAL | CLASS_SUBNORMAL)));
}

/* Fusing changes nothing if the product is exact, or if only a zero is added to it. */
static Term simplify_fma(Terms *ts, IeeeFormat format, const Term *args)
{
    const Term a = args[0], b = args[1], c = args[2];
    const bool adds_zero = term_is_const(c) && ieee_class(format, c->value) & CLASS_ZERO;
    bool is_exact = is_exact_factor(ts, format, a) || is_exact_factor(ts, format, b);
    if (!is_exact && !adds_zero && !(term_is_const(a) && term_is_const(b)))
        return NULL;
    const Term product = term_float_binary(ts, format, IEEE_MUL, a, b);
    const Term sum = term_float_binary(ts, format, IEEE_ADD, product, c);
    if (RULE(ts, FMA_ADDS_ZERO, adds_zero && !is_exact)) {
        /* A product that only rounds to zero keeps its sign. */
        const Term a_is_zero = term_float_is(ts, format, CLASS_ZERO, a);
        return term_ite(ts, term_or(ts, a_is_zero, term_float_is(ts, format, CLASS_ZERO, b)), sum,
                        product);
    }
    /* A normal product has no more digits than its factors together. */
    if (!is_exact && term_is_const(a) && term_is_const(b) &&
        ieee_class(format, product->value) & CLASS_NORMAL)
        is_exact = digit_count(format, a) + digit_count(format, b) <= ieee_info(format)->precision;
    return RULE(ts, FMA_EXACT, is_exact) ? sum : NULL;
}

/* An operation on constants and on a selection that has a constant arm is done in each arm. */
static Term in_each_arm(Terms *ts, Term shape, const Term *args)
{
    unsigned at = 0, unknowns = 0;
    for (unsigned i = 0; i < shape->count; i++)
        if (!term_is_const(args[i]))
            at = i, unknowns++;
    const Term a = args[at];
    if (!RULE(ts, FLOAT_CHOICE,
              unknowns == 1 && a->op == TERM_ITE &&
                  (term_is_const(a->args[1]) || term_is_const(a->args[2])) &&
                  a->args[1]->op != TERM_ITE && a->args[2]->op != TERM_ITE))
        return NULL;
    Term arms[2], operands[3] = {args[0], args[1], args[2]};
    for (unsigned arm = 0; arm < 2; arm++) {
        operands[at] = a->args[1 + arm];
        arms[arm] = term_float_rebuild(ts, shape, operands);
    }
    return term_ite(ts, a->args[0], arms[0], arms[1]);
}

/* NULL if there is nothing better. */
static Term simplify(Terms *ts, Term shape, const Term *args)
{
    const TermOp op = shape->op;
    const Term a = args[0];
    Term better = NULL;
    if (op == TERM_FCONVERT)
        better = simplify_conversion(ts, shape->mode, shape->format, a);
    else if (op == TERM_FROUND)
        better = simplify_rounding(ts, shape, a);
    else if (RULE(ts, FROM_INT_NARROWER,
                  op == TERM_FROM_INT && ((a->op == TERM_SEXT && shape->mode) || is_zext(a))))
        better = term_float_from_int(ts, shape->format, a->args[a->count - 1], a->op == TERM_SEXT);
    else if (op == TERM_TO_INT)
        better = simplify_to_int(ts, shape, a);
    else if (op == TERM_FMA)
        better = simplify_fma(ts, shape->format, args);
    else if (op == TERM_FMOD)
        better = simplify_remainder(ts, shape->format, a, args[1]);
    else if (op < TERM_FMA && !term_is_const(a) && term_is_const(args[1]))
        better = simplify_with_constant(ts, op, shape->format, a, args[1]);
    else if (RULE(ts, FADD_SELF, op == TERM_FADD && a == args[1] && !term_is_const(a)))
        better =
            term_float_binary(ts, shape->format, IEEE_MUL, a, float_of_int(ts, shape->format, 2));
    for (unsigned i = 0; i < 2 && !better && (op == TERM_FADD || op == TERM_FMUL); i++)
        better = in_integers(ts, op, shape->format, args[i], args[!i]);
    return better ? better : in_each_arm(ts, shape, args);
}

Term term_float_rebuild(Terms *ts, const struct TermNode *shape, const Term *args)
{
    const TermOp op = shape->op;
    if (ts->plain)
        return store_fold(ts, shape, args);
    Term operands[3] = {args[0], args[0], args[0]};
    for (unsigned i = 0; i < shape->count; i++) {
        const bool is_float = op != TERM_FROM_INT && !(op == TERM_FLDEXP && i == 1);
        operands[i] =
            is_float ? uncanonical(ts, op == TERM_FCONVERT ? shape->mode : shape->format, args[i])
                     : args[i];
    }
    const Term a = operands[0], b = operands[1];
    if ((op == TERM_FADD || op == TERM_FMUL || op == TERM_FMA) && !term_is_const(b) &&
        (term_is_const(a) || a->id > b->id)) {
        operands[0] = b;
        operands[1] = a;
    }
    const Term better = simplify(ts, shape, operands);
    return better ? better : store_fold(ts, shape, operands);
}
