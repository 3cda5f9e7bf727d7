/* Guessing which NaNs and zeros the source should choose. If the target's result is a NaN, then
 * every operation on the way to the source's result asks for that NaN's payload, and those that
 * have such an operand get it. That leaves the sign, which only the last of them decides. */
#include <stdlib.h>

#include "verify/refine.h"

enum { MAX_SINKS = 64 };

typedef struct {
    const Sink *sink;
    TermList variables; /* of the source's result */
} Result;

static int by_size(const void *a, const void *b)
{
    const Result *x = a, *y = b;
    const int64_t difference = (int64_t)x->variables.len - y->variables.len;
    return difference ? (difference > 0) - (difference < 0)
                      : (x->sink > y->sink) - (x->sink < y->sink);
}

/* Sets the choices that reach this result and are still in `open`, and takes them out of it. */
static void guess_for(const Refinement *r, const Result *result, IntMap *open, TermList universal,
                      Term *row)
{
    Terms *ts = r->e->ts;
    const Term wanted = result->sink->target.bits;
    VEC(Term *) set = {0};
    for (uint32_t i = 0; i < result->variables.len; i++) {
        const Term variable = result->variables.items[i];
        Term *place = ptrmap_get(open, variable);
        const Term wish = place ? float_wish(r->e, variable, wanted) : NULL;
        if (!wish)
            continue;
        *place = wish;
        ptrmap_put(r->e->arena, open, variable, NULL);
        VEC_PUSH(r->e->arena, &set, place);
    }
    if (!set.len)
        return;
    const Term sign = term_substitute(ts, term_sign(ts, result->sink->source.bits), universal.items,
                                      row, universal.len);
    const Term flip = term_xor(ts, sign, term_sign(ts, wanted));
    VEC_EACH (Term *, place, &set)
        **place = term_concat(ts, flip, term_extract(ts, **place, 0, (**place)->width - 1));
}

void refinement_guess_floats(const Refinement *r, TermList universal, Term *row, bool keep_twins)
{
    Encoder *e = r->e;
    IntMap open = {0}, all = {0};
    for (uint32_t i = 0; i < universal.len; i++) {
        const Term variable = universal.items[i];
        ptrmap_put(e->arena, &all, variable, row);
        if (float_wish(e, variable, variable) && !(keep_twins && e->universals.items[i].twin))
            ptrmap_put(e->arena, &open, variable, &row[i]);
    }
    Result results[MAX_SINKS];
    unsigned count = 0;
    for (uint32_t i = 0; open.len && i < r->sinks.len && count < MAX_SINKS; i++) {
        const Sink *sink = &r->sinks.items[i];
        /* A guess may not name a universal variable. */
        const TermList named = term_variables(e->ts, &sink->target.bits, 1);
        bool is_closed = true;
        for (uint32_t k = 0; k < named.len; k++)
            is_closed &= !ptrmap_get(&all, named.items[k]);
        if (is_closed)
            results[count++] = (Result){sink, term_variables(e->ts, &sink->source.bits, 1)};
    }
    /* A choice that several results see belongs to the one nearest to it. */
    qsort(results, count, sizeof *results, by_size);
    for (unsigned i = 0; i < count; i++)
        guess_for(r, &results[i], &open, universal, row);
}
