/* Binary operations on integers of up to 64 bits, for searches that try very many. */
#ifndef COMBINE_INTEGER_WORD_H
#define COMBINE_INTEGER_WORD_H

#include "ir/ops.h"
#include "support/wide.h"

static inline uint64_t word_sign(unsigned width)
{
    return (uint64_t)1 << ((width - 1) % 64);
}

static inline int64_t word_signed(uint64_t a, unsigned width)
{
    return (int64_t)((a ^ word_sign(width)) - word_sign(width));
}

static inline uint64_t word_saturated(__int128 number, unsigned width)
{
    const int64_t greatest = (int64_t)(word_sign(width) - 1);
    return number > greatest        ? (uint64_t)greatest
           : number < -greatest - 1 ? word_sign(width)
                                    : (uint64_t)number;
}

/* Without flags, and with bits above the width left for the caller to clear. Where the instruction
 * would be poison or UB the result is arbitrary. A unary operation ignores `b`. */
static inline uint64_t word_compute(Op op, unsigned width, uint64_t a, uint64_t b)
{
    const int64_t x = word_signed(a, width), y = word_signed(b, width);
    switch (op) {
    case OP_ADD: return a + b;
    case OP_SUB: return a - b;
    case OP_MUL: return a * b;
    case OP_AND: return a & b;
    case OP_OR: return a | b;
    case OP_XOR: return a ^ b;
    case OP_SHL: return a << b % 64;
    case OP_LSHR: return a >> b % 64;
    case OP_ASHR: return (uint64_t)(x >> b % 64);
    case OP_UDIV: return b ? a / b : 0;
    case OP_UREM: return b ? a % b : 0;
    case OP_SDIV: return y == -1 || !y ? -a : (uint64_t)(x / y);
    case OP_SREM: return y == -1 || !y ? 0 : (uint64_t)(x % y);
    case OP_UMIN: return a < b ? a : b;
    case OP_UMAX: return a < b ? b : a;
    case OP_SMIN: return x < y ? a : b;
    case OP_SMAX: return x < y ? b : a;
    case OP_UADD_SAT: return b > word_mask(width) - a ? UINT64_MAX : a + b;
    case OP_USUB_SAT: return a < b ? 0 : a - b;
    case OP_SADD_SAT: return word_saturated((__int128)x + y, width);
    case OP_SSUB_SAT: return word_saturated((__int128)x - y, width);
    case OP_ABS: return x < 0 ? -a : a;
    case OP_CTLZ: return a ? __builtin_clzll(a) - (64 - width) : width;
    case OP_CTTZ: return a ? (unsigned)__builtin_ctzll(a) : width;
    case OP_CTPOP: return (unsigned)__builtin_popcountll(a);
    case OP_SEXT: return (uint64_t)x;
    default: return a;
    }
}

#endif
