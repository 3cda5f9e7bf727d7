/* Each rung that can say unsat, against exhaustive evaluation at narrow widths. */
#include "smt/cases.h"
#include "smt/rewrite/propagate.h"
#include "smt/term/rows.h"
#include "tests/harness.h"
#include "tests/smt/floats.h"

static Term generate_formula(Generator *g, unsigned seed)
{
    if (seed % 3)
        return generate_claim(g);
    Term all = generate_condition(g, 2);
    for (unsigned i = 0; i < 2; i++)
        all = term_and(g->ts, all, generate_condition(g, 1));
    return all;
}

/* The rung must never be wrong, wherever its limit stops it, and must prove this share of the
 * unsatisfiable formulas. */
static void check_rung(Rung rung, Mix mix, unsigned rounds, unsigned percent)
{
    Terms *ts = terms_new(false);
    unsigned valid = 0, proved = 0, refuted = 0;
    for (unsigned seed = 0; seed < scaled_rounds(rounds); seed++) {
        Generator g = generator_new(ts, false, seed, mix, 2 + seed / 3 % 3);
        const Term formula = generate_formula(&g, seed);
        if (term_is_const(formula))
            continue;
        const bool satisfiable = satisfiable_by_exhaustion(&g, formula, VARIABLE_COUNT);
        const SmtAnswer answer =
            rung(&(Solver){.ts = ts, .options = &(SmtOptions){0}}, formula, 50000);
        const SmtAnswer hasty =
            rung(&(Solver){.ts = ts, .options = &(SmtOptions){0}}, formula, 1 + seed % 37);
        if (answer.status == (satisfiable ? SMT_UNSAT : SMT_SAT) ||
            hasty.status == (satisfiable ? SMT_UNSAT : SMT_SAT))
            fail_msg("seed %u", seed);
        valid += !satisfiable;
        proved += answer.status == SMT_UNSAT;
        refuted += answer.status == SMT_SAT;
    }
    print_message("of %u formulas: %u unsatisfiable after rewriting, %u proved, %u refuted\n",
                  scaled_rounds(rounds), valid, proved, refuted);
    assert_true(proved > 0 && proved * 100 >= valid * percent);
    terms_free(ts);
}

static void enumeration(void **state)
{
    (void)state;
    check_rung(solve_by_enumeration, MIX_ALL, 2000, 100);
}

static void walking_meets_many_premises(void **state)
{
    (void)state;
    Terms *ts = terms_new(false);
    Term all = term_bool(ts, true), last = term_var(ts, 64, NULL);
    for (unsigned i = 0; i < 6; i++) {
        const Term next = term_var(ts, 64, NULL), gap = term_sub(ts, next, last);
        all = term_and(ts, all, term_eq(ts, gap, term_uint(ts, 64, 8)));
        all = term_and(ts, all, term_apply(ts, "alive", 1, &next, 1));
        last = next;
    }
    Solver solver = {.ts = ts, .options = &(SmtOptions){0}};
    assert_int_equal(solve_by_sampling(&solver, all, 8000).status, SMT_UNKNOWN);
    assert_int_equal(solve_by_walking(&solver, all, 8000).status, SMT_SAT);
    terms_free(ts);
}

/* Functions cannot be enumerated, so a plain store and Z3 are the judge. */
static void the_ladder_agrees_with_z3_alone(void **state)
{
    (void)state;
    Terms *ts = terms_new(false);
    for (unsigned seed = 0; seed < scaled_rounds(120); seed++) {
        SmtStatus statuses[2];
        for (unsigned plain = 0; plain < 2; plain++) {
            Generator g = generator_new(ts, plain, seed, MIX_FUNCTIONS, 1 + seed / 3 % 4);
            const SmtQuery query = {.formula = generate_formula(&g, seed)};
            statuses[plain] = smt_solve(ts, &query, &(SmtOptions){0}).status;
        }
        if (statuses[0] != statuses[1] || statuses[0] == SMT_UNKNOWN)
            fail_msg("seed %u", seed);
    }
    terms_free(ts);
}

static void diagrams(void **state)
{
    (void)state;
    check_rung(solve_by_diagram, MIX_ALL, 3000, 100);
}

static void clauses(void **state)
{
    (void)state;
    check_rung(solve_by_clauses, MIX_ALL, 3000, 100);
    check_rung(solve_by_clauses, MIX_ARITHMETIC, 1000, 100);
}

static SmtAnswer by_abstraction(Solver *solver, Term formula, uint64_t limit)
{
    return solve_abstraction(solver, formula, TRAIT_ARITHMETIC, solve_by_diagram, limit);
}

