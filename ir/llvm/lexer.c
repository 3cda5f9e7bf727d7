/* The lexer. Its loops stop at the NUL that follows the source, so they test no bounds. */
#include "ir/llvm/lexer.h"

#include <ctype.h>

static bool is(const Lexer *lexer, char c, unsigned classes)
{
    return lexer->lexicon->classes[(uint8_t)c] & classes;
}

static const char *span(const Lexer *lexer, const char *at, unsigned classes)
{
    const uint8_t *table = lexer->lexicon->classes;
    while (table[(uint8_t)*at] & classes)
        at++;
    return at;
}

static const char *skip_blanks(const Lexer *lexer, const char *at)
{
    for (;;) {
        at = span(lexer, at, CHAR_SPACE);
        const char *close;
        if (*at == ';')
            at = strchrnul(at, '\n');
        else if (*at == '/' && at[1] == '*' && (close = strstr(at + 2, "*/")))
            at = close + 2;
        else
            return at;
    }
}

/* Sets the token's number if it is all digits from `at` to `end`. */
static void scan_number(Token *token, const char *at, const char *end)
{
    enum { SAFE_DIGITS = 19 };
    if (at == end || end - at > SAFE_DIGITS)
        return;
    uint64_t number = 0;
    for (; at < end; at++) {
        if (*at < '0' || *at > '9')
            return;
        number = 10 * number + (unsigned)(*at - '0');
    }
    token->number = number;
    token->numbered = true;
}

/* `at` is at the opening quote. */
static const char *scan_string(Token *token, const char *at, int kind)
{
    const char *close = strchr(at + 1, '"');
    token->kind = close ? kind : TOKEN_BAD;
    return close ? close + 1 : at + 1;
}

/* `at` is past the sigil. */
static const char *scan_name(Lexer *lexer, const char *at, int kind)
{
    if (*at == '"')
        return scan_string(&lexer->token, at, kind);
    const char *end = span(lexer, at, CHAR_NAME);
    lexer->token.kind = end == at ? TOKEN_BAD : kind;
    scan_number(&lexer->token, at, end);
    return end;
}

static const char *scan_metadata(Lexer *lexer, const char *at)
{
    const char *end = span(lexer, at + 1, CHAR_NAME);
    while (*end == '\\')
        end = span(lexer, end + 1, CHAR_NAME);
    lexer->token.kind = end == at + 1 ? '!' : TOKEN_METADATA;
    scan_number(&lexer->token, at + 1, end);
    if (!lexer->token.numbered)
        lexer->token.word = lexicon_find(lexer->lexicon, (Str){at, (size_t)(end - at)});
    return end;
}

/* A number that starts at `at`, where a name would have ended at `end`. */
static const char *scan_literal(Lexer *lexer, const char *at, const char *end)
{
    Token *token = &lexer->token;
    const char *digits = at + (*at == '-' || *at == '+'), *rest = span(lexer, digits, CHAR_DIGIT);
    token->kind = TOKEN_FLOAT;
    if (rest == digits || (digits[0] == '0' && digits[1] == 'x')) {
        /* +inf, -nan(0x1), 0x1.8p+3, and the bits of a float. */
        rest = span(lexer, digits, CHAR_NAME);
        if (*rest == '+' && (rest[-1] | 0x20) == 'p')
            rest = span(lexer, rest + 1, CHAR_DIGIT);
        if (*rest == '(' && rest[-1] == 'n' && *span(lexer, rest + 1, CHAR_NAME) == ')')
            rest = span(lexer, rest + 1, CHAR_NAME) + 1;
        token->kind = rest > digits && (digits > at || *at == '0') ? TOKEN_FLOAT : TOKEN_BAD;
        return rest > end ? rest : end;
    }
    if (*rest != '.') {
        token->kind = TOKEN_INTEGER;
        scan_number(token, digits, rest);
        return rest;
    }
    rest = span(lexer, rest + 1, CHAR_DIGIT);
    if (*rest == 'e' || *rest == 'E') {
        const char *exponent = rest + 1 + (rest[1] == '-' || rest[1] == '+');
        if (is(lexer, *exponent, CHAR_DIGIT))
            rest = span(lexer, exponent, CHAR_DIGIT);
    }
    return rest;
}

static const char *scan_word(Lexer *lexer, const char *at)
{
    Token *token = &lexer->token;
    const char *end = span(lexer, at + 1, CHAR_NAME);
    const Str text = {at, (size_t)(end - at)};
    if (*end == ':') {
        token->kind = TOKEN_LABEL;
        scan_number(token, at, end);
        return end + 1;
    }
    if (*at == 'i' && (scan_number(token, at + 1, end), token->numbered)) {
        token->kind = TOKEN_INT_TYPE;
        return end;
    }
    if (*at == 'b' && (scan_number(token, at + 1, end), token->numbered)) {
        token->kind = TOKEN_BYTE_TYPE;
        return end;
    }
    if (*at == 'f' && at[1] == '0' && at[2] == 'x') {
        token->kind = TOKEN_FLOAT;
        return end;
    }
    if (*at <= '9') {
        if (*at == '$')
            return scan_name(lexer, at + 1, TOKEN_COMDAT);
        token->kind = TOKEN_ELLIPSIS;
        return str_is(text, "...") ? end : scan_literal(lexer, at, end);
    }
    if (*end == '"' && str_is(text, "c"))
        return scan_string(token, end, TOKEN_BYTES);
    token->kind = TOKEN_WORD;
    token->word = lexicon_find(lexer->lexicon, text);
    return end;
}

