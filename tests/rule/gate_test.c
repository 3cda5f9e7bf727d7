/* That the gate can fail, in each of the ways that it should; its advice; and that the optimizer
 * trusts a rule only at types at which the gate has proved it. */
#include "combine/optimize.h"
#include "learn/advice.h"
#include "rule/gate/gate.h"
#include "tests/harness.h"
#include "tests/parse.h"
#include "tests/rules.h"
#include "tools/peepverify/confirm.h"

enum { MAX_WIDTH = 66 };

typedef struct {
    Arena arena;
    Verifier *verifier;
    bool proved[MAX_WIDTH + 1]
               [MAX_WIDTH + 1]; /* by the widths of the first argument and the result */
    bool advises;
} Bench;

static Outcome verify_and_record(void *state, Arena *arena, const Pair *pair, bool is_probe)
{
    Bench *bench = state;
    const Outcome outcome =
        verify_pair(bench->verifier, arena, pair, &(VerifyOptions){.budget = VERIFY_USUAL_BUDGET});
    const Function *before = pair->before;
    const unsigned from = before->args.len ? before->args.items[0]->type->width : 0,
                   to = before->result->width;
    if (!is_probe && outcome.verdict == VERDICT_PROVED && from <= MAX_WIDTH && to <= MAX_WIDTH)
        bench->proved[from][to] = true;
    return outcome;
}

static GateResult prove(Bench *bench, const char *text, GateOptions options)
{
    RuleSet *set = rules_of(&bench->arena, text);
    memset(bench->proved, 0, sizeof bench->proved);
    options.verify = verify_and_record;
    options.state = bench;
    GateResult result = gate_prove(&bench->arena, rules_at(set, 0), &options);
    if (bench->advises)
        result.advice = advice_for(&bench->arena, rules_at(set, 0), &options, &result);
    rules_free(set);
    return result;
}

static void expect(Bench *bench, Verdict verdict, const char *text)
{
    const GateResult result = prove(bench, text, (GateOptions){0});
    if (result.outcome.verdict != verdict)
        fail_msg("%s\nis %s: %.*s\n%.*s", text, verdict_name(result.outcome.verdict),
                 STR_ARG(result.outcome.reason), STR_ARG(result.listing));
}

/* A rule that holds, and a near miss. */
static void expect_both(Bench *bench, const char *right, const char *wrong)
{
    expect(bench, VERDICT_PROVED, right);
    expect(bench, VERDICT_REFUTED, wrong);
}

static void test_flags(void **state)
{
    expect_both(*state,
                "r: (mul:m x C) => (shl x {log2(C)}) if is_pow2(C) keep nsw from m if C != SMIN",
                "r: (mul:m x C) => (shl x {log2(C)}) if is_pow2(C) keep nsw from m");
    expect_both(*state, "r: (sub:a x (sub:b 0 y)) => (add x y) keep nsw from a b",
                "r: (sub:a x (sub:b 0 y)) => (add x y) keep nsw if a.nsw || b.nsw");
    expect_both(*state,
                "r: (getelementptr:a (getelementptr:b p i:i64) j:i64) => (getelementptr p (add i "
                "j)) keep nuw from a b tie \"one address\"",
                "r: (getelementptr:a (getelementptr:b p i:i64) j:i64) => (getelementptr p (add i "
                "j)) keep inbounds from a");
    expect_both(*state, "r: (getelementptr p (shl i:i64 2)) => (getelementptr p i 4)",
                "r: (getelementptr p (shl i 2)) => (getelementptr p i 4)");
    expect_both(*state, "r: (shufflevector (shufflevector x _ 2 0 1) _ 1 2 0) => x",
                "r: (shufflevector (shufflevector x _ 2 0 1) _ 2 0 1) => x");
    /* The reused add may have nsw, though the pattern does not ask for it. */
    expect_both(*state, "r: (select (icmp eq x SMAX) SMIN (add x 1)) => (add x 1)",
                "r: (select (icmp eq x SMAX) SMIN (add:a x 1)) => a");
}

static void test_a_reused_choice_is_not_the_rules_to_make(void **state)
{
    expect_both(*state, "r: (not (freeze poison:i8)) => 0", "r: (not (freeze:f poison:i8)) => f");
    expect_both(*state, "r: (fadd (fadd:a x 0.0) 0.0) => a if !a.nsz",
                "r: (fadd (fadd:a x 0.0) 0.0) => a");
}

