/* What the integer combines share. Each takes a root whose type is an integer of at most 128 bits,
 * or a vector of them, unless it says otherwise.
 *
 * Rewriting ends because a combine either makes the function smaller, or keeps its size and moves
 * one way only: toward more flags, fewer bits in a constant, or an operand nearer the inputs. */
#ifndef COMBINE_INTEGER_COMBINES_H
#define COMBINE_INTEGER_COMBINES_H

#include "combine/analysis/analysis.h"
#include "combine/analysis/shape.h"
#include "combine/combine.h"

Combine combine_known, combine_flags, combine_demanded;
Combine combine_narrow, combine_widen, combine_negate, combine_invert;
Combine combine_linear, combine_chain, combine_truth_table, combine_provenance;
Combine combine_intervals, combine_masked_compare, combine_powers;
Combine combine_into_select, combine_speculate;
/* These take a root of any type. */
Combine combine_select, combine_guard, combine_freeze, combine_overflow, combine_known_operand;

/* One condition for the and, or the or, of two; or NULL. Neither adds poison to `a`. */
Value *merge_intervals(Rewrite *rewrite, bool is_and, Value *a, Value *b);
Value *merge_masked(Rewrite *rewrite, bool is_and, Value *a, Value *b);

/* The complement of `value`, if having it costs no more instructions than that does; else NULL. */
Value *invert_freely(Rewrite *rewrite, Value *value);

/* A constant or one of `args` that refines `inst` with those operands, or NULL. */
Value *simplify_with(Rewrite *rewrite, const Value *inst, Value *const *args);

/* ---- Finishing. These replace the root by `value`, unless that is NULL or too large. */

bool commit_by_gain(Rewrite *rewrite, const char *name, Value *value, bool allows_tie,
                    OriginKind kind);
bool commit_if_smaller(Rewrite *rewrite, const char *name, Value *value);
bool commit_unless_larger(Rewrite *rewrite, const char *name, Value *value);
/* For a value that may be wrong. */
bool propose_if_smaller(Rewrite *rewrite, const char *name, Value *value);
bool propose_unless_larger(Rewrite *rewrite, const char *name, Value *value);

/* Forgets what was recorded, and returns false. */
static inline bool abandon(Rewrite *rewrite)
{
    rewrite_reset(rewrite);
    return false;
}

/* ---- Building */

static inline Value *emit_bits(Rewrite *rewrite, const Type *type, Bits bits)
{
    return constant_bits(rewrite->context, type, bits_to_wide(rewrite->arena, bits, type->width));
}

/* `op a, bits`, or `a` itself if that changes nothing. `op` is a shift, add, mul, and, or or xor.
 */
Value *emit_with_bits(Rewrite *rewrite, Op op, Value *a, Bits bits);
/* `op a, b`; if guarded, the select form of an and or an or. */
Value *emit_junction(Rewrite *rewrite, Op op, Value *a, Value *b, bool guarded);
/* Whether `a` lies in the range. */
Value *emit_range_test(Rewrite *rewrite, Value *a, Range range);

/* Its index among the values, or -1. */
static inline int value_position(Value *const *values, unsigned count, const Value *value)
{
    while (count && values[count - 1] != value)
        count--;
    return (int)count - 1;
}

static inline bool value_dies_with_user(const Value *value)
{
    return value->use_count == 1 && value_is_inst(value);
}

/* A value of the shape being built, and how many instructions that adds, less those that die. */
typedef struct {
    Value *value;
    int growth;
} Built;

#endif
