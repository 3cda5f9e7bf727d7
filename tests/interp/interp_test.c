/* The reference interpreter on what the property tests do not reach: undef, memory, calls and
 * control flow. Each expected value is worked out from the LangRef. */
#include "interp/fold.h"
#include "ir/llvm/llvm.h"
#include "tests/generated.h"
#include "tests/harness.h"
#include "tests/parse.h"

static const char PRELUDE[] =
    "@table = constant {i8, [2 x i16]} {i8 1, [2 x i16] [i16 2, i16 772]}\n"
    "@counter = global i8 0\n"
    "declare void @use(i8)\n"
    "declare void @exit() noreturn\n"
    "declare i8 @pure(i8) memory(none) willreturn nounwind\n";

/* A function of no arguments, and what it returns or why it does not. */
typedef struct {
    const char *type, *body, *outcome;
} Example;

static void check_examples(const char *layout, const Example *examples, unsigned count)
{
    for (const Example *e = examples; e < examples + count; e++) {
        Context context = {0};
        Arena *arena = &context.arena;
        const Function *f = parse_function(
            &context, str_format(arena, "target datalayout = \"%s\"\n%sdefine %s @f() {\n%s\n}",
                                 layout, PRELUDE, e->type, e->body)
                          .ptr);
        const Run run = interp_run(arena, f, &(World){0});
        const char *outcome = run.end == RUN_RETURNED ? generated_text(arena, f->result, run.result)
                              : run.end == RUN_EXITED ? "exits"
                                                      : run.reason;
        if (strcmp(outcome, e->outcome) != 0)
            fail_msg("%s\ngives %s, not %s", e->body, outcome, e->outcome);
        arena_release(arena);
    }
}

static void atomic_and_masked_accesses(void **state)
{
    (void)state;
#define SLOT "%p = alloca i16\n store i16 513, ptr %p\n"
    static const Example examples[] = {
        {"i8", SLOT "%r = atomicrmw umax ptr %p, i8 7 seq_cst\n ret i8 %r", "1"},
        {"i16",
         SLOT "%o = atomicrmw sub ptr %p, i8 2 monotonic\n %r = load i16, ptr %p\n ret i16 %r",
         "767"},
        {"{i8, i1}", SLOT "%r = cmpxchg ptr %p, i8 2, i8 3 acquire monotonic\n ret {i8, i1} %r",
         "{1, false}"},
        {"i8",
         SLOT "%o = cmpxchg ptr %p, i8 1, i8 3 acquire monotonic\n %r = load atomic i8, ptr %p "
              "unordered, align 1\n ret i8 %r",
         "3"},
        {"<3 x i8>",
         SLOT "%r = call <3 x i8> @llvm.masked.load.v3i8.p0(ptr %p, <3 x i1> <i1 0, i1 1, i1 0>, "
              "<3 x i8> splat (i8 9))\n ret <3 x i8> %r",
         "<9, 2, 9>"},
        {"<3 x i8>",
         SLOT "%r = call <3 x i8> @llvm.masked.load.v3i8.p0(ptr %p, <3 x i1> <i1 0, i1 0, i1 1>, "
              "<3 x i8> poison)\n ret <3 x i8> %r",
         "access out of bounds"},
        {"i16",
         SLOT "%v = getelementptr i8, ptr %p, <2 x i64> zeroinitializer\n call void "
              "@llvm.masked.scatter.v2i8.v2p0(<2 x i8> <i8 5, i8 6>, <2 x ptr> %v, <2 x i1> splat "
              "(i1 1))\n %r = load i16, ptr %p\n ret i16 %r",
         "518"},
    };
#undef SLOT
    check_examples("", examples, COUNT_OF(examples));
}

