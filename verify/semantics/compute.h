/* Running one instruction. */
#ifndef VERIFY_SEMANTICS_COMPUTE_H
#define VERIFY_SEMANTICS_COMPUTE_H

#include "verify/semantics/encoder.h"

/* One lane of an operation on integers. Part 1 of an overflow intrinsic is its flag. */
Scalar integer_evaluate(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count);
/* The lanes of an integer reduction are combined by this. */
Term integer_reduce(Terms *ts, Op op, Term a, Term b);
/* Whether one lane of a division is UB. */
Scalar integer_traps(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count);
/* Runs an instruction that is neither a phi nor a terminator. */
Cells compute_inst(Encoder *e, const Value *inst);
/* Whether it has no UB, no effect and no choice, so that it may be computed anywhere. */
bool compute_is_pure(const Value *inst);
/* The operation of one that is no call or access, on these operands and with no attributes. */
Cells compute_on(Encoder *e, const Value *inst, const Cells *given);
/* One lane of another operation, on operands like the first `count` of `inst`. */
Cell *compute_as(Encoder *e, const Value *inst, Op op, Flags flags, Cell *const *args,
                 unsigned count);
/* Fills in `result`. */
void compute_bitcast(Encoder *e, const Type *to, Cells from, Cells result);
/* Applies the fast-math flags of a phi, a select or a call to its result. */
Cells compute_flags(Encoder *e, const Value *inst, Cells cells);

#endif
