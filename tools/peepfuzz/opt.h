/* What can be learnt of a target whose command is a plain run of LLVM's opt. */
#ifndef TOOLS_PEEPFUZZ_OPT_H
#define TOOLS_PEEPFUZZ_OPT_H

#include "fuzz/target.h"

/* All zero for any other command. */
KnownOpt opt_recognize(Arena *arena, const char *command);

#endif
