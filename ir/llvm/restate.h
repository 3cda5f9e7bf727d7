/* What the IR has no types or opcodes for, restated in those that it has, for the verifier:
 * scalable vectors at one vscale, the byte type, and some intrinsics. To the optimizer these are
 * opaque. */
#ifndef IR_LLVM_RESTATE_H
#define IR_LLVM_RESTATE_H

#include "ir/ir.h"

enum {
    RESTATE_SCALABLE = 1 << 0,
    RESTATE_OTHER = 1 << 1,
    MAX_VSCALE = 1 << 10,
};

/* RESTATE_ bits; 0 unless it is as it was read from LLVM's text. */
unsigned llvm_needs_restating(const Function *function);

typedef struct {
    Function *function; /* NULL if there is a problem */
    Str problem;
    bool is_lanewise; /* no lane of a vector bears on another or on a scalar, nor does vscale */
} Restated;

/* `vscale` is a power of two. The copy belongs to another reading of its module. */
Restated llvm_restate(Arena *arena, const Function *function, unsigned vscale);

#endif
