/* The phrases of the rule language, as they are written: nothing here knows what a name means.
 * Infix operators are read as calls, so `a + b` is `add(a, b)` and `a < b` is `icmp(ult, a, b)`. */
#ifndef RULE_SYNTAX_H
#define RULE_SYNTAX_H

#include "support/source.h"

enum { PHRASE_MAX_TAGS = 2, PHRASE_MAX_DEPTH = 64 };

typedef enum {
    PHRASE_NAME,
    PHRASE_NUMBER,
    PHRASE_LIST,   /* (text args...) */
    PHRASE_CALL,   /* text(args...) */
    PHRASE_BRACES, /* {args} */
} TermKind;

typedef struct Phrase Phrase;
struct Phrase {
    TermKind kind;
    uint32_t offset;
    Str text;
    Phrase *tags; /* the names that follow it after colons */
    Phrase *args, *next;
};

/* Of two operators of which one starts the other, the longer is listed first. */
typedef struct {
    const char *spelling;
    int precedence; /* a higher one binds tighter */
    const char *function, *predicate;
} Operator;

/* Reads the source's text from `at` up to `end`. */
typedef struct {
    Arena *arena;
    const Source *source;
    Diag *diag;
    const char *at, *end;
    const Operator *operators; /* ended by one without a spelling; NULL for the rule language's */
    char sigil;                /* if not 0, a character that may start a name */
    unsigned depth;
} Parser;

/* Skips blanks and comments, and returns the next character, or 0 at the end. */
char parser_peek(Parser *parser);
uint32_t parser_offset(Parser *parser);
/* Takes the symbol or the whole word, if it comes next. */
bool parser_accept(Parser *parser, const char *text);
bool parser_expect(Parser *parser, const char *text);
/* An error at what comes next. Returns false. */
PRINTF_LIKE(2) bool parser_fail(Parser *parser, const char *format, ...);

/* Empty if no name comes next. The second also takes hyphens. */
Str parser_name(Parser *parser);
Str parser_title(Parser *parser);
bool parser_count(Parser *parser, unsigned least, unsigned most, unsigned *count);

/* These return NULL after an error. */
Phrase *parse_name(Parser *parser);
Phrase *parse_operand(Parser *parser);
Phrase *parse_expression(Parser *parser);
/* An instruction in parentheses if one comes next, or else an expression, as if in braces. */
Phrase *parse_value(Parser *parser);

unsigned phrase_count(const Phrase *first);

#endif
