/* What the reader makes of LLVM text, and what it says of text that is wrong. */
#include "ir/alias.h"
#include "ir/constant.h"
#include "ir/llvm/llvm.h"
#include "tests/harness.h"
#include "tests/parse.h"

static const char *error_of(Context *context, const char *text)
{
    Diag diag = {0};
    const Source source = source_of_text(&context->arena, "in.ll", str_of(text));
    if (llvm_read(context, &source, &diag))
        fail_msg("this was accepted: %s", text);
    return str_copy(&context->arena, str_of(diag.message)).ptr;
}

static void test_errors_in_a_body(void **state)
{
    static const char *const cases[][2] = {
        {"%a = add i8 %x", "3:1: error: expected ','"},
        {"%a = add i16 %x, 1", "2:14: error: '%x' has the type 'i8', not 'i16'"},
        {"%a = add i8 %y, 1", "2:13: error: '%y' is not defined"},
        {"%a = add i8 %b, 1 %b = zext i8 %x to i9", "2:13: error: this value has the type 'i9'"},
        {"%a = add i8 %b, 1 %b = add i8 %x, 1", "2:1: error: add: an operand is not defined on"},
        {"%x = add i8 1, 1", "2:1: error: '%x' is defined twice"},
        {"%0 = add i8 1, 1", "2:1: error: numbers must rise"},
        {"%a = add exact i8 %x, 1", "2:10: error: 'exact' is not a flag of add"},
        {"%a = fadd i8 %x, %x", "2:1: error: fadd: the operands and the result must be floats"},
        {"%a = fadd float 1.0e40, 1.0", "2:17: error: this number is not a value of type"},
        {"%a = fadd float 1.0e-50, 1.0", "2:17: error: this number is not a value of type"},
        {"%a = fadd float +snan(0x0), 1.0", "2:17: error: this number is not a value of type"},
        {"%a = fadd half f0x123, 1.0", "2:16: error: this number is not a value of type"},
        {"%a = zext i8 %x to i8", "2:1: error: zext: expected a cast to a wider integer"},
        {"%a = bitcast i8 %x to half", "bitcast needs"},
        {"%a = zext i8 %x to i65537", "2:20: error: an integer has 1 to 65536 bits"},
        {"%a = icmp oeq i8 %x, 0", "2:11: error: expected a predicate of icmp"},
        {"%a = select nnan i1 true, i8 %x, i8 0", "fast-math flags need"},
        {"%a = select i8 %x, i8 %x, i8 0", "the condition of a select"},
        {"%a = add <2 x i8> <i8 1>, poison", "2:19: error: a constant of type '<2 x i8>' has 2"},
        {"%a = shufflevector <1 x i8> undef, <1 x i8> undef, <1 x i32> <i32 2>", "the mask names"},
        {"%a = extractvalue {i8} undef, 1", "2:31: error: '{ i8 }' has no such member"},
        {"%a = getelementptr {i8}, ptr null, i8 0, i8 %x", "an index selects no member"},
        {"%a = load i8, ptr null, align 3", "2:31: error: an alignment must be a power of two"},
        {"%a = load i8, ptr null, !range !7", "2:32: error: '!7' is not defined"},
        {"%a = load i8, ptr null, !range !{i9 0, i9 1}", "this range does not fit the type 'i8'"},
        {"%a = store i8 0, ptr null", "2:1: error: this instruction has no result"},
        {"%a = call i8 @g()", "2:14: error: '@g' is not declared"},
        {"%a = call i8 @llvm.umin.i8(i8 %x)", "umin: wrong number of operands"},
        {"%a = call i8 @llvm.abs.i8(i8 %x)", "must be true or false"},
        {"%a = call i8 @llvm.bswap.i8(i8 %x)", "an even number of bytes"},
        {"%a = call i8 (i9) @f(i8 %x)", "the type of an argument"},
        {"br label %0", "nothing may branch to the entry block"},
        {"br label %x", "2:10: error: '%x' is a value, not a label"},
        {"br label %b b: %a = phi i8 [0, %b]", "phi: it names a block that does not branch here"},
        {"br label %b b: %a = phi i8", "phi: it needs one value for each edge"},
        {"switch i8 %x, label %b [i8 1, label %b i8 1, label %b] b:", "distinct constants"},
        {"%a = add i8 %x, 1 b:", "2:19: error: the block before this does not end in a terminator"},
        {"ret i9 0", "2:5: error: the function returns 'i8', not 'i9'"},
    };
    Context context = {0};
    (void)state;
    for (unsigned i = 0; i < COUNT_OF(cases); i++) {
        const Str text =
            str_format(&context.arena, "define i8 @f(i8 %%x) {\n%s\nret i8 0 }", cases[i][0]);
        assert_contains(error_of(&context, text.ptr), cases[i][1]);
    }
    arena_release(&context.arena);
}

