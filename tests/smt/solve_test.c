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
        const SmtQuery query = {seed % 3 ? generate_condition(&g, 2)
                                         : term_not(ts, generate_claim(&g)),
                                {g.variables + existential, VARIABLE_COUNT - existential},
                                (Term[]){g.variables[0], NULL},
                                seed / 8 % 2};
        if (smt_solve(ts, &query, &(SmtOptions){0}).status !=
            satisfiable_by_exhaustion(&g, query.formula, existential))
            fail_msg("seed %u", seed);
    }
    terms_free(ts);
}

/* Each universal variable stands behind a flag, as the read of an input that may be undef does. */
static void flags_agree_with_exhaustion(void **state)
{
    (void)state;
    Terms *ts = terms_new(false);
    for (unsigned seed = 0; seed < scaled_rounds(500); seed++) {
        Generator g = generator_new(ts, false, seed, MIX_ALL, 2 + seed % 2);
        const Term plain = generate_condition(&g, 2), *x = g.variables;
        const Term flags[] = {term_var(ts, 1, NULL), term_var(ts, 1, NULL)};
        const Term reads[] = {term_ite(ts, flags[0], x[1], x[0]),
                              term_ite(ts, flags[1], x[2], x[0])};
        const Term some = seed % 3 ? term_or(ts, flags[0], flags[1]) : term_bool(ts, true);
        const SmtQuery query = {term_and(ts, some, term_substitute(ts, plain, x + 1, reads, 2)),
                                .universal = {x + 1, 2}};
        bool satisfiable = false;
        for (unsigned set = 0; set < 4; set++) {
            const Term values[] = {term_bool(ts, set & 1), term_bool(ts, set & 2)};
            satisfiable |= satisfiable_by_exhaustion(
                &g, term_substitute(ts, query.formula, flags, values, 2), 1);
        }
        if (smt_solve(ts, &query, &(SmtOptions){0}).status != satisfiable)
            fail_msg("seed %u", seed);
    }
    terms_free(ts);
}

static void expect(Terms *ts, Term formula, SmtStatus status, const char *rung)
{
    const SmtAnswer answer =
        smt_solve(ts, &(SmtQuery){.formula = formula}, &(SmtOptions){.budget = 1000000});
    assert_int_equal(answer.status, status);
    assert_string_equal(smt_rung_name(answer.rung), rung);
}

static Term divide_by_magic(Terms *ts, Term x, uint64_t magic, unsigned shift)
{
    const Term product = term_mul(ts, term_zext(ts, x, 128), term_uint(ts, 128, magic));
    return term_zext(ts, term_lshr(ts, product, term_uint(ts, 128, shift)), 64);
}

static void each_rung_decides_its_kind_at_64_bits(void **state)
{
    (void)state;
    Terms *ts = terms_new(false);
    const Term x = term_var(ts, 64, "x"), y = term_var(ts, 64, "y"), z = term_var(ts, 64, "z");
    const Term both = term_and(ts, x, y), any = term_or(ts, x, y), sum = term_add(ts, x, y);
    expect(ts, term_ne(ts, term_sub(ts, sum, y), x), SMT_UNSAT, "rewriting");
    expect(ts, term_ne(ts, any, sum), SMT_SAT, "sampling");
    expect(ts, term_ne(ts, term_add(ts, both, any), sum), SMT_UNSAT, "bdd");
    const Term expanded = term_add(ts, term_mul(ts, x, z), term_mul(ts, y, z));
    expect(ts, term_ne(ts, term_mul(ts, sum, z), expanded), SMT_UNSAT, "polynomials");
    const Term quotient = term_binary(ts, TERM_UDIV, z, term_add(ts, both, any));
    expect(ts, term_ne(ts, quotient, term_binary(ts, TERM_UDIV, z, sum)), SMT_UNSAT, "abstraction");
    const Term tenth = term_binary(ts, TERM_UDIV, x, term_uint(ts, 64, 10));
    expect(ts, term_ne(ts, tenth, divide_by_magic(ts, x, 0xcccccccccccccccd, 67)), SMT_UNSAT,
           "integers");
    const Term rare = term_binary(ts, TERM_UDIV, x, term_uint(ts, 64, 1000000007));
    expect(ts, term_ne(ts, rare, divide_by_magic(ts, x, 0x89705f3112a28fe6, 93)), SMT_SAT,
           "integers");
    terms_free(ts);
}

/* No constant for the choices, and neither of the guesses, rules out every model. */
static void choices_are_solved_for(void **state)
{
    (void)state;
    Terms *ts = terms_new(false);
    const Term x = term_var(ts, 64, "x"), y = term_var(ts, 64, "y");
    const Term choices[] = {term_var(ts, 64, "u"), term_var(ts, 64, "v")};
    const Term source = term_add(ts, term_mul(ts, choices[0], x), term_xor(ts, choices[1], y));
    SmtQuery query = {
        term_ne(ts, source, term_mul(ts, y, y)), {choices, 2}, (Term[]){x, x, y, y}, 2};
    assert_int_equal(smt_solve(ts, &query, &(SmtOptions){.budget = 100000}).status, SMT_UNSAT);
    query.formula = term_ne(ts, term_mul(ts, choices[0], term_add(ts, x, x)), y);
    assert_int_equal(smt_solve(ts, &query, &(SmtOptions){.budget = 100000}).status, SMT_SAT);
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

static void a_lack_of_memory_is_named_and_costs_one_pair(void **state)
{
    Sandbox *box = *state;
#ifdef __SANITIZE_ADDRESS__
    skip(); /* its allocator takes all its address space at the start */
#endif
    sandbox_write(box, "in.ll",
                  "define i256 @src_wide(i256 noundef %a, i256 noundef %b) {\n"
                  "%r = urem i256 %a, %b\n%s = urem i256 %r, %b\nret i256 %s\n}\n"
                  "define i256 @tgt_wide(i256 noundef %a, i256 noundef %b) {\n"
                  "%r = urem i256 %a, %b\nret i256 %r\n}\n"
                  "define i8 @src_next(i8 noundef %a) {\n%r = add i8 %a, 0\nret i8 %r\n}\n"
                  "define i8 @tgt_next(i8 noundef %a) {\nret i8 %a\n}\n");
    for (unsigned mebibytes = 5; mebibytes <= 80; mebibytes *= 2) {
        const Str command = str_format(
            &box->arena, "peepverify -j 1 --no-cache --z3-only --max-mem %u in.ll", mebibytes);
        const Ran ran = sandbox_run(box, command.ptr);
        assert_contains(ran.out, "unknown: out of memory; a larger --max-mem may help");
        if (mebibytes == 80)
            assert_contains(ran.out, "1 correct");
    }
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
        cmocka_unit_test(flags_agree_with_exhaustion),
        cmocka_unit_test(each_rung_decides_its_kind_at_64_bits),
        cmocka_unit_test(choices_are_solved_for),
        cmocka_unit_test(limits_end_a_hard_query),
        SANDBOXED(a_lack_of_memory_is_named_and_costs_one_pair),
        SANDBOXED(cvc5_agrees_with_dumped_queries),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
