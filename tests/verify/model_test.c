/* The models of undef and of memory against the interpreter.
 * PEEP_TEST_SCALE makes the run longer. */
#include "fuzz/oracle.h"
#include "tests/generated.h"
#include "tests/harness.h"
#include "tests/near_pairs.h"
#include "tests/parse.h"
#include "verify/verify.h"

enum { REPLAY_RUNS = 20000 };

static const char *const undef_forms[] = {
    "$r = add i2 $v, $v",
    "$r = add nsw i2 $v, $v",
    "$r = and i2 $v, $v",
    "$r = or i2 $v, $v",
    "$r = xor i2 $v, $v",
    "$r = mul i2 $v, $v",
    "$r = shl i2 $v, 1",
    "$r = udiv i2 $v, $v",
    "$r = freeze i2 $v",
    "$r = freeze i2 $v",
    "$t = trunc i2 $v to i1\n$r = select i1 $t, i2 $v, i2 $v",
    "$r = call noundef i2 @llvm.ctpop.i2(i2 $v)",
};
static const char *const undef_values[] = {"%x", "%x", "%y", "1", "2", "undef", "poison"};

static const char *const memory_forms[] = {
    "$r = load i8, ptr $p",
    "$r = load i8, ptr $p",
    "$t = load i16, ptr $p, align 1\n$r = trunc i16 $t to i8",
    "$t = load ptr, ptr %slot\n$r = load i8, ptr $t",
    "store i8 $v, ptr $p",
    "store i8 $v, ptr $p",
    "$t = sext i8 $v to i16\nstore i16 $t, ptr $p, align 1",
    "$t = zext i8 $v to i16\nstore i16 $t, ptr $p, align 2",
    "store ptr $p, ptr %slot",
    "call void @llvm.memset.p0.i8(ptr $p, i8 $v, i8 2, i1 false)",
    "call void @llvm.memcpy.p0.p0.i8(ptr $p, ptr $p, i8 2, i1 false)",
    "$t = and i8 $v, 3\ncall void @llvm.memmove.p0.p0.i8(ptr $p, ptr $p, i8 $t, i1 false)",
    "call void @llvm.lifetime.end.p0(ptr %a)",
    "$t = icmp ult ptr $p, %p\n$r = zext i1 $t to i8",
    "$r = call i8 @event(i8 $v)",
    "$r = add nuw i8 $v, $v",
};
static const char *const memory_values[] = {"%x", "%y", "0", "1"};
static const char *const memory_pointers[] = {"%p", "%p",  "%p1", "%q",
                                              "%a", "%a1", "@g",  "%either"};

static const Language undef_language = {"i2", "i2 %x, i2 %y",          "",
                                        "",   LIST(form, undef_forms), LIST(value, undef_values)};
static const Language memory_language = {
    "i8",
    "i8 %x, i8 %y, i1 noundef %c, ptr %p, ptr %q",
    "%a = alloca [4 x i8], align 2\n%slot = alloca ptr\nstore ptr %q, ptr %slot\n"
    "%a1 = getelementptr i8, ptr %a, i8 1\n%p1 = getelementptr inbounds i8, ptr %p, i8 1\n"
    "%either = select i1 %c, ptr %a, ptr %p1\n",
    "@g = global [4 x i8] zeroinitializer, align 2\ndeclare i8 @event(i8)\n",
    LIST(form, memory_forms),
    LIST(value, memory_values),
    LIST(pointer, memory_pointers)};

/* Each of 0 to 3, poison and undef, and then each set of two values. */
static Lane input_number(Arena *arena, unsigned number)
{
    static const uint8_t sets[][2] = {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}};
    if (number < 6)
        return (Lane){number < 4    ? LANE_DEFINED
                      : number == 4 ? LANE_POISON
                                    : LANE_UNDEF,
                      .bits = wide_of(arena, 2, number)};
    const Wide other = wide_of(arena, 2, sets[number - 6][1]);
    return (Lane){.bits = wide_of(arena, 2, sets[number - 6][0]),
                  .other = arena_copy(arena, &other, sizeof other)};
}

