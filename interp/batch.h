/* The batched interpreter: runs a function on many inputs at once, one instruction at a time.
 *
 * It takes one block of integer operations up to 64 bits wide, vectors and structs of them
 * included. Inputs may be poison but never undef. Lanes are numbered as in a Datum.
 * A direct call that gives nothing is taken to return, and its arguments count as results, ahead of
 * the function's own. */
#ifndef INTERP_BATCH_H
#define INTERP_BATCH_H

#include "ir/ir.h"

enum { BATCH_SIZE = 128 };

/* One lane of a value, on each input. Bits above its width are zero. */
typedef struct {
    uint64_t bits[BATCH_SIZE];
    uint64_t poison[BATCH_SIZE]; /* 0 or 1 */
} Column;

/* What befell each input; 0 or 1. */
typedef struct {
    uint64_t ub[BATCH_SIZE];
    uint64_t chose[BATCH_SIZE]; /* poison was frozen, and 0 was taken */
} BatchStatus;

typedef struct Batch Batch;

/* NULL if the function is not of that kind. */
Batch *batch_compile(Arena *arena, const Function *function);

/* The lanes of all arguments, numbered through. They start as zeros, and a run leaves them be. */
unsigned batch_input_count(const Batch *batch);
unsigned batch_input_width(const Batch *batch, unsigned index);
Column *batch_input(Batch *batch, unsigned index);

const BatchStatus *batch_run(Batch *batch);

/* After a run: the lanes of the result. */
unsigned batch_result_count(const Batch *batch);
const Column *batch_result(const Batch *batch, unsigned lane);

#endif
