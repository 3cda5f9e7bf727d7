/* Ranges, floors and comparisons of integer polynomials, each in a normal form. */
#include "smt/integer/integers.h"

Affine int_affine(Integers *in, Poly a)
{
    const Affine *known = intmap_get(&in->affines, a->id);
    if (known)
        return *known;
    const Affine affine = poly_affine(in->al, a);
    *intmap_slot(&in->al->arena, &in->affines, a->id) =
        arena_copy(&in->al->arena, &affine, sizeof affine);
    return affine;
}

static Range range_sum(Algebra *al, Range a, Range b)
{
    return (Range){big_op(al, mpz_add, a.low, b.low), big_op(al, mpz_add, a.high, b.high)};
}

static Range range_scale(Algebra *al, Range a, Big factor)
{
    if (mpz_cmp_ui(factor, 1) == 0)
        return a;
    const Big low = big_op(al, mpz_mul, a.low, factor), high = big_op(al, mpz_mul, a.high, factor);
    return mpz_sgn(factor) < 0 ? (Range){high, low} : (Range){low, high};
}

static Range range_hull(Range a, Range b)
{
    return (Range){big_min(a.low, b.low), big_max(a.high, b.high)};
}

static Range range_meet(Range a, Range b)
{
    return (Range){big_max(a.low, b.low), big_min(a.high, b.high)};
}

static Range range_product(Algebra *al, Range a, Range b)
{
    return range_hull(range_scale(al, a, b.low), range_scale(al, a, b.high));
}

static Range core_range(Integers *in, Poly core)
{
    Algebra *al = in->al;
    Range sum = {al->zero, al->zero};
    for (uint32_t i = 0; i < core->len; i++) {
        const Monomial monomial = core->items[i].monomial;
        Range product = in->atom_ranges.items[monomial->atoms[0]];
        for (uint32_t k = 1; k < monomial->degree; k++)
            product = range_product(al, product, in->atom_ranges.items[monomial->atoms[k]]);
        if (monomial->degree == 2 && monomial->atoms[0] == monomial->atoms[1])
            product.low = big_max(product.low, al->zero);
        product = range_scale(al, product, core->items[i].coefficient);
        sum = i ? range_sum(al, sum, product) : product;
    }
    const Range *noted = intmap_get(&in->ranges, core->id);
    return noted ? range_meet(sum, *noted) : sum;
}

Range int_range(Integers *in, Poly a)
{
    const Affine affine = int_affine(in, a);
    const Range scaled = range_scale(in->al, core_range(in, affine.core), affine.scale);
    return mpz_sgn(affine.offset) ? range_sum(in->al, scaled, (Range){affine.offset, affine.offset})
                                  : scaled;
}

void int_note(Integers *in, Poly a, Range range)
{
    Algebra *al = in->al;
    const Affine affine = int_affine(in, a);
    if (affine.core->len == 0)
        return;
    const bool flips = mpz_sgn(affine.scale) < 0;
    const Big low = big_op(al, mpz_sub, flips ? range.high : range.low, affine.offset);
    const Big high = big_op(al, mpz_sub, flips ? range.low : range.high, affine.offset);
    range = (Range){big_op(al, mpz_cdiv_q, low, affine.scale),
                    big_op(al, mpz_fdiv_q, high, affine.scale)};
    Range *noted = intmap_get(&in->ranges, affine.core->id);
    if (affine.core->len == 1 && poly_degree(affine.core) == 1)
        noted = &in->atom_ranges.items[affine.core->items[0].monomial->atoms[0]];
    if (noted)
        *noted = range_meet(*noted, range);
    else
        *intmap_slot(&al->arena, &in->ranges, affine.core->id) =
            arena_copy(&al->arena, &range, sizeof range);
}

void int_add_fact(Integers *in, Poly atom, Term fact)
{
    if (in->al->failed)
        return;
    Term *facts = &in->system.atoms.items[atom->items[0].monomial->atoms[0]].fact;
    *facts = *facts ? term_and(in->ts, *facts, fact) : fact;
}

