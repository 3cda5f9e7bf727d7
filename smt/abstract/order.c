/* Words that are only moved about and compared need few bits, however wide they are. That is what
 * becomes of floats once their arithmetic is hidden, and so it is with minima and with addresses.
 *
 * Any other operation on words becomes a variable. Each word is cut into pieces, so that what is
 * selected, joined or compared is cut alike. All that the formula then sees of a piece is its order
 * among the variables' and constants' pieces of its width. So the constants may close ranks, if
 * each gap between them keeps room for all the variables or for as many as it had. Renumbering in
 * order takes any model to one of the narrow formula, and unsat carries over. */
#include <stdlib.h>

#include "smt/rung.h"

enum { MAX_WIDTH = 64 };

/* The pieces of one width. */
typedef struct {
    VEC(uint64_t) constants; /* rising, from zero to all ones */
    uint64_t *images;        /* NULL if they stay as they are */
    uint64_t variables;
    unsigned width;
} Scale;

typedef struct {
    Terms *ts;
    Arena arena;
    Cone cone;
    uint64_t *cuts; /* for each term, a bit where each piece starts; 0 if it is hidden */
    bool has_cut;
    Scale scales[MAX_WIDTH + 1];
    Term *narrowed;
} Narrowing;

static bool is_kept(Term a)
{
    unsigned widest = a->width;
    for (uint32_t i = 0; i < a->count; i++)
        widest = a->args[i]->width > widest ? a->args[i]->width : widest;
    const bool only_orders = a->op == TERM_ITE || a->op == TERM_EXTRACT || a->op == TERM_CONCAT ||
                             a->op == TERM_EQ || a->op == TERM_ULT || a->op == TERM_SLT;
    return a->count && widest <= (only_orders ? MAX_WIDTH : 1);
}

static void cut(Narrowing *n, uint32_t index, uint64_t cuts)
{
    cuts &= word_mask(n->cone.nodes[index].term->width);
    n->has_cut |= (cuts & ~n->cuts[index]) != 0;
    n->cuts[index] |= cuts;
}

/* `part` stands for the bits of `whole` from `low` on. */
static void cut_alike(Narrowing *n, uint32_t part, uint32_t whole, unsigned low)
{
    const uint64_t end = word_mask(n->cone.nodes[part].term->width) + 1;
    cut(n, part, 1 | n->cuts[whole] >> low);
    cut(n, whole, 1 | (n->cuts[part] | end) << low);
}

static void cut_operands(Narrowing *n, uint32_t index)
{
    const Term a = n->cone.nodes[index].term;
    const uint32_t *args = n->cone.nodes[index].args;
    for (uint32_t i = 0; i < a->count; i++)
        cut(n, args[i], a->op == TERM_SLT ? 1 | 1ULL << (a->args[i]->width - 1) : 1);
    if (a->op == TERM_EXTRACT) {
        cut_alike(n, index, args[0], a->low);
    } else if (a->op == TERM_CONCAT || a->op == TERM_ITE) {
        cut_alike(n, args[1], index, 0);
        cut_alike(n, args[a->op == TERM_ITE ? 2 : 0], index,
                  a->op == TERM_ITE ? 0 : a->args[1]->width);
    } else if (op_is_predicate(a->op)) {
        cut_alike(n, args[0], args[1], 0);
    }
}

/* The width of the piece that starts there. */
static unsigned piece_at(const Narrowing *n, uint32_t index, unsigned low)
{
    const uint64_t above = n->cuts[index] >> low >> 1;
    return above ? 1 + (unsigned)__builtin_ctzll(above) : n->cone.nodes[index].term->width - low;
}

static void count_pieces(Narrowing *n, uint32_t index)
{
    const Term a = n->cone.nodes[index].term;
    for (unsigned low = 0, width; low < a->width; low += width) {
        Scale *scale = &n->scales[width = piece_at(n, index, low)];
        if (term_is_const(a))
            VEC_PUSH(&n->arena, &scale->constants, a->value.word >> low & word_mask(width));
        else
            scale->variables++;
    }
}

