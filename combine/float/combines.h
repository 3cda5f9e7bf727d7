/* What the float combines share. Each makes the function smaller, but for the folding of an
 * operation into a select, which nothing undoes. */
#ifndef COMBINE_FLOAT_COMBINES_H
#define COMBINE_FLOAT_COMBINES_H

#include "combine/combine.h"
#include "combine/integer/combines.h"

Combine combine_float_condition, combine_conversion, combine_float_negation;
Combine combine_float_linear, combine_float_factor;

/* Like commit_if_smaller, unless an instruction that was seen chooses a NaN or a zero's sign and
 * would survive: its other users would then see a choice that the new value does not share. */
bool commit_if_choices_die(Rewrite *rewrite, const char *name, Value *value);

/* Only tests of a float's bits or class are then independent of the modes. */
static inline bool has_own_modes(const Function *function)
{
    return attrs_has(&function->attrs, ATTR_STRICTFP | ATTR_FLUSHES_DENORMALS);
}

static inline IeeeFormat format_of(const Value *value)
{
    return type_scalar(value->type)->format;
}

static inline Wide float_one(Arena *arena, IeeeFormat format)
{
    return ieee_from_int(arena, format, wide_of(arena, 1, 1), false, NULL);
}

static inline Wide float_negated(Arena *arena, Wide bits)
{
    return wide_xor(arena, bits, wide_smin(arena, bits.width));
}

static inline bool op_rounds_to_integer(Op op)
{
    return op == OP_FLOOR || op == OP_CEIL || op == OP_FTRUNC || op == OP_ROUND ||
           op == OP_ROUNDEVEN || op == OP_RINT || op == OP_NEARBYINT;
}

static inline bool op_converts_integer(Op op)
{
    return op == OP_SITOFP || op == OP_UITOFP;
}

#endif