static void abstraction(void **state)
{
    (void)state;
    check_rung(by_abstraction, MIX_ARITHMETIC, 2000, 20);
    check_rung(solve_by_order, MIX_ALL, 1000, 0);
}

/* Constants lie close together, so that the room between them matters. */
static Term moved_word(Generator *g, unsigned depth)
{
    static const int bases[] = {0, -4, 0x7fe, 0x0fe, 0x340};
    Terms *ts = g->ts;
    const unsigned kind = random_below(&g->random, depth ? 8 : 5);
    if (kind < VARIABLE_COUNT)
        return g->variables[kind];
    if (kind < 5)
        return term_int(ts, g->width,
                        bases[g->made % COUNT_OF(bases)] + (int)random_below(&g->random, 5));
    const Term a = moved_word(g, depth - 1), b = moved_word(g, depth - 1);
    const unsigned cut = g->made % 2 ? 8 : g->width / 2;
    if (kind == 5)
        return term_ite(ts, term_ult(ts, a, b), a, moved_word(g, depth - 1));
    return term_concat(ts, term_extract(ts, a, kind == 6 ? cut : 0, g->width - cut),
                       term_extract(ts, b, 0, cut));
}

static void narrowing_keeps_every_model(void **state)
{
    (void)state;
    static const TermOp comparisons[] = {TERM_ULT, TERM_ULT, TERM_ULT, TERM_SLT, TERM_EQ};
    Terms *ts = terms_new(false);
    unsigned counts[SMT_UNKNOWN + 1] = {0};
    for (unsigned seed = 0; seed < scaled_rounds(1000); seed++) {
        Generator g = generator_new(ts, false, seed, MIX_BITS, 12);
        g.made = seed;
        Term formula = term_bool(ts, true), last = moved_word(&g, 0);
        for (unsigned i = 0; i < 2 + seed % 3; i++) {
            const Term next = moved_word(&g, seed / 3 % 3);
            const TermOp op = comparisons[random_below(&g.random, COUNT_OF(comparisons))];
            formula = term_and(ts, formula, term_binary(ts, op, last, next));
            last = next;
        }
        if (term_is_const(formula))
            continue;
        Solver solver = {.ts = ts, .options = &(SmtOptions){0}};
        const SmtAnswer answer = solve_by_order(&solver, formula, NO_LIMIT);
        if (is_decided(answer) &&
            answer.status != solve_by_clauses(&solver, formula, NO_LIMIT).status)
            fail_msg("seed %u", seed);
        counts[answer.status]++;
    }
    assert_true(counts[SMT_UNSAT] > 50 && counts[SMT_SAT] > 50);
    terms_free(ts);
}

/* Three words fit between two constants that are four apart, and no closer. */
static void narrowing_leaves_room_for_each_variable(void **state)
{
    (void)state;
    Terms *ts = terms_new(false);
    for (unsigned gap = 1; gap < 8; gap++) {
        Term last = term_uint(ts, 64, 1000), all = term_bool(ts, true);
        for (unsigned i = 0; i < 4; i++) {
            const Term next = i < 3 ? term_var(ts, 64, NULL) : term_uint(ts, 64, 1000 + gap);
            all = term_and(ts, all, term_ult(ts, last, next));
            last = next;
        }
        Solver solver = {.ts = ts, .options = &(SmtOptions){0}};
        assert_int_equal(solve_by_order(&solver, all, NO_LIMIT).status,
                         gap < 4 ? SMT_UNSAT : SMT_SAT);
    }
    terms_free(ts);
}

static SmtAnswer by_cases(Solver *solver, Term formula, uint64_t limit)
{
    static bool (*const finders[])(Solver *, Term, Cases *) = {cases_of_operand, cases_of_signs,
                                                               cases_of_condition};
    Cases cases;
    if (!finders[formula->id % COUNT_OF(finders)](solver, formula, &cases))
        return answer_open(RUNG_REWRITE);
    for (unsigned i = 0; i < cases.count; i++) {
        const SmtAnswer answer =
            solve_by_diagram(solver, cases_formula(solver->ts, &cases, i), limit);
        if (answer.status == SMT_SAT)
            assert_true(model_holds(answer.model, formula));
        if (answer.status != SMT_UNSAT)
            return answer;
    }
    return answer_unsat(RUNG_BDD);
}

static void case_splits(void **state)
{
    (void)state;
    check_rung(by_cases, MIX_ALL, 2000, 15);
}

