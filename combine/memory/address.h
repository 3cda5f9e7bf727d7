/* Pointers as a base and a constant offset. */
#ifndef COMBINE_MEMORY_ADDRESS_H
#define COMBINE_MEMORY_ADDRESS_H

#include "combine/combine.h"

typedef struct {
    Value *base;
    int64_t offset;
    Flags flags; /* those that every step from the base has */
} Address;

const Type *address_index_type(const Module *module, const Type *pointer);

/* The bytes that a scalar getelementptr adds, if its indices are constants and the sum is small. */
bool gep_constant_offset(const Module *module, const Value *gep, int64_t *offset);

/* Looks through getelementptrs with constant offsets. */
Address address_of(const Module *module, Value *pointer);
/* Looks through all of them. */
Value *address_object(Value *pointer);
/* Sees the getelementptrs from `pointer` back to `base`. */
void address_see(Rewrite *rewrite, Value *pointer, const Value *base);
/* What a load of that type gives `offset` bytes past the pointer, if that is in a constant; or
 * NULL. In access.c. */
Value *address_constant(Rewrite *rewrite, Value *pointer, unsigned offset, const Type *type);

#endif
