/* Floats as integer terms, as abstractions and as rewritten terms, against support/ieee.h. */
#include "smt/abstract/abstract.h"
#include "smt/term/float.h"
#include "tests/harness.h"
#include "tests/smt/floats.h"

/* An operation on new variables. */
static Term any_operation(Terms *ts, Random *random)
{
    const IeeeFormat format = any_format(random), other = any_format(random);
    const unsigned width = ieee_info(format)->width, int_width = 1 + random_below(random, 70);
    const Term a = term_var(ts, width, "float"), b = term_var(ts, width, "float");
    const Term n = term_var(ts, int_width, "int");
    const unsigned kind = random_below(random, 12), mode = random_below(random, 10);
    switch (kind) {
    case 5: return term_fma(ts, format, a, b, term_var(ts, width, "float"));
    case 6: return term_sqrt(ts, format, a);
    case 7: return term_ldexp(ts, format, a, n);
    case 8: return term_round_integral(ts, format, mode % 5, a);
    case 9: return term_float_convert(ts, format, other, a);
    case 10: return term_float_from_int(ts, format, n, mode % 2);
    case 11: return term_float_to_int(ts, format, a, int_width, mode % 2);
    default: return term_float_binary(ts, format, kind, a, b);
    }
}

static Model *any_model(Terms *ts, Random *random, Term operation)
{
    Arena *arena = terms_arena(ts);
    Model *model = model_new(ts);
    const IeeeFormat format = operation->op == TERM_FCONVERT ? operation->mode : operation->format;
    const TermList variables = term_variables(ts, &operation, 1);
    for (uint32_t i = 0; i < variables.len; i++) {
        const Term x = variables.items[i];
        Wide value = x->name[0] == 'f' ? any_float(arena, random, format)
                                       : sample_integer(arena, random, x->width);
        if (i > 0 && x->name[0] == 'f' && random_one_in(random, 4)) {
            /* Near enough to cancel. */
            Wide near = model_value(model, variables.items[0]);
            if (i == 2)
                near = ieee_binary(arena, format, IEEE_MUL, near,
                                   model_value(model, variables.items[1]));
            near = wide_add_small(arena, near, (int)random_below(random, 3) - 1);
            value = wide_xor(arena, near, wide_smin(arena, x->width));
        }
        model_set(model, x, value);
    }
    return model;
}

static void expansions_are_exact(void **state)
{
    (void)state;
    Terms *ts = terms_new(false);
    for (unsigned seed = 0; seed < scaled_rounds(1200); seed++) {
        terms_reset(ts, seed % 8 == 0);
        Random random = {seed};
        const Term operation = any_operation(ts, &random);
        const Term expanded = float_expand(ts, operation, operation->args);
        assert_false(expanded->traits & TRAIT_FLOAT);
        for (unsigned round = 0; round < 40; round++) {
            Model *model = any_model(ts, &random, operation);
            if (!wide_equal(model_value(model, expanded), model_value(model, operation)))
                fail_msg("seed %u, operation %u", seed, operation->op);
        }
    }
    terms_free(ts);
}

/* A wrong result in Z3's theory, or in our use of it, would rule out the right one. */
static void z3_admits_the_true_results(void **state)
{
    (void)state;
    Terms *ts = terms_new(true);
    for (unsigned seed = 0; seed < scaled_rounds(150); seed++) {
        terms_reset(ts, true);
        Random random = {seed};
        const Term operation = any_operation(ts, &random);
        if (operation->args[0]->width > 32 || operation->op == TERM_FMOD)
            continue;
        Model *model = any_model(ts, &random, operation);
        Term all = term_eq(ts, operation, term_const(ts, model_value(model, operation)));
        const TermList variables = term_variables(ts, &operation, 1);
        for (uint32_t i = 0; i < variables.len; i++) {
            const Term x = variables.items[i];
            all = term_and(ts, all, term_eq(ts, x, term_const(ts, model_value(model, x))));
        }
        Solver solver = {.ts = ts, .options = &(SmtOptions){0}};
        if (solve_by_z3(&solver, all, (TermList){0}, NO_LIMIT).status != SMT_SAT)
            fail_msg("seed %u, operation %u", seed, operation->op);
    }
    terms_free(ts);
}

