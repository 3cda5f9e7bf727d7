/* What is known of a value, as one abstract domain, and how each operation carries it forward.
 * A fact means "poison, or this holds", of every lane and of every read of an undef. */
#ifndef COMBINE_ANALYSIS_FACTS_H
#define COMBINE_ANALYSIS_FACTS_H

#include "combine/analysis/range.h"
#include "ir/ir.h"

/* The width, `range.width`, is that of an integer or a float. A pointer is described by 64 bits, of
 * which only `nonzero` and the low zeros are used. An empty range means "always poison". */
typedef struct {
    Bits zeros, ones;
    Range range;
    unsigned sign_copies; /* at least 1: the sign bit itself */
    uint16_t never;       /* the CLASS_ bits that a float is not in */
    bool nonzero;
    bool single_bit; /* a power of two, or zero */
} Facts;

typedef enum { ANSWER_UNKNOWN, ANSWER_FALSE, ANSWER_TRUE } Answer;

static inline Answer answer_of(bool truth)
{
    return truth ? ANSWER_TRUE : ANSWER_FALSE;
}

/* The width of the facts about values of this type, or 0 if there are none. */
static inline unsigned facts_width(const Type *type)
{
    return type->width > BITS_MAX_WIDTH ? 0 : type->width ? type->width : type_is_ptr(type) * 64;
}

static inline Facts facts_unknown(unsigned width)
{
    return (Facts){.range = range_full(width), .sign_copies = 1};
}

static inline Bits facts_known(const Facts *facts)
{
    return facts->zeros | facts->ones;
}

static inline bool facts_is_constant(const Facts *facts)
{
    return facts_known(facts) == bits_mask(facts->range.width);
}

Facts facts_of_bits(unsigned width, Bits bits);
Facts facts_of_range(Range range);
Facts facts_of_constant(const Value *constant);
Facts facts_of_attrs(const Attrs *attrs, const Type *type);

/* Sharpens each part by the others. Every function here returns its result so sharpened. */
void facts_tighten(Facts *facts);
/* Both hold; either holds. */
Facts facts_meet(const Facts *a, const Facts *b);
Facts facts_join(const Facts *a, const Facts *b);
bool facts_imply(const Facts *a, const Facts *b);

Bits facts_min(const Facts *facts, bool is_signed);
Bits facts_max(const Facts *facts, bool is_signed);
Answer facts_compare(Pred pred, const Facts *a, const Facts *b);
/* Whether an add, a sub, a mul or a shl wraps: always, never, or unknown. */
Answer facts_overflow(Op op, bool is_signed, const Facts *a, const Facts *b);

/* How many leading operands of `inst` facts_transfer reads. */
unsigned facts_operand_count(const Value *inst);
/* The facts of an instruction that is not a phi, from those of its operands. */
Facts facts_transfer(const Value *inst, const Facts *const *operands);

#endif
