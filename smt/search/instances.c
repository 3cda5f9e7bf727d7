/* Choosing values for universal variables. */
#include "smt/search/search.h"
#include "smt/term/rows.h"

enum {
    MUTATIONS = 20,
    TRIALS = 160,
    MAX_CLIMBED = 4000,
    MAX_SOLVE_DEPTH = 60,
    MAX_SOLVE_STEPS = 400
};

/* A model in each lane. Applications keep one value, which is near enough for a score. */
typedef struct {
    const Quantified *q;
    Random *random;
    Rows rows;
    VEC(uint32_t) variables; /* the existential ones */
    VEC(uint32_t) open;      /* the operations to compute again for a row */
    VEC(uint32_t) pool;      /* terms to make rows of */
    IntMap nodes;            /* a term to its ConeNode */
} Climb;

static uint32_t index_of(const Climb *c, Term a)
{
    return (uint32_t)((const ConeNode *)ptrmap_get(&c->nodes, a) - c->rows.cone.nodes);
}

static bool is_computed(Term a)
{
    return a->count && a->op != TERM_APPLY;
}

static void compute_closed(Climb *c)
{
    for (uint32_t i = 0; i < c->rows.cone.len; i++)
        if (is_computed(c->rows.cone.nodes[i].term) && !is_open(c->q, c->rows.cone.nodes[i].term))
            rows_compute(&c->rows, i);
    terms_charge(c->q->ts, c->rows.cost / 32 + 2);
}

static Wide mutated(Climb *c, Wide old)
{
    Random *random = c->random;
    Arena *arena = &c->rows.values;
    if (random_one_in(random, 2))
        return wide_random(arena, old.width, random);
    const unsigned bit = random_below(random, old.width);
    return random_one_in(random, 2) ? wide_of(arena, old.width, bit)
                                    : wide_xor(arena, old, wide_one_bit(arena, old.width, bit));
}

/* Walks each lane but the first away from the model, keeping the instances true. */
static void spread_models(Climb *c, uint32_t instances)
{
    for (unsigned step = 0; c->variables.len && step < MUTATIONS; step++) {
        uint32_t changed[LANES];
        Wide old[LANES];
        for (unsigned lane = 1; lane < LANES; lane++) {
            changed[lane] = c->variables.items[random_below(c->random, c->variables.len)];
            old[lane] = rows_get(&c->rows, changed[lane], lane);
            rows_set(&c->rows, changed[lane], lane, mutated(c, old[lane]));
        }
        compute_closed(c);
        for (unsigned lane = 1; lane < LANES; lane++)
            if (!c->rows.of[instances].word[lane])
                rows_set(&c->rows, changed[lane], lane, old[lane]);
    }
    compute_closed(c);
}

/* How many lanes the row refutes; the first counts for all the others. */
static unsigned score(Climb *c, const Term *row)
{
    const Quantified *q = c->q;
    for (uint32_t i = 0; i < q->universal.len; i++)
        c->rows.of[index_of(c, q->universal.items[i])] = c->rows.of[index_of(c, row[i])];
    VEC_EACH (uint32_t, index, &c->open)
        rows_compute(&c->rows, *index);
    terms_charge(q->ts, 1 + c->rows.cost * c->open.len / c->rows.cone.len / 32);
    const uint64_t *holds = c->rows.of[index_of(c, q->formula)].word;
    unsigned refuted = holds[0] ? 0 : LANES;
    for (unsigned lane = 1; lane < LANES; lane++)
        refuted += !holds[lane];
    return refuted;
}

static void change_one(Climb *c, Term *row)
{
    const Quantified *q = c->q;
    const uint32_t place = random_below(c->random, q->universal.len);
    const unsigned source = random_below(c->random, 4);
    for (unsigned tries = 0; tries < 8; tries++) {
        const Term *other = q->rows.items[random_below(c->random, q->rows.len)];
        const Term a =
            source == 0
                ? c->rows.cone.nodes[c->pool.items[random_below(c->random, c->pool.len)]].term
            : source == 1 ? other[random_below(c->random, q->universal.len)]
                          : other[place];
        if (a->width == row[place]->width && a != row[place]) {
            row[place] = a;
            return;
        }
    }
}

