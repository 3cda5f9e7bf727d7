/* The evidence that queries record: all that the answer needs, and nothing else. */
#include "tests/harness.h"

#include "combine/analysis/analysis.h"
#include "ir/constant.h"
#include "tests/parse.h"

/* A function's last return is the root. */
typedef struct {
    Context context;
    Rewrite rewrite;
} Fixture;

static int setup(void **state)
{
    *state = test_calloc(1, sizeof(Fixture));
    return 0;
}

static int teardown(void **state)
{
    Fixture *fixture = *state;
    analysis_free(fixture->rewrite.analysis);
    arena_release(&fixture->context.arena);
    test_free(fixture);
    return 0;
}

static Rewrite *start(Fixture *fixture, const char *text)
{
    Function *function = parse_function(&fixture->context, text);
    fixture->rewrite = (Rewrite){.arena = &fixture->context.arena,
                                 .context = &fixture->context,
                                 .module = function->module,
                                 .function = function,
                                 .root = VEC_LAST(&function->blocks)->last,
                                 .analysis = analysis_new(&fixture->context.arena, function)};
    rewrite_reset(&fixture->rewrite);
    return &fixture->rewrite;
}

static Value *named(const Rewrite *rewrite, const char *name)
{
    return parsed_value(rewrite->function, name);
}

/* What has been seen, in the function's order: names, "assume" and "edge". Starts afresh. */
static const char *take_evidence(Rewrite *rewrite)
{
    Str text = STR("");
    FOR_BLOCKS (block, rewrite->function) {
        FOR_INSTS (inst, block) {
            bool is_seen = false;
            VEC_EACH (Value *, seen, &rewrite->seen)
                is_seen |= *seen == inst;
            const Str name = inst->name.len ? inst->name : op_info(inst->op)->name;
            if (is_seen)
                text = str_format(rewrite->arena, "%s %.*s", text.ptr, STR_ARG(name));
        }
    }
    for (unsigned i = 0; i < rewrite->edges.len; i++)
        text = str_format(rewrite->arena, "%s edge", text.ptr);
    rewrite_reset(rewrite);
    return text.ptr + (text.len > 0);
}

static void only_the_needed_steps_are_seen(void **state)
{
    Rewrite *rewrite = start(*state, "define i8 @f(i8 %x, i8 %y) {\n"
                                     "  %product = mul i8 %x, 6\n"
                                     "  %half = lshr i8 %product, 1\n"
                                     "  %even = shl i8 %y, 1\n"
                                     "  %both = and i8 %half, %even\n"
                                     "  ret i8 %both\n"
                                     "}\n");
    Value *both = named(rewrite, "both");
    assert_true(analysis_is_nonnegative(rewrite, both));
    assert_string_equal(take_evidence(rewrite), "half both");
    assert_true(analysis_has_bits(rewrite, both, 1, 0));
    assert_string_equal(take_evidence(rewrite), "even both");
    assert_false(analysis_has_bits(rewrite, both, 3, 0));
    assert_string_equal(take_evidence(rewrite), "");
}

static void only_the_needed_conditions_are_seen(void **state)
{
    Rewrite *rewrite = start(*state, "define i8 @f(i8 %x, i8 %y) {\n"
                                     "entry:\n"
                                     "  %nonzero = icmp ne i8 %x, 0\n"
                                     "  call void @llvm.assume(i1 %nonzero)\n"
                                     "  %small = icmp ult i8 %x, 16\n"
                                     "  %above = icmp sgt i8 %y, %x\n"
                                     "  %both = and i1 %small, %above\n"
                                     "  br i1 %both, label %inside, label %outside\n"
                                     "outside:\n"
                                     "  ret i8 0\n"
                                     "inside:\n"
                                     "  ret i8 %x\n"
                                     "}\n");
    Value *x = named(rewrite, "x"), *y = named(rewrite, "y");
    assert_true(analysis_is_nonzero(rewrite, x));
    assert_string_equal(take_evidence(rewrite), "nonzero assume");
    assert_true(analysis_has_bits(rewrite, x, 0xf0, 0));
    assert_string_equal(take_evidence(rewrite), "small both edge");
    assert_true(analysis_holds(rewrite, PRED_NE, x, y));
    assert_string_equal(take_evidence(rewrite), "above both edge");

    rewrite->root = rewrite->function->blocks.items[1]->last;
    analysis_leave_root(rewrite->analysis);
    assert_false(analysis_has_bits(rewrite, x, 0xf0, 0));
    assert_true(analysis_is_nonzero(rewrite, x));

    rewrite->root = named(rewrite, "nonzero")->next;
    analysis_leave_root(rewrite->analysis);
    assert_false(analysis_is_nonzero(rewrite, x));
}

