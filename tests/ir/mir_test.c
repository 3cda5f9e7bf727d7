/* The MIR front end: its errors, the meaning of its opcodes, and real code against llc. */
#include "tests/dialect_cases.h"

/* A body, whose lines are parted by ';' here, ends by defining %r. It starts on line 10. */
static void wrap(Buf *out, const char *name, const char *body)
{
    buf_printf(out,
               "---\nname: %s\nbody: |\n  bb.0:\n"
               "    %%x:_(s32) = COPY $w0\n    %%y:_(s32) = COPY $w1\n    %%w:_(s64) = COPY $x2\n"
               "    %%p:_(p0) = COPY $x3\n    %%b:_(s8) = G_TRUNC %%x\n    ",
               name);
    for (; *body; body++)
        if (*body == ';')
            buf_text(out, "\n   ");
        else
            buf_char(out, *body);
    buf_text(out, "\n    $w0 = COPY %r\n    RET_ReallyLR implicit $w0\n...\n");
}

#define R "%r:_(s32) = "
#define C(name, number) "%" #name ":_(s32) = G_CONSTANT i32 " #number "; "

static void errors_in_a_body(void **state)
{
    static const TextCase cases[] = {
        {R "G_ADD %x", "10:17: error: G_ADD defines 1 register and takes 2 operands"},
        {R "G_ADD %x, 1", "10:27: error: expected a virtual register"},
        {R "G_ADD %x, %z", "10:27: error: %z is not defined"},
        {R "G_ADD %x, %w", "10:17: error: "},
        {R "G_ADD %r, %x", "10:17: error: "},
        {R "G_ADD %x,", "error: expected an operand"},
        {R "G_ADD %x(s64), %y", "error: %x has another type elsewhere"},
        {R "G_ZEXT %w", "10:17: error: "},
        {R "G_CONSTANT 5", "10:28: error: expected a constant"},
        {R "G_CONSTANT i8 5", "10:5: error: the type of %r does not fit"},
        {R "G_FCONSTANT float one", "10:29: error: expected a constant"},
        {R "G_LOAD %p", "10:17: error: G_LOAD needs a memory operand"},
        {R "G_SEXT_INREG %x, 33", "error: expected a number up to 32"},
        {R "", "error: expected an opcode"},
        {"%r:_(x32) = COPY %x", "10:10: error: expected a type"},
        {"%r:_(s32 = COPY %x", "10:5: error: unbalanced brackets"},
        {"%x:_(s32) = COPY %y", "10:5: error: %x is defined twice"},
        {"%c:_(s1) = G_ICMP intpred(olt), %x, %y; " R "G_ZEXT %c",
         "10:23: error: expected intpred"},
        {"%c:_(s1) = G_BRCOND %c, %bb.1; bb.1:; " R "COPY %x",
         "error: G_BRCOND defines 0 registers"},
        {R "COPY %x; G_BR %bb.7", "11:10: error: this block is not defined"},
        {"bb.1:; " R "G_PHI %x, %bb.1", "error: the phi needs a value of its type from %bb.0"},
        {R "COPY %x; bb.0:", "11:5: error: expected the label of a new block"},
    };
    (void)state;
    check_errors(LANGUAGE_MIR, wrap, cases, COUNT_OF(cases));
}

static void errors_in_a_file(void **state)
{
    static const TextCase cases[] = {
        {"define i8 @f() {\n}", "1:1: error: expected a field"},
        {"---\nbody: |\n  bb.0:\n", "2:1: error: a machine function needs a name"},
        {"name: f\n---\nname: f\n", "3:7: error: this function is defined twice"},
        {"name: f\nbody: |\n  RET\n", "3:3: error: expected a block"},
        {"--- |\n  target datalayout = \"p:x\"\n", "2:24: error: "},
    };
    (void)state;
    check_errors(LANGUAGE_MIR, NULL, cases, COUNT_OF(cases));
}

#define HALVES "%l:_(s32), %h:_(s32) = G_UNMERGE_VALUES %w; "
#define CARRY(op) "%c:_(s1) = G_TRUNC %y; %s:_(s8), %o:_(s1) = " op " %k, %k, %c; " R "G_ZEXT %o"
#define CALL(name, arg) \
    "$w0 = COPY " arg "; BL @" name ", implicit $w0, implicit-def $w0; " R "COPY $w0"
