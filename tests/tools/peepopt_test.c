/* peepopt as its users run it. */
#include "tests/harness.h"

#define PROGRAM "$ROOT/corpus/demo/squeeze.ll"

static const char two_folds[] = "define i32 @f(i32 %x) {\n"
                                "  %a = mul i32 %x, 8\n"
                                "  %b = udiv i32 %a, 1\n"
                                "  ret i32 %b\n"
                                "}\n";

static void test_a_real_program_behaves_the_same(void **state)
{
    Sandbox *box = *state;
    const Ran ran = sandbox_run(box, "peepopt " PROGRAM " -o out.ll");
    assert_status(ran, 0);
    assert_contains(ran.err, " proved, 0 refuted, 0 undecided");
    assert_status(sandbox_run(box, "test $(wc -l <out.ll) -lt $(wc -l <" PROGRAM ")"), 0);
    assert_status(sandbox_run(box, "peepopt out.ll | cmp - out.ll"), 0);
    require_program(box, "lli-22");
    assert_status(sandbox_run(box, "lli-22 out.ll | cmp - $ROOT/corpus/demo/squeeze.out"), 0);
}

static void test_the_output_depends_on_the_input_alone(void **state)
{
    Sandbox *box = *state;
    assert_status(sandbox_run(box, "peepopt --no-cache " PROGRAM " >plain.ll 2>plain.txt"), 0);
    const char *const ways[] = {"--cache cold", "--cache cold", "--no-cache -j 3", "-j 2", "-j 2"};
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        assert_status(sandbox_run(box,
                                  "peepopt %s " PROGRAM " 2>other.txt | cmp - plain.ll &&"
                                  " cmp other.txt plain.txt",
                                  ways[i]),
                      0);
    const Ran trusting = sandbox_run(box, "peepopt --trust-rules " PROGRAM " | cmp - plain.ll");
    assert_status(trusting, 0);
    assert_contains(trusting.err, " trusted");
}

static void test_emitted_pairs_are_proved_again(void **state)
{
    Sandbox *box = *state;
    assert_status(sandbox_run(box, "peepopt --emit-pairs pairs.ll " PROGRAM " -o /dev/null"), 0);
    assert_contains(sandbox_read(box, "pairs.ll"), "@src_");
    assert_status(sandbox_run(box, "peepverify --quiet pairs.ll"), 0);
    require_program(box, "llvm-as-22");
    assert_status(sandbox_run(box, "llvm-as-22 pairs.ll"), 0);
}

static void test_an_older_llvm_reads_the_output(void **state)
{
    Sandbox *box = *state;
    sandbox_write(box, "in.ll",
                  "define i64 @f(i32 %x) {\n  %a = lshr i32 %x, 1\n"
                  "  %b = sext i32 %a to i64\n  ret i64 %b\n}\n");
    assert_contains(sandbox_run(box, "peepopt in.ll").out, "zext nneg i32");
    assert_contains(sandbox_run(box, "peepopt --llvm-version 15 in.ll").out, "zext i32");
    require_program(box, "llvm-as-15");
    assert_status(sandbox_run(box, "peepopt --llvm-version 15 - <in.ll | llvm-as-15 -o a.bc"), 0);
    assert_status(sandbox_run(box, "peepopt --llvm-version 15 in.ll -o b.bc && cmp a.bc b.bc"), 0);
}

static void test_debug_records_follow_their_values(void **state)
{
    Sandbox *box = *state;
    require_program(box, "clang-22");
    sandbox_write(box, "in.c",
                  "int f(int x) { int same = x + 0; int gone = x / 5; return same; }\n");
    const Ran ran =
        sandbox_run(box, "clang-22 -g -O1 -Xclang -disable-llvm-passes -S -emit-llvm in.c"
                         " -o - | opt-22 -S -passes=sroa | peepopt - | opt-22 -S | "
                         "grep -o 'dbg_value(i32 [^,]*' | tr '\\n' ' '");
    assert_string_equal(ran.out, "dbg_value(i32 %0 dbg_value(i32 %0 dbg_value(i32 poison ");
}

static void test_a_user_rule_is_proved_and_used(void **state)
{
    Sandbox *box = *state;
    sandbox_write(box, "my.rules", "low-bit-of-square: (and (mul x x) 2) => 0\n");
    sandbox_write(box, "in.ll",
                  "define i8 @f(i8 noundef %x) {\n  %s = mul i8 %x, %x\n"
                  "  %r = and i8 %s, 2\n  ret i8 %r\n}\n");
    const Ran ran = sandbox_run(box, "peepopt --rules my.rules --stats in.ll");
    assert_status(ran, 0);
    assert_contains(ran.out, "ret i8 0");
    assert_contains(ran.err, "low-bit-of-square");
}

