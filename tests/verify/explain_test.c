/* What an outcome says beyond its verdict, and the options that bear on it. */
#include "tests/harness.h"
#include "tests/parse.h"
#include "verify/verify.h"

/* The outcome's texts end in a NUL, and live in the sandbox. */
static Outcome verify_text(void **state, const char *text, VerifyOptions options)
{
    Sandbox *box = *state;
    Context context = {0};
    const Pair pair = parse_pair(&context, text);
    Verifier *verifier = verifier_new();
    options.explain = true;
    Outcome outcome = verify_pair(verifier, &box->arena, &pair, &options);
    outcome.reason = str_copy(&box->arena, outcome.reason);
    outcome.example = str_copy(&box->arena, outcome.example);
    verifier_free(verifier);
    arena_release(&context.arena);
    return outcome;
}

static void an_example_is_small_and_shows_both_runs(void **state)
{
    const Outcome outcome =
        verify_text(state,
                    "define i64 @src(i64 %x, <2 x i8> %v) {\n%r = sdiv i64 %x, 2\nret i64 %r\n}\n"
                    "define i64 @tgt(i64 %x, <2 x i8> %v) {\n%s = ashr i64 %x, 1\nret i64 %s\n}\n",
                    (VerifyOptions){0});
    assert_int_equal(outcome.fault, FAULT_VALUE);
    assert_string_equal(outcome.example.ptr,
                        "Example:\n"
                        "i64 %x = #xffffffffffffffff (18446744073709551615, -1)\n"
                        "<2 x i8> %v = < #x00 (0), #x00 (0) >\n"
                        "\nSource:\n"
                        "i64 %r = #x0000000000000000 (0)\n"
                        "\nTarget:\n"
                        "i64 %s = #xffffffffffffffff (18446744073709551615, -1)\n"
                        "Source value: #x0000000000000000 (0)\n"
                        "Target value: #xffffffffffffffff (18446744073709551615, -1)\n");
}

static void ub_is_reported_before_a_wrong_value(void **state)
{
    const Outcome outcome =
        verify_text(state,
                    "define i32 @src(i32 noundef %x) {\nret i32 0\n}\n"
                    "define i32 @tgt(i32 noundef %x) {\n%d = sub i32 %x, 123456\n"
                    "%r = udiv i32 -1, %d\nret i32 %r\n}\n",
                    (VerifyOptions){0});
    assert_int_equal(outcome.fault, FAULT_UB);
    assert_contains(outcome.example.ptr, "i32 %x = #x0001e240 (123456)\n");
    assert_contains(outcome.example.ptr, "i32 %r = UB triggered!\n");
}

static void undef_is_named_where_it_is_needed(void **state)
{
    const Outcome outcome =
        verify_text(state,
                    "define i4 @src(i4 %x) {\n%r = shl i4 %x, 1\nret i4 %r\n}\n"
                    "define i4 @tgt(i4 %x) {\n%r = add i4 %x, %x\nret i4 %r\n}\n",
                    (VerifyOptions){0});
    assert_contains(outcome.example.ptr, "i4 %x = undef\n");
    assert_contains(outcome.example.ptr, "[based on undef]");
    assert_lacks(outcome.example.ptr, "NOTE");
}

static void an_example_that_cannot_be_replayed_says_so(void **state)
{
    const Outcome outcome =
        verify_text(state,
                    "define i64 @src() {\n%r = shl i64 undef, 1\nret i64 %r\n}\n"
                    "define i64 @tgt() {\nret i64 1\n}\n",
                    (VerifyOptions){0});
    assert_int_equal(outcome.verdict, VERDICT_REFUTED);
    assert_contains(outcome.example.ptr, "NOTE: The example was not replayed");
}

static void a_mismatch_in_memory_names_its_byte(void **state)
{
    const Outcome outcome =
        verify_text(state,
                    "@g = global i16 0\n"
                    "define void @src() {\nstore i16 258, ptr @g\nret void\n}\n"
                    "define void @tgt() {\nstore i16 770, ptr @g\nret void\n}\n",
                    (VerifyOptions){0});
    assert_int_equal(outcome.fault, FAULT_MEMORY);
    assert_contains(outcome.example.ptr, "Mismatch in pointer(@g, offset=1, size=2)");
    assert_contains(outcome.example.ptr, "Source value: #x01 (1)\nTarget value: #x03 (3)\n");
    assert_lacks(outcome.example.ptr, "NOTE");
}

