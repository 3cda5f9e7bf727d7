/* peepverify as a user runs it: inputs, options, output and exit statuses. */
#include <jansson.h>

#include "tests/harness.h"
#include "tests/tools/samples.h"

/* "name=verdict" for each line of --json output, joined by spaces. */
static const char *verdicts(Sandbox *box, Ran ran)
{
    const char *all = "";
    for (const char *line = ran.out; *line; line = strchr(line, '\n') + 1) {
        json_t *object = json_loadb(line, strcspn(line, "\n"), 0, NULL);
        const char *name = NULL, *verdict = NULL;
        double seconds = 0;
        assert_int_equal(json_unpack(object, "{s:s, s:s, s:F}", "name", &name, "verdict", &verdict,
                                     "seconds", &seconds),
                         0);
        all = str_format(&box->arena, "%s%s%s=%s", all, *all ? " " : "", name, verdict).ptr;
        json_decref(object);
    }
    return all;
}

static Ran check(Sandbox *box, const char *options, const char *text, int status)
{
    sandbox_write(box, "in.ll", text);
    const Ran ran = sandbox_run(box, "peepverify %s in.ll", options);
    assert_status(ran, status);
    return ran;
}

static void pairs_are_named_and_kept_in_order(void **state)
{
    Sandbox *box = *state;
    const char *text = WRONG("_b") RIGHT("") RIGHT("2") FUNCTION("srcs", "%r = add i8 %x, 1");
    for (unsigned jobs = 1; jobs <= 3; jobs++) {
        const Ran ran = check(box, str_format(&box->arena, "--json -j%u", jobs).ptr, text, 1);
        assert_string_equal(verdicts(box, ran), "b=refuted src=proved src2=proved");
        assert_contains(ran.out, "\"rung\": \"");
        assert_contains(ran.out, "\"fault\": \"value\"");
    }
    assert_string_equal(verdicts(box, check(box, "--json --func src2", text, 0)), "src2=proved");
    assert_contains(check(box, "--func src2 --func scr", text, 2).err, "the name 'scr'");
}

static void the_worst_result_gives_the_status(void **state)
{
    Sandbox *box = *state;
    check(box, "", RIGHT(""), 0);
    check(box, "", RIGHT("_a") UNSUPPORTED("_b"), 3);
    check(box, "", UNSUPPORTED("_a") WRONG("_b"), 1);
    const Ran lone = check(box, "--json", WRONG("_a") FUNCTION("tgt_b", "%r = add i8 %x, 1"), 2);
    assert_string_equal(verdicts(box, lone), "a=refuted");
    assert_contains(lone.err, "in.ll:9:1: error: @tgt_b lacks its partner @src_b");
    assert_contains(check(box, "", "", 3).err, "in.ll: warning: the file is empty");
    assert_contains(check(box, "", "; a comment", 3).err, "nothing was compared");
    assert_contains(check(box, "--func typo", RIGHT(""), 3).err, "--func");
}

static void two_files_pair_by_name(void **state)
{
    Sandbox *box = *state;
    sandbox_write(box, "a.ll",
                  FUNCTION("f", "%r = mul i8 %x, 4") FUNCTION("g", "%r = add i8 %x, 1")
                      FUNCTION("gone", "%r = add i8 %x, 1"));
    sandbox_write(box, "b.ll",
                  FUNCTION("g", "%r = add nuw i8 %x, 1") FUNCTION("f", "%r = shl i8 %x, 2"));
    const Ran ran = sandbox_run(box, "peepverify --json a.ll - <b.ll");
    assert_string_equal(verdicts(box, ran), "f=proved g=refuted gone=unsupported");
    assert_contains(ran.out, "@gone has lost its definition");
    const Ran layouts =
        sandbox_run(box, "echo 'target datalayout = \"E\"' | cat - a.ll | peepverify a.ll -");
    assert_status(layouts, 2);
    assert_contains(layouts.err, "its data layout is not that of a.ll");
}

