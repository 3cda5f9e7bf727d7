/* The sampler of edge values, for the IR's scalar integer and float types. */
#ifndef INTERP_SAMPLE_H
#define INTERP_SAMPLE_H

#include "ir/ops.h"
#include "ir/type.h"
#include "support/sample.h"

static inline Wide sample_bits(Arena *arena, Random *random, const Type *type)
{
    return type->kind == TYPE_FLOAT ? sample_float(arena, random, type->format, false)
                                    : sample_integer(arena, random, type->width);
}

static inline Wide sample_near(Arena *arena, Random *random, const Type *type, Wide like)
{
    /* Not every pattern of x86_fp80's bits is a number. */
    if (type->kind == TYPE_FLOAT && (like.width != type->width || type->format == IEEE_X87))
        return sample_bits(arena, random, type);
    return sample_akin(arena, random, type->width, like);
}

/* With `may_be_constant`, that of floats may be `true` or `false`. */
static inline Pred sample_pred(Random *random, bool of_integers, bool may_be_constant)
{
    const unsigned floats = PRED_FTRUE + 1, skipped = !may_be_constant;
    return all_preds[of_integers ? floats + random_below(random, COUNT_OF(all_preds) - floats)
                                 : skipped + random_below(random, floats - 2 * skipped)];
}

#endif
