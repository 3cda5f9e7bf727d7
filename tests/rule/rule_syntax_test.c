/* What the two rule languages accept, and where they report what they do not. */
#include "rule/form.h"
#include "tests/harness.h"
#include "tests/rules.h"

typedef struct {
    const char *text, *error;
} Mistake;

static void check_mistakes(const Mistake *mistakes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        Arena arena = {0};
        Diag diag = {0};
        rules_free(rules_try(&arena, mistakes[i].text, &diag));
        arena_release(&arena);
        assert_contains(diag.message, mistakes[i].error);
    }
}

static void test_mistakes_are_located(void **state)
{
    (void)state;
    static const Mistake mistakes[] = {
        {"version 2", "in:1:9: error: this release reads versions up to 1"},
        {"(add x 0) => x", "in:1:1: error: expected 'NAME:'"},
        {"r: (add x 0) x", "in:1:14: error: expected '=>'"},
        {"r: (add x 0 => x", "in:1:13: error: expected an operand or ')'"},
        {"r: (addd x 0) => x", "in:1:5: error: unknown operation 'addd'"},
        {"r: (add x) => x", "in:1:5: error: 'add' takes 2 operands"},
        {"r: (add x 0) => y", "in:1:17: error: unknown name 'y'"},
        {"r: (add x 1z) => x", "in:1:11: error: '1z' is not a number"},
        {"r: (add exact x 0) => x", "in:1:5: error: 'add' cannot have the flag 'exact'"},
        {"r: (add x 1.5) => x", "in:1:5: error: types differ: an integer and a float"},
        {"r: (add x:i8 y:i16) => x", "in:1:5: error: types differ: i8 and i16"},
        {"r: (icmp olt x y) => true",
         "in:1:10: error: 'olt' is not a predicate of this comparison"},
        {"r: x => x", "in:1:4: error: 'x' is no pattern"},
        {"r: (add x {C + 1}) => x", "in:1:12: error: 'C' is not bound by the pattern"},
        {"r: (add x y) => (trunc (zext x))", "in:1:25: error: this has a type that the pattern"},
        {"r: (fcmp ole (uitofp x) {uitofp(SMAX)}) => true",
         "literal whose type cannot be inferred"},
        {"r: (add x C) => x\n  if x == 0", "'x' is not a constant"},
        {"r: (add x y) => x\n  if !known_nonneg(y)", "in:2:6: error: this uses a fact"},
        {"r: (add x y) => x\n  if known_nonneg(y) ? false : true", "uses a fact"},
        {"r: (select c (add:a x y) z) => z\n  if known_nonneg(a)",
         "'a' may be poison to no effect"},
        {"r: (add x 0) => x\n  keep nuw", "is not a new instruction"},
        {"r: (add x y) => (or x y)\n  keep wide", "in:2:8: error: 'wide' is not a flag"},
        {"r: (add x y) => (or x y)\n  tie", "in:2:6: error: expected the reason"},
        {"r: (add x y) => x\n  unless y", "in:2:3: error: expected if, keep"},
        {"r: (add x y) => x\n  widths 0-4", "in:2:10: error: expected a number from 1 to 128"},
        {"r: (add x y) => A\n  let A = A + 1", "in:2:11: error: 'A' is defined by itself"},
        {"r: (add x 0) => x\nr: (or x 0) => x", "in:2:1: error: there is already a rule 'r'"},
        {"\n\n  if true", "in:3:3: error: an indented line must continue"},
        {"def not(a) = a", "in:1:5: error: 'not' is already defined"},
        {"def f(a) = f(a)\nr: (add x C) => {f(C)}", "in:2:18: error: definitions are nested too"},
        {"for a/b in add/sub or\nr: (a x y) => x", "in:1:22: error: expected '/'"},
        {"r: (add x 0) => x\nalso s: (or x 0) => x", "in:2:1: error: 'also' must follow"},
        {"for op in add", "in:1:14: error: expected a rule after the 'for'"},
        {"for op in or\nr: (op x 0) => x\ns: (op x x) => x",
         "in:3:5: error: unknown operation 'op'"},
        {"for a in a\nr: (add x a) => x", "nested too deeply"},
    };
    check_mistakes(mistakes, COUNT_OF(mistakes));
}

