/* peepfuzz as a user runs it. The targets are our own optimizer with planted faults, and small
 * shell filters that misbehave in known ways. */
#include <stdlib.h>

#include "tests/harness.h"

/* A filter that does something else on input that matches. */
#define ON_INPUT(pattern, action) \
    "--opt 'text=$(cat); case $text in *" pattern "*) " action ";; esac; echo \"$text\"'"

/* The instructions of the finding's first function, its ret aside. */
static int source_size(Sandbox *box, const char *path)
{
    return (int)strtol(
        sandbox_run(box, "sed -n '/^define/,/^}/p' %s | sed '/^}/q' | grep -c ' = '", path).out,
        NULL, 10);
}

static void finds_planted_faults(void **state)
{
    Sandbox *box = *state;
    static const char *const faults[] = {
        /* a dropped precondition */
        "(udiv x C) => (lshr x {cttz(C)})",
        "(icmp ult (add x C1) C2) => (icmp ult x {C2 - C1})",
        "(lshr (shl x C) C) => x",
        /* a kept flag */
        "(mul:m x C) => (shl x {log2(C)}) if is_pow2(C) keep nsw from m",
        "(add nsw (add nsw x C1) C2) => (add nsw x {C1 + C2})",
        /* a constant off by one */
        "(lshr (shl x C) C) => (and x {(-1 >> C) + 1})",
        /* where the interpreter cannot tell what the flags allow */
        "(fadd reassoc nsz (fadd reassoc nsz x y) x) => (fadd ninf (fmul x 2.0) y) if not_undef(x)",
        /* wrong only for undef */
        "(fmul (fabs:m x) m) => (fmul x x)",
        "(urem x C) => (select (icmp ult x C) x (sub x C)) if C <s 0",
        /* wrong only for a value that is undef in part */
        "(sdiv 1 y) => (select (icmp ult (add y 1) 3) y 0)",
    };
    for (unsigned i = 0; i < COUNT_OF(faults); i++) {
        sandbox_write(box, "planted.rules",
                      str_format(&box->arena, "planted: %s\n", faults[i]).ptr);
        const Ran ran = sandbox_run(
            box, "rm -rf out; peepfuzz --rules planted.rules --only rules --runs 300 -o out");
        assert_status(ran, 1);
        assert_contains(ran.out, "out/planted.ll\n");
        assert_in_range(source_size(box, "out/planted.ll"), 1, 5);
        assert_status(sandbox_run(box, "peepverify out/planted.ll"), 1);
    }
    assert_contains(sandbox_read(box, "out/planted.ll"), "; note: depends on undef");
}

static void finds_a_fault_that_another_rule_hides(void **state)
{
    Sandbox *box = *state;
    sandbox_write(box, "two.rules", "shield: (udiv x x) => 1\nhidden: (udiv x x) => 0\n");
    const char *fuzz = "peepfuzz --rules two.rules --only rules -o out";
    assert_status(sandbox_run(box, "%s --runs 1536", fuzz), 0);
    assert_status(sandbox_run(box, "%s --runs 6144", fuzz), 1);
    assert_contains(sandbox_read(box, "out/hidden.ll"), " --disable shield");
}

static void our_optimizer_is_clean(void **state)
{
    Sandbox *box = *state;
    static const char *const languages[] = {"ll", "mlir", "mir"};
    for (unsigned i = 0; i < COUNT_OF(languages); i++) {
        const Ran ran = sandbox_run(box, "peepfuzz -x %s --runs 2048 -j 2 -o out", languages[i]);
        assert_status(ran, 0);
        assert_contains(ran.err, "2048 runs");
        assert_string_equal(ran.out, "");
    }
}

/* Each rewrite is licensed or exact, though the two together are neither. */
static void licensed_rewrites_are_no_finding(void **state)
{
    Sandbox *box = *state;
    sandbox_write(box, "seed.ll",
                  "define half @f(half %x, half %y) {\n  %a = fsub half %x, 0.0\n"
                  "  %q = fdiv reassoc half %a, %y\n  %r = fmul reassoc nnan half %q, %y\n"
                  "  ret half %r\n}\n");
    assert_status(sandbox_run(box, "peepfuzz --only files --from seed.ll --runs 32 -o out"), 0);
}