static void ill_formed_functions_get_no_verdict(void **state)
{
    static const char *const texts[] = {
        FUNCTION("src", "%r = add i8 %x, 1") "define i8 @tgt(i16 %x) {\n  ret i8 0\n}\n",
        PAIR("", "%r = add i8 %r, 1", "%r = add i8 %x, 1"),
        PAIR("", "%r = add i16 %x, 1", "%r = add i8 %x, 1"),
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const Ran ran = check(*state, "--json", texts[i], 2);
        assert_string_equal(ran.out, "");
        assert_contains(ran.err, i ? "in.ll:2:" : "in.ll:5:1: error: the signature of @tgt");
    }
}

static void options_choose_the_model_of_inputs(void **state)
{
    check(*state, "", WRONG_FOR_UNDEF(""), 1);
    check(*state, "--disable-undef-input", WRONG_FOR_UNDEF(""), 0);
    const char *needs_no_poison = PAIR("", "%r = add i8 0, 0", "%r = and i8 %x, 0");
    check(*state, "", needs_no_poison, 1);
    check(*state, "--disable-poison-input", needs_no_poison, 0);
    const char *reads_twice =
        PAIR("", "%r = urem i8 7, %x", "%q = udiv i8 7, %x\n%p = mul i8 %q, %x\n%r = sub i8 7, %p");
    check(*state, "--partial-undef=false", reads_twice, 0);
    assert_contains(check(*state, "", reads_twice, 1).out, "holds with --partial-undef=false");
    assert_lacks(check(*state, "", WRONG_FOR_UNDEF(""), 1).out, "--partial-undef");
#define FREEZES(name, attribute) \
    "define i8 @" name "(i8 " attribute " %x) {\n%r = freeze i8 %x\nret i8 %r\n}\n"
    const char *gains_returned = FREEZES("src", "") FREEZES("tgt", "returned");
    check(*state, "--disable-undef-input", gains_returned, 1);
    check(*state, "--disable-undef-input --disable-poison-input", gains_returned, 0);
}

static void a_bound_passes_only_if_asked_for(void **state)
{
#define COUNTING                                                          \
    "br label %l\nl:\n%r = phi i8 [0, %0], [%n, %l]\n%n = add i8 %r, 1\n" \
    "%c = icmp eq i8 %r, %x\nbr i1 %c, label %e, label %l\ne:"
    const char *text = PAIR("", COUNTING, "%r = add i8 %x, 0");
    assert_string_equal(verdicts(*state, check(*state, "--json", text, 3)), "src=bounded");
    assert_string_equal(verdicts(*state, check(*state, "--json --unroll 3", text, 0)),
                        "src=bounded");
}

static void limits_cost_one_pair(void **state)
{
    const char *text = RIGHT("_a") ENDLESS("_b") RIGHT("_c");
    const Ran slow = check(*state, "--json -j1 --timeout 1", text, 3);
    assert_string_equal(verdicts(*state, slow), "a=proved b=unknown c=proved");
    assert_contains(slow.out, "timeout");
}

/* Field 14 of a process's stat counts its ticks, and shows that the worker is at its first job. */
static void a_crashed_worker_costs_one_pair(void **state)
{
    sandbox_write(*state, "in.ll", ENDLESS("_a") RIGHT("_b"));
    const Ran ran = sandbox_run(
        *state, "ulimit -c 0; peepverify --json -j1 --timeout 30 in.ll & "
                "worker() { tr -d ' ' </proc/$!/task/$!/children; }; "
                "until [ \"$(worker)\" ] && [ $(cut -d' ' -f14 /proc/$(worker)/stat) -gt 5 ]; "
                "do sleep 0.02; done; kill -SEGV $(worker); wait $!");
    assert_contains(ran.out, "the verifier crashed");
    assert_status(ran, 3);
    assert_string_equal(verdicts(*state, ran), "a=unknown b=proved");
}

