/* What a form's variables stand for, and the values of its constant expressions. The matcher and
 * the gate both compute with these, so what one takes for undefined the other does too. */
#ifndef RULE_BINDING_H
#define RULE_BINDING_H

#include "rule/form.h"

typedef struct {
    Value *value;
    Flags flags; /* of an instruction of the pattern */
    Pred pred;   /* of a predicate variable */
    bool swapped;
} Slot;

typedef struct {
    const Form *form;
    Module *module;
    Arena *arena;
    /* The gate has neither of these. Without `ask`, a fact is what it means of constants. */
    Value *(*fold)(const Module *module, const Value *inst);
    FactAsker *ask;
    void *asker;
    /* By a variable's index: a scalar type, or for a shape any type that has it. */
    const Type **types;
    Slot *slots;   /* by an expression's id */
    unsigned lane; /* of the symbols that are not splats */
} Binding;

/* With no type or value given. */
Binding binding_new(Module *module, Arena *arena, const Form *form);

/* Gives the expression's variables this type. False if they cannot have it. */
bool binding_match_type(Binding *binding, const Expr *expr, const Type *type);
/* Gives each variable that is still open its fixed or its default type. False if one has none. */
bool binding_complete(Binding *binding);
/* Once that is done. */
const Type *binding_scalar(const Binding *binding, const Expr *expr);
const Type *binding_type(const Binding *binding, const Expr *expr);

/* False if the expression is undefined. */
bool binding_eval(const Binding *binding, const Expr *expr, Wide *result);
/* Whether it is defined and true. */
bool binding_holds(const Binding *binding, const Expr *condition);
/* That of a comparison. */
Pred binding_pred(const Binding *binding, const Expr *compare);
/* The instruction on these operands, in no block and with no flags. */
Value *binding_inst(const Binding *binding, Arena *arena, const Expr *expr, const Type *type,
                    Value *const *args);
/* A constant expression as an operand, from `lanes` evaluations. NULL if it is undefined. */
Value *binding_constant(Binding *binding, const Expr *expr, unsigned lanes);
/* What a cast that resizes comes to; OP_ARG for no instruction. */
Op binding_op(const Binding *binding, const Expr *expr);

#endif
