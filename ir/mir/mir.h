/* GlobalISel's MIR, as llc writes it before legalization. docs/mir.md says what is understood. */
#ifndef IR_MIR_MIR_H
#define IR_MIR_MIR_H

#include "ir/ir.h"

/* The source must outlive the context. Returns NULL and a located error if it is malformed. */
Module *mir_read(Context *context, const Source *source, Diag *diag);

/* A module that writes, for AArch64, the functions published in it. They have one block, up to
 * eight arguments and one result, each a scalar of up to 64 bits or a vector of 64 or 128. */
Module *mir_new_module(Context *context);

#endif