static void names_rules_that_never_end(void **state)
{
    Sandbox *box = *state;
    sandbox_write(box, "loop.rules", "again: (xor x y) => (xor y x) tie \"none\"\n");
    assert_status(sandbox_run(box, "peepfuzz --rules loop.rules --only rules --runs 10 -o out"), 1);
    assert_contains(sandbox_read(box, "out/crashes/endless-rewriting-again.ll"), " = xor ");
}

static void reduces_a_file(void **state)
{
    Sandbox *box = *state;
    sandbox_write(box, "big.ll",
                  "define i8 @fine(i8 %x) {\n  ret i8 %x\n}\n"
                  "define <4 x i64> @f(<4 x i64> %x, <4 x i64> noundef %y, i1 %c, ptr %p) {\n"
                  "entry:\n  %a = mul nsw <4 x i64> %x, %y\n  br i1 %c, label %then, label %join\n"
                  "then:\n  store <4 x i64> %a, ptr %p\n"
                  "  %m = call <4 x i64> @llvm.smax.v4i64(<4 x i64> %a, <4 x i64> <i64 9, i64 8, "
                  "i64 7, i64 poison>)\n"
                  "  br label %join\n"
                  "join:\n  %r = phi <4 x i64> [%m, %then], [%y, %entry]\n  %s = xor <4 x i64> %r, "
                  "%x\n  ret <4 x i64> %s\n}\n");
    const Ran ran = sandbox_run(box, "peepfuzz --opt 'sed s/llvm.smax/llvm.umax/' --reduce big.ll");
    assert_status(ran, 1);
    assert_contains(ran.out, "; command: sed s/llvm.smax/llvm.umax/\n");
    assert_contains(ran.out, "@llvm.smax.i");
    static const char *const gone[] = {" x i", "i64", "mul", "store", "phi", "noundef"};
    for (unsigned i = 0; i < COUNT_OF(gone); i++)
        assert_lacks(ran.out, gone[i]);
    assert_status(sandbox_run(box, "peepfuzz --opt cat --reduce big.ll"), 0);

    sandbox_write(box, "planted.rules", "planted: (xor x y) => x\n");
    assert_status(sandbox_run(box, "peepfuzz --rules planted.rules --reduce big.ll"), 1);
    assert_status(sandbox_run(box, "peepfuzz --reduce big.ll"), 0);
}

static void frees_a_fault_from_its_loop(void **state)
{
    Sandbox *box = *state;
    sandbox_write(
        box, "loop.ll",
        "define i8 @f(i8 %x, i8 %n) {\nentry:\n  br label %head\n"
        "head:\n  %r = phi i8 [0, %entry], [%m, %body]\n  %i = phi i8 [0, %entry], [%n, %body]\n"
        "  %more = icmp slt i8 %i, 1\n  br i1 %more, label %body, label %exit\n"
        "body:\n  %m = call i8 @llvm.smax.i8(i8 %x, i8 0)\n  br label %head\n"
        "exit:\n  ret i8 %r\n}\n");
    const Ran ran =
        sandbox_run(box, "peepfuzz --opt 'sed s/llvm.smax/llvm.umax/' --reduce loop.ll");
    assert_contains(ran.out, "@llvm.smax.i");
    assert_lacks(ran.out, " br ");
}

static void narrows_down_crashes_and_hangs(void **state)
{
    Sandbox *box = *state;
    sandbox_write(
        box, "seeds.ll",
        "define i8 @f(i8 %x) {\n  %a = add i8 %x, 1\n  %r = urem i8 %a, 3\n  ret i8 %r\n}\n");
    assert_status(sandbox_run(box, "peepfuzz %s --only files --from seeds.ll --runs 8 -o out",
                              ON_INPUT("urem", "echo Assertion failed >&2; kill -ABRT $$")),
                  1);
    assert_contains(sandbox_read(box, "out/crashes/assertion-failed.ll"), " = urem ");
    assert_int_equal(source_size(box, "out/crashes/assertion-failed.ll"), 1);
    assert_status(
        sandbox_run(box, "peepfuzz %s --timeout 1 --only files --from seeds.ll --runs 2 -o out",
                    ON_INPUT("urem", "sleep 60")),
        1);
    assert_contains(sandbox_read(box, "out/crashes/hang.ll"), " = urem ");
}

