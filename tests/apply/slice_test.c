/* Wrong rewrites, made on purpose and with all the evidence that a combine could claim. The check
 * must stop each, and let through its right twin. */
#include "apply/checker.h"
#include "combine/optimize.h"
#include "tests/harness.h"
#include "tests/parse.h"

#define PRELUDE                                     \
    "declare void @use(i8)\ndeclare void @exit()\n" \
    "declare i1 @is_small(i8)\ndeclare i1 @again()\ndeclare void @use_float(float)\n"

static Value *named(const Rewrite *rewrite, const char *name)
{
    return parsed_value(rewrite->function, name);
}

/* Whether the root is %r. If so, sees every instruction and every edge of the function. */
static bool is_marked(Rewrite *rewrite, const Value *root)
{
    if (!str_is(root->name, "r"))
        return false;
    FOR_BLOCKS (block, rewrite->function) {
        FOR_INSTS (inst, block)
            rewrite_see(rewrite, inst);
        for (unsigned i = 0; i < block->last->target_count; i++)
            rewrite_see_edge(rewrite, block, block->last->targets[i]);
    }
    return true;
}

static bool commit(Rewrite *rewrite, Value *value)
{
    return rewrite_commit_root(rewrite, "planted", value);
}

static bool to_zero(Rewrite *rewrite, Value *root)
{
    return is_marked(rewrite, root) && commit(rewrite, constant_zero(rewrite->context, root->type));
}

static bool to_x(Rewrite *rewrite, Value *root)
{
    return is_marked(rewrite, root) && commit(rewrite, named(rewrite, "x"));
}

static bool accept_planted(void *state, const Proposal *proposal)
{
    return strcmp(proposal->name, "planted") == 0 && checker_accept(state, proposal);
}

/* How many of the combine's rewrites of this function are applied; it must propose some. */
static unsigned applied(Combine *combine, const char *text)
{
    Context context = {0};
    Function *function =
        parse_function(&context, str_format(&context.arena, PRELUDE "%s", text).ptr);
    Checker checker = {.cache = cache_new_in_memory(), .trust = TRUST_GATE};
    const OptimizeOptions options = {.accept = accept_planted, .state = &checker, .extra = combine};
    const unsigned count = optimize_function(function, &options).applied;
    const unsigned proposed = checker.tallies.len;
    cache_free(checker.cache);
    checker_release(&checker);
    arena_release(&context.arena);
    assert_int_equal(proposed, 1);
    return count;
}

#define assert_applied(combine, text) assert_int_equal(applied(combine, text), 1)
#define assert_stopped(combine, text) assert_int_equal(applied(combine, text), 0)

static void test_a_wrong_known_bit_is_caught(void **state)
{
    (void)state;
    assert_applied(to_zero,
                   "define i8 @f(i8 %x) { %s = shl i8 %x, 2  %r = and i8 %s, 3  ret i8 %r }");
    assert_stopped(to_zero,
                   "define i8 @f(i8 %x) { %s = shl i8 %x, 1  %r = and i8 %s, 3  ret i8 %r }");
}

static void test_ub_counts_only_once_it_is_certain(void **state)
{
    (void)state;
    assert_applied(to_zero,
                   "define i1 @f(i8 %x, i8 %y) { %q = udiv i8 %x, %y  call void @use(i8 %q)"
                   "  %r = icmp eq i8 %y, 0  ret i1 %r }");
    assert_stopped(to_zero, "define i1 @f(i8 %x, i8 %y) { %r = icmp eq i8 %y, 0  call void @exit()"
                            "  %q = udiv i8 %x, %y  call void @use(i8 %q)  ret i1 %r }");
}

static void test_an_assume_counts_only_once_it_has_run(void **state)
{
    (void)state;
    assert_applied(to_zero, "define i8 @f(i8 %x) { %c = icmp ult i8 %x, 8"
                            "  call void @llvm.assume(i1 %c)  %r = lshr i8 %x, 3  ret i8 %r }");
    assert_stopped(to_zero, "define void @f(i8 %x) { %r = lshr i8 %x, 3  call void @use(i8 %r)"
                            "  %c = icmp ult i8 %x, 8  call void @llvm.assume(i1 %c)  ret void }");
}