/* The same operation with its operands' signs changed, and perhaps in the other order. */
static Term sibling_of(Terms *ts, Random *random, Term operation)
{
    Term args[3];
    const bool swap = operation->op <= TERM_FMA && random_one_in(random, 2);
    for (uint32_t i = 0; i < operation->count; i++) {
        args[i] = operation->args[swap && i < 2 ? 1 - i : i];
        if (args[i]->width > 1 && random_one_in(random, 2))
            args[i] = float_negate(ts, args[i]);
    }
    return store_intern(ts, operation, args);
}

static void abstractions_admit_the_true_results(void **state)
{
    (void)state;
    Terms *ts = terms_new(false);
    for (unsigned seed = 0; seed < scaled_rounds(1500); seed++) {
        terms_reset(ts, false);
        Random random = {seed};
        Abstraction ab = {.ts = ts, .facts = term_bool(ts, true)};
        Term exact[2] = {any_operation(ts, &random)}, abstracted[2], unknowns[2];
        exact[1] = sibling_of(ts, &random, exact[0]);
        for (unsigned k = 0; k < 2; k++) {
            abstracted[k] = abstract_float(&ab, exact[k], exact[k]->args);
            unknowns[k] = VEC_LAST(&ab.values);
        }
        for (unsigned round = 0; round < 30; round++) {
            Model *model = any_model(ts, &random, exact[0]);
            /* Where a result is a NaN its unknown is free, and may have to follow the other's. */
            bool admitted = false;
            for (unsigned choice = 0; choice < 4 && !admitted; choice++) {
                for (unsigned k = 0; k < 2; k++)
                    model_set(model, unknowns[k],
                              wide_zext(terms_arena(ts), model_value(model, exact[choice >> k & 1]),
                                        unknowns[k]->width));
                admitted = model_holds(model, ab.facts);
                for (unsigned k = 0; k < 2; k++)
                    admitted &= model_holds(model, term_eq(ts, abstracted[k], exact[k]));
            }
            if (!admitted)
                fail_msg("seed %u, operation %u", seed, exact[0]->op);
        }
    }
    terms_free(ts);
}

static void rewriting_keeps_values(void **state)
{
    (void)state;
    Terms *ts = terms_new(false);
    for (unsigned seed = 0; seed < scaled_rounds(20000); seed++) {
        terms_reset(ts, false);
        Random random = {seed};
        const Term operation = any_operation(ts, &random);
        Model *model = any_model(ts, &random, operation);
        Term args[3];
        for (uint32_t i = 0; i < operation->count; i++) {
            args[i] = operation->args[i];
            if (random_one_in(&random, 2))
                args[i] = term_const(ts, model_value(model, args[i]));
            else if (args[i]->width == args[0]->width && random_one_in(&random, 4))
                args[i] = args[0];
        }
        const Wide expected = model_value(model, store_intern(ts, operation, args));
        assert_true(wide_equal(model_value(model, term_rebuild(ts, operation, args)), expected));
    }
    terms_free(ts);
}

/* Building from constants only folds them, so it is the reference for building from variables. */
static void rewriting_keeps_trees(void **state)
{
    (void)state;
    Terms *ts = terms_new(false);
    for (unsigned seed = 0; seed < scaled_rounds(4000); seed++) {
        terms_reset(ts, false);
        Random random = {~(uint64_t)seed};
        const IeeeFormat format = any_format(&random);
        const Term variables[] = {term_var(ts, 16, NULL), term_var(ts, 16, NULL)};
        const Term tree = any_tree(ts, &(Random){seed}, format, variables, 3);
        Term constants[2];
        for (unsigned round = 0; round < 10; round++) {
            Model *model = model_new(ts);
            for (unsigned i = 0; i < 2; i++) {
                constants[i] = term_const(ts, any_float(terms_arena(ts), &random, IEEE_HALF));
                model_set(model, variables[i], constants[i]->value);
            }
            const Term folded = any_tree(ts, &(Random){seed}, format, constants, 3);
            if (!wide_equal(model_value(model, tree), folded->value))
                fail_msg("seed %u", seed);
        }
    }
    terms_free(ts);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expansions_are_exact),
        cmocka_unit_test(z3_admits_the_true_results),
        cmocka_unit_test(rewriting_keeps_trees),
        cmocka_unit_test(abstractions_admit_the_true_results),
        cmocka_unit_test(rewriting_keeps_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
