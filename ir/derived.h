/* The meaning of the operations with TRAIT_DERIVED and of MLIR's index, in terms of LLVM's.
 * The interpreter and the verifier know neither: they are given what these functions return. */
#ifndef IR_DERIVED_H
#define IR_DERIVED_H

#include "ir/ir.h"

/* Where a sequence of new instructions goes. `place` is given each in turn, and returns it or a
 * value to use instead. */
typedef struct {
    Context *context;
    Arena *arena;
    Value *(*place)(void *state, Value *inst);
    void *state;
} Emitter;

/* Inserts before `place`, which is in a block. */
Emitter emitter_before(Value *place);
Value *emit(const Emitter *emitter, Op op, Flags flags, const Type *type, unsigned arg_count,
            Value *const *args);
/* The result has the type of `a`. */
Value *emit_binary(const Emitter *emitter, Op op, Flags flags, Value *a, Value *b);
Value *emit_with(const Emitter *emitter, Op op, Value *a, int64_t number);
Value *emit_compare(const Emitter *emitter, Pred pred, Value *a, Value *b);
/* A trunc, an extension by `extend`, or `a` itself if it is as wide as `type`. */
Value *emit_resize(const Emitter *emitter, Op extend, Value *a, const Type *type);

/* Emits what `inst` means, and returns its result. */
Value *derived_expand(const Emitter *emitter, const Value *inst);
/* Whether the operands and result of a derived operation of FORM_OWN fit it. */
bool derived_is_well_typed(const Value *inst);

bool function_has_index(const Function *function);

/* Rewrites a function of one's own, such as a clone, in place. A reciprocal stays. */
void function_expand(Function *function);
/* Gives each index this width, and makes an i64 of each value whose type is opaque. */
void function_fix_types(Function *function, unsigned index_width);
/* The function itself, or if it has derived operations an expanded copy. */
const Function *function_expanded(Arena *arena, const Function *function);

#endif
