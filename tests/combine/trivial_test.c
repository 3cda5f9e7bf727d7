/* Folds of poison and undef operands, for the operations that LLVM IR lacks too. */
#include "apply/checker.h"
#include "combine/optimize.h"
#include "tests/harness.h"
#include "tests/parse.h"

static void every_fold_of_a_hole_is_proved(void **state)
{
    (void)state;
    static const char *const operands[] = {"%x, undef", "undef, %x",     "undef, undef",
                                           "3, undef",  "undef, poison", "%x, poison",
                                           "poison, %x"};
    Context context = {0};
    Checker checker = {.cache = cache_new_in_memory()};
    const OptimizeOptions options = {.accept = checker_accept, .state = &checker};
    for (Op op = 0; op < OP_COUNT; op++) {
        if (op_info(op)->form != FORM_INT2 || op == OP_EXPECT)
            continue;
        for (unsigned i = 0; i < COUNT_OF(operands); i++) {
            const Str text =
                str_format(&context.arena, "define i8 @f(i8 %%x) { %%r = add i8 %s  ret i8 %%r }",
                           operands[i]);
            Function *function = parse_function(&context, text.ptr);
            function->blocks.items[0]->first->op = op;
            optimize_function(function, &options);
            if (function_size(function) != 1 || checker.total.counts[DECISION_REFUTED])
                fail_msg("%.*s %s", STR_ARG(op_info(op)->name), operands[i]);
        }
    }
    cache_free(checker.cache);
    checker_release(&checker);
    arena_release(&context.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_fold_of_a_hole_is_proved)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
