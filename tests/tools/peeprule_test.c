/* peeprule as its users run it, and the options of peepopt that go with it. */
#include "tests/harness.h"

#define PAIR(type, args, source, target)                                                         \
    "define " type " @src(" args ") {\n" source "\n}\ndefine " type " @tgt(" args ") {\n" target \
    "\n}\n"

static const char bound[] = PAIR("i1", "i32 %x",
                                 "%m = urem i32 %x, 24\n%d = sub i32 %x, %m\n"
                                 "%r = icmp ugt i32 %d, 10\nret i1 %r",
                                 "%r = icmp ugt i32 %x, 23\nret i1 %r");

static Ran learn(Sandbox *box, const char *name, const char *text)
{
    sandbox_write(box, name, text);
    return sandbox_run(box, "peeprule %s", name);
}

static void assert_learns(Sandbox *box, const char *example, const char *rule)
{
    const Ran ran = learn(box, "it.ll", example);
    assert_status(ran, 0);
    assert_contains(ran.out, rule);
}

static void constants_are_related(void **state)
{
    assert_learns(*state, bound,
                  "it: (icmp ugt (sub x (urem x C1)) C2) => (icmp ugt x {C1 - 1})\n  if C1 > C2\n");
    assert_learns(
        *state,
        PAIR(
            "i16", "i16 %x, i16 %y",
            "%a = zext i16 %x to i32\n%b = zext i16 %y to i32\n%s = add nuw nsw i32 %a, %b\n"
            "%m = call i32 @llvm.umin.i32(i32 %s, i32 65535)\n%r = trunc i32 %m to i16\nret i16 %r",
            "%r = call i16 @llvm.uadd.sat.i16(i16 %x, i16 %y)\nret i16 %r"),
        "(add (zext x) (zext y)) C)) => (uadd.sat x y)\n  if C == low_mask(width(x))\n");
    assert_learns(*state,
                  PAIR("<2 x i1>", "<2 x half> %x",
                       "%n = fneg <2 x half> %x\n%r = fcmp olt <2 x half> %n, <half 3.0, half "
                       "0.25>\nret <2 x i1> %r",
                       "%r = fcmp ogt <2 x half> %x, <half -3.0, half -0.25>\nret <2 x i1> %r"),
                  " ogt x {fneg(C)})");
}

static void addresses_and_shuffles_are_learned(void **state)
{
    assert_learns(*state,
                  PAIR("ptr", "ptr %p",
                       "%a = getelementptr i32, ptr %p, i64 3\n%r = getelementptr i8, ptr %a, i64 "
                       "40\nret ptr %r",
                       "%r = getelementptr i8, ptr %p, i64 52\nret ptr %r"),
                  "(getelementptr x C1:i64 4) C2:i64) => (getelementptr x {");
    assert_learns(
        *state,
        PAIR("i8", "<2 x i8> %x",
             "%s = shufflevector <2 x i8> %x, <2 x i8> poison, <2 x i32> zeroinitializer\n"
             "%r = extractelement <2 x i8> %s, i32 1\nret i8 %r",
             "%r = extractelement <2 x i8> %x, i32 0\nret i8 %r"),
        "(shufflevector x poison 0 0)");
}

static void what_does_not_matter_is_a_variable(void **state)
{
    assert_learns(*state,
                  PAIR("i8", "i8 %x, ptr %p",
                       "%l = load i8, ptr %p\n%m = mul i8 %l, %x\n%a = xor i8 %m, 9\n%r = xor i8 "
                       "%a, 9\nret i8 %r",
                       "%l = load i8, ptr %p\n%m = mul i8 %l, %x\nret i8 %m"),
                  "it: (xor (xor x y) y) => x\n");
}

static void assumptions_become_facts(void **state)
{
    assert_learns(*state,
                  PAIR("i8", "i8 range(i8 0, 100) %x",
                       "%r = call i8 @llvm.abs.i8(i8 %x, i1 false)\nret i8 %r", "ret i8 %x"),
                  "(abs x) => x\n  if known_nonneg(x)\n");
    assert_learns(*state,
                  PAIR("i8", "i8 noundef %x", "%r = shl i8 %x, 1\nret i8 %r",
                       "%r = add i8 %x, %x\nret i8 %r"),
                  "  if not_undef(x)\n");
}

static void what_stays_fixed_is_named(void **state)
{
    const Ran ran =
        learn(*state, "it.ll",
              PAIR("i256", "i256 %x", "%a = add i256 %x, 3\n%r = add i256 %a, 4\nret i256 %r",
                   "%r = add i256 %x, 7\nret i256 %r"));
    assert_status(ran, 0);
    assert_contains(ran.out, "(add (add x 3) 4) => (add x 7)");
    assert_contains(ran.err, "it: note: these stayed fixed: 3, 4\n");
}