static void poison_undef_and_ub(void **state)
{
    (void)state;
    static const Example examples[] = {
        {"i8", "%r = and i8 poison, 0\n ret i8 %r", "poison"},
        {"i8", "%r = select i1 true, i8 3, i8 poison\n ret i8 %r", "3"},
        {"i8", "%r = udiv i8 1, undef\n ret i8 %r", "division by zero"},
        {"i8", "%r = sdiv i8 poison, -1\n ret i8 %r", "signed division overflows"},
        {"<2 x i8>", "%r = urem <2 x i8> <i8 1, i8 1>, <i8 1, i8 poison>\n ret <2 x i8> %r",
         "division by poison"},
        {"<3 x i8>",
         "%r = shufflevector <2 x i8> <i8 1, i8 undef>, <2 x i8> <i8 3, i8 4>, <3 x i32> <i32 3, "
         "i32 1, i32 poison>\n ret <3 x i8> %r",
         "<4, undef, poison>"},
        {"i8", "%r = extractelement <2 x i8> <i8 1, i8 2>, i8 2\n ret i8 %r", "poison"},
        {"<4 x i8>",
         "%r = call <4 x i8> @llvm.vector.insert.v4i8.v2i8(<4 x i8> zeroinitializer, <2 x i8> <i8 "
         "1, i8 2>, i64 2)\n ret <4 x i8> %r",
         "<0, 0, 1, 2>"},
        {"{i8, [2 x i1]}",
         "%r = insertvalue {i8, [2 x i1]} poison, i1 true, 1, 1\n ret {i8, [2 x i1]} %r",
         "{poison, [poison, true]}"},
        {"range(i8 0, 4) i8", "ret i8 4", "poison"},
        {"noundef i8", "ret i8 undef", "a noundef value is poison or undef"},
        {"nofpclass(nzero) float", "ret float -0.0", "poison"},
        {"nonnull ptr", "ret ptr null", "poison"},
        {"float", "%r = select nnan i1 true, float 2.5, float 0x7FF8000000000000\n ret float %r",
         "2.5"},
        {"float", "%r = call float @llvm.sin.f32(float 1.0)\n ret float %r",
         "a function whose rounding is not specified"},
    };
    check_examples("", examples, COUNT_OF(examples));
}

static void control_flow_and_calls(void **state)
{
    (void)state;
    static const Example examples[] = {
        {"i8",
         "e: br label %l\nl: %a = phi i8 [0, %e], [%b, %l]\n %b = phi i8 [1, %e], [%s, %l]\n %s = "
         "add i8 %a, %b\n"
         "%c = icmp ult i8 %s, 50\n br i1 %c, label %l, label %x\nx: ret i8 %a",
         "21"},
        {"i8", "switch i8 2, label %a [i8 1, label %a i8 2, label %b]\na: ret i8 1\nb: ret i8 2",
         "2"},
        {"i8", "br i1 undef, label %a, label %a\na: ret i8 1", "a branch on poison or undef"},
        {"i8", "br label %l\nl: br label %l", "too many steps"},
        {"i8", "unreachable", "unreachable is reached"},
        {"i8", "call void @llvm.assume(i1 false)\n ret i8 0", "an assumption is false"},
        {"i8", "call void @exit()\n unreachable", "exits"},
        {"i8", "call void @use(i8 noundef poison)\n ret i8 0",
         "a noundef value is poison or undef"},
        {"i8", "%r = call i8 @pure(i8 returned 7)\n ret i8 %r", "7"},
    };
    check_examples("", examples, COUNT_OF(examples));
}

static void memory(void **state)
{
    (void)state;
    static const Example examples[] = {
        {"i8", "%p = alloca i8\n %r = load i8, ptr %p\n ret i8 %r", "undef"},
        {"i8", "%p = alloca i16\n store i16 258, ptr %p\n %r = load i8, ptr %p\n ret i8 %r", "2"},
        {"<2 x i8>",
         "%p = alloca i16\n store i16 1, ptr %p\n %q = getelementptr i8, ptr %p, i8 1\n store i8 "
         "poison, ptr %q\n %r = load <2 x i8>, ptr %p\n ret <2 x i8> %r",
         "<1, poison>"},
        {"i8",
         "%p = alloca i8\n %q = alloca ptr\n store ptr %p, ptr %q\n %s = load ptr, ptr %q\n store "
         "i8 5, ptr %s\n %r = load i8, ptr %p\n ret i8 %r",
         "5"},
        {"i16", "%p = alloca i8\n %r = load i16, ptr %p, align 1\n ret i16 %r",
         "access out of bounds"},
        {"i16", "%p = alloca i16, align 2\n %r = load i16, ptr %p, align 4\n ret i16 %r",
         "misaligned access"},
        {"i8", "%r = load i8, ptr null\n ret i8 %r", "access through a pointer to no object"},
        {"i8", "store i8 0, ptr @table\n ret i8 0", "store to a constant"},
        {"i16",
         "%p = getelementptr {i8, [2 x i16]}, ptr @table, i8 0, i32 1, i8 1\n %r = load i16, ptr "
         "%p\n ret i16 %r",
         "772"},
        {"i1",
         "%p = getelementptr inbounds i8, ptr @counter, i8 1\n %r = icmp ugt ptr %p, @counter\n "
         "ret i1 %r",
         "true"},
        {"ptr", "%p = getelementptr inbounds i8, ptr @counter, i8 2\n ret ptr %p", "poison"},
        {"ptr", "%p = getelementptr nuw i8, ptr @counter, i8 -1\n ret ptr %p", "poison"},
        {"ptr", "%p = getelementptr nusw i8, ptr null, i8 -1\n ret ptr %p", "poison"},
        {"ptr", "%p = getelementptr inbounds i8, ptr null, i8 0\n ret ptr %p", "0x0"},
        {"i8",
         "%p = alloca i8\n store i8 1, ptr %p\n call void @llvm.lifetime.start.p0(ptr %p)\n ret i8 "
         "0",
         "access to a dead object"},
        {"i8",
         "%p = alloca i8\n call void @llvm.lifetime.start.p0(ptr %p)\n store i8 1, ptr %p\n call "
         "void @llvm.lifetime.start.p0(ptr %p)\n %r = load i8, ptr %p\n ret i8 %r",
         "undef"},
        {"i16",
         "%p = alloca i16\n call void @llvm.memset.p0.i8(ptr %p, i8 1, i8 2, i1 false)\n %r = load "
         "i16, ptr %p\n ret i16 %r",
         "257"},
        {"i8",
         "%p = alloca i8\n call void @llvm.memcpy.p0.p0.i8(ptr %p, ptr @table, i8 1, i1 false)\n "
         "%r = load i8, ptr %p\n ret i8 %r",
         "1"},
        {"i8",
         "%p = alloca i32\n %q = getelementptr i8, ptr %p, i8 1\n call void "
         "@llvm.memcpy.p0.p0.i8(ptr %p, ptr %q, i8 2, i1 false)\n ret i8 0",
         "memcpy between overlapping bytes"},
        {"i8", "call void @llvm.memmove.p0.p0.i8(ptr poison, ptr null, i8 0, i1 false)\n ret i8 0",
         "0"},
    };
    check_examples("", examples, COUNT_OF(examples));
}