#define JOINED(flags)                                                   \
    "%c:_(s1) = G_TRUNC %w; G_BRCOND %c, %bb.2; bb.1:; bb.2:; " R flags \
    " G_PHI %x, %bb.0, %y, %bb.1"
#define STORED(value) "G_STORE " value ", %p :: (store (s32)); "

static void opcodes_have_their_meaning(void **state)
{
    static const PairCase cases[] = {
        {"proved", R "G_ANYEXT %b", R "G_SEXT %b"},
        {"refuted", R "G_ZEXT %b", R "G_ANYEXT %b"},
        {"proved", R "G_SEXT_INREG %x, 8", R "G_SEXT %b"},
        {"refuted", R "G_SEXT_INREG %x, 9", R "G_SEXT %b"},
        {"proved", C(f, 0) C(n, 8) R "G_UBFX %x, %f, %n", R "G_ZEXT %b"},
        {"refuted", C(f, 30) R "G_LSHR %x, %f", C(f, 30) C(n, 3) R "G_UBFX %x, %f, %n"},
        {"proved", HALVES R "COPY %l", R "G_TRUNC %w"},
        {"refuted", HALVES R "COPY %h", R "G_TRUNC %w"},
        {"proved", "%m:_(s64) = G_MERGE_VALUES %x, %y; " R "G_TRUNC %m", R "COPY %x"},
        {"refuted", "%m:_(s64) = G_MERGE_VALUES %x, %y; " R "G_TRUNC %m", R "COPY %y"},
        {"proved", C(c, 4) R "G_UMULH %x, %c", C(c, 30) R "G_LSHR %x, %c"},
        {"refuted", C(c, 4) R "G_SMULH %x, %c", C(c, 30) R "G_LSHR %x, %c"},
        /* A shift by 2^32 is poison, but a rotation is not. */
        {"proved", R "G_SHL %x, %w", "%n:_(s32) = G_TRUNC %w; " R "G_SHL %x, %n"},
        {"refuted", "%n:_(s32) = G_TRUNC %w; " R "G_SHL %x, %n", R "G_SHL %x, %w"},
        {"proved", "%n:_(s64) = G_CONSTANT i64 4294967297; " R "G_ROTR %x, %n",
         C(n, 31) R "G_ROTL %x, %n"},
        {"refuted", C(n, 1) R "G_ROTR %x, %n", C(n, 1) R "G_ROTL %x, %n"},
        {"proved", "%k:_(s8) = G_CONSTANT i8 -64; " CARRY("G_SADDE"), C(z, 0) R "COPY %z"},
        {"refuted", "%k:_(s8) = G_CONSTANT i8 5; " CARRY("G_USUBE"), C(z, 0) R "COPY %z"},
        {"proved", R "G_IMPLICIT_DEF", R "G_FREEZE %y"},
        {"refuted", C(z, 0) R "COPY %z", R "G_IMPLICIT_DEF"},
        {"proved", "%v:_(<2 x s32>) = G_BUILD_VECTOR %x, %y; %l:_(s32), " R "G_UNMERGE_VALUES %v",
         R "COPY %y"},
        /* One register holds integers and floats. */
        {"proved", R "G_FNEG %x", C(s, -2147483648) R "G_XOR %x, %s"},
        {"refuted", R "G_FADD %x, %y", R "G_ADD %x, %y"},
        {"proved", STORED("%x") R "G_ZEXTLOAD %p :: (load (s8))", STORED("%x") R "G_ZEXT %b"},
        {"refuted", STORED("%x") R "COPY %x", STORED("%y") R "COPY %x"},
        {"refuted", R "G_LOAD %p :: (load (s32), align 1)", R "G_LOAD %p :: (load (s32))"},
        {"proved",
         "%c:_(s1) = G_TRUNC %w; G_BRCOND %c, %bb.2; bb.1:; bb.2:; " R "G_PHI %x, %bb.0, %y, %bb.1",
         "%c:_(s1) = G_TRUNC %w; " R "G_SELECT %c, %x, %y"},
        {"proved", JOINED("nnan"), JOINED("")},
        {"refuted", JOINED(""), JOINED("nnan")},
        {"proved", R "G_LOAD %p :: (invariant load (s32))", R "G_LOAD %p :: (load (s32))"},
        {"unknown", R "G_LOAD %p :: (load (s32))", R "G_LOAD %p :: (invariant load (s32))"},
        {"unknown", R "G_LOAD %p :: (load (s32))", R "G_LOAD %p :: (dereferenceable load (s32))"},
        {"proved", R "G_LOAD %p :: (load (s32), !tbaa !1)", R "G_LOAD %p :: (load (s32))"},
        {"unknown", R "G_LOAD %p :: (load (s32), !tbaa !1)",
         R "G_LOAD %p :: (load (s32), !tbaa !2)"},
        {"unknown", STORED("%x") R "COPY %x",
         "G_STORE %x, %p :: (store (s32), !noalias !1); " R "COPY %x"},
        {"proved", "G_STORE %x, %p :: (store (s32), !noalias !1); " R "G_OR %x, %x",
         "G_STORE %x, %p :: (store (s32), !noalias !1); " R "COPY %x"},
        {"refuted", R "G_LOAD %p :: (load (s32))", R "G_LOAD %p :: (load (s32), basealign 16)"},
        {"unknown", R "G_LOAD %p :: (load (s32))",
         R "G_LOAD %p :: (load (s32) from constant-pool)"},
        {"unknown", R "G_XOR %x, %y", R "nnan G_XOR %x, %y"},
        {"proved", R "nnan G_FMINNUM %x, %y", R "nnan G_FMINIMUM %x, %y"},
        {"refuted", R "nnan G_FMINIMUM %x, %y", R "nnan G_FMINNUM %x, %y"},
        /* What is not understood must be the same on both sides. */
        {"unknown", R "G_STRICT_FADD %x, %y", R "nofpexcept G_STRICT_FADD %x, %y"},
        {"unknown", "$w4, $w5 = G_UNMERGE_VALUES %w; " R "COPY %x",
         "$w6, $w5 = G_UNMERGE_VALUES %w; " R "COPY %x"},
        {"proved", "%s:_(s32) = G_ADD %x, %y; " CALL("f", "%s"),
         "%s:_(s32) = G_ADD %y, %x; " CALL("f", "%s")},
        {"refuted", CALL("f", "%x"), CALL("f", "%y")},
        {"unknown", CALL("f", "%x"), CALL("g", "%x")},
        {"unsupported", R "COPY %x", R "COPY %x; $w1 = COPY %y"},
    };
    check_verdicts(*state, LANGUAGE_MIR, wrap, cases, COUNT_OF(cases));
}

