/* The instructions that allocate and access memory, and their UB. */
#ifndef VERIFY_SEMANTICS_MEMORY_ACCESS_H
#define VERIFY_SEMANTICS_MEMORY_ACCESS_H

#include "verify/semantics/encoder.h"

/* Runs an alloca, a load, a store, a memory intrinsic or a lifetime marker. */
Cells access_run(Encoder *e, const Value *inst);
/* Whether `size` bytes at the pointer can be accessed now. */
Term access_is_possible(Encoder *e, const Type *type, const Cell *pointer, Term size);
/* UB unless the pointer is well defined and that many bytes can be read, or it may be null. */
void access_require(Encoder *e, const Type *type, Cell *pointer, uint64_t size, bool or_null);

#endif
