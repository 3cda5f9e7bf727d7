/* Constant folding, by the interpreter's semantics. */
#ifndef INTERP_FOLD_H
#define INTERP_FOLD_H

#include "ir/ir.h"

/* A constant that refines `inst`, which may be in no block, if its operands are literal constants
 * and it only computes a value. Otherwise NULL. One that is UB folds to poison. */
Value *fold_inst(const Module *module, const Value *inst);

#endif