static void test_a_branch_counts_only_where_its_edge_dominates(void **state)
{
    (void)state;
    assert_applied(to_zero, "define i8 @f(i8 %x) { %c = icmp ult i8 %x, 8"
                            "  br i1 %c, label %a, label %b\n"
                            "a: %r = lshr i8 %x, 3  ret i8 %r\nb: ret i8 1 }");
    assert_stopped(to_zero, "define i8 @f(i8 %x) { %c = icmp ult i8 %x, 8"
                            "  br i1 %c, label %a, label %b\n"
                            "a: %r = lshr i8 %x, 3  ret i8 %r\nb: br label %a }");
}

/* Drops the mask of %m as if only the low bits of it were wanted. */
static bool drop_mask(Rewrite *rewrite, Value *root)
{
    if (!is_marked(rewrite, root) || value_arg(root, 0)->op != OP_AND)
        return false;
    Value *x = named(rewrite, "x");
    if (value_arg(root, 0)->use_count == 1)
        return commit(rewrite, rewrite_rebuild(rewrite, root, root->flags, &x));
    rewrite->root = value_arg(root, 0);
    const bool done = commit(rewrite, x);
    rewrite->root = root;
    return done;
}

static void test_a_changed_value_with_other_users_is_a_result(void **state)
{
    (void)state;
    assert_applied(drop_mask, "define i4 @f(i8 %x) { %m = and i8 %x, 15"
                              "  %r = trunc i8 %m to i4  ret i4 %r }");
    assert_stopped(drop_mask, "define i4 @f(i8 %x) { %m = and i8 %x, 15  call void @use(i8 %m)"
                              "  %r = trunc i8 %m to i4  ret i4 %r }");
    assert_stopped(drop_mask, "define i4 @f(i8 %x) { %m = and i8 %x, 15"
                              "  %r = trunc nuw i8 %m to i4  ret i4 %r }");
}

static void test_a_freeze_that_survives_is_shared(void **state)
{
    (void)state;
    assert_applied(to_zero, "define i8 @f(i8 %x) { %s = shl nuw i8 %x, 1  %z = freeze i8 %s"
                            "  %r = and i8 %z, 1  ret i8 %r }");
    assert_stopped(to_zero, "define i8 @f(i8 %x) { %s = shl nuw i8 %x, 1  %z = freeze i8 %s"
                            "  call void @use(i8 %z)  %r = and i8 %z, 1  ret i8 %r }");
}

static void test_a_sign_of_zero_that_survives_is_shared(void **state)
{
    (void)state;
#define ZERO_OF_ANY_SIGN "define i32 @f() { %z = fadd nsz float -0.0, -0.0  "
    assert_applied(to_zero, ZERO_OF_ANY_SIGN "%r = bitcast float %z to i32  ret i32 %r }");
    assert_stopped(to_zero, ZERO_OF_ANY_SIGN "call void @use_float(float %z)"
                                             "  %r = bitcast float %z to i32  ret i32 %r }");
}

static void test_a_choice_that_survives_cannot_be_made_to_be_ub(void **state)
{
    (void)state;
    assert_stopped(to_x, "define i8 @f(i8 %x) { %z = freeze i8 %x  %c = icmp eq i8 %z, 1"
                         "  br i1 %c, label %a, label %b\n"
                         "b: ret i8 0\na: %r = mul i8 %z, %z  ret i8 %r }");
    /* The branch that keeps zero from the division is in no pair, since it tests a call. */
    assert_stopped(to_x, "define i8 @f(i8 range(i8 1, 2) %x) { %z = freeze i8 %x"
                         "  %c = call i1 @is_small(i8 %z)  br i1 %c, label %b, label %a\n"
                         "b: ret i8 0\na: %r = udiv i8 1, %z  ret i8 %r }");
    assert_applied(to_x, "define i8 @f(i8 range(i8 1, 2) %x) { %z = freeze i8 %x"
                         "  %r = udiv i8 1, %z  call void @use(i8 %z)  ret i8 %r }");
#define ZERO_IF(test)                                                                         \
    "define i1 @f(float noundef nofpclass(nan inf sub norm) %y) { %z = fadd nsz float %y, %y" \
    "  %bits = bitcast float %z to i32  %c = " test "  br i1 %c, label %a, label %b\n"        \
    "b: ret i1 0\na: "
    assert_stopped(to_zero,
                   ZERO_IF("icmp eq i32 %bits, 0") "%r = icmp eq i32 %bits, 0  ret i1 %r }");
    assert_applied(to_zero, ZERO_IF("fcmp oge float %z, 0.0") "%r = fcmp ogt float %z, 0.0"
                                                              "  ret i1 %r }");
}

