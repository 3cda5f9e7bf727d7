/* Constants. They are interned and have one form each, so equal constants are one object. */
#ifndef IR_CONSTANT_H
#define IR_CONSTANT_H

#include "ir/ir.h"

/* An integer or a float with these bits, or a vector with them in every lane. */
Value *constant_bits(Context *context, const Type *type, Wide bits);
/* The same from a number, which is sign-extended or truncated to the type's width. */
Value *constant_int(Context *context, const Type *type, int64_t number);
Value *constant_bool(Context *context, bool truth);
/* Zero, null or zeroinitializer. */
Value *constant_zero(Context *context, const Type *type);
Value *constant_poison(Context *context, const Type *type);
Value *constant_undef(Context *context, const Type *type);
/* A vector, an array or a struct of type->count constants. */
Value *constant_aggregate(Context *context, const Type *type, Value *const *members);
/* `scalar` itself, or a vector of it. */
Value *constant_splat(Context *context, const Type *type, Value *scalar);
/* An array of i8. This and the next are not interned, and do not copy their text. */
Value *constant_bytes(Context *context, Str bytes);
Value *constant_expression(Context *context, const Type *type, Str text, const Value *expression);

/* A lane, element or field of a constant, or NULL if it cannot be told. */
Value *constant_member(Context *context, const Value *constant, uint64_t index);

/* Whether the constant is or holds one of this opcode, such as OP_UNDEF. */
bool constant_holds(const Value *constant, Op op);
/* Whether it consists of integers, floats, nulls, poison and undef: no address, no expression. */
bool constant_is_literal(const Value *constant);

/* Zero in every lane, or null. Any value may be asked. */
static inline bool value_is_zero(const Value *value)
{
    return value->op == OP_ZERO || (value->op == OP_CONST && wide_is_zero(value->bits));
}

static inline bool value_is_all_ones(const Value *value)
{
    return value->op == OP_CONST && wide_is_all_ones(value->bits);
}

#endif
