/* Our floating point against the host's, whose basic operations IEEE 754 fixes. */
#include "support/ieee.h"

#include <float.h>
#include <math.h>

#include "tests/harness.h"

enum { ROUNDS = 4000 };

/* Random bits, often with an extreme or a middling exponent and a short significand. */
static Wide sample(Arena *arena, IeeeFormat format, Random *random)
{
    const IeeeInfo *info = ieee_info(format);
    const unsigned stored = info->width - 1 - info->exponent_bits;
    const unsigned top = (1U << info->exponent_bits) - 1;
    const unsigned near[] = {0, top / 2, top / 2 + info->precision - 2, random_below(random, top)};
    const unsigned exponent = (near[random_below(random, 4)] + random_below(random, 5) - 2) & top;
    Wide fraction = wide_random(arena, stored, random);
    if (random_one_in(random, 2))
        fraction = wide_shl(arena, fraction, random_below(random, stored + 1));
    if (format == IEEE_X87)
        fraction.word = (fraction.word & word_mask(63)) | (uint64_t)(exponent != 0) << 63;
    const Wide high = wide_of(arena, info->exponent_bits + 1,
                              exponent | random_below(random, 2) << info->exponent_bits);
    return wide_concat(arena, high, fraction);
}

static void to_host(void *number, Wide a)
{
    memcpy(number, a.width <= 64 ? &a.word : a.words, a.width / 8);
}

static void check_same(Arena *arena, IeeeFormat format, Wide ours, const void *host)
{
    uint64_t words[2] = {0};
    memcpy(words, host, ours.width / 8);
    Wide expected = wide_of_words(arena, ours.width, words, 2);
    if (ieee_class(format, expected) & CLASS_NAN)
        expected = ieee_nan(arena, format);
    for (unsigned i = 0; i < wide_word_count(ours.width); i++)
        assert_int_equal(wide_word(ours, i), wide_word(expected, i));
}

#define SAME(T, format, ours, host) check_same(arena, format, ours, &(T){host})

