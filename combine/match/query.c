/* The table of facts. A new one needs a row here, and a `fact` line in the prelude. */
#include "combine/match/query.h"

#include "combine/analysis/analysis.h"

static bool ask_bits(Rewrite *rewrite, const Query *query, Value *const *args)
{
    return query->variant ? analysis_bits_are_one(rewrite, args[0], args[1]->bits)
                          : analysis_bits_are_zero(rewrite, args[0], args[1]->bits);
}

static bool ask_sign(Rewrite *rewrite, const Query *query, Value *const *args)
{
    return query->variant ? analysis_is_negative(rewrite, args[0])
                          : analysis_is_nonnegative(rewrite, args[0]);
}

static bool ask_sign_bits(Rewrite *rewrite, const Query *query, Value *const *args)
{
    (void)query;
    const unsigned width = args[0]->type->width;
    const unsigned count = (unsigned)wide_clamp(args[1]->bits, width + 1);
    return count <= 1 || (count <= width && analysis_has_sign_bits(rewrite, args[0], count));
}

static bool ask_nonzero(Rewrite *rewrite, const Query *query, Value *const *args)
{
    (void)query;
    return analysis_is_nonzero(rewrite, args[0]);
}

static bool ask_pow2(Rewrite *rewrite, const Query *query, Value *const *args)
{
    return analysis_is_pow2(rewrite, args[0], query->variant);
}

static bool ask_disjoint(Rewrite *rewrite, const Query *query, Value *const *args)
{
    (void)query;
    return analysis_are_disjoint(rewrite, args[0], args[1]);
}

static bool ask_compare(Rewrite *rewrite, const Query *query, Value *const *args)
{
    (void)query;
    return analysis_holds(rewrite, (Pred)args[0]->bits.word, args[1], args[2]);
}

static bool ask_no_wrap(Rewrite *rewrite, const Query *query, Value *const *args)
{
    return analysis_never_overflows(rewrite, query->op, query->variant, args[0], args[1]);
}

static bool ask_never(Rewrite *rewrite, const Query *query, Value *const *args)
{
    (void)query;
    return analysis_is_never(rewrite, args[0], args[1]->bits.word & CLASS_ALL);
}

static bool ask_by_kind(Rewrite *rewrite, const Query *query, Value *const *args)
{
    switch (query->kind) {
    case QUERY_NOT_POISON: return analysis_not_poison(rewrite, args[0]);
    case QUERY_NOT_UNDEF: return analysis_not_undef(rewrite, args[0]);
    case QUERY_POISON_IMPLIES: return analysis_poison_implies(rewrite, args[0], args[1]);
    case QUERY_ONE_USE: return value_is_constant(args[0]) || args[0]->use_count == 1;
    case QUERY_DEFINED_IN_PRELUDE: break;
    }
    return false;
}

static const Query queries[] = {
    {"known_zero", "vc", ask_bits, .variant = false},
    {"known_one", "vc", ask_bits, .variant = true},
    {"known_nonneg", "v", ask_sign, .variant = false},
    {"known_negative", "v", ask_sign, .variant = true},
    {"known_sign_clear", "v", ask_sign, .variant = false},
    {"known_sign_set", "v", ask_sign, .variant = true},
    {"known_sign_bits", "vc", ask_sign_bits, .variant = false},
    {"known_nonzero", "v", ask_nonzero, .variant = false},
    {"known_pow2", "v", ask_pow2, .variant = false},
    {"known_pow2_or_zero", "v", ask_pow2, .variant = true},
    {"known_disjoint", "vv", ask_disjoint, .variant = false},
    {"known_icmp", "cvv", ask_compare, .variant = false},
    {"known_fcmp", "cvv", ask_compare, .variant = false},
    {"known_add_nuw", "vv", ask_no_wrap, .op = OP_ADD},
    {"known_add_nsw", "vv", ask_no_wrap, .op = OP_ADD, .variant = true},
    {"known_sub_nuw", "vv", ask_no_wrap, .op = OP_SUB},
    {"known_sub_nsw", "vv", ask_no_wrap, .op = OP_SUB, .variant = true},
    {"known_mul_nuw", "vv", ask_no_wrap, .op = OP_MUL},
    {"known_mul_nsw", "vv", ask_no_wrap, .op = OP_MUL, .variant = true},
    {"known_shl_nuw", "vc", ask_no_wrap, .op = OP_SHL},
    {"known_shl_nsw", "vc", ask_no_wrap, .op = OP_SHL, .variant = true},
    {"known_never", "vc", ask_never, .variant = false},
    {"not_poison", "i", ask_by_kind, .kind = QUERY_NOT_POISON},
    {"not_undef", "i", ask_by_kind, .kind = QUERY_NOT_UNDEF},
    {"poison_implies", "ii", ask_by_kind, .kind = QUERY_POISON_IMPLIES},
    {"one_use", "u", ask_by_kind, .kind = QUERY_ONE_USE},
};

const Query *query_named(Str name)
{
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        if (str_is(name, queries[i].name))
            return &queries[i];
    return NULL;
}
