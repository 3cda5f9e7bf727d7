/* Splits the whole text into tokens and pairs their brackets, so that what is not understood can be
 * stepped over. Nesting is bounded here, and with it the recursion of every later pass. */
#include <ctype.h>

#include "ir/mlir/syntax.h"

bool mlir_fail(const Mlir *m, uint32_t token, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const uint32_t last = m->tokens.len - 1;
    const size_t offset = m->tokens.items[token < last ? token : last].offset;
    diag_vat(m->diag, &m->module->source, offset, format, args);
    va_end(args);
    return false;
}

Str mlir_span(const Mlir *m, uint32_t first, uint32_t end)
{
    if (end <= first || end > m->tokens.len)
        return (Str){0};
    const Lexeme *from = &m->tokens.items[first], *last = &m->tokens.items[end - 1];
    return (Str){m->module->source.text.ptr + from->offset,
                 last->offset + last->len - from->offset};
}

Str mlir_unquoted(const Mlir *m, uint32_t token)
{
    const Str text = mlir_text(m, token);
    return mlir_kind(m, token) == LEX_STRING ? (Str){text.ptr + 1, text.len - 2} : text;
}

bool mlir_accept(Mlir *m, char kind)
{
    const bool found = mlir_kind(m, m->at) == kind;
    m->at += found;
    return found;
}

bool mlir_expect(Mlir *m, char kind, const char *what)
{
    return mlir_accept(m, kind) || mlir_fail(m, m->at, "expected %s", what);
}

bool mlir_accept_word(Mlir *m, const char *word)
{
    return str_is(mlir_text(m, m->at), word) && mlir_accept(m, LEX_WORD);
}

static const char *skip_name(const char *p, const char *punctuation)
{
    while (isalnum((unsigned char)*p) || (*p && strchr(punctuation, *p)))
        p++;
    return p;
}

static const char *skip_digits(const char *p)
{
    return p + strspn(p, "0123456789");
}

static const char *skip_number(const char *p)
{
    if (p[0] == '0' && p[1] == 'x' && isxdigit((unsigned char)p[2]))
        return p + 2 + strspn(p + 2, "0123456789abcdefABCDEF");
    p = skip_digits(p);
    if (*p != '.')
        return p;
    p = skip_digits(p + 1);
    if (*p != 'e' && *p != 'E')
        return p;
    const char *exponent = p + 1 + (p[1] == '+' || p[1] == '-');
    return isdigit((unsigned char)*exponent) ? skip_digits(exponent) : p;
}

/* NULL if it does not end on its line. */
static const char *skip_string(const char *p)
{
    for (p++; *p != '"'; p += 1 + (*p == '\\' && p[1]))
        if (!*p || *p == '\n')
            return NULL;
    return p + 1;
}

/* Blanks, comments, and outside all brackets the resources that may end a file. */
static const char *skip_trivia(const char *p, bool is_outside, bool *new_line)
{
    for (;;) {
        const char *end = is_outside && strncmp(p, "{-#", 3) == 0 ? strstr(p, "#-}") : NULL;
        *new_line |= *p == '\n';
        if (end)
            p = end + 3;
        else if (p[0] == '/' && p[1] == '/')
            p += strcspn(p, "\n");
        else if (isspace((unsigned char)*p))
            p++;
        else
            return p;
    }
}

/* Returns the token's end, or NULL if there is no token here. */
static const char *scan(const char *p, char *kind)
{
    *kind = *p;
    if (isalpha((unsigned char)*p) || *p == '_')
        return *kind = LEX_WORD, skip_name(p, "_$.");
    if (isdigit((unsigned char)*p))
        return *kind = LEX_NUMBER, skip_number(p);
    if (*p == '"')
        return *kind = LEX_STRING, skip_string(p);
    if (p[0] == '-' && p[1] == '>')
        return *kind = LEX_ARROW, p + 2;
    if (strncmp(p, "{-#", 3) == 0)
        return NULL;
    if (*p == '@')
        return p[1] == '"' ? skip_string(p + 1) : skip_name(p + 1, "_$.");
    if (!ispunct((unsigned char)*p))
        return NULL;
    if (!strchr("%^#!", *p))
        return p + 1;
    const char *end = isdigit((unsigned char)p[1]) ? skip_digits(p + 1) : skip_name(p + 1, "_$.-");
    if (*p == '%' && *end == '#' && isdigit((unsigned char)end[1]))
        return skip_digits(end + 1);
    return end > p + 1 || *p == '#' || *p == '!' ? end : NULL;
}

typedef struct {
    uint32_t tokens[IR_MAX_NESTING];
    unsigned depth;
} Brackets;

/* A '<' may also be an operator, so one that is never closed is no error. */
static bool close_bracket(Mlir *m, Brackets *open, uint32_t token, char opener)
{
    while (opener != '<' && open->depth && mlir_kind(m, open->tokens[open->depth - 1]) == '<')
        open->depth--;
    if (open->depth && mlir_kind(m, open->tokens[open->depth - 1]) == opener) {
        m->tokens.items[open->tokens[--open->depth]].after = token + 1;
        return true;
    }
    if (opener == LEX_END && open->depth)
        return mlir_fail(m, open->tokens[open->depth - 1], "this bracket is never closed");
    return opener == '<' || opener == LEX_END ||
           mlir_fail(m, token, "unbalanced '%c'", mlir_kind(m, token));
}

static bool pair_bracket(Mlir *m, Brackets *open, uint32_t token)
{
    switch (mlir_kind(m, token)) {
    case '(':
    case '[':
    case '{':
    case '<':
        if (open->depth == IR_MAX_NESTING)
            return mlir_fail(m, token, "nested more than %d deep", IR_MAX_NESTING);
        open->tokens[open->depth++] = token;
        return true;
    case ')': return close_bracket(m, open, token, '(');
    case ']': return close_bracket(m, open, token, '[');
    case '}': return close_bracket(m, open, token, '{');
    case '>': return close_bracket(m, open, token, '<');
    case LEX_END: return close_bracket(m, open, token, LEX_END);
    default: return true;
    }
}

bool mlir_lex(Mlir *m)
{
    const Str text = m->module->source.text;
    Brackets open = {0};
    for (const char *p = text.ptr;;) {
        Lexeme token = {.after = m->tokens.len + 1, .starts_line = p == text.ptr};
        p = skip_trivia(p, !open.depth, &token.starts_line);
        const bool is_last = p == text.ptr + text.len;
        const char *end = is_last ? p : scan(p, &token.kind);
        token.offset = (uint32_t)(p - text.ptr);
        if (!is_last && !end)
            return diag_at(m->diag, &m->module->source, token.offset,
                           *p == '{' && open.depth  ? "resources belong at the top level"
                           : *p == '"' || *p == '{' ? "this is never closed"
                                                    : "unexpected character");
        token.len = (uint32_t)(end - p);
        VEC_PUSH(m->arena, &m->tokens, token);
        if (!pair_bracket(m, &open, m->tokens.len - 1))
            return false;
        if (is_last)
            return true;
        p = end;
    }
}
