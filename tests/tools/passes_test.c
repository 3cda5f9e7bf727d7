/* peepverify on the work of an installed opt: pass by pass, and from RUN: lines. */
#include "tests/harness.h"

/* corpus/bugs/srem-of-shl-signbit-as-multiplier, which InstCombine can see only after SROA and the
 * inliner, among functions that are compiled rightly. */
static const char hidden_bug[] = "define i6 @scale(i6 %v) {\n"
                                 "  %n = shl nsw i6 %v, 5\n"
                                 "  ret i6 %n\n"
                                 "}\n"
                                 "define i6 @\"the rest\"(i6 noundef %v) {\n"
                                 "  %slot = alloca i6\n"
                                 "  store i6 %v, ptr %slot\n"
                                 "  %w = load i6, ptr %slot\n"
                                 "  %n = call i6 @scale(i6 %w)\n"
                                 "  %d = mul nsw i6 %w, 31\n"
                                 "  %r = srem i6 %n, %d\n"
                                 "  ret i6 %r\n"
                                 "}\n";

#define FOLDS(name) "define i8 @" name "(i8 %x) {\n  %r = mul i8 %x, 4\n  ret i8 %r\n}\n"

static void the_pass_that_goes_wrong_is_blamed(void **state)
{
    Sandbox *box = *state;
    require_program(box, "opt-19");
    sandbox_write(box, "in.ll", hidden_bug);
    const Ran ran = sandbox_run(box, "peepverify --opt opt-19 --passes O2 --each-pass in.ll");
    assert_status(ran, 1);
    assert_contains(ran.out, "\nsroa ");
    assert_contains(ran.out, "\ninline ");
    assert_lacks(ran.out, "(unattributed)");
    const char *blame = strstr(ran.out, "The first refuted pass is instcombine, on @the rest in");
    assert_non_null(blame);
    assert_status(sandbox_run(box, "{ %s } >again.ll; peepverify peep-refuted/*.before.ll again.ll",
                              strchr(blame, '\n')),
                  1);
    assert_status(sandbox_run(box, "peepverify peep-refuted/*.before.ll peep-refuted/*.after.ll"),
                  1);
}

static void shards_add_up_to_the_whole(void **state)
{
    Sandbox *box = *state;
    require_program(box, "opt-22");
    sandbox_write(box, "in.ll",
                  FOLDS("a") FOLDS("b") FOLDS("c") "define void @same() {\n ret void\n}\n");
    assert_status(sandbox_run(box, "mkdir parts; for k in 1 2; do peepverify --opt opt-22 --json "
                                   "--passes sroa,instcombine --each-pass --shard $k/2 in.ll "
                                   "-o parts/$k.json || exit; done"),
                  0);
    assert_string_equal(sandbox_run(box, "cat parts/* | cut -d, -f1,2,4 | sort").out,
                        "{\"name\": \"a\", \"verdict\": \"proved\", \"pass\": \"instcombine\"\n"
                        "{\"name\": \"b\", \"verdict\": \"proved\", \"pass\": \"instcombine\"\n"
                        "{\"name\": \"c\", \"verdict\": \"proved\", \"pass\": \"instcombine\"\n");
    const Ran ran = sandbox_run(box, "peepverify --summary parts");
    assert_status(ran, 0);
    assert_contains(ran.out, "\ntotal              3       3        0 ");
    assert_status(sandbox_run(box, "mkdir none; peepverify --summary none"), 3);
}

/* This opt miscompiles @b, but only in the whole module, so that no replay shows it. */
static void a_change_that_no_replay_makes_is_not_passed(void **state)
{
    Sandbox *box = *state;
    require_program(box, "opt-22");
    sandbox_write(box, "in.ll", FOLDS("a") FOLDS("b"));
    sandbox_write(
        box, "opt",
        "opt-22 \"$@\" | awk '/@a/ { a = 1 } /@b/ { b = a } b { sub(/, 2$/, \", 3\") } 1'\n");
    const Ran ran =
        sandbox_run(box, "peepverify --opt 'sh opt' --passes instcombine --each-pass in.ll");
    assert_status(ran, 3);
    assert_contains(ran.out, "@b: (unattributed): unknown");
}

