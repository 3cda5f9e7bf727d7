/* One operation on a row of lanes. A file that includes this first defines the type `Lane`, which
 * must hold every operand and result, and the constant KERNEL_LANES. The loops are compiled twice,
 * with AVX2 and without.
 *
 * The processor computes floats and doubles. IEEE 754 fixes every result but which NaN it is, and
 * that is made the one of support/ieee.h. */
#ifndef SMT_TERM_KERNEL_H
#define SMT_TERM_KERNEL_H

#include <math.h>

#include "smt/term/store.h"

#define KERNEL static inline __attribute__((always_inline))
#define EACH(value) \
    _Pragma("GCC unroll 4") for (unsigned i = 0; i < KERNEL_LANES; i++) out[i] = (value)

typedef const Lane *restrict In;

enum { LANE_BITS = 8 * sizeof(Lane) };

/* `f` is the suffix of the type's functions in libm. */
#define NATIVE_FORMAT(T, Bits, f, NAN_BITS)                                                   \
    KERNEL T as_##T(uint64_t bits)                                                            \
    {                                                                                         \
        return (union {                                                                       \
                   Bits bits;                                                                 \
                   T number;                                                                  \
               }){(Bits)bits}                                                                 \
            .number;                                                                          \
    }                                                                                         \
    KERNEL Bits of_##T(T x)                                                                   \
    {                                                                                         \
        return x != x ? NAN_BITS                                                              \
                      : (union {                                                              \
                            T number;                                                         \
                            Bits bits;                                                        \
                        }){x}                                                                 \
                            .bits;                                                            \
    }                                                                                         \
    KERNEL void round_##T(IeeeRounding mode, Lane *restrict out, In a)                        \
    {                                                                                         \
        switch (mode) {                                                                       \
        case ROUND_EVEN: EACH(of_##T(rint##f(as_##T(a[i])))); break;                          \
        case ROUND_AWAY: EACH(of_##T(round##f(as_##T(a[i])))); break;                         \
        case ROUND_UP: EACH(of_##T(ceil##f(as_##T(a[i])))); break;                            \
        case ROUND_DOWN: EACH(of_##T(floor##f(as_##T(a[i])))); break;                         \
        case ROUND_TO_ZERO: EACH(of_##T(trunc##f(as_##T(a[i])))); break;                      \
        }                                                                                     \
    }                                                                                         \
    KERNEL void compute_##T(Term term, Lane *restrict out, In a, In b, In c)                  \
    {                                                                                         \
        const uint64_t sign = term->op == TERM_FROM_INT && term->mode                         \
                                  ? (uint64_t)1 << (term->args[0]->width - 1)                 \
                                  : 0;                                                        \
        switch (term->op) {                                                                   \
        case TERM_FADD: EACH(of_##T(as_##T(a[i]) + as_##T(b[i]))); break;                     \
        case TERM_FMUL: EACH(of_##T(as_##T(a[i]) * as_##T(b[i]))); break;                     \
        case TERM_FDIV: EACH(of_##T(as_##T(a[i]) / as_##T(b[i]))); break;                     \
        case TERM_FMOD: EACH(of_##T(fmod##f(as_##T(a[i]), as_##T(b[i])))); break;             \
        case TERM_FMA: EACH(of_##T(fma##f(as_##T(a[i]), as_##T(b[i]), as_##T(c[i])))); break; \
        case TERM_FSQRT: EACH(of_##T(sqrt##f(as_##T(a[i])))); break;                          \
        case TERM_FROUND: round_##T(term->mode, out, a); break;                               \
        case TERM_FROM_INT: EACH(of_##T((T)(int64_t)((a[i] ^ sign) - sign))); break;          \
        default: EACH(saturated(as_##T(a[i]), term->width, term->mode)); break;               \
        }                                                                                     \
    }

/* To an integer of at most 32 bits, whose bounds a double holds. */
KERNEL uint64_t saturated(double x, unsigned width, bool is_signed)
{
    const double most = (double)word_mask(width - is_signed), least = is_signed ? -most - 1 : 0;
    return (uint64_t)(int64_t)(x != x      ? 0
                               : x < least ? least
                               : x > most  ? most
                                           : x) &
           word_mask(width);
}

NATIVE_FORMAT(float, uint32_t, f, 0x7fc00000U)
NATIVE_FORMAT(double, uint64_t, , 0x7ff8000000000000U)

KERNEL void compute_native(Term term, Lane *restrict out, In a, In b, In c)
{
    const bool is_float = term->format == IEEE_FLOAT;
    if (term->op == TERM_FCONVERT && is_float)
        EACH(of_float((float)as_double(a[i])));
    else if (term->op == TERM_FCONVERT)
        EACH(of_double(as_float(a[i])));
    else if (is_float)
        compute_float(term, out, a, b, c);
    else
        compute_double(term, out, a, b, c);
}

KERNEL int64_t as_signed(uint64_t a, uint64_t sign)
{
    return (int64_t)((a ^ sign) - sign);
}

KERNEL uint64_t negate_if(uint64_t a, uint64_t condition, uint64_t mask)
{
    return condition ? -a & mask : a;
}

KERNEL uint64_t divide(TermOp op, uint64_t a, uint64_t b, uint64_t mask)
{
    const uint64_t sign = op == TERM_SDIV || op == TERM_SREM ? mask ^ mask >> 1 : 0;
    const uint64_t x = negate_if(a, a & sign, mask), y = negate_if(b, b & sign, mask);
    if (op == TERM_UDIV || op == TERM_SDIV)
        return negate_if(y ? x / y : mask, (a ^ b) & sign, mask);
    return negate_if(y ? x % y : x, a & sign, mask);
}

KERNEL bool unsigned_product_overflows(uint64_t a, uint64_t b, uint64_t mask)
{
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) || product > mask;
}

KERNEL bool signed_product_overflows(uint64_t a, uint64_t b, uint64_t sign, uint64_t mask)
{
    int64_t product;
    return __builtin_mul_overflow(as_signed(a, sign), as_signed(b, sign), &product) ||
           (uint64_t)product + sign > mask;
}

KERNEL uint64_t shift_in_sign(uint64_t a, uint64_t count, unsigned top, uint64_t mask)
{
    const uint64_t fill = -(a >> top) & mask;
    return ((a ^ fill) >> (count < top ? count : top)) ^ fill;
}

KERNEL void compute_row(Term term, Lane *restrict out, In a, In b, In c)
{
    const unsigned width = term->args[0]->width, top = width - 1;
    const unsigned low = term->op == TERM_EXTRACT ? term->low : term->width - width;
    const Lane mask = word_mask(width), sign = (Lane)1 << top;
    const Lane result_mask = word_mask(term->width);
    switch (term->op) {
    case TERM_NOT: EACH(a[i] ^ mask); break;
    case TERM_POPCOUNT: EACH(__builtin_popcountll(a[i])); break;
    case TERM_CLZ: EACH(a[i] ? __builtin_clzll(a[i]) - (64 - width) : width); break;
    case TERM_CTZ: EACH(a[i] ? (unsigned)__builtin_ctzll(a[i]) : width); break;
    case TERM_AND: EACH(a[i] & b[i]); break;
    case TERM_OR: EACH(a[i] | b[i]); break;
    case TERM_XOR: EACH(a[i] ^ b[i]); break;
    case TERM_ADD: EACH((a[i] + b[i]) & mask); break;
    case TERM_SUB: EACH((a[i] - b[i]) & mask); break;
    case TERM_MUL: EACH(a[i] * b[i] & mask); break;
    case TERM_UDIV: EACH(divide(TERM_UDIV, a[i], b[i], mask)); break;
    case TERM_UREM: EACH(divide(TERM_UREM, a[i], b[i], mask)); break;
    case TERM_SDIV: EACH(divide(TERM_SDIV, a[i], b[i], mask)); break;
    case TERM_SREM: EACH(divide(TERM_SREM, a[i], b[i], mask)); break;
    case TERM_SHL: EACH(a[i] << (b[i] % LANE_BITS) & mask & -(Lane)(b[i] < width)); break;
    case TERM_LSHR: EACH(a[i] >> (b[i] % LANE_BITS) & -(Lane)(b[i] < width)); break;
    case TERM_ASHR: EACH(shift_in_sign(a[i], b[i], top, mask)); break;
    case TERM_EQ: EACH(a[i] == b[i]); break;
    case TERM_ULT: EACH(a[i] < b[i]); break;
    case TERM_SLT: EACH((a[i] ^ sign) < (b[i] ^ sign)); break;
    case TERM_UADD_OVERFLOW: EACH((a[i] ^ mask) < b[i]); break;
    case TERM_SADD_OVERFLOW: EACH((~(a[i] ^ b[i]) & (a[i] ^ (a[i] + b[i]))) >> top & 1); break;
    case TERM_SSUB_OVERFLOW: EACH(((a[i] ^ b[i]) & (a[i] ^ (a[i] - b[i]))) >> top & 1); break;
    case TERM_UMUL_OVERFLOW: EACH(unsigned_product_overflows(a[i], b[i], mask)); break;
    case TERM_SMUL_OVERFLOW: EACH(signed_product_overflows(a[i], b[i], sign, mask)); break;
    case TERM_ITE: EACH((b[i] & -a[i]) | (c[i] & (a[i] - 1))); break;
    case TERM_EXTRACT: EACH(a[i] >> low & result_mask); break;
    case TERM_CONCAT: EACH(a[i] << low | b[i]); break;
    case TERM_SEXT: EACH(((a[i] ^ sign) - sign) & result_mask); break;
    default: compute_native(term, out, a, b, c); break;
    }
}

static void compute_portably(Term term, Lane *restrict out, In a, In b, In c)
{
    compute_row(term, out, a, b, c);
}

#ifdef __x86_64__
__attribute__((target("avx2,fma")))
#endif
static void
compute_with_avx2(Term term, Lane *restrict out, In a, In b, In c)
{
    compute_row(term, out, a, b, c);
}

#endif
