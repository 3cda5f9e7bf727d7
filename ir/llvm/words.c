/* Builds the table of words. An attribute or a kind of metadata that is in none of these lists is
 * not modelled, so leaving one out is always safe. */
#include "ir/llvm/words.h"

#include <assert.h>

/* Each row gives its fields to all of its words. */
static const struct {
    const char *names;
    Word word;
} groups[] = {
    {"label token metadata x86_amx x86_mmx ppc_fp128", {.key = KEY_OPAQUE_TYPE}},

    /* Linkage, visibility and placement. */
    {"private internal dso_local hidden protected", {.sort = SORT_HINT, .marks = MARK_LOCAL}},
    {"available_externally linkonce_odr weak_odr dso_preemptable default dllimport dllexport "
     "local_unnamed_addr comdat no_sanitize_address no_sanitize_hwaddress "
     "sanitize_address_dyninit ccc",
     {.sort = SORT_HINT}},
    {"external", {.sort = SORT_HINT, .marks = MARK_EXTERNAL}},
    {"extern_weak",
     {.sort = SORT_HINT, .marks = MARK_EXTERNAL | MARK_MAY_BE_NULL | MARK_MAY_MERGE}},
    {"weak linkonce common", {.sort = SORT_HINT, .marks = MARK_REPLACEABLE | MARK_MAY_MERGE}},
    {"appending externally_initialized", {.sort = SORT_HINT, .marks = MARK_REPLACEABLE}},
    {"unnamed_addr", {.sort = SORT_HINT, .marks = MARK_MAY_MERGE}},
    {"section partition code_model", {.key = KEY_WITH_STRING, .sort = SORT_HINT}},
    {"gc", {.key = KEY_WITH_STRING, .sort = SORT_UNMODELLED}},
    {"personality", {.key = KEY_WITH_CONSTANT, .sort = SORT_HINT}},
    {"prefix prologue", {.key = KEY_WITH_CONSTANT, .sort = SORT_UNMODELLED}},

    /* Calling conventions, which matter only where a call and its callee may disagree. */
    {"cc fastcc coldcc tailcc swiftcc swifttailcc ghccc anyregcc preserve_mostcc preserve_allcc "
     "preserve_nonecc cxx_fast_tlscc cfguard_checkcc x86_stdcallcc x86_fastcallcc x86_thiscallcc "
     "x86_vectorcallcc x86_regcallcc x86_64_sysvcc win64cc arm_apcscc arm_aapcscc arm_aapcs_vfpcc "
     "aarch64_vector_pcs aarch64_sve_vector_pcs riscv_vector_cc spir_func spir_kernel ptx_kernel "
     "ptx_device amdgpu_kernel amdgpu_gfx amdgpu_vs amdgpu_gs amdgpu_ps amdgpu_cs amdgpu_hs",
     {.sort = SORT_HINT, .marks = MARK_CONVENTION}},

    /* Advice to the optimizer and the code generator. */
    {"alwaysinline cold hot disable_sanitizer_instrumentation "
     "fn_ret_thunk_extern immarg inlinehint jumptable minsize nocf_check "
     "noduplicate noext noimplicitfloat noinline nomerge nonlazybind noprofile noredzone "
     "nosanitize_bounds nosanitize_coverage optdebug optforfuzzing optsize safestack "
     "sanitize_address sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_thread "
     "sanitize_type shadowcallstack skipprofile speculative_load_hardening ssp sspreq sspstrong "
     "uwtable",
     {.sort = SORT_HINT}},
    {"!dbg !prof !unpredictable !srcloc !annotation !DIAssignID !nontemporal !nosanitize "
     "!heapallocsite !pcsections !memprof !callsite !irr_loop !make.implicit !type !kcfi_type "
     "!section_prefix !func_sanitize !llvm.loop",
     {.sort = SORT_HINT}},

    {"align dereferenceable dereferenceable_or_null byval range nofpclass memory captures",
     {.sort = SORT_HELD}},
    {"argmemonly", {.sort = SORT_HELD, .denied = 0x3f & ~(DENY_ARG_READ | DENY_ARG_WRITE)}},
    {"inaccessiblememonly",
     {.sort = SORT_HELD, .denied = 0x3f & ~(DENY_INACCESSIBLE_READ | DENY_INACCESSIBLE_WRITE)}},
    {"inaccessiblemem_or_argmemonly",
     {.sort = SORT_HELD, .denied = DENY_OTHER_READ | DENY_OTHER_WRITE}},
    {"readnone", {.denied = DENY_READS | DENY_WRITES}},
    {"readonly", {.denied = DENY_WRITES}},
    {"writeonly", {.denied = DENY_READS}},
    {"!noundef", {.sort = SORT_HELD, .bits = ATTR_NOUNDEF}},
    {"!nonnull", {.sort = SORT_HELD, .bits = ATTR_NONNULL}},
    {"!range", {.key = KEY_RANGE, .sort = SORT_HELD}},
    {"!align", {.key = KEY_ALIGN, .sort = SORT_HELD}},
    {"!nofpclass", {.key = KEY_NOFPCLASS, .sort = SORT_HELD}},
    {"!dereferenceable", {.key = KEY_DEREFERENCEABLE, .sort = SORT_HELD}},
    {"!dereferenceable_or_null", {.key = KEY_DEREFERENCEABLE_OR_NULL, .sort = SORT_HELD}},

    /* Listed so that they are known for attributes even at the start of a line. */
    {"allocalign allockind allocptr allocsize byref convergent dead_on_return dead_on_unwind "
     "initializes nocreateundeforpoison nodivergencesource returns_twice thread_local "
     "alignstack "
     "inreg nest swiftself swiftasync builtin nobuiltin vscale_range !tbaa !alias.scope !noalias",
     {.sort = SORT_UNMODELLED}},
    {"sret elementtype", {.key = KEY_WITH_TYPE, .sort = SORT_UNMODELLED}},
    {"norecurse nocallback", {.sort = SORT_UNMODELLED, .marks = MARK_ABOUT_CALLS}},
    {"swifterror inalloca preallocated naked presplitcoroutine",
     {.sort = SORT_UNMODELLED, .marks = MARK_FRAGILE}},

    /* Instructions that the IR has no opcode for. */
    {"fence", {.op = OP_OPAQUE, .grammar = "o"}},
    {"cmpxchg", {.op = OP_OPAQUE, .grammar = "mv,v,v2oa"}},
    {"atomicrmw", {.op = OP_OPAQUE, .grammar = "mwv,v1oa"}},
    {"va_arg", {.op = OP_OPAQUE, .grammar = "v,t"}},
    {"landingpad", {.op = OP_OPAQUE, .grammar = "tc"}},
    {"catchpad cleanuppad", {.op = OP_OPAQUE, .grammar = "wp[k", .marks = MARK_FRAGILE}},
    {"resume", {.op = OP_OPAQUE_TERMINATOR, .grammar = "v"}},
    {"indirectbr", {.op = OP_OPAQUE_TERMINATOR, .grammar = "v,["}},
    {"callbr", {.op = OP_OPAQUE_TERMINATOR, .marks = MARK_FRAGILE}},
    {"catchswitch", {.op = OP_OPAQUE_TERMINATOR, .grammar = "wp[wuk", .marks = MARK_FRAGILE}},
    {"catchret", {.op = OP_OPAQUE_TERMINATOR, .grammar = "wpwv", .marks = MARK_FRAGILE}},
    {"cleanupret", {.op = OP_OPAQUE_TERMINATOR, .grammar = "wpwu", .marks = MARK_FRAGILE}},
};