/* The excerpt of @get lacks the store, which must not make the variable a constant. */
static void an_excerpt_is_not_taken_for_the_whole_module(void **state)
{
    Sandbox *box = *state;
    require_program(box, "opt-22");
    sandbox_write(box, "in.ll",
                  "@g = internal global i8 0\n"
                  "define void @set() {\n  store i8 1, ptr @g\n  ret void\n}\n"
                  "define i8 @get() {\n  %v = load i8, ptr @g\n  ret i8 %v\n}\n");
    sandbox_write(box, "opt",
                  "case \"$*\" in *dce*) opt-22 \"$@\" | sed 's/ret i8 %v/ret i8 0/';; *) opt-22 "
                  "\"$@\";; esac\n");
    assert_status(sandbox_run(box, "peepverify --opt 'sh opt' --passes dce --each-pass in.ll"), 1);
}

static void run_lines_give_pipelines_and_flags(void **state)
{
    Sandbox *box = *state;
    require_program(box, "opt-19");
    assert_status(sandbox_run(box, "mkdir -p tests/deep"), 0);
    sandbox_write(box, "tests/a.ll",
                  "; RUN: opt < %s -mtriple x86_64 \\\r\n"
                  "; RUN:   -passes='instcombine<no-verify-fixpoint>' -S 2>&1|FileCheck %s\r\n"
                  "; RUN: opt -S -p sroa %s -o %t && FileCheck %s <%t\n"
                  "; RUN: opt -S -passes=sroa %s | FileCheck %s --check-prefix=AGAIN\n" FOLDS("f"));
    Ran ran = sandbox_run(box, "peepverify --lit --opt opt-19 --json tests | cut -d, -f2,4");
    assert_string_equal(ran.out,
                        " \"verdict\": \"proved\", \"pass\": \"instcombine<no-verify-fixpoint>\"\n"
                        " \"verdict\": \"proved\", \"pass\": \"sroa\"\n");
    assert_status(sandbox_run(box, "{ echo '; RUN: opt -passes=instcombine %%s'; "
                                   "cat $ROOT/corpus/bugs/srem-of-shl*.bug.ll; } >tests/deep/b.ll"),
                  0);
    ran = sandbox_run(box, "peepverify --lit --opt opt-19 tests");
    assert_status(ran, 1);
    assert_contains(ran.out, "tests/deep/b.ll:1: @src: instcombine: refuted");
    assert_contains(ran.out, "opt-19 -S -passes=instcombine tests/deep/b.ll\n");
}

static void run_lines_are_only_data(void **state)
{
    Sandbox *box = *state;
    require_program(box, "opt-22");
    sandbox_write(box, "a.ll",
                  "; RUN: touch made; opt -passes=sroa %s $(touch made)\n"
                  "; RUN: opt -passes=sroa %s -o made > made\n"
                  "; RUN: opt -passes=dce -info-output-file=made -time-passes %s\n"
                  "; RUN: opt -passes=gvn -load-pass-plugin ./absent.so %s\n"
                  "; RUN: opt -passes=adce @options %s\n"
                  "; RUN: opt -passes=nonsense %s\n" FOLDS("f"));
    const Ran ran = sandbox_run(box, "peepverify --lit --opt opt-22 a.ll");
    assert_status(ran, 3);
    assert_contains(ran.out,
                    "a.ll:3: @*: dce: unsupported: its flag -info-output-file is not passed");
    assert_contains(ran.out, "-load-pass-plugin is not passed on");
    assert_contains(ran.out, "'@options' is not understood");
    assert_contains(ran.out, "unknown pass name");
    assert_status(sandbox_run(box, "test -e made"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(the_pass_that_goes_wrong_is_blamed),
        SANDBOXED(shards_add_up_to_the_whole),
        SANDBOXED(a_change_that_no_replay_makes_is_not_passed),
        SANDBOXED(an_excerpt_is_not_taken_for_the_whole_module),
        SANDBOXED(run_lines_give_pipelines_and_flags),
        SANDBOXED(run_lines_are_only_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
