/* The facts that a rule may ask for. A new one needs a row in fact.c, a `fact` line in the prelude
 * that says what it lets the gate assume, and an answer in combine/match/ask.c. */
#ifndef RULE_FACT_H
#define RULE_FACT_H

#include "ir/ir.h"

typedef enum {
    /* The prelude cannot express these, so the gate knows them by kind. */
    FACT_NOT_POISON,
    FACT_NOT_UNDEF,
    FACT_POISON_IMPLIES,
    FACT_ONE_USE,

    FACT_IN_PRELUDE,
    FACT_BITS = FACT_IN_PRELUDE,
    FACT_SIGN,
    FACT_SIGN_BITS,
    FACT_NONZERO,
    FACT_POW2,
    FACT_DISJOINT,
    FACT_COMPARE,
    FACT_NO_WRAP,
    FACT_NEVER,
} FactKind;

enum { FACT_MAX_OPERANDS = 3 };

typedef struct Fact {
    const char *name;
    /* A letter for each: 'c' a constant or a predicate, 'i' an input, 'v' any value that the fact
     * is about, 'u' a value that is only looked at. */
    const char *operands;
    FactKind kind;
    Op op;
    bool variant; /* where a kind serves two facts: signed, or the second of the pair */
} Fact;

/* NULL if there is none. */
const Fact *fact_named(Str name);

static inline unsigned fact_arity(const Fact *fact)
{
    return (unsigned)strlen(fact->operands);
}

/* Whether the fact is known of these values. Each 'c' operand is a scalar constant. */
typedef bool FactAsker(void *asker, const Fact *fact, Value *const *args);

#endif