static void big_endian(void **state)
{
    (void)state;
    static const Example examples[] = {
        {"i8", "%p = alloca i16\n store i16 258, ptr %p\n %r = load i8, ptr %p\n ret i8 %r", "1"},
        {"<4 x i4>", "%r = bitcast <2 x i8> <i8 18, i8 poison> to <4 x i4>\n ret <4 x i4> %r",
         "<1, 2, poison, poison>"},
        {"i8",
         "%p = alloca i8\n store <2 x i4> <i4 1, i4 2>, ptr %p\n %r = load i8, ptr %p\n ret i8 %r",
         "18"},
    };
    check_examples("E", examples, COUNT_OF(examples));
}

/* Two functions of one i4, which is 3, poison or undef. */
static const struct {
    const char *before, *after;
    LaneState x;
    ReplayVerdict verdict;
} replayed[] = {
    {"%r = shl i4 %x, 1", "%r = add i4 %x, %x", LANE_DEFINED, REPLAY_REFINES},
    {"%r = shl i4 %x, 1", "%r = add i4 %x, %x", LANE_UNDEF, REPLAY_UNDEF},
    {"%r = add i4 %x, %x", "%r = shl i4 %x, 1", LANE_UNDEF, REPLAY_REFINES},
    {"%r = add i4 %x, 1", "%r = or i4 undef, 0", LANE_UNDEF, REPLAY_REFINES},
    {"%r = freeze i4 %x", "%r = or i4 %x, 0", LANE_UNDEF, REPLAY_UNDEF},
    {"%r = freeze i4 %x", "%r = or i4 %x, 0", LANE_POISON, REPLAY_POISON},
    {"%r = freeze i4 %x", "%r = or i4 5, 0", LANE_POISON, REPLAY_REFINES},
    {"%f = freeze i4 %x\n %r = sub i4 %f, %f", "%r = or i4 1, 0", LANE_POISON, REPLAY_VALUE},
    {"%a = or i4 %x, 1\n %r = sub i4 %a, %a", "%r = or i4 2, 0", LANE_UNDEF, REPLAY_REFINES},
    {"%v = add <2 x i2> undef, splat (i2 1)\n %s = shufflevector <2 x i2> %v, <2 x i2> poison, "
     "<2 x i32> zeroinitializer\n %r = bitcast <2 x i2> %s to i4",
     "%r = or i4 1, 0", LANE_DEFINED, REPLAY_VALUE},
    {"%r = or i4 0, 0",
     "%v = insertelement <2 x half> undef, half 0xH7E00, i8 0\n %n = fadd <2 x half> %v, %v\n "
     "%e = extractelement <2 x half> %n, i8 0\n %b = bitcast half %e to i16\n %d = xor i16 %b, "
     "%b\n %h = lshr i16 %d, 12\n %r = trunc i16 %h to i4",
     LANE_DEFINED, REPLAY_REFINES},
    {"%r = sub i4 0, %x", "%r = sdiv i4 %x, -1", LANE_POISON, REPLAY_UB},
    {"%r = udiv i4 1, %x", "%r = or i4 poison, 0", LANE_UNDEF, REPLAY_REFINES},
    {"%w = freeze i32 poison\n %r = trunc i32 %w to i4", "%r = or i4 poison, 0", LANE_DEFINED,
     REPLAY_UNCLEAR},
    {"call void @use(i8 1)\n %r = or i4 0, 0", "call void @use(i8 2)\n %r = or i4 0, 0",
     LANE_DEFINED, REPLAY_DOMAIN},
    {"call i8 @pure(i8 1)\n %r = or i4 0, 0", "%r = or i4 0, 0", LANE_DEFINED, REPLAY_REFINES},
    {"store i8 1, ptr @counter\n %r = or i4 0, 0", "%r = or i4 0, 0", LANE_DEFINED, REPLAY_MEMORY},
    {"%p = alloca i8\n %r = ptrtoint ptr %p to i4", "%r = or i4 6, 0", LANE_DEFINED,
     REPLAY_UNCLEAR},
    {"%p = alloca i8\n %r = load i4, ptr %p", "%r = or i4 poison, 0", LANE_DEFINED, REPLAY_UNCLEAR},
    {"%p = alloca i8\n store i4 1, ptr %p\n %r = load i4, ptr %p", "%r = or i4 poison, 0",
     LANE_DEFINED, REPLAY_POISON},
    {"call void @use(i8 1) willreturn nounwind memory(argmem: readwrite)\n %r = or i4 0, 0",
     "%r = or i4 0, 0", LANE_DEFINED, REPLAY_UNCLEAR},
    {"%n = fdiv half 0.0, 0.0\n %b = bitcast half %n to <4 x i4>\n %r = extractelement <4 x "
     "i4> %b, i8 3",
     "%r = or i4 -1, 0", LANE_DEFINED, REPLAY_REFINES},
    {"%n = fdiv half 0.0, 0.0\n %b = bitcast half %n to <4 x i4>\n %r = extractelement <4 x "
     "i4> %b, i8 0",
     "%r = or i4 1, 0", LANE_DEFINED, REPLAY_VALUE},
};

