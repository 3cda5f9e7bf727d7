/* A guess is worth something only if the rule language reads its text as the learner means it. So
 * each expression of a bank is printed, compiled, and evaluated both ways. */
#include "interp/fold.h"
#include "ir/llvm/llvm.h"
#include "learn/infer/survey.h"
#include "rule/binding.h"
#include "tests/harness.h"

static const char rule[] = "it: (fadd (sitofp (add:a (zext (shl x C1)) C2)) C3) => C3";

static const Rule *compile(Arena *arena, RuleSet *set, Str text)
{
    const Source source = source_of_text(arena, "it", text);
    Diag diag = {0};
    if (!rules_add_source(set, arena_copy(arena, &source, sizeof source), RULES_NATIVE, &diag))
        fail_msg("%s\n%s", text.ptr, diag.message);
    return rules_at(set, 0);
}

static bool holds_as_compiled(Module *module, const Draft *draft, const Form *form, const Row *row)
{
    Binding binding = binding_new(module, draft->arena, form);
    binding.fold = fold_inst;
    VEC_EACH (Step, step, &form->steps) {
        for (unsigned i = 0; i < draft->variable_count; i++) {
            if (!str_equal(draft->variables[i].name, step->expr->text))
                continue;
            const Type *type = scalar_type(module->context, row->types[draft->variables[i].type]);
            assert_true(binding_match_type(&binding, step->expr, type));
            binding.slots[step->expr->id].value = constant_bits(
                module->context, type, bits_to_wide(draft->arena, row->values[i], type->width));
        }
    }
    assert_true(binding_complete(&binding));
    return binding_holds(&binding, form->conditions.items[0]);
}

static void check(Module *module, Draft *draft, const Bank *bank, const Calc *test)
{
    Buf text = {0};
    buf_printf(&text, "%s if ", rule);
    calc_print(&text, draft, test);
    RuleSet *set = rules_new();
    const Form *form = rule_forms(compile(draft->arena, set, buf_view(&text)))->items[0];
    for (unsigned i = 0; i < bank->row_count; i++)
        if (holds_as_compiled(module, draft, form, bank->rows[i]) !=
            calc_holds(draft, test, bank->rows[i]))
            fail_msg("they differ on row %u: %s", i, text.data);
    rules_free(set);
    buf_release(&text);
}

static void expressions_mean_what_they_print_as(void **state)
{
    (void)state;
    Context context = {0};
    Module *module = llvm_new_module(&context);
    RuleSet *set = rules_new();
    Draft draft =
        draft_from_rule(&context.arena, &context, compile(&context.arena, set, str_of(rule)));
    Survey survey;
    assert_true(draft.can_run);
    assert_true(survey_start(&survey, &draft));
    Bank bank = {.draft = &draft};
    for (; bank.row_count < 12; bank.row_count++) {
        Row *row = row_copy(&context.arena,
                            survey.typings[bank.row_count % TYPING_KINDS].items[bank.row_count]);
        for (unsigned i = 0; i < draft.variable_count; i++)
            row_vary(&draft, row, i, &survey.random);
        bank.rows[bank.row_count] = row;
    }
    bank_fill(&bank, draft_free(&draft, ROLE_SYMBOL), 20000);
    for (unsigned round = 0; round < scaled_rounds(600);) {
        const unsigned type = random_below(&survey.random, draft.type_count);
        const Entries *first = &bank.levels[type][1 + random_below(&survey.random, BANK_MAX_COST)];
        const Entries *second = &bank.levels[type][1 + random_below(&survey.random, 3)];
        if (!first->len || !second->len)
            continue;
        const Calc *a =
            bank_export(&bank, &first->items[random_below(&survey.random, first->len)]->calc);
        const Calc *b =
            bank_export(&bank, &second->items[random_below(&survey.random, second->len)]->calc);
        if (type != TYPE_OF_WIDTHS && !a->mentions)
            continue;
        const Pred pred = draft.types[type].sorts == SORT_FLOAT ? PRED_FULT
                          : round % 2                           ? PRED_SLE
                                                                : PRED_UGT;
        check(module, &draft, &bank,
              type == TYPE_OF_TRUTH ? calc_not(&draft, a) : calc_compare(&draft, pred, a, b));
        round++;
    }
    bank_release(&bank);
    rules_free(set);
    arena_release(&context.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(expressions_mean_what_they_print_as)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
