/* The MLIR front end: its errors, the meaning of its operations, and real code against mlir-opt. */
#include "tests/dialect_cases.h"

/* A body ends by defining %r. */
static void wrap(Buf *out, const char *name, const char *body)
{
    buf_printf(out,
               "func.func @%s(%%x: i8, %%y: i8, %%p: i1, %%i: index, %%m: memref<4xi8>) -> i8 {\n"
               "%s\n"
               "  return %%r : i8\n}\n",
               name, body);
}

static void errors_in_a_body(void **state)
{
    static const TextCase cases[] = {
        {"%r = addi %x, %y : i8", "2:6: error: unknown operation 'addi'"},
        {"%r = arith.addi %x : i8", "2:6: error: arith.addi takes 2 operands"},
        {"%r = arith.addi %x, %z : i8", "2:21: error: %z is not defined"},
        {"%r = arith.addi %x, %p : i8", "2:21: error: %p has the type i1, not i8"},
        {"%r = arith.addi %x, %y", "3:3: error: expected ':' and a type"},
        {"%r = arith.addi %x, %y : int", "2:26: error: unknown type 'int'"},
        {"%r = arith.addi %x, %y overflow<nnan> : i8", "2:33: error: not a flag of arith.addi"},
        {"%r = arith.addf %x, %y : i8", "2:6: error: "},
        {"%r = arith.addi %r, %y : i8", "2:6: error: "},
        {"%x = arith.addi %y, %y : i8", "2:1: error: %x is defined twice"},
        {"%r, %s = arith.addi %x, %y : i8", "2:1: error: arith.addi has 1 result"},
        {"%r = arith.constant 256 : i8", "2:21: error: the number does not fit its type"},
        {"%r = arith.constant dense<[1, 2]> : vector<3xi8>", "as many elements as the type has"},
        {"%r = arith.cmpi olt, %x, %y : i8", "2:17: error: expected a predicate of arith.cmpi"},
        {"%r = arith.trunci %i : index to i8", "2:6: error: this cast does not apply"},
        {"%r = arith.extui %p : i1 to i16", "3:10: error: %r has the type i16, not i8"},
        {"%r = \"arith.addi\"(%x, %y) : (i8) -> i8", "2:29: error: 2 operands, but 1 types"},
        {"%r = \"arith.cmpi\"(%x, %y) : (i8, i8) -> i1", "needs a predicate"},
        {"%r = test.op \"text", "2:14: error: this is never closed"},
        {"%r = test.op {-# #-}", "2:14: error: resources belong at the top level"},
        {"%r = test.op (%x", "4:1: error: unbalanced '}'"},
        {"cf.br ^nowhere\n^b(%r: i8):", "2:7: error: this block is not defined"},
        {"cf.br ^b\n^b(%r: i8):", "2:7: error: this block takes 1 argument"},
        {"%r = arith.addi %x, %y : i8\n^b:", "2:1: error: the block does not end in a terminator"},
        {"return %x : i8\n%r = arith.addi %x, %y : i8",
         "2:1: error: func.return must end its block"},
        {"scf.if %p {\n%r = arith.addi %x, %y : i8\n}", "5:10: error: %r is not defined"},
    };
    (void)state;
    check_errors(LANGUAGE_MLIR, wrap, cases, COUNT_OF(cases));
}

static void errors_in_a_file(void **state)
{
    char deep[2 * IR_MAX_NESTING] = "test.op ";
    memset(deep + strlen(deep), '{', IR_MAX_NESTING + 1);
    const TextCase cases[] = {
        {"define i8 @f() {}", "1:1: error: unknown operation 'define'"},
        {"func.func @f() {", "1:16: error: this bracket is never closed"},
        {"func.func private @f()\nfunc.func private @f()", "2:1: error: a function needs a name"},
        {"func.func @f() -> i8 { return }", "1:24: error: the function returns 1 value"},
        {"%a:60000 = test.op\n%b:60000 = test.op", "2:4: error: expected a count"},
        {"test.op(%x: i8) {\n%c = arith.constant 0 : i8\na.b = 1\n}", "3:1: error: expected an op"},
        {"%a#0 = test.op", "1:1: error: a result's name cannot have a '#'"},
        {"\x01", "1:1: error: unexpected character"},
        {deep, "error: nested more than 256 deep"},
    };
    (void)state;
    check_errors(LANGUAGE_MLIR, NULL, cases, COUNT_OF(cases));
}

