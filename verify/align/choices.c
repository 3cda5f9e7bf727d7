/* Guesses at what the source should choose. The best guess comes from
 * solving each of the source's results for its choices, given the target's. A wrong guess costs
 * only time. */
#include "support/sample.h"
#include "verify/align/align.h"
#include "verify/align/float_guess.h"

enum { MAX_SOLVE_STEPS = 2000, MAX_SOLVE_DEPTH = 200, MAX_FROZEN = 16 };

typedef struct {
    const Refinement *r;
    Terms *ts;
    const Universal *universals;
    Term *variables;
    unsigned count;
    uint32_t known;    /* the two tables below cover the ids under this */
    uint32_t *numbers; /* 1 + the index of a universal variable */
    bool *open;        /* the term has a universal variable in it */
    TermVec frozen;    /* the selections between a choice of the target and another term */
    Term *row;
    unsigned steps;
} Guesser;

static bool is_open(const Guesser *g, Term term)
{
    return term->id < g->known && g->open[term->id];
}

static void mark_open(Guesser *g, const Term *roots, unsigned count)
{
    Arena *arena = terms_arena(g->ts);
    g->known = terms_count(g->ts);
    g->numbers = ARENA_ARRAY(arena, uint32_t, g->known);
    g->open = ARENA_ARRAY(arena, bool, g->known);
    for (unsigned i = 0; i < g->count; i++)
        g->numbers[g->variables[i]->id] = i + 1;
    IntMap chosen = {0};
    VEC_EACH (Term, choice, &g->r->e->choices->of_target)
        ptrmap_put(arena, &chosen, *choice, g);
    const TermList all = term_subterms(g->ts, roots, count);
    for (unsigned i = 0; i < all.len; i++) {
        const Term term = all.items[i];
        g->open[term->id] = g->numbers[term->id];
        for (unsigned k = 0; k < term->count; k++)
            g->open[term->id] |= g->open[term->args[k]->id];
        if (term->op == TERM_ITE && ptrmap_get(&chosen, term->args[1]) &&
            g->frozen.len < MAX_FROZEN)
            VEC_PUSH(arena, &g->frozen, term);
    }
}

static void solve(Guesser *g, Term term, Term wanted, unsigned depth);

/* Pairs the operands of two terms with one operation, if the closed ones agree. */
static bool solve_alike(Guesser *g, Term term, Term wanted, unsigned depth)
{
    if (term->op != wanted->op || term->count != wanted->count || term->op == TERM_EXTRACT)
        return false;
    const bool swapped = term->count == 2 && term->op != TERM_CONCAT &&
                         (term->args[0] == wanted->args[1] || term->args[1] == wanted->args[0]);
    for (unsigned round = 0; round < 2; round++) {
        for (unsigned i = 0; i < term->count; i++) {
            const Term arg = term->args[i], other = wanted->args[swapped ? 1 - i : i];
            if (arg->width != other->width || (!is_open(g, arg) && arg != other))
                return false;
            if (round)
                solve(g, arg, other, depth);
        }
    }
    return true;
}

