/* Dividing small integers through binary32, as GPUs do: q = trunc(a * rcp(b)), and one more, away
 * from zero, if |a - q * b| >= |b|.
 *
 * No solver decides this sequence. tests/ir/float_division_test.c shows instead, for every pair of
 * operands in range, that it is exact if the reciprocal is within one unit in the last place of the
 * rounded one, the multiply-add is fused or not, and fast-math flags are not acted on. */
#ifndef IR_FLOAT_DIVISION_H
#define IR_FLOAT_DIVISION_H

#include "ir/derived.h"

/* The operands must fit this many bits, and a sign bit if they are signed. */
enum { FLOAT_DIVISION_BITS = 22 };

typedef struct {
    Value *a, *b; /* i32, or vectors of it */
    bool is_signed;
    bool has_rcp;  /* else 1 is divided */
    bool has_math; /* trunc, fma and fabs; else conversions and plain arithmetic stand in */
} FloatDivision;

Value *float_division_emit(const Emitter *emitter, const FloatDivision *division);
/* Whether `inst` is the result of just such a sequence, fast-math flags aside. */
bool float_division_match(Context *context, const Value *inst, FloatDivision *division);
/* Emits a plain division that the sequence refines: poison where it is not known to be exact. */
Value *float_division_promise(const Emitter *emitter, const FloatDivision *division);

#endif
