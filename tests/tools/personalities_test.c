/* peepverify under the names alive-tv and alive: their options, sentences and exit statuses. */
#include "tests/harness.h"
#include "tests/tools/samples.h"

#define CORRECT "Transformation seems to be correct!"
#define INCORRECT "Transformation doesn't verify!"

typedef struct {
    const char *arguments, *text;
    int status;
    const char *out, *err, *absent; /* parts of the output; NULL for any */
} Expectation;

static void expect_all(Sandbox *box, const char *name, const Expectation *rows, size_t count)
{
    assert_status(sandbox_run(box, "ln -s \"$(command -v peepverify)\" %s", name), 0);
    for (const Expectation *row = rows; row < rows + count; row++) {
        sandbox_write(box, "in", row->text);
        const Ran ran = sandbox_run(box, "./%s %s", name, row->arguments);
        assert_status(ran, row->status);
        assert_contains(ran.out, row->out ? row->out : "");
        assert_contains(ran.err, row->err ? row->err : "");
        if (row->absent)
            assert_lacks(ran.out, row->absent);
    }
}

static void as_alive_tv(void **state)
{
#define ALWAYS_UB PAIR("", "%r = udiv i8 %x, 0", "%r = add i8 %x, 1")
#define DROPS_FLAG PAIR("", "%r = add nsw i8 %x, 1", "%r = add i8 %x, 1")
    static const Expectation rows[] = {
        {"in", RIGHT(""), 0, "\n=>\ndefine i8 @tgt", .absent = "Summary"},
        {"in", WRONG(""), 0, .out = INCORRECT "\n\nERROR: Value mismatch\n"},
        {"in", WRONG(""), 0, .out = "Target value: "},
        {"-quiet in", WRONG(""), 0, INCORRECT, .absent = "ERROR"},
        {"in", RIGHT("1") WRONG("_x"), 0,
         .out = "Summary:\n  1 correct transformations\n  1 incorrect transformations\n"
                "  0 failed-to-prove transformations\n  0 Alive2 errors\n"},
        {"-exit-on-error in", WRONG("1") RIGHT("2"), 0, INCORRECT, .absent = CORRECT},
        {"-quiet in in", RIGHT(""), 0, .out = CORRECT " (syntactically equal)\n"},
        {"in in -always-verify -func tgt", RIGHT(""), 0, "  1 correct", .absent = "syntactically"},
        {"-func other in", RIGHT(""), 0, .out = CORRECT},
        {"-src-fn=tgt -tgt-fn src in", DROPS_FLAG, 0,
         .out = "Target is more poisonous than source"},
        {"-bidirectional in", DROPS_FLAG, 0, .out = "Reverse transformation doesn't verify!"},
        {"-bidirectional in", RIGHT(""), 0, .out = "These functions seem to be equivalent!"},
        {"in", ALWAYS_UB, 0, .out = "WARNING: Source function is always UB."},
        {"in -fail-src-ub", ALWAYS_UB, 0, "ERROR: Source function is always UB", .absent = CORRECT},
        {"in -disable-undef-input=true", WRONG_FOR_UNDEF(""), 0, .out = CORRECT},
        {"-disable-undef-input in --disable-undef-input=false", WRONG_FOR_UNDEF(""), 0,
         .out = INCORRECT},
        {"--smt-to=50000 -o report -smt-to 200 in >/dev/full && cat report", ENDLESS(""), 0,
         .out = "ERROR: Timeout"},
        {"-smt-stats in", WRONG(""), 0, .out = "Decided by "},
        {"in", UNSUPPORTED(""), 1, .out = "ERROR: Could not translate 'src' to Alive IR"},
        {"in", FUNCTION("src", "%r = add i8 %x, 1") "define void @tgt() {\n  ret void\n}\n", 1,
         .out = INCORRECT "\nERROR: program doesn't type check!"},
        {"in /dev/null", RIGHT(""), 0, .out = "  0 correct transformations"},
        {"absent", "", 1, .err = "absent: error: cannot read"},
        {"-tgt-is-asm in", RIGHT(""), 1, .err = "not implemented", .absent = CORRECT},
        {"-disallow-ub-exploitation in", RIGHT(""), 1, .err = "not implemented"},
        {"in", "define oops", 255, .err = "Could not read bitcode from 'in'"},
    };
    expect_all(*state, "alive-tv", rows, COUNT_OF(rows));
}

static void alive_tv_optimizes_a_file_without_pairs(void **state)
{
    static const Expectation row = {"in", FUNCTION("f", "%r = mul i8 %x, 4"), 0,
                                    .out = "shl i8 %x, 2"};
    require_program(*state, "opt-22");
    expect_all(*state, "alive-tv", &row, 1);
}

static void as_alive(void **state)
{
#define DOUBLING "Name: double\n%r = shl i4 %x, 1\n  =>\n%r = add i4 %x, %x\n"
    static const Expectation rows[] = {
        {"in", DOUBLING, 0, "Processing in..\n", "ERROR: Value mismatch for i4 %r\n", CORRECT},
        {"-smt-to:5000 -max-mem:500 -disable-undef-input -root-only in in", DOUBLING, 0,
         .out = CORRECT},
        {"in", "%r = add %x,\n", 253, .err = "Parse error in line: 1:"},
        {"absent", "", 254, .err = "Couldn't read the file"},
        {"-frobnicate in", "", 255, .err = "unknown option"},
    };
    expect_all(*state, "alive", rows, COUNT_OF(rows));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(as_alive_tv),
        SANDBOXED(alive_tv_optimizes_a_file_without_pairs),
        SANDBOXED(as_alive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
