#include "support/sample.h"

/* For a width up to 64. The bits above it may be anything. */
static uint64_t sample_word(Random *random, unsigned width, unsigned kind, uint64_t dice)
{
    const uint64_t nudge = dice & 1 ? (dice & 2) - 1 : 0;
    const unsigned bit = (unsigned)((dice >> 4 & 0xffff) * width >> 16);
    switch (kind) {
    case 0: return nudge;
    case 1: return dice & 3;
    case 2: return ((uint64_t)1 << (width - 1)) + nudge;
    case 3: return (dice & 12 ? bit : width) + nudge;
    case 4: return ((uint64_t)1 << bit) + nudge;
    case 5: return -((uint64_t)1 << bit);
    case 6: return dice % 17 - 8;
    case 7: return word_mask(bit + 1);
    case 8:
    case 11: return (random_next(random) & word_mask(width)) >> bit;
    case 12: return ~((random_next(random) & word_mask(width)) >> bit);
    case 13: return random_next(random) << bit;
    default: return random_next(random);
    }
}

Wide sample_among(Arena *arena, Random *random, unsigned width, SampleReach reach,
                  const Numbers *known)
{
    const uint64_t dice = random_next(random);
    const unsigned kind = dice % reach;
    if (kind >= 6 && kind <= 8 && known && known->len)
        return sample_akin(arena, random, width, known->items[random_below(random, known->len)]);
    if ((kind == 9 || kind == 10) && sample_format(width) != IEEE_FORMAT_COUNT)
        return sample_float(arena, random, sample_format(width), false);
    const uint64_t word = sample_word(random, width < 64 ? width : 64, kind, dice >> 4);
    if (width <= 64)
        return (Wide){.width = width, .word = word & word_mask(width)};
    const Wide narrow = wide_of_signed(arena, width, (int64_t)word);
    switch (random_below(random, 7)) {
    case 0: return wide_random(arena, width, random);
    case 1: return wide_xor(arena, narrow, wide_smin(arena, width));
    case 2: return wide_shl(arena, narrow, random_below(random, width));
    case 3: return wide_of(arena, width, random_below(random, width + 2));
    case 4: return wide_low_mask(arena, width, random_below(random, width));
    default: return narrow;
    }
}

Wide sample_akin(Arena *arena, Random *random, unsigned width, Wide like)
{
    const unsigned dice = random_below(random, 24);
    like = dice & 1 ? wide_sext(arena, like, width) : wide_zext(arena, like, width);
    switch (dice / 2) {
    case 0: return wide_add_small(arena, like, 1);
    case 1: return wide_add_small(arena, like, -1);
    case 2: return wide_xor(arena, like, wide_smin(arena, width));
    case 3: return wide_not(arena, like);
    case 4: return wide_neg(arena, like);
    case 5: return wide_one_bit(arena, width, (unsigned)wide_clamp(like, width - 1));
    case 6: return random_one_in(random, 2) ? wide_shl(arena, like, 1) : wide_ashr(arena, like, 1);
    default: return like;
    }
}

Wide sample_float(Arena *arena, Random *random, IeeeFormat format, bool rounds)
{
    const IeeeInfo *info = ieee_info(format);
    const unsigned digits = info->precision - 1;
    const uint64_t dice = random_next(random), top = word_mask(info->exponent_bits), one = top / 2;
    const uint64_t near = one + (dice >> 8) % 3, whole = one + (dice >> 8) % 66, any = dice >> 8;
    const uint64_t exponents[] = {near, near, near, near, near + 2, one - 1, whole,   whole,
                                  0,    0,    0,    1,    top,      top,     top - 1, any};
    const uint64_t exponent = exponents[rounds ? 0 : dice % COUNT_OF(exponents)] & top;
    const unsigned shape = dice >> 4 & 7;
    Wide fraction = rounds      ? wide_random(arena, digits, random)
                    : shape < 2 ? sample_integer(arena, random, digits)
                                : wide_shl(arena, wide_of(arena, digits, shape < 5 ? shape - 1 : 0),
                                           digits - 2);
    if (format == IEEE_X87)
        fraction = wide_concat(arena, wide_of(arena, 1, exponent != 0), fraction);
    const uint64_t high = (dice >> 7 & 1) << info->exponent_bits | exponent;
    return wide_concat(arena, wide_of(arena, info->exponent_bits + 1, high), fraction);
}

IeeeFormat sample_format(unsigned width)
{
    IeeeFormat format = 0;
    while (format < IEEE_FORMAT_COUNT && ieee_info(format)->width != width)
        format++;
    return format;
}

uint32_t sample_bit(Random *random, uint32_t bits)
{
    for (unsigned skip = random_below(random, (uint32_t)__builtin_popcount(bits)); skip; skip--)
        bits &= bits - 1;
    return bits & -bits;
}
