#include "tests/smt/floats.h"

#include "smt/term/float.h"

static const IeeeFormat formats[] = {IEEE_HALF, IEEE_BFLOAT, IEEE_FLOAT, IEEE_DOUBLE, IEEE_QUAD};

IeeeFormat any_format(Random *random)
{
    return formats[random_below(random, random_one_in(random, 4) ? COUNT_OF(formats) : 2)];
}

Wide any_float(Arena *arena, Random *random, IeeeFormat format)
{
    const IeeeInfo *info = ieee_info(format);
    const unsigned top = (1U << info->exponent_bits) - 1;
    const unsigned near[] = {0, top / 2, top / 2 + random_below(random, info->precision + 2),
                             random_below(random, top)};
    const unsigned exponent = (near[random_below(random, 4)] + random_below(random, 3) - 1) & top;
    const Wide high = wide_of(arena, info->exponent_bits + 1,
                              exponent | random_below(random, 2) << info->exponent_bits);
    return wide_concat(arena, high, sample_integer(arena, random, info->precision - 1));
}

Term any_tree(Terms *ts, Random *random, IeeeFormat format, const Term *leaves, unsigned depth)
{
    const IeeeFormat other = formats[random_below(random, 4)];
    const unsigned kind = random_below(random, depth ? 15 : 3), mode = random_below(random, 5);
    if (kind == 0)
        return mode < 3 ? float_of_int(ts, format, (int)mode - 1)
                        : term_const(ts, any_float(terms_arena(ts), random, format));
    if (kind == 2 && mode < 3) {
        const Term low = term_extract(ts, leaves[mode % 2], 0, 1 + random_below(random, 13));
        const bool sign_extends = random_one_in(random, 2);
        if (random_one_in(random, 4))
            return term_float_from_int(ts, format, term_concat(ts, term_int(ts, 3, -1), low),
                                       sign_extends);
        return term_float_from_int(ts, format, (sign_extends ? term_sext : term_zext)(ts, low, 16),
                                   random_one_in(random, 2));
    }
    if (kind < 3)
        return term_float_convert(ts, IEEE_HALF, format, leaves[kind - 1]);
    if (kind < 6)
        return term_float_convert(ts, other, format,
                                  any_tree(ts, random, other, leaves, depth - 1));
    const Term a = any_tree(ts, random, format, leaves, depth - 1);
    const Term b = any_tree(ts, random, format, leaves, random_below(random, depth));
    switch (kind) {
    case 6:
        return mode < 2   ? float_negate(ts, a)
               : mode < 4 ? float_abs(ts, a)
                          : term_sqrt(ts, format, a);
    case 7: return term_round_integral(ts, format, mode, a);
    case 8:
        return term_ite(ts, term_float_compare(ts, format, random_below(random, 16), a, b), a, b);
    case 9: return term_ite(ts, term_float_is(ts, format, 3U << 2 * mode, a), b, a);
    case 10:
        return term_ite(
            ts, term_float_fits_int(ts, format, a, 7, mode % 2),
            term_float_from_int(ts, format, term_float_to_int(ts, format, a, 7, mode % 2), true),
            b);
    case 11: return term_fma(ts, format, a, b, any_tree(ts, random, format, leaves, 0));
    default: return term_float_binary(ts, format, mode, a, b);
    }
}
