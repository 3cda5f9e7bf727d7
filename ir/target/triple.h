/* What a target triple says. As in LLVM's reader, its parts count by their places. */
#ifndef IR_TARGET_TRIPLE_H
#define IR_TARGET_TRIPLE_H

#include <stdbool.h>

/* The data layout that LLVM 22 gives a module that states none, or NULL if that is not known. */
const char *triple_layout(const char *triple);
/* Whether a NaN result may have a payload that is neither preferred nor an operand's. */
bool triple_has_odd_nans(const char *triple);

#endif
