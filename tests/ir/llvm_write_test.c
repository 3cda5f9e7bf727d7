/* What is written back after edits, and whether LLVM itself agrees. */
#include "ir/build.h"
#include "ir/constant.h"
#include "ir/llvm/llvm.h"
#include "tests/harness.h"
#include "tests/parse.h"

static const char *const constructs = "corpus/llvm/constructs.ll";

/* With every function written from its fields. */
static const char *rewritten(const Module *module)
{
    Buf out = {0};
    VEC_EACH (Function *, function, &module->functions)
        (*function)->changed = (*function)->blocks.len;
    llvm_write(&out, module);
    return buf_finish(&module->context->arena, &out).ptr;
}

static Value *insert(Value *place, Op op, unsigned count, Value *const *args)
{
    Value *inst = inst_new(place->block->function->arena, op, place->type, count, args);
    inst->location = place->location;
    inst_insert_before(inst, place);
    return inst;
}

static void test_unchanged_text_is_copied(void **state)
{
    Context context = {0};
    Buf out = {0};
    (void)state;
    const Module *module = parse_file(&context, constructs);
    llvm_write(&out, module);
    assert_string_equal(buf_finish(&context.arena, &out).ptr, module->source.text.ptr);
    arena_release(&context.arena);
}

static void test_llvm_reads_the_same_module(void **state)
{
    Sandbox *box = *state;
    Context context = {0};
    require_program(box, "opt-22");
    sandbox_write(box, "out.ll", rewritten(parse_file(&context, constructs)));
    arena_release(&context.arena);
    const Ran before = sandbox_run(box, "opt-22 -S < $ROOT/%s", constructs);
    const Ran after = sandbox_run(box, "opt-22 -S < out.ll");
    assert_status(before, 0);
    assert_status(after, 0);
    assert_string_equal(before.out, after.out);
}

static void test_dropped_attributes_stay_dropped(void **state)
{
    Context context = {0};
    (void)state;
    const Function *f = parse_function(
        &context,
        "declare fastcc i8 @g(i8) define void @f(ptr %p) {\n"
        "%a = load i8, ptr %p, !range !0, !tbaa !1, !nontemporal !2, !noundef !3\n"
        "%b = call fastcc noundef range(i8 0, 2) i8 @g(i8 inreg noundef %a) cold nounwind\n"
        "ret void } !0 = !{i8 0, i8 2}");
    parsed_value(f, "a")->attrs = &(Attrs){.set = ATTR_NOUNDEF};
    parsed_value(f, "b")->attrs = NULL;
    parsed_value(f, "b")->call = NULL;
    const char *text = rewritten(f->module);
    assert_contains(text, "%a = load i8, ptr %p, align 1, !nontemporal !2, !noundef !{}\n");
    assert_contains(text, "%b = call fastcc i8 @g(i8 inreg %a) cold\n");
    arena_release(&context.arena);
}

static void test_edits(void **state)
{
    Context context = {0};
    (void)state;
    const Function *f = parse_function(
        &context, "define i8 @f(i8 %x, i1 %c) {\n"
                  "  %a = add i8 %x, 1, !dbg !5\n  #dbg_value(i8 %a, !6, !DIExpression(), !5)\n"
                  "  %b = add i8 %x, 2\n  call void @llvm.dbg.value(metadata i8 %b, metadata !6)\n"
                  "  br i1 %c, label %1, label %2, !prof !0\n1: ret i8 %a\n2: ret i8 0\n"
                  "  uselistorder i8 %x, { 1, 0 }\n}\n"
                  "!0 = !{!\"branch_weights\", !\"expected\", i32 1, i32 2000}");
    Value *a = parsed_value(f, "a"), *x = parsed_value(f, "x"), *branch = a->block->last;
    Value *count = insert(a, OP_CTPOP, ARGS(x));
    count->name = STR("x");
    value_replace_uses(a, count);
    inst_remove(a);
    inst_remove(parsed_value(f, "b"));
    inst_set_targets(f->arena, branch, 2, (Block *[]){branch->targets[1], branch->targets[0]});
    branch->swapped = true;
    const char *text = rewritten(f->module);
    assert_contains(text, "%1 = call i8 @llvm.ctpop.i8(i8 %x), !dbg !5\n    #dbg_value(i8 %1, !6,");
    assert_contains(text, "@llvm.dbg.value(metadata i8 poison, metadata !6)");
    assert_contains(text, "label %3, label %2, !prof !{!\"branch_weights\", !\"expected\", "
                          "i32 2000, i32 1}\n");
    assert_contains(text, "\ndeclare i8 @llvm.ctpop.i8(i8)\n");
    assert_lacks(text, "uselistorder");
    arena_release(&context.arena);
}

