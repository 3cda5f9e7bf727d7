/* The tables behind ops.h. */
#include "ir/ops.h"

/* The short names that ops.def uses. */
enum {
    CONSTANT = TRAIT_CONSTANT,
    COMMUTES = TRAIT_COMMUTES,
    ASSOCIATES = TRAIT_ASSOCIATES,
    LANEWISE = TRAIT_LANEWISE,
    CAST = TRAIT_CAST,
    INTRINSIC = TRAIT_INTRINSIC,
    DIVIDES = TRAIT_DIVIDES,
    SHIFTS = TRAIT_SHIFTS,
    CHOOSES = TRAIT_CHOOSES,
    INEXACT = TRAIT_INEXACT,
    READS = TRAIT_READS,
    WRITES = TRAIT_WRITES,
    ALLOCATES = TRAIT_ALLOCATES,
    STAYS = TRAIT_STAYS,
    TERMINATOR = TRAIT_TERMINATOR,
    DERIVED = TRAIT_DERIVED,
};

const OpInfo op_table[OP_COUNT] = {
#define OP(id, name, form, flags, traits, cost) \
    {{name, sizeof(name) - 1}, FORM_##form, flags, traits, cost},
#include "ir/ops.def"
#undef OP
};

unsigned form_arity(OpForm form)
{
    switch (form) {
    case FORM_LEAF:
    case FORM_OWN: return 0;
    case FORM_INT3:
    case FORM_FP3:
    case FORM_SELECT: return 3;
    case FORM_INT2:
    case FORM_FP2:
    case FORM_FP_INT:
    case FORM_FPCLASS:
    case FORM_ICMP:
    case FORM_FCMP:
    case FORM_CMP3:
    case FORM_OVERFLOW:
    case FORM_REDUCE_FROM: return 2;
    default: return 1;
    }
}

#define AS_NAME(id, name) {name, sizeof(name) - 1},
static const Str flag_names[FLAG_COUNT] = {IR_FLAGS(AS_NAME)};
#undef AS_NAME

Str flag_name(Flags flag)
{
    return flag_names[__builtin_ctz(flag)];
}

Flags flag_named(Str name)
{
    for (unsigned i = 0; i < FLAG_COUNT; i++)
        if (str_equal(name, flag_names[i]))
            return 1U << i;
    return str_is(name, "fast") ? FLAG_FAST : 0;
}

#define AS_NAME(id, name, code) [code] = {name, sizeof(name) - 1},
static const Str pred_names[] = {IR_PREDS(AS_NAME)};
#undef AS_NAME

Str pred_name(Pred pred)
{
    return pred_names[pred];
}

bool pred_named(Op op, Str name, Pred *pred)
{
    const unsigned end = op == OP_ICMP ? COUNT_OF(pred_names) : PRED_INTEGER;
    for (unsigned i = op == OP_ICMP ? PRED_INTEGER : 0; name.len && i < end; i++) {
        if (str_equal(name, pred_names[i])) {
            *pred = (Pred)i;
            return true;
        }
    }
    return false;
}
