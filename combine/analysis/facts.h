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

/* The result of a compare whose operands are in one of these ORDER_ relations. */
static inline Answer answer_of_orders(Pred pred, unsigned orders)
{
    return !(orders & ~pred) ? ANSWER_TRUE : !(orders & pred) ? ANSWER_FALSE : ANSWER_UNKNOWN;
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

/* Of a value that is always poison. It implies everything. */
static inline Facts facts_impossible(unsigned width)
{
    return (Facts){.range = range_empty(width), .sign_copies = 1};
}

static inline Bits facts_known(const Facts *facts)
{
    return facts->zeros | facts->ones;
}

/* Of the bits; a float may still have its classes. */
static inline bool facts_say_nothing(const Facts *facts)
{
    return !facts_known(facts) && range_is_full(facts->range) && facts->sign_copies == 1 &&
           !facts->nonzero && !facts->single_bit;
}

static inline bool facts_is_constant(const Facts *facts)
{
    return facts_known(facts) == bits_mask(facts->range.width);
}

static inline Bits facts_min(const Facts *facts, bool is_signed)
{
    const unsigned width = facts->range.width;
    const Bits by_bits = facts->ones | (is_signed ? bits_sign(width) & ~facts->zeros : 0);
    const Bits by_range = range_min(facts->range, is_signed);
    const Bits least = bits_less(by_bits, by_range, width, is_signed) ? by_range : by_bits;
    return least ? least : facts->nonzero;
}

static inline Bits facts_max(const Facts *facts, bool is_signed)
{
    const unsigned width = facts->range.width;
    const Bits by_bits = (bits_mask(width - is_signed) & ~facts->zeros) | facts->ones;
    const Bits by_range = range_max(facts->range, is_signed);
    return bits_less(by_bits, by_range, width, is_signed) ? by_bits : by_range;
}

Facts facts_of_bits(unsigned width, Bits bits);
Facts facts_of_masks(unsigned width, Bits zeros, Bits ones);
Facts facts_of_answer(Answer answer);
Facts facts_of_range(Range range);
Facts facts_of_constant(const Value *constant);
Facts facts_of_attrs(const Attrs *attrs, const Type *type);

/* Sharpens each part by the others. Every function here returns its result so sharpened. */
void facts_tighten(Facts *facts);
/* Both hold; either holds. */
Facts facts_meet(const Facts *a, const Facts *b);
Facts facts_join(const Facts *a, const Facts *b);
bool facts_imply(const Facts *a, const Facts *b);

/* The ORDER_ relations in which two integers may be. */
unsigned facts_orders(bool is_signed, const Facts *a, const Facts *b);
Answer facts_compare(Pred pred, const Facts *a, const Facts *b);
/* Whether an add, a sub, a mul or a shl wraps: always, never, or unknown. */
Answer facts_overflow(Op op, bool is_signed, const Facts *a, const Facts *b);

/* The facts of a binary operation on integers. */
Facts facts_binary(Op op, Flags flags, const Facts *a, const Facts *b);
/* How many leading operands of `inst` facts_transfer reads. */
unsigned facts_operand_count(const Value *inst);
/* The facts of an instruction that is not a phi, from those of its operands. */
Facts facts_transfer(const Value *inst, const Facts *const *operands);
/* Those of the first operand of `inst`, given that its result is not poison and has these. Any
 * second operand is a constant. */
Facts facts_reverse(const Value *inst, const Facts *result);
/* Those of any x for which `icmp pred x, y` holds, given those of y. */
Facts facts_of_compared(Pred pred, const Facts *other);

/* ---- Floats */

/* facts_transfer, for an instruction that gives or compares floats. */
Facts facts_transfer_float(const Value *inst, const Facts *const *operands);
/* Those of any x for which `fcmp pred x, bound` holds. */
Facts facts_of_float_compared(Pred pred, IeeeFormat format, Wide bound);
Answer facts_compare_floats(Pred pred, const Facts *a, const Facts *b);
/* Of a float that is in one of these classes. */
Facts facts_of_classes(unsigned width, unsigned classes);

#endif