#define BODY "body: |\n  bb.0:\n    %x:_(s32) = COPY $w0\n    $w0 = COPY %x\n"
#define WITH(fields) "name: f\n" fields "\n" BODY
#define SLOT(fields) WITH("fixedStack:\n  - { id: 0, " fields " }")
#define EMBEDDING(global, attributes)                          \
    "--- |\n  @g = " global "\n  define void @f() " attributes \
    " {\n    ret void\n  }\n...\n---\n" WITH("")

static void surroundings_must_agree(void **state)
{
    static const PairCase cases[] = {
        {"proved", SLOT("size: 4, alignment: 4"), SLOT("offset: 0, size: 4,\n      alignment: 8")},
        {"unsupported", SLOT("size: 4"), SLOT("size: 1")},
        {"unsupported", SLOT("offset: -8"), SLOT("offset: 8")},
        {"unsupported", WITH("machineFunctionInfo:\n  mode:\n    ieee: true"),
         WITH("machineFunctionInfo:\n  mode:\n    ieee: false")},
        {"proved", EMBEDDING("constant i32 1", ""), EMBEDDING("constant i32 u0x1", "cold")},
        {"unsupported", EMBEDDING("constant i32 1", ""), EMBEDDING("constant i32 2", "")},
        {"unsupported", EMBEDDING("global i8 1\n  !0 = !{i8 1}", ""),
         EMBEDDING("global i8 1\n  !0 = !{i8 2}", "")},
        {"unsupported", EMBEDDING("constant i32 1", ""), EMBEDDING("constant i32 1", "noreturn")},
    };
    check_files(*state, LANGUAGE_MIR, cases, COUNT_OF(cases));
}

