/* The loops of the batched interpreter. They are written without branches so that the compiler
 * turns them into vector code, and they work on words so as to share nothing with support/wide.c.
 */
#include "interp/kernel.h"

#include <stdlib.h>

#ifdef __x86_64__
#define VECTORIZED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORIZED
#endif

/* The columns of one kernel, as parameters so that `restrict` is believed. */
#define COLUMNS                                                               \
    const Kernel *kernel, Column *restrict out, const Column *restrict first, \
        const Column *restrict second

/* Sets each result from operands `a` and `b`; `poison` may also use the result `r`. */
#define EACH(value, poisons)                                                        \
    for (unsigned i = 0; i < BATCH_SIZE; i++) {                                     \
        const uint64_t a = first->bits[i], b = second->bits[i], r = mask & (value); \
        (void)a, (void)b;                                                           \
        out->bits[i] = r;                                                           \
        out->poison[i] = first->poison[i] | second->poison[i] | (poisons);          \
    }

static inline int64_t as_signed(uint64_t a, uint64_t sign)
{
    return (int64_t)((a ^ sign) - sign);
}

static inline uint64_t shift_right_signed(uint64_t a, uint64_t count, uint64_t sign)
{
    return ((a ^ sign) >> count) - (sign >> count);
}

static inline uint64_t add_wraps_signed(uint64_t a, uint64_t b, uint64_t sign)
{
    return (~(a ^ b) & (a ^ (a + b)) & sign) != 0;
}

static inline uint64_t sub_wraps_signed(uint64_t a, uint64_t b, uint64_t sign)
{
    return ((a ^ b) & (a ^ (a - b)) & sign) != 0;
}

static inline uint64_t mul_wraps(uint64_t a, uint64_t b, uint64_t mask)
{
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) | (product > mask);
}

static inline uint64_t mul_wraps_signed(uint64_t a, uint64_t b, uint64_t sign)
{
    int64_t product;
    return __builtin_mul_overflow(as_signed(a, sign), as_signed(b, sign), &product) |
           (as_signed((uint64_t)product & (2 * sign - 1), sign) != product);
}

/* The limit on the side of a's sign. */
static inline uint64_t limit_of(uint64_t a, uint64_t sign)
{
    return sign - ((a & sign) == 0);
}

VECTORIZED static void run_arithmetic(COLUMNS)
{
    const uint64_t mask = word_mask(kernel->width), sign = mask / 2 + 1;
    const uint64_t nuw = !!(kernel->flags & FLAG_NUW), nsw = !!(kernel->flags & FLAG_NSW);
    const uint64_t overlap = kernel->flags & FLAG_DISJOINT ? mask : 0;
    switch (kernel->op) {
    case OP_ADD: EACH(a + b, (nuw & (r < a)) | (nsw & add_wraps_signed(a, b, sign))) break;
    case OP_SUB: EACH(a - b, (nuw & (a < b)) | (nsw & sub_wraps_signed(a, b, sign))) break;
    case OP_MUL:
        if (kernel->flags)
            EACH(a * b, (nuw & mul_wraps(a, b, mask)) | (nsw & mul_wraps_signed(a, b, sign)))
        else
            EACH(a * b, 0)
        break;
    case OP_AND: EACH(a & b, 0) break;
    case OP_OR: EACH(a | b, (a & b & overlap) != 0) break;
    case OP_XOR: EACH(a ^ b, 0) break;
    case OP_UMIN: EACH(a < b ? a : b, 0) break;
    case OP_UMAX: EACH(a < b ? b : a, 0) break;
    case OP_SMIN: EACH((a ^ sign) < (b ^ sign) ? a : b, 0) break;
    case OP_SMAX: EACH((a ^ sign) < (b ^ sign) ? b : a, 0) break;
    case OP_UADD_SAT: EACH(((a + b) & mask) < a ? mask : a + b, 0) break;
    case OP_USUB_SAT: EACH(a < b ? 0 : a - b, 0) break;
    case OP_SADD_SAT: EACH(add_wraps_signed(a, b, sign) ? limit_of(a, sign) : a + b, 0) break;
    case OP_SSUB_SAT: EACH(sub_wraps_signed(a, b, sign) ? limit_of(a, sign) : a - b, 0) break;
    default: abort();
    }
}

