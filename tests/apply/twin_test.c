/* Functions that are offered as twins, rightly and wrongly. */
#include "apply/checker.h"
#include "apply/share.h"
#include "tests/harness.h"
#include "tests/parse.h"

#define PRELUDE "declare void @use(ptr)\ndeclare ptr @llvm.returnaddress(i32)\n"
#define BODY "{ %r = add i8 %x, 1  ret i8 %r }\n"
#define PLAIN_F "define dso_local i8 @f(i8 %x) " BODY
#define PLAIN_G "define dso_local i8 @g(i8 %x) " BODY

/* The module once @f has been offered @g as its twin, or NULL if that was refused. */
static const char *joined_so(Sandbox *box, const char *text, bool keeps_aliasing)
{
    Context context = {0};
    Module *module = parse_module(&context, str_format(&context.arena, PRELUDE "%s", text).ptr);
    Checker checker = {.cache = cache_new_in_memory()};
    Buf out = {0};
    if (function_join_twin(parsed_function(module, "f"), parsed_function(module, "g"),
                           keeps_aliasing, checker_accept, &checker)) {
        VEC_EACH (Function *, function, &module->functions)
            function_call_twins(*function);
        llvm_write(&out, module);
    }
    const char *result = out.len ? str_copy(&box->arena, buf_view(&out)).ptr : NULL;
    buf_release(&out);
    cache_free(checker.cache);
    checker_release(&checker);
    arena_release(&context.arena);
    return result;
}

static const char *joined(Sandbox *box, const char *text)
{
    return joined_so(box, text, false);
}

static void arguments_are_passed_as_they_came(void **state)
{
    const char *text = joined(
        *state, "%pair = type { i8, i8 }\n"
                "define internal fastcc signext i8 @f(i8 zeroext %x, %pair %p) " BODY
                "define internal fastcc signext i8 @g(i8 zeroext %x, %pair %q) unnamed_addr " BODY);
    assert_non_null(text);
    assert_contains(text, "tail call fastcc signext i8 @g(i8 zeroext %x, %pair %p)\n");
}

static void callers_skip_only_what_cannot_be_replaced(void **state)
{
#define CALLER "define i8 @h() { %r = call i8 @f(i8 7)  ret i8 %r }\n"
    assert_contains(joined(*state, "define internal i8 @f(i8 %x) " BODY PLAIN_G CALLER),
                    " i8 @peep.");
    assert_lacks(joined(*state, "define internal i8 @f(i8 %x) " BODY PLAIN_G CALLER), "call i8 @f");
    assert_contains(joined(*state, PLAIN_F PLAIN_G CALLER), "call i8 @f(i8 7)");
    assert_lacks(joined(*state, PLAIN_F PLAIN_G CALLER), "call i8 @g");
    assert_contains(joined(*state, "define weak i8 @f(i8 %x) " BODY PLAIN_G CALLER),
                    "call i8 @f(i8 7)");
}

static void a_common_body_moves(void **state)
{
    const char *text = joined(*state, PLAIN_F "define linkonce_odr i8 @g(i8 %x) " BODY CALLER);
    assert_contains(text, "define linkonce_odr hidden i8 @peep.");
    assert_lacks(text, "call i8 @g");
}

static void the_body_promises_nothing_of_aliasing(void **state)
{
    const char *text =
        "declare void @llvm.experimental.noalias.scope.decl(metadata)\n"
        "define internal i8 @f(ptr %p) { %r = load i8, ptr %p, !range !{i8 0, i8 2}  ret i8 %r }\n"
        "define internal i8 @g(ptr %p) { call void @llvm.experimental.noalias.scope.decl(metadata "
        "!3)\n"
        "  %r = load i8, ptr %p, !tbaa !0, !range !{i8 0, i8 2}, !alias.scope !3  ret i8 %r }\n"
        "!0 = !{!1, !1, i64 0}\n!1 = !{!\"bool\", !2, i64 0}\n!2 = !{!\"root\"}\n"
        "!3 = !{!4}\n!4 = distinct !{!4, !5}\n!5 = distinct !{!5}\n";
    assert_contains(joined(*state, text),
                    "{\n  %r = load i8, ptr %p, align 1, !range !{i8 0, i8 2}\n");
    assert_null(joined_so(*state, text, true));
}

static void each_may_call_itself(void **state)
{
#define CALLS(linkage, name, callee)                                                         \
    "define " linkage " void @" name "(ptr %p) { call void @use(ptr %p)  call void @" callee \
    "(ptr %p)  ret void }\n"
    const char *text = joined(*state, CALLS("dso_local", "f", "f") CALLS("dso_local", "g", "g"));
    assert_contains(text, "  call void @peep.");
    assert_lacks(text, "call void @g");
    assert_null(joined(*state, CALLS("weak", "f", "f") CALLS("internal", "g", "g")));
    assert_null(joined(*state, CALLS("internal", "f", "f") CALLS("internal", "g", "use")));
}

