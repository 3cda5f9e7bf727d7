/* Two's-complement integers of any width, passed by value and never changed in place.
 * Up to 64 bits a Wide holds its bits and no arena is touched; wider ones point to words in the
 * arena given. Bits above the width are zero. Both operands of an operation have one width.
 * Every operation is total and agrees with SMT-LIB: x /u 0 is all ones, x %u 0 is x, and a shift
 * by the width or more shifts everything out. */
#ifndef SUPPORT_WIDE_H
#define SUPPORT_WIDE_H

#include "support/random.h"
#include "support/str.h"

typedef struct {
    unsigned width;
    union {
        uint64_t word;         /* width <= 64 */
        const uint64_t *words; /* otherwise; least significant first */
    };
} Wide;

static inline unsigned wide_word_count(unsigned width)
{
    return (width + 63) / 64;
}

/* The low `count` bits set, for count <= 64. */
static inline uint64_t word_mask(unsigned count)
{
    return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

static inline uint64_t wide_word(Wide a, unsigned index)
{
    return a.width <= 64 ? a.word : a.words[index];
}

static inline bool wide_bit(Wide a, unsigned index)
{
    return wide_word(a, index / 64) >> (index % 64) & 1;
}

static inline bool wide_is_negative(Wide a)
{
    return wide_bit(a, a.width - 1);
}

/* Making. Values that do not fit are truncated. */
Wide wide_of(Arena *arena, unsigned width, uint64_t value);
Wide wide_of_signed(Arena *arena, unsigned width, int64_t value);
Wide wide_of_words(Arena *arena, unsigned width, const uint64_t *words, unsigned count);
Wide wide_zero(Arena *arena, unsigned width);
Wide wide_all_ones(Arena *arena, unsigned width);
Wide wide_smin(Arena *arena, unsigned width);
Wide wide_smax(Arena *arena, unsigned width);
Wide wide_one_bit(Arena *arena, unsigned width, unsigned index);
Wide wide_low_mask(Arena *arena, unsigned width, unsigned count);
Wide wide_high_mask(Arena *arena, unsigned width, unsigned count);
Wide wide_random(Arena *arena, unsigned width, Random *random);
Wide wide_copy(Arena *arena, Wide a);

/* Reading. */
uint64_t wide_clamp(Wide a, uint64_t limit); /* min(a, limit), unsigned */
int64_t wide_to_signed(Wide a);              /* the low 64 bits of a, sign-extended */
uint64_t wide_hash(Wide a);
unsigned wide_popcount(Wide a);
unsigned wide_leading_zeros(Wide a);
unsigned wide_trailing_zeros(Wide a);
unsigned wide_trailing_ones(Wide a);
unsigned wide_sign_bits(Wide a);   /* copies of the sign bit, itself included */
unsigned wide_active_bits(Wide a); /* the least width that holds a, unsigned; 0 for 0 */

bool wide_is_zero(Wide a);
bool wide_is_one(Wide a);
bool wide_is_all_ones(Wide a);
bool wide_is_smin(Wide a);
bool wide_is_smax(Wide a);
bool wide_is_pow2(Wide a);
bool wide_is_low_mask(Wide a);   /* 2^k - 1 for some k > 0 */
bool wide_equal(Wide a, Wide b); /* false if the widths differ */
bool wide_ult(Wide a, Wide b);
bool wide_slt(Wide a, Wide b);
bool wide_intersects(Wide a, Wide b); /* a & b is not 0 */

Wide wide_not(Arena *arena, Wide a);
Wide wide_neg(Arena *arena, Wide a);
Wide wide_abs(Arena *arena, Wide a);
Wide wide_and(Arena *arena, Wide a, Wide b);
Wide wide_or(Arena *arena, Wide a, Wide b);
Wide wide_xor(Arena *arena, Wide a, Wide b);
Wide wide_add(Arena *arena, Wide a, Wide b);
Wide wide_add_small(Arena *arena, Wide a, int64_t b);
Wide wide_sub(Arena *arena, Wide a, Wide b);
Wide wide_mul(Arena *arena, Wide a, Wide b);
Wide wide_udiv(Arena *arena, Wide a, Wide b);
Wide wide_urem(Arena *arena, Wide a, Wide b);
Wide wide_sdiv(Arena *arena, Wide a, Wide b);
Wide wide_srem(Arena *arena, Wide a, Wide b);
Wide wide_shl(Arena *arena, Wide a, unsigned count);
Wide wide_lshr(Arena *arena, Wide a, unsigned count);
Wide wide_ashr(Arena *arena, Wide a, unsigned count);
Wide wide_bswap(Arena *arena, Wide a);
Wide wide_bitreverse(Arena *arena, Wide a);

/* To any width: these two truncate if it is smaller. */
Wide wide_zext(Arena *arena, Wide a, unsigned width);
Wide wide_sext(Arena *arena, Wide a, unsigned width);
Wide wide_extract(Arena *arena, Wide a, unsigned low, unsigned width);
Wide wide_concat(Arena *arena, Wide high, Wide low);

bool wide_add_overflows(Arena *arena, Wide a, Wide b, bool is_signed);
bool wide_sub_overflows(Arena *arena, Wide a, Wide b, bool is_signed);
bool wide_mul_overflows(Arena *arena, Wide a, Wide b, bool is_signed);

/* Reads digits in base 10 or 16, after an optional '-', modulo 2^width. False on other text.
 * `fits`, unless NULL, tells whether the number lies between -2^(width-1) and 2^width - 1. */
bool wide_parse(Arena *arena, Str text, int base, unsigned width, Wide *result, bool *fits);
void wide_print(Buf *out, Wide a, bool is_signed);
/* One lower-case digit for each four bits of the width. */
void wide_print_hex(Buf *out, Wide a);

#endif
