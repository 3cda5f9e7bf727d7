/* Tokens of LLVM's text. A Lexer is a cursor that may be copied freely, to look ahead or to go
 * back. It never fails: what is no token is a TOKEN_BAD. */
#ifndef IR_LLVM_LEXER_H
#define IR_LLVM_LEXER_H

#include "ir/llvm/words.h"

/* The kind of a punctuation mark is its character. */
enum {
    TOKEN_END = 128,
    TOKEN_BAD,
    TOKEN_WORD,
    TOKEN_LABEL,    /* name: */
    TOKEN_LOCAL,    /* %name */
    TOKEN_GLOBAL,   /* @name */
    TOKEN_COMDAT,   /* $name */
    TOKEN_METADATA, /* !name or !12 */
    TOKEN_HASH,     /* #12 or #dbg_value */
    TOKEN_INT_TYPE,
    TOKEN_BYTE_TYPE,
    TOKEN_INTEGER,
    TOKEN_FLOAT, /* in any of its spellings */
    TOKEN_STRING,
    TOKEN_BYTES, /* c"..." */
    TOKEN_ELLIPSIS,
};

typedef struct {
    uint8_t kind;
    bool numbered; /* a name or an integer whose digits fit `number` */
    uint32_t start, end;
    uint64_t number;  /* also the width of an integer type; a sign is no part of it */
    const Word *word; /* never NULL: the unknown word on all but words and names of metadata */
} Token;

typedef struct {
    Str text; /* followed, sooner or later, by a NUL */
    const Lexicon *lexicon;
    Token token;
    uint32_t last_end; /* of the token before */
} Lexer;

/* A lexer at the first token from `offset` on. */
Lexer lexer_at(const Lexicon *lexicon, Str text, uint32_t offset);
void lexer_next(Lexer *lexer);
/* At an opening parenthesis or brace: moves past its partner. False if there is none. */
bool lexer_skip_group(Lexer *lexer);
/* Moves past an attribute with its operands, or a reference to metadata or a node in place. */
bool lexer_skip_attribute(Lexer *lexer);
bool lexer_skip_metadata(Lexer *lexer);

/* A name in its one spelling, without sigil or colon: quoted only if it must be. */
Str lexer_name(const Lexer *lexer, Arena *arena);
/* The bytes that a string stands for. */
Str lexer_string(const Lexer *lexer, Arena *arena);

bool name_needs_quotes(Str name);
void write_quoted(Buf *out, Str bytes);

static inline Str lexer_text(const Lexer *lexer)
{
    return (Str){lexer->text.ptr + lexer->token.start, lexer->token.end - lexer->token.start};
}

/* From `start` to the end of the last token passed. */
static inline Str lexer_since(const Lexer *lexer, uint32_t start)
{
    return (Str){lexer->text.ptr + start, lexer->last_end > start ? lexer->last_end - start : 0};
}

static inline Token lexer_peek(const Lexer *lexer)
{
    Lexer ahead = *lexer;
    lexer_next(&ahead);
    return ahead.token;
}

static inline bool lexer_accept(Lexer *lexer, int kind)
{
    if (lexer->token.kind != kind)
        return false;
    lexer_next(lexer);
    return true;
}

#endif
