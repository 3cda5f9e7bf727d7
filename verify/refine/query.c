/* The query for a fault. Guesses at the source's choices only instantiate what is quantified, but
 * for the freezes, whose guess is checked here. */
#include "verify/refine/refine.h"

static bool mentions(Terms *ts, Term term, const IntMap *set)
{
    const TermList variables = term_variables(ts, &term, 1);
    for (unsigned i = 0; i < variables.len; i++)
        if (ptrmap_get(set, variables.items[i]))
            return true;
    return false;
}

/* Whether the term depends on a second read, or on which byte of memory is compared. */
static bool sees_too_much(const Refinement *r, Term term)
{
    const TermList variables = term_variables(r->e->ts, &term, 1);
    VEC_EACH (Sink, sink, &r->sinks)
        for (unsigned i = 0; sink->again && i < variables.len; i++)
            if (variables.items[i]->id - sink->first_term < sink->term_count)
                return true;
    return mentions(r->e->ts, term, &r->e->history->probes);
}

/* Fixes the freezes by one guess, which leaves a query that can only prove. */
static Term fix_freezes(const Refinement *r, const SmtQuery *query, const IntMap *is_universal,
                        const Term *guess)
{
    Terms *ts = r->e->ts;
    const TermList variables = query->universal;
    Term *row = ARENA_ARRAY(terms_arena(ts), Term, variables.len);
    for (unsigned i = 0; i < variables.len; i++) {
        if (!r->e->choices->universals.items[i].of_freeze)
            row[i] = variables.items[i];
        else if (sees_too_much(r, guess[i]) || mentions(ts, guess[i], is_universal))
            row[i] = term_uint(ts, variables.items[i]->width, 0);
        else
            row[i] = guess[i];
    }
    return term_substitute(ts, query->formula, variables.items, row, variables.len);
}

/* Returns how many are left. */
static unsigned drop_repeated_rows(Term *rows, size_t length)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < GUESSED_ROWS; i++) {
        bool is_new = true;
        for (unsigned k = 0; k < kept; k++)
            is_new &= memcmp(rows + k * length, rows + i * length, length * sizeof *rows) != 0;
        if (is_new)
            memmove(rows + kept++ * length, rows + i * length, length * sizeof *rows);
    }
    return kept;
}

SmtQuery refinement_query(const Refinement *r, Term fault)
{
    Encoder *e = r->e;
    Terms *ts = e->ts;
    if (term_is_false(fault))
        return (SmtQuery){.formula = fault};
    const Term excused = term_or(ts, r->source_ub, e->sides[SOURCE].beyond);
    const Term fails = term_and(ts, fault, term_not(ts, excused));
    SmtQuery query = {.formula =
                          term_and(ts, e->facts, term_implies(ts, read_constraint(e), fails))};
    const unsigned count = e->choices->universals.len;
    Term *variables = ARENA_ARRAY(e->arena, Term, count);
    IntMap is_universal = {0};
    for (unsigned i = 0; i < count; i++) {
        variables[i] = e->choices->universals.items[i].variable;
        ptrmap_put(e->arena, &is_universal, variables[i], e);
    }
    if (!count || !mentions(ts, query.formula, &is_universal))
        return query;

    Term *rows = r->guess(r, query.formula);
    query.universal = (TermList){variables, count};
    if (e->choices->delicate && e->pass == PASS_GUESS) {
        query.formula =
            fix_freezes(r, &query, &is_universal, rows + (size_t)r->freeze_guess * count);
        e->choices->guessed = true;
    }
    query.candidates = rows;
    query.candidate_count = drop_repeated_rows(rows, count);
    return query;
}