static void test_errors_at_the_top(void **state)
{
    static const char *const cases[][2] = {
        {"define void @f() { ret void", "in.ll:1:28: error: expected '}', found the end"},
        {"declare void @f() declare void @f()", "1:32: error: '@f' is defined twice"},
        {"declare void @f(i8 nonnull)", "1:17: error: an attribute of pointers does not fit"},
        {"@g = global %t zeroinitializer", "1:13: error: the type '%t' is not defined"},
        {"%a = type { %b } %b = type { [1 x %a] }", "this type holds itself"},
        {"@g = global [1 x i8] c\"ab\"", "this string has the type '[2 x i8]'"},
        {"@g = global i8 trunc (ptr @g to i8)", "1:16: error: expected a cast to a narrower"},
        {"@g = global [1 x i8] c\"a", "1:22: error: this string is never closed"},
        {"!0 = !{!1", "1:6: error: malformed metadata"},
        {"target datalayout = \"p:x\"", "1:21: error: bad data layout"},
        {"\x7f"
         "ELF",
         "1:1: error: expected a definition or a declaration, found the byte 0x7f"},
    };
    Context context = {0};
    (void)state;
    for (unsigned i = 0; i < COUNT_OF(cases); i++)
        assert_contains(error_of(&context, cases[i][0]), cases[i][1]);
    Buf deep = {0};
    buf_text(&deep, "@g = external global ");
    for (unsigned i = 0; i < 100000; i++)
        buf_char(&deep, '{');
    assert_contains(error_of(&context, buf_view(&deep).ptr), "nested more than 256 deep");
    buf_release(&deep);
    arena_release(&context.arena);
}

static void test_opcodes_of_later_releases(void **state)
{
#define FROM_CLANG(release)                                                                    \
    "define i8 @f(ptr %p) {\n%a = load i8, ptr %p, !range !1\n%b = call i8 @f(ptr %c)\n"       \
    "%c = swizzle { i8 } %a\nret i8 %b\n}\ndefine i8 @g() { ret i8 0 }\n!llvm.ident = !{!0}\n" \
    "!0 = !{!\"clang version " #release ".1.0\"}\n!1 = !{i8 0, i8 2}\n"
    Context context = {0};
    Buf written = {0};
    (void)state;
    const Module *module = parse_module(&context, FROM_CLANG(23));
    assert_true(
        str_is(parsed_function(module, "f")->left_alone, "'swizzle' on line 4 is not known"));
    assert_int_equal(parsed_function(module, "g")->left_alone.len, 0);
    llvm_write(&written, module);
    assert_true(str_is(buf_view(&written), FROM_CLANG(23)));
    buf_release(&written);
    arena_release(&context.arena);
}

static void test_text_as_people_type_it(void **state)
{
    Context context = {0};
    (void)state;
    const Function *function = parse_function(
        &context, "define i8 @f(i8* %p, i8) { /* no label */ %\"v\" = load i8, i8* %p ; comment\n"
                  "%n = call i8 @llvm.ctlz(i8 %v, i1 1) add i8 %n, 300 ret i8 %2 }");
    assert_string_equal(parsed_text(function), "define i8 @f(ptr %p, i8 %0) {\n"
                                               "  %v = load i8, ptr %p, align 1\n"
                                               "  %n = call i8 @llvm.ctlz.i8(i8 %v, i1 true)\n"
                                               "  %2 = add i8 %n, 44\n"
                                               "  ret i8 %2\n"
                                               "}\n");
    assert_int_equal(parsed_value(function, "n")->op, OP_CTLZ);
    assert_int_equal(parsed_value(function, "n")->flags, FLAG_ZERO_POISON);
    arena_release(&context.arena);
}

