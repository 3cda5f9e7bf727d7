/* Allocators. The result of one has an object of its own, as a noalias argument has. Allocating and
 * freeing are events, but the source may do without them for an object that it keeps to itself. */
#ifndef VERIFY_SEMANTICS_CALLS_HEAP_H
#define VERIFY_SEMANTICS_CALLS_HEAP_H

#include "verify/semantics/calls/call.h"

/* Runs a call that the source does without, or that is restated. It returns false for any other. */
bool heap_run(Encoder *e, const Value *inst, const Cells *operands, Cells *result);
/* The pointer, based on that object unless it is null. */
Cell *heap_pointer(Encoder *e, Cell *pointer, Term object);
/* When a call does anything at all, which to free null does not. */
Term heap_call_acts(Encoder *e, const Value *inst, const Cells *operands);
/* Adds what is known of a call that allocates or frees, and returns its result. */
Cells heap_after_call(Encoder *e, const Call *call, const Cells *operands);

#endif