VECTORIZED static void run_test(COLUMNS)
{
    const uint64_t ones = word_mask(kernel->width), sign = ones / 2 + 1;
    const uint64_t mask = word_mask(kernel->result_width);
    const uint64_t flip = kernel->op == OP_SCMP || pred_is_signed(kernel->pred) ? sign : 0;
    const uint64_t same = kernel->flags & FLAG_SAMESIGN ? sign : 0;
    const uint64_t if_less = !!(kernel->pred & ORDER_LESS),
                   if_equal = !!(kernel->pred & ORDER_EQUAL);
    const uint64_t if_greater = !!(kernel->pred & ORDER_GREATER);
    switch (kernel->op) {
    case OP_ICMP:
        EACH(a == b                    ? if_equal
             : (a ^ flip) < (b ^ flip) ? if_less
                                       : if_greater,
             ((a ^ b) & same) != 0)
        break;
    case OP_UCMP:
    case OP_SCMP: EACH((a ^ flip) < (b ^ flip) ? mask : a != b, 0) break;
    case OP_UADDO: EACH(((a + b) & ones) < a, 0) break;
    case OP_USUBO: EACH(a < b, 0) break;
    case OP_UMULO: EACH(mul_wraps(a, b, ones), 0) break;
    case OP_SADDO: EACH(add_wraps_signed(a, b, sign), 0) break;
    case OP_SSUBO: EACH(sub_wraps_signed(a, b, sign), 0) break;
    case OP_SMULO: EACH(mul_wraps_signed(a, b, sign), 0) break;
    default: abort();
    }
}

static inline uint64_t loses_ones(uint64_t a, uint64_t count, uint64_t mask)
{
    return ((a << count) & mask) >> count != a;
}

static inline uint64_t loses_sign(uint64_t a, uint64_t count, uint64_t mask)
{
    return (shift_right_signed((a << count) & mask, count, mask / 2 + 1) & mask) != a;
}

VECTORIZED static void run_shift(COLUMNS)
{
    const uint64_t width = kernel->width, mask = word_mask(kernel->width), sign = mask / 2 + 1;
    const uint64_t nuw = !!(kernel->flags & FLAG_NUW), nsw = !!(kernel->flags & FLAG_NSW);
    const uint64_t exact = !!(kernel->flags & FLAG_EXACT);
    switch (kernel->op) {
    case OP_SHL:
        EACH(a << b % 64, (b >= width) | (nuw & loses_ones(a, b % 64, mask)) |
                              (nsw & loses_sign(a, b % 64, mask)))
        break;
    case OP_LSHR: EACH(a >> b % 64, (b >= width) | (exact & (r << b % 64 != a))) break;
    case OP_ASHR:
        EACH(shift_right_signed(a, b % 64, sign),
             (b >= width) | (exact & (((r << b % 64) & mask) != a)))
        break;
    case OP_USHL_SAT: EACH(loses_ones(a, b % 64, mask) ? mask : a << b % 64, b >= width) break;
    case OP_SSHL_SAT:
        EACH(loses_sign(a, b % 64, mask) ? limit_of(a, sign) : a << b % 64, b >= width) break;
    default: abort();
    }
}

static uint64_t reverse_bits(uint64_t a)
{
    a = (a & 0x5555555555555555U) << 1 | (a >> 1 & 0x5555555555555555U);
    a = (a & 0x3333333333333333U) << 2 | (a >> 2 & 0x3333333333333333U);
    return __builtin_bswap64((a & 0x0f0f0f0f0f0f0f0fU) << 4 | (a >> 4 & 0x0f0f0f0f0f0f0f0fU));
}

VECTORIZED static void run_unary(COLUMNS)
{
    const uint64_t width = kernel->width, ones = word_mask(kernel->width), sign = ones / 2 + 1;
    const uint64_t mask = word_mask(kernel->result_width), top = mask / 2 + 1;
    const uint64_t flagged = kernel->flags != 0;
    const uint64_t nuw = !!(kernel->flags & FLAG_NUW), nsw = !!(kernel->flags & FLAG_NSW);
    switch (kernel->op) {
    case OP_TRUNC:
        EACH(a, (nuw & (r != a)) | (nsw & (as_signed(r, top) != as_signed(a, sign)))) break;
    case OP_ZEXT: EACH(a, flagged & (a >= sign)) break;
    case OP_SEXT: EACH((uint64_t)as_signed(a, sign), 0) break;
    case OP_ABS: EACH(a & sign ? -a : a, flagged & (a == sign)) break;
    case OP_CTLZ: EACH(a ? __builtin_clzll(a) - (64 - width) : width, flagged & (a == 0)) break;
    case OP_CTTZ: EACH(a ? (uint64_t)__builtin_ctzll(a) : width, flagged & (a == 0)) break;
    case OP_CTPOP: EACH((uint64_t)__builtin_popcountll(a), 0) break;
    case OP_BSWAP: EACH(__builtin_bswap64(a) >> (64 - width), 0) break;
    case OP_BITREVERSE: EACH(reverse_bits(a) >> (64 - width), 0) break;
    default: abort();
    }
}

