/* Each attribute, kind of metadata and intrinsic in LLVM 22's own lists is given to a target for no
 * reason, in each place. That is proved only of what ir/attrs/attrs.def calls a hint. */
#include <stdlib.h>

#include "ir/llvm/llvm.h"
#include "ir/llvm/syntax.h"
#include "tests/harness.h"
#include "verify/pairing.h"
#include "verify/verify.h"

#define HEADERS "/usr/include/llvm-22/llvm/IR/"

typedef struct {
    Sandbox *box;
    const Lexicon *lexicon;
    Verifier *verifier;
    unsigned names, pairs, wrong;
} Run;

/* In a module, ~ stands where the word goes, and ^ for a type. */
#define BUSY(type)                                                           \
    "{\n store " type " %x, ptr @v\n call void @g(ptr @v)\n %l = load " type \
    ", ptr @v\n ret " type " %l\n}\n"
#define THROUGH \
    " %b = load i8, ptr %x\n store i8 1, ptr %x\n call void @g(ptr %x)\n call void @use(i8 %b)\n"
#define PRELUDE                                                               \
    "@v = external global i64\ndeclare void @g(ptr)\ndeclare void @use(i8)\n" \
    "!0 = distinct !{!0, !{!\"llvm.loop.mustprogress\"}}\n"

static const char *const attribute_places[] = {
    "define ^ @f(^ ~ %x) " BUSY("^"),
    "define ptr @f(ptr dereferenceable(1) ~ %x) {\n %c = load i1, ptr @v\n br i1 %c, label %t, "
    "label %e\nt:\n" THROUGH " br label %e\ne:\n ret ptr null\n}",
    "define ~ ^ @f(^ %x) " BUSY("^"),
    "define i8 @f(i8 %x) ~ " BUSY("i8"),
    "declare ^ @h(^)\ndefine void @f(^ %x) {\n call ^ @h(^ ~ %x)\n ret void\n}",
    "declare ^ @h(^ ~)\ndefine void @f(^ %x) {\n call ^ @h(^ %x)\n ret void\n}",
    "declare ^ @h()\ndefine ^ @f() {\n %r = call ~ ^ @h()\n ret ^ %r\n}",
    "declare ~ ^ @h()\ndefine ^ @f() {\n %r = call ^ @h()\n ret ^ %r\n}",
    "declare ptr @h(i64)\ndefine ptr @f() {\n %r = call ptr @h(i64 8) ~\n ret ptr %r\n}",
    "declare ptr @h(i64) ~\ndefine ptr @f() {\n %r = call ptr @h(i64 8)\n ret ptr %r\n}",
    ("declare ptr @h(i64)\ndefine ptr @f() personality ptr @g {\n %r = invoke ptr @h(i64 8) ~ to "
     "label %k unwind label %u\n"
     "k:\n ret ptr %r\nu:\n landingpad { ptr, i32 } cleanup\n ret ptr null\n}"),
    "define void @f(ptr %h, ^ %x) {\n call void %h(^ ~ %x)\n ret void\n}",
};

static const char *const metadata_places[] = {
    "define ^ @f(ptr %p) {\n %r = load ^, ptr %p ~\n ret ^ %r\n}",
    "define void @f(ptr %p, ^ %x) {\n store ^ %x, ptr %p ~\n ret void\n}",
    "define ^ @f(ptr %p) {\n %r = load atomic ^, ptr %p seq_cst, align 8 ~\n ret ^ %r\n}",
    "declare ^ @h()\ndefine ^ @f() {\n %r = call ^ @h() ~\n ret ^ %r\n}",
    ("define void @f(ptr %p, ptr %q) {\n call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, "
     "i1 false) ~\n ret void\n}"),
    "define ptr @f(i64 %x) {\n %r = inttoptr i64 %x to ptr ~\n ret ptr %r\n}",
    "define float @f(float %x) {\n %r = fdiv float 1.0, %x ~\n ret float %r\n}",
    "define ptr @f() {\n %r = alloca i8 ~\n call void @g(ptr %r)\n ret ptr null\n}",
    "define void @f(i1 %c) {\n br label %l\nl:\n br i1 %c, label %l, label %e ~\ne:\n ret void\n}",
    "@w = external global i8 ~\ndefine ptr @f() {\n ret ptr @w\n}",
};

