/* One step of a compiled batch: a scalar operation on whole columns. */
#ifndef INTERP_KERNEL_H
#define INTERP_KERNEL_H

#include "interp/batch.h"

/* An overflow opcode gives only the overflow bit. OP_ASSUME has no result. */
typedef struct {
    Op op;
    Flags flags;
    Pred pred;
    unsigned width, result_width; /* `width` is the first operand's */
    Column *result;
    const Column *args[3];
} Kernel;

void kernel_run(const Kernel *kernel, BatchStatus *status);

#endif