static void assert_unmodelled(const Attrs *attrs, const char *expected)
{
    assert_non_null(attrs);
    const Str name = attrs->unmodelled.len ? attrs->unmodelled.items[0].name : (Str){0};
    if (!str_is(name, expected))
        fail_msg("expected '%s', found '%.*s'", expected, STR_ARG(name));
}

static void test_function_attributes_are_sorted(void **state)
{
    static const struct {
        const char *text, *unmodelled;
        unsigned set, denied;
    } cases[] = {
        {"cold uwtable \"target-cpu\"=\"x\"", "", 0, 0},
        {"nounwind willreturn", "", ATTR_NOUNWIND | ATTR_WILLRETURN, 0},
        {"readnone", "", 0, DENY_READS | DENY_WRITES},
        {"argmemonly readonly", "", 0, (DENY_READS | DENY_WRITES) & ~DENY_ARG_READ},
        {"memory(argmem: read)", "", 0, (DENY_READS | DENY_WRITES) & ~DENY_ARG_READ},
        {"memory(read, errnomem: readwrite)", "memory", 0, DENY_WRITES & ~DENY_OTHER_WRITE},
        {"\"denormal-fp-math\"=\"preserve-sign\"", "denormal-fp-math", ATTR_FLUSHES_DENORMALS, 0},
        {"\"denormal-fp-math\"=\"ieee,ieee\"", "", 0, 0},
        {"\"no-nans-fp-math\"=\"true\"", "no-nans-fp-math", 0, 0},
        {"allocsize(0, 1)", "allocsize", 0, 0},
        {"norecurse", "", ATTR_NORECURSE, 0},
        {"invented(a: b)", "invented", 0, 0},
        {"nonnull", "nonnull", 0, 0},
        {"memory(none) memory(readwrite)", "", 0, 0},
    };
    Context context = {0};
    (void)state;
    for (unsigned i = 0; i < 2 * COUNT_OF(cases); i++) {
        const char *attribute = cases[i / 2].text;
        const Str text =
            str_format(&context.arena,
                       "define void @f() %s { call void @f() ret void } attributes #1 = { %s }",
                       i % 2 ? "#1" : attribute, attribute);
        const Attrs *attrs = &parse_function(&context, text.ptr)->attrs;
        assert_unmodelled(attrs, cases[i / 2].unmodelled);
        assert_int_equal(attrs->set, cases[i / 2].set);
        assert_int_equal(attrs->denied, cases[i / 2].denied);
    }
    arena_release(&context.arena);
}

static void test_what_instructions_hold(void **state)
{
    Context context = {0};
    (void)state;
    const Function *f = parse_function(
        &context,
        "declare i8 @g(ptr) declare fastcc i8 @fast()\n"
        "define void @f(ptr captures(none) dereferenceable(4) %p, ptr captures(address) %q) {\n"
        "%ranged = load i8, ptr %p, !range !0, !noundef !{}\n"
        "%hinted = load i8, ptr %p, !nontemporal !{i32 1}\n"
        "%typed = load i8, ptr %p, !tbaa !0\n"
        "%atomic = load atomic i8, ptr %p seq_cst, align 1\n"
        "%bundled = call i8 @g(ptr %p) [\"deopt\"(i8 %typed)]\n"
        "%agreed = call fastcc i8 @fast()\n"
        "%clashing = call i8 @fast()\n"
        "ret void }\n"
        "!0 = !{i8 1, i8 3, i8 7, i8 9}");
    assert_int_equal(parsed_value(f, "p")->attrs->set, ATTR_NOCAPTURE);
    assert_int_equal(parsed_value(f, "p")->attrs->dereferenceable, 4);
    assert_unmodelled(parsed_value(f, "q")->attrs, "captures");
    const Attrs *ranged = parsed_value(f, "ranged")->attrs;
    assert_int_equal(ranged->set, ATTR_NOUNDEF);
    assert_int_equal(ranged->range_count, 2);
    assert_int_equal(ranged->ranges[1].low.word, 7);
    assert_null(parsed_value(f, "hinted")->attrs);
    assert_unmodelled(parsed_value(f, "typed")->attrs, "!tbaa");
    assert_int_equal(parsed_value(f, "atomic")->op, OP_OPAQUE);
    assert_unmodelled(&parsed_value(f, "bundled")->call->function, "deopt");
    assert_int_equal(parsed_value(f, "typed")->use_count, 1);
    assert_null(parsed_value(f, "agreed")->call);
    assert_unmodelled(&parsed_value(f, "clashing")->call->function, "ccc");
    arena_release(&context.arena);
}

