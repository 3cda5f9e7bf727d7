/* The combines on vectors that no lane-wise rule can state. */
#ifndef COMBINE_VECTOR_VECTOR_H
#define COMBINE_VECTOR_VECTOR_H

#include "apply/rewrite.h"

/* Takes any root. */
bool combine_vector(Rewrite *rewrite, Value *root);

#endif
