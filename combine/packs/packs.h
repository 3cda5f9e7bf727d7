/* The procedural combines of the packs, and of the operations that only MLIR and MIR have. */
#ifndef COMBINE_PACKS_PACKS_H
#define COMBINE_PACKS_PACKS_H

#include "combine/combine.h"

/* Whether the name is that of a pack with combines here: lower, narrow32 or gpu. */
bool pack_exists(const char *pack);
/* Does nothing for any other name. The canonical combines would undo what these do. */
bool combine_pack(const char *pack, Rewrite *rewrite, Value *root);

/* Part of the canonical pack. */
Combine combine_dialects;

#endif
