/* MPFR computes each result truncated to more bits than any format has, and says whether it dropped
 * something. `pack` then rounds once, which is right for subnormals too and leaves MPFR's global
 * exponent range alone. Of x86_fp80's odd encodings, a pseudo-denormal has the value that its bits
 * spell and the others are NaNs, as in LLVM. */
#include "support/ieee.h"

#include <mpfr.h>

__extension__ typedef unsigned __int128 Bits;

enum {
    PRECISION = 120,         /* at least two more than fp128's, and fits in Bits */
    SCALE_LIMIT = 1 << 17,   /* scaling by more takes any number out of any format's range */
    MAX_DIGITS = 40,         /* decimal digits that tell apart any two numbers of a format */
    PLAIN_INTEGER_BITS = 54, /* integers below this size are printed without an exponent */
};

#define NUMBER(name) MPFR_DECL_INIT(name, PRECISION)

typedef struct {
    bool negative;
    unsigned exponent; /* biased */
    Bits significand;  /* with its leading bit */
} Fields;

static Bits bit(unsigned index)
{
    return (Bits)1 << index;
}

static unsigned top_exponent(const IeeeInfo *info)
{
    return (1U << info->exponent_bits) - 1;
}

static unsigned stored_bits(const IeeeInfo *info)
{
    return info->width - 1 - info->exponent_bits;
}

/* The weight, as a power of two, of the last bit of a subnormal. */
static long least_scale(const IeeeInfo *info)
{
    return 2 - (long)(top_exponent(info) / 2) - (long)info->precision;
}

static Fields split(const IeeeInfo *info, Wide a)
{
    const Bits bits = (Bits)(a.width > 64 ? wide_word(a, 1) : 0) << 64 | wide_word(a, 0);
    const unsigned stored = stored_bits(info);
    Fields f = {wide_is_negative(a), (unsigned)(bits >> stored) & top_exponent(info),
                bits & (bit(stored) - 1)};
    if (f.exponent && stored < info->precision)
        f.significand |= bit(stored);
    return f;
}

static Wide join(Arena *arena, const IeeeInfo *info, Fields f)
{
    const unsigned stored = stored_bits(info);
    const Bits bits = (Bits)f.negative << (info->width - 1) | (Bits)f.exponent << stored |
                      (f.significand & (bit(stored) - 1));
    return wide_of_words(arena, info->width, (uint64_t[]){(uint64_t)bits, bits >> 64}, 2);
}

Wide ieee_nan(Arena *arena, IeeeFormat format)
{
    const IeeeInfo *info = ieee_info(format);
    return join(arena, info, (Fields){false, top_exponent(info), 3 * bit(info->precision - 2)});
}

Wide ieee_infinity(Arena *arena, IeeeFormat format, bool negative)
{
    const IeeeInfo *info = ieee_info(format);
    return join(arena, info, (Fields){negative, top_exponent(info), bit(info->precision - 1)});
}

unsigned ieee_class(IeeeFormat format, Wide a)
{
    const IeeeInfo *info = ieee_info(format);
    const Fields f = split(info, a);
    const Bits leading = bit(info->precision - 1);
    if (f.exponent == top_exponent(info) && f.significand == leading)
        return f.negative ? CLASS_NEG_INF : CLASS_POS_INF;
    if (f.exponent == top_exponent(info) || (f.exponent && f.significand < leading))
        return f.significand & leading / 2 ? CLASS_QNAN : CLASS_SNAN;
    if (f.significand >= leading)
        return f.negative ? CLASS_NEG_NORMAL : CLASS_POS_NORMAL;
    if (f.significand)
        return f.negative ? CLASS_NEG_SUBNORMAL : CLASS_POS_SUBNORMAL;
    return f.negative ? CLASS_NEG_ZERO : CLASS_POS_ZERO;
}

static mpfr_ptr unpack(mpfr_ptr number, IeeeFormat format, Wide a)
{
    const IeeeInfo *info = ieee_info(format);
    const Fields f = split(info, a);
    const unsigned kind = ieee_class(format, a);
    if (kind & CLASS_NAN) {
        mpfr_set_nan(number);
    } else if (kind & CLASS_INF) {
        mpfr_set_inf(number, 1);
    } else {
        mpfr_set_ui_2exp(number, (uint64_t)(f.significand >> 64), 64, MPFR_RNDZ);
        mpfr_add_ui(number, number, (uint64_t)f.significand, MPFR_RNDZ);
        mpfr_mul_2si(number, number, least_scale(info) + (f.exponent ? f.exponent - 1 : 0),
                     MPFR_RNDZ);
    }
    mpfr_setsign(number, number, f.negative, MPFR_RNDZ);
    return number;
}