#define BY(op, number) "%c = arith.constant " #number " : i8\n%r = arith." op " %x, %c : i8"
#define THROUGH(type)                                                                              \
    "%n = arith.index_cast %i : index to " type "\n%j = arith.index_cast %n : " type " to index\n" \
    "%e = arith.cmpi eq, %i, %j : index\n%r = arith.extui %e : i1 to i8"
#define SHIFTED_OUT(amount)                                                      \
    "%c = arith.constant " #amount " : index\n%h = arith.shrui %i, %c : index\n" \
    "%r = arith.index_cast %h : index to i8"
#define LOADED(rest) "%v = memref.load %m[%i] : memref<4xi8>\n%r = arith." rest " : i8"

#define CHOSEN(a, b) \
    "%r = scf.if %p -> i8 {\nscf.yield " a " : i8\n} else {\nscf.yield " b " : i8\n}"
#define SUMMED(end)                                                            \
    "%one = arith.constant 1 : index\n%end = arith.constant " end " : index\n" \
    "%r = scf.for %k = %one to %end step %one iter_args(%a = %x) -> (i8) {\n"  \
    "%b = arith.addi %a, %y : i8\nscf.yield %b : i8\n}"

#define STEPPED(word, attributes)                                                         \
    "%one = arith.constant 1 : i8\n%end = arith.constant 1 : i8\n"                        \
    "%r = scf.for " word " %k = %x to %end step %one iter_args(%a = %x) -> (i8) : i8 {\n" \
    "scf.yield %k : i8\n} " attributes