static const Term *climb(Climb *c)
{
    const Quantified *q = c->q;
    const size_t size = q->universal.len * sizeof(Term);
    Term *best = arena_take(&q->ts->arena, size), *next = arena_take(&c->rows.arena, size);
    unsigned best_score = 0;
    for (unsigned trial = 0; trial < TRIALS && best_score < 2 * LANES - 1; trial++) {
        const bool known = trial < q->rows.len;
        memcpy(next, known ? q->rows.items[trial] : best, size);
        if (!known && best_score < LANES && random_one_in(c->random, 2))
            memcpy(next, q->rows.items[random_below(c->random, q->rows.len)], size);
        for (unsigned n = known ? 0 : 1 + random_below(c->random, 3); n > 0; n--)
            change_one(c, next);
        const unsigned next_score = score(c, next);
        if (next_score >= best_score) {
            memcpy(best, next, size);
            best_score = next_score;
        }
    }
    return best_score >= LANES ? best : NULL;
}

static void load_model(Climb *c, Model *model)
{
    Arena *arena = &c->rows.arena;
    for (uint32_t i = 0; i < c->rows.cone.len; i++) {
        const Term a = c->rows.cone.nodes[i].term;
        ptrmap_put(arena, &c->nodes, a, (void *)&c->rows.cone.nodes[i]);
        const bool open = is_open(c->q, a);
        if (open && is_computed(a))
            VEC_PUSH(arena, &c->open, i);
        if (!open && (a->count == 0 || (a->width > 1 && a->id <= c->q->formula->id)))
            VEC_PUSH(arena, &c->pool, i);
        if (!open && a->op == TERM_VAR)
            VEC_PUSH(arena, &c->variables, i);
        if (is_computed(a))
            continue;
        const Wide value = model_value(model, a);
        for (unsigned lane = 0; lane < LANES; lane++)
            rows_set(&c->rows, i, lane, value);
    }
}

const Term *search_row_by_climbing(const Quantified *q, Term instances, Model *model,
                                   Random *random)
{
    TermVec roots = {0};
    VEC_PUSH(&q->ts->arena, &roots, instances);
    VEC_PUSH(&q->ts->arena, &roots, q->formula);
    for (uint32_t i = 0; i < q->universal.len; i++) {
        VEC_PUSH(&q->ts->arena, &roots, q->universal.items[i]);
        VEC_EACH (const Term *, row, &q->rows)
            VEC_PUSH(&q->ts->arena, &roots, (*row)[i]);
    }
    Climb c = {q, .random = random};
    const Term *row = NULL;
    if (rows_init(&c.rows, q->ts, roots.items, roots.len) && c.rows.cost < MAX_CLIMBED) {
        load_model(&c, model);
        spread_models(&c, c.rows.cone.roots[0]);
        row = climb(&c);
    }
    rows_release(&c.rows);
    return row;
}

TermVec search_flags(const Quantified *q)
{
    enum { MAX_FLAGS = 16 };
    Arena *arena = &q->ts->arena;
    const TermList terms = term_subterms(q->ts, &q->formula, 1);
    TermVec flags = {0};
    IntMap listed = {0};
    for (uint32_t i = 0; i < terms.len && flags.len < MAX_FLAGS; i++) {
        const Term a = terms.items[i];
        if (a->op != TERM_ITE || a->args[0]->op != TERM_VAR || is_open(q, a->args[0]) ||
            !ptrmap_get(&q->places, a->args[1]) || ptrmap_get(&listed, a->args[0]))
            continue;
        ptrmap_put(arena, &listed, a->args[0], q->ts);
        VEC_PUSH(arena, &flags, a->args[0]);
    }
    return flags;
}

const bool *search_needed(Terms *ts, const Term *conjuncts, unsigned count)
{
    enum { LIMIT = 1500, MOST_DROPPED = 12 };
    bool *needed = memset(arena_take(&ts->arena, count), true, count);
    for (unsigned i = 0; i < count && i < MOST_DROPPED; i++) {
        Term rest = term_bool(ts, true);
        for (unsigned k = 0; k < count; k++)
            rest = k != i && needed[k] ? term_and(ts, rest, conjuncts[k]) : rest;
        needed[i] = search_by_sampling(ts, rest, LIMIT) || search_by_walking(ts, rest, LIMIT);
    }
    return needed;
}