static void test_widths_predicates_and_alternatives(void **state)
{
    expect_both(*state, "r: (add x x) => (shl x 1) if width(x) > 1", "r: (add x x) => (shl x 1)");
    expect_both(*state, "r: (rotl x (and n {WIDTH - 1})) => (rotl x n) if is_pow2(width(x))",
                "r: (rotl x (and n {WIDTH - 1})) => (rotl x n)");
    expect_both(*state, "r: (icmp p (not x) (not y)) => (icmp {swapped(p)} x y)",
                "r: (icmp p (not x) (not y)) => (icmp p x y)");
    expect_both(*state, "r: (select (and_like a b) a false) => (logical_and a b) if not_undef(a)",
                "r: (zext (and_like a b)) => (zext (and a b))");
}

static void test_undef(void **state)
{
    expect_both(*state, "r: (mul x 2) => (add x x) if not_undef(x)", "r: (mul x 2) => (add x x)");
    expect(*state, VERDICT_REFUTED, "r: (add (and x 0) (shl x 1)) => (add x x)");
}

static void test_facts_leave_poison_and_undef(void **state)
{
    expect_both(*state,
                "r: (select c x 0) => (and (zext c) x) if known_zero(x, -2) && not_poison(x) grows "
                "\"test\"",
                "r: (select c x 0) => (and (zext c) x) if known_zero(x, -2) grows \"test\"");
    /* Each read of x may be another power of two. */
    expect(*state, VERDICT_REFUTED, "r: (mul x:i8 2) => (add x x) if known_pow2(x)");
    expect(*state, VERDICT_REFUTED, "r: (mul x:i8 2) => (add x x) if known_sign_bits(x, 8)");
    expect_both(*state, "r: (select a b false) => (and a b) if poison_implies(b, a) tie \"test\"",
                "r: (select a b false) => (and a b) if poison_implies(a, b) tie \"test\"");
}

static void test_a_fact_that_fails_leaves_its_alternative(void **state)
{
#define PLAIN_AND(condition) "r: (select a b false) => (and a b) tie \"test\" if " condition
    expect_both(*state, PLAIN_AND("not_poison(b) || poison_implies(b, a)"),
                PLAIN_AND("not_poison(b) || known_nonzero(b)"));
    expect_both(*state, PLAIN_AND("poison_implies(b, a) || not_poison(b)"),
                PLAIN_AND("poison_implies(b, a) || not_undef(b)"));
}

/* One member may be poison without the other. */
static void test_nothing_is_assumed_of_a_pair(void **state)
{
    expect(*state, VERDICT_REFUTED,
           "r: (and (result_of o) 0) => (and (zext_or_trunc (overflow_of o)) 0) if not_undef(o)"
           " grows \"test\"");
}

static void test_partial_constants(void **state)
{
    expect_both(*state, "r: (and x C) => x if C == -1",
                "r: (and x C) => x if C == 0 || -1 / C == 1 && C == -1");
    expect_both(*state, "r: (and (and x 0) C) => {C - C}", "r: (and (and x 0) C) => {0 / C}");
}

static void test_other_types(void **state)
{
    expect_both(*state, "r: (fadd x -0.0) => x", "r: (fadd x 0.0) => x");
    expect_both(*state, "r: (overflow_of (usub.with.overflow x y)) => (icmp ult x y)",
                "r: (overflow_of (ssub.with.overflow x y)) => (icmp slt x y)");
    expect_both(*state, "r: (vector.reduce.or (not v)) => (not (vector.reduce.and v)) tie \"test\"",
                "r: (vector.reduce.or (not v)) => (not (vector.reduce.or v)) tie \"test\"");
}

static void expect_refusal(Bench *bench, const char *text, const char *reason)
{
    const GateResult result = prove(bench, text, (GateOptions){0});
    assert_int_equal(result.outcome.verdict, VERDICT_UNKNOWN);
    assert_contains(result.outcome.reason.ptr, reason);
}

static void test_rules_must_fire_and_make_progress(void **state)
{
    expect_refusal(*state, "r: (add x C) => x if C == 1 && C == 0", "never fire");
    expect_refusal(*state, "r: (shl x WIDTH) => x", "never fire");
    expect_refusal(*state, "r: (add x:i4 200) => x", "never fire");
    expect_refusal(*state,
                   "for deep in x (zext (zext (zext (zext (zext (zext (zext (zext x))))))))\n"
                   "r: (and deep 0) => 0",
                   "too many types");
    expect_refusal(*state, "r: (sub x C) => (add x {-C})", "'tie'");
    expect_refusal(*state, "r: (neg x) => (add (not x) 1) tie \"test\"", "'grows'");
}

