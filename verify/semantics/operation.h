/* What the semantics of one operation sees of the encoder: lanes, choices and caveats.
 * Vectors, aggregates, undef and control flow are dealt with elsewhere, so an operation maps scalar
 * operands to one scalar result. It may be asked several times, once for each read of its result.
 */
#ifndef VERIFY_SEMANTICS_OPERATION_H
#define VERIFY_SEMANTICS_OPERATION_H

#include "ir/pair.h"
#include "smt/solve.h"

typedef struct Encoder Encoder;

/* One scalar. A float is its bit pattern, and a pointer its address. */
typedef struct {
    Term bits, poison;
    Term object; /* the provenance of a pointer; NULL otherwise */
} Scalar;

Terms *encoder_terms(Encoder *e);
/* The one whose instruction is being encoded. */
const Function *encoder_function(const Encoder *e);

/* As license_permissions, in the encoding where those may change a result. Otherwise none. */
unsigned encoder_permissions(const Encoder *e, const Value *inst);

/* Bits that the operation may pick as it likes: every value must give a legal result. For equal
 * types an operation must make the same choices in the same order. The target's are free variables.
 * The source's are quantified, and these are tried first: the choices of an equal operation of the
 * target; a result of the target that is as wide; the target's choices in order; `guess`, which may
 * be NULL; zero. So the best choice to ask for is "the result itself, if it is legal". */
Term encoder_choose(Encoder *e, unsigned width, Term guess);

/* An operation is evaluated again for each read of operands that may be undef, and a choice must
 * mean the same each time. This gives back what `swapped` was the first time. */
bool encoder_keep_order(Encoder *e, bool swapped);

/* The pair cannot be judged, because of the thing named. Return any lane of the right width. */
PRINTF_LIKE(2) void encoder_unsupported(Encoder *e, const char *format, ...);
/* The thing named is encoded with more behaviours than it has, as by an uninterpreted function:
 * a proof stands, but a counterexample becomes `unknown`. */
PRINTF_LIKE(2) void encoder_approximate(Encoder *e, const char *format, ...);
/* A fact that holds in every execution, such as an axiom of an uninterpreted function. */
void encoder_assume(Encoder *e, Term fact);
/* A map that starts empty and belongs to verify/semantics/float.c. */
IntMap *encoder_float_notes(Encoder *e);

/* ---- verify/semantics/float.c */

/* One lane of an operation that computes with floats: the forms FP1, FP2, FP3, FP_INT, FPCLASS,
 * FCMP, FPTRUNC, FPEXT, FP_TO_INT and INT_TO_FP, with their flags and their operands' poison.
 * For REDUCE_FP and REDUCE_FROM, `args` holds the start value, if any, and then every lane. */
Scalar float_lane(Encoder *e, const Value *inst, const Scalar *args, unsigned count);
/* The same for a constrained operation, under the IeeeRounding `mode`. */
Scalar float_lane_in_mode(Encoder *e, const Value *inst, const Scalar *args, unsigned count,
                          Term mode);
/* Applies the fast-math flags of a select, a phi or a call to one float lane of its result. */
Scalar float_flagged(Encoder *e, const Value *inst, IeeeFormat format, Scalar result);
/* Whether the bits are in one of a set of CLASS_ bits, in any format. */
Term float_in_class(Encoder *e, IeeeFormat format, unsigned classes, Term bits);
/* If `choice` picks the NaN or zero that a float operation returns, gives a positive value of it
 * that asks for the payload of the float `wanted`. Otherwise NULL. */
Term float_wish(Encoder *e, Term choice, Term wanted);
/* The operation that a float reduction applies to each lane in turn. */
Op float_reduction_step(Op reduction);

/* ---- verify/license/ */

/* A bit for each of reassoc, arcp, contract and afn that can change the result, and one more if the
 * operation may be rewritten together with its operands. */
enum { PERMISSION_BITS = 5 };
unsigned license_permissions(const Value *inst);
/* Whether an instruction has any. */
bool license_is_held(const Function *function);
/* Whether `after` rewrites something that has such a flag, in a pair that license_pair cannot read.
 * A difference in values then refutes nothing. */
bool license_is_in_doubt(const Pair *pair);

/* Asked of a pair that was not proved. If its fast-math flags or a listed axiom justify it, returns
 * true and says by what. If the solver leaves that open, `reason` says so. `ts` is freshly reset,
 * and `reason` must live in `arena`. */
bool license_pair(Terms *ts, Arena *arena, const Pair *pair, SmtOptions *options, Str *reason);

#endif