static void a_supposition_ends(void **state)
{
    Rewrite *rewrite = start(*state, "define i1 @f(i8 %x) {\n"
                                     "  %small = icmp ult i8 %x, 4\n"
                                     "  %negative = icmp slt i8 %x, 0\n"
                                     "  ret i1 %small\n"
                                     "}\n");
    Value *small = named(rewrite, "small"), *negative = named(rewrite, "negative");
    assert_int_equal(analysis_implies(rewrite, small, true, negative), ANSWER_FALSE);
    assert_string_equal(take_evidence(rewrite), "small negative");
    assert_int_equal(analysis_implies(rewrite, small, false, negative), ANSWER_UNKNOWN);
    assert_int_equal(analysis_decide(rewrite, negative), ANSWER_UNKNOWN);
    assert_string_equal(take_evidence(rewrite), "");
}

static void facts_stop_where_no_proof_could_follow(void **state)
{
    Rewrite *rewrite = start(*state, "define i8 @f(i1 %c, i8 %x) {\n"
                                     "entry:\n"
                                     "  %low = and i8 %x, 7\n"
                                     "  %frozen = freeze i8 %low\n"
                                     "  br i1 %c, label %divide, label %join\n"
                                     "divide:\n"
                                     "  %quotient = udiv i8 5, %x\n"
                                     "  br label %join\n"
                                     "join:\n"
                                     "  %either = phi i8 [ %quotient, %divide ], [ 5, %entry ]\n"
                                     "  ret i8 %either\n"
                                     "}\n");
    assert_true(analysis_is_nonnegative(rewrite, named(rewrite, "low")));
    assert_false(analysis_is_nonnegative(rewrite, named(rewrite, "frozen")));
    assert_false(analysis_is_nonnegative(rewrite, named(rewrite, "either")));
}

static void poison_is_followed(void **state)
{
    Rewrite *rewrite = start(*state, "define i8 @f(i8 noundef %x, i8 %y, i1 %c) {\n"
                                     "  %plain = add i8 %x, 1\n"
                                     "  %exact = add nsw i8 %x, 1\n"
                                     "  %sum = add i8 %plain, %y\n"
                                     "  %chosen = select i1 %c, i8 %y, i8 0\n"
                                     "  ret i8 %sum\n"
                                     "}\n");
    Value *y = named(rewrite, "y"), *exact = named(rewrite, "exact");
    assert_true(analysis_is_defined(rewrite, named(rewrite, "plain")));
    assert_string_equal(take_evidence(rewrite), "plain");
    assert_false(analysis_not_poison(rewrite, exact));
    assert_false(analysis_not_undef(rewrite, named(rewrite, "sum")));
    assert_false(analysis_poison_implies(rewrite, y, named(rewrite, "chosen")));
    assert_string_equal(take_evidence(rewrite), "");
    assert_true(analysis_not_undef(rewrite, exact));
    assert_true(analysis_poison_implies(rewrite, named(rewrite, "sum"), y));
}

int main(void)
{
#define WITH_FIXTURE(test) cmocka_unit_test_setup_teardown(test, setup, teardown)
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(only_the_needed_steps_are_seen),
        WITH_FIXTURE(only_the_needed_conditions_are_seen),
        WITH_FIXTURE(a_supposition_ends),
        WITH_FIXTURE(facts_stop_where_no_proof_could_follow),
        WITH_FIXTURE(poison_is_followed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
