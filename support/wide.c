/* Each operation takes a machine word up to 64 bits, and GMP beyond. */
#include "support/wide.h"

#include <assert.h>
#include <gmp.h>
#include <limits.h>

#include "support/map.h"

static_assert(GMP_NUMB_BITS == 64, "words are handed to GMP as limbs");

static Wide small(unsigned width, uint64_t value)
{
    return (Wide){.width = width, .word = value & word_mask(width)};
}

static uint64_t top_mask(unsigned width)
{
    return word_mask((width - 1) % 64 + 1);
}

/* Takes over freshly computed words. */
static Wide large(unsigned width, uint64_t *words)
{
    words[wide_word_count(width) - 1] &= top_mask(width);
    return (Wide){.width = width, .words = words};
}

static uint64_t *new_words(Arena *arena, unsigned width)
{
    return ARENA_ARRAY(arena, uint64_t, wide_word_count(width));
}

/* A read-only view that needs no mpz_clear. */
static mpz_srcptr view(mpz_t place, Wide a)
{
    return mpz_roinit_n(place, a.words, wide_word_count(a.width));
}

/* Reduces the number modulo 2^width and clears it. */
static Wide take(Arena *arena, unsigned width, mpz_t number)
{
    mpz_fdiv_r_2exp(number, number, width);
    const Wide result = wide_of_words(arena, width, mpz_limbs_read(number), mpz_size(number));
    mpz_clear(number);
    return result;
}

static Wide large_binary(Arena *arena, void (*op)(mpz_ptr, mpz_srcptr, mpz_srcptr), Wide a, Wide b)
{
    assert(a.width == b.width);
    mpz_t x, y, result;
    mpz_init(result);
    op(result, view(x, a), view(y, b));
    return take(arena, a.width, result);
}

static Wide large_wordwise(Arena *arena, void (*op)(mp_ptr, mp_srcptr, mp_srcptr, mp_size_t),
                           Wide a, Wide b)
{
    assert(a.width == b.width);
    uint64_t *words = new_words(arena, a.width);
    op(words, a.words, b.words, wide_word_count(a.width));
    return large(a.width, words);
}

Wide wide_of_words(Arena *arena, unsigned width, const uint64_t *words, unsigned count)
{
    if (width <= 64)
        return small(width, count ? words[0] : 0);
    uint64_t *copy = new_words(arena, width);
    for (unsigned i = 0; i < count && i < wide_word_count(width); i++)
        copy[i] = words[i];
    return large(width, copy);
}

Wide wide_of(Arena *arena, unsigned width, uint64_t value)
{
    return wide_of_words(arena, width, &value, 1);
}

Wide wide_of_signed(Arena *arena, unsigned width, int64_t value)
{
    return wide_sext(arena, small(64, (uint64_t)value), width);
}

Wide wide_zero(Arena *arena, unsigned width)
{
    return wide_of(arena, width, 0);
}

Wide wide_all_ones(Arena *arena, unsigned width)
{
    return wide_low_mask(arena, width, width);
}

Wide wide_smin(Arena *arena, unsigned width)
{
    return wide_one_bit(arena, width, width - 1);
}

Wide wide_smax(Arena *arena, unsigned width)
{
    return wide_low_mask(arena, width, width - 1);
}

Wide wide_one_bit(Arena *arena, unsigned width, unsigned index)
{
    return wide_shl(arena, wide_of(arena, width, 1), index);
}

Wide wide_low_mask(Arena *arena, unsigned width, unsigned count)
{
    if (width <= 64)
        return small(width, word_mask(count));
    uint64_t *words = new_words(arena, width);
    for (unsigned i = 0; i < wide_word_count(width) && 64 * i < count; i++)
        words[i] = word_mask(count - 64 * i);
    return large(width, words);
}

Wide wide_high_mask(Arena *arena, unsigned width, unsigned count)
{
    return wide_not(arena, wide_low_mask(arena, width, count < width ? width - count : 0));
}

Wide wide_random(Arena *arena, unsigned width, Random *random)
{
    if (width <= 64)
        return small(width, random_next(random));
    uint64_t *words = new_words(arena, width);
    for (unsigned i = 0; i < wide_word_count(width); i++)
        words[i] = random_next(random);
    return large(width, words);
}