static void a_broken_target_is_never_a_clean_run(void **state)
{
    Sandbox *box = *state;
    static const struct {
        const char *option, *message;
    } cases[] = {
        {"--opt no-such-optimizer", "not found"},
        {"--opt 'echo garbage'", "cannot be understood"},
        {"--opt true", "does not give back the function"},
        {"--opt 'echo no >&2; false'", "exited with status 1: no"},
        {ON_INPUT("i2", "exit 3"), "rejects every input"},
    };
    for (unsigned i = 0; i < COUNT_OF(cases); i++) {
        const Ran ran =
            sandbox_run(box, "peepfuzz %s --only tiny --runs 4 -o out", cases[i].option);
        assert_status(ran, 2);
        assert_contains(ran.err, cases[i].message);
    }
}

static void bad_usage_and_input(void **state)
{
    Sandbox *box = *state;
    sandbox_write(box, "bad.ll", "define i8 @f() {\n  ret i9 0\n}\n");
    sandbox_write(box, "empty.ll", "");
    static const struct {
        const char *options, *message;
    } cases[] = {
        {"--runs 1", "-o must name"},
        {"--runs ten -o out", "--runs expects a number"},
        {"--shard 3/2 -o out", "--shard expects"},
        {"--fast -o out", "unknown option '--fast'"},
        {"--from missing.ll -o out", "missing.ll: error:"},
        {"--from bad.ll -o out", "bad.ll:2:"},
        {"--from empty.ll -o out", "no function"},
        {"--only tiny --runs 1 -o bad.ll", "cannot write there"},
    };
    for (unsigned i = 0; i < COUNT_OF(cases); i++) {
        const Ran ran = sandbox_run(box, "peepfuzz %s", cases[i].options);
        assert_status(ran, 2);
        assert_contains(ran.err, cases[i].message);
    }
}

static void fuzzes_other_languages(void **state)
{
    Sandbox *box = *state;
    assert_status(sandbox_run(box, "peepfuzz -x mlir --opt 'sed s/arith.maxsi/arith.maxui/' --only "
                                   "tiny --runs 200 -o out"),
                  1);
    assert_status(sandbox_run(box, "peepverify out/minmax.mlir"), 1);
}

static void passes_over_what_is_known(void **state)
{
    Sandbox *box = *state;
    const char *fuzz = "peepfuzz --opt 'sed s/llvm.smax/llvm.umax/' --only tiny --runs 200";
    assert_status(sandbox_run(box, "%s -o old", fuzz), 1);
    const Ran again = sandbox_run(box, "%s --known old -o new", fuzz);
    assert_status(again, 0);
    assert_contains(again.err, "known already");
    /* Under any name, such as the first release gave it. */
    assert_status(
        sandbox_run(box, "mv old/minmax.ll old/value-smax-to-umax.ll; %s --known old -o renamed",
                    fuzz),
        0);
    assert_status(sandbox_run(box, "mkdir none; %s --known none -o new", fuzz), 1);
    assert_status(sandbox_run(box, "%s --known missing -o new", fuzz), 2);
}

static void says_that_an_old_campaign_starts_afresh(void **state)
{
    Sandbox *box = *state;
    sandbox_run(box, "mkdir -p out/progress");
    sandbox_write(box, "out/progress/0123456789abcdef-1-of-1.json",
                  "{\"version\": 1, \"jobs\": 7}\n");
    sandbox_write(box, "out/value-smax-to-umax.ll",
                  "define i8 @src_finding(i8 %x) {\n"
                  "  %r = call i8 @llvm.smax.i8(i8 %x, i8 0)\n  ret i8 %r\n}\n");
    const char *fuzz = "peepfuzz --opt 'sed s/llvm.smax/llvm.umax/' --only tiny --runs 200 -o out";
    const Ran ran = sandbox_run(box, "%s", fuzz);
    assert_status(ran, 1);
    assert_contains(ran.err, "started afresh");
    assert_lacks(sandbox_run(box, "%s", fuzz).err, "started afresh");
    assert_string_equal(sandbox_run(box, "ls out").out, "progress\nvalue-smax-to-umax.ll\n");
}

static void keeps_the_findings_of_rules_in_any_alphabet(void **state)
{
    Sandbox *box = *state;
    sandbox_write(box, "wrong.opt",
                  "Name: деление\n%r = udiv %x, C\n=>\n%r = lshr %x, 1\n\n"
                  "Name: остаток\n%r = urem %x, C\n=>\n%r = and %x, 1\n");
    assert_status(sandbox_run(box, "peepfuzz --rules wrong.opt --only rules --runs 100 -o out"), 1);
    const char *causes = sandbox_run(box, "grep -h rewrite: out/*.ll").out;
    assert_contains(causes, "деление");
    assert_contains(causes, "остаток");
}