/* What follows a name; nothing if it is not here, and `!{}` for metadata. */
static const char *const operands[][2] = {
    {"align", " 8"},
    {"alignstack", "(8)"},
    {"allockind", "(\"alloc\")"},
    {"allocsize", "(0)"},
    {"byref", "(i8)"},
    {"byval", "(i8)"},
    {"captures", "(none)"},
    {"dereferenceable", "(64)"},
    {"dereferenceable_or_null", "(64)"},
    {"elementtype", "(i8)"},
    {"inalloca", "(i8)"},
    {"initializes", "((0, 4))"},
    {"memory", "(read)"},
    {"nofpclass", "(nan)"},
    {"preallocated", "(i8)"},
    {"range", "(i8 0, 2)"},
    {"sret", "(i8)"},
    {"vscale_range", "(1, 2)"},
    {"!align", " !{i64 8}"},
    {"!dereferenceable", " !{i64 8}"},
    {"!dereferenceable_or_null", " !{i64 8}"},
    {"!nofpclass", " !{i32 3}"},
    {"!range", " !{i8 0, i8 2}"},
    {"!llvm.loop", " !0"},
    {"!tbaa", " !{!{!\"int\", !{!\"root\"}, i64 0}, !{!\"int\", !{!\"root\"}, i64 0}, i64 0}"},
    {"!alias.scope",
     " !{!{!\"scope\", !{!\"domain\"}}}, !noalias !{!{!\"scope\", !{!\"domain\"}}}"},
    {"!noalias",
     " !{!{!\"scope\", !{!\"domain\"}}}, !alias.scope !{!{!\"scope\", !{!\"domain\"}}}"},
};

/* These are no hints, yet promise nothing in the places whose text holds the second string. */
static const char *const idle[][2] = {
    {"optnone", ""},
    {"writable", "@f(^ ~"},
    {"noundef", "dereferenceable(1) ~"},
    {"nonnull", "dereferenceable(1) ~"},
    {"builtin", "@h(i64 8) ~"},
    {"!llvm.loop", "ret ^"},
    {"!llvm.loop", "ptr %p"},
    {"!llvm.loop", "%r = "},
};

static Str filled(Arena *arena, const char *place, const char *type, const char *word)
{
    Buf text = {0};
    buf_text(&text, PRELUDE);
    for (; *place; place++) {
        if (*place == '~' || *place == '^')
            buf_text(&text, *place == '~' ? word : type);
        else
            buf_char(&text, *place);
    }
    return buf_finish(arena, &text);
}

/* VERDICT_COUNT if either cannot be read. */
static Verdict judge(Run *run, Str before, Str after)
{
    Context context = {0};
    Diag diag = {0};
    const Source sources[] = {{"a", before, false}, {"b", after, false}};
    Module *old = llvm_read(&context, &sources[0], &diag);
    Module *new = old ? llvm_read(&context, &sources[1], &diag) : NULL;
    const VerifyOptions options = {.budget = VERIFY_USUAL_BUDGET / 10};
    const char *unsupported;
    Pair pair;
    Verdict verdict = VERDICT_COUNT;
    if (new &&pairing_make(pairing_find(old, STR("f")), pairing_find(new, STR("f")), &pair,
                           &unsupported, &diag))
        verdict = unsupported || pairing_compare_modules(&context.arena, old, new, true).len
                      ? VERDICT_UNSUPPORTED
                      : verify_pair(run->verifier, &context.arena, &pair, &options).verdict;
    run->pairs += verdict != VERDICT_COUNT;
    arena_release(&context.arena);
    return verdict;
}

static bool is_idle(Str name, const char *place, const char *type)
{
    if (str_is(name, "nofree") && strstr(place, "@f(^ ~") && !strstr(type, "ptr"))
        return true;
    for (size_t i = 0; i < COUNT_OF(idle); i++)
        if (str_is(name, idle[i][0]) && strstr(place, idle[i][1]))
            return true;
    return false;
}