/* What operand `index` should be, for the term to be `wanted`; NULL if there is no telling. */
static Term wanted_operand(Guesser *g, Term term, unsigned index, Term wanted)
{
    Terms *ts = g->ts;
    const Term arg = term->args[index], other = term->count == 2 ? term->args[1 - index] : NULL;
    const bool alone = other && !is_open(g, other);
    const Term rest = alone ? other : term_uint(ts, wanted->width, 0);
    const bool takes_all = alone || index == 0; /* of two open operands, the second is zero */
    switch (term->op) {
    case TERM_NOT: return term_not(ts, wanted);
    case TERM_ADD: return takes_all ? term_sub(ts, wanted, rest) : rest;
    case TERM_XOR: return takes_all ? term_xor(ts, wanted, rest) : rest;
    case TERM_SUB:
        return index == 0 ? term_add(ts, wanted, rest) : alone ? term_sub(ts, rest, wanted) : rest;
    case TERM_MUL:
    case TERM_UDIV:
    case TERM_SDIV: return index == 0 ? wanted : term_uint(ts, wanted->width, 1);
    case TERM_AND:
    case TERM_OR: return wanted;
    case TERM_ITE: return index ? wanted : NULL;
    case TERM_SEXT: return term_extract(ts, wanted, 0, arg->width);
    case TERM_CONCAT:
        return term_extract(ts, wanted, index ? 0 : term->width - arg->width, arg->width);
    case TERM_EXTRACT:
        return term_shl(ts, term_zext(ts, wanted, arg->width),
                        term_uint(ts, arg->width, term->low));
    case TERM_EQ: return alone ? term_ite(ts, wanted, other, term_not(ts, other)) : NULL;
    case TERM_ULT:
    case TERM_SLT: {
        Arena *arena = terms_arena(ts);
        const Term least = term_const(ts, term->op == TERM_SLT ? wide_smin(arena, arg->width)
                                                               : wide_zero(arena, arg->width));
        const Term far = index ? term_not(ts, least) : least;
        return term_ite(ts, wanted, far, term_not(ts, far));
    }
    default: return NULL;
    }
}

static void solve(Guesser *g, Term term, Term wanted, unsigned depth)
{
    if (!is_open(g, term) || depth++ > MAX_SOLVE_DEPTH || ++g->steps > MAX_SOLVE_STEPS)
        return;
    const uint32_t number = g->numbers[term->id];
    if (number && !g->row[number - 1])
        g->row[number - 1] = wanted;
    if (number || solve_alike(g, term, wanted, depth))
        return;
    if (term->op == TERM_ITE && is_open(g, term->args[0]) && term->args[1] == wanted)
        solve(g, term->args[0], term_bool(g->ts, true), depth);
    if (term->op == TERM_ITE && is_open(g, term->args[0]) && term->args[2] == wanted)
        solve(g, term->args[0], term_bool(g->ts, false), depth);
    for (unsigned i = 0; i < term->count; i++) {
        const Term operand = is_open(g, term->args[i]) ? wanted_operand(g, term, i, wanted) : NULL;
        if (operand)
            solve(g, term->args[i], operand, depth);
    }
}

static void solve_sinks(Guesser *g)
{
    for (unsigned again = 0; again < 2; again++) {
        VEC_EACH (Sink, sink, &g->r->sinks) {
            g->steps = 0;
            if (sink->again == again && !is_open(g, sink->target.bits))
                solve(g, sink->source.bits, sink->target.bits, 0);
        }
        /* The second reads must not decide a freeze. */
        for (unsigned i = 0; i < g->count; i++)
            if (!g->row[i] && g->universals[i].of_freeze && !g->universals[i].input)
                g->row[i] = term_uint(g->ts, g->variables[i]->width, 0);
    }
}

/* The target's choice that has as many of its width before it. */
static Term choice_in_order(const Guesser *g, unsigned index)
{
    const unsigned width = g->variables[index]->width;
    unsigned before = 0;
    for (unsigned i = 0; i < index; i++)
        before += !g->universals[i].input && g->variables[i]->width == width;
    Term found = NULL;
    VEC_EACH (Term, choice, &g->r->e->choices->of_target) {
        if ((*choice)->width != width)
            continue;
        found = *choice;
        if (!before--)
            break;
    }
    return found;
}

/* A read of undef that the target makes at a lesser width, widened; NULL if there is none. */
static Term widened_undef(const Guesser *g, unsigned width, bool is_signed)
{
    Encoder *e = g->r->e;
    VEC_EACH (Input *, input, &e->choices->inputs) {
        const Term read = VEC_LAST(&(*input)->reads);
        if (!(*input)->undef || !term_is_true((*input)->undef) || read->width >= width)
            continue;
        const IeeeFormat from = sample_format(read->width), to = sample_format(width);
        if (encoder_float_notes(e)->len && from != IEEE_FORMAT_COUNT && to != IEEE_FORMAT_COUNT &&
            width <= 64)
            return term_float_convert(g->ts, from, to, read);
        return (is_signed ? term_sext : term_zext)(g->ts, read, width);
    }
    return NULL;
}