static void test_order_of_an_addressed_label(void **state)
{
    Context context = {0};
    (void)state;
    Function *f = parse_function(
        &context,
        "define void @f() {\n  %z = ptrtoint ptr blockaddress(@g, %b) to i64\n  ret void\n}\n"
        "define void @g() {\n  br label %b\nb:\n  ret void\n  uselistorder label %b, { 1, 0 }\n}\n"
        "define i8 @h(i8 %x) {\n  %r = add i8 %x, %x\n  ret i8 %r\n  uselistorder i8 %x, { 1, 0 "
        "}\n}\n");
    f = parsed_function(f->module, "f");
    inst_remove(parsed_value(f, "z"));
    f->changed = true;
    Buf text = {0};
    f->module->dialect->write(&text, f->module);
    assert_lacks(buf_view(&text).ptr, "uselistorder label");
    assert_contains(buf_view(&text).ptr, "uselistorder i8");
    buf_release(&text);
    arena_release(&context.arena);
}

static void test_release_15(void **state)
{
    Sandbox *box = *state;
    Context context = {0};
    require_program(box, "llvm-as-15");
    const Function *f =
        parse_function(&context, "declare void @llvm.lifetime.start.p0i8(i64, i8*) argmemonly\n"
                                 "declare i8 @llvm.umin.v2i8(i8, i8)\n"
                                 "define <2 x i8> @f(<2 x i8> %x) { %p = alloca i8\n"
                                 "call void @llvm.lifetime.start.p0i8(i64 1, i8* %p)\n"
                                 "%a = add <2 x i8> %x, <i8 3, i8 3> ret <2 x i8> %a }");
    Module *module = f->module;
    module->llvm_version = 15;
    Value *a = parsed_value(f, "a");
    insert(a, OP_UMIN, ARGS(value_arg(a, 0), value_arg(a, 1)));
    assert_int_equal(module->dialect->writable_flags(module, OP_OR), 0);
    assert_false(module->dialect->can_write(module, &(Value){.op = OP_SCMP}));
    sandbox_write(box, "out.ll", rewritten(module));
    arena_release(&context.arena);
    assert_status(sandbox_run(box, "llvm-as-15 out.ll"), 0);
}

static void add_twice(PairFile *file, const Function *function, Str name)
{
    llvm_pairs_add(file, &(Pair){name, function, function, UNDEF_WHOLE, false});
}

static void test_pairs_keep_unlike_things_apart(void **state)
{
    Buf out = {0};
    PairFile *file = llvm_pairs_new();
    (void)state;
    for (unsigned i = 0; i < 3; i++) {
        Context context = {0};
        const Str text = str_format(&context.arena,
                                    "%%t = type { i%u } @g = constant %%t zeroinitializer\n"
                                    "define ptr @f() { ret ptr @g }",
                                    8 + i % 2);
        add_twice(file, parse_function(&context, text.ptr), STR("a b"));
        arena_release(&context.arena);
    }
    llvm_pairs_finish(file, &out);
    Context context = {0};
    const Module *module = parse_module(&context, buf_finish(&context.arena, &out).ptr);
    assert_contains(module->source.text.ptr, "%t.1 = type { i9 }\n");
    assert_contains(module->source.text.ptr, "@g.1 = constant %t.1 zeroinitializer\n");
    assert_contains(parsed_text(parsed_function(module, "tgt_a_b.1")), "ret ptr @g.1\n");
    assert_contains(parsed_text(parsed_function(module, "src_a_b.2")), "ret ptr @g\n");
    arena_release(&context.arena);
}

static void test_llvm_reads_pairs(void **state)
{
    Sandbox *box = *state;
    Context context = {0};
    Buf out = {0};
    require_program(box, "llvm-as-22");
    const Module *module = parse_file(&context, constructs);
    PairFile *file = llvm_pairs_new();
    const char *const names[] = {"numbers", "atomics", "scalable", "strict", "debugged"};
    for (unsigned i = 0; i < COUNT_OF(names); i++)
        add_twice(file, parsed_function(module, names[i]), str_of(names[i]));
    llvm_pairs_finish(file, &out);
    sandbox_write(box, "pairs.ll", buf_finish(&context.arena, &out).ptr);
    arena_release(&context.arena);
    assert_status(sandbox_run(box, "llvm-as-22 pairs.ll"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_unchanged_text_is_copied),
        SANDBOXED(test_llvm_reads_the_same_module),
        cmocka_unit_test(test_dropped_attributes_stay_dropped),
        cmocka_unit_test(test_edits),
        SANDBOXED(test_order_of_an_addressed_label),
        SANDBOXED(test_release_15),
        cmocka_unit_test(test_pairs_keep_unlike_things_apart),
        SANDBOXED(test_llvm_reads_pairs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
