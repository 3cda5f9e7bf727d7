/* Appending instructions to a block, exactly as asked: nothing is folded or checked. */
#ifndef IR_BUILD_H
#define IR_BUILD_H

#include "ir/ir.h"

/* The count and array of operands, as in build(block, OP_ADD, type, ARGS(x, y)). */
#define ARGS(...)                                     \
    COUNT_OF(((Value *[]){__VA_ARGS__})), (Value *[]) \
    {                                                 \
        __VA_ARGS__                                   \
    }

Value *build(Block *block, Op op, const Type *type, unsigned arg_count, Value *const *args);
/* The result has the type of `a`. */
Value *build_binary(Block *block, Op op, Flags flags, Value *a, Value *b);
/* An icmp or an fcmp, as the predicate says. */
Value *build_compare(Block *block, Pred pred, Value *a, Value *b);
Value *build_select(Block *block, Value *condition, Value *a, Value *b);
Value *build_not(Block *block, Value *a);
Value *build_assume(Block *block, Value *condition);
/* Returns nothing, the one value, or a struct of them all; sets the function's result type and
 * builds its CFG. */
void build_return(Block *block, unsigned count, Value *const *results);

#endif
