/* Identities and inequalities over the real numbers. */
#include "smt/integer/real.h"

#include "tests/harness.h"

#define OP(op, a, b) real_op(ts, REAL_##op, a, b, NULL)
#define N(n) real_of_int(ts, n)
#define NONZERO(a) OP(NOT, OP(EQ, a, N(0)), NULL)
#define PROVED(assumption, claim) (real_deny(ts, assumption, claim, &(SmtOptions){0}) == SMT_UNSAT)

static Real unknown(Terms *ts)
{
    return real_unknown(ts, term_var(ts, 32, NULL));
}

static void fractions_need_their_divisors_to_be_nonzero(void **state)
{
    (void)state;
    Terms *ts = terms_new(false);
    const Real x = unknown(ts), y = unknown(ts), z = unknown(ts);
    assert_true(
        PROVED(NULL, OP(EQ, OP(MUL, OP(ADD, x, y), z), OP(ADD, OP(MUL, z, y), OP(MUL, x, z)))));
    assert_false(PROVED(NULL, OP(EQ, OP(SUB, x, y), OP(SUB, y, x))));
    const Real nested = OP(EQ, OP(DIV, OP(DIV, x, y), z), OP(DIV, x, OP(MUL, y, z)));
    assert_true(PROVED(OP(AND, NONZERO(y), NONZERO(z)), nested));
    assert_false(PROVED(NONZERO(y), nested));
    assert_false(PROVED(NULL, OP(EQ, OP(DIV, x, x), N(1))));
    assert_true(PROVED(OP(LT, x, N(0)), OP(LT, OP(DIV, N(1), x), N(0))));
    assert_false(PROVED(OP(LE, x, N(0)), OP(EQ, OP(DIV, x, x), N(1))));
    terms_free(ts);
}

static void floats_have_their_exact_values(void **state)
{
    (void)state;
    Terms *ts = terms_new(false);
    for (IeeeFormat format = 0; format < IEEE_FORMAT_COUNT; format++) {
        Wide exact, rounded;
        assert_true(ieee_parse(terms_arena(ts), format, STR("-0.375"), &exact));
        assert_true(ieee_parse(terms_arena(ts), format, STR("0.1"), &rounded));
        assert_true(PROVED(NULL, OP(EQ, real_of_float(ts, format, exact), OP(DIV, N(-3), N(8)))));
        assert_false(
            PROVED(NULL, OP(EQ, real_of_float(ts, format, rounded), OP(DIV, N(1), N(10)))));
    }
    const Real least = real_of_float(ts, IEEE_HALF, wide_of(NULL, 16, 1));
    assert_true(PROVED(NULL, OP(EQ, OP(MUL, least, N(1 << 24)), N(1))));
    terms_free(ts);
}

static void roots_and_choices(void **state)
{
    (void)state;
    Terms *ts = terms_new(false);
    const Real x = unknown(ts), y = unknown(ts), square = OP(MUL, x, x);
    const Real root = unknown(ts);
    const Real axiom = OP(AND, OP(LE, N(0), root), OP(EQ, OP(MUL, root, root), square));
    const Real size = real_op(ts, REAL_ITE, OP(LT, x, N(0)), OP(NEG, x, NULL), x);
    assert_true(PROVED(axiom, OP(EQ, root, size)));
    assert_false(PROVED(axiom, OP(EQ, root, x)));
    const Real same = OP(EQ, OP(DIV, N(1), x), OP(DIV, N(1), y));
    assert_true(PROVED(OP(EQ, x, y), same));
    assert_false(PROVED(NULL, same));
    terms_free(ts);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fractions_need_their_divisors_to_be_nonzero),
        cmocka_unit_test(floats_have_their_exact_values),
        cmocka_unit_test(roots_and_choices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