static void gain_everywhere(Run *run, Str name, const char *const *places, size_t count)
{
    static const char *const types[] = {"ptr", "i8", "float", "<2 x i8>", "<2 x ptr>"};
    Arena *arena = &run->box->arena;
    const bool is_metadata = name.ptr[0] == '!';
    const bool is_hint = attr_table[lexicon_find(run->lexicon, name)->row].role == ROLE_HINT;
    const char *operand = is_metadata ? " !{}" : "";
    const unsigned pairs = run->pairs;
    for (size_t i = 0; i < COUNT_OF(operands); i++)
        operand = str_is(name, operands[i][0]) ? operands[i][1] : operand;
    const Str word = str_format(arena, "%s%.*s%s", is_metadata ? ", " : "", STR_ARG(name), operand);
    for (size_t i = 0; i < count; i++) {
        unsigned left = strchr(places[i], '^') ? scaled_rounds(1) : 1;
        for (size_t k = 0; k < COUNT_OF(types) && left; k++) {
            const Verdict verdict = judge(run, filled(arena, places[i], types[k], ""),
                                          filled(arena, places[i], types[k], word.ptr));
            left -= verdict != VERDICT_COUNT;
            if (verdict != VERDICT_COUNT && verdict_holds(verdict) != is_hint &&
                !is_idle(name, places[i], types[k])) {
                print_error("%s is %s of %s at ~ in\n%s\n", word.ptr, verdict_name(verdict),
                            types[k], places[i]);
                run->wrong++;
            }
        }
    }
    if (run->pairs == pairs)
        fail_msg("%s cannot be read anywhere", word.ptr);
}

/* Calls `check` on each name that stands between `lead` and a character of `ends`. */
static void check_list(void **state, const char *path, const char *lead, const char *ends,
                       void (*check)(Run *run, Str name), unsigned at_least)
{
    Sandbox *box = *state;
    Run run = {box, lexicon_new(&box->arena), verifier_new(), .names = 0};
    Source list;
    if (!source_read(&box->arena, path, &list, &(Diag){0})) {
        verifier_free(run.verifier);
        skip();
    }
    for (const char *at = list.text.ptr; (at = strstr(at, lead)); run.names++) {
        at += strlen(lead);
        check(&run, (Str){at, strcspn(at, ends)});
    }
    verifier_free(run.verifier);
    print_message("%u names, %u pairs\n", run.names, run.pairs);
    assert_true(run.names >= at_least);
    assert_int_equal(run.wrong, 0);
}

static void check_attribute(Run *run, Str name)
{
    gain_everywhere(run, name, attribute_places, COUNT_OF(attribute_places));
}

static void no_attribute_is_gained(void **state)
{
    check_list(state, HEADERS "Attributes.td", "Attr<\"", "\"", check_attribute, 100);
}

static void check_metadata(Run *run, Str name)
{
    gain_everywhere(run, str_format(&run->box->arena, "!%.*s", STR_ARG(name)), metadata_places,
                    COUNT_OF(metadata_places));
}

static void no_metadata_is_gained(void **state)
{
    check_list(state, HEADERS "FixedMetadataKinds.def", ", \"", "\"", check_metadata, 40);
}

/* Only an intrinsic's own name may give it an opcode, and a call of any other is not for free. */
static void check_intrinsic(Run *run, Str name)
{
    enum { SAMPLED = 20 };
    static const char place[] = "declare i8 @llvm.^(i8)\ndefine void @f(i8 %x) {\n~ ret void\n}";
    Arena *arena = &run->box->arena;
    const char *stem = str_copy(arena, name).ptr;
    const Op op = intrinsic_named(str_format(arena, "llvm.%s", stem));
    if (op != OP_CALL) {
        assert_true(op == OP_DEBUG ? str_starts(name, STR("dbg."))
                                   : str_equal(op_info(op)->name, name));
        return;
    }
    if (run->names % SAMPLED >= scaled_rounds(1))
        return;
    const Str call = str_format(arena, " %%r = call i8 @llvm.%s(i8 %%x)\n", stem);
    if (verdict_holds(
            judge(run, filled(arena, place, stem, ""), filled(arena, place, stem, call.ptr)))) {
        print_error("a new call of llvm.%s is proved\n", stem);
        run->wrong++;
    }
}

