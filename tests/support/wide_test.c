/* Wide integers against GMP's unbounded ones at all kinds of width, and against __int128. */
#include <gmp.h>

#include "interp/sample.h"
#include "tests/harness.h"

enum { ROUNDS = 20000 };

__extension__ typedef unsigned __int128 U128;
__extension__ typedef __int128 I128;

typedef struct {
    Arena arena;
    Wide a, b;
    unsigned width, count;
    mpz_t ua, ub, sa, sb, r, scratch;
} Operands;

static void to_mpz(mpz_t out, Wide a, bool is_signed)
{
    mpz_set_ui(out, 0);
    for (unsigned i = 0; i < a.width; i++)
        if (wide_bit(a, i))
            mpz_setbit(out, i);
    if (is_signed && wide_is_negative(a)) {
        mpz_t modulus;
        mpz_init(modulus);
        mpz_setbit(modulus, a.width);
        mpz_sub(out, out, modulus);
        mpz_clear(modulus);
    }
}

/* Whether the result is `r` modulo 2^width, with no stray bits above. */
static bool is_r(Operands *o, Wide result)
{
    to_mpz(o->scratch, result, false);
    const unsigned top = result.width % 64;
    return mpz_congruent_2exp_p(o->scratch, o->r, result.width) &&
           (!top || !(wide_word(result, result.width / 64) >> top));
}

static bool r_fits(Operands *o, bool is_signed)
{
    mpz_fdiv_q_2exp(o->scratch, o->r, o->width - is_signed);
    return !mpz_sgn(o->scratch) || (is_signed && !mpz_cmp_si(o->scratch, -1));
}

static void check_ring(Operands *o)
{
    static const struct {
        void (*exact)(mpz_ptr, mpz_srcptr, mpz_srcptr);
        Wide (*wrapping)(Arena *, Wide, Wide);
        bool (*overflows)(Arena *, Wide, Wide, bool);
    } ops[] = {{mpz_add, wide_add, wide_add_overflows},
               {mpz_sub, wide_sub, wide_sub_overflows},
               {mpz_mul, wide_mul, wide_mul_overflows},
               {mpz_and, wide_and, NULL},
               {mpz_ior, wide_or, NULL},
               {mpz_xor, wide_xor, NULL}};
    for (unsigned i = 0; i < 2 * COUNT_OF(ops); i++) {
        const bool is_signed = i % 2;
        ops[i / 2].exact(o->r, is_signed ? o->sa : o->ua, is_signed ? o->sb : o->ub);
        assert_true(is_r(o, ops[i / 2].wrapping(&o->arena, o->a, o->b)));
        if (ops[i / 2].overflows)
            assert_int_equal(ops[i / 2].overflows(&o->arena, o->a, o->b, is_signed),
                             !r_fits(o, is_signed));
    }
    mpz_neg(o->r, o->ua);
    assert_true(is_r(o, wide_neg(&o->arena, o->a)));
    mpz_com(o->r, o->ua);
    assert_true(is_r(o, wide_not(&o->arena, o->a)));
    mpz_abs(o->r, o->sa);
    assert_true(is_r(o, wide_abs(&o->arena, o->a)));
    mpz_sub_ui(o->r, o->ua, 3);
    assert_true(is_r(o, wide_add_small(&o->arena, o->a, -3)));
}

static void check_division(Operands *o)
{
    Arena *arena = &o->arena;
    if (wide_is_zero(o->b)) {
        assert_true(wide_is_all_ones(wide_udiv(arena, o->a, o->b)));
        assert_true(wide_equal(wide_urem(arena, o->a, o->b), o->a));
        assert_true(wide_equal(wide_srem(arena, o->a, o->b), o->a));
        mpz_set_si(o->r, wide_is_negative(o->a) ? 1 : -1);
        assert_true(is_r(o, wide_sdiv(arena, o->a, o->b)));
        return;
    }
    mpz_tdiv_q(o->r, o->ua, o->ub);
    assert_true(is_r(o, wide_udiv(arena, o->a, o->b)));
    mpz_tdiv_r(o->r, o->ua, o->ub);
    assert_true(is_r(o, wide_urem(arena, o->a, o->b)));
    mpz_tdiv_q(o->r, o->sa, o->sb);
    assert_true(is_r(o, wide_sdiv(arena, o->a, o->b)));
    mpz_tdiv_r(o->r, o->sa, o->sb);
    assert_true(is_r(o, wide_srem(arena, o->a, o->b)));
}

static void check_moves(Operands *o)
{
    Arena *arena = &o->arena;
    mpz_mul_2exp(o->r, o->ua, o->count);
    assert_true(is_r(o, wide_shl(arena, o->a, o->count)));
    mpz_fdiv_q_2exp(o->r, o->sa, o->count);
    assert_true(is_r(o, wide_ashr(arena, o->a, o->count)));
    mpz_fdiv_q_2exp(o->r, o->ua, o->count);
    assert_true(is_r(o, wide_lshr(arena, o->a, o->count)));
    if (o->count < o->width)
        assert_true(is_r(o, wide_extract(arena, o->a, o->count, (o->width - o->count + 1) / 2)));
    mpz_set(o->r, o->ua);
    assert_true(is_r(o, wide_zext(arena, o->a, 2 * o->count + 1)));
    mpz_set(o->r, o->sa);
    assert_true(is_r(o, wide_sext(arena, o->a, 2 * o->count + 1)));
    mpz_mul_2exp(o->r, o->ua, o->width);
    mpz_add(o->r, o->r, o->ub);
    assert_true(is_r(o, wide_concat(arena, o->a, o->b)));
    const Wide reversed = wide_bitreverse(arena, o->a),
               swapped = o->width % 8 ? o->a : wide_bswap(arena, o->a);
    for (unsigned i = 0; i < o->width; i++) {
        assert_int_equal(wide_bit(reversed, i), wide_bit(o->a, o->width - 1 - i));
        assert_int_equal(wide_bit(swapped, i),
                         wide_bit(o->a, o->width % 8 ? i : o->width - 8 - i / 8 * 8 + i % 8));
    }
}