static void replays(void **state)
{
    (void)state;
    for (unsigned i = 0; i < COUNT_OF(replayed); i++) {
        Context context = {0};
        Arena *arena = &context.arena;
        const Pair pair =
            parse_pair(&context, str_format(arena,
                                            "%sdefine i4 @src(i4 %%x) {\n%s\n ret i4 "
                                            "%%r\n}\ndefine i4 @tgt(i4 %%x) {\n%s\n ret i4 %%r\n}",
                                            PRELUDE, replayed[i].before, replayed[i].after)
                                     .ptr);
        const Datum x = {1, &(Lane){replayed[i].x, .bits = wide_of(arena, 4, 3)}};
        const Replay replay =
            interp_replay(arena, pair.before, pair.after, &(World){.args = &x}, 2000);
        if (replay.verdict != replayed[i].verdict)
            fail_msg("%s\n=>\n%s\ngives verdict %d, not %d", replayed[i].before, replayed[i].after,
                     replay.verdict, replayed[i].verdict);
        arena_release(arena);
    }
}

static void folding(void **state)
{
    (void)state;
    static const struct {
        const char *attributes, *inst, *folded;
    } cases[] = {
        {"", "add i8 100, 100", "-56"},
        {"", "add nsw i8 100, 100", "poison"},
        {"", "udiv i8 1, 0", "poison"},
        {"", "freeze i8 poison", "0"},
        {"", "or i8 undef, 1", "1"},
        {"", "extractelement <2 x i8> <i8 1, i8 undef>, i8 1", "undef"},
        {"", "fcmp olt float 1.0, 2.0", "true"},
        {"", "add i8 %x, 1", NULL},
        {"", "ptrtoint ptr @counter to i8", NULL},
        {"", "inttoptr i8 1 to ptr", NULL},
        {"", "call float @llvm.exp.f32(float 1.0)", NULL},
        {"\"denormal-fp-math\"=\"preserve-sign,preserve-sign\"",
         "fcmp oeq float 0x36A0000000000000, 0.0", NULL},
    };
    for (unsigned i = 0; i < COUNT_OF(cases); i++) {
        Context context = {0};
        const Function *f = parse_function(
            &context,
            str_format(&context.arena, "%sdefine void @f(i8 %%x) %s {\n%%r = %s\n ret void\n}",
                       PRELUDE, cases[i].attributes, cases[i].inst)
                .ptr);
        const Value *folded = fold_inst(f->module, parsed_value(f, "r"));
        assert_int_equal(folded != NULL, cases[i].folded != NULL);
        Buf text = {0};
        if (folded) {
            llvm_write_constant(&text, folded);
            assert_string_equal(buf_view(&text).ptr, cases[i].folded);
        }
        buf_release(&text);
        arena_release(&context.arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(atomic_and_masked_accesses),
        cmocka_unit_test(poison_undef_and_ub),
        cmocka_unit_test(control_flow_and_calls),
        cmocka_unit_test(memory),
        cmocka_unit_test(big_endian),
        cmocka_unit_test(replays),
        cmocka_unit_test(folding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
