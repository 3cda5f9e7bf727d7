/* What peeprule writes for LLVM is tried with LLVM: the C++ is compiled and run on the tests, and
 * each result is verified. With PEEP_TEST_SCALE above 1 it takes every built-in rule. */
#include <stdio.h>

#include "tests/harness.h"

static const char some_rules[] =
    "field: (shl:a (zext (and (lshr x C1) C2)) C3) => (shl (zext (and x {C2 << C1})) {C3 - "
    "zext(C1)})\n"
    "  if C1 <= trunc(C3)\n  keep nuw nsw from a\n"
    "absorb: (and (or x y) x) => x\n"
    "divide: (sdiv x C) => (lshr x {log2(C)})\n  if is_pow2(C) && C != SMIN && known_nonneg(x)\n"
    "turn: (icmp p (sub nsw x y) 0) => (icmp p x y)\n  if is_signed(p)\n"
    "negate: (fcmp olt (fneg x) C) => (fcmp ogt x {fneg(C)})\n"
    "lanes: (extractelement (insertelement v x N) N) => x\n";

static void the_cpp_does_what_the_rules_do(void **state)
{
    Sandbox *box = *state;
    require_program(box, "clang++-22");
    require_program(box, "llvm-config-22");
    sandbox_write(box, "it.rules", some_rules);
    if (scaled_rounds(1) > 1)
        sandbox_run(box, "grep -hv '^version' $ROOT/combine/builtin/*.rules >it.rules");
    const Ran written =
        sandbox_run(box, "peeprule --as-is it.rules --tests tests.ll --cpp folds.cpp");
    assert_status(written, 0);
    assert_contains(written.err, ": note: no C++ is written for it, for it has ");
    assert_status(
        sandbox_run(box,
                    "clang++-22 -std=c++17 -O0 -I. -isystem $(llvm-config-22 --includedir) "
                    "$ROOT/tests/learn/driver.cpp -o driver $(llvm-config-22 --ldflags --libs) && "
                    "./driver tests.ll >folded.ll 2>log"),
        0);
    const Ran verified = sandbox_run(box, "peepverify tests.ll folded.ll | tail -n 5");
    assert_contains(verified.out, " 0 incorrect transformations");
    assert_status(sandbox_run(box, "grep '[.]negative_.* fired' log"), 1);
    const Ran counts = sandbox_run(
        box, "for p in basic 'basic fired' '.* fired' negative_; do grep -c \"[.]$p\" log; done");
    printf("rules, those that fired on their first test, all firings, negative tests:\n%s%s",
           counts.out, verified.out);
    if (scaled_rounds(1) > 1)
        return;
    assert_true(str_starts(str_of(counts.out), STR("5\n5\n")));
    const char *log = sandbox_read(box, "log");
    static const char *const lines[] = {
        "absorb.commuted2 fired", "field.vector fired",         "field.nuw fired",
        "field.multi_use stayed", "divide.negative_condition3", "divide.negative_unknown1",
        "turn.negative_flag1"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_contains(log, lines[i]);
}

static void the_checks_and_the_proof_hold(void **state)
{
    Sandbox *box = *state;
    require_program(box, "FileCheck-22");
    sandbox_write(box, "it.rules",
                  "mul: (mul:m x C) => (shl x {log2(C)})\n  if is_pow2(C)\n  keep nuw from m\n");
    assert_status(
        sandbox_run(box,
                    "peeprule it.rules --tests tests.ll --proof proof.ll && peepverify proof.ll && "
                    "peepopt --no-builtin --rules it.rules tests.ll | grep -v '^;' | FileCheck-22 "
                    "tests.ll"),
        0);
    assert_status(sandbox_run(box, "grep -v '^;' tests.ll | FileCheck-22 tests.ll"), 1);
    assert_contains(sandbox_read(box, "proof.ll"), "define i8 @src(i8 %x, i8 noundef %C)");
    assert_contains(sandbox_read(box, "proof.ll"), "shl nuw");
}

int main(void)
{
    const struct CMUnitTest tests[] = {SANDBOXED(the_cpp_does_what_the_rules_do),
                                       SANDBOXED(the_checks_and_the_proof_hold)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
