/* A recursive-descent parser that works on characters. Nesting is bounded by TERM_MAX_DEPTH, which
 * also counts the operators of a chain, so that every term is shallow enough to recurse on. */
#include "rule/syntax.h"

static const Operator rule_operators[] = {
    {"||", 1, "||", NULL},     {"&&", 2, "&&", NULL},    {"==", 3, "icmp", "eq"},
    {"!=", 3, "icmp", "ne"},   {"<<", 7, "shl", NULL},   {">>s", 7, "ashr", NULL},
    {">>u", 7, "lshr", NULL},  {">>", 7, "lshr", NULL},  {"<=s", 3, "icmp", "sle"},
    {"<=u", 3, "icmp", "ule"}, {"<=", 3, "icmp", "ule"}, {"<s", 3, "icmp", "slt"},
    {"<u", 3, "icmp", "ult"},  {"<", 3, "icmp", "ult"},  {">=s", 3, "icmp", "sge"},
    {">=u", 3, "icmp", "uge"}, {">=", 3, "icmp", "uge"}, {">s", 3, "icmp", "sgt"},
    {">u", 3, "icmp", "ugt"},  {">", 3, "icmp", "ugt"},  {"|", 4, "or", NULL},
    {"^", 5, "xor", NULL},     {"&", 6, "and", NULL},    {"+", 8, "add", NULL},
    {"-", 8, "sub", NULL},     {"*", 9, "mul", NULL},    {"/s", 9, "sdiv", NULL},
    {"/u", 9, "udiv", NULL},   {"/", 9, "udiv", NULL},   {"%s", 9, "srem", NULL},
    {"%u", 9, "urem", NULL},   {"%", 9, "urem", NULL},   {NULL, 0, NULL, NULL},
};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_letter(char c)
{
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_';
}

static bool is_name_char(char c)
{
    return is_letter(c) || is_digit(c) || c == '.';
}

static char char_at(const Parser *parser, size_t ahead)
{
    return ahead < (size_t)(parser->end - parser->at) ? parser->at[ahead] : '\0';
}

char parser_peek(Parser *parser)
{
    for (; parser->at < parser->end; parser->at++) {
        const char c = *parser->at;
        if (c == '#') {
            while (parser->at + 1 < parser->end && parser->at[1] != '\n')
                parser->at++;
        } else if (c != ' ' && c != '\t' && c != '\n') {
            return c ? c : '\1'; /* a NUL in the text is not its end */
        }
    }
    return '\0';
}

uint32_t parser_offset(Parser *parser)
{
    /* At the end, an error belongs after the last word rather than past the blank lines. */
    const char *before = parser->at;
    if (!parser_peek(parser))
        parser->at = before;
    return (uint32_t)(parser->at - parser->source->text.ptr);
}

/* The length of `text` if it comes next, and is not the start of a longer word; else 0. */
static size_t parser_sees(Parser *parser, const char *text)
{
    if (parser_peek(parser) != text[0])
        return 0;
    size_t length = 1;
    for (; text[length]; length++)
        if (char_at(parser, length) != text[length])
            return 0;
    return is_letter(text[length - 1]) && is_name_char(char_at(parser, length)) ? 0 : length;
}

bool parser_accept(Parser *parser, const char *text)
{
    const size_t length = parser_sees(parser, text);
    parser->at += length;
    return length != 0;
}

bool parser_expect(Parser *parser, const char *text)
{
    return parser_accept(parser, text) || parser_fail(parser, "expected '%s'", text);
}

bool parser_fail(Parser *parser, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    diag_vat(parser->diag, parser->source, parser_offset(parser), format, args);
    va_end(args);
    return false;
}

static Str take(Parser *parser, size_t length)
{
    parser->at += length;
    return (Str){parser->at - length, length};
}

Str parser_name(Parser *parser)
{
    const char first = parser_peek(parser);
    size_t length = is_letter(first) || (first && first == parser->sigil);
    while (length && is_name_char(char_at(parser, length)))
        length++;
    return take(parser, length);
}

