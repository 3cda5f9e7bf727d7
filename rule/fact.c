#include "rule/fact.h"

static const Fact facts[] = {
    {"known_zero", "vc", .kind = FACT_BITS},
    {"known_one", "vc", .kind = FACT_BITS, .variant = true},
    {"known_nonneg", "v", .kind = FACT_SIGN},
    {"known_negative", "v", .kind = FACT_SIGN, .variant = true},
    {"known_sign_clear", "v", .kind = FACT_SIGN},
    {"known_sign_set", "v", .kind = FACT_SIGN, .variant = true},
    {"known_sign_bits", "vc", .kind = FACT_SIGN_BITS},
    {"known_nonzero", "v", .kind = FACT_NONZERO},
    {"known_pow2", "v", .kind = FACT_POW2},
    {"known_pow2_or_zero", "v", .kind = FACT_POW2, .variant = true},
    {"known_disjoint", "vv", .kind = FACT_DISJOINT},
    {"known_icmp", "cvv", .kind = FACT_COMPARE},
    {"known_fcmp", "cvv", .kind = FACT_COMPARE},
    {"known_add_nuw", "vv", .kind = FACT_NO_WRAP, .op = OP_ADD},
    {"known_add_nsw", "vv", .kind = FACT_NO_WRAP, .op = OP_ADD, .variant = true},
    {"known_sub_nuw", "vv", .kind = FACT_NO_WRAP, .op = OP_SUB},
    {"known_sub_nsw", "vv", .kind = FACT_NO_WRAP, .op = OP_SUB, .variant = true},
    {"known_mul_nuw", "vv", .kind = FACT_NO_WRAP, .op = OP_MUL},
    {"known_mul_nsw", "vv", .kind = FACT_NO_WRAP, .op = OP_MUL, .variant = true},
    {"known_shl_nuw", "vc", .kind = FACT_NO_WRAP, .op = OP_SHL},
    {"known_shl_nsw", "vc", .kind = FACT_NO_WRAP, .op = OP_SHL, .variant = true},
    {"known_never", "vc", .kind = FACT_NEVER},
    {"not_poison", "i", .kind = FACT_NOT_POISON},
    {"not_undef", "i", .kind = FACT_NOT_UNDEF},
    {"poison_implies", "ii", .kind = FACT_POISON_IMPLIES},
    {"one_use", "u", .kind = FACT_ONE_USE},
};

const Fact *fact_named(Str name)
{
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        if (str_is(name, facts[i].name))
            return &facts[i];
    return NULL;
}