static void run_division(COLUMNS, BatchStatus *restrict status)
{
    const uint64_t mask = word_mask(kernel->width), sign = mask / 2 + 1;
    const bool is_signed = kernel->op == OP_SDIV || kernel->op == OP_SREM;
    const bool wants_quotient = kernel->op == OP_UDIV || kernel->op == OP_SDIV;
    for (unsigned i = 0; i < BATCH_SIZE; i++) {
        const uint64_t a = first->bits[i], given = second->bits[i];
        const bool ub = second->poison[i] || !given ||
                        (is_signed && given == mask && (a == sign || first->poison[i]));
        const uint64_t b = ub ? 1 : given;
        const uint64_t quotient =
            is_signed ? (uint64_t)(as_signed(a, sign) / as_signed(b, sign)) : a / b;
        const uint64_t remainder = (a - quotient * b) & mask;
        out->bits[i] = wants_quotient ? quotient & mask : remainder;
        out->poison[i] = first->poison[i] | (kernel->flags && remainder);
        status->ub[i] |= ub;
    }
}

static void run_funnel(COLUMNS, const Column *restrict third)
{
    const unsigned width = kernel->width;
    for (unsigned i = 0; i < BATCH_SIZE; i++) {
        const uint64_t a = first->bits[i], b = second->bits[i], amount = third->bits[i] % width;
        const uint64_t left = kernel->op == OP_FSHL ? amount : width - amount;
        out->bits[i] = left == 0       ? a
                       : left == width ? b
                                       : (a << left | b >> (width - left)) & word_mask(width);
        out->poison[i] = first->poison[i] | second->poison[i] | third->poison[i];
    }
}

VECTORIZED static void run_select(Column *restrict out, const Column *restrict condition,
                                  const Column *restrict a, const Column *restrict b)
{
    for (unsigned i = 0; i < BATCH_SIZE; i++) {
        const uint64_t takes_a = -condition->bits[i];
        out->bits[i] = (a->bits[i] & takes_a) | (b->bits[i] & ~takes_a);
        out->poison[i] =
            condition->poison[i] | (a->poison[i] & takes_a) | (b->poison[i] & ~takes_a);
    }
}

static void run_freeze(Column *restrict out, const Column *restrict a, BatchStatus *restrict status)
{
    for (unsigned i = 0; i < BATCH_SIZE; i++) {
        out->bits[i] = a->bits[i] & (a->poison[i] - 1);
        status->chose[i] |= a->poison[i];
    }
}

static void run_assume(const Column *restrict a, BatchStatus *restrict status)
{
    for (unsigned i = 0; i < BATCH_SIZE; i++)
        status->ub[i] |= a->poison[i] | (a->bits[i] ^ 1);
}

void kernel_run(const Kernel *kernel, BatchStatus *status)
{
    const Op op = kernel->op;
    const OpForm form = op_info(op)->form;
    Column *out = kernel->result;
    const Column *a = kernel->args[0], *b = kernel->args[1];
    if (op == OP_ASSUME)
        run_assume(a, status);
    else if (op == OP_FREEZE)
        run_freeze(out, a, status);
    else if (op == OP_SELECT)
        run_select(out, a, b, kernel->args[2]);
    else if (op_has(op, TRAIT_DIVIDES))
        run_division(kernel, out, a, b, status);
    else if (op_has(op, TRAIT_SHIFTS))
        run_shift(kernel, out, a, b);
    else if (form == FORM_INT3)
        run_funnel(kernel, out, a, b, kernel->args[2]);
    else if (form == FORM_INT2)
        run_arithmetic(kernel, out, a, b);
    else if (form_arity(form) == 2)
        run_test(kernel, out, a, b);
    else
        run_unary(kernel, out, a, a);
}
