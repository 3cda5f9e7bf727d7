/* The attributes that an optimizer may give to the declaration of a function of the C library. */
#ifndef VERIFY_SEMANTICS_CALLS_INFERRED_H
#define VERIFY_SEMANTICS_CALLS_INFERRED_H

#include "ir/ir.h"

/* Whether the call is of such a function, and `declared` says no more of it than its own
 * declaration and the library do. */
bool inferred_from_library(const Value *call, const Function *declared);
/* The same for any call that may reach the function. */
bool inferred_for_any_call(Arena *arena, const Global *own, const Function *declared);
/* Whether the attribute describes an allocator, and the library's function as it is. The places are
 * the operands, then the result, and then the call. */
bool inferred_of_allocator(const Value *call, const Attr *attr, unsigned place);

#endif
