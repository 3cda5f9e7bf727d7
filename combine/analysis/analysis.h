/* Questions about values, as they stand when rewrite->root runs.
 *
 * An answer means "poison, or this holds", in every lane; false means "not known". Nothing here is
 * trusted. A query that succeeds records the least evidence it can with rewrite_see and
 * rewrite_see_edge, so that the rewrite's proof finds the fact again; one that fails records
 * nothing. Any value may be asked about, a new instruction too. Integers of more than 128 bits have
 * no facts. Each query looks at a bounded number of instructions. */
#ifndef COMBINE_ANALYSIS_ANALYSIS_H
#define COMBINE_ANALYSIS_ANALYSIS_H

#include "apply/rewrite.h"
#include "combine/analysis/facts.h"

typedef struct Analysis Analysis;

/* ---- For the engine */

Analysis *analysis_new(Arena *arena, Function *function);
void analysis_free(Analysis *analysis);
/* Makes what follows independent of earlier queries. */
void analysis_forget(Analysis *analysis);
/* Must be called whenever the IR changes. Costs nothing. */
void analysis_note_change(Analysis *analysis);
/* Must be called whenever the root or the contents of rewrite->arena go. Costs nothing. */
void analysis_leave_root(Analysis *analysis);
/* Tells of an assume that a rewrite has inserted. */
void analysis_add_assume(Analysis *analysis, Value *assume);

/* ---- Looking first, and recording only what was used */

/* Records nothing. facts_width(value->type) must not be 0. Valid while the root and the IR stay. */
const Facts *analysis_facts(Rewrite *rewrite, Value *value);
/* Whether the facts of `value` imply `need`, which is facts_unknown with some parts filled in. */
bool analysis_proves(Rewrite *rewrite, Value *value, const Facts *need);

/* ---- Integers and pointers */

bool analysis_has_bits(Rewrite *rewrite, Value *value, Bits zeros, Bits ones);
bool analysis_bits_are_zero(Rewrite *rewrite, Value *value, Wide mask);
bool analysis_bits_are_one(Rewrite *rewrite, Value *value, Wide mask);
bool analysis_is_nonnegative(Rewrite *rewrite, Value *value);
bool analysis_is_negative(Rewrite *rewrite, Value *value);
/* At least `count` copies of the sign bit, itself included. */
bool analysis_has_sign_bits(Rewrite *rewrite, Value *value, unsigned count);
bool analysis_in_range(Rewrite *rewrite, Value *value, Range range);
/* Not zero, or not null. */
bool analysis_is_nonzero(Rewrite *rewrite, Value *value);
bool analysis_is_pow2(Rewrite *rewrite, Value *value, bool or_zero);
/* No bit is set in both. */
bool analysis_are_disjoint(Rewrite *rewrite, Value *a, Value *b);
/* `op` is OP_ADD, OP_SUB, OP_MUL or OP_SHL. */
bool analysis_never_overflows(Rewrite *rewrite, Op op, bool is_signed, Value *a, Value *b);
bool analysis_always_overflows(Rewrite *rewrite, Op op, bool is_signed, Value *a, Value *b);

/* ---- Conditions */

/* Whether an icmp or an fcmp is true. */
bool analysis_holds(Rewrite *rewrite, Pred pred, Value *a, Value *b);
/* The value of an i1, or of all lanes of a vector of them. */
Answer analysis_decide(Rewrite *rewrite, Value *condition);
/* The value of `conclusion` in the lanes where `premise` is `truth`. Where an operand is undef,
 * this holds if both conditions read it alike, as they may. */
Answer analysis_implies(Rewrite *rewrite, Value *premise, bool truth, Value *conclusion);

/* Until analysis_end_supposing, queries are about the lanes where `premise` is `truth`, with the
 * same proviso. Suppositions do not nest. */
void analysis_suppose(Rewrite *rewrite, Value *premise, bool truth);
void analysis_end_supposing(Rewrite *rewrite);

/* ---- Floats */

/* In none of these CLASS_ bits. For the sign bit, a NaN's included, ask analysis_is_nonnegative and
 * analysis_is_negative. */
bool analysis_is_never(Rewrite *rewrite, Value *value, unsigned classes);

/* ---- Poison and undef, for values of any type. These facts are not "poison, or". */

bool analysis_not_poison(Rewrite *rewrite, Value *value);
/* Every read gives the same value, which may be poison. */
bool analysis_not_undef(Rewrite *rewrite, Value *value);
/* Neither. */
bool analysis_is_defined(Rewrite *rewrite, Value *value);
/* In each lane, if `a` is poison then so is `b`. */
bool analysis_poison_implies(Rewrite *rewrite, Value *a, Value *b);
/* Whether `inst` may give poison or undef from operands that are neither, if it had only `flags`.
 * Records nothing. */
bool inst_may_create_poison(const Value *inst, Flags flags);

#endif
