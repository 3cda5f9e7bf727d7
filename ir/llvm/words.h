/* The words of LLVM's text: keywords, opcodes, flags, attributes and kinds of metadata, in one
 * table. It is the one place that says which attributes and metadata are held, which are hints,
 * and which are not modelled. */
#ifndef IR_LLVM_WORDS_H
#define IR_LLVM_WORDS_H

#include "ir/attrs.h"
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
    X(ALIGN, "align") X(DEREFERENCEABLE, "dereferenceable") X(BYVAL, "byval")                   \
    X(DEREFERENCEABLE_OR_NULL, "dereferenceable_or_null") X(RANGE, "range")                     \
    X(NOFPCLASS, "nofpclass") X(MEMORY, "memory") X(CAPTURES, "captures") X(CC, "cc")           \
    X(ATOMIC, "atomic") X(TAIL, "tail") X(MUSTTAIL, "musttail") X(NOTAIL, "notail")             \
    X(DBG, "!dbg") X(PROF, "!prof") X(LOOP, "!llvm.loop") X(ALIAS_SCOPE, "!alias.scope")        \
    X(NOALIAS_SCOPE, "!noalias")
/* clang-format on */

#define AS_ENUM(id, name) KEY_##id,
typedef enum {
    KEY_UNKNOWN, /* not in the table */
    KEY_OTHER,   /* in the table, and told apart by its other fields */
    KEY_OPCODE,
    KEY_FLOAT_TYPE,  /* `bits` is the format */
    KEY_OPAQUE_TYPE, /* a type that is only a word */
    KEY_WITH_STRING, /* as in: section "name" */
    KEY_WITH_CONSTANT,
    KEY_WITH_TYPE,
    LLVM_KEYWORDS(AS_ENUM)
} Keyword;
#undef AS_ENUM

typedef enum { SORT_NONE, SORT_HINT, SORT_HELD, SORT_UNMODELLED } Sort;

/* What an attribute says that the reader needs and Attrs does not hold. */
enum {
    MARK_EXTERNAL = 1 << 0, /* a variable so marked has no initializer */
    MARK_MAY_BE_NULL = 1 << 1,
    MARK_REPLACEABLE = 1 << 2, /* by the linker or the loader */
    MARK_MAY_MERGE = 1 << 3,
    MARK_CONVENTION = 1 << 4,
    MARK_ABOUT_CALLS = 1 << 5, /* a promise that a function without calls cannot break */
    MARK_FRAGILE = 1 << 6,     /* LLVM restricts the shape of the code around it */
    MARK_LOCAL = 1 << 7,       /* the loader cannot put another definition in its place */
};

typedef struct {
    Str name;
    Keyword key : 8;
    Sort sort : 8;
    Op op : 16; /* of a KEY_OPCODE */
    Flags flags;
    uint32_t bits; /* ATTR_ bits */
    uint8_t denied, marks;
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