static void test_widths_are_reported(void **state)
{
    const char *rule = "r: (xor (xor x y) y) => x";
    assert_string_equal(prove(*state, rule, (GateOptions){0}).widths.ptr, "1-5, 7-8, 16, 32, 64");
    assert_string_equal(prove(*state, rule, (GateOptions){.all_widths = true}).widths.ptr,
                        "1-64, 128");
    const GateResult bounded =
        prove(*state, "r: (xor (xor x y) y) => x widths 2-4, 24", (GateOptions){0});
    assert_true(bounded.outcome.verdict == VERDICT_BOUNDED && bounded.bound_declared);
    assert_string_equal(bounded.widths.ptr, "2-4, 24");
    rule = "r: (xor (xor x y) y) => x widths 1-64";
    assert_int_equal(prove(*state, rule, (GateOptions){0}).outcome.verdict, VERDICT_PROVED);
    assert_true(prove(*state, rule, (GateOptions){.all_widths = true}).bound_declared);
}

static void test_alive(void **state)
{
    expect_both(*state, "Pre: MaskedValueIsZero(%x, C)\n%r = add %x, C\n=>\n%r = or %x, C",
                "%r = add %x, C\n=>\n%r = or %x, C");
    /* An instruction has any fact when it is poison. */
    expect_both(*state,
                "Pre: isPowerOf2(%a)\n%a = add i4 %x, %y\n%z = icmp ne %a, 0\n%r = select %c, %z, "
                "false\n=>\n%r = %c",
                "Pre: isPowerOf2(%a)\n%a = add i4 %x, %y\n%r = select %c, %a, 0\n=>\n%s = sext "
                "%c\n%r = and %s, %a");
    expect_both(*state, "Pre: C < 0\n%r = icmp ult i8 C, 128\n=>\n%r = false",
                "Pre: C u< 200\n%r = icmp ult i8 C, 128\n=>\n%r = false");
    expect_both(*state, "%r = reduce_add <2 x i4> <i4 3, i4 4>\n=>\n%r = 7",
                "%r = reduce_add <2 x i4> <i4 3, i4 4>\n=>\n%r = poison");
    expect_both(*state, "%r = smul_fix_sat i8 127, i8 32, i32 4\n=>\n%r = 127",
                "%r = umul_fix_sat i8 127, i8 32, i32 4\n=>\n%r = 127");
    expect_both(*state, "%r = call i8 @f(i8 poison)\n=>\n%r = call i8 @f(i8 1)",
                "%r = call i8 @f(i8 1)\n=>\n%r = call i8 @f(i8 2)");
    expect_both(
        *state, "%z = zext %x\n%r = trunc %z\n=>\n%r = %x",
        "Pre: width(%x) == 21 && width(%z) == 47\n%z = zext %x\n%r = trunc %z\n=>\n%r = and %x, 0");
    expect(*state, VERDICT_BOUNDED, "%z = zext %x\n%r = zext %z\n=>\n%r = zext %x");
    const char *other_value = "%a = add i8 %x, 1\n%r = and %a, 0\n=>\n%a = %x\n%r = 0";
    expect(*state, VERDICT_REFUTED, other_value);
    assert_int_equal(prove(*state, other_value, (GateOptions){.root_only = true}).outcome.verdict,
                     VERDICT_PROVED);
}

static void test_advice(void **state)
{
    const GateOptions options = {0};
    ((Bench *)*state)->advises = true;
    const char *advice =
        prove(*state,
              "r: (udiv exact x C) => (lshr x {log2(C)})\n  if is_pow2(C) && C != 3\n  widths 1-8",
              options)
            .advice.ptr;
    assert_string_equal(advice, "in:1:5: note: the proof does not need exact on this udiv\n"
                                "in:1:25: note: this lshr could always have exact\n"
                                "in:2:22: note: the proof does not need this condition\n");
    advice = prove(*state, "r: (sub x (neg y)) => (add x y)", options).advice.ptr;
    assert_contains(advice, "could keep nsw where");
    advice =
        prove(*state, "r: (mul nuw nsw x C) => (shl nuw nsw x {log2(C)}) if is_pow2(C)", options)
            .advice.ptr;
    assert_string_equal(advice, "in:1:26: note: the rule holds without nsw on this shl\n");
    advice = prove(*state, "r: (mul:m x -1) => (neg x) keep nuw nsw from m", options).advice.ptr;
    assert_string_equal(advice, "in:1:21: note: the rule holds if this sub does not keep nuw\n");
    ((Bench *)*state)->advises = false;
}

static bool note_trust(void *state, const Proposal *proposal)
{
    if (strcmp(proposal->name, "r") == 0)
        *(bool *)state |= proposal->kind == ORIGIN_GATED_RULE;
    return false;
}