/* What a freeze's operand comes to if it is computed from what the target has frozen. */
static Term after_frozen(const Guesser *g, Term operand)
{
    VEC_EACH (Term, frozen, &g->frozen)
        operand = term_substitute(g->ts, operand, &(*frozen)->args[2], frozen, 1);
    return operand;
}

typedef enum { ROW_TWINS, ROW_SOLVED, ROW_IN_ORDER, ROW_HINTED, ROW_ZEROS, ROW_ONES } RowKind;

_Static_assert(ROW_ONES + 1 == GUESSED_ROWS, "there is one row of each kind");

static Term fallback(const Guesser *g, unsigned index, RowKind kind)
{
    const Universal *u = &g->universals[index];
    const Input *input = u->input;
    const bool is_unread = input && input->undef && term_is_true(input->undef) && !input->epoch;
    const Term widened =
        is_unread ? widened_undef(g, u->variable->width, kind == ROW_HINTED) : NULL;
    if (widened && kind < ROW_ZEROS)
        return widened;
    if (input && (!input->undef || kind < ROW_ZEROS)) {
        const unsigned read = kind <= ROW_SOLVED ? 0 : kind - ROW_SOLVED;
        return !read && input->frozen ? input->frozen : input->reads.items[read % input->reads.len];
    }
    const Term in_order = kind <= ROW_IN_ORDER && g->count < 512 ? choice_in_order(g, index) : NULL;
    if (in_order)
        return in_order;
    if (kind <= ROW_HINTED && u->guess && !is_open(g, u->guess))
        return u->of_freeze && kind == ROW_IN_ORDER ? after_frozen(g, u->guess) : u->guess;
    return term_int(g->ts, u->variable->width, kind == ROW_ONES ? -1 : 0);
}

static void fill_row(Guesser *g, Term *row, RowKind kind)
{
    g->row = row;
    for (unsigned i = 0; i < g->count; i++)
        row[i] = kind == ROW_TWINS ? g->universals[i].twin : NULL;
    if (kind <= ROW_SOLVED)
        solve_sinks(g);
    for (unsigned i = 0; i < g->count; i++)
        if (!row[i])
            row[i] = fallback(g, i, kind);
    if (kind <= ROW_SOLVED)
        guess_floats(g->r, (TermList){g->variables, g->count}, row, kind == ROW_TWINS);
}

static Guesser guesser_new(const Refinement *r, Term formula)
{
    Encoder *e = r->e;
    Guesser g = {r, e->ts, e->choices->universals.items, .count = e->choices->universals.len};
    TermVec roots = {0};
    g.variables = ARENA_ARRAY(e->arena, Term, g.count);
    VEC_PUSH(e->arena, &roots, formula);
    for (unsigned i = 0; i < g.count; i++) {
        g.variables[i] = g.universals[i].variable;
        if (g.universals[i].guess)
            VEC_PUSH(e->arena, &roots, g.universals[i].guess);
    }
    VEC_EACH (Sink, sink, &r->sinks) {
        VEC_PUSH(e->arena, &roots, sink->source.bits);
        VEC_PUSH(e->arena, &roots, sink->target.bits);
    }
    mark_open(&g, roots.items, roots.len);
    return g;
}

Term *align_choices(const Refinement *r, Term formula)
{
    Guesser g = guesser_new(r, formula);
    Term *rows = ARENA_ARRAY(r->e->arena, Term, (size_t)g.count * GUESSED_ROWS);
    for (RowKind kind = ROW_TWINS; kind <= ROW_ONES; kind++)
        fill_row(&g, rows + (size_t)kind * g.count, kind);
    return rows;
}