Wide wide_copy(Arena *arena, Wide a)
{
    return a.width <= 64 ? a : wide_of_words(arena, a.width, a.words, wide_word_count(a.width));
}

uint64_t wide_clamp(Wide a, uint64_t limit)
{
    const bool huge = a.width > 64 && wide_active_bits(a) > 64;
    return huge || wide_word(a, 0) > limit ? limit : wide_word(a, 0);
}

int64_t wide_to_signed(Wide a)
{
    const bool extend = a.width < 64 && wide_is_negative(a);
    return (int64_t)(wide_word(a, 0) | (extend ? ~word_mask(a.width) : 0));
}

uint64_t wide_hash(Wide a)
{
    uint64_t hash = a.width;
    for (unsigned i = 0; i < wide_word_count(a.width); i++)
        hash = hash_mix(hash_mix(hash, 0), wide_word(a, i));
    return hash;
}

unsigned wide_popcount(Wide a)
{
    unsigned count = 0;
    for (unsigned i = 0; i < wide_word_count(a.width); i++)
        count += (unsigned)__builtin_popcountll(wide_word(a, i));
    return count;
}

/* How many bits at the top are 0 once flipped by `flip`. */
static unsigned leading(Wide a, uint64_t flip)
{
    uint64_t mask = top_mask(a.width);
    for (unsigned i = wide_word_count(a.width); i-- > 0; mask = UINT64_MAX) {
        const uint64_t word = (wide_word(a, i) ^ flip) & mask;
        if (word)
            return a.width - (64 * i + 64 - (unsigned)__builtin_clzll(word));
    }
    return a.width;
}

static unsigned trailing(Wide a, uint64_t flip)
{
    for (unsigned i = 0; i < wide_word_count(a.width); i++) {
        const uint64_t word = wide_word(a, i) ^ flip;
        if (word)
            return 64 * i + (unsigned)__builtin_ctzll(word);
    }
    return a.width;
}

unsigned wide_leading_zeros(Wide a)
{
    return leading(a, 0);
}

unsigned wide_trailing_zeros(Wide a)
{
    return trailing(a, 0);
}

unsigned wide_trailing_ones(Wide a)
{
    return trailing(a, UINT64_MAX);
}

unsigned wide_sign_bits(Wide a)
{
    return leading(a, wide_is_negative(a) ? UINT64_MAX : 0);
}

unsigned wide_active_bits(Wide a)
{
    return a.width - wide_leading_zeros(a);
}

bool wide_is_zero(Wide a)
{
    return a.width <= 64 ? a.word == 0 : wide_active_bits(a) == 0;
}

bool wide_is_one(Wide a)
{
    return wide_active_bits(a) == 1;
}

bool wide_is_all_ones(Wide a)
{
    return wide_trailing_ones(a) == a.width;
}

bool wide_is_smin(Wide a)
{
    return wide_trailing_zeros(a) == a.width - 1;
}

bool wide_is_smax(Wide a)
{
    return wide_trailing_ones(a) == a.width - 1;
}

bool wide_is_pow2(Wide a)
{
    return wide_popcount(a) == 1;
}

bool wide_is_low_mask(Wide a)
{
    return !wide_is_zero(a) && wide_trailing_ones(a) == wide_active_bits(a);
}

static int compare(Wide a, Wide b)
{
    assert(a.width == b.width);
    if (a.width <= 64)
        return (a.word > b.word) - (a.word < b.word);
    return mpn_cmp(a.words, b.words, wide_word_count(a.width));
}

bool wide_equal(Wide a, Wide b)
{
    return a.width == b.width && compare(a, b) == 0;
}

bool wide_ult(Wide a, Wide b)
{
    return compare(a, b) < 0;
}

bool wide_slt(Wide a, Wide b)
{
    return wide_is_negative(a) == wide_is_negative(b) ? wide_ult(a, b) : wide_is_negative(a);
}

static bool meets(Wide a, Wide b, uint64_t flip)
{
    assert(a.width == b.width);
    for (unsigned i = 0; i < wide_word_count(a.width); i++)
        if (wide_word(a, i) & (wide_word(b, i) ^ flip))
            return true;
    return false;
}

bool wide_intersects(Wide a, Wide b)
{
    return meets(a, b, 0);
}

Wide wide_not(Arena *arena, Wide a)
{
    return a.width <= 64 ? small(a.width, ~a.word) : large_wordwise(arena, mpn_nand_n, a, a);
}

