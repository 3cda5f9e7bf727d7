/* What a rule matches and builds, with every rewrite but its own turned down; and that each
 * built-in rule fires on its witnesses, and comes to rest there. */
#include <stdio.h>

#include "combine/builtin.h"
#include "combine/match/witness.h"
#include "combine/optimize.h"
#include "tests/harness.h"
#include "tests/parse.h"
#include "tests/rules.h"

typedef struct {
    const char *name;
    unsigned count;
} Only;

static bool accept_only(void *state, const Proposal *proposal)
{
    Only *only = state;
    const bool accepted = !proposal->flaw && strcmp(proposal->name, only->name) == 0;
    only->count += accepted;
    return accepted;
}

static unsigned times_fired(const RuleSet *set, const Rule *rule, Function *function)
{
    Only only = {rule_name(rule), 0};
    const char *pack = rule_pack(rule);
    optimize_function(function, &(OptimizeOptions){.rules = set,
                                                   .packs = &pack,
                                                   .pack_count = strcmp(pack, "canonical") != 0,
                                                   .accept = accept_only,
                                                   .state = &only});
    return only.count;
}

/* The function is `define TYPE @f(TYPE %x, TYPE %y, i1 %c)`, with `ret %r` after the body.
 * `expected` is part of what it becomes, or NULL if the rule must not fire. */
static void check(const char *rule, const char *type, const char *body, const char *expected)
{
    Context context = {0};
    RuleSet *set = rules_of(&context.arena, rule);
    const Str text = str_format(&context.arena,
                                "define %s @f(%s %%x, %s %%y, i1 %%c) {\n%s\nret %s %%r\n}\n"
                                "declare void @use(i8)",
                                type, type, type, body, type);
    Function *function = parsed_function(parse_module(&context, text.ptr), "f");
    const unsigned count = times_fired(set, rules_at(set, 0), function);
    if (!count != !expected)
        fail_msg("%s\nfired %u times on\n%s", rule, count, body);
    if (expected)
        assert_contains(parsed_text(function), expected);
    rules_free(set);
    arena_release(&context.arena);
}

static void test_commutes_and_backtracks(void **state)
{
    (void)state;
    const char *rule = "r: (sub (add a b) b) => a";
    check(rule, "i8", "%s = add i8 %x, %y\n%r = sub i8 %s, %y", "ret i8 %x");
    check(rule, "i8", "%s = add i8 %x, %y\n%r = sub i8 %s, %x", "ret i8 %y");
    check(rule, "i8", "%s = add i8 %x, %y\n%r = sub i8 %x, %s", NULL);
    rule = "r: (or a (and m n)) => m\n  if known_nonneg(m)";
    check(rule, "i8", "%h = lshr i8 %y, 1\n%a = and i8 %x, %h\n%r = or i8 %a, %x", "ret i8 %h");
    rule = "r: (select (icmp p a b) a b) => (umin a b)\n  if p == ult";
    check(rule, "i8", "%t = icmp ugt i8 %y, %x\n%r = select i1 %t, i8 %x, i8 %y", "umin");
    check(rule, "i8", "%t = icmp ult i8 %y, %x\n%r = select i1 %t, i8 %x, i8 %y", NULL);
}

static void test_flags_are_required_and_kept(void **state)
{
    (void)state;
    const char *rule = "r: (mul:m nuw a C) => (shl a {log2(C)})\n  keep nsw from m if C != SMIN";
    check(rule, "i8", "%r = mul nsw i8 %x, 4", NULL);
    check(rule, "i8", "%r = mul nuw i8 %x, 4", "shl i8 %x, 2");
    check(rule, "i8", "%r = mul nuw nsw i8 %x, 4", "shl nsw i8 %x, 2");
    check(rule, "i8", "%r = mul nuw nsw i8 %x, -128", "shl i8 %x, 7");
    check(rule, "i8", "%r = mul nuw i8 %x, 6", NULL);
    check("r: (mul:m a C) => (shl a 1)\n  keep nsw from m\n  if C == 2", "i8", "%r = mul i8 %x, 6",
          NULL);
}

static void test_literals_must_fit(void **state)
{
    (void)state;
    check("r: (add a 2) => a", "i1", "%r = add i1 %x, 0", NULL);
    check("r: (add a 255) => a", "i8", "%r = add i8 %x, -1", "ret i8 %x");
    check("r: (add a 255) => a", "i16", "%r = add i16 %x, -1", NULL);
    check("r: (add a -1) => a", "i128", "%r = add i128 %x, 18446744073709551615", NULL);
    check("r: (add a 0xffffffffffffffff) => a", "i128", "%r = add i128 %x, 18446744073709551615",
          "ret i128 %x");
    check("r: (or a 0) => {trunc(-1, a)}", "i61", "%r = or i61 %x, 0", "ret i61 -1");
    check("r: (fadd a -0.0) => a", "float", "%r = fadd float %x, -0.0", "ret float %x");
    check("r: (fadd a -0.0) => a", "float", "%r = fadd float %x, 0.0", NULL);
}

