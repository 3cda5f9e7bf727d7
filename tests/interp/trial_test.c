/* Refutation by running. Each wrong pair needs one thing to be made up or steered to. Each right
 * one would be refuted by a source's run that breaks a promise, or by only one of its choices. */
#include "interp/trial/trial.h"
#include "tests/harness.h"
#include "tests/parse.h"

static const char PRELUDE[] =
    "declare void @sink(i32)\ndeclare void @takes(ptr)\ndeclare i32 @get()\n"
    "declare void @fills(ptr initializes((0, 4)))\ndeclare i32 @personality(...)\n"
    "declare ptr @malloc(i64)\ndeclare void @free(ptr)\ndeclare i64 @strlen(ptr)\n"
    "declare i32 @memcmp(ptr, ptr, i64)\ndeclare i32 @toascii(i32)\n"
    "declare i32 @puts(ptr)\n@cell = global i32 0\n"
    "define i32 @bump(i32 %a) {\n%b = add i32 %a, 3\nret i32 %b\n}\n"
    "@text = constant [3 x i8] c\"ab\\00\"\n@other = constant [3 x i8] c\"ad\\00\"\n"
    "!0 = !{!\"root\"}\n!1 = !{!\"a\", !0, i64 0}\n!2 = !{!\"b\", !0, i64 0}\n"
    "!3 = !{!1, !1, i64 0}\n!4 = !{!2, !2, i64 0}\n"
    "!5 = distinct !{!5}\n!6 = distinct !{!6, !5}\n!7 = !{!6}\n";

/* The two sides have the same text, but for what stands in «source|target». */
typedef struct {
    const char *name;
    ReplayVerdict verdict;
    const char *text;
} Case;

#define RIGHT REPLAY_UNCLEAR
#define COUNTS_TO_N                                                          \
    "entry:\nbr label %loop\nloop:\n%i = phi i32 [0, %entry], [%j, %loop]\n" \
    "%j = add i32 %i, 1\n%more = icmp ult i32 %j, %n\n"
#define ENDS_LOOP "br i1 %more, label %loop, label %done\ndone:\n"
#define STORES_TWICE(first, second)                                                               \
    "{\nstore i32 1, ptr %p" first "\nstore i32 2, ptr %q" second "\n%r = load i32, ptr %p" first \
    "\nret i32 «%r|1»"