static void test_alignments_that_are_left_out(void **state)
{
    static const struct {
        const char *layout, *inst;
        uint64_t align;
    } cases[] = {
        {"", "load i64, ptr %p", 4},       {"", "alloca i64", 8},
        {"", "alloca [3 x i8]", 1},        {"", "alloca [2 x <{ i8 }>]", 8},
        {"", "alloca { <4 x i32> }", 16},  {"a:0:32", "alloca { i8 }", 4},
        {"i8:8:32", "alloca [2 x i8]", 4}, {"p:32:16:64", "alloca ptr", 8},
        {"f64:32", "alloca double", 4},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Context context = {0};
        const Str text =
            str_format(&context.arena,
                       "target datalayout = \"%s\" define void @f(ptr %%p) { %%a = %s ret void }",
                       cases[i].layout, cases[i].inst);
        assert_int_equal(inst_align(parsed_value(parse_function(&context, text.ptr), "a")),
                         cases[i].align);
        arena_release(&context.arena);
    }
}

static void test_globals_and_the_release(void **state)
{
    Context context = {0};
    (void)state;
    const Module *module =
        parse_module(&context, "@a = unnamed_addr constant i8 1, align 2 @b = weak constant i8 1\n"
                               "@c = extern_weak global i8 !llvm.ident = !{!0}\n"
                               "!0 = !{!\"Debian clang version 16.0.6\"}");
    const Global *a = module_find_global(module, STR("a"));
    assert_true(a->is_constant && a->may_merge && a->align == 2);
    assert_ptr_equal(a->initializer, constant_int(&context, a->type, 1));
    assert_null(module_find_global(module, STR("b"))->initializer);
    assert_true(module_find_global(module, STR("c"))->may_be_null);
    assert_int_equal(module->llvm_version, 16);
    assert_int_equal(parse_module(&context, "")->llvm_version, 22);
    arena_release(&context.arena);
}

static void test_a_scope_needs_both_kinds_of_use(void **state)
{
    Context context = {0};
    (void)state;
    Function *f = parse_function(
        &context, "define void @f(ptr %p) {\n"
                  "call void @llvm.experimental.noalias.scope.decl(metadata !0)\n"
                  "%a = load i8, ptr %p, !alias.scope !0 %b = load i8, ptr %p, !noalias !{!1}\n"
                  "ret void } !0 = !{!1} !1 = distinct !{!1, !2} !2 = distinct !{!2}");
    scopes_mark_unused(f);
    assert_int_equal(f->blocks.items[0]->first->flags, 0);
    inst_remove(parsed_value(f, "b"));
    scopes_mark_unused(f);
    assert_int_equal(f->blocks.items[0]->first->flags, FLAG_UNUSED);
    arena_release(&context.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_errors_in_a_body),
        cmocka_unit_test(test_errors_at_the_top),
        cmocka_unit_test(test_opcodes_of_later_releases),
        cmocka_unit_test(test_text_as_people_type_it),
        cmocka_unit_test(test_function_attributes_are_sorted),
        cmocka_unit_test(test_what_instructions_hold),
        cmocka_unit_test(test_alignments_that_are_left_out),
        cmocka_unit_test(test_globals_and_the_release),
        cmocka_unit_test(test_a_scope_needs_both_kinds_of_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
