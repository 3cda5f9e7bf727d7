/* What the generator and the mutator make must be what LLVM takes, and must reach everything. */
#include "fuzz/input/copy.h"
#include "fuzz/input/mutate.h"
#include "fuzz/target.h"
#include "ir/llvm/llvm.h"
#include "tests/generated.h"
#include "tests/harness.h"
#include "tests/parse.h"

static void assembles_in(Sandbox *box, unsigned version)
{
    const char *assembler = str_format(&box->arena, "llvm-as-%u", version).ptr;
    require_program(box, assembler);
    const Target target = {.format.is_llvm = true, .llvm_version = version};
    Context context = {0};
    Generator g = generated_start(&context, version, 0);
    g.module->llvm_version = version;
    for (unsigned i = 0; i < 3000; i++) {
        g.features = random_below(&g.random, WITH_EVERYTHING + 1);
        Function *function = generate_function(&g);
        if (i % 2)
            function = mutate_function(&g, function);
        if (function && target_takes(&target, function)) {
            function->name = str_format(&context.arena, "f%u", i);
            function_publish(function);
        }
    }
    assert_true(g.module->functions.len > 2700);
    Buf text = {0};
    llvm_write(&text, g.module);
    sandbox_write(box, "all.ll", buf_view(&text).ptr);
    buf_release(&text);
    arena_release(&context.arena);
    assert_status(sandbox_run(box, "%s all.ll", assembler), 0);
}

static void the_newest_llvm_takes_them(void **state)
{
    assembles_in(*state, 22);
}

static void the_oldest_llvm_takes_them(void **state)
{
    assembles_in(*state, 15);
}

static void every_opcode_and_flag_turns_up(void **state)
{
    (void)state;
    Context context = {0};
    bool seen[OP_COUNT] = {0};
    Flags flags = 0;
    for (unsigned round = 0; round < 30000; round++) {
        Generator g = generated_start(&context, round, round % (WITH_EVERYTHING + 1));
        const Function *function = generate_function(&g);
        FOR_BLOCKS (block, function) {
            FOR_INSTS (inst, block) {
                seen[inst->op] = true;
                flags |= inst->flags;
            }
        }
    }
    arena_release(&context.arena);
    for (Op op = 0; op < OP_COUNT; op++)
        if (generated_covers(op) && !seen[op])
            fail_msg("no %.*s", STR_ARG(op_info(op)->name));
    static const Op others[] = {
        OP_PHI,    OP_SWITCH, OP_UNREACHABLE, OP_LOAD,           OP_STORE, OP_GEP,   OP_ALLOCA,
        OP_MEMSET, OP_MEMCPY, OP_MEMMOVE,     OP_LIFETIME_START, OP_CALL,  OP_ASSUME};
    for (unsigned i = 0; i < COUNT_OF(others); i++)
        assert_true(seen[others[i]]);
    assert_int_equal(flags, FLAG_MAKES_POISON | FLAG_FAST | FLAG_VOLATILE);
}

static void enumeration_reaches_a_given_function(void **state)
{
    (void)state;
    Context wanted_context = {0}, context = {0};
    const char *wanted = parsed_text(parse_function(
        &wanted_context, "define i2 @f(i2 %0, i2 %1) {\n%3 = shl nuw nsw i2 1, %1\nret i2 %3\n}"));
    Module *module = llvm_new_module(&context);
    unsigned hits = 0;
    for (unsigned number = 0; number < 2000; number++) {
        Function *function = enumerate_function(module, number);
        function->name = STR("f");
        hits += strcmp(parsed_text(function), wanted) == 0;
    }
    assert_int_equal(hits, 1);
    assert_in_range(function_size(enumerate_function(module, 100000000)), 4, 7);
    arena_release(&context.arena);
    arena_release(&wanted_context.arena);
}

static void retyping_keeps_what_is_special(void **state)
{
    (void)state;
    Context context = {0}, other = {0};
    const Function *wide =
        parse_function(&context, "define i32 @f(i8 %x) {\n%a = zext i8 %x to i32\n%b = ashr i32 "
                                 "%a, 31\n%c = xor i32 %b, -2147483648\nret i32 %c\n}");
    const Retyping retyping = {.from_width = 32, .to_width = 5, .from_lanes = 1, .to_lanes = 2};
    const char *text = parsed_text(copy_function(llvm_new_module(&other), wide, &retyping));
    assert_contains(text, "trunc <2 x i8> %0 to <2 x i5>");
    assert_contains(text, "ashr <2 x i5> %2, splat (i5 4)");
    assert_contains(text, "xor <2 x i5> %3, splat (i5 -16)");
    arena_release(&context.arena);
    arena_release(&other.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(the_newest_llvm_takes_them),
        SANDBOXED(the_oldest_llvm_takes_them),
        cmocka_unit_test(every_opcode_and_flag_turns_up),
        cmocka_unit_test(enumeration_reaches_a_given_function),
        cmocka_unit_test(retyping_keeps_what_is_special),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