static void test_an_unsound_user_rule_is_refused(void **state)
{
    Sandbox *box = *state;
    sandbox_write(box, "in.ll", two_folds);
    sandbox_write(box, "my.rules",
                  "\nkeeps-nsw: (mul nsw x C) => (shl nsw x {log2(C)})\n"
                  "  if is_pow2(C)\n");
    const Ran ran = sandbox_run(box, "peepopt --rules my.rules in.ll -o out.ll");
    assert_status(ran, 1);
    assert_contains(ran.err, "my.rules:2:1: error: rule keeps-nsw is refuted");
    assert_contains(ran.err, "Example:");
    assert_status(sandbox_run(box, "test -e out.ll"), 1);
}

static void test_bisecting(void **state)
{
    Sandbox *box = *state;
    sandbox_write(box, "in.ll", two_folds);
    assert_string_equal(sandbox_run(box, "peepopt --stop-after 0 in.ll").out, two_folds);
    const Ran first = sandbox_run(box, "peepopt --stop-after 1 --explain in.ll");
    assert_contains(first.out, "shl i32 %x, 3");
    assert_contains(first.out, "udiv");
    assert_contains(first.err, "in.ll:2: in f: rewrite 1: mul-by-pow2: proved");
    const Ran without = sandbox_run(box, "peepopt --disable mul-by-pow2 --disable typo in.ll");
    assert_lacks(without.out, "udiv");
    assert_lacks(without.err, "--disable mul-by-pow2");
    assert_contains(without.err, "--disable typo had no effect");
    assert_contains(sandbox_run(box, "peepopt --list-rules").out, "mul-by-pow2");
}

static void test_combines_take_unfolded_constants(void **state)
{
    Sandbox *box = *state;
    sandbox_write(box, "in.ll",
                  "define i4 @f() {\n  %a = trunc i8 -1 to i4\n  %b = shl i4 %a, 1\n"
                  "  %c = lshr i4 %b, 2\n  ret i4 %c\n}\n");
    const Ran ran =
        sandbox_run(box, "peepopt --stats --disable fold-constants --disable known-constant "
                         "--disable infer-flags --disable demanded-bits in.ll");
    assert_contains(ran.err, "bit-provenance");
    assert_contains(ran.out, "ret i4 3");
}

static void test_undef_may_meet_an_impossible_condition(void **state)
{
    Sandbox *box = *state;
    sandbox_write(box, "in.ll",
                  "define i2 @f(i2 %x, i2 %y) {\n  %c = icmp slt i2 %x, %x\n"
                  "  %s = select i1 %c, i2 %x, i2 %y\n  %r = mul i2 %s, 0\n  ret i2 %r\n}\n");
    const Ran ran = sandbox_run(box, "peepopt --disable compare-self --disable known-compare "
                                     "--disable known-select --disable guess --disable mul-by-zero "
                                     "--disable known-constant in.ll");
    assert_contains(ran.err, " 0 refuted");
    assert_contains(ran.out, "ret i2 0");
    sandbox_write(box, "in.ll",
                  "define i1 @f(i2 %x, i2 %y) {\n  %c = icmp slt i2 %x, %x\n"
                  "  %s = select i1 %c, i2 %x, i2 %y\n  %r = icmp ult i2 %s, 0\n  ret i1 %r\n}\n");
    assert_contains(sandbox_run(box, "peepopt --disable compare-self --disable known-compare "
                                     "--disable known-select --disable guess "
                                     "--disable beyond-limit in.ll")
                        .err,
                    " 0 refuted");
}

static void test_a_choice_may_be_an_input_too(void **state)
{
    Sandbox *box = *state;
    sandbox_write(box, "in.ll",
                  "define half @f(half %x) {\n  %n = fneg nsz half %x\n"
                  "  %r = call half @llvm.fma.f16(half %n, half -11.0, half %n)\n"
                  "  ret half %r\n}\n");
    const Ran ran = sandbox_run(box, "peepopt in.ll");
    assert_contains(ran.err, " 0 refuted");
    assert_contains(ran.out, "(half %n, half -11.0, half %n)");
}

