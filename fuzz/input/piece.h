/* Cutting a function that is too large to mutate, or not plain enough, into pieces that are. */
#ifndef FUZZ_INPUT_PIECE_H
#define FUZZ_INPUT_PIECE_H

#include "ir/ir.h"

/* Up to `most` instructions from `*next` on, in blocks that its block dominates, as an unlisted
 * function of the same module. What they need from elsewhere becomes an argument, and what they
 * give is stored. Moves `*next` to the rest of that block, or to NULL. The piece may be ill formed.
 */
Function *piece_cut(Arena *arena, const Value **next, unsigned most);

#endif