static void z3_can_be_asked_alone(void **state)
{
    assert_contains(check(*state, "--json --z3-only --dump-smt q", RIGHT(""), 0).out, "z3-");
    assert_contains(sandbox_run(*state, "cat q/*.smt2").out, "(check-sat)");
    assert_contains(check(*state, "--z3-only --dump-smt /proc", RIGHT(""), 3).out,
                    "could not write");
}

static void files_as_people_save_them_read_alike(void **state)
{
    static const char *const edits[] = {"sed 's/$/\\r/'", "sed '1s/^/\\xef\\xbb\\xbf/'",
                                        "tr ' ' '\\t'",   "sed G",
                                        "tr '\\n' '\\r'", "head -c -1"};
    static const char *const files[][3] = {
        {"ll", "LL", RIGHT("_a") WRONG("_b")},
        {"rules", "RULES",
         "for op in xor sub\na: (op x x) => 0\n\nb: (sdiv x C) => x\n  if C != 0\n"},
        {"opt", "OPT",
         "Name: a\n%r = xor i8 %x, 0\n  =>\n%r = %x\n\nName: b\n%r = or i8 %x, 1\n  =>\n%r = "
         "%x\n"}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        sandbox_write(*state, "clean", files[i][2]);
        for (size_t j = 0; j < COUNT_OF(edits); j++) {
            const char *extension = files[i][j % 2];
            const Ran ran = sandbox_run(*state, "%s <clean >in.%s; peepverify --json in.%s",
                                        edits[j], extension, extension);
            assert_string_equal(verdicts(*state, ran), "a=proved b=refuted");
        }
    }
}

static void mistakes_are_named(void **state)
{
    static const char *const mistakes[][2] = {
        {"", "no input file"},
        {"absent.ll", "absent.ll: error: cannot read: No such file"},
        {"-x ll .", "Is a directory"},
        {"in.txt", "unknown language 'txt'"},
        {"in.ll in.ll in.ll", "one or two input files"},
        {"--timeout soon in.ll", "--timeout expects a number of seconds"},
        {"--timeout -1 in.ll", "--timeout expects a number of seconds"},
        {"-j 0 in.ll", "-j expects a number from 1 to"},
        {"in.ll --cache", "--cache needs a value"},
        {"--frobnicate in.ll", "unknown option '--frobnicate'"},
        {"--disable in.ll", "unknown option '--disable'"},
        {"--root-only in.ll", "rules only"},
        {"a.o", "an object file is not IR"},
        {"-x ll /bin/sh", "sh:1:1: error: an object file is not IR"},
        {"wide.ll", "wide.ll:1:1: error: the file is in UTF-16"},
        {"pasted.ll", "pasted.ll:2:1: error: expected an instruction, found the byte 0xc2; here is "
                      "a no-break space"},
        {"- </dev/zero", "the stream is past the limit of 256 MiB"},
        {"--passes '' in.ll", "--passes expects a pipeline"},
        {"--each-pass in.ll", "need --passes or --lit"},
        {"--passes O2 --opt absent in.ll", "cannot run absent"},
        {"--summary in.ll", "in.ll:1:1: error: expected a result"},
        {"--builtin in.ll", "expected rules"},
        {"in.ll -o absent/out", "absent/out: error: cannot write"},
        {"in.ll --report absent/out", "absent/out: error: cannot write"},
        {"in.ll --dump-smt in.ll", "Not a directory"},
        {"in.ll >/dev/full", "<stdout>: error: cannot write"},
    };
    sandbox_write(*state, "in.ll", RIGHT(""));
    sandbox_write(*state, "pasted.ll", "define void @f() {\n\xc2\xa0 ret void\n}\n");
    assert_status(sandbox_run(*state, "iconv -t UTF-16BE in.ll >wide.ll"), 0);
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        const Ran ran = sandbox_run(*state, "peepverify %s", mistakes[i][0]);
        assert_status(ran, 2);
        assert_contains(ran.err, mistakes[i][1]);
    }
}

