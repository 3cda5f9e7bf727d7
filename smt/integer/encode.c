/* The encoding of each operation. A term is read as a mere residue wherever that will do, so that a
 * wrap-around costs an atom only where an exact value is needed and may not fit. */
#include "smt/integer/integers.h"

typedef enum { VIEW_UNSIGNED, VIEW_SIGNED, VIEW_RESIDUE, VIEW_TRUTH, VIEW_COUNT } View;

static const void *recall(const Integers *in, Term a, View view)
{
    return intmap_get(&in->views, (uint64_t)a->id * VIEW_COUNT + view);
}

static const void *remember(Integers *in, Term a, View view, const void *value)
{
    return *intmap_slot(&in->al->arena, &in->views, (uint64_t)a->id * VIEW_COUNT + view) =
               (void *)value;
}

static Poly arithmetic(Integers *in, TermOp op, Poly a, Poly b)
{
    return (op == TERM_ADD ? int_add : op == TERM_SUB ? int_sub : int_mul)(in, a, b);
}

/* The value if nothing wraps; it is congruent to the term in any case. NULL for other operations.
 */
static Poly natural_value(Integers *in, Term a, bool is_signed)
{
    if (a->op == TERM_CONST)
        return poly_constant(in->al, big_of_wide(in->al, a->value, is_signed));
    if (a->count == 0 || a->width == 1)
        return NULL;
    const Term x = a->args[0], y = a->args[a->count > 1];
    switch (a->op) {
    case TERM_ADD:
    case TERM_SUB:
    case TERM_MUL: {
        const Poly first = int_value(in, x, is_signed);
        return arithmetic(in, a->op, first, int_value(in, y, is_signed));
    }
    case TERM_CONCAT: {
        const Poly high = int_shift_left(in, int_value(in, x, is_signed), y->width);
        return int_add(in, high, int_value(in, y, false));
    }
    case TERM_EXTRACT: return int_floor(in, int_value(in, x, is_signed), big_power(in->al, a->low));
    case TERM_ITE: {
        const Term condition = int_truth(in, x);
        const Poly then = int_value(in, y, is_signed);
        return int_choose(in, condition, then, int_value(in, a->args[2], is_signed));
    }
    default: return NULL;
    }
}

Poly int_value(Integers *in, Term a, bool is_signed)
{
    const Poly known = recall(in, a, is_signed);
    if (known)
        return known;
    Poly value = in->by_bits ? NULL : natural_value(in, a, is_signed);
    if (!value ||
        !range_contains(int_range_of_width(in, a->width, is_signed), int_range(in, value)))
        value = int_wrap(in, int_residue(in, a), a->width, is_signed);
    return remember(in, a, is_signed, value);
}

/* Whether the formula rules out dividing the least integer by -1. */
static bool never_overflows(Integers *in, Term a)
{
    Terms *ts = in->ts;
    const Term least = term_eq(ts, a->args[0], term_const(ts, wide_smin(&ts->arena, a->width)));
    const Term by_minus_one = term_eq(ts, a->args[1], term_int(ts, a->width, -1));
    return ptrmap_get(&in->excluded, least) || ptrmap_get(&in->excluded, by_minus_one) ||
           ptrmap_get(&in->excluded, term_and(ts, least, by_minus_one));
}

static Poly division(Integers *in, Term a)
{
    Algebra *al = in->al;
    const bool is_signed = a->op == TERM_SDIV || a->op == TERM_SREM;
    const Poly x = int_value(in, a->args[0], is_signed), d = int_value(in, a->args[1], is_signed);
    const Poly q = int_quotient(in, x, d, is_signed), zero = poly_of(al, 0);
    if (a->op == TERM_UREM || a->op == TERM_SREM)
        return poly_sub(al, x, poly_mul(al, q, d));
    if (is_signed && never_overflows(in, a))
        int_note(in, q, int_range_of_width(in, a->width, true));
    const Term by_zero = int_equal(in, d, zero);
    if (term_is_false(by_zero))
        return q;
    const Poly ones = poly_constant(al, int_range_of_width(in, a->width, false).high);
    const Poly special =
        is_signed ? int_choose(in, int_nonnegative(in, x), poly_of(al, -1), poly_of(al, 1)) : ones;
    return int_choose(in, by_zero, special, q);
}

