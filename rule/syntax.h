/* The terms of the rule language, as they are written: nothing here knows what a name means.
 * Infix operators are read as calls, so `a + b` is `add(a, b)` and `a < b` is `icmp(ult, a, b)`. */
#ifndef RULE_SYNTAX_H
#define RULE_SYNTAX_H

#include "support/source.h"

enum { TERM_MAX_TAGS = 2, TERM_MAX_DEPTH = 64 };

typedef enum {
    TERM_NAME,
    TERM_NUMBER,
    TERM_LIST,   /* (text args...) */
    TERM_CALL,   /* text(args...) */
    TERM_BRACES, /* {args} */
} TermKind;

typedef struct Term Term;
struct Term {
    TermKind kind;
    uint32_t offset;
    Str text;
    Term *tags; /* the names that follow it after colons */
    Term *args, *next;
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
Term *parse_name(Parser *parser);
Term *parse_operand(Parser *parser);
Term *parse_expression(Parser *parser);
/* An instruction in parentheses if one comes next, or else an expression, as if in braces. */
Term *parse_value(Parser *parser);

unsigned term_count(const Term *first);

#endif
