/* The batched interpreter against the reference one. */
#include "interp/batch.h"
#include "tests/generated.h"
#include "tests/harness.h"
#include "tests/parse.h"

static void load(Batch *batch, const Function *function, const Datum *args, unsigned row)
{
    for (unsigned i = 0, input = 0; i < function->args.len; i++) {
        for (unsigned j = 0; j < args[i].count; j++, input++) {
            batch_input(batch, input)->bits[row] = args[i].lanes[j].bits.word;
            batch_input(batch, input)->poison[row] = args[i].lanes[j].state == LANE_POISON;
        }
    }
}

static bool lanes_agree(const Batch *batch, unsigned *next, Datum datum, unsigned row)
{
    bool same = true;
    for (unsigned i = 0; i < datum.count; i++) {
        const Column *column = batch_result(batch, (*next)++);
        const bool poison = datum.lanes[i].state == LANE_POISON;
        same &= column->poison[row] == poison &&
                (poison || column->bits[row] == datum.lanes[i].bits.word);
    }
    return same;
}

static bool agrees(const Batch *batch, const BatchStatus *status, const Run *run, unsigned row)
{
    if (run->end == RUN_UB || status->ub[row])
        return run->end == RUN_UB && status->ub[row] == 1;
    bool same = status->chose[row] == (run->choices > 0);
    unsigned next = 0;
    VEC_EACH (const Event, event, &run->events)
        same &= lanes_agree(batch, &next, event->args[0], row);
    return same && lanes_agree(batch, &next, run->result, row) && next == batch_result_count(batch);
}

/* Returns whether the function could be compiled. */
static bool compare(Generator *g, const Function *function)
{
    Batch *batch = batch_compile(function->arena, function);
    const Datum *args[BATCH_SIZE];
    if (!batch)
        return false;
    for (unsigned row = 0; row < BATCH_SIZE; row++)
        load(batch, function, args[row] = generated_args(g, function, 16), row);
    const BatchStatus *status = batch_run(batch);
    for (unsigned row = 0; row < BATCH_SIZE; row++) {
        const Run run = interp_run(function->arena, function, &(World){.args = args[row]});
        if (!agrees(batch, status, &run, row))
            fail_msg("they differ on %s:\n%s", generated_args_text(function, args[row]),
                     parsed_text(function));
    }
    return true;
}

static void agrees_on_each_integer_operation(void **state)
{
    (void)state;
    Context context = {0};
    for (Op op = 0; op < OP_COUNT; op++) {
        const OpForm form = op_info(op)->form;
        const bool must_compile =
            form == FORM_INT1 || form == FORM_INT2 || form == FORM_INT3 || form == FORM_OVERFLOW;
        unsigned compiled = 0;
        for (unsigned round = 0; generated_covers(op) && round < scaled_rounds(60); round++) {
            Generator g =
                generated_start(&context, round * OP_COUNT + op, WITH_VECTORS | WITH_FLOATS);
            g.max_width = 64;
            compiled += compare(&g, generated_operation(&g, op));
        }
        assert_true(compiled || !must_compile || !generated_covers(op));
    }
    arena_release(&context.arena);
}

static void agrees_on_random_functions(void **state)
{
    (void)state;
    Context context = {0};
    const unsigned rounds = scaled_rounds(1500);
    unsigned compiled = 0;
    for (unsigned round = 0; round < rounds; round++) {
        Generator g = generated_start(
            &context, round, WITH_ATTRIBUTES | WITH_CALLS | (round % 2 ? WITH_VECTORS : 0));
        compiled += compare(&g, generate_function(&g));
    }
    assert_true(compiled > rounds / 2);
    arena_release(&context.arena);
}

static void refuses_what_it_cannot_run(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "define i65 @f(i65 %x) { ret i65 %x }",
        "define float @f(float %x) { ret float %x }",
        "define i8 @f(i8 %x) { %r = add i8 %x, undef\n ret i8 %r }",
        "define i8 @f(i8 %x) { br label %b\nb: ret i8 %x }",
        "declare i8 @g()\ndefine i8 @f() { %r = call i8 @g()\n ret i8 %r }",
    };
    Context context = {0};
    for (unsigned i = 0; i < COUNT_OF(texts); i++)
        assert_null(batch_compile(&context.arena, parse_function(&context, texts[i])));
    arena_release(&context.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_on_each_integer_operation),
        cmocka_unit_test(agrees_on_random_functions),
        cmocka_unit_test(refuses_what_it_cannot_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
