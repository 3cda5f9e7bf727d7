/* The general integer combines: what no fixed pattern can say. docs/combines.md lists them. */
#ifndef COMBINE_INTEGER_INTEGER_H
#define COMBINE_INTEGER_INTEGER_H

#include "apply/rewrite.h"

/* Tries each in turn on any instruction, and returns whether one committed a rewrite. */
bool combine_integer(Rewrite *rewrite, Value *root);

#endif