/* VERDICT_UNKNOWN unless every behaviour on every input was tried, or one is wrong. */
static Verdict by_enumeration(const Pair *pair)
{
    const unsigned inputs = pair->undef == UNDEF_PARTIAL ? 12 : 6;
    Arena arena = {0};
    Verdict verdict = pair->undef == UNDEF_PARTIAL ? VERDICT_UNKNOWN : VERDICT_PROVED;
    for (unsigned i = 0; i < inputs * inputs && verdict != VERDICT_REFUTED; i++) {
        Lane lanes[] = {input_number(&arena, i / inputs), input_number(&arena, i % inputs)};
        const World world = {.args = (Datum[]){{1, &lanes[0]}, {1, &lanes[1]}}};
        const Replay replay = interp_replay(&arena, pair->before, pair->after, &world, REPLAY_RUNS);
        if (replay_refutes(&replay))
            verdict = VERDICT_REFUTED;
        else if (replay.verdict == REPLAY_UNCLEAR || !replay.complete)
            verdict = VERDICT_UNKNOWN;
        arena_reset(&arena);
    }
    arena_release(&arena);
    return verdict;
}

static Verdict by_sampling(const Pair *pair)
{
    Arena arena = {0};
    const Trial trial = oracle_try(&arena, pair, 4);
    arena_release(&arena);
    return trial.verdict == REPLAY_REFINES ? VERDICT_UNKNOWN : VERDICT_REFUTED;
}

static void run_trials(const Language *l, unsigned most, Verdict (*oracle)(const Pair *),
                       unsigned rounds)
{
    const VerifyOptions options = {.budget = VERIFY_USUAL_BUDGET / 2, .explain = true};
    Verifier *verifier = verifier_new();
    unsigned counts[VERDICT_COUNT] = {0}, confirmed = 0, conflicts = 0;
    for (unsigned round = 0; round < rounds; round++) {
        Context context = {0};
        Random random = generated_start(&context, round, 0).random;
        Pair pair = near_pair(&context, &random, l, most);
        pair.undef = round % 2 ? UNDEF_PARTIAL : UNDEF_WHOLE;
        const Outcome outcome = verify_pair(verifier, &context.arena, &pair, &options);
        const Verdict expected = oracle(&pair), verdict = outcome.verdict;
        const bool is_decided = verdict == VERDICT_PROVED || verdict == VERDICT_REFUTED;
        counts[verdict]++;
        confirmed += verdict == VERDICT_REFUTED && !strstr(outcome.example.ptr, "NOTE:");
        if (is_decided ? expected != VERDICT_UNKNOWN && expected != verdict : outcome.example.len) {
            conflicts++;
            print_error("round %u, undef model %d: %s\n%s%s%.*s\n", round, pair.undef,
                        verdict_name(verdict), parsed_text(pair.before), parsed_text(pair.after),
                        STR_ARG(outcome.example));
        }
        arena_release(&context.arena);
    }
    verifier_free(verifier);
    print_message("%u pairs: %u proved, %u refuted, of which %u replayed\n", rounds,
                  counts[VERDICT_PROVED], counts[VERDICT_REFUTED], confirmed);
    assert_int_equal(conflicts, 0);
    assert_true(counts[VERDICT_PROVED] > rounds / 5 && confirmed > rounds / 5);
}

static void undef_agrees_with_enumeration(void **state)
{
    (void)state;
    run_trials(&undef_language, 4, by_enumeration, scaled_rounds(360));
}

static void memory_agrees_with_the_interpreter(void **state)
{
    (void)state;
    run_trials(&memory_language, MAX_STATEMENTS, by_sampling, scaled_rounds(360) / 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(undef_agrees_with_enumeration),
                                       cmocka_unit_test(memory_agrees_with_the_interpreter)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