/* 1 << amount, which is 0 if the amount is too large. */
static Poly power_of(Integers *in, Term amount)
{
    Algebra *al = in->al;
    const Poly n = int_value(in, amount, false), width = poly_of(al, amount->width);
    Poly *atom = int_derived(in, DERIVED_POWER, n, width);
    if (!*atom) {
        const Term fits = int_less(in, n, width);
        *atom = int_new_atom(
            in, (Range){big_of(al, term_is_true(fits)), big_power(al, amount->width - 1)});
        int_add_fact(in, *atom,
                     term_eq(in->ts, fits, int_nonnegative(in, poly_plus(al, *atom, -1))));
    }
    return *atom;
}

static Poly shift(Integers *in, Term a)
{
    const Poly power = power_of(in, a->args[1]);
    if (a->op == TERM_SHL)
        return int_mul(in, int_residue(in, a->args[0]), power);
    const Poly x = int_value(in, a->args[0], a->op == TERM_ASHR),
               q = int_quotient(in, x, power, false);
    const Term too_far = int_equal(in, power, poly_of(in->al, 0));
    const Term fills = term_and(in->ts, too_far, term_not(in->ts, int_nonnegative(in, x)));
    return int_choose(in, fills, poly_of(in->al, -1), q);
}

static Poly new_unknown(Integers *in, Term a)
{
    if (a->width == 1)
        return int_indicator(in, term_var(in->ts, 1, NULL));
    if (in->by_bits) {
        Poly sum = poly_of(in->al, 0);
        for (unsigned i = 0; i < a->width; i++)
            sum = poly_add_scaled(in->al, sum, big_power(in->al, i),
                                  int_indicator(in, term_var(in->ts, 1, NULL)));
        return sum;
    }
    const Term extension = ptrmap_get(&in->extensions, a);
    const bool is_signed = extension ? extension->op == TERM_SEXT : in->is_signed;
    const Poly atom = int_new_atom(in, int_range_of_width(in, a->width, is_signed));
    VEC_LAST(&in->system.atoms).origin = a->op == TERM_VAR ? a : NULL;
    return atom;
}

static Poly unknown(Integers *in, Term a)
{
    void **slot = intmap_slot(&in->al->arena, &in->unknowns, a->id);
    return *slot ? *slot : (*slot = (void *)new_unknown(in, a));
}

static Poly encode(Integers *in, Term a)
{
    Algebra *al = in->al;
    if (term_is_const(a))
        return poly_constant(al, big_of_wide(al, a->value, true));
    if (a->width == 1 && !(in->by_bits && a->op == TERM_EXTRACT))
        return int_indicator(in, int_truth(in, a));
    if (a->op == TERM_VAR || a->op == TERM_APPLY || op_is_float(a->op))
        return unknown(in, a);
    const Term x = a->args[0], y = a->args[a->count > 1];
    switch (a->op) {
    case TERM_NOT: return poly_sub(al, poly_of(al, -1), int_residue(in, x));
    case TERM_ADD:
    case TERM_SUB:
    case TERM_MUL: {
        const Poly first = int_residue(in, x);
        return arithmetic(in, a->op, first, int_residue(in, y));
    }
    case TERM_ITE: {
        const Term condition = int_truth(in, x);
        const Poly then = int_residue(in, y);
        return int_choose(in, condition, then, int_residue(in, a->args[2]));
    }
    case TERM_EXTRACT: return int_floor(in, int_residue(in, x), big_power(al, a->low));
    case TERM_CONCAT: {
        const Poly high = int_shift_left(in, int_residue(in, x), y->width);
        return int_add(in, high, int_value(in, y, false));
    }
    case TERM_SEXT: return int_value(in, x, true);
    default: break;
    }
    if (op_is_bitwise(a->op))
        return int_bitwise(in, a);
    return op_is_division(a->op) ? division(in, a)
           : op_is_shift(a->op)  ? shift(in, a)
                                 : int_count_bits(in, a);
}

