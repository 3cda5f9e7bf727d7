/* The combines that any real code needs, whatever it computes. docs/combines.md lists them. */
#ifndef COMBINE_ENTRIES_H
#define COMBINE_ENTRIES_H

#include "apply/rewrite.h"

/* Constant, poison and undef operands. */
Combine combine_trivial;
Combine combine_gep;
/* Casts, comparisons and differences of pointers. */
Combine combine_pointer;
Combine combine_aggregate;
Combine combine_phi;
Combine combine_branch;
Combine combine_memory;
/* Common subexpressions. */
Combine combine_common;

/* A constant or an operand that `inst`, which may be in no block, trivially is; or NULL. */
Value *trivial_value(const Module *module, const Value *inst);

#endif