static void check_questions(Operands *o)
{
    const Wide a = o->a, b = o->b;
    const unsigned active = mpz_sgn(o->ua) ? (unsigned)mpz_sizeinbase(o->ua, 2) : 0;
    assert_int_equal(wide_ult(a, b), mpz_cmp(o->ua, o->ub) < 0);
    assert_int_equal(wide_slt(a, b), mpz_cmp(o->sa, o->sb) < 0);
    assert_int_equal(wide_equal(a, b), mpz_cmp(o->ua, o->ub) == 0);
    assert_int_equal(wide_popcount(a), mpz_popcount(o->ua));
    assert_int_equal(wide_is_pow2(a), mpz_popcount(o->ua) == 1);
    assert_int_equal(wide_is_low_mask(a), active && mpz_popcount(o->ua) == active);
    assert_int_equal(wide_active_bits(a), active);
    assert_int_equal(wide_leading_zeros(a), o->width - active);
    assert_int_equal(wide_trailing_zeros(a), active ? mpz_scan1(o->ua, 0) : o->width);
    assert_int_equal(wide_trailing_ones(a), mpz_scan0(o->ua, 0));
    assert_int_equal(wide_clamp(a, 99), mpz_cmp_ui(o->ua, 99) < 0 ? mpz_get_ui(o->ua) : 99);
    unsigned same = 1;
    while (same < o->width && wide_bit(a, o->width - 1 - same) == wide_is_negative(a))
        same++;
    assert_int_equal(wide_sign_bits(a), same);
    mpz_and(o->r, o->ua, o->ub);
    assert_int_equal(wide_intersects(a, b), mpz_sgn(o->r) != 0);
}

static void check_text(Operands *o, bool is_signed)
{
    char expected[128];
    Buf text = {0};
    wide_print(&text, o->a, is_signed);
    assert_string_equal(buf_view(&text).ptr, mpz_get_str(expected, 10, is_signed ? o->sa : o->ua));
    Wide back;
    bool fits;
    assert_true(wide_parse(&o->arena, buf_view(&text), 10, o->width, &back, &fits));
    assert_true(fits && wide_equal(back, o->a));
    buf_release(&text);
}

static void agrees_with_gmp(void **state)
{
    (void)state;
    static const unsigned widths[] = {1,  2,  7,  8,   31,  32,  33,  63,
                                      64, 65, 80, 127, 128, 129, 192, 257};
    Random random = {1};
    Operands o = {0};
    mpz_inits(o.ua, o.ub, o.sa, o.sb, o.r, o.scratch, NULL);
    for (unsigned round = 0; round < ROUNDS; round++, arena_reset(&o.arena)) {
        const Type type = {TYPE_INT, .width = o.width = SAMPLE_OF(&random, widths)};
        o.a = sample_bits(&o.arena, &random, &type);
        o.b = sample_bits(&o.arena, &random, &type);
        o.count = random_below(&random, o.width + 3);
        to_mpz(o.ua, o.a, false);
        to_mpz(o.ub, o.b, false);
        to_mpz(o.sa, o.a, true);
        to_mpz(o.sb, o.b, true);
        check_ring(&o);
        check_division(&o);
        check_moves(&o);
        check_questions(&o);
        check_text(&o, round % 2);
    }
    mpz_clears(o.ua, o.ub, o.sa, o.sb, o.r, o.scratch, NULL);
    arena_release(&o.arena);
}

static U128 to_u128(Wide a)
{
    return (U128)wide_word(a, 1) << 64 | wide_word(a, 0);
}

/* Wide multiplication and division use GMP themselves, so they need another witness. */
static void agrees_with_int128(void **state)
{
    (void)state;
    Random random = {2};
    Arena arena = {0};
    const Type type = {TYPE_INT, .width = 128};
    for (unsigned round = 0; round < ROUNDS; round++, arena_reset(&arena)) {
        const Wide a = sample_bits(&arena, &random, &type), b = sample_bits(&arena, &random, &type);
        const U128 x = to_u128(a), y = to_u128(b);
        U128 product;
        assert_int_equal(wide_mul_overflows(&arena, a, b, false),
                         __builtin_mul_overflow(x, y, &product));
        assert_true(to_u128(wide_mul(&arena, a, b)) == product);
        assert_true(to_u128(wide_add(&arena, a, b)) == x + y &&
                    to_u128(wide_sub(&arena, a, b)) == x - y);
        if (!y || wide_is_all_ones(b))
            continue;
        assert_true(to_u128(wide_udiv(&arena, a, b)) == x / y &&
                    to_u128(wide_urem(&arena, a, b)) == x % y);
        assert_true((I128)to_u128(wide_sdiv(&arena, a, b)) == (I128)x / (I128)y);
        assert_true((I128)to_u128(wide_srem(&arena, a, b)) == (I128)x % (I128)y);
    }
    arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_gmp),
                                       cmocka_unit_test(agrees_with_int128)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