static const Case cases[] = {
    {"a late trip", REPLAY_VALUE,
     "(i32 %n) {\n" COUNTS_TO_N ENDS_LOOP
     "%r = call i32 @llvm.umin.i32(i32 %j, i32 «%j|700»)\nret i32 %r"},
    {"a late trip after atomic and volatile accesses", REPLAY_VALUE,
     "(ptr %p) {\nstart:\nfence acquire\nstore volatile i32 0, ptr @cell\n"
     "%n = atomicrmw add ptr %p, i32 1 seq_cst\nbr label %entry\n" COUNTS_TO_N ENDS_LOOP
     "%r = call i32 @llvm.umin.i32(i32 %j, i32 «%j|700»)\nret i32 %r"},
    {"an atomic access under nosync", RIGHT,
     "(ptr %p) nosync {\n%n = load atomic i32, ptr %p seq_cst, align 4\nret i32 «%n|poison»"},
    {"a string that is printed", RIGHT,
     "(ptr %p) {\ncall i32 @puts(ptr «%p|noundef nonnull dereferenceable(1) %p»)\nret i32 0"},
    {"two magic numbers", REPLAY_VALUE,
     "(i32 %x, ptr %p) {\n%y = add i32 %x, 77777\n%c = icmp eq i32 %y, 123456789\n"
     "br i1 %c, label %in, label %out\nin:\n%v = load i32, ptr %p\n%w = sub i32 %v, %x\n"
     "%d = icmp eq i32 %w, 31337\nbr i1 %d, label %deep, label %out\ndeep:\nret i32 "
     "«1|2»\nout:\nret i32 0"},
    {"a list", REPLAY_VALUE,
     "(ptr %head) {\nentry:\nbr label %loop\nloop:\n%p = phi ptr [%head, %entry], [%q, %loop]\n"
     "%i = phi i32 [0, %entry], [%j, %loop]\n%j = add i32 %i, 1\n%q = load ptr, ptr %p\n"
     "%more = icmp ne ptr %q, null\n" ENDS_LOOP "%r = and i32 %j, «-1|3»\nret i32 %r"},
    {"a range of pointers", REPLAY_MEMORY,
     "(ptr %first, ptr %end) {\nentry:\nbr label %loop\nloop:\n%p = phi ptr [%first, %entry], [%q, "
     "%loop]\n"
     "%v = phi i64 [5, %entry], [«6|7», %loop]\nstore i64 %v, ptr %p\n"
     "%q = getelementptr inbounds i64, ptr %p, i64 5\n%more = icmp ne ptr %q, %end\n" ENDS_LOOP
     "ret i32 0"},
    {"a read past the end", REPLAY_UB,
     "(ptr %p) {\n%q = getelementptr i32, ptr %p, i32 1\n%v = load i32, ptr «%p|%q»\nret i32 0"},
    {"a read of what is dereferenceable", RIGHT,
     "(ptr dereferenceable(8) %p) {\n%q = getelementptr i32, ptr %p, i32 1\n%v = load i32, ptr "
     "«%p|%q»\nret i32 0"},

    {"aliases", REPLAY_VALUE, "(ptr %p, ptr %q) " STORES_TWICE("", "")},
    {"noalias", RIGHT, "(ptr noalias %p, ptr %q) " STORES_TWICE("", "")},
    {"types", RIGHT, "(ptr %p, ptr %q) " STORES_TWICE(", !tbaa !3", ", !tbaa !4")},
    {"one type", REPLAY_VALUE, "(ptr %p, ptr %q) " STORES_TWICE(", !tbaa !3", ", !tbaa !3")},
    {"scopes", RIGHT, "(ptr %p, ptr %q) " STORES_TWICE(", !alias.scope !7", ", !noalias !7")},

    {"a result that is not the argument", RIGHT, "(i32 returned %x) {\nret i32 «1|%x»"},
    {"a capture", RIGHT,
     "(ptr captures(none) %p) {\n%r = ptrtoint ptr %p to i32\nret i32 «%r|poison»"},

    {"a call before UB", REPLAY_DOMAIN, "() {\ncall void @sink(i32 «1|2»)\nunreachable"},
    {"a call that returns, before UB", RIGHT,
     "() {\ncall void @sink(i32 «1|2») willreturn nounwind\nunreachable"},
    {"what a callee sees", REPLAY_DOMAIN,
     "() {\n%a = alloca i32\nstore i32 «1|2», ptr %a\ncall void @takes(ptr %a)\nret i32 0"},
    {"what a callee overwrites", RIGHT,
     "() {\n%a = alloca i32\nstore i32 «1|2», ptr %a\ncall void @fills(ptr %a)\n%r = load i32, ptr "
     "%a\nret i32 %r"},
    {"what a callee writes", REPLAY_VALUE,
     "() {\n%a = alloca i32\nstore i32 1, ptr %a\ncall void @takes(ptr %a)\n%r = load i32, ptr "
     "%a\nret i32 «%r|1»"},
    {"a cleanup", REPLAY_MEMORY,
     "(ptr %p) personality ptr @personality {\ninvoke i32 @get() to label %ok unwind label "
     "%pad\nok:\nret i32 0\n"
     "pad:\n%e = landingpad {ptr, i32} cleanup\nstore i32 «1|2», ptr %p\nresume {ptr, i32} %e"},
    {"inlining", RIGHT, "(i32 %x) {\n%r = «call i32 @bump(i32 %x)|add i32 %x, 3»\nret i32 %r"},
    {"wrong inlining", REPLAY_VALUE,
     "(i32 %x) {\n%r = «call i32 @bump(i32 %x)|add i32 %x, 4»\nret i32 %r"},

    {"a new object's contents", REPLAY_MEMORY,
     "(ptr %p) {\n%m = call ptr @malloc(i64 4)\nstore i32 «1|2», ptr %m\nstore ptr %m, ptr %p\nret "
     "i32 0"},
    {"a store before free", RIGHT,
     "(ptr %p) {\nstore i32 «1|2», ptr %p\ncall void @free(ptr %p)\nret i32 0"},
    {"a length", REPLAY_VALUE,
     "() {\n%n = call i64 @strlen(ptr @text)\n%r = trunc i64 %n to i32\nret i32 «%r|3»"},
    {"the size of memcmp's result", RIGHT,
     "() {\n%r = call i32 @memcmp(ptr @text, ptr @other, i64 2)\nret i32 «%r|-2»"},
    {"a function that is not modelled", RIGHT,
     "(i32 %x) {\n%r = «call i32 @toascii(i32 %x)|and i32 %x, 127»\nret i32 %r"},

    {"a freeze", RIGHT, "() {\n%r = freeze i32 poison\nret i32 «%r|12345»"},
    {"memory that was never written", RIGHT,
     "() {\n%a = alloca i32\n%r = load i32, ptr %a\nret i32 «%r|12345»"},
    {"a NaN's bits", RIGHT,
     "() {\n%n = fdiv float 0.0, 0.0\n%r = bitcast float %n to i32\nret i32 «%r|-4194304»"},
    {"where an alloca lies", RIGHT,
     "() {\n%a = alloca i8\n%n = ptrtoint ptr %a to i64\n%m = and i64 %n, 1\n%r = trunc i64 %m to "
     "i32\nret i32 «%r|0»"},
    {"a distance within an alloca", REPLAY_VALUE,
     "() {\n%a = alloca i64\n%b = getelementptr i8, ptr %a, i32 3\n%n = ptrtoint ptr %a to i64\n"
     "%m = ptrtoint ptr %b to i64\n%d = sub i64 %m, %n\n%r = trunc i64 %d to i32\nret i32 «%r|4»"},
};

