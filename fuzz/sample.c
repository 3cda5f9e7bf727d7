#include "fuzz/sample.h"

static Wide sample_integer(Arena *arena, Random *random, unsigned width)
{
    const unsigned place = random_below(random, width);
    const int64_t nudge = (int64_t)random_below(random, 3) - 1;
    switch (random_below(random, 12)) {
    case 0:
    case 1:
    case 2: return wide_of_signed(arena, width, nudge);
    case 3: return wide_of_signed(arena, width, (int64_t)random_below(random, 17) - 8);
    case 4: return wide_add_small(arena, wide_smin(arena, width), nudge);
    case 5: return wide_of_signed(arena, width, width + nudge);
    case 6: return wide_of(arena, width, place);
    case 7: return wide_one_bit(arena, width, place);
    case 8: return wide_low_mask(arena, width, place + 1);
    case 9: return wide_high_mask(arena, width, place + 1);
    case 10: return wide_lshr(arena, wide_random(arena, width, random), place);
    default: return wide_random(arena, width, random);
    }
}

static Wide sample_magnitude(Arena *arena, Random *random, IeeeFormat format)
{
    const IeeeInfo *info = ieee_info(format);
    const Wide infinity = ieee_infinity(arena, format, false);
    const Wide fraction =
        wide_zext(arena, sample_integer(arena, random, info->precision - 1), info->width);
    const Wide whole =
        ieee_from_int(arena, format, wide_of(arena, 8, 1 + random_below(random, 4)), false, NULL);
    switch (random_below(random, 12)) {
    case 0:
    case 1: return wide_zero(arena, info->width);
    case 2: return infinity;
    case 3: return ieee_nan(arena, format);
    case 4: return wide_or(arena, infinity, fraction);
    case 5: return fraction;
    case 6: return ieee_from_int(arena, format, sample_integer(arena, random, 33), false, NULL);
    case 7:
        return ieee_ldexp(arena, format, wide_or(arena, whole, fraction),
                          sample_integer(arena, random, info->exponent_bits));
    case 8: return ieee_ldexp(arena, format, whole, wide_all_ones(arena, 8));
    case 9: return wide_or(arena, whole, fraction);
    default: return whole;
    }
}

Wide sample_bits(Arena *arena, Random *random, const Type *type)
{
    if (type->kind == TYPE_INT)
        return sample_integer(arena, random, type->width);
    const Wide magnitude = sample_magnitude(arena, random, type->format);
    return random_one_in(random, 2) ? magnitude
                                    : wide_or(arena, magnitude, wide_smin(arena, type->width));
}

Wide sample_near(Arena *arena, Random *random, const Type *type, Wide like)
{
    const unsigned width = type->width;
    /* Not every pattern of x86_fp80's bits is a number. */
    if (type->kind == TYPE_FLOAT && (like.width != width || type->format == IEEE_X87))
        return sample_bits(arena, random, type);
    like = random_one_in(random, 2) ? wide_sext(arena, like, width) : wide_zext(arena, like, width);
    switch (random_below(random, type->kind == TYPE_FLOAT ? 5 : 9)) {
    case 0: return wide_add_small(arena, like, 1);
    case 1: return wide_add_small(arena, like, -1);
    case 2: return wide_xor(arena, like, wide_smin(arena, width));
    case 5: return wide_not(arena, like);
    case 6: return wide_neg(arena, like);
    case 7: return wide_shl(arena, wide_of(arena, width, 1), (unsigned)wide_clamp(like, width - 1));
    case 8: return random_one_in(random, 2) ? wide_shl(arena, like, 1) : wide_ashr(arena, like, 1);
    default: return like;
    }
}

uint32_t sample_bit(Random *random, uint32_t bits)
{
    for (unsigned skip = random_below(random, (uint32_t)__builtin_popcount(bits)); skip; skip--)
        bits &= bits - 1;
    return bits & -bits;
}