#define HOST_TEST(name, T, F, suffix)                                                       \
    static void name(void **state)                                                          \
    {                                                                                       \
        Arena *arena = &((Sandbox *)*state)->arena;                                         \
        Random random = {1};                                                                \
        for (int i = 0; i < ROUNDS; i++) {                                                  \
            const Wide a = sample(arena, F, &random), b = sample(arena, F, &random);        \
            const Wide c = sample(arena, F, &random);                                       \
            const int scale = (int)random_below(&random, 400) - 200;                        \
            const int64_t n = (int64_t)random_next(&random) >> random_below(&random, 64);   \
            T x = 0, y = 0, z = 0;                                                          \
            to_host(&x, a), to_host(&y, b), to_host(&z, c);                                 \
            SAME(T, F, ieee_binary(arena, F, IEEE_ADD, a, b), x + y);                       \
            SAME(T, F, ieee_binary(arena, F, IEEE_SUB, a, b), x - y);                       \
            SAME(T, F, ieee_binary(arena, F, IEEE_MUL, a, b), (x) * (y));                   \
            SAME(T, F, ieee_binary(arena, F, IEEE_DIV, a, b), x / y);                       \
            SAME(T, F, ieee_binary(arena, F, IEEE_FMOD, a, b), fmod##suffix(x, y));         \
            SAME(T, F, ieee_fma(arena, F, a, b, c), fma##suffix(x, y, z));                  \
            SAME(T, F, ieee_sqrt(arena, F, a), sqrt##suffix(x));                            \
            SAME(T, F, ieee_ldexp(arena, F, a, wide_of(arena, 32, scale)),                  \
                 ldexp##suffix(x, scale));                                                  \
            SAME(T, F, ieee_round_integral(arena, F, ROUND_EVEN, a), rint##suffix(x));      \
            SAME(T, F, ieee_round_integral(arena, F, ROUND_AWAY, a), round##suffix(x));     \
            SAME(T, F, ieee_round_integral(arena, F, ROUND_UP, a), ceil##suffix(x));        \
            SAME(T, F, ieee_round_integral(arena, F, ROUND_DOWN, a), floor##suffix(x));     \
            SAME(T, F, ieee_round_integral(arena, F, ROUND_TO_ZERO, a), trunc##suffix(x));  \
            SAME(T, F, ieee_from_int(arena, F, wide_of(arena, 64, n), true, NULL), (T)n);   \
            SAME(T, F, ieee_from_int(arena, F, wide_of(arena, 64, n), false, NULL),         \
                 (T)(uint64_t)n);                                                           \
            SAME(float, IEEE_FLOAT, ieee_convert(arena, F, IEEE_FLOAT, a, NULL), (float)x); \
            assert_int_equal(ieee_compare(F, a, b), x<y ? ORDER_LESS : x> y ? ORDER_GREATER \
                                                    : x == y                ? ORDER_EQUAL   \
                                                                            : ORDER_NONE);                 \
            Wide whole;                                                                     \
            const bool fits = ieee_to_int(arena, F, a, 24, true, &whole);                   \
            assert_int_equal(fits, x > -0x800001 && x < 0x800000);                          \
            assert_true(!fits || wide_to_signed(whole) == (int64_t)x);                      \
        }                                                                                   \
    }

HOST_TEST(float_matches_host, float, IEEE_FLOAT, f)
HOST_TEST(double_matches_host, double, IEEE_DOUBLE, )
HOST_TEST(long_double_matches_host, long double, (LDBL_MANT_DIG == 64 ? IEEE_X87 : IEEE_QUAD), l)

/* Rounding twice is harmless when the first precision is more than double the second. */
static void narrow_formats_match_double(void **state)
{
    Arena *arena = &((Sandbox *)*state)->arena;
    Random random = {2};
    for (int i = 0; i < ROUNDS; i++) {
        const IeeeFormat f = i % 2 ? IEEE_HALF : IEEE_BFLOAT;
        const IeeeBinary op = (IeeeBinary)random_below(&random, IEEE_FMOD + 1);
        const Wide a = sample(arena, f, &random), b = sample(arena, f, &random);
        const Wide r =
            ieee_binary(arena, IEEE_DOUBLE, op, ieee_convert(arena, f, IEEE_DOUBLE, a, NULL),
                        ieee_convert(arena, f, IEEE_DOUBLE, b, NULL));
        assert_int_equal(ieee_binary(arena, f, op, a, b).word,
                         ieee_convert(arena, IEEE_DOUBLE, f, r, NULL).word);
    }
}

static void text_reads_back(void **state)
{
    Arena *arena = &((Sandbox *)*state)->arena;
    Random random = {3};
    for (int i = 0; i < 600; i++) {
        const IeeeFormat f = (IeeeFormat)(i % IEEE_FORMAT_COUNT);
        const Wide a = sample(arena, f, &random);
        Buf text = {0};
        ieee_print(&text, f, a);
        Wide read;
        const bool finite = !(ieee_class(f, a) & (CLASS_NAN | CLASS_INF));
        assert_int_equal(ieee_parse(arena, f, buf_view(&text), &read), finite);
        assert_true(!finite || wide_equal(read, a));
        buf_release(&text);
    }
}

static void edges_of_half(void **state)
{
    Arena *arena = &((Sandbox *)*state)->arena;
    static const struct {
        const char *text;
        unsigned bits;
        bool exact;
    } cases[] = {
        {"65504", 0x7bff, true},
        {"65519.99", 0x7bff, false},
        {"65520", 0x7c00, false},
        {"-0.0", 0x8000, true},
        {"5.9604644775390625e-8", 1, true},
        {"2.98023223876953125e-8", 0, false},
        {"2.9802322387696e-8", 1, false},
        {"6.1032e-5", 0x400, false},
    };
    Wide a;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bool exact;
        assert_true(ieee_parse(arena, IEEE_QUAD, str_of(cases[i].text), &a));
        assert_int_equal(ieee_convert(arena, IEEE_QUAD, IEEE_HALF, a, &exact).word, cases[i].bits);
        assert_int_equal(exact, cases[i].exact);
    }
    assert_true(ieee_parse(arena, IEEE_HALF, STR("1e99999999999999999999"), &a));
    assert_int_equal(a.word, 0x7c00);
    assert_true(ieee_parse(arena, IEEE_HALF, STR("-1e-99999999999999999999"), &a));
    assert_int_equal(a.word, 0x8000);
    assert_false(ieee_parse(arena, IEEE_HALF, STR("1.0e"), &a));
    assert_false(ieee_to_int(arena, IEEE_HALF, wide_of(arena, 16, 0xbc00), 8, false, &a));
    assert_int_equal(a.word, 0);
    assert_false(ieee_to_int(arena, IEEE_HALF, wide_of(arena, 16, 0x7c00), 100, true, &a));
    assert_true(wide_is_smax(a));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(float_matches_host),       SANDBOXED(double_matches_host),
        SANDBOXED(long_double_matches_host), SANDBOXED(narrow_formats_match_double),
        SANDBOXED(text_reads_back),          SANDBOXED(edges_of_half),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