typedef struct {
    const Quantified *q;
    Model *model;
    Term *row;
    bool *solved;
    unsigned steps;
} Solving;

static Term instantiate(const Solving *s, Term a)
{
    return term_substitute(s->q->ts, a, s->q->universal.items, s->row, s->q->universal.len);
}

/* What an operand must be for `a` to be `wanted`, the rest being as in the row; or NULL. */
static Term invert(Solving *s, Term a, unsigned index, Term wanted)
{
    Terms *ts = s->q->ts;
    const Term operand = a->args[index], other = a->args[a->count == 2 ? 1 - index : 0];
    switch (a->op) {
    case TERM_NOT: return term_not(ts, wanted);
    case TERM_ADD: return term_sub(ts, wanted, instantiate(s, other));
    case TERM_XOR: return term_xor(ts, wanted, instantiate(s, other));
    case TERM_SUB:
        return index ? term_sub(ts, instantiate(s, other), wanted)
                     : term_add(ts, wanted, instantiate(s, other));
    case TERM_AND:
    case TERM_OR: return wanted;
    case TERM_SHL: return index ? NULL : term_lshr(ts, wanted, instantiate(s, other));
    case TERM_LSHR:
    case TERM_ASHR: return index ? NULL : term_shl(ts, wanted, instantiate(s, other));
    case TERM_ITE: return index == (model_holds(s->model, a->args[0]) ? 1 : 2) ? wanted : NULL;
    case TERM_SEXT: return term_extract(ts, wanted, 0, operand->width);
    case TERM_CONCAT: return term_extract(ts, wanted, index ? 0 : other->width, operand->width);
    case TERM_EXTRACT: {
        const Term place = term_uint(ts, operand->width, a->low);
        const Term change = term_xor(ts, wanted, instantiate(s, a));
        return term_xor(ts, instantiate(s, operand),
                        term_shl(ts, term_zext(ts, change, operand->width), place));
    }
    default: return NULL;
    }
}

static bool solve_for(Solving *s, Term a, Term wanted, unsigned depth)
{
    const Term *place = ptrmap_get(&s->q->places, a);
    if (place) {
        const size_t index = (size_t)(place - s->q->universal.items);
        if (s->solved[index])
            return false;
        s->row[index] = wanted;
        return s->solved[index] = true;
    }
    bool solved = false;
    const bool needs_all = a->op == TERM_CONCAT || a->op == TERM_AND || a->op == TERM_OR;
    for (uint32_t i = a->count; i-- > 0 && (needs_all || !solved);) {
        if (!is_open(s->q, a->args[i]) || depth == MAX_SOLVE_DEPTH || ++s->steps > MAX_SOLVE_STEPS)
            continue;
        const Term operand = invert(s, a, i, wanted);
        solved |= operand && solve_for(s, a->args[i], operand, depth + 1);
    }
    return solved;
}

const Term *search_row_by_solving(const Quantified *q, Model *model, uint64_t limit)
{
    const uint64_t start = q->ts->work;
    Arena *arena = &q->ts->arena;
    const size_t size = q->universal.len * sizeof(Term);
    Solving s = {q, model, arena_take(arena, size), ARENA_ARRAY(arena, bool, q->universal.len), 0};
    for (uint32_t i = 0; i < q->universal.len; i++)
        s.row[i] = term_const(q->ts, model_value(model, q->universal.items[i]));
    /* First those that name a variable outright. */
    for (unsigned pass = 0; pass < 2; pass++) {
        VEC_EACH (Term, it, &q->equations) {
            const bool second = is_open(q, (*it)->args[1]);
            const Term side = (*it)->args[second];
            if ((side->op == TERM_VAR) == pass || s.steps > MAX_SOLVE_STEPS ||
                (q->ts->work - start) / WORK_PER_UNIT > limit || !model_holds(model, *it))
                continue;
            const Term *before = arena_copy(arena, s.row, size);
            if (!solve_for(&s, side, instantiate(&s, (*it)->args[!second]), 0))
                continue;
            if (model_holds(model, instantiate(&s, q->formula)))
                memcpy(s.row, before, size);
        }
    }
    return s.row;
}
