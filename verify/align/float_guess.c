/* Guessing which NaNs and zeros the source should choose. If the target's result is a NaN, then
 * every operation on the way to the source's result asks for that NaN's payload, and those that
 * have such an operand get it. That leaves the sign, which only the last of them decides. */
#include <stdlib.h>

#include "verify/align/float_guess.h"

enum { MAX_SINKS = 64 };

typedef struct {
    Encoder *e;
    TermList universal;
    Term *row;
    IntMap is_universal;
    IntMap open;   /* from a choice that has no guess yet to its place in the row */
    IntMap copies; /* from a choice to that of the target whose payload it takes */
} Guess;

typedef struct {
    const Sink *sink;
    TermList variables; /* of the source's result */
} Result;

static bool picks_payload(Encoder *e, Term choice)
{
    return choice->width > 1 && float_wish(e, choice, choice);
}

/* Sides with as many operations often differ only in signs. Copying then makes one term of both. */
static void copy_in_order(Guess *g)
{
    Encoder *e = g->e;
    TermVec ours = {0}, theirs = {0};
    for (uint32_t i = 0; i < g->universal.len; i++)
        if (picks_payload(e, g->universal.items[i]))
            VEC_PUSH(e->arena, &ours, g->universal.items[i]);
    VEC_EACH (Term, choice, &e->choices->of_target)
        if (picks_payload(e, *choice))
            VEC_PUSH(e->arena, &theirs, *choice);
    for (uint32_t i = 0; ours.len == theirs.len && i < ours.len; i++)
        if (ours.items[i]->width == theirs.items[i]->width)
            ptrmap_put(e->arena, &g->copies, ours.items[i], (void *)theirs.items[i]);
}

/* Sets the open choices that reach this result. */
static void guess_for(Guess *g, const Result *result)
{
    Terms *ts = g->e->ts;
    const Term wanted = result->sink->target.bits;
    VEC(Term *) set = {0};
    for (uint32_t i = 0; i < result->variables.len; i++) {
        const Term variable = result->variables.items[i], copy = ptrmap_get(&g->copies, variable);
        Term *place = ptrmap_get(&g->open, variable);
        const Term wish = place ? float_wish(g->e, variable, copy ? copy : wanted) : NULL;
        if (!wish)
            continue;
        *place = wish;
        ptrmap_put(g->e->arena, &g->open, variable, NULL);
        VEC_PUSH(g->e->arena, &set, place);
    }
    if (!set.len)
        return;
    const Term sign = term_substitute(ts, term_sign(ts, result->sink->source.bits),
                                      g->universal.items, g->row, g->universal.len);
    const Term flip = term_xor(ts, sign, term_sign(ts, wanted));
    VEC_EACH (Term *, place, &set) {
        const unsigned rest = (**place)->width - 1;
        **place = rest ? term_concat(ts, flip, term_extract(ts, **place, 0, rest)) : flip;
    }
}

/* A guess may not name a universal variable. */
static bool is_closed(const Guess *g, Term term)
{
    const TermList named = term_variables(g->e->ts, &term, 1);
    for (uint32_t i = 0; i < named.len; i++)
        if (ptrmap_get(&g->is_universal, named.items[i]))
            return false;
    return true;
}

static int by_size(const void *a, const void *b)
{
    const Result *x = a, *y = b;
    const int64_t sizes = (int64_t)x->variables.len - y->variables.len;
    const int64_t difference = sizes ? sizes : x->sink - y->sink;
    return (difference > 0) - (difference < 0);
}

void guess_floats(const Refinement *r, TermList universal, Term *row, bool copies)
{
    Encoder *e = r->e;
    Guess g = {e, universal, .row = row};
    if (!encoder_float_notes(e)->len)
        return;
    for (uint32_t i = 0; i < universal.len; i++) {
        const Term variable = universal.items[i];
        ptrmap_put(e->arena, &g.is_universal, variable, row);
        if (float_wish(e, variable, variable) && !(copies && e->choices->universals.items[i].twin))
            ptrmap_put(e->arena, &g.open, variable, &row[i]);
    }
    if (copies)
        copy_in_order(&g);
    Result results[MAX_SINKS];
    unsigned count = 0;
    VEC_EACH (const Sink, sink, &r->sinks)
        if (g.open.len && count < MAX_SINKS && is_closed(&g, sink->target.bits))
            results[count++] = (Result){sink, term_variables(e->ts, &sink->source.bits, 1)};
    /* A choice that several results see belongs to the one nearest to it. */
    qsort(results, count, sizeof *results, by_size);
    for (unsigned i = 0; i < count; i++)
        guess_for(&g, &results[i]);
}
