/* One function in two modules that differ in what stands around it. */
#include "tests/harness.h"
#include "tests/parse.h"
#include "verify/verify.h"

#define LOAD_THROUGH_P                                                          \
    "define i32 @f() {\n %a = load ptr, ptr @p\n %b = load i32, ptr %a, align " \
    "4\n ret i32 %b\n}"
#define POINTS_TO_V "@p = constant ptr @v\n" LOAD_THROUGH_P
#define POINTS_PAST_T                                                                      \
    "@v = global [8 x i32] zeroinitializer\n@p = constant ptr getelementptr (%T, ptr @v, " \
    "i64 1)\n" LOAD_THROUGH_P
#define READS_REGISTER \
    "\ndefine i64 @f() {\n %r = call i64 @llvm.read_register.i64(metadata !0)\n ret i64 %r\n}"
#define RANGE_OF_T                                                                        \
    "\n@v = global [8 x i32] zeroinitializer\ndefine ptr @f() {\n ret ptr getelementptr " \
    "inrange(0, 4) (%T, ptr @v, i64 1)\n}"
#define TESTS_G "define i1 @f() {\n %c = icmp eq ptr @g, null\n ret i1 %c\n}"
#define PURE_G "declare void @g() memory(none) nounwind willreturn"
#define CALLS_G "\ndefine void @f() {\n call void @g()\n ret void\n}"
#define CALLS_NOTHING "\ndefine void @f() {\n ret void\n}"
#define INTERPOSED(value) \
    "!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"SemanticInterposition\", i32 " #value "}\n"
#define READS_V "\ndefine i8 @f() {\n %a = load i8, ptr @v\n ret i8 %a\n}"
#define GIVES_ONE "define i8 @f() {\n ret i8 1\n}"
#define PROLOGUE(value) "define void @f() prologue i8 " #value " {\n ret void\n}"
#define FAMILY(name) "declare void @g() \"alloc-family\"=\"" #name "\"" CALLS_G
#define RETURNS_T(fields) \
    "define void @f(ptr sret(%T) %p) {\n ret void\n}\n%T = type { " fields " }"
#define GIVES_ZERO "\ndefine i8 @f() {\n ret i8 0\n}"
#define ALIAS_OF(name) "@x = global i8 0\n@y = global i8 0\n@v = alias i8, ptr @" #name READS_V
#define FAST_G "declare fastcc void @g()\ndefine void @f() {\n call fastcc void @g()\n ret void\n}"

static const struct {
    const char *before, *after;
    Verdict verdict;
} cases[] = {
    {"@v = constant i32 1\n" POINTS_TO_V, "@v = constant i32 2\n" POINTS_TO_V, VERDICT_REFUTED},
    {"@v = global [2 x i8] [i8 97, i8 -1]" READS_V, "@v = global [2 x i8] c\"a\\FF\"" READS_V,
     VERDICT_PROVED},
    {"@v = global [2 x i8] [i8 97, i8 poison]" READS_V, "@v = global [2 x i8] c\"b\\FF\"" READS_V,
     VERDICT_UNSUPPORTED},
    {"@v = global i32 1, align 4\n" POINTS_TO_V, "@v = global i32 1, align 16\n" POINTS_TO_V,
     VERDICT_PROVED},
    {"@v = global i32 1\n" POINTS_TO_V, "@v = global i32 1, align 1\n" POINTS_TO_V,
     VERDICT_UNSUPPORTED},
    {"%T = type { i32 }\n" POINTS_PAST_T, "%T = type { i64 }\n" POINTS_PAST_T, VERDICT_REFUTED},
    {"%T = type { i32 }" RANGE_OF_T, "%T = type { i64 }" RANGE_OF_T, VERDICT_REFUTED},
    {"!0 = !{!\"sp\"}" READS_REGISTER, "!0 = !{!\"fp\"}" READS_REGISTER, VERDICT_UNSUPPORTED},
    {"declare extern_weak void @g()\n" TESTS_G, "declare void @g()\n" TESTS_G, VERDICT_UNSUPPORTED},
    {PURE_G CALLS_NOTHING, PURE_G " speculatable" CALLS_G, VERDICT_REFUTED},
    {PURE_G " speculatable" CALLS_NOTHING, PURE_G " speculatable" CALLS_G, VERDICT_PROVED},
    {CALLS_NOTHING,
     "declare i32 @atoi(ptr) speculatable\ndefine void @f() {\n call i32 @atoi(ptr null)\n ret "
     "void\n}",
     VERDICT_UNKNOWN},
    {INTERPOSED(1) "@v = constant i8 1" READS_V, GIVES_ONE, VERDICT_REFUTED},
    {INTERPOSED(1) "@v = dso_local constant i8 1" READS_V, GIVES_ONE, VERDICT_PROVED},
    {INTERPOSED(0) "@v = constant i8 1" READS_V, GIVES_ONE, VERDICT_PROVED},
    {PROLOGUE(1), PROLOGUE(2), VERDICT_UNSUPPORTED},
    {FAMILY(malloc), FAMILY(other), VERDICT_UNKNOWN},
    {"@v = global i8 0" GIVES_ZERO, "@v = constant i8 0" READS_V, VERDICT_UNSUPPORTED},
    {GIVES_ZERO, "@v = constant i8 0" READS_V, VERDICT_PROVED},
    {RETURNS_T("i8"), RETURNS_T("i8, i8"), VERDICT_REFUTED},
    {RETURNS_T("i8, i8"), RETURNS_T("i8, i8"), VERDICT_PROVED},
    {ALIAS_OF(x), ALIAS_OF(y), VERDICT_UNSUPPORTED},
    {ALIAS_OF(x), ALIAS_OF(x), VERDICT_PROVED},
    {"declare void @g()" CALLS_G, FAST_G, VERDICT_UNKNOWN},
    {FAST_G, FAST_G, VERDICT_PROVED},
    {"declare void @g()" CALLS_G, "declare void @g() nocallback" CALLS_G, VERDICT_UNKNOWN},
    {"declare void @g() nocallback" CALLS_G, "declare void @g() norecurse nocallback" CALLS_G,
     VERDICT_UNKNOWN},
    {"declare void @g() norecurse" CALLS_G, "declare void @g()" CALLS_G, VERDICT_PROVED},
};