/* core >= bound, whatever the ranges say. */
static Term at_least(Integers *in, Poly core, Big bound)
{
    return system_proposition(&in->system, poly_sub(in->al, core, poly_constant(in->al, bound)),
                              false);
}

Poly int_new_atom(Integers *in, Range range)
{
    VEC_PUSH(&in->al->arena, &in->atom_ranges, range);
    const Poly atom = system_new_atom(&in->system, (Atom){0});
    int_add_fact(in, atom, at_least(in, atom, range.low));
    const Big beyond = big_op(in->al, mpz_add, range.high, in->al->one);
    int_add_fact(in, atom, term_not(in->ts, at_least(in, atom, beyond)));
    return atom;
}

static Poly *derived(Integers *in, const uint32_t key[3])
{
    Arena *arena = &in->al->arena;
    const size_t size = 3 * sizeof *key;
    void **slot = map_slot(arena, &in->derived, (Str){arena_copy(arena, key, size), size});
    if (!*slot)
        *slot = ARENA_NEW(arena, Poly);
    return *slot;
}

Poly *int_derived(Integers *in, unsigned operation, Poly a, Poly b)
{
    return derived(in, (uint32_t[]){operation, a->id, b->id});
}

Poly int_indicator(Integers *in, Term condition)
{
    Algebra *al = in->al;
    if (term_is_const(condition))
        return poly_of(al, term_is_true(condition));
    if (condition->op == TERM_NOT)
        return poly_sub(al, poly_of(al, 1), int_indicator(in, condition->args[0]));
    Poly *atom = derived(in, (uint32_t[]){DERIVED_INDICATOR, condition->id, 0});
    if (!*atom) {
        VEC_PUSH(&al->arena, &in->atom_ranges, (Range){al->zero, al->one});
        *atom = system_new_atom(&in->system, (Atom){.condition = condition});
    }
    return *atom;
}

static Poly noted(Integers *in, Poly a, Range range)
{
    int_note(in, a, range);
    return a;
}

Poly int_add(Integers *in, Poly a, Poly b)
{
    return noted(in, poly_add(in->al, a, b), range_sum(in->al, int_range(in, a), int_range(in, b)));
}

Poly int_sub(Integers *in, Poly a, Poly b)
{
    return int_add(in, a, poly_neg(in->al, b));
}

Poly int_mul(Integers *in, Poly a, Poly b)
{
    const Range range = range_product(in->al, int_range(in, a), int_range(in, b));
    return noted(in, poly_mul(in->al, a, b), range);
}

Poly int_shift_left(Integers *in, Poly a, unsigned count)
{
    return poly_scale(in->al, a, big_power(in->al, count));
}

Poly int_choose(Integers *in, Term condition, Poly a, Poly b)
{
    enum { MAX_EXPANDED = 12 };
    if (term_is_const(condition))
        return term_is_true(condition) ? a : b;
    const Range range = range_hull(int_range(in, a), int_range(in, b));
    const Poly step = poly_sub(in->al, a, b);
    if (step->len <= MAX_EXPANDED || in->by_bits)
        return noted(in, poly_add(in->al, b, poly_mul(in->al, int_indicator(in, condition), step)),
                     range);
    const Poly atom = int_new_atom(in, range);
    const Term first = int_equal(in, atom, a);
    int_add_fact(in, atom, term_ite(in->ts, condition, first, int_equal(in, atom, b)));
    return atom;
}

/* If `a` is rest + sign * floor(n / d) with a sign of 1 or -1, then it is also floor(m / d) for
 * some polynomial m. Gives that, or a NULL dividend. */
static Floor absorb_into_floor(Integers *in, Poly a)
{
    Algebra *al = in->al;
    for (uint32_t i = 0; i < a->len; i++) {
        const Summand s = a->items[i];
        const Floor *floor = s.monomial->degree == 1 && mpz_cmpabs_ui(s.coefficient, 1) == 0
                                 ? intmap_get(&in->floors, s.monomial->atoms[0])
                                 : NULL;
        if (!floor)
            continue;
        Poly inner = floor->dividend;
        if (mpz_sgn(s.coefficient) < 0)
            inner = poly_sub(al, poly_constant(al, floor->divisor), poly_plus(al, inner, 1));
        const Poly rest = poly_sub(al, a, poly_make(al, &s, 1));
        return (Floor){poly_add_scaled(al, inner, floor->divisor, rest), floor->divisor};
    }
    return (Floor){0};
}

