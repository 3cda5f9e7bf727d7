/* Building the expressions of relations. Each function gives NULL if an operand is NULL or the
 * types do not fit, so a guess that makes no sense is dropped. */
#ifndef VERIFY_ALIGN_EXPR_H
#define VERIFY_ALIGN_EXPR_H

#include "verify/refine/induction.h"

typedef struct {
    Arena *arena;
    Context *context;
} Builder;

const Expr *expr_value(Builder *b, const Value *value);
const Expr *expr_on_entry(Builder *b, const Value *value);
const Expr *expr_int(Builder *b, const Type *type, int64_t number);
/* The operation of the instruction, on these operands. */
const Expr *expr_like(Builder *b, const Value *inst, const Expr *const *args);
const Expr *expr_unary(Builder *b, Op op, const Type *type, const Expr *x);
const Expr *expr_binary(Builder *b, Op op, const Expr *x, const Expr *y);
const Expr *expr_compare(Builder *b, Pred pred, const Expr *x, const Expr *y);
/* A trunc, an extension by `extend`, or `x` itself. */
const Expr *expr_resize(Builder *b, Op extend, const Expr *x, const Type *type);
/* In bytes. */
const Expr *expr_offset(Builder *b, const Expr *pointer, const Expr *offset);
/* `x` itself, unless the type is a vector. */
const Expr *expr_splat(Builder *b, const Expr *x, const Type *type);
bool expr_has(const Expr *expr, const Value *leaf);
/* The same in every encoding. */
uint64_t expr_hash(const Expr *expr);

#endif