static void operations_have_their_meaning(void **state)
{
    static const PairCase cases[] = {
        {"proved", BY("floordivsi", 4), BY("shrsi", 2)},
        {"refuted", BY("divsi", 4), BY("floordivsi", 4)},
        {"refuted", BY("ceildivui", 4), BY("divui", 4)},
        {"proved", "%c = arith.constant 4 : i8\n%l, %r = arith.mului_extended %x, %c : i8",
         BY("shrui", 6)},
        {"refuted", "%c = arith.constant 4 : i8\n%l, %r = arith.mulsi_extended %x, %c : i8",
         BY("shrui", 6)},
        /* No value is undef, but any may be poison. */
        {"proved", BY("shli", 1), "%r = arith.addi %x, %x : i8"},
        {"refuted", BY("shli", 1), "%r = arith.addi %x, %x overflow<nsw> : i8"},
        {"proved", BY("shli", 8), "%r = ub.poison : i8"},
        {"refuted", "%r = arith.constant 0 : i8", "%r = arith.subi %x, %x : i8"},
        /* An index has 32 bits or 64. */
        {"proved", THROUGH("i64"), "%r = arith.constant 1 : i8"},
        {"refuted", THROUGH("i32"), "%r = arith.constant 1 : i8"},
        {"refuted",
         "%w = arith.index_castui %i : index to i64\n%c = arith.constant 40 : i64\n"
         "%h = arith.shrui %w, %c : i64\n%r = arith.trunci %h : i64 to i8",
         SHIFTED_OUT(40)},
        {"proved",
         "%r = \"arith.subi\"(%x, %y) <{overflowFlags = #arith.overflow<nuw>}> : (i8, i8) -> i8",
         "%r = arith.subi %x, %y overflow<nuw> : i8"},
        {"proved", "%c = arith.cmpi slt, %x, %y : i8\n%r = arith.extui %c : i1 to i8",
         "%c = \"arith.cmpi\"(%x, %y) <{predicate = 0x2 : i64}> : (i8, i8) -> i1\n"
         "%r = arith.extui %c : i1 to i8"},
        /* A flag may stand among the attributes. */
        {"unknown", "%r = arith.divui %x, %y : i8",
         "%r = arith.divui %x, %y {\"is\\45xact\"} : i8"},
        {"refuted", BY("shli", 1),
         "%r = arith.addi %x, %x {overflowFlags = #arith.overflow<nsw>} : i8"},
        {"refuted", BY("shli", 1),
         "%r = \"arith.addi\"(%x, %x) {\"overflowFlags\" = #arith.overflow<nsw>} : (i8, i8) -> i8"},
        {"proved", "cf.cond_br %p, ^a, ^b(%y : i8)\n^a:\ncf.br ^b(%x : i8)\n^b(%r: i8):",
         "%r = arith.select %p, %x, %y : i8"},
        {"refuted", "%r = arith.select %p, %x, %y : i8",
         "cf.cond_br %p, ^a, ^b(%y : i8)\n^a:\ncf.br ^b(%x : i8)\n^b(%r: i8):"},
        /* What is not understood must be the same on both sides. */
        {"proved", LOADED("addi %v, %x"), LOADED("addi %x, %v")},
        {"refuted", LOADED("subi %v, %x"), LOADED("subi %x, %v")},
        {"unknown", "%r = test.op %x {n = 1} : i8", "%r = test.op %x {n = 2} : i8"},
        {"unknown", "%r = test.op %x, %y : i8", "%r = test.op %y, %x : i8"},
        {"refuted", "%r = func.call @g(%x) : (i8) -> i8", "%r = func.call @g(%y) : (i8) -> i8"},
        {"proved", CHOSEN("%x", "%y"), "%r = arith.select %p, %x, %y : i8"},
        {"refuted", CHOSEN("%y", "%x"), "%r = arith.select %p, %x, %y : i8"},
        {"unsupported", CHOSEN("%x, %x", "%y"), "%r = arith.select %p, %x, %y : i8"},
        {"proved", SUMMED("3"), "%t = arith.addi %x, %y : i8\n%r = arith.addi %t, %y : i8"},
        {"proved", STEPPED("unsigned", ""), STEPPED("", "{unsignedCmp}")},
        {"refuted", STEPPED("unsigned", ""),
         STEPPED("", "{note = \"unsigned\"} loc(\"unsigned\")")},
        {"refuted", SUMMED("4"), "%t = arith.addi %x, %y : i8\n%r = arith.addi %t, %y : i8"},
        {"unsupported", "%r = test.op {\ntest.yield %x : i8\n}",
         "%r = test.op {\ntest.yield %y : i8\n}"},
    };
    check_verdicts(*state, LANGUAGE_MLIR, wrap, cases, COUNT_OF(cases));
}

#define BESIDE(rest) rest "\nfunc.func @f() {\nreturn\n}\n"
#define GLOBAL(value) "memref.global constant @g : memref<i8> = dense<" value ">"
#define NESTED(name) "module @" name " {\nfunc.func @h() {\nreturn\n}\n}\n"

static void surroundings_must_agree(void **state)
{
    static const PairCase cases[] = {
        {"proved", BESIDE(GLOBAL("1")), "module {\n" BESIDE(GLOBAL("1") " loc(unknown)") "}"},
        {"unsupported", BESIDE(GLOBAL("1")), BESIDE(GLOBAL("2"))},
        {"unsupported", BESIDE("func.func private @h(i8)"),
         BESIDE("func.func private @h(i8 {llvm.noundef})")},
        {"unsupported", NESTED("one") NESTED("two"), NESTED("two") NESTED("one")},
    };
    check_files(*state, LANGUAGE_MLIR, cases, COUNT_OF(cases));
}

#define PASSES(type) "func.func @f(%a: " type ") -> " type " {\nreturn %a : " type "\n}\n"

static void types_that_are_not_modelled_must_agree(void **state)
{
    static const PairCase cases[] = {
        {"proved", PASSES("memref<4xi8>"),
         "\"func.func\"() <{function_type = (memref<4xi8>) -> memref<4xi8>, sym_name = \"f\"}> ({\n"
         "^bb0(%b: memref<4xi8>):\n\"func.return\"(%b) : (memref<4xi8>) -> ()\n}) : () -> ()\n"},
        {"unsupported", PASSES("si8"), PASSES("ui8")},
        {"unsupported", PASSES("memref<4xi8>"), PASSES("memref<8xi8>")},
        {"unsupported", "!t = si8\n" PASSES("!t"), "!t = ui8\n" PASSES("!t")},
    };
    check_files(*state, LANGUAGE_MLIR, cases, COUNT_OF(cases));
}

