/* The facts that a rule may ask for, and the analysis behind each. What a fact lets the gate assume
 * is written in the prelude. */
#ifndef COMBINE_MATCH_QUERY_H
#define COMBINE_MATCH_QUERY_H

#include "apply/rewrite.h"

/* Facts that the prelude cannot express, and that the gate therefore knows by kind. */
typedef enum {
    QUERY_DEFINED_IN_PRELUDE,
    QUERY_NOT_POISON,
    QUERY_NOT_UNDEF,
    QUERY_POISON_IMPLIES,
    QUERY_ONE_USE,
} QueryKind;

enum { QUERY_MAX_OPERANDS = 3 };

typedef struct Query Query;
struct Query {
    const char *name;
    /* A letter for each: 'c' a constant or a predicate, 'i' an input, 'v' any value that the fact
     * is about, 'u' a value that is only looked at. */
    const char *operands;
    /* Each 'c' operand is a scalar constant. */
    bool (*ask)(Rewrite *rewrite, const Query *query, Value *const *args);
    QueryKind kind;
    Op op;
    bool variant; /* for functions that serve two queries: signed, or the second of the pair */
};

const Query *query_named(Str name);

static inline unsigned query_arity(const Query *query)
{
    return (unsigned)strlen(query->operands);
}

#endif
