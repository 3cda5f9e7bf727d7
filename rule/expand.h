/* Giving phrases their meaning, as the expressions of a form. */
#ifndef RULE_EXPAND_H
#define RULE_EXPAND_H

#include "rule/set.h"

enum { EXPAND_MAX_CHOICES = 32 };

/* A row of a `for` list, or an alternative at one use of a definition. */
typedef struct {
    const ForList *list;
    unsigned taken, count;
} Choice;

typedef struct {
    Str name;
    Expr *expr;
    const Phrase *pending; /* a `let` that has not been used yet */
} Local;

typedef struct {
    FormBuilder builder;
    const Rule *rule;
    Arena *scratch;
    bool in_pattern; /* an unknown name is then a new variable */
    VEC(Local) locals;
    Map type_names;
    const struct Frame *frame; /* the definition being expanded, if any */
    unsigned depth;
    /* The first `choices_fixed` repeat those of the previous form; any others take the digits of
     * `number`, the lowest first. */
    uint64_t number;
    Choice choices[EXPAND_MAX_CHOICES];
    unsigned choices_fixed, choices_made;
    Buf described; /* the choices */
} Expander;

void expander_start_form(Expander *expander);
/* Moves to the next combination of choices. False if that was the last. */
bool expander_next_form(Expander *expander);

/* NULL after an error. A PHRASE_LIST is an instruction, unless it stands within an expression. */
Expr *expand(Expander *expander, const Phrase *phrase);
Expr *expand_condition(Expander *expander, const Phrase *phrase);
/* The opcode or definition of that name, applied to operands. */
Expr *expand_apply(Expander *expander, Str name, ExprKind kind, unsigned count, Expr *const *args);
/* The flags that a name stands for; false if it is not a flag's. */
bool expand_flags(Expander *expander, Str name, Flags *flags);
Expr *expand_flag_test(Expander *expander, Expr *inst, Flags flags);
bool expander_bind(Expander *expander, Local local);

#endif
