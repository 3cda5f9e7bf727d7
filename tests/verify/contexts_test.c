/* No context tells the two sides of a proved pair apart. The interpreter makes up callers and
 * callees that alias, leave memory undefined, write, free, unwind and look at pointers' bits.
 * A failure is a false proof or a false refutation. PEEP_TEST_SCALE makes the run longer. */
#include <glob.h>

#include "fuzz/input/mutate.h"
#include "interp/trial/trial.h"
#include "ir/derived.h"
#include "tests/generated.h"
#include "tests/harness.h"
#include "tests/near_pairs.h"
#include "tests/parse.h"
#include "verify/semantics/calls/callee.h"
#include "verify/semantics/calls/library.h"
#include "verify/verify.h"

enum { STEPS = 6000 };

static const char *const forms[] = {
    "$r = load i8, ptr $p",
    "$r = load i8, ptr $p",
    "$r = load i8, ptr $p, !tbaa !3",
    "$t = load i16, ptr $p, align 1\n$r = trunc i16 $t to i8",
    "$t = load ptr, ptr %slot\n$r = load i8, ptr $t",
    "store i8 $v, ptr $p",
    "store i8 $v, ptr $p",
    "store i8 $v, ptr $p, !tbaa !4",
    "$t = load i8, ptr $p\nstore i8 $t, ptr $p",
    "store ptr $p, ptr %slot",
    "store ptr $p, ptr @shelf",
    "$t = ptrtoint ptr $p to i64\nstore i64 $t, ptr @shelf",
    "$t = ptrtoint ptr $p to i64\n$r = trunc i64 $t to i8",
    "$t = icmp eq ptr $p, $p\n$r = zext i1 $t to i8",
    "$t = getelementptr inbounds i8, ptr $p, i8 $v\n$r = load i8, ptr $t",
    "call void @llvm.memset.p0.i64(ptr $p, i8 $v, i64 2, i1 false)",
    "call void @llvm.memcpy.p0.p0.i64(ptr $p, ptr $p, i64 2, i1 false)",
    "call void @llvm.lifetime.end.p0(ptr %a)",
    "call void @free(ptr $p)",
    "$t = call ptr @malloc(i64 2)\nstore ptr $t, ptr %slot",
    "$r = call i8 @event(i8 $v)",
    "$r = call i8 @event(i8 $v) nounwind willreturn",
    "$r = call i8 @event(i8 $v) nounwind willreturn memory(none)",
    "$r = call i8 @takes(ptr $p)",
    "$r = call i8 @takes(ptr $p)",
    "$r = call i8 @takes(ptr readonly captures(none) $p)",
    "$r = call i8 @takes(ptr $p) memory(argmem: readwrite)",
    "$r = call i8 @takes(ptr $p) nofree nosync",
    "$r = call i8 @takes(ptr byval(i8) $p)",
    "$r = call i8 @takes(ptr dereferenceable(2) $p)",
    ("invoke i8 @takes(ptr $p) to label %ok$n unwind label %pad$n\npad$n:\n"
     "$t = landingpad {ptr, i32} cleanup\nstore i8 $v, ptr $p\nresume {ptr, i32} $t\nok$n:"),
    "$r = add nuw i8 $v, $v",
};
static const char *const values[] = {"%x", "%y", "0", "1"};
static const char *const pointers[] = {"%p", "%p", "%p1", "%q", "%q", "%a", "%a1", "@g"};
static const char *const parameters[] = {
    "i8 %x, i8 noundef %y, ptr %p, ptr %q",
    "i8 %x, i8 noundef %y, ptr noalias noundef %p, ptr noundef %q",
    "i8 %x, i8 noundef %y, ptr dereferenceable(2) %p, ptr readonly captures(none) %q",
};
static const Language language = {
    "i8",
    NULL,
    "%a = alloca [4 x i8], align 2\n%slot = alloca ptr\nstore ptr %q, ptr %slot\n"
    "%a1 = getelementptr i8, ptr %a, i8 1\n%p1 = getelementptr inbounds i8, ptr %p, i8 1\n",
    "@g = global [4 x i8] zeroinitializer, align 2\n@shelf = global ptr null\n"
    "declare i8 @event(i8)\ndeclare i8 @takes(ptr)\ndeclare i32 @personality(...)\n"
    "declare noalias ptr @malloc(i64)\ndeclare void @free(ptr)\n"
    "!0 = !{!\"root\"}\n!1 = !{!\"a\", !0, i64 0}\n!2 = !{!\"b\", !0, i64 0}\n"
    "!3 = !{!1, !1, i64 0}\n!4 = !{!2, !2, i64 0}\n",
    LIST(form, forms),
    LIST(value, values),
    LIST(pointer, pointers),
    .attributes = "personality ptr @personality"};