static int rising(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Returns whether that saves a bit. */
static bool close_ranks(Arena *arena, Scale *scale, unsigned width)
{
    scale->width = width;
    if (!scale->variables || width == 1)
        return false;
    VEC_PUSH(arena, &scale->constants, 0);
    VEC_PUSH(arena, &scale->constants, word_mask(width));
    const uint32_t count = scale->constants.len;
    uint64_t *constants = scale->constants.items, *images = ARENA_ARRAY(arena, uint64_t, count);
    qsort(constants, count, sizeof *constants, rising);
    uint32_t widest = 1;
    for (uint32_t i = 1; i < count; i++) {
        const uint64_t step = constants[i] - constants[i - 1];
        images[i] = images[i - 1] + (step <= scale->variables ? step : scale->variables + 1);
        widest = step > constants[widest] - constants[widest - 1] ? i : widest;
    }
    const unsigned needed = MAX_WIDTH - (unsigned)__builtin_clzll(images[count - 1]);
    if (needed == width)
        return false;
    /* The widest gap takes up the slack, so that all ones stays the greatest. */
    for (uint32_t i = widest; i < count; i++)
        images[i] += word_mask(needed) - images[count - 1];
    scale->images = images;
    scale->width = needed;
    return true;
}

/* A word from one numbering to the other: each piece keeps its distance from the constant below. */
static uint64_t renumber(const Narrowing *n, uint32_t index, uint64_t word, bool widens)
{
    uint64_t result = 0;
    for (unsigned low = 0, narrow_low = 0, width; low < n->cone.nodes[index].term->width;
         low += width) {
        const Scale *scale = &n->scales[width = piece_at(n, index, low)];
        uint64_t piece =
            widens ? word >> narrow_low & word_mask(scale->width) : word >> low & word_mask(width);
        if (scale->images) {
            const uint64_t *from = widens ? scale->images : scale->constants.items;
            uint32_t below = scale->constants.len - 1;
            while (from[below] > piece)
                below--;
            piece += (widens ? scale->constants.items : scale->images)[below] - from[below];
        }
        result |= piece << (widens ? low : narrow_low);
        narrow_low += scale->width;
    }
    return result;
}

/* What the pieces below a cut come to. */
static unsigned narrow_width(const Narrowing *n, uint32_t index, unsigned end)
{
    unsigned total = 0;
    for (unsigned low = 0; low < end; low += piece_at(n, index, low))
        total += n->scales[piece_at(n, index, low)].width;
    return total;
}

static Term narrow(const Narrowing *n, uint32_t index)
{
    const ConeNode *node = &n->cone.nodes[index];
    const Term a = node->term;
    const unsigned width = narrow_width(n, index, a->width);
    if (term_is_const(a))
        return term_uint(n->ts, width, renumber(n, index, a->value.word, false));
    if (!is_kept(a))
        return term_var(n->ts, width, NULL);
    Term args[3] = {0};
    for (uint32_t i = 0; i < a->count; i++)
        args[i] = n->narrowed[node->args[i]];
    return a->op == TERM_EXTRACT
               ? term_extract(n->ts, args[0], narrow_width(n, node->args[0], a->low), width)
               : term_rebuild(n->ts, a, args);
}

/* NULL if that would save nothing. */
static Term narrow_formula(Narrowing *n)
{
    const uint32_t count = n->cone.len;
    n->cuts = ARENA_ARRAY(&n->arena, uint64_t, count);
    for (cut(n, count - 1, 1); n->has_cut; n->ts->work += count) {
        n->has_cut = false;
        for (uint32_t i = count; i-- > 0;)
            if (n->cuts[i] && is_kept(n->cone.nodes[i].term))
                cut_operands(n, i);
    }
    for (uint32_t i = 0; i < count; i++)
        if (n->cuts[i] && !is_kept(n->cone.nodes[i].term))
            count_pieces(n, i);
    bool is_narrower = false;
    for (unsigned width = 1; width <= MAX_WIDTH; width++)
        is_narrower |= close_ranks(&n->arena, &n->scales[width], width);
    if (!is_narrower)
        return NULL;
    n->narrowed = ARENA_ARRAY(&n->arena, Term, count);
    for (uint32_t i = 0; i < count; i++)
        n->narrowed[i] = n->cuts[i] ? narrow(n, i) : NULL;
    return n->narrowed[count - 1];
}

SmtAnswer solve_by_order(Solver *solver, Term formula, uint64_t limit)
{
    Terms *ts = solver->ts;
    Narrowing n = {.ts = ts};
    n.cone = cone_of(ts, &n.arena, &formula, 1);
    const Term narrowed = narrow_formula(&n);
    SmtAnswer answer =
        narrowed ? solve_by_clauses(solver, narrowed, limit) : answer_open(RUNG_ABSTRACT);
    if (answer.status == SMT_SAT) {
        Model *model = model_new(ts);
        for (uint32_t i = 0; i < n.cone.len; i++) {
            const Term a = n.cone.nodes[i].term;
            if (a->op == TERM_VAR && n.narrowed[i])
                model_set(
                    model, a,
                    wide_of(&ts->arena, a->width,
                            renumber(&n, i, model_value(answer.model, n.narrowed[i]).word, true)));
        }
        answer = answer_replay(answer.rung, model, formula);
    }
    arena_release(&n.arena);
    return answer_after(RUNG_ABSTRACT, answer);
}
