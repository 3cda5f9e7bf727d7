#include "verify/semantics/encoder.h"

static void record(Encoder *e, unsigned directions, Term when, const char *what, va_list args)
{
    Approximations *all = &e->approximations;
    if (!(directions & ~all->always) || (when && term_is_false(when)))
        return;
    Buf text = {0};
    buf_vprintf(&text, what, args);
    VEC_PUSH(e->arena, &all->list, (Approximation){directions, when, buf_finish(e->arena, &text)});
    all->always |= when ? 0 : directions;
}

void approximate(Encoder *e, unsigned directions, Term when, const char *what, ...)
{
    va_list args;
    va_start(args, what);
    record(e, directions, when, what, args);
    va_end(args);
}

void encoder_approximate(Encoder *e, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    record(e, WORLD_GAINS, NULL, format, args);
    va_end(args);
}

Direction side_loses(const Encoder *e)
{
    return e->side->id == SOURCE ? SOURCE_LOSES : TARGET_LOSES;
}

Direction side_gains(const Encoder *e)
{
    return e->side->id == SOURCE ? SOURCE_GAINS : TARGET_GAINS;
}

Doubt approximations_doubt(const Encoder *e, Claim claim, Model *model)
{
    const unsigned safe_for_proof = SOURCE_LOSES | TARGET_GAINS | WORLD_GAINS;
    const unsigned barring = claim == CLAIM_PROOF ? ~safe_for_proof : safe_for_proof;
    Doubt doubt = {.when = term_bool(e->ts, false)};
    VEC_EACH (Approximation, one, &e->approximations.list) {
        if (!(one->directions & barring))
            continue;
        if (!one->when)
            return (Doubt){true, term_bool(e->ts, true), one->what};
        doubt.when = term_or(e->ts, doubt.when, one->when);
        if (!doubt.reason.len || (model && model_holds(model, one->when)))
            doubt.reason = one->what;
    }
    return doubt;
}
