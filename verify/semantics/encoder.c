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

IntMap *encoder_float_notes(Encoder *e)
{
    return &e->float_notes;
}

void encoder_unsupported(Encoder *e, const char *format, ...)
{
    if (e->unsupported.len)
        return;
    Buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    e->unsupported = str_copy(e->arena, buf_view(&text));
    buf_release(&text);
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
    if (++e->work > MAX_WORK || terms_count(e->ts) > MAX_TERMS)
        e->too_large = true;
    if (e->work >= e->next_look) {
        e->next_look = e->work + (e->names ? 256 : 4096);
        e->too_large |= e->smt->deadline > 0 && smt_clock() > e->smt->deadline;
    }
    return !encoder_failed(e);
}