static Term nonnegative(Integers *in, Poly a, bool plainly)
{
    const Range range = int_range(in, a);
    if (mpz_sgn(range.low) >= 0 || mpz_sgn(range.high) < 0)
        return term_bool(in->ts, mpz_sgn(range.low) >= 0);
    const Affine affine = int_affine(in, a);
    const Big limit = big_neg(in->al, affine.offset);
    const bool flips = mpz_sgn(affine.scale) < 0;
    Big bound = big_op(in->al, flips ? mpz_fdiv_q : mpz_cdiv_q, limit, affine.scale);
    if (flips)
        bound = big_op(in->al, mpz_add, bound, in->al->one);
    const Floor floor =
        plainly || affine.core->len > 1
            ? (Floor){0}
            : absorb_into_floor(in, poly_sub(in->al, affine.core, poly_constant(in->al, bound)));
    const Term holds =
        floor.dividend ? nonnegative(in, floor.dividend, false) : at_least(in, affine.core, bound);
    return flips ? term_not(in->ts, holds) : holds;
}

Term int_nonnegative(Integers *in, Poly a)
{
    return nonnegative(in, a, false);
}

Term int_plainly_nonnegative(Integers *in, Poly a)
{
    return nonnegative(in, a, true);
}

Term int_less(Integers *in, Poly a, Poly b)
{
    return term_not(in->ts, int_nonnegative(in, int_sub(in, a, b)));
}

static void modular_inverse(mpz_ptr result, mpz_srcptr a, mpz_srcptr modulus)
{
    mpz_invert(result, a, modulus);
}

/* If `core` is `target`, then one of its atoms is fixed modulo what divides the other coefficients.
 * Gives the atom less its value, if its range leaves room for just one; or NULL. */
static Poly forced_atom(Integers *in, Poly core, Big target, uint32_t index)
{
    Algebra *al = in->al;
    const Summand s = core->items[index];
    Big modulus = al->zero;
    for (uint32_t i = 0; i < core->len; i++)
        if (i != index)
            modulus = big_op(al, mpz_gcd, modulus, core->items[i].coefficient);
    if (s.monomial->degree != 1 || mpz_cmp_ui(modulus, 1) <= 0 || al->failed)
        return NULL;
    const Range range = in->atom_ranges.items[s.monomial->atoms[0]];
    const Big residue =
        big_op(al, mpz_mul, target, big_op(al, modular_inverse, s.coefficient, modulus));
    const Big step = big_op(al, mpz_fdiv_r, big_op(al, mpz_sub, residue, range.low), modulus);
    const Big value = big_op(al, mpz_add, range.low, step);
    if (mpz_cmp(big_op(al, mpz_add, value, modulus), range.high) <= 0)
        return NULL;
    return poly_sub(al, poly_of_atoms(al, s.monomial->atoms, 1), poly_constant(al, value));
}

Term int_equal(Integers *in, Poly a, Poly b)
{
    enum { MAX_SUMMANDS = 4 };
    Algebra *al = in->al;
    const Range zero = {al->zero, al->zero};
    const Poly difference = int_sub(in, a, b);
    Term equal = int_within(in, difference, zero);
    const Affine form = int_affine(in, difference);
    const Big target = big_op(al, mpz_fdiv_q, big_neg(al, form.offset), form.scale);
    for (uint32_t i = 0; form.core->len <= MAX_SUMMANDS && i < form.core->len; i++) {
        const Poly forced = forced_atom(in, form.core, target, i);
        if (forced)
            equal = term_and(in->ts, equal, int_within(in, forced, zero));
    }
    return ptrmap_get(&in->denied, equal) ? term_bool(in->ts, false) : equal;
}