Str parser_title(Parser *parser)
{
    size_t length = is_letter(parser_peek(parser));
    while (length && (is_name_char(char_at(parser, length)) || char_at(parser, length) == '-'))
        length++;
    return take(parser, length);
}

bool parser_count(Parser *parser, unsigned least, unsigned most, unsigned *count)
{
    parser_peek(parser);
    size_t length = 0;
    uint64_t number = 0;
    for (; is_digit(char_at(parser, length)) && number <= most; length++)
        number = number * 10 + (uint64_t)(parser->at[length] - '0');
    if (!length || number < least || number > most)
        return parser_fail(parser, "expected a number from %u to %u", least, most);
    parser->at += length;
    *count = (unsigned)number;
    return true;
}

unsigned term_count(const Term *first)
{
    unsigned count = 0;
    for (; first; first = first->next)
        count++;
    return count;
}

static Term *term_new(Parser *parser, TermKind kind, uint32_t offset, Str text)
{
    Term *term = arena_take(parser->arena, sizeof *term);
    *term = (Term){.kind = kind, .offset = offset, .text = text};
    return term;
}

static Term *call_of(Parser *parser, uint32_t offset, const char *name, Term *first, Term *second)
{
    Term *call = term_new(parser, TERM_CALL, offset, str_of(name));
    call->args = first;
    first->next = second;
    return call;
}

static Term *fail(Parser *parser, const char *message)
{
    parser_fail(parser, "%s", message);
    return NULL;
}

static bool descend(Parser *parser)
{
    return ++parser->depth <= TERM_MAX_DEPTH ||
           parser_fail(parser, "nested more than %d deep", TERM_MAX_DEPTH);
}

Term *parse_name(Parser *parser)
{
    const uint32_t offset = parser_offset(parser);
    const Str name = parser_name(parser);
    return name.len ? term_new(parser, TERM_NAME, offset, name) : fail(parser, "expected a name");
}

/* A number, or NULL if none comes next. Whether it is well formed is settled with its value. */
static Term *accept_number(Parser *parser)
{
    const uint32_t offset = parser_offset(parser);
    if (parser_accept(parser, "-inf"))
        return term_new(parser, TERM_NUMBER, offset, STR("-inf"));
    size_t length = char_at(parser, 0) == '-';
    if (!is_digit(char_at(parser, length)))
        return NULL;
    const bool is_hex = char_at(parser, length + 1) == 'x';
    for (char c; (c = char_at(parser, length)); length++) {
        const bool is_exponent_sign =
            (c == '-' || c == '+') && !is_hex && (parser->at[length - 1] | 0x20) == 'e';
        if (!is_name_char(c) && !is_exponent_sign)
            break;
    }
    return term_new(parser, TERM_NUMBER, offset, take(parser, length));
}

static Term *with_tags(Parser *parser, Term *term)
{
    if (!term)
        return NULL;
    Term **last = &term->tags;
    for (unsigned count = 0; char_at(parser, 0) == ':'; count++, last = &(*last)->next) {
        if (count == TERM_MAX_TAGS)
            return fail(parser, "a value takes one label and one type at most");
        parser->at++;
        if (!(*last = parse_name(parser)))
            return NULL;
    }
    return term;
}

static Term *parse_list(Parser *parser)
{
    Term *list = descend(parser) ? with_tags(parser, parse_name(parser)) : NULL;
    if (!list)
        return NULL;
    list->kind = TERM_LIST;
    for (Term **last = &list->args; !parser_accept(parser, ")"); last = &(*last)->next)
        if (!(*last = parse_operand(parser)))
            return NULL;
    parser->depth--;
    return list;
}

static Term *parse_braces(Parser *parser)
{
    Term *braces = term_new(parser, TERM_BRACES, parser_offset(parser), STR(""));
    return (braces->args = parse_expression(parser)) ? braces : NULL;
}