static void promises_must_be_the_same(void **state)
{
    static const char pair[] =
        "func.func @src(%x: i8 {llvm.noundef}, %y: i8) -> i8 { return %y : i8 }\n"
        "func.func @tgt(%x: i8, %y: i8 {llvm.noundef}) -> i8 { return %y : i8 }\n";
    sandbox_write(*state, "pair.mlir", pair);
    assert_contains(sandbox_run(*state, "peepverify --json pair.mlir").out, "unsupported");
}

static void folds_keep_to_the_input_dialects(void **state)
{
    static const TextCase cases[] = {
        {BY("shli", 9), "arith.constant 0 : i8"},
        {"%u = ub.poison : i8\n%r = arith.addi %x, %u : i8", "return %u"},
        {BY("ceildivsi", 1), "return %x"},
        {"%0 = arith.andi %x, %x : i8\n%r = test.op [%0-1] : i8", "[%x -1]"},
        {BY("remui", -3), "arith.remui %x, %c"},
        {"%z = arith.constant 0 : i8\n%n = arith.subi %z, %x : i8\n%r = arith.maxsi %x, %n : i8",
         "arith.maxsi"},
        {"%j = arith.index_cast %x : i8 to index\n%r = arith.index_cast %j : index to i8",
         "return %x"},
        {"%z = arith.constant 0 : i8\n%o = arith.constant 1 : i8\n%r = arith.select %p, %z, %o : "
         "i8",
         "arith.extui"},
        /* True of 64 bits alone. */
        {"%a = arith.constant -1 : index\n%b = arith.constant 7 : index\n"
         "%q = arith.divui %a, %b : index\n%h = arith.constant 28 : index\n%s = arith.shrui %q, %h "
         ": index\n"
         "%r = arith.index_cast %s : index to i8",
         "arith.divui"},
    };
    check_folds(*state, LANGUAGE_MLIR, wrap, cases, COUNT_OF(cases));
}

static void what_is_not_understood_passes_through(void **state)
{
    static const char *const kept[] = {
        "module @outer attributes {test.note = \"}\"} {",
        "// This comment stays with its operation.\n    %sum = ",
        "%a, %b overflow<nsw, nuw> {test.kept} : i32 // So does this one.",
        "arith.truncf %unknown downward",
        "dense<[[2, 4], [6, -8]]> : vector<2x2xi8>",
        "arith.subi %t, %t : tensor<?x100xi16>",
        "affine.store %old, %m[%i]",
        "linalg.yield %in : i32",
        "weights([9, 1])",
        "^join(%a : i32), ^join(%b : i32)",
        "llvm.br ^exit(%a : i32)",
    };
    const Ran ran = sandbox_run(*state, "peepopt $ROOT/corpus/mlir/constructs.mlir");
    for (unsigned i = 0; i < COUNT_OF(kept); i++)
        assert_contains(ran.out, kept[i]);
}

static void a_poison_lane_folds_as_the_zero_that_is_written(void **state)
{
    sandbox_write(*state, "in.mlir",
                  "func.func @f(%x: vector<2xi8>) -> vector<2xi8> {\n"
                  "  %v = arith.constant dense<[0, 1]> : vector<2xi8>\n"
                  "  %n = arith.constant dense<[1, 9]> : vector<2xi8>\n"
                  "  %s = arith.shli %v, %n : vector<2xi8>\n"
                  "  %r = arith.maxui %x, %s : vector<2xi8>\n"
                  "  return %r : vector<2xi8>\n}\n");
    assert_contains(sandbox_run(*state, "peepopt in.mlir").out, "return %x");
}

