/* Comparing and lifting out the functions of a module that LLVM has printed. */
#include "ir/llvm/outline.h"
#include "tests/harness.h"

#define CALLER(label, value, group, node)                                                  \
    "define i8 @f(i8 %" value ") {\n  br label %" label "\n\n" label ":    ; preds = %0\n" \
    "  %r = call i8 @g(i8 %" value ") #" group ", !range !" node "\n  ret i8 %r\n}\n"

static Str essence(Arena *arena, const char *text)
{
    const Outline outline = outline_of(arena, str_of(text));
    return outline_essence(arena, &outline, outline_function(&outline, STR("f")));
}

static void only_names_and_numbers_are_inessential(void **state)
{
    static const struct {
        const char *text;
        bool is_same;
    } cases[] = {
        {CALLER("\"b 2\"", "y", "7", "9") "attributes #7 = { cold }\n!9 = !{i8 0, i8 2}\n", true},
        {CALLER("b", "x", "0", "0") "attributes #0 = { hot }\n!0 = !{i8 0, i8 2}\n", false},
        {CALLER("b", "x", "0", "0") "attributes #0 = { cold }\n!0 = !{i8 0, i8 3}\n", false},
        {CALLER("b", "r", "0", "0") "attributes #0 = { cold }\n!0 = !{i8 0, i8 2}\n", false},
    };
    Arena *arena = &((Sandbox *)*state)->arena;
    const Str usual =
        essence(arena, CALLER("b", "x", "0", "0") "attributes #0 = { cold }\n!0 = !{i8 0, i8 2}\n");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(str_equal(essence(arena, cases[i].text), usual), cases[i].is_same);
}

static void an_excerpt_has_what_it_needs_and_no_more(void **state)
{
    Sandbox *box = *state;
    require_program(box, "llvm-as-22");
    const Outline outline = outline_of(
        &box->arena,
        STR("target triple = \"x86_64\"\n%pair = type { %half, %half }\n%half = type { i8 }\n"
            "%unused = type { i8 }\n$\"a;\\\\\" = comdat any\n$g = comdat any\n"
            "@table = constant [2 x ptr] [ptr @g, ptr blockaddress(@jumps, %there)]\n"
            "@text = constant [7 x i8] c\"@unused\"\n@unused = global i8 0\n"
            "@other = alias void (), ptr @aliased\n"
            "define linkonce_odr void @g(ptr byval(%pair) %p) unnamed_addr #0 comdat align 2 "
            "personality ptr @unused {\n  store i8 0, ptr @unused\n  ret void\n}\n"
            "define void @aliased() {\n  ret void\n}\n"
            "define void @jumps() {\n  br label %there\n\nthere:\n  ret void\n}\n"
            "define linkonce void @\"a;\\\\\"() comdat {\n  call void @other(ptr @table, ptr "
            "@text)\n"
            "  ret void\n}\nattributes #0 = { cold }\nattributes #1 = { \"unused\" }\n"));
    const Outline newer =
        outline_of(&box->arena, STR("%pair = type { i16 }\ndeclare void @g(ptr byval(%pair)) "
                                    "#1\nattributes #1 = { nofree }\n"));
    const Part *function = outline_function(&outline, STR("a;\\"));
    for (int i = 0; i < 2; i++) {
        const char *excerpt =
            outline_excerpt(&box->arena, &outline, function, 0, i ? &newer : NULL).ptr;
        assert_contains(excerpt, i ? "{ nofree }"
                                   : "declare void @g(ptr byval(%pair) %p) unnamed_addr #0\n");
        assert_lacks(excerpt, "unused =");
        assert_lacks(excerpt, "\"unused\"");
        sandbox_write(box, "out.ll", excerpt);
        assert_status(sandbox_run(box, "llvm-as-22 out.ll"), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {SANDBOXED(only_names_and_numbers_are_inessential),
                                       SANDBOXED(an_excerpt_has_what_it_needs_and_no_more)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
