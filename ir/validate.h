/* Well-formedness, in any language: the types of each instruction, the shape of blocks, phis
 * against predecessors, and dominance. The rest of the code may assume all of it. */
#ifndef IR_VALIDATE_H
#define IR_VALIDATE_H

#include "ir/ir.h"

/* NULL if the operands, result, flags and predicate fit the opcode, or else what is wrong.
 * The instruction need not be in a block. */
const char *validate_inst(const Module *module, const Value *inst);

/* Builds the function's CFG and checks everything. An error is located by the `offset` fields in
 * the module's source, or names the function if the module has no source. */
bool validate_function(const Function *function, Diag *diag);

#endif