static void a_target_is_searched_for(void **state)
{
    assert_learns(*state,
                  "define i32 @src(i64 %x) {\n%t = trunc nuw i64 %x to i8\n%r = zext i8 %t to "
                  "i32\nret i32 %r\n}\n",
                  "(trunc");
    const Ran ran =
        learn(*state, "it.ll", "define i8 @f(i8 %x, i8 %y) {\n%r = add i8 %x, %y\nret i8 %r\n}\n");
    assert_status(ran, 3);
    assert_contains(ran.err, "it.ll:1:1: error: nothing cheaper than @f was found");
}

static void rules_are_repaired_and_widened(void **state)
{
    const Ran ran = learn(*state, "it.rules",
                          "# Kept.\nsum: (shl (shl x C1) C2) => (shl x {C1 + C2}) # too\n\n"
                          "sign: (sext x) => (zext x)\n  tie \"unsigned\"\n"
                          "timid: (and (lshr exact x C1) C2) => 0\n  if C2 == SMIN && C1 == 1\n");
    assert_status(ran, 0);
    assert_contains(ran.out, "# Kept.\nsum: (shl (shl x C1) C2) => (shl x {C1 + C2}) # too\n  if ");
    assert_contains(ran.out, "(zext x)\n  if known_nonneg(x)\n  tie");
    assert_contains(ran.err, "it.rules:6:1: note: timid asks C2 == SMIN && C1 == 1, where ");
    assert_contains(ran.err, "timid does not need exact");
    sandbox_write(*state, "new.rules", ran.out);
    assert_status(sandbox_run(*state, "peepverify new.rules"), 0);
}

