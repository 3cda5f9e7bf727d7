/* MLIR's text, in custom and generic form. docs/mlir.md says what is understood. */
#ifndef IR_MLIR_MLIR_H
#define IR_MLIR_MLIR_H

#include "ir/ir.h"

/* The source must outlive the context. Returns NULL and a located error if it is malformed.
 * A region that is optimized apart from any func.func is a function that is no global, named
 * after its operation. */
Module *mlir_read(Context *context, const Source *source, Diag *diag);
/* A module that writes the functions published in it, which have one block and one result. */
Module *mlir_new_module(Context *context);

#endif
