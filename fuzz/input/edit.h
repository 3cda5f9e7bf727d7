/* Small edits that the generator, the mutator and the reducer share. None checks its result:
 * edit_is_sound tells afterwards whether the function can be used. */
#ifndef FUZZ_INPUT_EDIT_H
#define FUZZ_INPUT_EDIT_H

#include "ir/ir.h"

typedef VEC(Value *) Values;

static inline Context *edit_context(const Function *function)
{
    return function->module->context;
}

/* A function may call others of up to this size that have bodies. These call no such function, and
 * each belongs to its one call, so that they are mutated and reduced with their caller. */
enum { EDIT_LARGEST_CALLEE = 16 };

/* The function that the instruction calls, if that has a body; or NULL. */
Function *edit_body_of(const Value *inst);
/* Its instructions in order, with those of a callee before the call. */
Values edit_instructions(const Function *function);
/* Whether the operand may be any value of its type, unlike a callee or a shuffle's mask. */
bool edit_operand_is_free(const Value *inst, unsigned index);
/* The flags that the instruction could carry and its module could write. */
Flags edit_possible_flags(const Module *module, const Value *inst);
void edit_toggle_flag(Value *inst, Flags flag);

/* A new instruction before `place`. */
Value *edit_insert(Value *place, Op op, const Type *type, unsigned count, Value *const *args);
/* The address of a declaration of this type and these attributes, added if need be. It has the name
 * if that is not empty, nor taken by another type. The module does not list it. */
Value *edit_declare(Module *module, Str name, const Type *type, const Attrs *attrs);
/* Names the function and gives its address. The module does not list it. */
Value *edit_define(Function *function);
/* The constant vector with one lane changed. */
Value *edit_with_lane(Context *context, Value *vector, unsigned lane, Value *scalar);
/* Makes the function return `value` at `ret`. */
void edit_return(Value *ret, Value *value);
/* Removes the instructions and arguments that nothing needs. */
void edit_tidy(Function *function);

/* Whether the module's language can express the instruction and its constants. */
bool edit_can_write(const Module *module, const Value *inst);
/* Whether the function is well formed, and its module can write it. */
bool edit_is_sound(const Function *function);

#endif