static void test_vectors_go_lane_by_lane(void **state)
{
    (void)state;
    const char *type = "<2 x i8>", *rule = "r: (udiv a C) => (lshr a {log2(C)})";
    check(rule, type, "%r = udiv <2 x i8> %x, <i8 2, i8 8>", "<i8 1, i8 3>");
    check(rule, type, "%r = udiv <2 x i8> %x, <i8 2, i8 7>", NULL);
    rule = "r: (lshr a C) => (udiv a {1 << C})\n  grows \"test\"";
    check(rule, type, "%r = lshr <2 x i8> %x, <i8 1, i8 poison>", "splat (i8 2)");
    check(rule, type, "%r = lshr <2 x i8> %x, <i8 1, i8 undef>", NULL);
    /* The xor would stay, with its poison lane, where the select had none. */
    rule = "r: (select c (xor:n a -1) b) => n";
    check(rule, type,
          "%n = xor <2 x i8> %x, <i8 -1, i8 poison>\n%r = select i1 %c, <2 x i8> %n, <2 x i8> %y",
          NULL);
    rule = "r: (select c 1 0) => (zext c)\n  tie \"test\"";
    check(rule, type, "%r = select i1 %c, <2 x i8> splat (i8 1), <2 x i8> zeroinitializer", NULL);
}

static void test_addresses_and_shuffles(void **state)
{
    (void)state;
    const char *gep = "r: (getelementptr:a (getelementptr:b p C1:i64 4) C2:i64) => (getelementptr "
                      "p {4 * C1 + C2})\n"
                      "  keep inbounds from a b";
    check(gep, "ptr",
          "%a = getelementptr inbounds float, ptr %x, i64 2\n%r = getelementptr inbounds i8, ptr "
          "%a, i64 1",
          "getelementptr inbounds i8, ptr %x, i64 9");
    check(gep, "ptr", "%a = getelementptr i16, ptr %x, i64 2\n%r = getelementptr i8, ptr %a, i64 1",
          NULL);
    const char *splat =
        "r: (shufflevector (shufflevector x _ 1 0) _ 0 0) => (shufflevector x poison 1 poison)";
    const char *swap = "%a = shufflevector <2 x i8> %x, <2 x i8> %y, <2 x i32> <i32 1, i32 0>\n"
                       "%r = shufflevector <2 x i8> %a, <2 x i8> %y, <2 x i32> ";
    char body[256];
    snprintf(body, sizeof body, "%szeroinitializer", swap);
    check(splat, "<2 x i8>", body, "<2 x i8> poison, <2 x i32> <i32 1, i32 poison>");
    snprintf(body, sizeof body, "%s<i32 0, i32 1>", swap);
    check(splat, "<2 x i8>", body, NULL);
}

static void test_profit_follows_from_uses(void **state)
{
    (void)state;
    const char *rule = "r: (and (not a) (not b)) => (not (or a b))";
    const char *nots = "%m = xor i8 %x, -1\n%n = xor i8 %y, -1\n%r = and i8 %m, %n\n";
    char body[256];
    snprintf(body, sizeof body, "%scall void @use(i8 %%m)", nots);
    check(rule, "i8", body, "or i8 %x, %y");
    snprintf(body, sizeof body, "%scall void @use(i8 %%m)\ncall void @use(i8 %%n)", nots);
    check(rule, "i8", body, NULL);
    check("r: (sub a C) => (add a {-C})", "i8", "%r = sub i8 %x, 1", NULL);
    check("r: (sub a C) => (add a {-C})\n  tie \"test\"", "i8", "%r = sub i8 %x, 1",
          "add i8 %x, -1");
}

static void test_a_freeze_that_stays_is_not_chosen(void **state)
{
    (void)state;
    const char *rule = "r: (and (freeze (shl nuw a 1)) 1) => 0";
    check(rule, "i8", "%s = shl nuw i8 %x, 1\n%f = freeze i8 %s\n%r = and i8 %f, 1", "ret i8 0");
    check(rule, "i8",
          "%s = shl nuw i8 %x, 1\n%f = freeze i8 %s\ncall void @use(i8 %f)\n%r = and i8 %f, 1",
          NULL);
}

