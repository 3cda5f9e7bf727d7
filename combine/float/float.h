/* The combines on floating point that no rule can state. */
#ifndef COMBINE_FLOAT_FLOAT_H
#define COMBINE_FLOAT_FLOAT_H

#include "apply/rewrite.h"

/* Takes any root. */
bool combine_float(Rewrite *rewrite, Value *root);

#endif