#define BYTE(n, shift)                                                                   \
    C(s##n, shift)                                                                       \
    "%h" #n ":_(s32) = G_LSHR %x, %s" #n "; %b" #n ":_(s8) = G_TRUNC %h" #n "; "         \
    "%o" #n ":_(s64) = G_CONSTANT i64 " #n "; %p" #n ":_(p0) = G_PTR_ADD %p, %o" #n "; " \
    "G_STORE %b" #n ", %p" #n " :: (store (s8)); "

static void folds_are_written_in_single_opcodes(void **state)
{
    static const TextCase cases[] = {
        {C(n, 40) R "G_ROTL %x, %n", "G_CONSTANT i32 8\n    %r:_(s32) = G_ROTL %x, "},
        {"%s:_(s32) = G_AND %x, %x; " R "G_SHL %s, %w", "G_SHL %x, %w"},
        {"%s:_(s32) = G_SEXT_INREG %x, 9; " R "G_SEXT_INREG %s, 20", "G_SEXT_INREG %x, 9\n    $w0"},
        {HALVES "%s:_(s32) = G_OR %l, %l; " R "G_MUL %s, %h",
         "%l:_(s32), %h:_(s32) = G_UNMERGE_VALUES %w"},
        {HALVES "%m:_(s64) = G_MERGE_VALUES %l, %h; G_STORE %m, %p :: (store (s64)); " R "COPY %x",
         "G_STORE %w, %p"},
        {"%a:_(s32) = G_FCONSTANT float 1.5; %c:_(s32) = G_FADD %a, %a; " R "G_FDIV %x, %c",
         "G_FCONSTANT float 3.000000e+00"},
        {"%a:_(<2 x s32>) = G_BUILD_VECTOR %x, %y; " C(
             n,
             32) "%d:_(<2 x s32>) = G_BUILD_VECTOR %n, %n; "
                 "%s:_(<2 x s32>) = G_LSHR %a, %d; %u:_(s32) = G_IMPLICIT_DEF; %i:_(s64) = "
                 "G_CONSTANT i64 0; "
                 "%v:_(<2 x s32>) = G_INSERT_VECTOR_ELT %s, %u, %i; %f:_(<2 x s32>) = G_FREEZE %v; "
                 "%t:_(s64) = G_BITCAST %f; G_STORE %t, %p :: (store (s64)); " R "COPY %x",
         "G_CONSTANT i64 0\n    G_STORE"},
        {BYTE(0, 24) BYTE(1, 16) BYTE(2, 8) BYTE(3, 0) R "COPY %y", "G_BSWAP %x"},
        {BYTE(0, 0) BYTE(1, 8) BYTE(2, 16) BYTE(3, 24) R "COPY %y",
         "G_STORE %x, %p :: (store (s32), align 1)"},
        {"%n:_(p0) = G_CONSTANT i64 4096; %o:_(s64) = G_CONSTANT i64 -8; %q:_(p0) = G_PTR_ADD %n, "
         "%o; " R "G_LOAD %q :: (load (s32))",
         "(p0) = G_CONSTANT i64 4088"},
        {"%c:_(s1) = G_ICMP intpred(ult), %x, %y; G_BRCOND %c, %bb.1; G_BR %bb.2; bb.1:; " STORED(
             "%x") "bb.2:; " R "COPY %x",
         ", %bb.2\n    G_BR %bb.1"},
    };
    check_folds(*state, LANGUAGE_MIR, wrap, cases, COUNT_OF(cases));
}

static void a_legalized_function_is_left_alone(void **state)
{
    static const char text[] =
        "name: f\nlegalized: true\nbody: |\n  bb.0:\n    %0:_(s32) = COPY $w0\n"
        "    %1:_(s32) = G_OR %0, %0\n    $w0 = COPY %1\n";
    sandbox_write(*state, "in.mir", text);
    const Ran ran = sandbox_run(*state, "peepopt in.mir");
    assert_string_equal(ran.out, text);
    assert_contains(ran.err, "f is left alone: it is already legalized");
}

static void each_target_round_trips(void **state)
{
    static const char *const triples[] = {"aarch64", "x86_64-linux-gnu", "amdgcn-amd-amdhsa"};
    Sandbox *box = *state;
    require_program(box, "llc-22");
    for (unsigned i = 0; i < COUNT_OF(triples); i++) {
        const Ran ran =
            sandbox_run(box,
                        "llc-22 -mtriple=%s -O0 -global-isel -stop-after=irtranslator "
                        "$ROOT/corpus/mir/constructs.ll -o in.mir && peepopt in.mir -o out.mir && "
                        "llc-22 -run-pass=none -verify-machineinstrs out.mir -o /dev/null && "
                        "peepopt out.mir | cmp - out.mir",
                        triples[i]);
        assert_status(ran, 0);
        assert_contains(ran.err, " 0 refuted, 0 undecided");
        assert_contains(sandbox_read(box, "out.mir"), "!range !0");
        assert_contains(sandbox_read(box, "out.mir"), "G_FCONSTANT float 3.000000e+00");
    }
    assert_status(
        sandbox_run(box,
                    "sed -n '/^---$/,$p' in.mir | grep '^  *[%%$A-Zbs]\\|^name\\|^body\\|^---' | "
                    "grep -v '^  [a-z][a-zA-Z]*:' > bodies.mir"),
        0);
    check_damaged(LANGUAGE_MIR, sandbox_path(box, "bodies.mir"));
}

static void a_program_computes_the_same(void **state)
{
    static const char *const optimizers[] = {"cat", "peepopt", "peepopt --pack lower --pack gpu"};
    Sandbox *box = *state;
    require_program(box, "clang-22");
    require_program(box, "qemu-aarch64");
    assert_status(
        sandbox_run(box,
                    "clang-22 --target=aarch64-linux-gnu -g -O2 -Xclang -disable-llvm-passes -S "
                    "-emit-llvm $ROOT/corpus/mir/checksum.c -o - | opt-22 -passes=sroa | "
                    "llc-22 -O0 -global-isel -stop-after=irtranslator -o in.mir"),
        0);
    const char *expected = NULL;
    for (unsigned i = 0; i < COUNT_OF(optimizers); i++) {
        const Ran ran = sandbox_run(
            box,
            "%s in.mir > out.mir && llc-22 -O0 -global-isel -global-isel-abort=1 "
            "-start-after=irtranslator -verify-machineinstrs -filetype=obj out.mir -o out.o && "
            "clang-22 --target=aarch64-linux-gnu -static out.o -o program && qemu-aarch64 program",
            optimizers[i]);
        assert_status(ran, 0);
        assert_contains(ran.err, i ? " 0 refuted, 0 undecided" : "");
        expected = i ? expected : ran.out;
        assert_string_equal(ran.out, expected);
    }
}

static void unsound_combines_of_llvm_22_are_refuted(void **state)
{
    static const char *const cases[][4] = {
        {"shift-chain-flags", "aarch64", "aarch64", "more poisonous"},
        {"mul-by-minus-one-nuw", "aarch64", "aarch64", "more poisonous"},
        {"saturating-shift-of-logic", "aarch64", "aarch64", "Value mismatch"},
        {"shl-of-extend-nsw", "amdgcn", "amdgpu", "more poisonous"},
    };
    require_program(*state, "llc-22");
    for (unsigned i = 0; i < COUNT_OF(cases); i++) {
        const Ran ran =
            sandbox_run(*state,
                        "in=$ROOT/corpus/llvm-22-combines/%s.mir; "
                        "llc-22 -mtriple=%s -run-pass=%s-prelegalizer-combiner $in -o after.mir && "
                        "peepverify $in after.mir",
                        cases[i][0], cases[i][1], cases[i][2]);
        assert_status(ran, 1);
        assert_contains(ran.out, cases[i][3]);
        assert_contains(ran.out, "%x:_(s32) = COPY $");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_in_a_body),
        cmocka_unit_test(errors_in_a_file),
        SANDBOXED(opcodes_have_their_meaning),
        SANDBOXED(surroundings_must_agree),
        SANDBOXED(folds_are_written_in_single_opcodes),
        SANDBOXED(a_legalized_function_is_left_alone),
        SANDBOXED(each_target_round_trips),
        SANDBOXED(a_program_computes_the_same),
        SANDBOXED(unsound_combines_of_llvm_22_are_refuted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
