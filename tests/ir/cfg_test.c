/* Dominators against their definition, and the order of instructions as they are inserted. */
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "support/random.h"
#include "tests/harness.h"

enum { BLOCKS = 14 };

/* The blocks that can be reached from this one without passing `avoided`, added to `found`. */
static unsigned reach(const Block *block, const Block *avoided, unsigned found)
{
    if (block == avoided || found >> block->id & 1)
        return found;
    found |= 1U << block->id;
    for (unsigned i = 0; i < block->last->target_count; i++)
        found = reach(block->last->targets[i], avoided, found);
    return found;
}

static Function *random_graph(Context *context, Random *random)
{
    Function *function = function_new(module_new(context), &context->arena, STR("f"), NULL);
    for (unsigned i = 0; i < BLOCKS; i++)
        function_add_block(function, STR(""));
    FOR_BLOCKS (block, function) {
        Block *targets[3];
        for (unsigned i = 0; i < 3; i++)
            targets[i] = function->blocks.items[1 + random_below(random, BLOCKS - 1)];
        inst_set_targets(&context->arena,
                         build(block, OP_OPAQUE_TERMINATOR, type_void(context), 0, NULL),
                         1 + random_below(random, 3), targets);
    }
    return function;
}

static void test_dominators_lie_on_every_path(void **state)
{
    (void)state;
    Random random = {1};
    for (unsigned round = scaled_rounds(3000); round--;) {
        Context context = {0};
        Function *function = random_graph(&context, &random);
        cfg_build(function);
        const unsigned reachable = reach(function->blocks.items[0], NULL, 0);
        FOR_BLOCKS (a, function) {
            const unsigned dominated = reachable & ~reach(function->blocks.items[0], a, 0);
            FOR_BLOCKS (b, function)
                assert_int_equal(block_dominates(a, b), dominated >> b->id & 1);
        }
        arena_release(&context.arena);
    }
}

static void test_order_rises_wherever_instructions_go(void **state)
{
    (void)state;
    Context context = {0};
    Random random = {1};
    Block *block = function_add_block(
        function_new(module_new(&context), &context.arena, STR("f"), NULL), STR(""));
    Value *place = build(block, OP_UNREACHABLE, type_void(&context), 0, NULL);
    for (unsigned i = 0; i < 2000; i++) {
        Value *inst = inst_new(&context.arena, OP_OPAQUE, place->type, 0, NULL);
        inst_insert_before(inst, place);
        place = random_one_in(&random, 200) ? block->first
                : random_one_in(&random, 4) ? place
                                            : inst;
        FOR_INSTS (each, block)
            if (each->prev && each->prev->order >= each->order)
                fail_msg("after %u insertions", i + 1);
    }
    arena_release(&context.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_dominators_lie_on_every_path),
        cmocka_unit_test(test_order_rises_wherever_instructions_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