Term int_within(Integers *in, Poly a, Range range)
{
    Algebra *al = in->al;
    const Term above = int_nonnegative(in, poly_sub(al, a, poly_constant(al, range.low)));
    const Term below = int_nonnegative(in, poly_sub(al, poly_constant(al, range.high), a));
    return term_and(in->ts, above, below);
}

/* Given that a nonlinear `a` is zero, reads a variable in it as what the rest makes it. */
static void solve_equation(Integers *in, Poly a)
{
    Algebra *al = in->al;
    for (uint32_t i = 0; poly_degree(a) > 1 && i < a->len; i++) {
        const Summand s = a->items[i];
        if (s.monomial->degree != 1 || mpz_cmpabs_ui(s.coefficient, 1) != 0)
            continue;
        const Term variable = in->system.atoms.items[s.monomial->atoms[0]].origin;
        const Poly atom = poly_of_atoms(al, s.monomial->atoms, 1);
        if (!variable || poly_degree(poly_cofactor(al, a, atom)) > 0)
            continue;
        const Poly value = poly_sub(al, atom, poly_scale(al, a, s.coefficient));
        *intmap_slot(&al->arena, &in->unknowns, variable->id) =
            (void *)noted(in, value, int_range(in, atom));
        return;
    }
}

/* No factor of a positive product is zero. */
static void note_factors(Integers *in, Poly core)
{
    if (core->len != 1 || mpz_sgn(int_range(in, core).low) <= 0)
        return;
    const Monomial product = core->items[0].monomial;
    for (uint32_t i = 0; i < product->degree; i++) {
        Range *range = &in->atom_ranges.items[product->atoms[i]];
        range->low = mpz_sgn(range->low) == 0 ? in->al->one : range->low;
    }
}

void int_assume(Integers *in, Term condition)
{
    const TermVec conjuncts = formula_conjuncts(in->ts, condition);
    VEC_EACH (Term, it, &conjuncts) {
        const bool negated = (*it)->op == TERM_NOT;
        const Proposition *proposition =
            system_meaning(&in->system, negated ? (*it)->args[0] : *it);
        if (negated)
            ptrmap_put(&in->al->arena, &in->denied, (*it)->args[0], in);
        if (proposition || negated)
            in->views = (IntMap){0};
        if (!proposition)
            continue;
        const Range range = int_range(in, proposition->poly);
        int_note(in, proposition->poly,
                 negated ? (Range){range.low, big_of(in->al, -1)}
                         : (Range){in->al->zero, range.high});
        note_factors(in, int_affine(in, proposition->poly).core);
        const Range now = int_range(in, proposition->poly);
        if (mpz_cmp(now.low, now.high) == 0)
            solve_equation(in, poly_sub(in->al, proposition->poly, poly_constant(in->al, now.low)));
    }
}

static Range floor_range(Integers *in, Poly a, Big divisor)
{
    const Range range = int_range(in, a);
    return (Range){big_op(in->al, mpz_fdiv_q, range.low, divisor),
                   big_op(in->al, mpz_fdiv_q, range.high, divisor)};
}

static void keep_indivisible(mpz_ptr result, mpz_srcptr a, mpz_srcptr divisor)
{
    mpz_mul_ui(result, a, !mpz_divisible_p(a, divisor));
}

static Poly floor_atom(Integers *in, Poly a, Big divisor, Range range)
{
    Algebra *al = in->al;
    Poly *atom = int_derived(in, DERIVED_FLOOR, a, poly_constant(al, divisor));
    if (*atom)
        return *atom;
    if (mpz_cmp_ui(big_op(al, mpz_sub, range.high, range.low), 1) == 0) {
        const Poly excess =
            poly_sub(al, a, poly_constant(al, big_op(al, mpz_mul, range.high, divisor)));
        return *atom = poly_add(al, int_indicator(in, int_nonnegative(in, excess)),
                                poly_constant(al, range.low));
    }
    *intmap_slot(&al->arena, &in->floors, in->system.atoms.len) =
        arena_copy(&al->arena, &(Floor){a, divisor}, sizeof(Floor));
    *atom = int_new_atom(in, range);
    const Poly rest = poly_add_scaled(al, a, big_neg(al, divisor), *atom);
    int_add_fact(in, *atom, int_plainly_nonnegative(in, rest));
    const Poly excess = poly_sub(al, rest, poly_constant(al, divisor));
    int_add_fact(in, *atom, term_not(in->ts, int_plainly_nonnegative(in, excess)));
    return *atom;
}

