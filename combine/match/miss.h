/* Why a rule does not fire at an instruction. */
#ifndef COMBINE_MATCH_MISS_H
#define COMBINE_MATCH_MISS_H

#include "combine/combine.h"
#include "rule/form.h"

/* In the order in which the matcher finds them. */
typedef enum {
    MISS_SHAPE, /* `value` stands where the pattern has `expr` */
    MISS_TYPES,
    MISS_PART, /* `value` is not the constant, or has not the predicate, that `expr` computes */
    MISS_CONDITION, /* `expr` is false, or a fact that is not known */
    MISS_RESULT,    /* it cannot be built for these types and constants */
    MISS_PROFIT,
    MISS_NONE, /* it would be proposed */
} MissKind;

typedef struct {
    MissKind kind;
    const Form *form; /* NULL if not even the root's opcode fits */
    unsigned steps;   /* of the form's that were passed */
    const Expr *expr;
    const Value *value;
} Miss;

/* The nearest that any form comes, in any order of operands, at rewrite->root. It changes nothing,
 * and needs no engine. */
Miss rule_miss(const Rule *rule, Rewrite *rewrite);

#endif
