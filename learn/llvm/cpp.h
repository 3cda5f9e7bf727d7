/* Writing one form as C++. The code that uses the match is written first, and marks what the
 * matcher then has to capture. */
#ifndef LEARN_LLVM_CPP_H
#define LEARN_LLVM_CPP_H

#include "rule/form.h"

typedef struct {
    Arena *arena;
    const Form *form;
    const char **names; /* by an expression's id */
    bool *wants_value;  /* likewise: the matcher must capture it as a Value */
    bool *wants_width;  /* by a type variable's index */
    const char *flaw;   /* NULL, or what cannot be expressed */
} Coder;

PRINTF_LIKE(2) const char *code(Coder *coder, const char *format, ...);
/* Notes what cannot be expressed, and gives a text to go on with. */
const char *code_refuse(Coder *coder, const char *what, Str name);

/* The name of a value of the pattern, as a pointer. */
const char *code_value(Coder *coder, const Expr *expr);
/* One of the pattern that has the type, and is no pair; NULL if there is none. */
const Expr *code_model(const Coder *coder, const TypeVar *type);
const char *code_width(Coder *coder, const TypeVar *type);
const char *code_scalar_type(Coder *coder, const TypeVar *type);
/* The llvm::Type of an operand or an instruction. */
const char *code_type(Coder *coder, const Expr *expr);

/* An APInt or an APFloat; a predicate if it is one. */
const char *code_constant(Coder *coder, const Expr *expr);
/* That the expression is defined; NULL if it always is. */
const char *code_defined(Coder *coder, const Expr *expr);
/* A Value, for a constant too. */
const char *code_operand(Coder *coder, const Expr *expr);
/* A bool, for a condition that is defined. */
const char *code_truth(Coder *coder, const Expr *expr);
/* That a condition is defined and true. */
const char *code_holds(Coder *coder, const Expr *condition);
const char *code_named_pred(Coder *coder, Pred pred);
const char *code_predicate(Coder *coder, const Expr *compare);
/* That an instruction of the pattern has the flag. */
const char *code_has_flag(Coder *coder, const Expr *inst, Flags flag);
/* The call that gives the instruction `name` the flag if `truth`. NULL if it is an operand. */
const char *code_set_flag(Coder *coder, const char *name, Flags flag, const char *truth);

/* ---- cpp_ops.c */

typedef struct {
    const char *matcher;  /* without "m_" or "m_c_", and also the opcode's name; NULL for a call */
    const char *constant; /* a format for its operands, which are APInts or APFloats */
} CppOp;

const CppOp *cpp_op(Op op);
/* Such as "Intrinsic::uadd_sat". */
const char *code_intrinsic(Coder *coder, Op op);

#endif