Wide wide_neg(Arena *arena, Wide a)
{
    return wide_sub(arena, wide_zero(arena, a.width), a);
}

Wide wide_abs(Arena *arena, Wide a)
{
    return wide_is_negative(a) ? wide_neg(arena, a) : a;
}

Wide wide_and(Arena *arena, Wide a, Wide b)
{
    return a.width <= 64 ? small(a.width, a.word & b.word) : large_wordwise(arena, mpn_and_n, a, b);
}

Wide wide_or(Arena *arena, Wide a, Wide b)
{
    return a.width <= 64 ? small(a.width, a.word | b.word) : large_wordwise(arena, mpn_ior_n, a, b);
}

Wide wide_xor(Arena *arena, Wide a, Wide b)
{
    return a.width <= 64 ? small(a.width, a.word ^ b.word) : large_wordwise(arena, mpn_xor_n, a, b);
}

Wide wide_add(Arena *arena, Wide a, Wide b)
{
    return a.width <= 64 ? small(a.width, a.word + b.word) : large_binary(arena, mpz_add, a, b);
}

Wide wide_add_small(Arena *arena, Wide a, int64_t b)
{
    return wide_add(arena, a, wide_of_signed(arena, a.width, b));
}

Wide wide_sub(Arena *arena, Wide a, Wide b)
{
    return a.width <= 64 ? small(a.width, a.word - b.word) : large_binary(arena, mpz_sub, a, b);
}

Wide wide_mul(Arena *arena, Wide a, Wide b)
{
    return a.width <= 64 ? small(a.width, a.word * b.word) : large_binary(arena, mpz_mul, a, b);
}

Wide wide_udiv(Arena *arena, Wide a, Wide b)
{
    if (wide_is_zero(b))
        return wide_all_ones(arena, a.width);
    return a.width <= 64 ? small(a.width, a.word / b.word) : large_binary(arena, mpz_tdiv_q, a, b);
}

Wide wide_urem(Arena *arena, Wide a, Wide b)
{
    if (wide_is_zero(b))
        return a;
    return a.width <= 64 ? small(a.width, a.word % b.word) : large_binary(arena, mpz_tdiv_r, a, b);
}

Wide wide_sdiv(Arena *arena, Wide a, Wide b)
{
    const Wide quotient = wide_udiv(arena, wide_abs(arena, a), wide_abs(arena, b));
    return wide_is_negative(a) != wide_is_negative(b) ? wide_neg(arena, quotient) : quotient;
}

Wide wide_srem(Arena *arena, Wide a, Wide b)
{
    const Wide remainder = wide_urem(arena, wide_abs(arena, a), wide_abs(arena, b));
    return wide_is_negative(a) ? wide_neg(arena, remainder) : remainder;
}

static Wide large_shift(Arena *arena, void (*op)(mpz_ptr, mpz_srcptr, mp_bitcnt_t), Wide a,
                        unsigned count)
{
    mpz_t x, result;
    mpz_init(result);
    op(result, view(x, a), count);
    return take(arena, a.width, result);
}

Wide wide_shl(Arena *arena, Wide a, unsigned count)
{
    if (count >= a.width)
        return wide_zero(arena, a.width);
    return a.width <= 64 ? small(a.width, a.word << count)
                         : large_shift(arena, mpz_mul_2exp, a, count);
}

Wide wide_lshr(Arena *arena, Wide a, unsigned count)
{
    if (count >= a.width)
        return wide_zero(arena, a.width);
    return a.width <= 64 ? small(a.width, a.word >> count)
                         : large_shift(arena, mpz_fdiv_q_2exp, a, count);
}

Wide wide_ashr(Arena *arena, Wide a, unsigned count)
{
    if (!wide_is_negative(a))
        return wide_lshr(arena, a, count);
    return wide_not(arena, wide_lshr(arena, wide_not(arena, a), count));
}

/* Reverses the order of the groups of `group` bits. */
static Wide reverse(Arena *arena, Wide a, unsigned group)
{
    uint64_t word = 0;
    uint64_t *words = a.width <= 64 ? &word : new_words(arena, a.width);
    const unsigned length = a.width - wide_leading_zeros(a);
    for (unsigned from = 0; from < length; from++) {
        const unsigned to = a.width - group - from / group * group + from % group;
        words[to / 64] |= (uint64_t)wide_bit(a, from) << to % 64;
    }
    return a.width <= 64 ? small(a.width, word) : large(a.width, words);
}