/* Computes the root anew just before %early. */
static bool hoist(Rewrite *rewrite, Value *root)
{
    if (!is_marked(rewrite, root) || value_arg(root, 0) == named(rewrite, "x"))
        return false;
    rewrite->place = named(rewrite, "early");
    return commit(rewrite,
                  rewrite_binary(rewrite, root->op, 0, named(rewrite, "x"), value_arg(root, 1)));
}

static void test_a_new_instruction_is_checked_where_it_goes(void **state)
{
    (void)state;
#define GUARDED(code)                                                                 \
    "define i8 @f(i8 %x, i8 %y) { %early = call i1 @again()  %w = or i8 %x, 0  " code \
    "  ret i8 %r }"
    assert_applied(hoist, GUARDED("%r = mul i8 %w, %y"));
    assert_stopped(hoist, GUARDED("%r = udiv i8 %w, %y"));
    assert_stopped(hoist, GUARDED("%late = add i8 %y, 1  %r = mul i8 %w, %late"));
}

static void test_a_loop_is_proved_for_any_iteration(void **state)
{
    (void)state;
#define LOOP(step)                                                                      \
    "define i8 @f() { e: br label %l\nl: %r = phi i8 [ 0, %e ], [ %n, %l ]  " step "\n" \
    "%c = call i1 @again()  br i1 %c, label %l, label %x\nx: ret i8 %r }"
    assert_applied(to_zero, LOOP("%n = mul i8 %r, 3"));
    assert_stopped(to_zero, LOOP("%n = add i8 %r, 64"));
    /* %x of the last iteration is not %x of this one. */
    assert_stopped(to_zero, "define i1 @f() { e: br label %l\n"
                            "l: %p = phi i1 [ poison, %e ], [ %x, %l ]  %x = call i1 @again()\n"
                            "%r = xor i1 %p, %x  br i1 %x, label %l, label %o\no: ret i1 %r }");
}

static void test_a_memory_pair_holds_all_that_is_between(void **state)
{
    (void)state;
#define BETWEEN(code)                                                                           \
    "define i8 @f(ptr %p, ptr %q, i8 %x) { store i8 %x, ptr %p  " code "  %r = load i8, ptr %p" \
    "  ret i8 %r }"
    assert_applied(to_x, BETWEEN("%n = getelementptr i8, ptr %p, i64 1  store i8 0, ptr %n"));
    assert_stopped(to_x, BETWEEN("store i8 0, ptr %q"));
    assert_stopped(to_x, BETWEEN("call void @exit()"));
    assert_stopped(to_x, BETWEEN("%o = atomicrmw add ptr %q, i8 1 seq_cst"));
    assert_stopped(to_x, "define i8 @f(ptr %p, i8 %x, i1 %c) { br i1 %c, label %a, label %b\n"
                         "a: store i8 %x, ptr %p  br label %b\n"
                         "b: %r = load i8, ptr %p  ret i8 %r }");
}

static bool erase_both_and_store_last(Rewrite *rewrite, Value *root)
{
    Value *last = root->block->last->prev;
    if (root->op != OP_STORE || root->prev || root == last)
        return false;
    rewrite_erase(rewrite, root);
    rewrite_erase(rewrite, last);
    rewrite->place = last;
    rewrite_rebuild(rewrite, last, 0, (Value *[]){value_arg(last, 0), value_arg(last, 1)});
    rewrite_see(rewrite, named(rewrite, "q"));
    return rewrite_commit(rewrite, "planted", ORIGIN_EXACT);
}

