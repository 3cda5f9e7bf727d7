/* The canonical combines, as the worklist calls them. docs/combines.md describes them. */
#ifndef COMBINE_ENTRIES_H
#define COMBINE_ENTRIES_H

#include "combine/combine.h"

/* Constant, poison and undef operands. */
Combine combine_trivial;
/* Each of these tries the combines of its folder in turn. */
Combine combine_integer, combine_float, combine_vector;
Combine combine_gep;
/* Casts, comparisons and differences of pointers. */
Combine combine_pointer;
Combine combine_aggregate;
Combine combine_phi;
Combine combine_branch;
Combine combine_choice;
Combine combine_path;
/* It changes the CFG, so it runs only between sweeps. */
Combine combine_cases;
Combine combine_memory, combine_library, combine_masked_access;
/* Common subexpressions. */
Combine combine_common;

/* A constant or an operand that `inst`, which may be in no block, trivially is; or NULL. */
Value *trivial_value(const Module *module, const Value *inst);

#endif
