/* The rewriting constructors against a plain store, and floats' tests against support/ieee.h. */
#include "tests/harness.h"
#include "tests/smt/formulas.h"

static void rewriting_keeps_values_and_known_bits(void **state)
{
    (void)state;
    static const unsigned widths[] = {1, 2, 3, 4, 5, 8, 32, 63, 64, 65, 128};
    Terms *stores[2] = {terms_new(false), terms_new(true)};
    for (unsigned seed = 0; seed < scaled_rounds(30000); seed++) {
        const unsigned width = widths[seed % COUNT_OF(widths)];
        Generator g[2];
        Term terms[2];
        for (unsigned k = 0; k < 2; k++) {
            g[k] = generator_new(stores[k], k, seed, seed % 3, width);
            terms[k] = seed & 4 ? generate_value(&g[k], 1 + seed / 8 % 4)
                                : generate_condition(&g[k], seed / 8 % 4);
        }
        Model *models[2] = {model_new(stores[0]), model_new(stores[1])};
        for (unsigned round = 0; round < 6; round++) {
            for (unsigned i = 0; i < VARIABLE_COUNT; i++) {
                const Wide value = sample_integer(terms_arena(stores[0]), &g[0].random, width);
                model_set(models[0], g[0].variables[i], value);
                model_set(models[1], g[1].variables[i], value);
            }
            const Wide expected = model_value(models[1], terms[1]);
            const uint64_t low = wide_word(expected, 0);
            if (!wide_equal(model_value(models[0], terms[0]), expected) ||
                (low & terms[0]->zeros) || (~low & terms[0]->ones))
                fail_msg("seed %u", seed);
        }
    }
    terms_free(stores[0]);
    terms_free(stores[1]);
}

static void equal_terms_are_one_pointer(void **state)
{
    (void)state;
    Terms *ts = terms_new(false);
    const Term x = term_var(ts, 32, "x"), y = term_var(ts, 32, "x"), five = term_uint(ts, 32, 5);
    assert_ptr_not_equal(x, y);
    assert_ptr_equal(term_add(ts, x, y), term_add(ts, y, x));
    assert_ptr_equal(term_lshr(ts, term_shl(ts, x, five), five),
                     term_and(ts, x, term_uint(ts, 32, UINT32_MAX >> 5)));
    assert_ptr_equal(term_bswap(ts, term_bswap(ts, x)), x);
    assert_ptr_equal(term_bitreverse(ts, term_bitreverse(ts, x)), x);
    assert_ptr_equal(term_apply(ts, "f", 8, &x, 1), term_apply(ts, "f", 8, &x, 1));
    assert_ptr_not_equal(term_apply(ts, "f", 8, &x, 1), term_apply(ts, "g", 8, &x, 1));
    assert_ptr_equal(term_substitute(ts, term_sub(ts, x, y), (Term[]){x, y}, (Term[]){y, x}, 2),
                     term_sub(ts, y, x));
    const Term high = term_uint(ts, 8, 0x12), low = term_uint(ts, 8, 0x34);
    assert_int_equal(term_funnel_shift(ts, true, high, low, term_uint(ts, 8, 12))->value.word,
                     0x23);
    assert_ptr_equal(term_funnel_shift(ts, false, high, low, term_uint(ts, 8, 8)), low);
    terms_free(ts);
}

static void deep_terms_need_no_deep_stack(void **state)
{
    (void)state;
    Terms *ts = terms_new(false);
    const Term x = term_var(ts, 32, "x"), y = term_var(ts, 32, "y");
    Term chain = x;
    for (unsigned i = 0; i < 100000; i++)
        chain = term_mul(ts, term_add(ts, chain, y), y);
    assert_int_equal(term_variables(ts, &chain, 1).len, 2);
    assert_true(wide_is_zero(model_value(model_new(ts), chain)));
    assert_true(is_zero(term_substitute(ts, chain, &y, (Term[]){term_zero(ts, 32)}, 1)));
    terms_free(ts);
}

static void float_tests_agree_with_arithmetic(void **state)
{
    (void)state;
    Terms *ts = terms_new(false);
    Random random = {1};
    for (unsigned bits = 0; bits < 1 << 16; bits++) {
        terms_reset(ts, false);
        Arena *arena = terms_arena(ts);
        const IeeeFormat format = random_one_in(&random, 4) ? IEEE_BFLOAT : IEEE_HALF;
        const Term a = term_uint(ts, 16, bits);
        const Term b = term_xor(ts, a, term_const(ts, sample_integer(arena, &random, 16)));
        const unsigned classes = random_below(&random, CLASS_ALL + 1);
        const unsigned orders = random_below(&random, 16), width = 1 + random_below(&random, 18);
        const bool is_signed = random_one_in(&random, 2);
        Wide whole;
        assert_int_equal(term_is_true(term_float_is(ts, format, classes, a)),
                         (ieee_class(format, a->value) & classes) != 0);
        assert_int_equal(term_is_true(term_float_compare(ts, format, orders, a, b)),
                         (ieee_compare(format, a->value, b->value) & orders) != 0);
        assert_int_equal(term_is_true(term_float_fits_int(ts, format, a, width, is_signed)),
                         ieee_to_int(arena, format, a->value, width, is_signed, &whole));
    }
    terms_free(ts);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rewriting_keeps_values_and_known_bits),
        cmocka_unit_test(equal_terms_are_one_pointer),
        cmocka_unit_test(deep_terms_need_no_deep_stack),
        cmocka_unit_test(float_tests_agree_with_arithmetic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
