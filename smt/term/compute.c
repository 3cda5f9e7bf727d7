/* The meaning of each operation, on constants. Everything else in this layer is tested against it.
 */
#include <assert.h>

#include "smt/term/store.h"

static Wide truth(bool value)
{
    return (Wide){.width = 1, .word = value};
}

static unsigned amount(Wide a)
{
    return (unsigned)wide_clamp(a, a.width);
}

static Wide to_int(Arena *arena, const struct TermNode *shape, Wide a)
{
    Wide result;
    ieee_to_int(arena, shape->format, a, shape->width, shape->mode, &result);
    return result;
}

Wide term_compute(Arena *arena, const struct TermNode *shape, const Wide *args)
{
    if (shape->op == TERM_CONST)
        return shape->value;
    const Wide a = args[0], b = args[shape->count > 1];
    const IeeeFormat format = shape->format;
    switch (shape->op) {
    case TERM_CONST:
    case TERM_VAR:
    case TERM_APPLY: break;
    case TERM_NOT: return wide_not(arena, a);
    case TERM_POPCOUNT: return wide_of(arena, a.width, wide_popcount(a));
    case TERM_CLZ: return wide_of(arena, a.width, wide_leading_zeros(a));
    case TERM_CTZ: return wide_of(arena, a.width, wide_trailing_zeros(a));
    case TERM_AND: return wide_and(arena, a, b);
    case TERM_OR: return wide_or(arena, a, b);
    case TERM_XOR: return wide_xor(arena, a, b);
    case TERM_ADD: return wide_add(arena, a, b);
    case TERM_SUB: return wide_sub(arena, a, b);
    case TERM_MUL: return wide_mul(arena, a, b);
    case TERM_UDIV: return wide_udiv(arena, a, b);
    case TERM_UREM: return wide_urem(arena, a, b);
    case TERM_SDIV: return wide_sdiv(arena, a, b);
    case TERM_SREM: return wide_srem(arena, a, b);
    case TERM_SHL: return wide_shl(arena, a, amount(b));
    case TERM_LSHR: return wide_lshr(arena, a, amount(b));
    case TERM_ASHR: return wide_ashr(arena, a, amount(b));
    case TERM_EQ: return truth(wide_equal(a, b));
    case TERM_ULT: return truth(wide_ult(a, b));
    case TERM_SLT: return truth(wide_slt(a, b));
    case TERM_UADD_OVERFLOW: return truth(wide_add_overflows(arena, a, b, false));
    case TERM_SADD_OVERFLOW: return truth(wide_add_overflows(arena, a, b, true));
    case TERM_SSUB_OVERFLOW: return truth(wide_sub_overflows(arena, a, b, true));
    case TERM_UMUL_OVERFLOW: return truth(wide_mul_overflows(arena, a, b, false));
    case TERM_SMUL_OVERFLOW: return truth(wide_mul_overflows(arena, a, b, true));
    case TERM_ITE: return a.word ? b : args[2];
    case TERM_EXTRACT: return wide_extract(arena, a, shape->low, shape->width);
    case TERM_CONCAT: return wide_concat(arena, a, b);
    case TERM_SEXT: return wide_sext(arena, a, shape->width);
    case TERM_FADD: return ieee_binary(arena, format, IEEE_ADD, a, b);
    case TERM_FMUL: return ieee_binary(arena, format, IEEE_MUL, a, b);
    case TERM_FDIV: return ieee_binary(arena, format, IEEE_DIV, a, b);
    case TERM_FMOD: return ieee_binary(arena, format, IEEE_FMOD, a, b);
    case TERM_FMA: return ieee_fma(arena, format, a, b, args[2]);
    case TERM_FSQRT: return ieee_sqrt(arena, format, a);
    case TERM_FLDEXP: return ieee_ldexp(arena, format, a, b);
    case TERM_FROUND: return ieee_round_integral(arena, format, shape->mode, a);
    case TERM_FCONVERT: return ieee_convert(arena, shape->mode, format, a, NULL);
    case TERM_FROM_INT: return ieee_from_int(arena, format, a, shape->mode, NULL);
    case TERM_TO_INT: return to_int(arena, shape, a);
    }
    assert(!"only a model gives this a value");
    return a;
}