Poly int_residue(Integers *in, Term a)
{
    const Poly known = recall(in, a, VIEW_RESIDUE);
    if (known)
        return known;
    Poly residue = encode(in, a);
    const Range range = int_range(in, residue);
    if (!in->by_bits &&
        mpz_sizeinbase(big_op(in->al, mpz_sub, range.high, range.low), 2) > a->width)
        residue = int_reduce(in, residue, a->width);
    return remember(in, a, VIEW_RESIDUE, residue);
}

static Term equality(Integers *in, Term a, Term b)
{
    const Poly x = int_residue(in, a);
    const Poly difference = int_reduce(in, poly_sub(in->al, x, int_residue(in, b)), a->width);
    if (poly_degree(difference) == 0)
        return term_bool(in->ts, difference->len == 0);
    const Big most = int_range_of_width(in, a->width, false).high;
    if (range_contains((Range){big_neg(in->al, most), most}, int_range(in, difference)))
        return int_equal(in, difference, poly_of(in->al, 0));
    const Poly value = int_value(in, a, in->is_signed);
    return int_equal(in, value, int_value(in, b, in->is_signed));
}

static Term comparison(Integers *in, Term a)
{
    const TermOp op = a->op;
    const bool is_signed = op != TERM_ULT && op != TERM_UADD_OVERFLOW && op != TERM_UMUL_OVERFLOW;
    const Poly x = int_value(in, a->args[0], is_signed), y = int_value(in, a->args[1], is_signed);
    if (op == TERM_ULT || op == TERM_SLT)
        return int_less(in, x, y);
    const TermOp step = op == TERM_SSUB_OVERFLOW  ? TERM_SUB
                        : op < TERM_SSUB_OVERFLOW ? TERM_ADD
                                                  : TERM_MUL;
    const Range range = int_range_of_width(in, a->args[0]->width, is_signed);
    return term_not(in->ts, int_within(in, arithmetic(in, step, x, y), range));
}

static Term encode_truth(Integers *in, Term a)
{
    if (a->op == TERM_CONST || a->op == TERM_VAR)
        return a;
    if (op_is_predicate(a->op))
        return a->op == TERM_EQ ? equality(in, a->args[0], a->args[1]) : comparison(in, a);
    if (a->op == TERM_EXTRACT && a->low + 1 == a->args[0]->width) {
        const Poly x = int_value(in, a->args[0], in->is_signed);
        return in->is_signed
                   ? int_less(in, x, poly_of(in->al, 0))
                   : term_not(in->ts,
                              int_less(in, x, poly_constant(in->al, big_power(in->al, a->low))));
    }
    if (a->op == TERM_EXTRACT)
        return int_nonnegative(
            in, poly_plus(in->al, int_field(in, int_residue(in, a->args[0]), a->low, 1), -1));
    if (a->op != TERM_NOT && a->op != TERM_ITE && !op_is_bitwise(a->op))
        return int_nonnegative(in, poly_plus(in->al, unknown(in, a), -1));
    Term args[3];
    for (uint32_t i = 0; i < a->count; i++)
        args[i] = int_truth(in, a->args[i]);
    return term_rebuild(in->ts, a, args);
}

Term int_truth(Integers *in, Term a)
{
    const Term known = recall(in, a, VIEW_TRUTH);
    return known ? known : remember(in, a, VIEW_TRUTH, encode_truth(in, a));
}