static void test_reports(void **state)
{
    Sandbox *box = *state;
    sandbox_write(box, "in.ll", two_folds);
    assert_status(sandbox_run(box, "peepopt --report r.html --junit r.xml in.ll"), 0);
    assert_contains(sandbox_read(box, "r.html"), "mul-by-pow2");
    assert_contains(sandbox_read(box, "r.xml"), "tests=\"2\"");
}

static void test_errors_leave_the_output_as_it_was(void **state)
{
    static const struct {
        const char *command, *message;
    } cases[] = {
        {"peepopt syntax.ll", "syntax.ll:2:8: error:"},
        {"peepopt types.ll", "types.ll:2:"},
        {"peepopt missing.ll", "missing.ll: error:"},
        {"peepopt .", "directory"},
        {"peepopt --pack none in.ll", "unknown pack 'none'"},
        {"peepopt --llvm-version 9 in.ll", "from 15 to 22"},
        {"peepopt --frobnicate in.ll", "unknown option '--frobnicate'"},
        {"peepopt in.ll in.ll", "one input file"},
        {"peepopt --rules syntax.ll in.ll", "syntax.ll:1:"},
        {"ulimit -f 1; peepopt --no-cache " PROGRAM, "out.ll: error:"},
    };
    Sandbox *box = *state;
    sandbox_write(box, "in.ll", two_folds);
    sandbox_write(box, "syntax.ll", "define i8 @f() {\n  %r = ) i8 1\n  ret i8 %r\n}\n");
    sandbox_write(box, "types.ll", "define i8 @f(i4 %x) {\n  %r = add i8 %x, 1\n  ret i8 %r\n}\n");
    sandbox_write(box, "out.ll", "precious");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Ran ran = sandbox_run(box, "%s -o out.ll", cases[i].command);
        assert_status(ran, 2);
        assert_contains(ran.err, cases[i].message);
        assert_string_equal(sandbox_read(box, "out.ll"), "precious");
    }
    assert_contains(sandbox_run(box, "peepopt -").err, "<stdin>: warning: the file is empty");
    const Ran full = sandbox_run(box, "peepopt in.ll -o /dev/full");
    assert_status(full, 2);
    assert_contains(full.err, "No space left");
}

static void the_users_names_and_line_ends_are_kept(void **state)
{
    sandbox_write(*state, "in.ll",
                  "define i8 @f(i8 %count, i8 %0) {\r\n  %a = add i8 %count, %0\r\n"
                  "  %7 = add i8 %count, %0\r\n  %r = mul i8 %a, %7\r\n  ret i8 %r\r\n}\r\n");
    const Ran ran =
        sandbox_run(*state, "peepopt --explain --disable gather-lanes in.ll | tr '\\r' R");
    assert_contains(ran.out, "{R\n  %a = add i8 %count, %0R\n  %r = mul i8 %a, %aR\n");
    assert_contains(ran.err, "  %\"7\" = add i8 %count, %\"0\"\n");
    assert_contains(ran.err, "  %a = add i8 %count, %\"0\"\n");
    assert_lacks(ran.err, "warning");
}

static void a_check_that_would_be_huge_is_left_out(void **state)
{
    sandbox_write(*state, "in.ll",
                  "define i1025 @f(i1025 %x) {\n  %a = udiv i1025 %x, 10\n"
                  "  %r = udiv i1025 %a, 7\n  ret i1025 %r\n}\n");
    assert_contains(sandbox_run(*state, "peepopt --explain in.ll").err, "undecided: too large");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(test_a_real_program_behaves_the_same),
        SANDBOXED(test_the_output_depends_on_the_input_alone),
        SANDBOXED(test_emitted_pairs_are_proved_again),
        SANDBOXED(test_an_older_llvm_reads_the_output),
        SANDBOXED(test_debug_records_follow_their_values),
        SANDBOXED(test_a_user_rule_is_proved_and_used),
        SANDBOXED(test_an_unsound_user_rule_is_refused),
        SANDBOXED(test_bisecting),
        SANDBOXED(test_combines_take_unfolded_constants),
        SANDBOXED(test_undef_may_meet_an_impossible_condition),
        SANDBOXED(test_a_choice_may_be_an_input_too),
        SANDBOXED(test_reports),
        SANDBOXED(test_errors_leave_the_output_as_it_was),
        SANDBOXED(the_users_names_and_line_ends_are_kept),
        SANDBOXED(a_check_that_would_be_huge_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