/* Each printing has the same operations left once it is optimized, and a second run is idle. */
static void every_form_round_trips(void **state)
{
    static const char *const forms[] = {"", "--mlir-print-op-generic", "--mlir-print-debuginfo",
                                        "--mlir-print-op-generic --mlir-print-debuginfo"};
    require_program(*state, "mlir-opt-22");
    assert_status(sandbox_run(*state, "peepopt $ROOT/corpus/mlir/constructs.mlir | mlir-opt-22 | "
                                      "grep -o 'arith\\.[a-z_]*' | grep -v constant > expected"),
                  0);
    for (unsigned i = 0; i < COUNT_OF(forms); i++)
        assert_status(
            sandbox_run(*state,
                        "mlir-opt-22 %s $ROOT/corpus/mlir/constructs.mlir -o in.mlir && "
                        "peepopt in.mlir -o out.mlir && peepopt out.mlir | cmp - out.mlir && "
                        "mlir-opt-22 out.mlir | grep -o 'arith\\.[a-z_]*' | grep -v constant | "
                        "diff - expected",
                        forms[i]),
            0);
}

static void regions_mean_what_they_are_lowered_to(void **state)
{
    require_program(*state, "mlir-opt-22");
    static const char *const forms[] = {"", "--mlir-print-op-generic"};
    for (unsigned i = 0; i < COUNT_OF(forms); i++) {
        const Ran ran = sandbox_run(*state,
                                    "mlir-opt-22 %s $ROOT/corpus/mlir/regions.mlir -o scf.mlir && "
                                    "mlir-opt-22 %s --convert-scf-to-cf scf.mlir -o cf.mlir && "
                                    "peepverify --quiet scf.mlir cf.mlir",
                                    forms[i], forms[i]);
        assert_status(ran, 0);
        assert_contains(ran.out, "4 correct");
    }
}

static void keys_may_be_quoted(void **state)
{
    sandbox_write(*state, "quoted.mlir",
                  "\"func.func\"() ({\n^bb0(%x: i32):\n\"func.return\"(%x) : (i32) -> ()\n"
                  "}) {\"sym_name\" = \"f\", \"function_type\" = (i32) -> i32} : () -> ()\n");
    assert_status(sandbox_run(*state, "peepverify quoted.mlir quoted.mlir"), 0);
}

static void a_program_computes_the_same(void **state)
{
    static const char *const packs[] = {"", "--pack lower --pack narrow32 --pack gpu"};
    static const char run[] =
        "mlir-opt-22 --convert-linalg-to-loops --convert-scf-to-cf --arith-expand "
        "--convert-to-llvm "
        "--reconcile-unrealized-casts | mlir-runner-22 --entry-point-result=i32";
    require_program(*state, "mlir-runner-22");
    const Ran plain = sandbox_run(*state, "cat $ROOT/corpus/mlir/loops.mlir | %s", run);
    assert_status(plain, 0);
    for (unsigned i = 0; i < COUNT_OF(packs); i++) {
        const Ran ran =
            sandbox_run(*state, "peepopt %s $ROOT/corpus/mlir/loops.mlir | %s", packs[i], run);
        assert_contains(ran.err, " 0 refuted, 0 undecided");
        assert_lacks(ran.err, "rewrites: 0 proved");
        assert_string_equal(ran.out, plain.out);
    }
}

static void damaged_text_is_refused_or_kept(void **state)
{
    (void)state;
    check_damaged(LANGUAGE_MLIR, "corpus/mlir/constructs.mlir");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_in_a_body),
        cmocka_unit_test(errors_in_a_file),
        cmocka_unit_test(damaged_text_is_refused_or_kept),
        SANDBOXED(operations_have_their_meaning),
        SANDBOXED(surroundings_must_agree),
        SANDBOXED(types_that_are_not_modelled_must_agree),
        SANDBOXED(promises_must_be_the_same),
        SANDBOXED(folds_keep_to_the_input_dialects),
        SANDBOXED(what_is_not_understood_passes_through),
        SANDBOXED(a_poison_lane_folds_as_the_zero_that_is_written),
        SANDBOXED(every_form_round_trips),
        SANDBOXED(regions_mean_what_they_are_lowered_to),
        SANDBOXED(keys_may_be_quoted),
        SANDBOXED(a_program_computes_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
