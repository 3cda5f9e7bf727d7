/* Parts of two functions that are offered for sharing, rightly and wrongly. */
#include "apply/checker.h"
#include "apply/share.h"
#include "tests/harness.h"
#include "tests/parse.h"

#define PRELUDE                                                                       \
    "declare void @use(ptr)\ndeclare void @apart(ptr) nomerge\ndeclare i32 @twice() " \
    "returns_twice\ndeclare ptr @get()\ndeclare i8 @llvm.ctpop.i8(i8)\n"              \
    "@own = internal global i8 0\n$f = comdat any\n"
#define USE "call void @use(ptr %p) "
#define KEEP "store ptr %r, ptr %p "
#define COUNT "@llvm.ctpop.i8(i8 7)  store i8 %r, ptr %p " USE
#define F(attributes, body) "define void @f(ptr %p, i1 %c) " attributes " { " body " ret void }\n"
#define G(attributes, body) "define void @g(ptr %p, i1 %c) " attributes " { " body " ret void }\n"
#define BOTH(attributes, body) F(attributes, body) G(attributes, body)
#define PHI(a, b) "%v = phi i8 [" a ", %0], [" b ", %a] "
#define ARM(a, b) "br i1 %c, label %a, label %j  a: " USE "br label %j  j: " PHI(a, b)

/* The module once the entry blocks of @f and @g have been offered. */
static const char *shared(Sandbox *box, const char *text)
{
    Context context = {0};
    Module *module = parse_module(&context, str_format(&context.arena, "%s%s", PRELUDE, text).ptr);
    Checker checker = {.cache = cache_new_in_memory()};
    Stretch stretches[2];
    for (unsigned i = 0; i < 2; i++) {
        const Block *entry = parsed_function(module, i ? "g" : "f")->blocks.items[0];
        Value *last = entry->last->op == OP_RET ? entry->last->prev : entry->last;
        stretches[i] = (Stretch){entry->first, last, 0};
    }
    stretches_share(stretches, 2, checker_accept, &checker);
    Buf out = {0};
    llvm_write(&out, module);
    const char *result = buf_finish(&box->arena, &out).ptr;
    parse_module(&context, result);
    cache_free(checker.cache);
    checker_release(&checker);
    arena_release(&context.arena);
    return result;
}

static bool g_calls_it(const char *module)
{
    return strstr(strstr(module, "@g("), "call void @peep.");
}

static void only_what_means_the_same_anywhere_is_linked(void **state)
{
    assert_contains(shared(*state, BOTH("", USE)), "define internal void @peep.");
    assert_contains(shared(*state, F("comdat", USE) G("", USE)), "define linkonce_odr hidden void");
#define STRING \
    "@s = private unnamed_addr constant [2 x i8] c\"a\\00\"\ndeclare void @put(ptr nocapture)\n"
#define IN_COMDAT(body) F("comdat", body) G("comdat($f)", body)
    assert_true(g_calls_it(shared(*state, STRING IN_COMDAT("call void @put(ptr @s) "))));
    assert_false(g_calls_it(shared(*state, STRING IN_COMDAT("call void @use(ptr @s) "))));
    assert_false(g_calls_it(shared(*state, IN_COMDAT("call void @use(ptr @own) "))));
    assert_false(g_calls_it(shared(*state, "module asm \"use: ret\"\n" IN_COMDAT(USE))));
    assert_true(g_calls_it(
        shared(*state, "module asm \".globl _ZSt21ios_base_library_initv\"\n" IN_COMDAT(USE))));
}

static void wrong_stretches_are_refused(void **state)
{
    static const char *const wrong[] = {
        F("", USE) G("", USE USE),
        F("", "store i8 1, ptr %p " USE) G("", "store i8 2, ptr %p " USE),
        F("\"target-features\"=\"+avx2\"", USE) G("", USE),
        BOTH("section \".init.text\"", USE),
        BOTH("sanitize_address", USE),
        BOTH("noinline optnone", USE),
        BOTH("sspreq", USE),
        BOTH("", "store i8 1, ptr %p, !nontemporal !{i32 1} " USE),
        F("", "%r = call nonnull ptr @get() " KEEP) G("", "%r = call ptr @get() " KEEP),
        F("", "%r = call range(i8 0, 2) i8 " COUNT) G("", "%r = call i8 " COUNT),
        BOTH("", "%a = alloca i8  call void @use(ptr %a) "),
        BOTH("", "call void @apart(ptr %p) "),
        BOTH("", "call void @use(ptr %p) nomerge "),
        BOTH("", "call void @use(ptr %p) [ \"deopt\"() ] "),
        BOTH("", "%r = call i32 @twice() "),
        BOTH("", "call void asm sideeffect \"nop\", \"\"() "),
        BOTH("", ARM("1", "2")),
        BOTH("", "%x = load i8, ptr %p  %y = add i8 %x, 1 " ARM("%x", "%x") "store i8 %y, ptr %p "),
    };
    assert_true(g_calls_it(shared(*state, BOTH("", ARM("1", "1")))));
    assert_true(g_calls_it(shared(*state, BOTH("", "%r = call nonnull ptr @get() " KEEP))));
    assert_true(g_calls_it(shared(*state, BOTH("", "%r = call range(i8 0, 4) i8 " COUNT))));
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        if (g_calls_it(shared(*state, wrong[i])))
            fail_msg("shared: %s", wrong[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(only_what_means_the_same_anywhere_is_linked),
        SANDBOXED(wrong_stretches_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