static void test_a_load_between_the_edits_is_a_result(void **state)
{
    (void)state;
#define READ_BETWEEN(offset)                                                                \
    "define i8 @f(ptr %p) { store i8 1, ptr %p  %q = getelementptr i8, ptr %p, i64 " offset \
    "  %v = load i8, ptr %q  store i8 2, ptr %p  ret i8 %v }"
    assert_applied(erase_both_and_store_last, READ_BETWEEN("1"));
    assert_stopped(erase_both_and_store_last, READ_BETWEEN("0"));
}

static bool to_zero_without_store(Rewrite *rewrite, Value *root)
{
    if (!is_marked(rewrite, root))
        return false;
    rewrite_erase(rewrite, value_only_user(named(rewrite, "late")));
    return commit(rewrite, constant_zero(rewrite->context, root->type));
}

static void test_an_access_after_a_call_excuses_nothing_before_it(void **state)
{
    (void)state;
#define NULL_THEN_LOADED(promises)                                                      \
    "define void @f(ptr noundef %p) { %c = icmp eq ptr %p, null  %r = zext i1 %c to i8" \
    "  call void @use(i8 %r) " promises                                                 \
    "  %late = load i8, ptr %p  store i8 %late, ptr %p  ret void }"
    assert_applied(to_zero_without_store,
                   NULL_THEN_LOADED("willreturn nounwind memory(inaccessiblemem: write)"));
    assert_stopped(to_zero_without_store, NULL_THEN_LOADED(""));
}

static bool read_twice(Rewrite *rewrite, Value *root)
{
    Value *x = named(rewrite, "x");
    return is_marked(rewrite, root) && root->op == OP_SHL &&
           commit(rewrite, rewrite_binary(rewrite, OP_ADD, 0, x, x));
}

static void test_an_input_may_be_undef(void **state)
{
    (void)state;
    assert_applied(read_twice, "define i8 @f(i8 noundef %x) { %r = shl i8 %x, 1  ret i8 %r }");
    assert_stopped(read_twice, "define i8 @f(i8 %x) { %r = shl i8 %x, 1  ret i8 %r }");
}

static void test_a_hole_of_a_shuffle_may_be_undef(void **state)
{
    (void)state;
#define WITH_HOLE(attribute)                                                             \
    "define <2 x i8> @f(<2 x i8> " attribute " %x) {\n"                                  \
    "  %r = shufflevector <2 x i8> %x, <2 x i8> poison, <2 x i32> <i32 0, i32 poison>\n" \
    "  ret <2 x i8> %r }"
    assert_applied(to_x, WITH_HOLE("noundef"));
    assert_stopped(to_x, WITH_HOLE(""));
}

/* Drops the last case of the switch on %r. */
static bool drop_case(Rewrite *rewrite, Value *root)
{
    if (root->op != OP_SWITCH || root->arg_count < 3 || !is_marked(rewrite, value_arg(root, 0)))
        return false;
    rewrite_drop_case(rewrite, 2);
    return rewrite_commit(rewrite, "planted", ORIGIN_EXACT);
}

static void test_only_a_case_that_is_never_taken_goes(void **state)
{
    (void)state;
#define SWITCH(number, guard)                                                      \
    "define i8 @f(i8 %x) { %r = shl i8 %x, 1  %c = icmp ult i8 %r, 9  " guard "\n" \
    "s: switch i8 %r, label %b [ i8 0, label %a  i8 " number ", label %a ]\n"      \
    "a: call void @exit()  ret i8 1\nb: ret i8 2 }"
    assert_applied(drop_case, SWITCH("3", "br label %s"));
    assert_stopped(drop_case, SWITCH("4", "br label %s"));
    assert_applied(drop_case, SWITCH("10", "br i1 %c, label %s, label %b"));
    assert_stopped(drop_case,
                   SWITCH("10", "br i1 %c, label %s, label %t\nt: call void @exit()  br label %s"));
}