Wide wide_bswap(Arena *arena, Wide a)
{
    assert(a.width % 8 == 0);
    return reverse(arena, a, 8);
}

Wide wide_bitreverse(Arena *arena, Wide a)
{
    return reverse(arena, a, 1);
}

Wide wide_zext(Arena *arena, Wide a, unsigned width)
{
    return wide_of_words(arena, width, a.width <= 64 ? &a.word : a.words, wide_word_count(a.width));
}

Wide wide_sext(Arena *arena, Wide a, unsigned width)
{
    if (!wide_is_negative(a))
        return wide_zext(arena, a, width);
    return wide_not(arena, wide_zext(arena, wide_not(arena, a), width));
}

Wide wide_extract(Arena *arena, Wide a, unsigned low, unsigned width)
{
    return wide_zext(arena, wide_lshr(arena, a, low), width);
}

Wide wide_concat(Arena *arena, Wide high, Wide low)
{
    const unsigned width = high.width + low.width;
    const Wide top = wide_shl(arena, wide_zext(arena, high, width), low.width);
    return wide_or(arena, top, wide_zext(arena, low, width));
}

bool wide_add_overflows(Arena *arena, Wide a, Wide b, bool is_signed)
{
    const Wide sum = wide_add(arena, a, b);
    return is_signed ? wide_slt(sum, a) != wide_is_negative(b) : wide_ult(sum, a);
}

bool wide_sub_overflows(Arena *arena, Wide a, Wide b, bool is_signed)
{
    return is_signed ? wide_slt(a, wide_sub(arena, a, b)) != wide_is_negative(b) : wide_ult(a, b);
}

bool wide_mul_overflows(Arena *arena, Wide a, Wide b, bool is_signed)
{
    if (wide_is_zero(b))
        return false;
    if (is_signed && wide_is_all_ones(b))
        return wide_is_smin(a);
    const Wide product = wide_mul(arena, a, b);
    return !wide_equal((is_signed ? wide_sdiv : wide_udiv)(arena, product, b), a);
}

static int digit_value(char c)
{
    if (c >= '0' && c <= '9')
        return c - '0';
    const int letter = (c | 0x20) - 'a';
    return letter >= 0 && letter < 6 ? 10 + letter : INT_MAX;
}

bool wide_parse(Arena *arena, Str text, int base, unsigned width, Wide *result, bool *fits)
{
    enum { DIGITS_IN_A_WORD = 15 };
    const bool negative = text.len && text.ptr[0] == '-';
    const Str digits = {text.ptr + negative, text.len - negative};
    uint64_t word = 0;
    for (size_t i = 0; i < digits.len; i++) {
        if (digit_value(digits.ptr[i]) >= base)
            return false;
        word = word * (unsigned)base + (unsigned)digit_value(digits.ptr[i]);
    }
    if (digits.len == 0)
        return false;
    Wide magnitude = small(64, word);
    if (digits.len > DIGITS_IN_A_WORD) {
        mpz_t number;
        mpz_init_set_str(number, str_copy(arena, digits).ptr, base);
        magnitude = take(arena, (unsigned)mpz_sizeinbase(number, 2), number);
    }
    const unsigned bits = wide_active_bits(magnitude);
    if (fits)
        *fits = bits < width || (bits == width && (!negative || wide_is_pow2(magnitude)));
    *result = wide_zext(arena, magnitude, width);
    if (negative)
        *result = wide_neg(arena, *result);
    return true;
}

void wide_print(Buf *out, Wide a, bool is_signed)
{
    Arena scratch = {0};
    if (is_signed && wide_is_negative(a)) {
        buf_char(out, '-');
        a = wide_neg(&scratch, a);
    }
    if (a.width <= 64) {
        buf_uint(out, a.word);
    } else {
        mpz_t number;
        buf_text(out, mpz_get_str(arena_take(&scratch, a.width / 3 + 3), 10, view(number, a)));
    }
    arena_release(&scratch);
}

void wide_print_hex(Buf *out, Wide a)
{
    for (unsigned digit = (a.width + 3) / 4; digit-- > 0;)
        buf_char(out, "0123456789abcdef"[wide_word(a, digit / 16) >> digit % 16 * 4 & 15]);
}
