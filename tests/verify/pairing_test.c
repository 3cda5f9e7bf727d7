/* Two files are compared as modules, and no pair of one file is passed over. */
#include "tests/harness.h"

#define F(linkage) "define " linkage " void @f() {\n ret void\n}\n"
#define CALLS(header, callee) "define " header " {\n call " callee "\n ret void\n}\n"
#define LOADS_V "define i8 @load() {\n %v = load i8, ptr @v\n ret i8 %v\n}\n"
#define GIVES_ONE "define i8 @load() {\n ret i8 1\n}\n"
#define STORES_V "define void @store() {\n store i8 2, ptr @v\n ret void\n}\n"
#define LEAKS_V "define ptr @leak() {\n ret ptr @v\n}\n"
#define TAKES(result, name, attrs) \
    "declare " result " @" name "(ptr) " attrs "\n@t = global ptr @" name "\n" F("")
#define CTORS "@llvm.global_ctors = appending global [1 x ptr] [ptr @f]\n"
#define FREE(parameter, attrs) \
    "declare void @free(" parameter ") " attrs "\n" CALLS("void @f(ptr %p)", "void @free(ptr %p)")
#define JUMPS(x, y)                                                                               \
    "@t = constant ptr blockaddress(@f, %a)\ndefine i8 @f(ptr %p) {\n indirectbr ptr %p, [label " \
    "%" x ", label %" y "]\n" x ":\n ret i8 0\n" y ":\n ret i8 1\n}"
#define SIZE \
    "@v = constant i8 ptrtoint (ptr getelementptr (<vscale x 1 x i8>, ptr null, i64 1) to i8)\n"
#define ASSUMES CALLS("void @f(i1 %c)", "void @llvm.assume(i1 %c)")
#define FEATURES(list) "\"target-features\"=\"" list "\""
#define PASSES_VECTOR(name, features) \
    CALLS("void @" name "(ptr %p) " FEATURES(features), "void %p(<8 x float> zeroinitializer)")
#define PURE "memory(none) nounwind willreturn"
#define G(linkage, attrs) "define " linkage " void @g() " attrs " {\n ret void\n}\n"
#define TABLE "@t = global ptr @g\n"
#define IN_COMDAT "$v = comdat any\n@v = linkonce_odr global i8 0, comdat\n"
#define FLAG(name, value) \
    "!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"" name "\", i32 " value "}\n" F("")
#define SIGNS(type)                                                                              \
    "%T = type { " type " }\n@a = global i8 0\n@v = global ptr ptrauth (ptr getelementptr (%T, " \
    "ptr @a, i64 1), i32 0)\n" F("")
#define CALLS_EITHER(args)                                                                         \
    "define void @f(i1 %c) {\n %d = freeze i1 %c\n %p = select i1 %d, ptr @g, ptr @g\n call void " \
    "%p(" args ")\n ret void\n}"
#define CALLS_BACK                                              \
    "@t = constant ptr @f\ndefine void @g() speculatable " PURE \
    " {\n %p = load ptr, ptr @t\n call void %p()\n ret void\n}\n"
#define ORDERS(ordering)                                                         \
    "@v = global i8 0\ndefine void @g() {\n store atomic i8 1, ptr @v " ordering \
    ", align 1\n ret void\n}\n"
#define GIVES_BACK(value)                      \
    "define ptr @g(ptr %p) {\n ret ptr " value \
    "\n}\ndefine ptr @f(ptr captures(none) %p) {\n %r = call ptr @g(ptr %p)\n ret ptr %r\n}"
#define BIT "range(i8 0, 2)"
#define SEVEN(result) "define " result " i8 @g() {\n ret i8 7\n}\n"
#define X86 "target datalayout = \"e\"\ntarget triple = \"x86_64\"\n"
#define DROPPABLE(name) "declare void @" name "() " PURE "\n" CALLS("void @f()", "void @" name "()")