static Pair pair_of(Context *context, const char *text)
{
    const size_t bracket = strlen("«");
    Buf out = {0};
    buf_text(&out, PRELUDE);
    for (unsigned side = 0; side < 2; side++) {
        buf_text(&out, side ? "define i32 @tgt" : "define i32 @src");
        const char *rest = text;
        for (const char *open; (open = strstr(rest, "«"));) {
            const char *bar = strchr(open, '|'), *close = strstr(open, "»");
            const char *first = side ? bar + 1 : open + bracket;
            buf_bytes(&out, rest, (size_t)(open - rest));
            buf_bytes(&out, first, (size_t)((side ? close : bar) - first));
            rest = close + bracket;
        }
        buf_printf(&out, "%s\n}\n", rest);
    }
    return parse_pair(context, buf_finish(&context->arena, &out).ptr);
}

static bool is_library(Str name)
{
    return str_is(name, "malloc") || str_is(name, "free") || str_is(name, "strlen") ||
           str_is(name, "memcmp") || str_is(name, "toascii") || str_is(name, "puts");
}

static void only_wrong_pairs_are_refuted(void **state)
{
    (void)state;
    unsigned wrong = 0;
    for (const Case *c = cases; c < cases + COUNT_OF(cases); c++) {
        Context context = {0};
        const Pair pair = pair_of(&context, c->text);
        const TrialOptions options = {c->verdict == RIGHT ? 50000 : 2000000, .explain = true,
                                      .is_library = is_library};
        const TrialResult result = trial_search(&context.arena, &pair, &options);
        if (result.verdict != c->verdict)
            print_error("%s: verdict %d\n%.*s", c->name, result.verdict, STR_ARG(result.example));
        wrong += result.verdict != c->verdict;
        arena_release(&context.arena);
    }
    assert_int_equal(wrong, 0);
}

/* Both tests of %x are well defined if it is 8 or 9, say; a switch on it is not. */
static void a_value_may_be_partly_undef(void **state)
{
    (void)state;
    Context context = {0};
    Pair pair = pair_of(
        &context, "(ptr %p) {\n%x = load i32, ptr %p\n%c = icmp eq i32 %x, 3\n"
                  "«br i1 %c, label %yes, label %no|switch i32 %x, label %no [i32 3, label %yes]»\n"
                  "yes:\nret i32 1\nno:\nret i32 0");
    const TrialOptions options = {100000, .explain = true};
    assert_int_equal(trial_search(&context.arena, &pair, &options).verdict, RIGHT);
    pair.undef = UNDEF_PARTIAL;
    assert_contains(trial_search(&context.arena, &pair, &options).example.ptr, "[partly undef]");
    const Pair reverse = {pair.name, pair.after, pair.before, .undef = UNDEF_PARTIAL};
    assert_int_equal(trial_search(&context.arena, &reverse, &options).verdict, RIGHT);
    arena_release(&context.arena);
}

static void the_example_is_plain_and_always_the_same(void **state)
{
    (void)state;
    Context context = {0};
    const Pair pair = pair_of(
        &context, "(ptr %p, i32 %unused) {\n%q = load ptr, ptr %p\n%v = load i32, ptr %q\n"
                  "%c = icmp eq i32 %v, 258\n%r = select i1 %c, i32 «1|2», i32 0\nret i32 %r");
    const TrialOptions options = {200000, .explain = true};
    const Str example = trial_search(&context.arena, &pair, &options).example;
    assert_contains(example.ptr, "ptr %p = pointer(non-local, block_id=1, offset=0, size=8)\ni32 "
                                 "%unused = #x00000000 (0)\n");
    assert_contains(example.ptr, "[points into block_id=2]\nblock_id=2, offset=0: 02 01 00 00\n");
    assert_contains(example.ptr, "Source value: #x00000001 (1)\nTarget value: #x00000002 (2)\n");
    assert_string_equal(example.ptr, trial_search(&context.arena, &pair, &options).example.ptr);
    arena_release(&context.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_wrong_pairs_are_refuted),
                                       cmocka_unit_test(a_value_may_be_partly_undef),
                                       cmocka_unit_test(the_example_is_plain_and_always_the_same)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