static void an_installed_llvm_runs_passes_and_reads_bitcode(void **state)
{
    Sandbox *box = *state;
    require_program(box, "opt-22");
    const Ran ran = check(box, "--passes instcombine", FUNCTION("f", "%r = mul i8 %x, 4"), 0);
    assert_contains(ran.out, "shl i8 %x, 2");
    assert_contains(check(box, "--passes nonsense", RIGHT(""), 2).err, "unknown pass name");
    sandbox_write(box, "in.ll", WRONG(""));
    assert_status(sandbox_run(box, "llvm-as-22 in.ll && peepverify in.bc"), 1);
    const Ran bare = sandbox_run(box, "tool=$(command -v peepverify); PATH=/absent $tool in.bc");
    assert_status(bare, 2);
    assert_contains(bare.err, "in.bc: error: reading bitcode needs LLVM's llvm-dis");
}

static void calls_are_looked_into(void **state)
{
    Sandbox *box = *state;
    const Ran ran = sandbox_run(box, "peepverify --json $ROOT/corpus/inlining.ll");
    assert_status(ran, 1);
    char *rest = (char *)verdicts(box, ran);
    for (const char *result; (result = strsep(&rest, " "));) {
        const char *verdict = strchr(result, '=') + 1;
        if (str_starts(str_of(result), STR("open")) ? strcmp(verdict, "proved") == 0
                                                    : !str_starts(str_of(result), str_of(verdict)))
            fail_msg("%s", result);
    }
}