static const struct {
    const char *before, *after;
    int status;
} cases[] = {
    {F("") G("", ""), F(""), 3},
    {F("") G("internal", ""), F(""), 0},
    {F("") G("linkonce_odr", ""), F(""), 0},
    {F("") G("weak_odr", ""), F(""), 3},
    {F("") G("internal", ""), F("") "declare void @g()", 3},
    {F("") G("available_externally", ""), F("") "declare void @g()", 0},
    {F(""), F("") G("internal", ""), 3},
    {F(""), F("weak"), 3},
    {F(""), F("hidden"), 3},
    {F("internal dso_local"), F("internal"), 0},
    {CTORS F("internal"), F("internal"), 3},
    {"module asm \"nop\"\n" F(""), "module asm \"ret\"\n" F(""), 3},
    {"@v = global i8 1\n" F(""), "@v = global i8 2\n" F(""), 3},
    {"@v = weak global i8 1\n" F(""), "@v = weak global i8 2\n" F(""), 3},
    {"@v = global i8 1\n" F(""), "@v = global i8 1, section \"s\"\n" F(""), 3},
    {"@v = global i8 1\n" F(""), "@v = global i8 1, align 8\n" F(""), 0},
    {"@v = weak_odr global i8 1\n" F(""), "@v = weak_odr global i8 1, align 8\n" F(""), 3},
    {"@v = global i8 1, section \"s\", align 1\n" F(""),
     "@v = global i8 1, section \"s\", align 8\n" F(""), 3},
    {"declare void @v()\n" LEAKS_V, "declare void @v() noreturn\n" LEAKS_V, 3},
    {TAKES("i32", "puts", ""), TAKES("i32", "puts", "noreturn"), 3},
    {TAKES("i32", "puts", ""), TAKES("noundef i32", "puts", "nofree nounwind"), 0},
    {TAKES("void", "__v", ""), TAKES("void", "__v", "noreturn"), 3},
    {F(""), "declare fastcc i32 @ffs(i32)\n" CALLS("void @f()", "fastcc i32 @ffs(i32 1)"), 3},
    {F(""), "declare extern_weak i32 @ffs(i32)\n" CALLS("void @f()", "i32 @ffs(i32 1)"), 3},
    {"declare i8 @g(i8) speculatable " PURE "\n" F(""),
     "declare i8 @g(i8 returned) speculatable " PURE "\n" CALLS("void @f()", "i8 @g(i8 1)"), 3},
    {"declare void @v()\n" LEAKS_V, "declare fastcc void @v()\n" LEAKS_V, 3},
    {F(""), "@v = global i8 1\n" F(""), 3},
    {GIVES_ONE, "@v = private constant i8 1\n" LOADS_V, 0},
    {"@v = internal global i8 1\n" LOADS_V, GIVES_ONE, 0},
    {"@v = global i8 1\n" LOADS_V, "@v = global i8 1\n" GIVES_ONE, 1},
    {"@v = internal global i8 1\n" LOADS_V STORES_V,
     "@v = internal constant i8 1\n" LOADS_V STORES_V, 3},
    {"@v = internal global i8 1\n" STORES_V, "@v = internal unnamed_addr global i8 1\n" STORES_V,
     0},
    {"@v = internal global i8 1\n" LEAKS_V, "@v = internal unnamed_addr global i8 1\n" LEAKS_V, 3},
    {"@v = global i8 1\n" LOADS_V, "@v = local_unnamed_addr global i8 1\n" LOADS_V, 0},
    {"@v = global i8 1\n" LEAKS_V, "@v = local_unnamed_addr global i8 1\n" LEAKS_V, 3},
    {"target triple = \"x86_64--\"\n" F(""), "target triple = \"x86_64-pc-win32\"\n" F(""), 3},

    {JUMPS("a", "b"), JUMPS("a", "b"), 0},
    {JUMPS("a", "b"), JUMPS("b", "a"), 1},
    {"define void @f() #0 { ret void } attributes #0 = { \"target-features\"=\"+avx\" }", F(""), 3},
    {G("", ""), G("", "\"target-features\"=\"+avx\""), 0},
    {G("", "\"target-features\"=\"+sse\""), G("", "\"target-features\"=\"+avx\""), 3},
    {SIZE "define i8 @load() {\n call i8 @llvm.clmul.i8(i8 1, i8 1)\n %v = load i8, ptr @v\n ret "
          "i8 %v\n}",
     SIZE GIVES_ONE, 3},

    {ASSUMES, ASSUMES "declare void @llvm.assume(i1 noundef)", 0},

    {F(""), "declare i32 @ffs(i32)\n" CALLS("void @f()", "i32 @ffs(i32 1)"), 0},
    {F(""), "declare hidden i32 @ffs(i32)\n" CALLS("void @f()", "i32 @ffs(i32 1)"), 3},
    {F(""), "declare hidden i32 @ffs(i32)\n" F(""), 0},
    {F(""), "@v = external global i8\ndefine void @f() {\n icmp eq ptr @v, null\n ret void\n}", 3},
    {F("") G("available_externally", ""), F("") "declare hidden void @g()", 3},
    {TABLE F("") G("available_externally", ""), TABLE F("") "declare void @g() noreturn", 3},
    {G("", "memory(readwrite)"), G("", "readonly memory(readwrite)"), 3},
    {G("", "\"target-cpu\"=\"x86-64\""), G("", "\"target-cpu\"=\"haswell\""), 3},
    {"module asm \"incb v\"\n@v = internal global i8 1\n" LOADS_V,
     "module asm \"incb v\"\n@v = internal constant i8 1\n" GIVES_ONE, 1},
    {"declare void @llvm.x86.sse2.storeu.dq(ptr) " PURE
     "\n" CALLS("void @f(ptr %p)", "void @llvm.x86.sse2.storeu.dq(ptr %p)"),
     "define void @f(ptr %p) {\n ret void\n}", 3},
    {TABLE G("weak", ""), TABLE G("weak", PURE), 3},
    {IN_COMDAT G("linkonce_odr", "comdat($v)") F(""), IN_COMDAT F(""), 3},
    {IN_COMDAT G("linkonce_odr", "comdat($v)") F(""), F(""), 0},
    {FLAG("wchar_size", "4"), FLAG("wchar_size", "2"), 3},
    {FLAG("Dwarf Version", "4"), FLAG("Dwarf Version", "5"), 0},
    {SIGNS("i32"), SIGNS("i64"), 3},
    {"declare fastcc void @g()\n" CALLS("void @f(i1 %c)", "fastcc void @g()"),
     "declare fastcc void @g()\n" CALLS_EITHER(""), 3},
    {G("internal", "") CALLS("void @f(i1 %c)", "void @g()"),
     G("internal fastcc", "") CALLS_EITHER(""), 1},
    {"declare void @g(i1 zeroext)\n" CALLS("void @f(i1 %c)", "void @g(i1 1)"),
     "declare void @g(i1 zeroext)\n" CALLS_EITHER("i1 1"), 3},
    {CALLS_BACK F(""), CALLS_BACK CALLS("void @f()", "void @g()"), 3},

    /* A callee may be refined only within what its callers promise of it. */
    {ORDERS("monotonic") CALLS("void @f()", "void @g()"),
     ORDERS("seq_cst") CALLS("void @f()", "void @g()"), 0},
    {ORDERS("monotonic") CALLS("void @f() nosync", "void @g()"),
     ORDERS("seq_cst") CALLS("void @f() nosync", "void @g()"), 3},
    {ORDERS("monotonic") CALLS("void @f()", "void @g() nosync"),
     ORDERS("seq_cst") CALLS("void @f()", "void @g() nosync"), 3},
    {ORDERS("monotonic") CALLS("void @f() nosync", "void @g()"),
     ORDERS("monotonic") CALLS("void @f() nosync", "void @g()"), 0},
    {GIVES_BACK("poison"), GIVES_BACK("%p"), 3},

    /* An intrinsic keeps the promises that LLVM gives it, and no others. */
    {DROPPABLE("llvm.x86.sse2.pause"), F(""), 3},
    {"declare void @llvm.amdgcn.s.barrier()\n" CALLS("void @f()", "void @llvm.amdgcn.s.barrier()"),
     "declare void @llvm.amdgcn.s.barrier()\n" CALLS("void @f() nounwind",
                                                     "void @llvm.amdgcn.s.barrier()"),
     3},
    {DROPPABLE("llvm.donothing"), F(""), 0},

    /* A declaration may gain what is true of the C library. */
    {FREE("ptr", ""), FREE("ptr allocptr noundef captures(none)", "willreturn allockind(\"free\")"),
     0},
    {FREE("ptr", ""), FREE("ptr", "allockind(\"alloc\")"), 3},
    {"declare void @abort()\n" CALLS("void @f()", "void @abort()"),
     "declare void @abort() noreturn\n" CALLS("void @f()", "void @abort()"), 0},
    {"declare void @g()\n" CALLS("void @f()", "void @g()"),
     "declare void @g() noreturn\n" CALLS("void @f()", "void @g()"), 1},
    {FREE("ptr", "nobuiltin"), FREE("ptr allocptr", "nobuiltin"), 3},

    /* A call passes vectors as the features of the function around it say. */
    {PASSES_VECTOR("g", "+avx") CALLS("void @f(ptr %p) " FEATURES("+avx"), "void @g(ptr %p)"),
     PASSES_VECTOR("g", "+avx") PASSES_VECTOR("f", "+avx"), 0},
    {PASSES_VECTOR("g", "+avx") CALLS("void @f(ptr %p) " FEATURES("-avx"), "void @g(ptr %p)"),
     PASSES_VECTOR("g", "+avx") PASSES_VECTOR("f", "-avx"), 3},

    /* What a callee gains, its caller may use, if the callee keeps it. */
    {G("", "") CALLS("void @f()", "void @g()"), G("", PURE) F(""), 0},
    {G("weak_odr", "") CALLS("void @f()", "void @g()"),
     G("weak_odr", PURE) CALLS("void @f()", "void @g()"), 3},
    {G("internal", "") CALLS("void @f()", "void @g()"),
     G("internal fastcc", "") CALLS("void @f()", "fastcc void @g()"), 0},
    {G("", "") CALLS("void @f()", "void @g()"),
     G("fastcc", "") CALLS("void @f()", "fastcc void @g()"), 3},
    {G("", "") CALLS("void @f()", "void @g()"),
     G("", "norecurse") CALLS("void @f() norecurse", "void @g()"), 0},
    {CALLS("void @f()", "void @f()"), CALLS("void @f() nounwind", "void @f()"), 0},
    {CALLS("void @f()", "void @f()"), "define void @f() nounwind {\n ret void\n}", 3},
    {CALLS("void @f(i8 %x)", "void @f(i8 %x)"), CALLS("void @f(i8 noundef %x)", "void @f(i8 %x)"),
     1},
    {CALLS("void @f()", "void @f()"), CALLS("void @f() norecurse", "void @f()"), 3},
    {CALLS("void @f()", "void @f()"), CALLS("void @f() willreturn", "void @f()"), 1},
    {CALLS("void @f()", "void @f()"), "define void @f() " PURE " {\n ret void\n}", 3},
    {CALLS("void @f()", "void @g()") CALLS("void @g()", "void @f()"),
     CALLS("void @f() norecurse", "void @g()") CALLS("void @g() norecurse", "void @f()"), 3},
    {F("internal amdgpu_kernel"), F("internal fastcc"), 3},
    {F("internal"), F("internal x86_intrcc"), 3},
    {X86 F(""), "target datalayout = \"e\"\n" F(""), 3},
    {SEVEN("") CALLS("void @f()", BIT " i8 @g()"),
     SEVEN("noundef") CALLS("void @f()", BIT " i8 @g()"), 1},
};

