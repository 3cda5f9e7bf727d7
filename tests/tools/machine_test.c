/* What peepopt does to code that clang has optimized. */
#include "tests/harness.h"

/* Builds a program of corpus/machine both ways, and gives peepopt's counts. */
static const char *runs_as_clangs(Sandbox *box, const char *name, const char *options)
{
    require_program(box, "clang-22");
    const Ran ran = sandbox_run(box,
                                "set -- $ROOT/corpus/machine/%s %s; clang-22 \"$@\" -o own && "
                                "PEEP_CC=clang-22 PEEP_FLAGS=--stats peepcc \"$@\" -o ours && "
                                "./own >own.out && ./ours | cmp - own.out",
                                name, options);
    assert_status(ran, 0);
    assert_lacks(ran.err, "warning");
    return ran.err;
}

static void a_rewrite_must_pay(void **state)
{
    Sandbox *box = *state;
    require_program(box, "clang-22");
    const Ran ran = sandbox_run(
        box, "clang-22 -O2 -S -emit-llvm $ROOT/corpus/machine/unprofitable.c -o in.ll && "
             "peepopt in.ll | cmp - in.ll && ! peepopt --last=false in.ll | cmp -s - in.ll");
    assert_status(ran, 0);
}

/* The same rewrite, before a loop that carries few values and one that carries too many. */
static void a_crowded_loop_is_not_disturbed(void **state)
{
    for (unsigned count = 2; count <= 16; count += 14) {
        Buf text = {0};
        buf_text(
            &text,
            "declare i1 @more(...)\ndefine void @f(i64 %x) {\nentry:\n"
            "  %twice = xor i64 %x, 1000  %start = xor i64 %twice, 1000  br label %loop\nloop:\n");
        for (unsigned i = 0; i < count; i++)
            buf_printf(&text, "  %%v%u = phi i64 [%%start, %%entry], [%%w%u, %%loop]\n", i, i);
        for (unsigned i = 0; i < count; i++)
            buf_printf(&text, "  %%w%u = mul i64 %%v%u, %u\n", i, (i + 1) % count, 2 * i + 3);
        buf_text(&text, "  %c = call i1 (...) @more(i64 %w0)  br i1 %c, label %loop, label "
                        "%end\nend: ret void }\n");
        sandbox_write(*state, "in.ll", buf_view(&text).ptr);
        buf_release(&text);
        const Ran ran = sandbox_run(*state, "peepopt --last in.ll");
        assert_status(ran, 0);
        assert_int_equal(strstr(ran.out, "%twice") != NULL, count == 16);
    }
}

static void a_users_rule_need_not_pay(void **state)
{
    sandbox_write(*state, "my.rules", "mine: (add x -128) => (xor x -128)\n");
    sandbox_write(*state, "in.ll",
                  "define i8 @f(i8 noundef %x) {\n  %r = add i8 %x, -128\n  ret i8 %r\n}\n");
    assert_contains(sandbox_run(*state, "peepopt --last --rules my.rules --stats in.ll").err,
                    "mine");
}

static void labels_keep_their_addresses(void **state)
{
    assert_contains(runs_as_clangs(*state, "interpreter.c", "-O2"), "guess");
}

static void twins_share_a_body_but_no_address(void **state)
{
    assert_contains(runs_as_clangs(*state, "twins.c", "-O2 -g"), "twin-function");
}

static void cleanups_and_instances_are_shared(void **state)
{
    const char *counts = runs_as_clangs(*state, "cleanups.cpp", "-O2 -g -lstdc++");
    assert_contains(counts, "shared-cold-code");
    assert_contains(counts, "twin-function");
}

static void debug_values_are_restated(void **state)
{
    Sandbox *box = *state;
    require_program(box, "clang-22");
    sandbox_write(
        box, "in.c",
        "int f(int x, int y, int *p) {\n"
        "  int scaled = (x ^ 3) * 5, both = scaled - y; long wide = y; int *at = p + wide;\n"
        "  return x; }\n");
    const Ran ran =
        sandbox_run(box, "clang-22 -g -O1 -Xclang -disable-llvm-passes -S -emit-llvm in.c -o - | "
                         "opt-22 -S -passes=sroa | peepopt - | opt-22 -S");
#define SCALED "DW_OP_constu, 3, DW_OP_xor, DW_OP_constu, 5, DW_OP_mul, "
#define WIDE "DW_OP_LLVM_convert, 32, DW_ATE_signed, DW_OP_LLVM_convert, 64, DW_ATE_signed, "
    assert_lacks(ran.out, "poison");
    assert_contains(ran.out, "(" SCALED "DW_OP_stack_value)");
    assert_contains(ran.out, "!DIArgList(i32 %0, i32 %1)");
    assert_contains(ran.out, "(DW_OP_LLVM_arg, 0, " SCALED
                             "DW_OP_LLVM_arg, 1, DW_OP_minus, DW_OP_stack_value)");
    assert_contains(ran.out, "(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, " WIDE
                             "DW_OP_constu, 4, DW_OP_mul, DW_OP_plus, DW_OP_stack_value)");
}

static void optnone_is_left_alone(void **state)
{
    require_program(*state, "clang-22");
    assert_status(sandbox_run(*state,
                              "clang-22 -O0 -S -emit-llvm $ROOT/corpus/machine/twins.c -o in.ll && "
                              "peepopt --last in.ll | cmp - in.ll"),
                  0);
}

static void other_languages_may_come_last(void **state)
{
    assert_status(sandbox_run(*state, "peepopt --last $ROOT/corpus/mlir/constructs.mlir -o out"),
                  0);
}

static void a_folded_diamond_assigns_nothing(void **state)
{
    Sandbox *box = *state;
    require_program(box, "clang-22");
    sandbox_write(box, "in.c",
                  "int f(int c) { int y, a = 1, b = 2;\n"
                  "  if (c) { y = 7; a = 30; } else { y = 9; b = 40; }\n"
                  "  return y; }\n");
    const Ran ran =
        sandbox_run(box, "clang-22 -g -O1 -Xclang -disable-llvm-passes -S -emit-llvm in.c -o - | "
                         "opt-22 -S -passes=sroa | peepopt - | opt-22 -S | grep -c 'i32 poison'");
    assert_string_equal(ran.out, "4\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(a_rewrite_must_pay),
        SANDBOXED(a_users_rule_need_not_pay),
        SANDBOXED(labels_keep_their_addresses),
        SANDBOXED(twins_share_a_body_but_no_address),
        SANDBOXED(debug_values_are_restated),
        SANDBOXED(optnone_is_left_alone),
        SANDBOXED(other_languages_may_come_last),
        SANDBOXED(a_folded_diamond_assigns_nothing),
        SANDBOXED(a_crowded_loop_is_not_disturbed),
        SANDBOXED(cleanups_and_instances_are_shared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