static void test_alive_mistakes_are_located(void **state)
{
    (void)state;
    static const Mistake mistakes[] = {
        {"%r = add %x, 1", "in:1:1: error: the rule has no '=>'"},
        {"%r = add %x, 1\n=>\n%s = %x", "in:3:1: error: the target does not define '%r'"},
        {"%r = add %x\n=>\n%r = %x", "in:1:6: error: 'add' has the wrong number of operands"},
        {"%r = load %p\n=>\n%r = 0", "in:1:6: error: the instruction 'load' is not supported"},
        {"%r = add i8 %x, i4 1\n=>\n%r = %x", "in:1:6: error: types differ: i8 and i4"},
        {"%r = add %r, 1\n=>\n%r = 0", "in:1:1: error: '%r' is used before it is defined"},
        {"%r = extractelement <2 x i4> C, i8 0\n=>\n%r = extractelement C, i8 1",
         "in:1:30: error: 'C' is a symbolic vector"},
        {"Pre: odd(C)\n%r = add %x, C\n=>\n%r = %x", "in:1:6: error: unknown operation 'odd'"},
    };
    check_mistakes(mistakes, COUNT_OF(mistakes));
}

static void test_size_is_bounded(void **state)
{
    (void)state;
    Buf nested = {0}, doubled = {0}, listed = {0};
    buf_text(&nested, "r: ");
    for (unsigned i = 0; i < 100000; i++)
        buf_text(&nested, "(not ");
    buf_text(&doubled, "def f0(a) = a + a\n");
    for (unsigned i = 1; i < 30; i++)
        buf_printf(&doubled, "def f%u(a) = f%u(f%u(a))\n", i, i - 1, i - 1);
    buf_text(&doubled, "r: (add x C) => {f29(C)}");
    for (unsigned i = 0; i < 4; i++)
        buf_printf(&listed, "for n%u in 1 2 3 4 5 6 7 8\n", i);
    buf_text(&listed, "r: (add x n0) => {n1 + n2 + n3}");
    const Mistake mistakes[] = {{buf_view(&nested).ptr, "nested more than 64 deep"},
                                {buf_view(&doubled).ptr, "the rule is too large"},
                                {buf_view(&listed).ptr, "more than 1024 forms"}};
    check_mistakes(mistakes, COUNT_OF(mistakes));
    buf_release(&nested);
    buf_release(&doubled);
    buf_release(&listed);
}

static void test_forms_are_the_choices_that_a_rule_meets(void **state)
{
    (void)state;
    Arena arena = {0};
    RuleSet *set = rules_of(&arena, "for op/unit in add/0 mul/1\n"
                                    "for ext in zext sext\n"
                                    "one-list: (op x unit) => x\n"
                                    "\n"
                                    "also both: (ext (op x unit)) => (ext x)\n"
                                    "\n"
                                    "alternatives: (add_like (add_like x y) z) => (add_like x y)\n"
                                    "pack late\n"
                                    "later: (sub x 0) => x\n");
    const unsigned expected[] = {2, 4, 4, 1};
    assert_int_equal(rules_count(set), COUNT_OF(expected));
    for (unsigned i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(rule_forms(rules_at(set, i))->len, expected[i]);
    assert_string_equal(rule_forms(rules_at(set, 1))->items[3]->choices.ptr,
                        "ext = sext, op = mul");
    assert_string_equal(rule_pack(rules_at(set, 2)), "canonical");
    assert_string_equal(rule_pack(rules_at(set, 3)), "late");
    rules_free(set);
    arena_release(&arena);
}

static void test_alive_rules_are_named(void **state)
{
    (void)state;
    Arena arena = {0};
    RuleSet *set = rules_of(&arena, "; a comment\n%r = add %x, 0\n=>\n%r = %x\n\n"
                                    "%r = or %x, 0\n=>\n%r = %x\n"
                                    "Name: two words ; more\n%r = xor %x, 0\n  =>\n%r = %x");
    assert_int_equal(rules_count(set), 3);
    assert_string_equal(rule_name(rules_at(set, 0)), "line 2");
    assert_string_equal(rule_name(rules_at(set, 1)), "line 6");
    assert_string_equal(rule_name(rules_at(set, 2)), "two words");
    rules_free(set);
    arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_mistakes_are_located),
        cmocka_unit_test(test_alive_mistakes_are_located),
        cmocka_unit_test(test_size_is_bounded),
        cmocka_unit_test(test_forms_are_the_choices_that_a_rule_meets),
        cmocka_unit_test(test_alive_rules_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
