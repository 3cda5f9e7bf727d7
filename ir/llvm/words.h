/* The words of LLVM's text: keywords, opcodes, flags, and the spellings of ir/attrs/attrs.def. */
#ifndef IR_LLVM_WORDS_H
#define IR_LLVM_WORDS_H

#include "ir/attrs/attrs.h"
#include "ir/ops.h"

/* clang-format off */
#define LLVM_KEYWORDS(X)                                                                        \
    X(DEFINE, "define") X(DECLARE, "declare") X(ATTRIBUTES, "attributes") X(MODULE, "module")   \
    X(TARGET, "target") X(SOURCE_FILENAME, "source_filename") X(TYPE, "type")                   \
    X(GLOBAL, "global") X(CONSTANT, "constant") X(ALIAS, "alias") X(IFUNC, "ifunc")             \
    X(USELISTORDER, "uselistorder") X(USELISTORDER_BB, "uselistorder_bb")                       \
    X(VOID, "void") X(PTR, "ptr") X(ADDRSPACE, "addrspace") X(METADATA, "metadata")             \
    X(LABEL, "label") X(TRUE, "true") X(FALSE, "false") X(NULL, "null") X(NONE, "none")         \
    X(UNDEF, "undef") X(POISON, "poison") X(ZEROINITIALIZER, "zeroinitializer")                 \
    X(SPLAT, "splat") X(BLOCKADDRESS, "blockaddress") X(ASM, "asm") X(TO, "to")                 \
    X(DSO_LOCAL_EQUIVALENT, "dso_local_equivalent") X(NO_CFI, "no_cfi") X(PTRAUTH, "ptrauth")   \
    X(ATOMIC, "atomic") X(TAIL, "tail") X(MUSTTAIL, "musttail") X(NOTAIL, "notail") X(CC, "cc")
/* clang-format on */

#define AS_ENUM(id, name) KEY_##id,
typedef enum {
    KEY_UNKNOWN, /* not in the table */
    KEY_OTHER,   /* in the table, and told apart by its other fields */
    KEY_OPCODE,
    KEY_FLOAT_TYPE,
    KEY_OPAQUE_TYPE, /* a type that is only a word */
    LLVM_KEYWORDS(AS_ENUM)
} Keyword;
#undef AS_ENUM

typedef struct {
    Str name;
    Keyword key : 8;
    AttrKind row : 8;
    Op op : 16; /* of a KEY_OPCODE */
    Flags flags;
    IeeeFormat format;   /* of a KEY_FLOAT_TYPE */
    uint32_t bits;       /* the ATTR_ bits of an opaque opcode */
    bool is_fragile;     /* an opcode with the meaning of MARK_FRAGILE */
    const char *grammar; /* of an opaque instruction; see read_opaque.c */
} Word;

enum { LEXICON_SLOTS = 2048, LEXICON_WORDS = 512 };
enum { CHAR_NAME = 1, CHAR_DIGIT = 2, CHAR_SPACE = 4, CHAR_STRUCTURE = 8 };

typedef struct {
    uint8_t classes[256];
    uint16_t slots[LEXICON_SLOTS];
    unsigned count;
    Word words[LEXICON_WORDS]; /* the first stands for every unknown word */
} Lexicon;

const Lexicon *lexicon_new(Arena *arena);

/* The slot that holds the name, which is not empty, or else the free one where it would go. */
static inline unsigned lexicon_slot(const Lexicon *lexicon, Str name)
{
    const uint8_t *bytes = (const uint8_t *)name.ptr;
    const uint32_t sample = bytes[0] | bytes[name.len / 2] << 8 | bytes[name.len - 1] << 16;
    unsigned slot = ((sample | (uint32_t)name.len << 24) * 0x9e3779b1U) >> 21;
    while (lexicon->slots[slot] && !str_equal(name, lexicon->words[lexicon->slots[slot]].name))
        slot = (slot + 1) % LEXICON_SLOTS;
    return slot;
}

static inline const Word *lexicon_find(const Lexicon *lexicon, Str name)
{
    return &lexicon->words[lexicon->slots[lexicon_slot(lexicon, name)]];
}

#endif