static void cuts_a_large_function_into_pieces(void **state)
{
    Sandbox *box = *state;
    Buf text = {0};
    buf_text(&text, "define i8 @f(i8 %v0, i8 %y) {\n");
    for (unsigned i = 0; i < 100; i++)
        buf_printf(&text,
                   i == 70 ? "%%v%u = call i8 @llvm.smax.i8(i8 %%v%u, i8 %%y)\n"
                           : "%%v%u = add i8 %%v%u, 3\n",
                   i + 1, i);
    buf_text(&text, "ret i8 %v100\n}\n");
    sandbox_write(box, "large.ll", buf_view(&text).ptr);
    buf_release(&text);
    assert_contains(sandbox_run(box, "peepfuzz --opt 'sed s/llvm.smax/llvm.umax/' --only files "
                                     "--from large.ll --runs 12 -o out")
                        .out,
                    "minmax");
}

/* LLVM 19's InstCombine gives a select the ninf of an fneg. */
static void blames_a_pass_and_the_releases(void **state)
{
    Sandbox *box = *state;
    require_program(box, "opt-19");
    require_program(box, "opt-22");
    const Ran ran =
        sandbox_run(box, "peepfuzz --opt 'opt-19 -S -passes=sroa,instcombine,dce' --reduce "
                         "$ROOT/corpus/findings/llvm19-select-takes-ninf-from-fneg.ll");
    assert_status(ran, 1);
    assert_contains(ran.out, "; pass: instcombine\n");
    assert_contains(ran.out, "-passes=instcombine");
    assert_contains(ran.out, "opt-19, but not");
    assert_lacks(ran.out, "sroa");
}

/* One filter goes wrong only inside a callee, and the other mistakes a function of the library. */
static void looks_into_callees(void **state)
{
    Sandbox *box = *state;
    sandbox_write(box, "calls.ll",
                  "define i32 @f(i32 %x) {\n  %a = call i32 @g(i32 %x)\n"
                  "  %r = call i32 @abs(i32 %a)\n  ret i32 %r\n}\n"
                  "define i32 @g(i32 %x) {\n  %r = urem i32 %x, 7\n  ret i32 %r\n}\n"
                  "declare i32 @abs(i32)\n");
    const Ran inlined =
        sandbox_run(box, "peepfuzz --opt 'sed \"/^define.*@callee/,/^}/s/urem/udiv/\"' --reduce "
                         "calls.ll -o found.ll");
    assert_status(inlined, 1);
    assert_contains(sandbox_run(box, "grep -A1 '^define.*@callee' found.ll").out, "urem");
    assert_status(sandbox_run(box, "peepverify found.ll"), 1);
    const Ran folded = sandbox_run(box, "peepfuzz --opt 'sed s/@abs/@ffs/' --reduce calls.ll");
    assert_status(folded, 1);
    assert_contains(folded.out, "call i32 @abs(");
}

static void findings_in_the_corpus_are_refuted(void **state)
{
    Sandbox *box = *state;
    const Ran ran = sandbox_run(box, "for f in $ROOT/corpus/findings/*.ll; do peepverify --json "
                                     "$f; done | grep -o '\"verdict\": *\"[a-z]*' | sort -u");
    assert_contains(ran.out, "refuted");
    assert_int_equal(strchr(ran.out, '\n')[1], '\0');
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(finds_planted_faults),
        SANDBOXED(finds_a_fault_that_another_rule_hides),
        SANDBOXED(our_optimizer_is_clean),
        SANDBOXED(licensed_rewrites_are_no_finding),
        SANDBOXED(names_rules_that_never_end),
        SANDBOXED(reduces_a_file),
        SANDBOXED(frees_a_fault_from_its_loop),
        SANDBOXED(narrows_down_crashes_and_hangs),
        SANDBOXED(a_broken_target_is_never_a_clean_run),
        SANDBOXED(bad_usage_and_input),
        SANDBOXED(fuzzes_other_languages),
        SANDBOXED(passes_over_what_is_known),
        SANDBOXED(says_that_an_old_campaign_starts_afresh),
        SANDBOXED(keeps_the_findings_of_rules_in_any_alphabet),
        SANDBOXED(cuts_a_large_function_into_pieces),
        SANDBOXED(blames_a_pass_and_the_releases),
        SANDBOXED(looks_into_callees),
        SANDBOXED(findings_in_the_corpus_are_refuted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