static void no_intrinsic_is_gained(void **state)
{
    check_list(state, HEADERS "IntrinsicImpl.inc", "  \"llvm.", "\\", check_intrinsic, 10000);
}

/* The text that LLVM builds the attributes of that set from. */
static const char *attribute_set(Arena *arena, const char *table, long number)
{
    const char *sets = strstr(table, "getIntrinsicFnAttributeSet(");
    const char *at = strstr(sets, str_format(arena, "  case %ld:", number).ptr);
    return at && number < 255 ? str_copy(arena, (Str){at, strstr(at, "});") - at}).ptr : "";
}

/* Whether what is left of a declaration that promises everything is in that text. */
static bool is_true_of(Context *context, Str name, const char *set)
{
    static const struct {
        uint32_t bit;
        const char *name;
    } bits[] = {{ATTR_NOUNWIND, "::NoUnwind"},
                {ATTR_WILLRETURN | ATTR_MUSTPROGRESS, "::WillReturn"},
                {ATTR_NOFREE, "::NoFree"},
                {ATTR_NOSYNC, "::NoSync"},
                {ATTR_NOCALLBACK, "::NoCallback"},
                {ATTR_NORETURN, "::NoReturn"},
                {ATTR_SPECULATABLE, "::Speculatable"}};
    static const unsigned places[PLACE_COUNT] = {PLACE_ARGUMENTS, PLACE_INACCESSIBLE,
                                                 PLACE_ERRNO,     PLACE_OTHER,
                                                 PLACE_TARGET_0,  PLACE_TARGET_1};
    Function declared = {.arena = &context->arena,
                         .name = name,
                         .attrs = {~(uint32_t)(ATTR_ZEROEXT | ATTR_SIGNEXT | ATTR_STRICTFP),
                                   .denied = DENY_READS | DENY_WRITES}};
    intrinsic_correct(&declared);
    uint32_t left = declared.attrs.set;
    for (size_t i = 0; i < COUNT_OF(bits); i++)
        left &= strstr(set, bits[i].name) ? ~bits[i].bit : ~0U;
    const char *effects = strstr(set, "FromIntValue(");
    const long allowed = effects ? strtol(strchr(effects, '(') + 1, NULL, 10) : -1;
    for (unsigned i = 0; i < PLACE_COUNT; i++)
        left |= attrs_denied_by_place(&declared.attrs) >> 2 * places[i] & allowed >> 2 * i & 3;
    /* The verifier knows why this one is convergent. */
    return !left && (!strstr(set, "::Convergent") || !declared.attrs.denied ||
                     str_is(name, "llvm.is.constant"));
}

static void no_declaration_is_believed_beyond_the_truth(void **state)
{
    Sandbox *box = *state;
    Context context = {0};
    Source table;
    const char *sets[256] = {0};
    unsigned names = 0, wrong = 0;
    if (!source_read(&box->arena, HEADERS "IntrinsicImpl.inc", &table, &(Diag){0}))
        skip();
    const char *line = strchr(strstr(table.text.ptr, "IntrinsicsToAttributesMap[]"), '\n') + 1;
    for (; *line == ' '; line += strcspn(line, "\n") + 1, names++) {
        const long number = strtol(line, NULL, 10) & 255;
        const char *name = line + strcspn(line, "l");
        sets[number] =
            sets[number] ? sets[number] : attribute_set(&box->arena, table.text.ptr, number);
        if (!is_true_of(&context, (Str){name, strcspn(name, "\n")}, sets[number])) {
            print_error("too much is believed of %.*s\n", (int)strcspn(name, "\n"), name);
            wrong++;
        }
    }
    arena_release(&context.arena);
    assert_true(names > 10000);
    assert_int_equal(wrong, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SANDBOXED(no_attribute_is_gained),
        SANDBOXED(no_metadata_is_gained),
        SANDBOXED(no_intrinsic_is_gained),
        SANDBOXED(no_declaration_is_believed_beyond_the_truth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