static void pairs_carry_over_to_other_widths(void **state)
{
    static const struct {
        const char *pair, *says;
        int status;
    } cases[] = {
        {PAIR("", "%c = icmp slt i8 %x, 0\n%r = sext i1 %c to i8", "%r = ashr i8 %x, 7"),
         "Holds at: 2-64, 128\n", 0},
        {PAIR("", "%r = urem i8 %x, 8", "%r = and i8 %x, 7"),
         "Holds at: 5-64, 128\nnote: it does not carry over to 1-4: a constant does not fit", 0},
        {PAIR("", "%s = shl i8 %x, 4\n%r = lshr i8 %s, 4", "%r = and i8 %x, 15"), "Holds at: 8\n",
         0},
        {PAIR("", "%n = and i8 %x, 7\n%r = shl i8 1, %n",
              "%r = call i8 @llvm.fshl.i8(i8 1, i8 1, i8 %x)"),
         "Fails at: i3\nHolds at: 2, 4, 8, 16, 32, 64, 128\n", 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(check(*state, "--all-widths", cases[i].pair, cases[i].status).out,
                        cases[i].says);
}

static void a_source_that_is_always_ub_is_always_told(void **state)
{
    const char *pair = PAIR("", "%r = udiv i8 %x, 0", "%r = add i8 %x, 1");
    assert_contains(check(*state, "--quiet", pair, 0).out,
                    "src: WARNING: Source function is always UB");
    assert_contains(check(*state, "--json", pair, 0).out,
                    "\"warning\": \"Source function is always UB");
}

static void control_characters_are_disarmed(void **state)
{
    sandbox_write(*state, "in.ll",
                  "define i8 @\"\033[2J\xc2\x9b\"(i8 %x) {\n%r = mul i8 %x, 2\nret i8 %r\n}\n");
    const Ran ran =
        sandbox_run(*state, "peepopt --explain in.ll -o out.ll 2>&1; peepverify in.ll out.ll; "
                            "peepverify \"$(printf '\\033.ll')\" 2>&1");
    assert_contains(ran.out, "\\1B[2J\\C2\\9B");
    assert_lacks(ran.out, "\033");
}

static void a_rule_is_told_what_is_wrong_in_its_own_words(void **state)
{
    sandbox_write(
        *state, "my.rules",
        "bad: (sdiv x C) => (lshr x D)\n  let D = log2(C)\n  if is_pow2(C) && known_nonzero(x)\n"
        "narrow: (add x x) => (shl x 1)\n"
        "swap: (add x y) => (add y x)\n");
    const Ran ran = sandbox_run(*state, "peepverify my.rules");
    assert_contains(ran.out, "bad: refuted at x: i8, C: i8");
    assert_contains(ran.out, "\ni8 (lshr x D) = ");
    assert_lacks(ran.out, "%");
    assert_lacks(ran.out, "is_poison");
    assert_contains(ran.out, "narrow: refuted at x: i1");
    assert_contains(ran.out, "swap: sound, but refused: the result is no smaller");
    assert_lacks(ran.out, "unknown");
}

static void rules_are_gated(void **state)
{
    Sandbox *box = *state;
    sandbox_write(box, "my.rules", "good: (xor x x) => 0\nbad: (udiv x x) => 0\n");
    const Ran ran = sandbox_run(box, "peepverify my.rules");
    assert_status(ran, 1);
    assert_contains(ran.out, "good: proved at 1-");
    assert_contains(ran.out, "my.rules:2: bad: refuted at ");
    assert_contains(ran.out, "2 rules: 1 proved, 1 refuted");
    const Ran wide = sandbox_run(box, "peepverify --all-widths --func good my.rules "
                                      "--emit-pairs pairs.ll && peepverify --quiet pairs.ll");
    assert_status(wide, 0);
    assert_contains(wide.out, "good: proved at 1-64, 128");
    assert_contains(sandbox_read(box, "pairs.ll"), "xor i37 ");
}

static void only_a_terminal_gets_colour_and_progress(void **state)
{
    Sandbox *box = *state;
    require_program(box, "script");
    const Ran piped = check(box, "--timeout 0.4", ENDLESS("_a") RIGHT("_b"), 3);
    assert_lacks(piped.out, "\033");
    assert_string_equal(piped.err, "");
    const char *on_terminal = "TERM=xterm script -qc 'peepverify --timeout 0.4 in.ll' /dev/null";
    const Ran coloured = sandbox_run(box, "NO_COLOR= %s", on_terminal);
    assert_contains(coloured.out, "\033[1;32mTransformation seems to be correct!");
    assert_contains(coloured.out, "] 1/2 pairs");
    assert_lacks(sandbox_run(box, "NO_COLOR=1 %s", on_terminal).out, "\033[1;");
}

static void help_and_version_need_no_file(void **state)
{
    assert_contains(sandbox_run(*state, "peepverify --help").out, "Examples:");
    assert_contains(sandbox_run(*state, "peepverify --version").out, PEEP_VERSION " (Z3 ");
}

static void z3_confirms_rules(void **state)
{
    sandbox_write(*state, "in.rules", "r: (sub (add x y) y) => x\n");
    const Ran ran = sandbox_run(*state, "peepverify --confirm in.rules");
    assert_status(ran, 0);
    assert_contains(ran.out, "; confirmed at 1-5, 7-8, 16");
    assert_contains(ran.out, "1 confirmed by Z3 alone");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(pairs_are_named_and_kept_in_order),
        SANDBOXED(the_worst_result_gives_the_status),
        SANDBOXED(two_files_pair_by_name),
        SANDBOXED(ill_formed_functions_get_no_verdict),
        SANDBOXED(options_choose_the_model_of_inputs),
        SANDBOXED(a_bound_passes_only_if_asked_for),
        SANDBOXED(limits_cost_one_pair),
        SANDBOXED(a_crashed_worker_costs_one_pair),
        SANDBOXED(z3_can_be_asked_alone),
        SANDBOXED(files_as_people_save_them_read_alike),
        SANDBOXED(mistakes_are_named),
        SANDBOXED(an_installed_llvm_runs_passes_and_reads_bitcode),
        SANDBOXED(calls_are_looked_into),
        SANDBOXED(pairs_carry_over_to_other_widths),
        SANDBOXED(a_source_that_is_always_ub_is_always_told),
        SANDBOXED(control_characters_are_disarmed),
        SANDBOXED(a_rule_is_told_what_is_wrong_in_its_own_words),
        SANDBOXED(rules_are_gated),
        SANDBOXED(only_a_terminal_gets_colour_and_progress),
        SANDBOXED(help_and_version_need_no_file),
        SANDBOXED(z3_confirms_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
