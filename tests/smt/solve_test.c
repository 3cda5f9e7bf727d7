/* The whole ladder, through its front door. */
#include "tests/harness.h"
#include "tests/smt/formulas.h"

static SmtStatus status_of(Terms *ts, Term formula)
{
    return smt_solve(ts, &(SmtQuery){.formula = formula}, &(SmtOptions){0}).status;
}

static void z3_alone_agrees_with_exhaustion(void **state)
{
    (void)state;
    Terms *ts = terms_new(true);
    for (unsigned seed = 0; seed < scaled_rounds(80); seed++) {
        Generator g = generator_new(ts, true, seed, MIX_ALL, 1 + seed % 3);
        const Term claim = generate_claim(&g);
        assert_int_equal(status_of(ts, claim), satisfiable_by_exhaustion(&g, claim, 3));
    }
    terms_free(ts);
}

static void floats_are_decided(void **state)
{
    (void)state;
    for (unsigned plain = 0; plain < 2; plain++) {
        Terms *ts = terms_new(plain);
        const Term x = term_var(ts, 16, "x"), n = term_var(ts, 8, "n");
        const Term sum = term_float_binary(ts, IEEE_HALF, IEEE_ADD, x, term_zero(ts, 16));
        const Term same = term_float_compare(ts, IEEE_HALF, ORDER_EQUAL | ORDER_NONE, sum, x);
        assert_int_equal(status_of(ts, term_not(ts, same)), SMT_UNSAT);
        assert_int_equal(status_of(ts, term_and(ts, same, term_ne(ts, sum, x))), SMT_SAT);
        const Term number = term_float_from_int(ts, IEEE_HALF, n, true);
        const Term back = term_float_to_int(ts, IEEE_HALF, number, 8, true);
        assert_int_equal(status_of(ts, term_ne(ts, back, n)), SMT_UNSAT);
        terms_free(ts);
    }
}

static void quantifiers_agree_with_exhaustion(void **state)
{
    (void)state;
    Terms *ts = terms_new(false);
    for (unsigned seed = 0; seed < scaled_rounds(2000); seed++) {
        Generator g = generator_new(ts, false, seed, MIX_ALL, 1 + seed % 4);
        const unsigned existential = 1 + seed / 4 % 2;
        const SmtQuery query = {generate_condition(&g, 2),
                                {g.variables + existential, VARIABLE_COUNT - existential},
                                (Term[]){g.variables[0], NULL},
                                seed / 8 % 2};
        if (smt_solve(ts, &query, &(SmtOptions){0}).status !=
            satisfiable_by_exhaustion(&g, query.formula, existential))
            fail_msg("seed %u", seed);
    }
    terms_free(ts);
}

/* That a prime of 61 bits has factors. */
static SmtAnswer factor(Terms *ts, SmtOptions *options)
{
    const Term x = term_zext(ts, term_var(ts, 32, "x"), 64);
    const Term product = term_mul(ts, x, term_zext(ts, term_var(ts, 32, "y"), 64));
    const SmtQuery query = {.formula = term_eq(ts, product, term_uint(ts, 64, word_mask(61)))};
    return smt_solve(ts, &query, options);
}

static void limits_end_a_hard_query(void **state)
{
    (void)state;
    Terms *ts = terms_new(false);
    SmtOptions first = {.budget = 200000}, second = first;
    assert_string_equal(factor(ts, &first).reason, "out of budget");
    terms_reset(ts, false);
    assert_string_equal(factor(ts, &(SmtOptions){.deadline = smt_clock() + 0.1}).reason, "timeout");
    terms_reset(ts, false);
    assert_string_equal(factor(ts, &second).reason, "out of budget");
    assert_int_equal(first.spent, second.spent);
    terms_free(ts);
}

static void cvc5_agrees_with_dumped_queries(void **state)
{
    Sandbox *box = *state;
    require_program(box, "cvc5");
    Terms *ts = terms_new(true);
    SmtOptions options = {.dump_folder = box->folder, .dump_name = "../a b"};
    for (unsigned seed = 0; seed < 12; seed++) {
        Generator g = generator_new(ts, true, seed, seed % 2 ? MIX_FUNCTIONS : MIX_ALL, 3);
        const SmtQuery query = {generate_claim(&g), {g.variables, seed % 4 == 0}, NULL, 0};
        const SmtStatus status = smt_solve(ts, &query, &options).status;
        assert_string_equal(sandbox_run(box, "cvc5 _._a_b-*.smt2 && rm *.smt2").out,
                            status == SMT_SAT ? "sat\n" : "unsat\n");
    }
    assert_false(options.dump_failed);
    options.dump_folder = sandbox_path(box, "missing");
    smt_solve(ts, &(SmtQuery){.formula = term_bool(ts, true)}, &options);
    assert_true(options.dump_failed);
    terms_free(ts);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(z3_alone_agrees_with_exhaustion),
        cmocka_unit_test(floats_are_decided),
        cmocka_unit_test(quantifiers_agree_with_exhaustion),
        cmocka_unit_test(limits_end_a_hard_query),
        SANDBOXED(cvc5_agrees_with_dumped_queries),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