static Word *entry(Lexicon *lexicon, Str name)
{
    uint16_t *slot = &lexicon->slots[lexicon_slot(lexicon, name)];
    if (!*slot) {
        assert(lexicon->count < LEXICON_WORDS);
        *slot = (uint16_t)lexicon->count++;
        lexicon->words[*slot] = (Word){.name = name, .key = KEY_OTHER};
    }
    return &lexicon->words[*slot];
}

static void add_group(Lexicon *lexicon, const char *names, Word fields)
{
    while (*names) {
        const size_t len = strcspn(names, " ");
        Word *word = entry(lexicon, (Str){names, len});
        fields.name = word->name;
        *word = fields;
        word->key = fields.op ? KEY_OPCODE : fields.key ? fields.key : KEY_OTHER;
        names += len + (names[len] == ' ');
    }
}

static void add_opcodes(Lexicon *lexicon)
{
    for (Op op = 0; op < OP_DEBUG; op++) {
        if (op_info(op)->form != FORM_LEAF && !op_has(op, TRAIT_INTRINSIC | TRAIT_DERIVED)) {
            Word *word = entry(lexicon, op_info(op)->name);
            word->key = KEY_OPCODE;
            word->op = op;
        }
    }
    const Flags unwritten = FLAG_MIN_POISON | FLAG_ZERO_POISON | FLAG_TAIL | FLAG_UNUSED;
    for (Flags flag = 1; flag < 1U << FLAG_COUNT; flag <<= 1)
        if (!(flag & unwritten))
            entry(lexicon, flag_name(flag))->flags = flag;
    entry(lexicon, STR("inbounds"))->flags |= FLAG_NUSW;
    entry(lexicon, STR("fast"))->flags = FLAG_FAST;
}

static void add_held(Lexicon *lexicon, Str name, uint32_t bit)
{
    Word *word = entry(lexicon, name);
    word->sort = SORT_HELD;
    word->bits = bit;
}

static void classify(Lexicon *lexicon, const char *chars, uint8_t classes)
{
    for (; *chars; chars++)
        lexicon->classes[(uint8_t)*chars] = classes;
}

const Lexicon *lexicon_new(Arena *arena)
{
    Lexicon *lexicon = ARENA_NEW(arena, Lexicon);
    lexicon->count = 1;
    classify(lexicon, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ$._-", CHAR_NAME);
    classify(lexicon, "0123456789", CHAR_NAME | CHAR_DIGIT);
    classify(lexicon, " \t\n\r", CHAR_SPACE);
    classify(lexicon, "(){}\";", CHAR_STRUCTURE);
    lexicon->classes[0] = CHAR_STRUCTURE;
    for (unsigned i = 0; i < COUNT_OF(groups); i++)
        add_group(lexicon, groups[i].names, groups[i].word);
    add_opcodes(lexicon);
    for (IeeeFormat format = 0; format < IEEE_FORMAT_COUNT; format++)
        add_group(lexicon, ieee_info(format)->name, (Word){.key = KEY_FLOAT_TYPE, .bits = format});
#define ADD_KEYWORD(id, name) entry(lexicon, STR(name))->key = KEY_##id;
    LLVM_KEYWORDS(ADD_KEYWORD)
#undef ADD_KEYWORD
#define ADD_HELD(id, name) add_held(lexicon, STR(name), ATTR_##id);
    IR_ATTRS(ADD_HELD)
#undef ADD_HELD
    return lexicon;
}