/* Of a polynomial with no coefficient that the divisor divides. */
static Poly floor_of_rest(Integers *in, Poly a, Big divisor)
{
    Algebra *al = in->al;
    const Range range = floor_range(in, a, divisor);
    if (mpz_cmp(range.low, range.high) >= 0)
        return poly_constant(al, range.low);
    const Big common = big_op(al, mpz_gcd, int_affine(in, a).scale, divisor);
    if (mpz_cmp_ui(common, 1) != 0)
        return int_floor(in, poly_map(al, a, mpz_fdiv_q, common),
                         big_op(al, mpz_divexact, divisor, common));
    const Floor inner = absorb_into_floor(in, a);
    if (inner.dividend)
        return int_floor(in, inner.dividend, big_op(al, mpz_mul, inner.divisor, divisor));
    /* The low parts of the coefficients may be too small ever to carry. */
    const Range carry = floor_range(in, poly_map(al, a, mpz_fdiv_r, divisor), divisor);
    if (mpz_cmp(carry.low, carry.high) == 0)
        return poly_add(al, poly_map(al, a, mpz_fdiv_q, divisor), poly_constant(al, carry.low));
    return floor_atom(in, a, divisor, range);
}

Poly int_floor(Integers *in, Poly a, Big divisor)
{
    Algebra *al = in->al;
    const Range range = floor_range(in, a, divisor);
    if (mpz_cmp(range.low, range.high) >= 0)
        return poly_constant(al, range.low);
    const Big offset = poly_offset(al, a), low_offset = big_op(al, mpz_fdiv_r, offset, divisor);
    const Poly variable = poly_sub(al, a, poly_constant(al, offset));
    const Poly rest = poly_add(al, poly_map(al, variable, keep_indivisible, divisor),
                               poly_constant(al, low_offset));
    const Poly whole = poly_map(al, poly_sub(al, a, rest), mpz_fdiv_q, divisor);
    const Poly result = noted(in, poly_add(al, whole, floor_of_rest(in, rest, divisor)), range);
    int_note(in, poly_add_scaled(al, a, big_neg(al, divisor), result),
             (Range){al->zero, big_op(al, mpz_sub, divisor, al->one)});
    return result;
}

Range int_range_of_width(Integers *in, unsigned width, bool is_signed)
{
    const Big beyond = big_power(in->al, width - is_signed);
    return (Range){is_signed ? big_neg(in->al, beyond) : in->al->zero,
                   big_op(in->al, mpz_sub, beyond, in->al->one)};
}

/* The residue of least magnitude, modulo a power of two; of two such, the positive one. */
static void least_residue(mpz_ptr result, mpz_srcptr a, mpz_srcptr modulus)
{
    const mp_bitcnt_t width = mpz_scan1(modulus, 0);
    mpz_fdiv_r_2exp(result, a, width);
    if (mpz_tstbit(result, width - 1) && mpz_scan1(result, 0) < width - 1)
        mpz_sub(result, result, modulus);
}

Poly int_reduce(Integers *in, Poly a, unsigned width)
{
    return poly_map(in->al, a, least_residue, big_power(in->al, width));
}

Poly int_wrap(Integers *in, Poly a, unsigned width, bool is_signed)
{
    Algebra *al = in->al;
    const Range range = int_range_of_width(in, width, is_signed);
    if (range_contains(range, int_range(in, a)))
        return a;
    if (!in->by_bits)
        a = int_reduce(in, a, width);
    const Poly turns =
        int_floor(in, poly_sub(al, a, poly_constant(al, range.low)), big_power(al, width));
    return noted(in, poly_sub(al, a, int_shift_left(in, turns, width)), range);
}
