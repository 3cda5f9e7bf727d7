#include "verify/semantics/encoder.h"

/* Past these an encoding is given up: the solver would not finish, and memory is limited. */
enum { MAX_WORK = 600000, MAX_TERMS = 1000000 };

Terms *encoder_terms(Encoder *e)
{
    return e->ts;
}

const Function *encoder_function(const Encoder *e)
{
    return e->side->function;
}

unsigned encoder_permissions(const Encoder *e, const Value *inst)
{
    return e->minds_permissions ? license_permissions(inst) : 0;
}

IntMap *encoder_float_notes(Encoder *e)
{
    return &e->float_notes;
}

void encoder_unsupported(Encoder *e, const char *format, ...)
{
    if (encoder_failed(e))
        return;
    Buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    e->unsupported = buf_finish(e->arena, &text);
}

void encoder_assume(Encoder *e, Term fact)
{
    e->facts = term_and(e->ts, e->facts, fact);
    if (e->names && !term_is_true(fact))
        VEC_PUSH(e->arena, &e->each_fact, fact);
}

void encoder_ub(Encoder *e, Term condition)
{
    const Term ub = term_and(e->ts, e->side->now.guard, condition);
    if (term_is_false(ub))
        return;
    VEC_PUSH(e->arena, &e->side->ub, (Demand){e->side->now.guard, condition, ub});
}

bool encoder_step(Encoder *e)
{
    const unsigned scale = e->names ? 4 : 1;
    if (++e->work > MAX_WORK * scale || terms_count(e->ts) > MAX_TERMS * scale)
        e->too_large = true;
    if (e->work < e->next_look)
        return !encoder_failed(e);
    e->next_look = e->work + 4096;
    return encoder_may_go_on(e);
}

bool encoder_may_go_on(Encoder *e)
{
    const SmtOptions *smt = e->smt;
    e->too_large |= (smt->deadline > 0 && smt_clock() > smt->deadline) ||
                    (e->names && smt->budget && smt->spent >= smt->budget);
    return !encoder_failed(e);
}
