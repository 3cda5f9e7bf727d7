/* Copying a function into another module, even of another context, and changing its types on the
 * way. The copy has no names, metadata or unreachable blocks, and has its own copies of small
 * callees. The others become declarations, which are nameless unless they are the C library's. */
#ifndef FUZZ_INPUT_COPY_H
#define FUZZ_INPUT_COPY_H

#include "ir/ir.h"

/* Each `from` that is not 0 becomes its `to`. */
typedef struct {
    unsigned from_width, to_width; /* of integers */
    IeeeFormat from_format, to_format;
    unsigned from_lanes, to_lanes; /* 1 is a scalar */
    unsigned first_lane;           /* of each constant, where lanes are dropped */
} Retyping;

/* The copy is not listed in `to`. NULL if it would be ill-formed or `to` could not write it.
 * `retyping` may be NULL. */
Function *copy_function(Module *to, const Function *function, const Retyping *retyping);

#endif