static bool to_zero_by_aliasing(Rewrite *rewrite, Value *root)
{
    rewrite_see_aliasing(rewrite);
    return to_zero(rewrite, root);
}

/* The same, but the proof is not shown where %q comes from. */
static bool to_zero_blindly(Rewrite *rewrite, Value *root)
{
    if (!str_is(root->name, "r"))
        return false;
    FOR_INSTS (inst, root->block)
        if (inst->op == OP_STORE)
            rewrite_see(rewrite, inst);
    rewrite_see_aliasing(rewrite);
    return commit(rewrite, constant_zero(rewrite->context, root->type));
}

static void test_noalias_covers_no_pointer_that_may_come_from_it(void **state)
{
    (void)state;
#define AROUND(between)                                                           \
    "define i8 @f(ptr noalias %p, ptr %o, i64 %i) { store i8 0, ptr %p  " between \
    "  %r = load i8, ptr %p  ret i8 %r }"
    assert_applied(to_zero_blindly, AROUND("store i8 1, ptr %o"));
    assert_stopped(to_zero_blindly,
                   AROUND("%q = getelementptr i8, ptr %p, i64 %i  store i8 1, ptr %q"));
    assert_stopped(to_zero_by_aliasing, AROUND("%q = load ptr, ptr %o  store i8 1, ptr %q"));
    assert_stopped(to_zero_by_aliasing, AROUND("%q = inttoptr i64 %i to ptr  store i8 1, ptr %q"));
    assert_stopped(to_zero_by_aliasing, AROUND("call void @exit()"));
}

static void test_a_scope_holds_only_until_it_is_declared_again(void **state)
{
    (void)state;
#define SCOPED(between)                                                            \
    "define i8 @f(ptr %p, ptr %q) { store i8 0, ptr %p, !alias.scope !2  " between \
    "  %r = load i8, ptr %p, !alias.scope !2  ret i8 %r }\n"                       \
    "!0 = distinct !{!0}\n!1 = distinct !{!1, !0}\n!2 = !{!1}"
#define DECLARE "  call void @llvm.experimental.noalias.scope.decl(metadata !2)  "
    assert_applied(to_zero_by_aliasing, SCOPED("store i8 1, ptr %q, !noalias !2"));
    assert_stopped(to_zero_by_aliasing, SCOPED(DECLARE "store i8 1, ptr %q, !noalias !2" DECLARE));
}

static bool call_to_zero(Rewrite *rewrite, Value *root)
{
    if (!is_marked(rewrite, root))
        return false;
    for (unsigned i = 0; i < root->arg_count; i++)
        rewrite_see(rewrite, value_arg(root, i));
    return commit(rewrite, constant_zero(rewrite->context, root->type));
}

static void test_a_call_goes_only_if_its_meaning_is_known(void **state)
{
    (void)state;
#define CALLS(name, text, attribute)                                         \
    "@s = constant [2 x i8] c\"" text "\\00\"\ndeclare i64 @" name "(ptr)\n" \
    "define i64 @f() " attribute " { %r = call i64 @" name "(ptr @s)  ret i64 %r }"
    assert_applied(call_to_zero, CALLS("strlen", "\\00", ""));
    assert_stopped(call_to_zero, CALLS("strlen", "a", ""));
    assert_stopped(call_to_zero, CALLS("length", "\\00", ""));
    assert_stopped(call_to_zero, CALLS("strlen", "\\00", "\"no-builtins\""));
    assert_stopped(call_to_zero, "declare i32 @putchar(i32)\n"
                                 "define i32 @f() { %r = call i32 @putchar(i32 0)  ret i32 %r }");
}

/* Gives the user of %r the operand %x. */
static bool operand_to_x(Rewrite *rewrite, Value *root)
{
    if (!root->arg_count || !is_marked(rewrite, value_arg(root, 0)))
        return false;
    rewrite_set_operand(rewrite, root, 0, named(rewrite, "x"));
    return rewrite_commit(rewrite, "planted", ORIGIN_EXACT);
}

