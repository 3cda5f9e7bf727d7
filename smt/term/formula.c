#include "smt/term/formula.h"

#include <stdlib.h>

#include "support/pack.h"

typedef struct {
    Term term;
    bool positive;
} Literal;

static int youngest_first(const void *left, const void *right)
{
    const Literal *a = left, *b = right;
    return a->term == b->term ? a->positive - b->positive : a->term->id < b->term->id ? 1 : -1;
}

/* The operands of nested uses of `op`, seen through negations by De Morgan's laws. */
static TermVec flatten(Terms *ts, Term formula, TermOp op)
{
    const TermOp dual = op == TERM_AND ? TERM_OR : TERM_AND;
    Arena arena = {0};
    VEC(Literal) stack = {0}, found = {0};
    IntMap seen = {0};
    VEC_PUSH(&arena, &stack, (Literal){formula, true});
    while (stack.len) {
        const Literal next = VEC_POP(&stack);
        const Term a = next.term;
        void **visit = intmap_slot(&arena, &seen, 2 * (uint64_t)a->id + next.positive);
        if (*visit)
            continue;
        *visit = ts;
        if (a->op != TERM_NOT && a->op != (next.positive ? op : dual))
            VEC_PUSH(&arena, &found, next);
        else
            for (uint32_t i = 0; i < a->count; i++)
                VEC_PUSH(&arena, &stack,
                         (Literal){a->args[i], next.positive != (a->op == TERM_NOT)});
    }
    ts->work += 2 * (uint64_t)seen.len;
    if (found.len > 1)
        qsort(found.items, found.len, sizeof(Literal), youngest_first);
    TermVec terms = {0};
    VEC_EACH (Literal, it, &found)
        VEC_PUSH(&ts->arena, &terms, it->positive ? it->term : term_not(ts, it->term));
    arena_release(&arena);
    return terms;
}

TermVec formula_conjuncts(Terms *ts, Term formula)
{
    return flatten(ts, formula, TERM_AND);
}

TermVec formula_disjuncts(Terms *ts, Term formula)
{
    return flatten(ts, formula, TERM_OR);
}

TermVec formula_goal_first(Terms *ts, Term formula)
{
    enum { CONSIDERED = 6 };
    const TermVec conjuncts = formula_conjuncts(ts, formula);
    Arena arena = {0};
    uint32_t largest = 0;
    for (uint32_t i = 0; conjuncts.len > 1 && i < conjuncts.len && i < CONSIDERED; i++) {
        const Term conjunct = conjuncts.items[i];
        const uint32_t size = cone_of(ts, &arena, &conjunct, 1).len;
        if (size <= largest)
            continue;
        largest = size;
        conjuncts.items[i] = conjuncts.items[0];
        conjuncts.items[0] = conjunct;
    }
    arena_release(&arena);
    return conjuncts;
}

Term formula_conjunction(Terms *ts, const Term *conjuncts, unsigned count)
{
    Term all = term_bool(ts, true);
    while (count-- > 0)
        all = term_and(ts, all, conjuncts[count]);
    return all;
}

static uint32_t find(uint32_t *parents, uint32_t index)
{
    while (parents[index] != index)
        index = parents[index] = parents[parents[index]];
    return index;
}

TermVec formula_components(Terms *ts, Term formula)
{
    const TermVec conjuncts = formula_conjuncts(ts, formula);
    Arena arena = {0};
    const Cone cone = cone_of(ts, &arena, conjuncts.items, conjuncts.len);
    uint32_t *parents = ARENA_ARRAY(&arena, uint32_t, cone.len);
    IntMap first_uses = {0};
    for (uint32_t i = 0; i < cone.len; i++) {
        const ConeNode *node = &cone.nodes[i];
        parents[i] = i;
        for (uint32_t k = 0; k < node->term->count; k++)
            if (!term_is_const(node->term->args[k]))
                parents[find(parents, node->args[k])] = i;
        if (node->term->op != TERM_APPLY)
            continue;
        void **use = intmap_slot(&arena, &first_uses, node->term->function->id);
        *use = *use ? *use : (void *)node;
        parents[find(parents, (uint32_t)((const ConeNode *)*use - cone.nodes))] = i;
    }
    Term *parts = ARENA_ARRAY(&arena, Term, cone.len);
    for (uint32_t i = conjuncts.len; i-- > 0;) {
        Term *part = &parts[find(parents, cone.roots[i])];
        *part = *part ? term_and(ts, *part, conjuncts.items[i]) : conjuncts.items[i];
    }
    TermVec components = {0};
    for (uint32_t i = 0; i < conjuncts.len; i++) {
        Term *part = &parts[find(parents, cone.roots[i])];
        if (*part)
            VEC_PUSH(&ts->arena, &components, *part);
        *part = NULL;
    }
    arena_release(&arena);
    return components;
}

Str formula_shape(Terms *ts, Term formula)
{
    Arena arena = {0};
    const Cone cone = cone_of(ts, &arena, &formula, 1);
    Buf bytes = {0};
    for (uint32_t i = 0; i < cone.len; i++) {
        const Term a = cone.nodes[i].term;
        pack_number(&bytes, a->op | (uint64_t)a->format << 8 | (uint64_t)a->mode << 16);
        pack_number(&bytes, a->width);
        if (a->op == TERM_CONST || a->op == TERM_APPLY || a->op == TERM_EXTRACT)
            pack_number(&bytes, a->op == TERM_CONST   ? a->id
                                : a->op == TERM_APPLY ? a->function->id
                                                      : a->low);
        for (uint32_t k = 0; k < a->count; k++)
            pack_number(&bytes, cone.nodes[i].args[k]);
    }
    const Str shape = buf_finish(&ts->arena, &bytes);
    arena_release(&arena);
    return shape;
}