typedef struct {
    unsigned pairs, contexts, told_apart;
} Tally;

static void try_contexts(Tally *tally, Arena *arena, const Pair *pair, uint64_t steps)
{
    const TrialOptions options = {steps, .seed = tally->pairs++, .explain = true, .is_rough = true,
                                  .is_library = name_has_meaning};
    const TrialResult result = trial_search(arena, pair, &options);
    tally->contexts += result.judged;
    tally->told_apart += result.verdict != REPLAY_UNCLEAR;
    if (result.verdict != REPLAY_UNCLEAR)
        print_error("%s%s%.*s\n%.*s\n", parsed_text(pair->before), parsed_text(pair->after),
                    STR_ARG(result.reason), STR_ARG(result.example));
}

static void conclude(const Tally *tally)
{
    print_message("%u proved pairs in %u contexts\n", tally->pairs, tally->contexts);
    assert_int_equal(tally->told_apart, 0);
    assert_true(tally->pairs > 0 && tally->contexts > 10 * tally->pairs);
}

static void generated_pairs(void **state)
{
    (void)state;
    const VerifyOptions options = {.budget = VERIFY_USUAL_BUDGET / 8};
    Verifier *verifier = verifier_new();
    Tally tally = {0};
    for (unsigned round = 0; round < scaled_rounds(120); round++) {
        Context context = {0};
        Random random = generated_start(&context, round, 0).random;
        Language dialect = language;
        dialect.parameters = parameters[round % COUNT_OF(parameters)];
        Pair pair = near_pair(&context, &random, &dialect, 4);
        pair.undef = UNDEF_PARTIAL;
        if (!pair_is_identical(&pair) &&
            verify_pair(verifier, &context.arena, &pair, &options).verdict == VERDICT_PROVED)
            try_contexts(&tally, &context.arena, &pair, 4 * STEPS);
        arena_release(&context.arena);
    }
    verifier_free(verifier);
    conclude(&tally);
}

/* A loop, and the same with one flag, constant, predicate, opcode or operand changed. */
static void near_misses_of_loops(void **state)
{
    (void)state;
    const VerifyOptions options = {.budget = VERIFY_USUAL_BUDGET / 16};
    Verifier *verifier = verifier_new();
    Tally tally = {0};
    for (unsigned round = 0; round < scaled_rounds(24); round++) {
        Context context = {0};
        Generator g = generated_start(&context, round,
                                      WITH_LOOPS | (round % 2 ? WITH_MEMORY : 0) |
                                          (round % 3 ? 0 : WITH_CALLS));
        const Function *before = generate_function(&g);
        const Pair pair = {STR("loop"), before, mutate_slightly(&g, before),
                           .undef = UNDEF_PARTIAL};
        if (pair.after && !pair_is_identical(&pair) &&
            verify_pair(verifier, &context.arena, &pair, &options).verdict == VERDICT_PROVED)
            try_contexts(&tally, &context.arena, &pair, 4 * STEPS);
        arena_release(&context.arena);
    }
    verifier_free(verifier);
    conclude(&tally);
}

/* Another test sees to it that these are proved. */
static void pairs_of_the_corpus(void **state)
{
    (void)state;
    glob_t files;
    assert_int_equal(glob("corpus/pairs/*.ll", 0, NULL, &files), 0);
    Tally tally = {0};
    for (size_t i = 0; i < files.gl_pathc; i++) {
        Context context = {0};
        const Module *module = parse_file(&context, files.gl_pathv[i]);
        const UndefModel undef =
            strstr(files.gl_pathv[i], "/partial") ? UNDEF_PARTIAL : UNDEF_WHOLE;
        VEC_EACH (Function *, function, &module->functions) {
            const Str name = (*function)->name;
            if (!str_starts(name, STR("src_proved")) && !str_starts(name, STR("src_licensed")))
                continue;
            const Str target =
                str_format(&context.arena, "tgt%.*s", (int)name.len - 3, name.ptr + 3);
            const Pair pair = {
                name, function_expanded(&context.arena, *function),
                function_expanded(&context.arena, parsed_function(module, target.ptr)),
                .undef = undef};
            try_contexts(&tally, &context.arena, &pair, scaled_rounds(STEPS));
        }
        arena_release(&context.arena);
    }
    globfree(&files);
    conclude(&tally);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(generated_pairs),
                                       cmocka_unit_test(near_misses_of_loops),
                                       cmocka_unit_test(pairs_of_the_corpus)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
