/* Integers of up to 128 bits in a machine type, for the analyses and the combines that run on every
 * instruction. The width travels separately, and bits above it are zero. */
#ifndef SUPPORT_BITS_H
#define SUPPORT_BITS_H

#include "support/wide.h"

typedef unsigned __int128 Bits __attribute__((aligned(ARENA_ALIGN)));

enum { BITS_MAX_WIDTH = 128 };

extern const Bits bits_masks[BITS_MAX_WIDTH + 1];

/* The low `count` bits set. */
static inline Bits bits_mask(unsigned count)
{
    return bits_masks[count < BITS_MAX_WIDTH ? count : BITS_MAX_WIDTH];
}

/* The high `count` bits set, for count <= width. */
static inline Bits bits_high(unsigned width, unsigned count)
{
    return bits_mask(width) & ~bits_mask(width - count);
}

static inline Bits bits_sign(unsigned width)
{
    return bits_masks[(width - 1) % BITS_MAX_WIDTH] + 1;
}

/* The least width that holds `a`; 0 for 0. */
static inline unsigned bits_length(Bits a)
{
    const uint64_t high = (uint64_t)(a >> 64), low = (uint64_t)a;
    return high ? 128 - __builtin_clzll(high) : low ? 64 - __builtin_clzll(low) : 0;
}

static inline unsigned bits_trailing_zeros(Bits a, unsigned width)
{
    const uint64_t high = (uint64_t)(a >> 64), low = (uint64_t)a;
    const unsigned count = low ? __builtin_ctzll(low) : high ? 64 + __builtin_ctzll(high) : 128;
    return count < width ? count : width;
}

static inline unsigned bits_count(Bits a)
{
    return __builtin_popcountll((uint64_t)a) + __builtin_popcountll((uint64_t)(a >> 64));
}

static inline bool bits_is_pow2(Bits a)
{
    return a && !(a & (a - 1));
}

/* Copies of the sign bit, itself included. */
static inline unsigned bits_sign_copies(Bits a, unsigned width)
{
    return width - bits_length(a & bits_sign(width) ? ~a & bits_mask(width) : a);
}

static inline bool bits_less(Bits a, Bits b, unsigned width, bool is_signed)
{
    const Bits bias = is_signed ? bits_sign(width) : 0;
    return (a ^ bias) < (b ^ bias);
}

static inline Bits bits_abs(Bits a, unsigned width)
{
    return a & bits_sign(width) ? -a & bits_mask(width) : a;
}

static inline Bits bits_sext(Bits a, unsigned from, unsigned to)
{
    return ((a ^ bits_sign(from)) - bits_sign(from)) & bits_mask(to);
}

/* The count of these two is below the width. */
static inline Bits bits_ashr(Bits a, unsigned width, unsigned count)
{
    return bits_sext(a >> count, width - count, width);
}

static inline Bits bits_funnel_left(Bits high, Bits low, unsigned width, unsigned count)
{
    return count ? (high << count | low >> (width - count)) & bits_mask(width) : high;
}

/* Reverses the order of groups of `size` bits: 8 for bswap, 1 for bitreverse. */
static inline Bits bits_reverse(Bits a, unsigned width, unsigned size)
{
    Bits reversed = 0;
    for (unsigned i = 0; i < width; i += size, a >>= size)
        reversed = reversed << size | (a & bits_mask(size));
    return reversed;
}

/* The inverse of an odd number, by Newton's iteration. */
static inline Bits bits_odd_inverse(Bits odd)
{
    Bits inverse = odd;
    for (unsigned right = 3; right < BITS_MAX_WIDTH; right *= 2)
        inverse *= 2 - odd * inverse;
    return inverse;
}

static inline Bits bits_of_wide(Wide a)
{
    return a.width <= 64 ? a.word : (Bits)a.words[1] << 64 | a.words[0];
}

static inline Wide bits_to_wide(Arena *arena, Bits a, unsigned width)
{
    const uint64_t words[] = {(uint64_t)a, (uint64_t)(a >> 64)};
    return wide_of_words(arena, width, words, 2);
}

#endif