static SmtAnswer by_propagation(Solver *solver, Term formula, uint64_t limit)
{
    Eliminated eliminated = {0};
    const Term simpler = formula_propagate(solver->ts, formula, &eliminated);
    const SmtAnswer answer = solve_by_diagram(solver, simpler, limit);
    if (answer.status == SMT_SAT) {
        eliminated_restore(&eliminated, answer.model);
        assert_true(model_holds(answer.model, formula));
    }
    return answer;
}

static void propagation(void **state)
{
    (void)state;
    check_rung(by_propagation, MIX_ALL, 3000, 100);
}

static void a_small_amount_keeps_each_of_its_values(void **state)
{
    (void)state;
    Terms *ts = terms_new(false);
    for (unsigned bound = 1; bound <= 34; bound++)
        for (unsigned least = bound - 1; least <= bound; least++) {
            const Term amount = term_var(ts, 33, NULL);
            const Term formula = term_and(ts, term_ult(ts, amount, term_uint(ts, 33, bound)),
                                          term_ule(ts, term_uint(ts, 33, least), amount));
            Solver solver = {.ts = ts, .options = &(SmtOptions){0}};
            assert_int_equal(by_propagation(&solver, formula, NO_LIMIT).status,
                             least < bound ? SMT_SAT : SMT_UNSAT);
        }
    terms_free(ts);
}

static SmtAnswer by_merging(Solver *solver, Term formula, uint64_t limit)
{
    const Term merged = merge_equal_polynomials(solver, formula, formula->id % 2, limit);
    const Term differs = term_ne(solver->ts, merged, formula);
    assert_int_equal(solve_by_diagram(solver, differs, NO_LIMIT).status, SMT_UNSAT);
    return term_is_false(merged) ? answer_unsat(RUNG_POLYNOMIAL) : answer_open(RUNG_POLYNOMIAL);
}

static void polynomials(void **state)
{
    (void)state;
    check_rung(by_merging, MIX_ARITHMETIC, 1500, 10);
    check_rung(by_merging, MIX_ALL, 1500, 10);
}

static void integer_normal_forms(void **state)
{
    (void)state;
    check_rung(solve_by_normal_form, MIX_ARITHMETIC, 1500, 30);
    check_rung(solve_by_normal_form, MIX_ALL, 1500, 30);
}

static void integers(void **state)
{
    (void)state;
    check_rung(solve_by_linear_integers, MIX_ARITHMETIC, 60, 50);
    check_rung(solve_by_nonlinear_integers, MIX_ALL, 60, 50);
}

static SmtAnswer by_ladder(Solver *solver, Term formula, uint64_t limit)
{
    (void)limit;
    return solve_ground(solver, formula, EFFORT_FULL);
}

/* Polynomials become zero at whichever step is the last that is allowed. */
static void integers_may_run_out_anywhere(void **state)
{
    (void)state;
    Terms *ts = terms_new(false);
    for (unsigned limit = 1; limit < 400; limit++) {
        terms_reset(ts, false);
        const Term a = term_or(ts, term_var(ts, 32, NULL), term_uint(ts, 32, 4601));
        const Term b = term_var(ts, 32, NULL);
        const Term fits = term_not(ts, term_or(ts, term_binary(ts, TERM_UMUL_OVERFLOW, a, b),
                                               term_binary(ts, TERM_SMUL_OVERFLOW, a, b)));
        const Term shrinks = term_and(ts, fits, term_ult(ts, term_mul(ts, a, b), a));
        Solver solver = {.ts = ts, .options = &(SmtOptions){0}};
        assert_int_not_equal(solve_by_linear_integers(&solver, shrinks, limit).status, SMT_UNSAT);
    }
    terms_free(ts);
}

static void the_whole_ladder(void **state)
{
    (void)state;
    check_rung(by_ladder, MIX_ALL, 3000, 100);
}

/* Past the reach of exhaustion, no proof may have a model that evaluation finds. */
static void wide_proofs_have_no_counterexamples(void **state)
{
    (void)state;
    static const unsigned widths[] = {5, 6, 8, 16, 32, 64, 65};
    static const Rung rungs[] = {solve_by_normal_form, solve_by_normal_form, by_abstraction};
    Terms *ts = terms_new(false);
    unsigned proved = 0;
    for (unsigned seed = 0; seed < scaled_rounds(1500); seed++) {
        Generator g =
            generator_new(ts, false, seed, seed / 21 % 3, widths[seed % COUNT_OF(widths)]);
        const Term formula = generate_claim(&g);
        Solver solver = {.ts = ts, .options = &(SmtOptions){0}};
        if (term_is_const(formula))
            continue;
        if (!term_is_false(merge_equal_polynomials(&solver, formula, seed % 8 == 0, 2000)) &&
            rungs[seed % COUNT_OF(rungs)](&solver, formula, 2000).status != SMT_UNSAT)
            continue;
        proved++;
        if (solve_by_sampling(&solver, formula, 300).status == SMT_SAT ||
            solve_by_enumeration(&solver, formula, 2000).status == SMT_SAT)
            fail_msg("seed %u", seed);
    }
    print_message("of %u formulas: %u proved\n", scaled_rounds(1500), proved);
    assert_true(proved > scaled_rounds(100));
    terms_free(ts);
}

