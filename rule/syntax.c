/* A recursive-descent parser that works on characters. Nesting is bounded by PHRASE_MAX_DEPTH,
 * which also counts the operators of a chain, so that every phrase is shallow enough to recurse on.
 */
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

unsigned phrase_count(const Phrase *first)
{
    unsigned count = 0;
    for (; first; first = first->next)
        count++;
    return count;
}

static Phrase *phrase_new(Parser *parser, TermKind kind, uint32_t offset, Str text)
{
    Phrase *phrase = arena_take(parser->arena, sizeof *phrase);
    *phrase = (Phrase){.kind = kind, .offset = offset, .text = text};
    return phrase;
}

static Phrase *call_of(Parser *parser, uint32_t offset, const char *name, Phrase *first,
                       Phrase *second)
{
    Phrase *call = phrase_new(parser, PHRASE_CALL, offset, str_of(name));
    call->args = first;
    first->next = second;
    return call;
}

static Phrase *fail(Parser *parser, const char *message)
{
    parser_fail(parser, "%s", message);
    return NULL;
}

static bool descend(Parser *parser)
{
    return ++parser->depth <= PHRASE_MAX_DEPTH ||
           parser_fail(parser, "nested more than %d deep", PHRASE_MAX_DEPTH);
}

Phrase *parse_name(Parser *parser)
{
    const uint32_t offset = parser_offset(parser);
    const Str name = parser_name(parser);
    return name.len ? phrase_new(parser, PHRASE_NAME, offset, name)
                    : fail(parser, "expected a name");
}

/* A number, or NULL if none comes next. Whether it is well formed is settled with its value. */
static Phrase *accept_number(Parser *parser)
{
    const uint32_t offset = parser_offset(parser);
    if (parser_accept(parser, "-inf"))
        return phrase_new(parser, PHRASE_NUMBER, offset, STR("-inf"));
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
    return phrase_new(parser, PHRASE_NUMBER, offset, take(parser, length));
}

static Phrase *with_tags(Parser *parser, Phrase *phrase)
{
    if (!phrase)
        return NULL;
    Phrase **last = &phrase->tags;
    for (unsigned count = 0; char_at(parser, 0) == ':'; count++, last = &(*last)->next) {
        if (count == PHRASE_MAX_TAGS)
            return fail(parser, "a value takes one label and one type at most");
        parser->at++;
        if (!(*last = parse_name(parser)))
            return NULL;
    }
    return phrase;
}

static Phrase *parse_list(Parser *parser)
{
    Phrase *list = descend(parser) ? with_tags(parser, parse_name(parser)) : NULL;
    if (!list)
        return NULL;
    list->kind = PHRASE_LIST;
    for (Phrase **last = &list->args; !parser_accept(parser, ")"); last = &(*last)->next)
        if (!(*last = parse_operand(parser)))
            return NULL;
    parser->depth--;
    return list;
}

static Phrase *parse_braces(Parser *parser)
{
    Phrase *braces = phrase_new(parser, PHRASE_BRACES, parser_offset(parser), STR(""));
    return (braces->args = parse_expression(parser)) ? braces : NULL;
}

Phrase *parse_operand(Parser *parser)
{
    if (is_letter(parser_peek(parser)))
        return with_tags(parser, parse_name(parser));
    if (parser_accept(parser, "("))
        return parse_list(parser);
    if (parser_accept(parser, "{")) {
        Phrase *braces = parse_braces(parser);
        return braces && parser_expect(parser, "}") ? with_tags(parser, braces) : NULL;
    }
    Phrase *number = accept_number(parser);
    if (!number)
        return fail(parser, parser->depth ? "expected an operand or ')'" : "expected an operand");
    return with_tags(parser, number);
}

static Phrase *parse_call(Parser *parser, Phrase *call)
{
    call->kind = PHRASE_CALL;
    Phrase **last = &call->args;
    do {
        if (!(*last = parse_expression(parser)))
            return NULL;
        last = &(*last)->next;
    } while (parser_accept(parser, ","));
    return parser_expect(parser, ")") ? call : NULL;
}

static Phrase *parse_unary(Parser *parser)
{
    const uint32_t offset = parser_offset(parser);
    Phrase *phrase = accept_number(parser);
    if (phrase)
        return phrase;
    if (parser_accept(parser, "(")) {
        phrase = parse_expression(parser);
        return phrase && parser_expect(parser, ")") ? phrase : NULL;
    }
    const char sign = parser_peek(parser);
    if (sign == '-' || sign == '~' || sign == '!') {
        parser->at++;
        if (!descend(parser) || !(phrase = parse_unary(parser)))
            return NULL;
        Phrase *number =
            phrase_new(parser, PHRASE_NUMBER, offset, sign == '-' ? STR("0") : STR("-1"));
        return sign == '-'   ? call_of(parser, offset, "sub", number, phrase)
               : sign == '~' ? call_of(parser, offset, "xor", phrase, number)
                             : call_of(parser, offset, "!", phrase, NULL);
    }
    const Str name = parser_name(parser);
    if (!name.len)
        return fail(parser, "expected an expression");
    phrase = phrase_new(parser, PHRASE_NAME, offset, name);
    return char_at(parser, 0) == '(' && parser_accept(parser, "(") ? parse_call(parser, phrase)
                                                                   : phrase;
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

static Phrase *parse_binary(Parser *parser, int above)
{
    const unsigned depth = parser->depth;
    Phrase *left = parse_unary(parser);
    for (const Operator *it; left && (it = next_operator(parser)) && it->precedence > above;) {
        const uint32_t offset = parser_offset(parser);
        parser_accept(parser, it->spelling);
        Phrase *right = descend(parser) ? parse_binary(parser, it->precedence) : NULL;
        if (!right)
            return NULL;
        left = call_of(parser, offset, it->function, left, right);
        if (it->predicate) {
            Phrase *predicate = phrase_new(parser, PHRASE_NAME, offset, str_of(it->predicate));
            predicate->next = left->args;
            left->args = predicate;
        }
    }
    parser->depth = depth;
    return left;
}

Phrase *parse_expression(Parser *parser)
{
    Phrase *phrase = descend(parser) ? parse_binary(parser, 0) : NULL;
    if (phrase && parser_accept(parser, "?")) {
        Phrase *then = parse_expression(parser);
        if (!then || !parser_expect(parser, ":") || !(then->next = parse_expression(parser)))
            return NULL;
        phrase = call_of(parser, phrase->offset, "select", phrase, then);
    }
    parser->depth--;
    return phrase;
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

Phrase *parse_value(Parser *parser)
{
    return sees_list(*parser) || parser_peek(parser) == '{' ? parse_operand(parser)
                                                            : parse_braces(parser);
}