static void both_modules_must_mean_the_same(void **state)
{
    (void)state;
    Verifier *verifier = verifier_new();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Context context = {0};
        const Pair pair = {STR("f"), parse_function(&context, cases[i].before),
                           parse_function(&context, cases[i].after), UNDEF_WHOLE, false};
        const VerifyOptions options = {.budget = VERIFY_USUAL_BUDGET};
        const Verdict verdict = verify_pair(verifier, &context.arena, &pair, &options).verdict;
        arena_release(&context.arena);
        if (verdict != cases[i].verdict)
            fail_msg("case %zu is %s", i, verdict_name(verdict));
    }
    verifier_free(verifier);
}

static void the_cache_tells_callees_apart(void **state)
{
    (void)state;
#define CALLS_ABS "\ndefine i8 @f(i8 %x) {\n %r = call i8 @abs(i8 %x)\n ret i8 %r\n}"
    static const char *const twins[][3] = {
        {"declare i8 @abs(i8)" CALLS_ABS, "define i8 @abs(i8 %x) {\n ret i8 7\n}" CALLS_ABS,
         "define i8 @f(i8 %x) {\n ret i8 0\n}"},
        {PURE_G CALLS_NOTHING, PURE_G " speculatable" CALLS_NOTHING,
         PURE_G " speculatable" CALLS_G},
        {"@v = global i8 0" GIVES_ZERO, GIVES_ZERO, "@v = constant i8 0" READS_V},
    };
    for (size_t i = 0; i < COUNT_OF(twins); i++) {
        Context context = {0};
        Buf keys[2] = {{0}};
        for (unsigned k = 0; k < 2; k++)
            pair_key(&keys[k], &(Pair){.before = parse_function(&context, twins[i][k]),
                                       .after = parse_function(&context, twins[i][2])});
        assert_false(str_equal(buf_view(&keys[0]), buf_view(&keys[1])));
        buf_release(&keys[0]);
        buf_release(&keys[1]);
        arena_release(&context.arena);
    }
}

static void the_cache_tells_the_triples_of_targets_apart(void **state)
{
    (void)state;
    static const char *const targets[] = {
        "target datalayout = \"e\"\n" GIVES_ZERO,
        "target datalayout = \"e\"\ntarget triple = \"sparc\"\n" GIVES_ZERO};
    Context context = {0};
    Buf keys[2] = {{0}};
    for (unsigned k = 0; k < 2; k++)
        pair_key(&keys[k], &(Pair){.before = parse_function(&context, targets[0]),
                                   .after = parse_function(&context, targets[k])});
    assert_false(str_equal(buf_view(&keys[0]), buf_view(&keys[1])));
    buf_release(&keys[0]);
    buf_release(&keys[1]);
    arena_release(&context.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_modules_must_mean_the_same),
        cmocka_unit_test(the_cache_tells_callees_apart),
        cmocka_unit_test(the_cache_tells_the_triples_of_targets_apart)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