/* The magnitude of a finite number in units of 2^scale, rounded to even. Spoils the number. */
static Bits round_to_units(mpfr_ptr number, long scale, bool truncated, bool *exact)
{
    NUMBER(part);
    mpfr_abs(number, number, MPFR_RNDZ);
    mpfr_mul_2si(number, number, -scale - 64, MPFR_RNDZ);
    const uint64_t high = mpfr_get_ui(number, MPFR_RNDZ);
    mpfr_frac(part, number, MPFR_RNDZ);
    mpfr_mul_2si(number, part, 64, MPFR_RNDZ);
    const Bits units = (Bits)high << 64 | mpfr_get_ui(number, MPFR_RNDZ);
    mpfr_frac(part, number, MPFR_RNDZ);
    *exact = !truncated && mpfr_zero_p(part);
    const int to_half = mpfr_cmp_ui_2exp(part, 1, -1);
    return units + (to_half > 0 || (to_half == 0 && (truncated || (units & 1))));
}

/* `ternary` is what the MPFR call that made the number returned. */
static Wide pack(Arena *arena, IeeeFormat format, mpfr_ptr number, int ternary, bool *exact)
{
    const IeeeInfo *info = ieee_info(format);
    bool ignored;
    exact = exact ? exact : &ignored;
    *exact = ternary == 0;
    if (mpfr_nan_p(number))
        return ieee_nan(arena, format);
    Fields f = {.negative = mpfr_signbit(number)};
    if (mpfr_inf_p(number))
        return ieee_infinity(arena, format, f.negative);
    if (mpfr_zero_p(number))
        return join(arena, info, f);

    long steps = mpfr_get_exp(number) - (long)info->precision - least_scale(info);
    steps = steps < 0 ? 0 : steps;
    f.significand = round_to_units(number, least_scale(info) + steps, ternary != 0, exact);
    if (f.significand == bit(info->precision)) {
        f.significand /= 2;
        steps++;
    }
    if (steps + 1 >= top_exponent(info)) {
        *exact = false;
        return ieee_infinity(arena, format, f.negative);
    }
    f.exponent = f.significand >= bit(info->precision - 1) ? steps + 1 : 0;
    return join(arena, info, f);
}

IeeeOrder ieee_compare(IeeeFormat format, Wide a, Wide b)
{
    NUMBER(x);
    NUMBER(y);
    if (mpfr_unordered_p(unpack(x, format, a), unpack(y, format, b)))
        return ORDER_NONE;
    const int order = mpfr_cmp(x, y);
    return order < 0 ? ORDER_LESS : order > 0 ? ORDER_GREATER : ORDER_EQUAL;
}

Wide ieee_binary(Arena *arena, IeeeFormat format, IeeeBinary op, Wide a, Wide b)
{
    static int (*const functions[])(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t) = {
        [IEEE_ADD] = mpfr_add, [IEEE_SUB] = mpfr_sub,   [IEEE_MUL] = mpfr_mul,
        [IEEE_DIV] = mpfr_div, [IEEE_FMOD] = mpfr_fmod,
    };
    NUMBER(x);
    NUMBER(y);
    const int ternary = functions[op](x, unpack(x, format, a), unpack(y, format, b), MPFR_RNDZ);
    return pack(arena, format, x, ternary, NULL);
}

Wide ieee_fma(Arena *arena, IeeeFormat format, Wide a, Wide b, Wide c)
{
    NUMBER(x);
    NUMBER(y);
    NUMBER(z);
    const int ternary =
        mpfr_fma(x, unpack(x, format, a), unpack(y, format, b), unpack(z, format, c), MPFR_RNDZ);
    return pack(arena, format, x, ternary, NULL);
}

Wide ieee_sqrt(Arena *arena, IeeeFormat format, Wide a)
{
    NUMBER(x);
    const int ternary = mpfr_sqrt(x, unpack(x, format, a), MPFR_RNDZ);
    return pack(arena, format, x, ternary, NULL);
}

Wide ieee_ldexp(Arena *arena, IeeeFormat format, Wide a, Wide exponent)
{
    NUMBER(x);
    const long size = (long)wide_clamp(wide_abs(arena, exponent), SCALE_LIMIT);
    mpfr_mul_2si(x, unpack(x, format, a), wide_is_negative(exponent) ? -size : size, MPFR_RNDZ);
    return pack(arena, format, x, 0, NULL);
}