static void modules_get_their_statuses(void **state)
{
    Sandbox *box = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sandbox_write(box, "a.ll", cases[i].before);
        sandbox_write(box, "b.ll", cases[i].after);
        const Ran ran = sandbox_run(box, "peepverify --no-cache -j 1 a.ll b.ll");
        if (ran.status != cases[i].status)
            fail_msg("case %zu has the status %d:\n%s%s", i, ran.status, ran.out, ran.err);
    }
}

static void a_function_that_is_named_is_judged_alone(void **state)
{
    Sandbox *box = *state;
    sandbox_write(box, "a.ll", "@v = global i8 1\n" F("") G("", "") LOADS_V);
    sandbox_write(box, "b.ll", "@v = global i8 2\n" F("") LOADS_V);
    assert_status(sandbox_run(box, "peepverify --func f a.ll b.ll"), 0);
    assert_status(sandbox_run(box, "peepverify --func f --func g a.ll b.ll"), 3);
    assert_status(sandbox_run(box, "peepverify --func load a.ll b.ll"), 3);
}

static void a_function_that_is_named_rests_on_its_module(void **state)
{
    static const char *const modules[][2] = {
        {FLAG("wchar_size", "4"), FLAG("wchar_size", "2")},
        {TAKES("void", "g", ""), TAKES("void", "g", "noreturn")},
        {"declare void @h()\n" CALLS("internal void @f()", "void @h()")
             CALLS("void @g()", "void @f()"),
         "declare void @h()\n" CALLS("internal void @f() norecurse", "void @h()")
             CALLS("void @g() norecurse", "void @f()")},
    };
    Sandbox *box = *state;
    for (size_t i = 0; i < COUNT_OF(modules); i++) {
        sandbox_write(box, "a.ll", modules[i][0]);
        sandbox_write(box, "b.ll", modules[i][1]);
        assert_status(sandbox_run(box, "peepverify --no-cache --func f a.ll b.ll"), 3);
    }
}