static void bad_input_is_refused(void **state)
{
    static const struct {
        const char *name, *text, *error;
        int status;
    } cases[] = {
        {"a.ll", PAIR("i8", "i8 %x", "%r = add i8 %x, 1\nret i8 %r", "ret i8 %x"),
         "a.ll:1:1: error: the example is wrong", 1},
        {"a.ll", "", "a.ll:1:1: error: there is no function @src", 2},
        {"a.ll", "define i8 @src(i8 %x) {\n%r = add i8 %x\n", "a.ll:3:1: error: ", 2},
        {"a.ll", "define i8 @src(i8 %x) {\nret i8 %x\n}\ndefine i8 @tgt() {\nret i8 0\n}",
         "a.ll:4:1: error: @src and @tgt have different", 2},
        {"a.ll", PAIR("i8", "i8 %x", "br label %b\nb:\nret i8 %x", "ret i8 %x"),
         "a.ll:2:1: error: a rule cannot have control flow", 3},
        {"a.ll",
         PAIR("void", "ptr %p", "store i8 0, ptr %p\nret void", "store i8 0, ptr %p\nret void"),
         "error: a rule cannot", 3},
        {"a.ll",
         PAIR("i8", "i8 %x", "%r = add i8 %x, 1\nret i8 %r", "%r = add i8 %x, 1\nret i8 %r"),
         "error: the target is the source", 3},
        {"a.ll", "define i8 @src(i8 %x) {\nret i8 %\"\033[2J\"\n}\n", "\\1B[2J", 2},
        {"a.rules", "a: (add x", "a.rules:1:10: error: ", 2},
        {"a.rules", "# none\n", "a.rules:1:1: error: the file has no rule", 2},
        {"a.rules", "a: (add x 1) => x\n", "a.rules:1:1: error: a is ", 3},
        {"a.mlir", "", "a.mlir: error: expected LLVM IR or a .rules file", 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Ran ran = learn(*state, cases[i].name, cases[i].text);
        assert_contains(ran.err, cases[i].error);
        assert_status(ran, cases[i].status);
    }
    static const char *const usages[] = {"",
                                         "none.ll",
                                         "a.ll a.ll",
                                         "--mine a.ll",
                                         "--time 1 a.ll",
                                         "--as-is a.ll",
                                         "--mine - -o out",
                                         "--mine a.ll -o a.ll"};
    for (size_t i = 0; i < COUNT_OF(usages); i++)
        assert_status(sandbox_run(*state, "peeprule %s </dev/null", usages[i]), 2);
    assert_status(sandbox_run(*state, "! peeprule a.ll -o out.rules && test ! -e out.rules"), 0);
}

static const char program[] =
    "define i1 @\"<b>\"(i32 %x, i32 %y) {\n"
    "  %a = sub i32 %x, %y\n  %b = add i32 %a, %y\n"
    "  %c = urem i32 %b, 37\n  %d = icmp eq i32 %c, %b\n  ret i1 %d\n}\n"
    "define i64 @g(i64 %x, i64 %y) {\n"
    "  %a = sub i64 %x, %y\n  %b = add i64 %y, %a, !dbg !3\n  ret i64 %b\n}\n"
    "!1 = !DIFile(filename: \"g.c\", directory: \"\")\n!2 = distinct !DISubprogram(file: !1)\n"
    "!3 = !DILocation(line: 77, scope: !2)\n";

static void mining_ranks_rules_and_goes_on(void **state)
{
    Sandbox *box = *state;
    sandbox_write(box, "in.ll", program);
    assert_status(sandbox_run(box, "peeprule --mine --shard 1/2 in.ll -o out && printf '{\"key' "
                                   ">>out/journal-1-of-2.jsonl"),
                  0);
    assert_status(sandbox_run(box, "peeprule --mine -j 2 in.ll -o out && peepverify "
                                   "out/mined.rules && peepverify out/examples.ll"),
                  0);
    const char *rules = sandbox_read(box, "out/mined.rules"),
               *page = sandbox_read(box, "out/index.html");
    assert_contains(rules, "version 1\n\n# Fires 2 times.\nadd-");
    assert_contains(page, "g.c:77");
    assert_contains(page, "&#60;b&#62;");
    const Ran again = sandbox_run(
        box, "cat out/*.jsonl >old && peeprule --mine in.ll -o out && cat out/*.jsonl | cmp - old");
    assert_status(again, 0);
    assert_string_equal(sandbox_read(box, "out/mined.rules"), rules);
}

static void mining_asks_the_other_optimizer(void **state)
{
    Sandbox *box = *state;
    sandbox_write(box, "in.ll", program);
    const Ran broken = sandbox_run(box, "peeprule --mine --opt 'exit 7' in.ll -o out");
    assert_status(broken, 2);
    assert_contains(broken.err, "--opt: 'exit 7' exited with status 7");
    const Ran ran = sandbox_run(box, "peeprule --mine --opt 'peepopt --quiet -' in.ll -o out");
    assert_status(ran, 0);
    assert_contains(ran.err, "--opt folds");
    assert_lacks(sandbox_read(box, "out/mined.rules"), "add-");
}

static void what_was_mined_holds(void **state)
{
    assert_status(sandbox_run(*state,
                              "cd $ROOT/corpus/mined; peepverify examples.ll && %s mined.rules",
                              scaled_rounds(1) > 1 ? "peepverify" : "peeprule --as-is"),
                  0);
}

static void peepopt_says_why_a_rule_missed(void **state)
{
    Sandbox *box = *state;
    sandbox_write(box, "in.ll",
                  "define void @f(i8 %x, i8 %y, ptr %p) {\n%e = xor i8 %x, %y\n"
                  "%a = lshr i8 %e, 3\n%a2 = and i8 %a, 4\nstore i8 %a2, ptr %p\n"
                  "%b = lshr exact i8 %e, 3\n%b2 = and i8 %b, 5\nstore i8 %b2, ptr %p\n"
                  "%c = lshr exact i8 %e, 1\n%c2 = and i8 %c, 2\nstore i8 %c2, ptr %p\n"
                  "%d2 = and i8 %b, 4\nstore i8 %d2, ptr %p\n"
                  "%z = add i8 %x, 0\nstore i8 %z, ptr %p\n%dead = add i8 %x, 1\nret void\n}\n");
    sandbox_write(
        box, "my.rules",
        "mine: (and (lshr exact (xor x y) C) {C + 1}) => (and (lshr (xor y x) C) {C + 1})\n"
        "  if C > 1 && known_nonneg(x)\n  tie \"for the test\"\n");
    const Ran ran = sandbox_run(box, "peepopt --no-builtin --rules my.rules --why mine in.ll");
    assert_status(ran, 0);
    assert_contains(
        ran.err,
        "in.ll:4: note: mine nearly matched in f: the 'lshr' lacks exact (my.rules:1:13)\n");
    assert_contains(ran.err,
                    "in.ll:7: note: mine nearly matched in f: 5 is not what the pattern computes");
    assert_contains(
        ran.err, "in.ll:10: note: mine nearly matched in f: a condition is false (my.rules:2:8)");
    assert_contains(
        ran.err, "in.ll:12: note: mine nearly matched in f: a fact is not known (my.rules:2:15)");
    assert_contains(ran.out, "add i8 %x, 0");
    assert_lacks(ran.out, "%dead");
    assert_status(sandbox_run(box, "peepopt --why none in.ll"), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(constants_are_related),
        SANDBOXED(addresses_and_shuffles_are_learned),
        SANDBOXED(what_does_not_matter_is_a_variable),
        SANDBOXED(assumptions_become_facts),
        SANDBOXED(what_stays_fixed_is_named),
        SANDBOXED(a_target_is_searched_for),
        SANDBOXED(rules_are_repaired_and_widened),
        SANDBOXED(bad_input_is_refused),
        SANDBOXED(mining_ranks_rules_and_goes_on),
        SANDBOXED(mining_asks_the_other_optimizer),
        SANDBOXED(what_was_mined_holds),
        SANDBOXED(peepopt_says_why_a_rule_missed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