static const char *scan(Lexer *lexer, const char *at)
{
    Token *token = &lexer->token;
    if (is(lexer, *at, CHAR_NAME))
        return scan_word(lexer, at);
    switch (*at) {
    case '%': return scan_name(lexer, at + 1, TOKEN_LOCAL);
    case '@': return scan_name(lexer, at + 1, TOKEN_GLOBAL);
    case '#': return scan_name(lexer, at + 1, TOKEN_HASH);
    case '!': return scan_metadata(lexer, at);
    case '+': return scan_literal(lexer, at, at + 1);
    case '"':
        at = scan_string(token, at, TOKEN_STRING);
        if (token->kind != TOKEN_STRING || *at != ':')
            return at;
        token->kind = TOKEN_LABEL;
        return at + 1;
    default: token->kind = *at > ' ' && *at < 127 ? *at : TOKEN_BAD; return at + 1;
    }
}

void lexer_next(Lexer *lexer)
{
    Token *token = &lexer->token;
    const char *text = lexer->text.ptr, *at = skip_blanks(lexer, text + token->end);
    lexer->last_end = token->end;
    token->numbered = false;
    token->word = lexer->lexicon->words;
    token->start = (uint32_t)(at - text);
    if (token->start < lexer->text.len) {
        token->end = (uint32_t)(scan(lexer, at) - text);
    } else {
        token->kind = TOKEN_END;
        token->start = token->end = (uint32_t)lexer->text.len;
    }
}

Lexer lexer_at(const Lexicon *lexicon, Str text, uint32_t offset)
{
    Lexer lexer = {.text = text, .lexicon = lexicon, .token.end = offset};
    lexer_next(&lexer);
    return lexer;
}

bool lexer_skip_group(Lexer *lexer)
{
    const char *at = lexer->text.ptr + lexer->token.start;
    const char close = *at == '(' ? ')' : '}';
    if (*at != '(' && *at != '{')
        return false;
    for (unsigned depth = 0;; at++) {
        while (!is(lexer, *at, CHAR_STRUCTURE))
            at++;
        if (*at == '"' || *at == ';')
            at = strchrnul(at + 1, *at == '"' ? '"' : '\n');
        if (!*at)
            return false;
        depth += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
        if (depth == 0)
            break;
    }
    if (*at != close)
        return false;
    lexer->token.end = (uint32_t)(at + 1 - lexer->text.ptr);
    lexer_next(lexer);
    return true;
}

bool lexer_skip_attribute(Lexer *lexer)
{
    const Word *word = lexer->token.word;
    lexer_next(lexer);
    if (lexer->token.kind == '(')
        return lexer_skip_group(lexer);
    if (lexer_accept(lexer, '=') || word->row == ROW_ALIGN || word->key == KEY_CC ||
        attr_table[word->row].marks & MARK_STRING)
        return lexer_accept(lexer, TOKEN_STRING) || lexer_accept(lexer, TOKEN_INTEGER);
    return true;
}

bool lexer_skip_metadata(Lexer *lexer)
{
    if (lexer_accept(lexer, '!'))
        return lexer_accept(lexer, TOKEN_STRING) || lexer_skip_group(lexer);
    const bool is_reference = lexer->token.numbered;
    return lexer_accept(lexer, TOKEN_METADATA) && (is_reference || lexer_skip_group(lexer));
}

/* ---- Strings and names */

static unsigned hex_digit(char c)
{
    return c <= '9' ? (unsigned)(c - '0') : (unsigned)((c | 0x20) - 'a' + 10);
}

Str lexer_string(const Lexer *lexer, Arena *arena)
{
    const Str token = lexer_text(lexer);
    const char *at = strchr(token.ptr, '"') + 1, *end = strchr(at, '"');
    if (!memchr(at, '\\', (size_t)(end - at)))
        return (Str){at, (size_t)(end - at)};
    char *bytes = arena_take(arena, (size_t)(end - at));
    size_t len = 0;
    for (; at < end; at++) {
        bytes[len++] = *at;
        if (*at == '\\' && at[1] == '\\') {
            at++;
        } else if (*at == '\\' && isxdigit((uint8_t)at[1]) && isxdigit((uint8_t)at[2])) {
            bytes[len - 1] = (char)(hex_digit(at[1]) << 4 | hex_digit(at[2]));
            at += 2;
        }
    }
    return (Str){bytes, len};
}

bool name_needs_quotes(Str name)
{
    for (size_t i = 0; i < name.len; i++) {
        const char c = name.ptr[i];
        const bool is_letter = (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
        if (!is_letter && c != '.' && c != '_' && c != '$' && c != '-' &&
            !(i && c >= '0' && c <= '9'))
            return true;
    }
    return name.len == 0;
}

static bool needs_escape(char c)
{
    return c < ' ' || c > '~' || c == '"' || c == '\\';
}

void write_quoted(Buf *out, Str bytes)
{
    buf_char(out, '"');
    for (size_t i = 0; i < bytes.len; i++) {
        if (needs_escape(bytes.ptr[i]))
            buf_printf(out, "\\%02X", (uint8_t)bytes.ptr[i]);
        else
            buf_char(out, bytes.ptr[i]);
    }
    buf_char(out, '"');
}

Str lexer_name(const Lexer *lexer, Arena *arena)
{
    Str name = lexer_text(lexer);
    name.ptr += lexer->token.kind != TOKEN_LABEL;
    name.len--;
    if (name.ptr[0] != '"')
        return name;
    const Str bytes = lexer_string(lexer, arena);
    if (!name_needs_quotes(bytes))
        return bytes;
    bool is_plain = true;
    for (size_t i = 1; i + 1 < name.len; i++)
        is_plain &= !needs_escape(name.ptr[i]);
    if (is_plain)
        return name;
    Buf quoted = {0};
    write_quoted(&quoted, bytes);
    name = buf_finish(arena, &quoted);
    return name;
}