#define MASKS(result, mask) \
    "define " result " i8 @h(i8 %x) {\n %r = and i8 %x, " #mask "\n ret i8 %r\n}\n"
#define PASSES(result, name, callee) \
    "define " result " i8 @" name "(i8 %x) {\n %r = call i8 @" callee "(i8 %x)\n ret i8 %r\n}\n"
#define CHAIN(result) PASSES(result, "g", "h") PASSES(result, "f", "g")

static void a_callee_lends_what_it_is_proved_to_keep(void **state)
{
    static const struct {
        const char *before, *after;
        bool holds;
    } modules[] = {
        {MASKS("", 1) CHAIN(""), MASKS(BIT, 1) CHAIN(BIT), true},
        {MASKS("", 3) CHAIN(""), MASKS(BIT, 3) CHAIN(BIT), false},
        {MASKS("", 3) CHAIN(""), MASKS(BIT, 1) CHAIN(BIT), false},
        {MASKS("weak_odr", 1) CHAIN(""), MASKS("weak_odr " BIT, 1) CHAIN(BIT), false},
        {PASSES("", "h", "g") CHAIN(""), PASSES(BIT, "h", "g") CHAIN(BIT), false},
        /* The target has inlined a body that is not the source's. */
        {MASKS("", 1) PASSES("", "f", "h"),
         MASKS(BIT, 0) "define i8 @f(i8 %x) {\n %r = and i8 %x, 0\n ret i8 %r\n}", false},
    };
    Sandbox *box = *state;
    for (size_t i = 0; i < COUNT_OF(modules); i++) {
        sandbox_write(box, "a.ll", modules[i].before);
        sandbox_write(box, "b.ll", modules[i].after);
        const Ran ran = sandbox_run(box, "peepverify --no-cache --func f a.ll b.ll");
        if (ran.status == 2 || (ran.status == 0) != modules[i].holds)
            fail_msg("case %zu has the status %d:\n%s%s", i, ran.status, ran.out, ran.err);
    }
}

static void any_suffix_makes_a_pair(void **state)
{
    static const char *const names[][2] = {
        {"\"src_a b\"", "\"tgt_a b\""}, {"src.1", "tgt.1"}, {"srcAdd", "tgtAdd"}};
    Sandbox *box = *state;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const Str text = str_format(&box->arena,
                                    "define i8 @src() { ret i8 0 } define i8 @tgt() { ret i8 0 }\n"
                                    "define i8 @%s() { ret i8 0 } define i8 @%s() { ret i8 1 }",
                                    names[i][0], names[i][1]);
        sandbox_write(box, "pair.ll", text.ptr);
        assert_status(sandbox_run(box, "peepverify pair.ll"), 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(modules_get_their_statuses),
        SANDBOXED(a_function_that_is_named_is_judged_alone),
        SANDBOXED(a_function_that_is_named_rests_on_its_module),
        SANDBOXED(a_callee_lends_what_it_is_proved_to_keep),
        SANDBOXED(any_suffix_makes_a_pair),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