static void test_alive_rules_apply(void **state)
{
    (void)state;
    const char *rule = "Pre: isPowerOf2(C)\n%r = urem %a, C\n=>\n%r = and %a, C-1";
    check(rule, "i8", "%r = urem i8 %x, 16", "and i8 %x, 15");
    check(rule, "i8", "%r = urem i8 %x, 12", NULL);
    /* This holds only because of the division, which a pattern cannot ask for. */
    check("%d = udiv 1, %a\n%r = icmp eq %a, 0\n=>\n%r = false", "i1", "%r = icmp eq i1 %x, 0",
          NULL);
}

static bool accept_any(void *state, const Proposal *proposal)
{
    (void)state;
    return !proposal->flaw && proposal->kind != ORIGIN_SPECULATIVE;
}

/* NULL, or what is wrong. */
static const char *try_witness(const RuleSet *set, const Rule *rule, Function *witness)
{
    Function *copy = function_clone(witness->arena, witness);
    if (!times_fired(set, rule, witness))
        return "does not fire";
    const bool ends =
        !optimize_function(copy, &(OptimizeOptions){.rules = set, .accept = accept_any})
             .out_of_fuel;
    return ends ? NULL : "is rewritten without end";
}

/* One function for each form of the rule, on which that form fires. Returns how many. */
static unsigned add_witnesses(Module *module, const Rule *rule)
{
    const Forms *forms = rule_forms(rule);
    VEC_EACH (Form *, it, forms) {
        const Str name =
            str_format(&module->context->arena, "%s.%u", rule_name(rule), module->functions.len);
        Function *witness = witness_find(module, *it, name, 0);
        if (witness)
            function_publish(witness);
    }
    return module->functions.len;
}

static void test_built_in_rules_fire_and_come_to_rest(void **state)
{
    (void)state;
    RuleSet *set = rules_new();
    rules_add_builtin(set);
    unsigned failures = 0;
    for (unsigned i = 0; i < rules_count(set); i++) {
        const Rule *rule = rules_at(set, i);
        Context context = {0};
        Module *module = module_new(&context);
        if (!add_witnesses(module, rule)) {
            fprintf(stderr, "%s has no witness\n", rule_name(rule));
            failures++;
        }
        VEC_EACH (Function *, witness, &module->functions) {
            const char *text = parsed_text(*witness), *problem = try_witness(set, rule, *witness);
            failures += problem != NULL;
            if (problem)
                fprintf(stderr, "%s %s:\n%s", rule_name(rule), problem, text);
        }
        arena_release(&context.arena);
    }
    rules_free(set);
    assert_int_equal(failures, 0);
}

static void test_a_form_is_found_again_by_its_number(void **state)
{
    (void)state;
    RuleSet *set = rules_new();
    rules_add_builtin(set);
    for (unsigned i = 0; i < rules_count(set); i++)
        VEC_EACH (Form *, form, rule_forms(rules_at(set, i))) {
            const Form *alone = rule_form(rules_at(set, i), (*form)->number);
            assert_string_equal(alone->choices.ptr, (*form)->choices.ptr);
            assert_int_equal(alone->exprs.len, (*form)->exprs.len);
        }
    rules_free(set);
}

static void test_only_proved_shapes_match(void **state)
{
    (void)state;
    const char *rule = "r: (select (icmp slt (bitcast x) 0) (fneg x) x) => (fabs x)";
    check(rule, "<2 x half>",
          "%b = bitcast <2 x half> %x to <2 x i16>\n%t = icmp slt <2 x i16> %b, zeroinitializer\n"
          "%n = fneg <2 x half> %x\n%r = select <2 x i1> %t, <2 x half> %n, <2 x half> %x",
          "fabs");
    check(rule, "<2 x half>",
          "%b = bitcast <2 x half> %x to i32\n%t = icmp slt i32 %b, 0\n"
          "%n = fneg <2 x half> %x\n%r = select i1 %t, <2 x half> %n, <2 x half> %x",
          NULL);
    rule = "r: (select undef a b) => (umax a b)\n  grows \"a test\"";
    check(rule, "<2 x i8>", "%r = select <2 x i1> undef, <2 x i8> %x, <2 x i8> %y", "umax");
    check(rule, "<2 x i8>", "%r = select i1 undef, <2 x i8> %x, <2 x i8> %y", NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_commutes_and_backtracks),
        cmocka_unit_test(test_flags_are_required_and_kept),
        cmocka_unit_test(test_literals_must_fit),
        cmocka_unit_test(test_vectors_go_lane_by_lane),
        cmocka_unit_test(test_addresses_and_shuffles),
        cmocka_unit_test(test_profit_follows_from_uses),
        cmocka_unit_test(test_a_freeze_that_stays_is_not_chosen),
        cmocka_unit_test(test_alive_rules_apply),
        cmocka_unit_test(test_a_form_is_found_again_by_its_number),
        cmocka_unit_test(test_built_in_rules_fire_and_come_to_rest),
        cmocka_unit_test(test_only_proved_shapes_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