/* `body` goes from %x of type iFROM to %r of type iTO. Returns at how many types it is trusted. */
static unsigned count_trusted(Bench *bench, const char *rule, const char *body, bool widens)
{
    prove(bench, rule, (GateOptions){0});
    RuleSet *set = rules_of(&bench->arena, rule);
    Context context = {0};
    unsigned count = 0;
    for (unsigned from = 1; from <= MAX_WIDTH; from++) {
        for (unsigned to = from + widens; to <= (widens ? MAX_WIDTH : from); to++) {
            Buf text = {0};
            buf_printf(&text, "define i%u @f(i%u %%x) {\n", to, from);
            for (const char *at = body; *at; at++)
                *at == 'F' || *at == 'T' ? buf_printf(&text, "i%u", *at == 'F' ? from : to)
                                         : buf_char(&text, *at);
            buf_printf(&text, "\nret i%u %%r\n}", to);
            bool trusted = false;
            optimize_function(
                parse_function(&context, buf_view(&text).ptr),
                &(OptimizeOptions){.rules = set, .accept = note_trust, .state = &trusted});
            buf_release(&text);
            if (trusted && !bench->proved[from][to])
                fail_msg("%s is trusted at i%u and i%u, but not proved", rule, from, to);
            count += trusted;
        }
    }
    arena_release(&context.arena);
    rules_free(set);
    return count;
}

static void test_trust_follows_the_gate(void **state)
{
    assert_int_equal(count_trusted(*state, "r: (or x x) => x", "%r = or F %x, %x", false), 10);
    assert_int_equal(
        count_trusted(*state, "r: (or x x) => x widths 1-4, 24", "%r = or F %x, %x", false), 5);
    assert_int_equal(count_trusted(*state, "r: (zext (or x x)) => (zext x)",
                                   "%o = or F %x, %x\n%r = zext F %o to T", true),
                     16);
    const char *reuses = "r: (select (icmp eq x 0) 0 (ctpop:p x)) => p";
    const char *plain =
        "%z = icmp eq F %x, 0\n%p = call F @llvm.ctpop.F(F %x)\n%r = select i1 %z, F 0, F %p";
    const char *ranged = "%z = icmp eq F %x, 0\n%p = call range(F 1, 0) F @llvm.ctpop.F(F %x)\n%r "
                         "= select i1 %z, F 0, F %p";
    assert_int_equal(count_trusted(*state, reuses, plain, false), 10);
    assert_int_equal(count_trusted(*state, reuses, ranged, false), 0);
    assert_int_equal(count_trusted(*state, "r: (and (freeze x) 0) => 0",
                                   "%f = freeze F %x\n%r = and F %f, 0", false),
                     0);
}

/* As if our own methods had proved these. */
static GateResult confirm(Bench *bench, const char *text)
{
    RuleSet *set = rules_of(&bench->arena, text);
    GateResult result = {.outcome.verdict = VERDICT_PROVED};
    confirm_rule(&bench->arena, rules_at(set, 0),
                 &(GateOptions){.verify = verify_and_record, .state = bench}, &result);
    rules_free(set);
    return result;
}

static void test_a_second_proof_goes_up_by_width_and_may_disagree(void **state)
{
    GateResult result = confirm(*state, "r: (sub x x) => 0\n  widths 2-4");
    assert_int_equal(result.outcome.verdict, VERDICT_PROVED);
    assert_string_equal(result.confirmed.ptr, "2-4");
    result = confirm(*state, "r: (mul x x) => x");
    assert_int_equal(result.outcome.verdict, VERDICT_REFUTED);
    assert_string_equal(result.instance.ptr, "x: i2");
}

int main(void)
{
    static Bench bench;
    bench.verifier = verifier_new();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(test_flags, &bench),
        cmocka_unit_test_prestate(test_a_reused_choice_is_not_the_rules_to_make, &bench),
        cmocka_unit_test_prestate(test_widths_predicates_and_alternatives, &bench),
        cmocka_unit_test_prestate(test_undef, &bench),
        cmocka_unit_test_prestate(test_facts_leave_poison_and_undef, &bench),
        cmocka_unit_test_prestate(test_a_fact_that_fails_leaves_its_alternative, &bench),
        cmocka_unit_test_prestate(test_nothing_is_assumed_of_a_pair, &bench),
        cmocka_unit_test_prestate(test_partial_constants, &bench),
        cmocka_unit_test_prestate(test_other_types, &bench),
        cmocka_unit_test_prestate(test_rules_must_fire_and_make_progress, &bench),
        cmocka_unit_test_prestate(test_widths_are_reported, &bench),
        cmocka_unit_test_prestate(test_alive, &bench),
        cmocka_unit_test_prestate(test_advice, &bench),
        cmocka_unit_test_prestate(test_trust_follows_the_gate, &bench),
        cmocka_unit_test_prestate(test_a_second_proof_goes_up_by_width_and_may_disagree, &bench),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    verifier_free(bench.verifier);
    arena_release(&bench.arena);
    return failures;
}
