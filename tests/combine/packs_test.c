/* Each pack removes what it is for, at real widths, with every rewrite proved or licensed. */
#include "tests/harness.h"

static const char *const divisions[] = {"udiv", "sdiv", "urem", "srem"};

static const char *optimize(Sandbox *box, const char *pack, const char *name, Buf *text)
{
    sandbox_write(box, name, buf_view(text).ptr);
    buf_release(text);
    const Ran ran = sandbox_run(box, "peepopt --pack %s %s", pack, name);
    assert_status(ran, 0);
    assert_contains(ran.err, " 0 refuted, 0 undecided");
    assert_lacks(ran.err, "warning");
    return ran.out;
}

static void add_function(Buf *text, const char *op, const char *type, const char *operand)
{
    buf_printf(text, "define %s @f%zu(%s %%x, %s %%y) {\n  %%r = %s %s %%x, %s\n  ret %s %%r\n}\n",
               type, text->len, type, type, op, type, operand, type);
}

static void assert_no_division(const char *code)
{
    for (unsigned i = 0; i < COUNT_OF(divisions); i++)
        assert_lacks(code, divisions[i]);
}

static void lower_multiplies_for_every_kind_of_divisor(void **state)
{
    static const char *const types[] = {"i8", "i13", "i32", "i64"};
    static const char *const divisors[] = {"3", "7", "14", "16", "100", "-7", "-8"};
    Buf text = {0};
    for (unsigned op = 0; op < COUNT_OF(divisions); op++) {
        for (unsigned i = 0; i < COUNT_OF(types) * COUNT_OF(divisors); i++)
            add_function(&text, divisions[op], types[i % COUNT_OF(types)],
                         divisors[i / COUNT_OF(types)]);
        add_function(&text, divisions[op], "<4 x i32>", "<i32 7, i32 1, i32 -5, i32 28>");
    }
    assert_no_division(optimize(*state, "lower", "in.ll", &text));
}

static const char *optimize_mir(Sandbox *box, const char *pack, const char *first, int a,
                                const char *second, int b)
{
    Buf text = {0};
    buf_printf(&text,
               "name: f\nbody: |\n  bb.0:\n    %%x:_(s64) = COPY $x0\n"
               "    %%a:_(s64) = G_CONSTANT i64 %d\n    %%b:_(s64) = G_CONSTANT i64 %d\n"
               "    %%t:_(s64) = %s %%x, %%a\n    %%r:_(s64) = %s %%t, %%b\n    $x0 = COPY %%r\n",
               a, b, first, second);
    return optimize(box, pack, "in.mir", &text);
}

static void mir_gets_its_own_opcodes(void **state)
{
    assert_contains(optimize_mir(*state, "lower", "G_LSHR", 7, "G_AND", 2047), "G_UBFX %x");
    assert_contains(optimize_mir(*state, "lower", "G_SHL", 6, "G_ASHR", 20), "G_SBFX %x");
    assert_contains(optimize_mir(*state, "lower", "G_SHL", 6, "G_ASHR", 6), "G_SEXT_INREG %x, 58");
    assert_lacks(optimize_mir(*state, "lower", "G_ASHR", 60, "G_AND", 255), "G_UBFX");
    assert_contains(optimize_mir(*state, "lower", "G_OR", 0, "G_SDIV", 7), "G_SMULH");
    assert_contains(optimize_mir(*state, "narrow32", "G_OR", 0, "G_LSHR", 32), "G_MERGE_VALUES");
}

static void narrow32_leaves_only_shifts_by_half(void **state)
{
    static const char *const shifts[] = {"shl", "lshr", "ashr"};
    static const char *const amounts[] = {"1", "31", "32", "33", "63"};
    Buf text = {0};
    for (unsigned i = 0; i < COUNT_OF(shifts) * COUNT_OF(amounts); i++)
        add_function(&text, shifts[i % COUNT_OF(shifts)], "i64", amounts[i / COUNT_OF(shifts)]);
    sandbox_write(*state, "out.ll", optimize(*state, "narrow32", "in.ll", &text));
    const Ran ran =
        sandbox_run(*state, "grep -E '= (shl|lshr|ashr) .*i64' out.ll | sed 's/.*, //' | sort -u");
    assert_string_equal(ran.out, "32\n");
}

