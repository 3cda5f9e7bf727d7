/* A form at given types, predicates and flags, as a pair. */
#ifndef RULE_INSTANCE_H
#define RULE_INSTANCE_H

#include "ir/pair.h"
#include "rule/binding.h"

typedef enum {
    GOAL_REFINES, /* the result refines the pattern */
    /* These two are refuted if the rule can fire, and can on a pattern that is not poison. */
    GOAL_NEVER_APPLIES,
    GOAL_NEVER_DEFINED,
} GoalKind;

typedef struct {
    GoalKind kind;
    bool root_only;   /* the claims are left out */
    const Keep *keep; /* NULL, or one whose condition is assumed and whose flag is set */
    bool all_keeps;   /* set each flag whose condition follows from the pattern's flags alone */
    /* A variant of the rule: this instruction has `flag` if the rule does not give it, and lacks it
     * if the rule does; and that condition is left out. */
    const Expr *altered;
    Flags flag;
    bool everywhere; /* the pattern has the flag too, wherever it can */
    bool unkept;     /* the instruction lacks it, whatever a `keep` says */
    const Expr *dropped;
    /* If set, it names the operands that the rule computes and does not name itself. */
    Str (*name)(Arena *arena, const Binding *binding, const Expr *expr);
} Goal;

/* The binding has all types, and the pattern's predicates, flags and orders of operands. Symbols
 * become noundef arguments. False if the rule can never fire so. The pair lives in `arena`. */
bool instance_pair(Arena *arena, Binding *binding, const Goal *goal, Pair *pair);

/* The pattern alone, with the values that the binding gives its symbols, in the module's context.
 * `attrs`, by an input's id, may be NULL for any. NULL if the types do not suit the pattern. */
Function *instance_pattern(Binding *binding, Str name, const Attrs *const *attrs);

/* Whether a condition is already false, whatever the symbols and inputs. */
bool instance_is_excluded(const Binding *binding, const Expr *condition);

#endif