Wide ieee_round_integral(Arena *arena, IeeeFormat format, IeeeRounding mode, Wide a)
{
    static int (*const functions[])(mpfr_ptr, mpfr_srcptr) = {
        [ROUND_EVEN] = mpfr_roundeven, [ROUND_AWAY] = mpfr_round,    [ROUND_UP] = mpfr_ceil,
        [ROUND_DOWN] = mpfr_floor,     [ROUND_TO_ZERO] = mpfr_trunc,
    };
    NUMBER(x);
    functions[mode](x, unpack(x, format, a));
    return pack(arena, format, x, 0, NULL);
}

Wide ieee_convert(Arena *arena, IeeeFormat from, IeeeFormat to, Wide a, bool *exact)
{
    NUMBER(x);
    return pack(arena, to, unpack(x, from, a), 0, exact);
}

Wide ieee_from_int(Arena *arena, IeeeFormat format, Wide a, bool is_signed, bool *exact)
{
    const bool negative = is_signed && wide_is_negative(a);
    const Wide size = negative ? wide_neg(arena, a) : a;
    const mp_size_t count = wide_word_count(size.width);
    mpz_t view;
    mpz_roinit_n(view, size.width <= 64 ? &size.word : size.words, negative ? -count : count);
    NUMBER(x);
    const int ternary = mpfr_set_z(x, view, MPFR_RNDZ);
    return pack(arena, format, x, ternary, exact);
}

bool ieee_to_int(Arena *arena, IeeeFormat format, Wide a, unsigned width, bool is_signed,
                 Wide *result)
{
    NUMBER(x);
    mpfr_trunc(x, unpack(x, format, a));
    if (mpfr_nan_p(x)) {
        *result = wide_zero(arena, width);
        return false;
    }
    if (mpfr_cmp_si_2exp(x, is_signed ? -1 : 0, width - 1) < 0) {
        *result = is_signed ? wide_smin(arena, width) : wide_zero(arena, width);
        return false;
    }
    if (mpfr_cmp_si_2exp(x, 1, width - is_signed) >= 0) {
        *result = is_signed ? wide_smax(arena, width) : wide_all_ones(arena, width);
        return false;
    }
    mpz_t whole;
    mpz_init(whole);
    mpfr_get_z(whole, x, MPFR_RNDZ);
    const Wide size = wide_of_words(arena, width, mpz_limbs_read(whole), mpz_size(whole));
    mpz_clear(whole);
    *result = mpfr_signbit(x) ? wide_neg(arena, size) : size;
    return true;
}

bool ieee_parse(Arena *arena, IeeeFormat format, Str text, Wide *result)
{
    const char *start = str_copy(arena, text).ptr;
    const bool is_hex = strstr(start, "0x") && strpbrk(start, "pP");
    /* MPFR would also take blanks, "inf", "nan" and exponents after '@'. */
    if (text.len == 0 ||
        strspn(start, is_hex ? "0123456789+-.abcdefABCDEFxpP" : "0123456789+-.eE") != text.len)
        return false;
    NUMBER(x);
    char *end;
    const int ternary = mpfr_strtofr(x, start, &end, is_hex ? 16 : 10, MPFR_RNDZ);
    *result = pack(arena, format, x, ternary, NULL);
    return end == start + text.len;
}

void ieee_print(Buf *out, IeeeFormat format, Wide a)
{
    NUMBER(x);
    char text[2 * MAX_DIGITS];
    if (!mpfr_number_p(unpack(x, format, a))) {
        buf_text(out, mpfr_nan_p(x) ? "nan" : mpfr_signbit(x) ? "-inf" : "inf");
        return;
    }
    if (mpfr_zero_p(x) || (mpfr_integer_p(x) && mpfr_get_exp(x) < PLAIN_INTEGER_BITS)) {
        mpfr_snprintf(text, sizeof text, "%.1Rf", x);
    } else {
        Arena scratch = {0};
        for (int digits = 1; digits <= MAX_DIGITS; digits++) {
            mpfr_snprintf(text, sizeof text, "%.*Rg", digits, x);
            Wide read;
            if (ieee_parse(&scratch, format, str_of(text), &read) &&
                ieee_compare(format, read, a) == ORDER_EQUAL)
                break;
        }
        arena_release(&scratch);
    }
    buf_text(out, text);
}
