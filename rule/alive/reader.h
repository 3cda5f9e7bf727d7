/* Reading Alive's language, in the original dialect and Alive2's, into forms. */
#ifndef RULE_ALIVE_READER_H
#define RULE_ALIVE_READER_H

#include "rule/expand.h"

typedef struct {
    Expander expander;
    FormBuilder *builder; /* the expander's */
    Parser parser;        /* of one line */
    Map values;           /* what each name stands for now */
    bool in_target;
} AliveReader;

/* A type as it is written; `scalar` is NULL if none was. */
typedef struct {
    TypeVar *scalar;
    unsigned lanes; /* 0 for a scalar */
} AliveType;

/* These return NULL or false after an error. */
bool alive_type(AliveReader *reader, AliveType *type);
bool alive_constrain(AliveReader *reader, Expr *expr, AliveType type);
/* An optional type, and a value or a constant expression. */
Expr *alive_operand(AliveReader *reader);
Expr *alive_condition(AliveReader *reader);
/* A vector of literals. */
Expr *alive_vector(AliveReader *reader, unsigned count, Expr *const *lanes);
/* What follows the `=` of a statement. */
Expr *alive_definition(AliveReader *reader);
Expr *alive_assume(AliveReader *reader);

#endif
