/* The analysis behind each fact that a rule may ask for. */
#include "combine/analysis/analysis.h"
#include "combine/match/match.h"

static bool has_sign_bits(Rewrite *rewrite, Value *value, Wide wanted)
{
    const unsigned width = value->type->width, count = (unsigned)wide_clamp(wanted, width + 1);
    return count <= 1 || (count <= width && analysis_has_sign_bits(rewrite, value, count));
}

bool fact_ask_analyses(void *asker, const Fact *fact, Value *const *args)
{
    Rewrite *rewrite = asker;
    Value *x = args[0];
    switch (fact->kind) {
    case FACT_NOT_POISON: return analysis_not_poison(rewrite, x);
    case FACT_NOT_UNDEF: return analysis_not_undef(rewrite, x);
    case FACT_POISON_IMPLIES: return analysis_poison_implies(rewrite, x, args[1]);
    case FACT_ONE_USE: return value_is_constant(x) || x->use_count == 1;
    case FACT_BITS:
        return fact->variant ? analysis_bits_are_one(rewrite, x, args[1]->bits)
                             : analysis_bits_are_zero(rewrite, x, args[1]->bits);
    case FACT_SIGN:
        return fact->variant ? analysis_is_negative(rewrite, x)
                             : analysis_is_nonnegative(rewrite, x);
    case FACT_SIGN_BITS: return has_sign_bits(rewrite, x, args[1]->bits);
    case FACT_NONZERO: return analysis_is_nonzero(rewrite, x);
    case FACT_POW2: return analysis_is_pow2(rewrite, x, fact->variant);
    case FACT_DISJOINT: return analysis_are_disjoint(rewrite, x, args[1]);
    case FACT_COMPARE: return analysis_holds(rewrite, (Pred)x->bits.word, args[1], args[2]);
    case FACT_NO_WRAP:
        return analysis_never_overflows(rewrite, fact->op, fact->variant, x, args[1]);
    case FACT_NEVER: return analysis_is_never(rewrite, x, args[1]->bits.word & CLASS_ALL);
    }
    return false;
}