static void an_unknown_gives_advice(void **state)
{
    const Outcome outcome = verify_text(
        state,
        "define i64 @src(i64 noundef %x, i64 noundef %y) {\n%q = udiv i64 %x, %y\n"
        "%m = mul i64 %q, %y\n%r = sub i64 %x, %m\nret i64 %r\n}\n"
        "define i64 @tgt(i64 noundef %x, i64 noundef %y) {\n%r = urem i64 %x, %y\nret i64 %r\n}\n",
        (VerifyOptions){.budget = 1000, .z3_only = true});
    assert_int_equal(outcome.verdict, VERDICT_UNKNOWN);
    assert_contains(outcome.reason.ptr, "it stayed open that the values are equal");
    assert_contains(outcome.reason.ptr, "try a constant multiplier or divisor");
    assert_contains(outcome.reason.ptr, "with i8 for i64 it holds, which is no proof");
}

static void the_loop_bound_is_the_one_asked_for(void **state)
{
    static const char wrong_at_twenty[] =
        "define i8 @src(i8 noundef %n) {\nentry:\nbr label %loop\nloop:\n"
        "%i = phi i8 [0, %entry], [%j, %loop]\n%j = add i8 %i, 1\n%more = icmp ult i8 %i, %n\n"
        "br i1 %more, label %loop, label %done\ndone:\nret i8 %i\n}\n"
        "define i8 @tgt(i8 noundef %n) {\n%r = call i8 @llvm.umin.i8(i8 %n, i8 19)\nret i8 %r\n}\n";
    const Outcome usual = verify_text(state, wrong_at_twenty, (VerifyOptions){0});
    assert_int_equal(usual.verdict, VERDICT_REFUTED);
    assert_int_equal(
        verify_text(state, wrong_at_twenty, (VerifyOptions){.before_unroll = 19}).verdict,
        VERDICT_BOUNDED);
    assert_int_equal(
        verify_text(state, wrong_at_twenty, (VerifyOptions){.before_unroll = 20}).verdict,
        VERDICT_REFUTED);
}

static void a_source_that_is_always_ub_is_noticed(void **state)
{
    const Outcome outcome =
        verify_text(state,
                    "define i8 @src(i8 %x) {\n%r = udiv i8 %x, 0\nret i8 %r\n}\n"
                    "define i8 @tgt(i8 %x) {\nret i8 7\n}\n",
                    (VerifyOptions){.detect_ub = true});
    assert_int_equal(outcome.verdict, VERDICT_PROVED);
    assert_true(outcome.always_ub);
}

/* Each line doubles the reads of x. */
static void undef_does_not_multiply_the_encoding(void **state)
{
    Buf text = {0};
    for (unsigned side = 0; side < 2; side++) {
        buf_printf(&text, "define i32 @%s(i32 %%v0) {\n", side ? "tgt" : "src");
        for (unsigned i = 0; i < 40; i++)
            buf_printf(&text, "%%v%u = add %s i32 %%v%u, %%v%u\n", i + 1, side ? "" : "nuw", i, i);
        buf_text(&text, "ret i32 %v40\n}\n");
    }
    const Outcome outcome = verify_text(state, buf_view(&text).ptr, (VerifyOptions){0});
    buf_release(&text);
    assert_int_equal(outcome.verdict, VERDICT_PROVED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(an_example_is_small_and_shows_both_runs),
        SANDBOXED(ub_is_reported_before_a_wrong_value),
        SANDBOXED(undef_is_named_where_it_is_needed),
        SANDBOXED(an_example_that_cannot_be_replayed_says_so),
        SANDBOXED(a_mismatch_in_memory_names_its_byte),
        SANDBOXED(an_unknown_gives_advice),
        SANDBOXED(the_loop_bound_is_the_one_asked_for),
        SANDBOXED(a_source_that_is_always_ub_is_noticed),
        SANDBOXED(undef_does_not_multiply_the_encoding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