static void check_batch(Generator *g, Term term, bool avx2)
{
    Rows rows;
    assert_true(rows_init(&rows, g->ts, &term, 1));
    rows.avx2 &= avx2;
    Model *model = model_new(g->ts);
    for (uint32_t i = 0; i < rows.cone.len; i++) {
        const Term a = rows.cone.nodes[i].term;
        for (unsigned lane = 0; a->op == TERM_VAR && lane < LANES; lane++)
            rows_set(&rows, i, lane, sample_integer(&rows.values, &g->random, a->width));
        if (a->op == TERM_VAR)
            model_set(model, a, rows_get(&rows, i, g->made % LANES));
        else if (a->count)
            rows_compute(&rows, i);
        assert_true(wide_equal(rows_get(&rows, i, g->made % LANES), model_value(model, a)));
    }
    rows_release(&rows);
}

/* Narrow formulas cannot show a fault at the edge of a machine word. */
static void batches_and_circuits_compute_wide_terms(void **state)
{
    (void)state;
    static const unsigned widths[] = {1, 7, 13, 32, 63, 64, 70};
    Terms *ts = terms_new(true);
    for (unsigned seed = 0; seed < scaled_rounds(2000); seed++) {
        Generator g = generator_new(ts, true, seed, MIX_ALL, widths[seed % COUNT_OF(widths)]);
        const Term term = generate_value(&g, 3);
        check_batch(&g, term, seed % 2);
        if (seed % 4)
            continue;
        /* Constants that the plain store cannot see, and that a circuit folds. */
        Model *model = model_new(ts);
        Term hidden[VARIABLE_COUNT];
        for (unsigned i = 0; i < VARIABLE_COUNT; i++) {
            const Wide value = sample_integer(terms_arena(ts), &g.random, g.width);
            model_set(model, g.variables[i], value);
            hidden[i] =
                term_xor(ts, term_xor(ts, g.variables[i], g.variables[i]), term_const(ts, value));
        }
        const Term differs =
            term_ne(ts, term_substitute(ts, term, g.variables, hidden, VARIABLE_COUNT),
                    term_const(ts, model_value(model, term)));
        Solver solver = {.ts = ts, .options = &(SmtOptions){0}};
        assert_int_equal(solve_by_diagram(&solver, differs, NO_LIMIT).status, SMT_UNSAT);
    }
    terms_free(ts);
}

static Term any_native_operation(Generator *g)
{
    Terms *ts = g->ts;
    const IeeeFormat format = random_one_in(&g->random, 2) ? IEEE_FLOAT : IEEE_DOUBLE;
    const unsigned kind = random_below(&g->random, 10), mode = random_below(&g->random, 10),
                   width = 1 + random_below(&g->random, 32);
    Term x[VARIABLE_COUNT];
    for (unsigned i = 0; i < VARIABLE_COUNT; i++)
        x[i] = format == IEEE_FLOAT ? g->variables[i]
                                    : term_float_convert(ts, IEEE_FLOAT, format, g->variables[i]);
    switch (kind) {
    case 5: return term_fma(ts, format, x[0], x[1], x[2]);
    case 6: return term_sqrt(ts, format, x[0]);
    case 7: return term_round_integral(ts, format, mode % 5, x[0]);
    case 8:
        return term_float_from_int(ts, format, term_zext(ts, x[0], width * (x[0]->width / 32)),
                                   mode % 2);
    case 9: return term_float_to_int(ts, format, x[0], width, mode % 2);
    default: break;
    }
    const Term result = term_float_binary(ts, format, kind, x[0], x[1]);
    return mode % 2 ? result : term_float_convert(ts, format, IEEE_FLOAT, result);
}

