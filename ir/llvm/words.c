/* Builds the table of words. */
#include "ir/llvm/words.h"

#include <assert.h>

/* Each row gives its fields to all of its words. */
static const struct {
    const char *names;
    Word word;
} groups[] = {
    {"label token metadata x86_amx x86_mmx ppc_fp128", {.key = KEY_OPAQUE_TYPE}},

    /* Instructions that the IR has no opcode for. */
    {"fence", {.op = OP_OPAQUE, .grammar = "0o", .bits = ATTR_TAME}},
    {"cmpxchg", {.op = OP_OPAQUE, .grammar = "mv,v,v2oa", .bits = ATTR_TAME}},
    {"atomicrmw", {.op = OP_OPAQUE, .grammar = "mwv,v1oa", .bits = ATTR_TAME}},
    {"va_arg", {.op = OP_OPAQUE, .grammar = "v,t", .bits = ATTR_TAME}},
    {"landingpad", {.op = OP_OPAQUE, .grammar = "tc", .bits = ATTR_TAME | ATTR_LANDS}},
    {"catchpad cleanuppad", {.op = OP_OPAQUE, .grammar = "wp[k", .is_fragile = true}},
    {"resume", {.op = OP_OPAQUE_TERMINATOR, .grammar = "v", .bits = ATTR_TAME}},
    {"indirectbr", {.op = OP_OPAQUE_TERMINATOR, .grammar = "v,b"}},
    {"callbr", {.op = OP_OPAQUE_TERMINATOR, .is_fragile = true}},
    {"catchswitch", {.op = OP_OPAQUE_TERMINATOR, .grammar = "wp[wuk", .is_fragile = true}},
    {"catchret", {.op = OP_OPAQUE_TERMINATOR, .grammar = "wpwv", .is_fragile = true}},
    {"cleanupret", {.op = OP_OPAQUE_TERMINATOR, .grammar = "wpwu", .is_fragile = true}},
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
    for (AttrKind row = 0; row < ROW_COUNT; row++)
        add_group(lexicon, attr_table[row].spellings, (Word){.row = row});
    add_opcodes(lexicon);
    for (IeeeFormat format = 0; format < IEEE_FORMAT_COUNT; format++)
        add_group(lexicon, ieee_info(format)->name,
                  (Word){.key = KEY_FLOAT_TYPE, .format = format});
#define ADD_KEYWORD(id, name) entry(lexicon, STR(name))->key = KEY_##id;
    LLVM_KEYWORDS(ADD_KEYWORD)
#undef ADD_KEYWORD
    return lexicon;
}
