/* The formula is copied to a store of its own, so the solver's work does not pile up. Its key lists
 * its terms in the order of the copying, with each operand as a place in that list. */
#include "verify/refine/answer.h"

typedef struct {
    Terms *ts;
    Arena *arena;
    IntMap places; /* 1 + the index of a term */
    TermVec terms; /* operands first */
    Term *copies;
    Buf key;
} Copier;

typedef struct {
    SmtStatus status;
    uint64_t budget;
    const uint64_t *model; /* NULL, or the low bits of each term */
} Answer;

static void put(Copier *c, uint64_t word)
{
    buf_str(&c->key, (Str){(const char *)&word, sizeof word});
}

static uint64_t place_of(const Copier *c, Term term)
{
    const uint32_t *place = ptrmap_get(&c->places, term);
    return place ? *place : 0;
}

static void list(Copier *c, Term term)
{
    if (place_of(c, term))
        return;
    for (unsigned i = 0; i < term->count; i++)
        list(c, term->args[i]);
    put(c, term->op | term->format << 8 | term->mode << 16 | (uint64_t)term->width << 32);
    put(c, term->count | (term->op == TERM_EXTRACT ? (uint64_t)term->low << 32 : 0));
    for (unsigned i = 0; i < term->count; i++)
        put(c, place_of(c, term->args[i]));
    for (unsigned i = 0; term->op == TERM_CONST && i < wide_word_count(term->width); i++)
        put(c, term->width <= 64 ? term->value.word : term->value.words[i]);
    if (term->op == TERM_APPLY)
        buf_str(&c->key, (Str){term->function->name, strlen(term->function->name) + 1});
    VEC_PUSH(c->arena, &c->terms, term);
    ptrmap_put(c->arena, &c->places, term, arena_copy(c->arena, &c->terms.len, sizeof(uint32_t)));
}

static Term copy_of(const Copier *c, Term term)
{
    return term && place_of(c, term) ? c->copies[place_of(c, term) - 1] : NULL;
}

static void copy_all(Copier *c)
{
    c->copies = ARENA_ARRAY(c->arena, Term, c->terms.len);
    for (uint32_t i = 0; i < c->terms.len; i++) {
        const Term term = c->terms.items[i];
        Term *args = ARENA_ARRAY(c->arena, Term, term->count);
        for (unsigned k = 0; k < term->count; k++)
            args[k] = copy_of(c, term->args[k]);
        c->copies[i] = term->op == TERM_CONST ? term_const(c->ts, term->value)
                       : term->op == TERM_VAR ? term_var(c->ts, term->width, term->name)
                       : term->op == TERM_APPLY
                           ? term_apply(c->ts, term->function->name, term->width, args, term->count)
                           : term_rebuild(c->ts, term, args);
    }
}

static SmtQuery copy_query(Copier *c, const Goal *goal)
{
    copy_all(c);
    Term *universal = ARENA_ARRAY(c->arena, Term, goal->universal.len);
    unsigned count = 0;
    for (unsigned i = 0; i < goal->universal.len; i++)
        count += (universal[count] = copy_of(c, goal->universal.items[i])) != NULL;
    Term *rows = ARENA_ARRAY(c->arena, Term, 2 * count);
    for (unsigned i = 0, next = 0; i < count; i++) {
        const Term wanted = copy_of(c, goal->wanted);
        rows[i] = rows[count + i] = wanted && wanted->width == universal[i]->width ? wanted : NULL;
        while (next < goal->chosen.len) {
            const Term chosen = copy_of(c, goal->chosen.items[next++]);
            if (chosen && chosen->width == universal[i]->width) {
                rows[count + i] = chosen;
                break;
            }
        }
    }
    return (SmtQuery){copy_of(c, goal->formula), {universal, count}, rows, count ? 2 : 0};
}

static const uint64_t *low_bits(Arena *arena, const Copier *c, Model *model)
{
    uint64_t *all = ARENA_ARRAY(arena, uint64_t, c->terms.len);
    for (uint32_t i = 0; i < c->terms.len; i++)
        all[i] = c->copies[i]->width <= 64 ? model_value(model, c->copies[i]).word : 0;
    return all;
}

bool goal_is_unsatisfiable(LemmaStore *store, Arena *scratch, const Goal *goal, SmtOptions *smt)
{
    if (term_is_const(goal->formula))
        return term_is_false(goal->formula);
    Copier c = {store->ts, .arena = scratch};
    list(&c, goal->formula);
    for (unsigned i = 0; i < goal->universal.len; i++)
        put(&c, place_of(&c, goal->universal.items[i]) | (uint64_t)1 << 63);
    Answer *known = map_get(&store->answers, buf_view(&c.key));
    if (!known) {
        known = arena_copy(store->arena, &(Answer){.status = SMT_UNKNOWN}, sizeof *known);
        *map_slot(store->arena, &store->answers, str_copy(store->arena, buf_view(&c.key))) = known;
    }
    if (known->status == SMT_UNKNOWN && known->budget < goal->budget) {
        if (goal->wanted)
            list(&c, goal->wanted);
        terms_reset(store->ts, false);
        const SmtQuery query = copy_query(&c, goal);
        const uint64_t limit = smt->budget;
        if (!limit || smt->spent + goal->budget < limit)
            smt->budget = smt->spent + goal->budget;
        const SmtAnswer answer = smt_solve(store->ts, &query, smt);
        smt->budget = limit;
        *known = (Answer){answer.status, goal->budget, NULL};
        if (answer.status == SMT_SAT && !goal->universal.len)
            known->model = low_bits(store->arena, &c, answer.model);
        if (answer.status == SMT_UNSAT && answer.rung > store->highest)
            store->highest = answer.rung;
    }
    if (goal->witness && known->model)
        *goal->witness = (Witness){{c.terms.items, c.terms.len}, known->model};
    buf_release(&c.key);
    return known->status == SMT_UNSAT;
}