static void only_a_common_function_takes_any_string(void **state)
{
#define STRING "@s = private unnamed_addr constant [2 x i8] c\"a\\00\""
#define NAMES(linkage) \
    "\ndefine " linkage " ptr @f() { ret ptr @s }\ndefine linkonce_odr ptr @g() { ret ptr @s }\n"
    assert_non_null(joined(*state, STRING NAMES("linkonce_odr")));
    assert_null(joined(*state, STRING NAMES("dso_local")));
    assert_null(joined(*state, "$c = comdat any\n" STRING ", comdat($c)" NAMES("linkonce_odr")));
}

/* The linker takes any body of a name, so all that sets two apart must be in it. */
static void other_bodies_get_other_names(void **state)
{
    static const char *const headers[][2] = {
        {"", ""},
        {"fastcc", ""},
        {"zeroext", ""},
        {"", "nounwind"},
        {"", "uwtable"},
        {"", "section \".init.text\""},
        {"", "\"target-features\"=\"+avx2\""},
    };
    Arena *arena = &((Sandbox *)*state)->arena;
    Map names = {0};
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        const char *before = headers[i][0], *after = headers[i][1];
        const Str text = str_format(arena,
                                    "define linkonce_odr %s i8 @f(i8 %%x) %s %s"
                                    "define linkonce_odr %s i8 @g(i8 %%x) %s %s",
                                    before, after, BODY, before, after, BODY);
        const char *name = strstr(joined(*state, text.ptr), "@peep.");
        *map_slot(arena, &names, (Str){name, strcspn(name, "(")}) = arena;
    }
    assert_int_equal(names.len, COUNT_OF(headers));
}

static void wrong_twins_are_refused(void **state)
{
#define SUBPROGRAMS "!0 = distinct !DISubprogram()\n!1 = distinct !DISubprogram()\n"
#define BOTH(rest) "define dso_local void @f" rest "\ndefine dso_local void @g" rest "\n"
    static const char *const wrong[] = {
        PLAIN_F "define dso_local i8 @g(i8 %x) { %r = add i8 %x, 2  ret i8 %r }",
        PLAIN_F "define dso_local i8 @g(i8 %x) { %r = add nsw i8 %x, 1  ret i8 %r }",
        PLAIN_F "define i8 @g(i8 %x) " BODY,
        PLAIN_F "define weak dso_local i8 @g(i8 %x) " BODY,
        "@own = internal global i8 0\n"
        "define linkonce_odr ptr @f() { ret ptr @own }\ndefine linkonce_odr ptr @g() { ret ptr "
        "@own }",
        PLAIN_F "define available_externally dso_local i8 @g(i8 %x) " BODY,
        "$f = comdat any\n$g = comdat any\n" BOTH("() comdat { ret void }"),
        PLAIN_F "define dso_local i8 @g(i8 signext %x) " BODY,
        PLAIN_F "define dso_local fastcc i8 @g(i8 %x) " BODY,
        PLAIN_F "define dso_local i8 @g(i8 %x) section \".init.text\" " BODY,
        PLAIN_F "define dso_local i8 @g(i8 %x) \"target-features\"=\"+avx2\" " BODY,
        PLAIN_F "define dso_local i8 @g(i8 %x) !dbg !0 " BODY SUBPROGRAMS,
        "define dso_local i8 @f(i8 %x) !dbg !0 " BODY
        "define dso_local i8 @g(i8 %x) !dbg !1 " BODY SUBPROGRAMS,
        BOTH("(ptr %p) norecurse { call void %p()  ret void }"),
        "define dso_local void @f(ptr %p) { store i32 0, ptr %p  ret void }\n"
        "define dso_local void @g(ptr %p) { store i32 0, ptr %p, !nontemporal !{i32 1}  ret void }",
        "define dso_local i8 @f(ptr %p) { %r = load i8, ptr %p  ret i8 %r }\n"
        "define dso_local i8 @g(ptr %p) { %r = load i8, ptr %p, !invariant.load !{}  ret i8 %r }",
        BOTH("(...) { ret void }"),
        BOTH("(ptr %p) { call void %p() nocf_check  ret void }"),
        BOTH("() \"interrupt\" { ret void }"),
        BOTH("(ptr byval(i8) %p) { ret void }"),
        BOTH("() { call void asm sideeffect \"nop\", \"\"()  ret void }"),
        BOTH("() { %a = call ptr @llvm.returnaddress(i32 0)  call void @use(ptr %a)  ret void }"),
    };
    assert_non_null(joined(*state, BOTH("() norecurse { ret void }")));
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        if (joined(*state, wrong[i]))
            fail_msg("joined: %s", wrong[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(arguments_are_passed_as_they_came),
        SANDBOXED(callers_skip_only_what_cannot_be_replaced),
        SANDBOXED(a_common_body_moves),
        SANDBOXED(the_body_promises_nothing_of_aliasing),
        SANDBOXED(each_may_call_itself),
        SANDBOXED(only_a_common_function_takes_any_string),
        SANDBOXED(other_bodies_get_other_names),
        SANDBOXED(wrong_twins_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
