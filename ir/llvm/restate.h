/* What the IR has no types or opcodes for, restated in those that it has, for the verifier:
 * scalable vectors at one vscale, the byte type, some intrinsics, and the addresses of blocks. To
 * the optimizer these are opaque. */
#ifndef IR_LLVM_RESTATE_H
#define IR_LLVM_RESTATE_H

#include "ir/ir.h"

enum {
    RESTATE_SCALABLE = 1 << 0,
    RESTATE_OTHER = 1 << 1,
    RESTATE_LABELS = 1 << 2,
    MAX_VSCALE = 1 << 10,
};

/* How the name of a block's address starts. That of a true global would be in quotes. */
#define BLOCK_ADDRESS "blockaddress("

static inline bool global_is_label(const Global *global)
{
    return str_starts(global->name, STR(BLOCK_ADDRESS));
}

/* RESTATE_ bits; 0 unless it is as it was read from LLVM's text. */
unsigned llvm_needs_restating(const Function *function);

typedef struct {
    Function *function; /* NULL if there is a problem */
    Str problem;
    bool is_lanewise; /* no lane of a vector bears on another or on a scalar, nor does vscale */
    uint64_t labels;  /* a hash of the blocks whose addresses it names */
    bool is_closed;   /* if it names any, its only pointers are those, and only branches see them */
} Restated;

typedef struct {
    unsigned vscale; /* a power of two */
    /* The address of a block is a constant byte that is named for its function and its label. Those
     * of the function `alias` go by the name `owner`; both are empty if there is no such one. */
    Str alias, owner;
} Reading;

/* The copy belongs to another reading of its module. */
Restated llvm_restate(Arena *arena, const Function *function, Reading reading);

#endif