static void gpu_divides_small_numbers_only(void **state)
{
    Buf small = {0}, large = {0};
    for (unsigned op = 0; op < COUNT_OF(divisions); op++) {
        const bool is_signed = divisions[op][0] == 's';
        add_function(&small, divisions[op], is_signed ? "i23" : "i22", "%y");
        add_function(&large, divisions[op], is_signed ? "i24" : "i23", "%y");
    }
    assert_lacks(optimize(*state, "gpu", "large.ll", &large), "float");
    const char *code = optimize(*state, "gpu", "small.ll", &small);
    assert_no_division(code);
    assert_lacks(code, "amdgcn");
    const Ran ran = sandbox_run(
        *state, "(echo 'target datalayout = \"e-A5\"'; cat small.ll) | peepopt --pack gpu -");
    assert_contains(ran.out, "@llvm.amdgcn.rcp.f32");
    assert_contains(ran.err, "4 licensed");
}

/* A division of numbers from `least` on, against the sequence with this comparison in it. */
static Ran verify_sequence(Sandbox *box, int least, const char *comparison)
{
    static const char *const bodies[] = {
        "%r = udiv i32 %a, %b",
        "%x = uitofp i32 %a to float\n%y = uitofp i32 %b to float\n"
        "%inverse = call fast float @llvm.amdgcn.rcp.f32(float %y)\n%ratio = fmul fast float %x, "
        "%inverse\n"
        "%whole = call float @llvm.trunc.f32(float %ratio)\n%minus = fneg float %whole\n"
        "%rest = call float @llvm.fma.f32(float %minus, float %y, float %x)\n"
        "%q = fptoui float %whole to i32\n%left = call float @llvm.fabs.f32(float %rest)\n"
        "%right = call float @llvm.fabs.f32(float %y)\n%short = fcmp "};
    static const char ending[] =
        " float %left, %right\n%step = select i1 %short, i32 1, i32 0\n%r = add i32 %q, %step";
    Buf text = {0};
    for (unsigned i = 0; i < 2; i++)
        buf_printf(&text,
                   "define i32 @%s(i4 noundef %%k, i4 noundef %%d) {\n"
                   "%%m = zext i4 %%k to i32\n%%a = add i32 %%m, %d\n"
                   "%%n = zext i4 %%d to i32\n%%b = add i32 %%n, 4080\n%s%s%s\nret i32 %%r\n}\n",
                   i ? "tgt" : "src", least, bodies[i], i ? comparison : "", i ? ending : "");
    sandbox_write(box, "pair.ll", buf_view(&text).ptr);
    buf_release(&text);
    return sandbox_run(box, "peepverify --json pair.ll");
}

static void the_licence_covers_the_exact_sequence_in_range(void **state)
{
    assert_contains(verify_sequence(*state, 4080, "oge").out, "\"licensed\"");
    assert_contains(verify_sequence(*state, 8398832, "oge").out, "\"refuted\"");
    assert_contains(verify_sequence(*state, 4080, "olt").out, "\"refuted\"");
    /* Right if the reciprocal is correctly rounded, which is more than is promised. */
    assert_contains(verify_sequence(*state, 4197360, "oge").out, "\"unknown\"");
}

static void gpu_counts_the_lanes_that_hold_one_value(void **state)
{
    static const char *const ops[] = {"add", "xor"};
    static const unsigned sizes[] = {8, 64};
    Buf text = {0};
    for (unsigned i = 0; i < 4; i++) {
        const unsigned n = sizes[i / 2];
        buf_printf(
            &text,
            "define i32 @f%u(<%u x i1> %%mask, i32 %%v) {\n"
            "%%one = insertelement <%u x i32> poison, i32 %%v, i64 0\n"
            "%%all = shufflevector <%u x i32> %%one, <%u x i32> poison, <%u x i32> "
            "zeroinitializer\n"
            "%%some = select <%u x i1> %%mask, <%u x i32> %%all, <%u x i32> zeroinitializer\n"
            "%%r = call i32 @llvm.vector.reduce.%s(<%u x i32> %%some)\nret i32 %%r\n}\n",
            i, n, n, n, n, n, n, n, n, ops[i % 2], n);
    }
    const char *code = optimize(*state, "gpu", "in.ll", &text);
    assert_lacks(code, "shufflevector");
    assert_contains(code, "@llvm.ctpop.i64");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(lower_multiplies_for_every_kind_of_divisor),
        SANDBOXED(mir_gets_its_own_opcodes),
        SANDBOXED(narrow32_leaves_only_shifts_by_half),
        SANDBOXED(gpu_divides_small_numbers_only),
        SANDBOXED(the_licence_covers_the_exact_sequence_in_range),
        SANDBOXED(gpu_counts_the_lanes_that_hold_one_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