/* In lanes of 32 bits too, which a run over 14 bits takes. */
static void enumeration_computes_words_and_floats(void **state)
{
    (void)state;
    static const unsigned widths[] = {16, 31, 32};
    Terms *ts = terms_new(true);
    for (unsigned seed = 0; seed < scaled_rounds(900); seed++) {
        const bool floats = seed % 3;
        Generator g = generator_new(ts, true, seed, MIX_ALL, floats ? 32 : widths[seed / 3 % 3]);
        const Term number = term_var(ts, 14, NULL);
        Term inputs[VARIABLE_COUNT];
        for (unsigned i = 0; i < VARIABLE_COUNT; i++) {
            const Wide value = floats ? any_float(terms_arena(ts), &g.random, IEEE_FLOAT)
                                      : sample_integer(terms_arena(ts), &g.random, g.width);
            inputs[i] = term_xor(ts, term_zext(ts, number, g.width), term_const(ts, value));
        }
        const Term term =
            term_substitute(ts, floats ? any_native_operation(&g) : generate_value(&g, 1),
                            g.variables, inputs, VARIABLE_COUNT);
        Model *model = model_new(ts);
        const Term at = term_uint(ts, number->width, seed % 2 ? 0 : random_below(&g.random, 300));
        model_set(model, number, at->value);
        const Term right = term_eq(ts, term, term_const(ts, model_value(model, term)));
        Solver solver = {.ts = ts, .options = &(SmtOptions){0}};
        if (solve_by_enumeration(&solver, term_and(ts, term_eq(ts, number, at), right), NO_LIMIT)
                .status != SMT_SAT)
            fail_msg("seed %u", seed);
    }
    terms_free(ts);
}

static void relaxing_keeps_every_model(void **state)
{
    (void)state;
    Terms *ts = terms_new(false);
    unsigned narrowed = 0;
    for (unsigned seed = 0; seed < scaled_rounds(1500); seed++) {
        Generator g = generator_new(ts, false, seed, MIX_ALL, 1 + seed % 2);
        const Term formula = generate_formula(&g, seed),
                   relaxed = formula_relax(ts, formula, g.variables[0]);
        assert_in_range(term_variables(ts, &relaxed, 1).len, 0, 1);
        if (satisfiable_by_exhaustion(&g, term_and(ts, formula, term_not(ts, relaxed)),
                                      VARIABLE_COUNT))
            fail_msg("seed %u", seed);
        narrowed += !term_is_const(relaxed);
    }
    assert_true(narrowed > 100);
    terms_free(ts);
}

/* 4x + x is 5x for the floats from 2 to 8, but one of them is told apart by a choice. */
static void exhaustion_reaches_the_last_input(void **state)
{
    (void)state;
    Terms *ts = terms_new(false);
    const Term low = term_var(ts, 24, NULL), x = term_concat(ts, term_uint(ts, 8, 0x40), low);
    const Term four = term_float_binary(ts, IEEE_FLOAT, IEEE_MUL, x, term_uint(ts, 32, 0x40800000));
    const Term five = term_float_binary(ts, IEEE_FLOAT, IEEE_MUL, x, term_uint(ts, 32, 0x40a00000));
    const Term differ = term_ne(ts, term_float_binary(ts, IEEE_FLOAT, IEEE_ADD, four, x), five);
    const Term last = term_and(ts, term_eq(ts, low, term_int(ts, 24, -1)), term_var(ts, 1, NULL));
    Solver solver = {.ts = ts, .options = &(SmtOptions){0}};
    assert_int_equal(solve_by_exhaustion(&solver, differ, NO_LIMIT).status, SMT_UNSAT);
    assert_int_equal(solve_by_exhaustion(&solver, term_or(ts, differ, last), NO_LIMIT).status,
                     SMT_SAT);
    terms_free(ts);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(enumeration),
        cmocka_unit_test(walking_meets_many_premises),
        cmocka_unit_test(the_ladder_agrees_with_z3_alone),
        cmocka_unit_test(diagrams),
        cmocka_unit_test(clauses),
        cmocka_unit_test(abstraction),
        cmocka_unit_test(narrowing_keeps_every_model),
        cmocka_unit_test(narrowing_leaves_room_for_each_variable),
        cmocka_unit_test(case_splits),
        cmocka_unit_test(propagation),
        cmocka_unit_test(a_small_amount_keeps_each_of_its_values),
        cmocka_unit_test(polynomials),
        cmocka_unit_test(integer_normal_forms),
        cmocka_unit_test(integers),
        cmocka_unit_test(integers_may_run_out_anywhere),
        cmocka_unit_test(the_whole_ladder),
        cmocka_unit_test(wide_proofs_have_no_counterexamples),
        cmocka_unit_test(enumeration_computes_words_and_floats),
        cmocka_unit_test(relaxing_keeps_every_model),
        cmocka_unit_test(exhaustion_reaches_the_last_input),
        cmocka_unit_test(batches_and_circuits_compute_wide_terms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