static void test_null_is_poison_only_where_its_user_says_so(void **state)
{
    (void)state;
#define OR_NULL(header, use) "define " header " { %r = select i1 %c, ptr null, ptr %x  " use " }"
#define ARGUMENTS " @f(i1 %c, ptr %x)"
    assert_applied(operand_to_x, OR_NULL("nonnull ptr" ARGUMENTS, "ret ptr %r"));
    assert_stopped(operand_to_x, OR_NULL("ptr" ARGUMENTS, "ret ptr %r"));
    assert_stopped(operand_to_x,
                   OR_NULL("i8" ARGUMENTS, "%v = load volatile i8, ptr %r  ret i8 %v"));
    assert_stopped(operand_to_x, OR_NULL("void" ARGUMENTS, "store ptr %r, ptr %x  ret void"));
}

static bool to_undef(Rewrite *rewrite, Value *root)
{
    rewrite->sees_birth = true;
    return is_marked(rewrite, root) &&
           commit(rewrite, constant_undef(rewrite->context, root->type));
}

static void test_an_alloca_is_undef_only_until_it_may_be_written(void **state)
{
    (void)state;
#define FRESH(between) \
    "define i8 @f(ptr %p) { %a = alloca i8  " between "  %r = load i8, ptr %a  ret i8 %r }"
    assert_applied(to_undef, FRESH(""));
    assert_stopped(to_undef, FRESH("store i8 1, ptr %a"));
    assert_stopped(to_undef, FRESH("store ptr %a, ptr %p  call void @exit()"));
}

static void test_an_atomic_store_is_among_the_accesses(void **state)
{
    (void)state;
#define PAST(store)                                                     \
    "define i8 @f(ptr %p, ptr %q, i8 %x) { store i8 %x, ptr %p  " store \
    "  %r = load i8, ptr %p  ret i8 %r }"
    assert_applied(to_x, PAST("store atomic i8 %x, ptr %p unordered, align 1"));
    assert_stopped(to_x, PAST("store atomic i8 0, ptr %q unordered, align 1"));
    assert_stopped(to_x, PAST("%o = load atomic i8, ptr %q acquire, align 1"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_wrong_known_bit_is_caught),
        cmocka_unit_test(test_null_is_poison_only_where_its_user_says_so),
        cmocka_unit_test(test_an_alloca_is_undef_only_until_it_may_be_written),
        cmocka_unit_test(test_an_atomic_store_is_among_the_accesses),
        cmocka_unit_test(test_ub_counts_only_once_it_is_certain),
        cmocka_unit_test(test_an_assume_counts_only_once_it_has_run),
        cmocka_unit_test(test_a_branch_counts_only_where_its_edge_dominates),
        cmocka_unit_test(test_a_changed_value_with_other_users_is_a_result),
        cmocka_unit_test(test_a_freeze_that_survives_is_shared),
        cmocka_unit_test(test_a_sign_of_zero_that_survives_is_shared),
        cmocka_unit_test(test_a_choice_that_survives_cannot_be_made_to_be_ub),
        cmocka_unit_test(test_a_new_instruction_is_checked_where_it_goes),
        cmocka_unit_test(test_a_loop_is_proved_for_any_iteration),
        cmocka_unit_test(test_a_memory_pair_holds_all_that_is_between),
        cmocka_unit_test(test_a_load_between_the_edits_is_a_result),
        cmocka_unit_test(test_an_access_after_a_call_excuses_nothing_before_it),
        cmocka_unit_test(test_noalias_covers_no_pointer_that_may_come_from_it),
        cmocka_unit_test(test_a_scope_holds_only_until_it_is_declared_again),
        cmocka_unit_test(test_a_call_goes_only_if_its_meaning_is_known),
        cmocka_unit_test(test_an_input_may_be_undef),
        cmocka_unit_test(test_only_a_case_that_is_never_taken_goes),
        cmocka_unit_test(test_a_hole_of_a_shuffle_may_be_undef),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