Term *parse_operand(Parser *parser)
{
    if (is_letter(parser_peek(parser)))
        return with_tags(parser, parse_name(parser));
    if (parser_accept(parser, "("))
        return parse_list(parser);
    if (parser_accept(parser, "{")) {
        Term *braces = parse_braces(parser);
        return braces && parser_expect(parser, "}") ? with_tags(parser, braces) : NULL;
    }
    Term *number = accept_number(parser);
    if (!number)
        return fail(parser, parser->depth ? "expected an operand or ')'" : "expected an operand");
    return with_tags(parser, number);
}

static Term *parse_call(Parser *parser, Term *call)
{
    call->kind = TERM_CALL;
    Term **last = &call->args;
    do {
        if (!(*last = parse_expression(parser)))
            return NULL;
        last = &(*last)->next;
    } while (parser_accept(parser, ","));
    return parser_expect(parser, ")") ? call : NULL;
}

static Term *parse_unary(Parser *parser)
{
    const uint32_t offset = parser_offset(parser);
    Term *term = accept_number(parser);
    if (term)
        return term;
    if (parser_accept(parser, "(")) {
        term = parse_expression(parser);
        return term && parser_expect(parser, ")") ? term : NULL;
    }
    const char sign = parser_peek(parser);
    if (sign == '-' || sign == '~' || sign == '!') {
        parser->at++;
        if (!descend(parser) || !(term = parse_unary(parser)))
            return NULL;
        Term *number = term_new(parser, TERM_NUMBER, offset, sign == '-' ? STR("0") : STR("-1"));
        return sign == '-'   ? call_of(parser, offset, "sub", number, term)
               : sign == '~' ? call_of(parser, offset, "xor", term, number)
                             : call_of(parser, offset, "!", term, NULL);
    }
    const Str name = parser_name(parser);
    if (!name.len)
        return fail(parser, "expected an expression");
    term = term_new(parser, TERM_NAME, offset, name);
    return char_at(parser, 0) == '(' && parser_accept(parser, "(") ? parse_call(parser, term)
                                                                   : term;
}

static const Operator *next_operator(Parser *parser)
{
    const char next = parser_peek(parser);
    const Operator *operators = parser->operators ? parser->operators : rule_operators;
    for (const Operator *it = operators; it->spelling; it++)
        if (it->spelling[0] == next && parser_sees(parser, it->spelling))
            return it;
    return NULL;
}

static Term *parse_binary(Parser *parser, int above)
{
    const unsigned depth = parser->depth;
    Term *left = parse_unary(parser);
    for (const Operator *it; left && (it = next_operator(parser)) && it->precedence > above;) {
        const uint32_t offset = parser_offset(parser);
        parser_accept(parser, it->spelling);
        Term *right = descend(parser) ? parse_binary(parser, it->precedence) : NULL;
        if (!right)
            return NULL;
        left = call_of(parser, offset, it->function, left, right);
        if (it->predicate) {
            Term *predicate = term_new(parser, TERM_NAME, offset, str_of(it->predicate));
            predicate->next = left->args;
            left->args = predicate;
        }
    }
    parser->depth = depth;
    return left;
}

Term *parse_expression(Parser *parser)
{
    Term *term = descend(parser) ? parse_binary(parser, 0) : NULL;
    if (term && parser_accept(parser, "?")) {
        Term *then = parse_expression(parser);
        if (!then || !parser_expect(parser, ":") || !(then->next = parse_expression(parser)))
            return NULL;
        term = call_of(parser, term->offset, "select", term, then);
    }
    parser->depth--;
    return term;
}

/* In an expression, a name after a parenthesis is followed by an operator and not an operand. */
static bool sees_list(Parser probe)
{
    if (!parser_accept(&probe, "(") || !parser_name(&probe).len)
        return false;
    if (char_at(&probe, 0) == '(' || char_at(&probe, 0) == '-')
        return false;
    const char next = parser_peek(&probe);
    return is_name_char(next) || next == ':' || next == '(' || next == '{' ||
           (next == '-' && is_name_char(char_at(&probe, 1)));
}

Term *parse_value(Parser *parser)
{
    return sees_list(*parser) || parser_peek(parser) == '{' ? parse_operand(parser)
                                                            : parse_braces(parser);
}
