/* Guesses how the values of the source's loop follow from the phis of the target's. A guess that an
 * earlier encoding could not keep is banned, by its hash. */
#include "ir/constant.h"
#include "verify/align/counter.h"
#include "verify/align/guesser.h"
#include "verify/semantics/compute.h"

enum { MAX_FACTS = 160, MAX_RESTATED = 4 };

bool guess_relation(Guesser *g, Relation relation)
{
    Arena *arena = g->a->e->arena;
    const bool binds = relation.kind == RELATION_BINDS;
    if (!relation.expr || (!binds && g->hashes->len >= MAX_FACTS))
        return false;
    const Block *header = g->cut->visit ? g->cut->visit->loop->header : NULL;
    uint64_t hash = hash_mix(hash_mix((uintptr_t)header, (uintptr_t)g->block), relation.kind);
    hash =
        hash_mix(hash, relation.address ? expr_hash(relation.address) : (uintptr_t)relation.value);
    hash = hash_mix(hash, expr_hash(relation.expr));
    bool is_new = !intmap_get(&g->a->banned, hash);
    VEC_EACH (uint64_t, old, g->hashes)
        is_new &= *old != hash;
    if (!is_new)
        return false;
    VEC_PUSH(arena, &g->cut->relations, relation);
    VEC_PUSH(arena, g->hashes, hash);
    if (binds)
        ptrmap_put(arena, &g->known, relation.value, g);
    return true;
}

bool guess(Guesser *g, RelationKind kind, const Value *value, const Expr *expr)
{
    return guess_relation(g, (Relation){kind, expr, .value = value});
}

/* ---- Values that the target has too */

static uint64_t shape_of(const Value *value, unsigned depth)
{
    if (value->op == OP_CONST && value->bits.width <= 64)
        return hash_mix(OP_CONST, value->bits.word);
    while (op_has(value->op, TRAIT_CAST))
        value = value_arg(value, 0);
    uint64_t hash = 0;
    for (unsigned i = 0;
         depth && value_is_inst(value) && value->op != OP_PHI && i < value->arg_count; i++)
        hash += shape_of(value_arg(value, i), depth - 1);
    return hash_mix(hash, value->op);
}

/* Which operations use it, as a set. */
static uint64_t uses_of(const Value *value, unsigned depth)
{
    uint64_t set = 0;
    FOR_USES (use, value) {
        const Value *user = use->user;
        if (user->op != OP_PHI && user->op != OP_DEBUG)
            set |= (uint64_t)1 << hash_mix(user->op, depth) % 64 |
                   (depth ? uses_of(user, depth - 1) : 0);
    }
    return set;
}

static Term entry_bits(const Guesser *g, const Value *value, unsigned phi)
{
    const Cells cells = value ? g->a->e->side->values[value->id] : g->cut->visit->entered[phi];
    return cells.len ? cells.items[0]->base.bits : NULL;
}

/* How well the target's phi would do for the value; 0 if they do not start alike. */
static int fitness(Guesser *g, const Value *value, unsigned index, unsigned position)
{
    Aligner *a = g->a;
    const Value *phi = g->phis.items[index];
    const Term ours = entry_bits(g, value, 0), theirs = entry_bits(g, NULL, index);
    const bool same_type = type_same_shape(value->type, phi->type);
    if (!ours || !theirs ||
        (!same_type && (value->type->kind != TYPE_INT || phi->type->kind != TYPE_INT)))
        return 0;
    Sample x = sample_of(a, ours), y = sample_of(a, theirs);
    const unsigned width = ours->width < theirs->width ? ours->width : theirs->width;
    for (unsigned i = 0; i < SAMPLE_COUNT && width < 64; i++)
        x.values[i] &= word_mask(width), y.values[i] &= word_mask(width);
    const Cell *cell = a->e->side->values[value->id].items[0];
    const bool is_open = cell->input || term_is_true(cell->base.poison);
    const bool agree = ours == theirs || samples_agree(&x, &y) >= SAMPLE_COUNT - 2;
    const Counter p = counter_of(&a->loops[SOURCE], g->loop, value);
    const Counter q = counter_of(&a->loops[TARGET], g->cut->visit->loop, phi);
    const bool in_step = p.step && q.step && p.step * g->cut->trips == q.step;
    const bool may_agree =
        (same_type || in_step) && !(term_is_const(ours) && term_is_const(theirs));
    if (!(agree || is_open || may_agree) || (p.step && q.step && !in_step) ||
        (!same_type && q.step && !p.step && !p.stride && value->op == OP_PHI) ||
        (value->op != OP_PHI && term_is_const(ours) && !in_step && compute_is_pure(value)))
        return 0;
    const Value *next =
        value->op == OP_PHI ? counter_next(&a->loops[SOURCE], g->loop, value) : NULL;
    const Value *other = counter_next(&a->loops[TARGET], g->cut->visit->loop, phi);
    const uint64_t uses[] = {uses_of(value, 1), uses_of(phi, 1)};
    int score = 40 + 30 * agree + 20 * (ours == theirs && !term_is_const(ours)) + 10 * same_type;
    score += value->name.len && str_starts(phi->name, value->name)
                 ? 12 + 12 * str_equal(phi->name, value->name)
                 : 0;
    score += in_step ? 16 : !p.step != !q.step ? -16 : 0;
    for (unsigned depth = 0; next && other && depth < 4; depth++)
        score += 3 * (shape_of(next, depth) == shape_of(other, depth));
    score +=
        12 * __builtin_popcountll(uses[0] & uses[1]) / __builtin_popcountll(uses[0] | uses[1] | 1);
    return score + 2 * (position == index) - 24 * g->is_used[index];
}

static bool starts_alike(Guesser *g, const Value *value, unsigned index)
{
    Encoder *e = g->a->e;
    const Visit *visit = g->cut->visit;
    Cell *own = e->side->values[value->id].items[0], *cell = visit->entered[index].items[0];
    const Term guard = term_and(e->ts, e->side->now.guard, visit->entry.guard);
    g->a->confidence = EFFORT_LIKELY;
    return own->base.bits->width != cell->base.bits->width ||
           lemma_holds(e->lemmas, (Question){ASK_REFINES, guard, own, cell, .is_hunch = true});
}

/* The fittest pair is bound first. Returns how many are. */
static int bind_to_phis(Guesser *g, Values values)
{
    enum { LEAST = 34 };
    Builder *b = &g->build;
    const size_t count = (size_t)values.len * g->phis.len;
    int *scores = ARENA_ARRAY(g->a->e->arena, int, count), found = 0;
    for (size_t i = 0; i < count; i++)
        scores[i] = fitness(g, values.items[i / g->phis.len], i % g->phis.len, i / g->phis.len);
    while (count) {
        size_t best = 0;
        for (size_t i = 0; i < count; i++)
            best = scores[i] > scores[best] ? i : best;
        if (scores[best] < LEAST)
            break;
        const size_t row = best / g->phis.len, column = best % g->phis.len;
        const Value *value = values.items[row];
        const Expr *phi = expr_value(b, g->phis.items[column]);
        bool is_unsigned = false;
        FOR_USES (use, g->phis.items[column])
            is_unsigned |= use->user->op == OP_ZEXT && use->user->type == value->type;
        for (unsigned i = 0; value->op == OP_PHI && i < value->arg_count; i++)
            is_unsigned |= value_arg(value, i)->op == OP_ZEXT;
        const Op extends[] = {is_unsigned ? OP_ZEXT : OP_SEXT, is_unsigned ? OP_SEXT : OP_ZEXT};
        scores[best] = 0;
        if (ptrmap_get(&g->known, value) || !starts_alike(g, value, column) ||
            !(guess(g, RELATION_BINDS, value, expr_resize(b, extends[0], phi, value->type)) ||
              guess(g, RELATION_BINDS, value, expr_resize(b, extends[1], phi, value->type))))
            continue;
        found++;
        for (size_t i = column; i < count && !g->is_used[column]; i += g->phis.len)
            scores[i] -= 24;
        g->is_used[column] = true;
    }
    return found;
}

/* ---- Values that follow from the target's */

/* value = phi + a constant, as the samples of the two on entry suggest */
static bool bind_by_distance(Guesser *g, const Value *value, unsigned index)
{
    Builder *b = &g->build;
    const Value *phi = g->phis.items[index];
    const Term ours = entry_bits(g, value, 0), theirs = entry_bits(g, NULL, index);
    const Counter p = counter_of(&g->a->loops[SOURCE], g->loop, value);
    const Counter q = counter_of(&g->a->loops[TARGET], g->cut->visit->loop, phi);
    if (value->type != phi->type || !ours || ours->width > 64 || g->is_used[index] || !p.step ||
        p.step * g->cut->trips != q.step || phi->type->kind == TYPE_VECTOR)
        return false;
    const Sample x = sample_of(g->a, ours), y = sample_of(g->a, theirs);
    const uint64_t distance = x.values[0] - y.values[0];
    for (unsigned i = 1; i < SAMPLE_COUNT; i++)
        if ((x.values[i] - y.values[i] - distance) & word_mask(ours->width))
            return false;
    const Expr *amount = expr_int(b, type_int(b->context, ours->width), (int64_t)distance);
    return g->is_used[index] =
               guess(g, RELATION_BINDS, value,
                     type_is_ptr(phi->type) ? expr_offset(b, expr_value(b, phi), amount)
                                            : expr_binary(b, OP_ADD, expr_value(b, phi), amount));
}

/* value = its start + (phi - its start) * the ratio of their steps */
static bool bind_by_counter(Guesser *g, const Value *value, const Value *phi)
{
    Builder *b = &g->build;
    const Counter p = counter_of(&g->a->loops[SOURCE], g->loop, value);
    const Counter q = counter_of(&g->a->loops[TARGET], g->cut->visit->loop, phi);
    const int64_t step = p.step * g->cut->trips;
    const bool is_pointer = value->type->kind == TYPE_PTR;
    if (!(p.step || p.stride) || !q.step || phi->type->kind != TYPE_INT ||
        (p.stride ? (int64_t)g->cut->trips : step) % q.step)
        return false;
    const Type *type = is_pointer ? type_int(b->context, 64) : value->type;
    const Expr *gone = expr_binary(b, OP_SUB, expr_value(b, phi), expr_on_entry(b, phi));
    const Expr *moved = expr_resize(b, OP_SEXT, gone, type);
    const Expr *factor = expr_int(b, type, (p.stride ? (int64_t)g->cut->trips : step) / q.step);
    if (p.stride)
        factor = expr_binary(b, OP_MUL, factor, expr_value(b, p.stride));
    moved = expr_binary(b, OP_MUL, moved, factor);
    const Expr *start = expr_on_entry(b, value);
    return guess(g, RELATION_BINDS, value,
                 is_pointer ? expr_offset(b, start, moved) : expr_binary(b, OP_ADD, start, moved));
}

/* A counter that takes two values, which the target has made a flag. */
static bool bind_by_flag(Guesser *g, const Value *value, const Value *phi)
{
    Builder *b = &g->build;
    const int64_t step = counter_of(&g->a->loops[SOURCE], g->loop, value).step;
    if (!step || value->type->kind != TYPE_INT || phi->type != type_int(b->context, 1))
        return false;
    const Expr *has_stepped = expr_binary(b, OP_XOR, expr_value(b, phi), expr_on_entry(b, phi));
    const Expr *moved = expr_binary(b, OP_MUL, expr_resize(b, OP_ZEXT, has_stepped, value->type),
                                    expr_int(b, value->type, step));
    return guess(g, RELATION_BINDS, value, expr_binary(b, OP_ADD, expr_on_entry(b, value), moved));
}

/* A sum that the target keeps in the lanes of one or more vectors. */
static bool bind_by_reduction(Guesser *g, const Value *value)
{
    static const Op ops[][2] = {{OP_ADD, OP_REDUCE_ADD},   {OP_SUB, OP_REDUCE_ADD},
                                {OP_MUL, OP_REDUCE_MUL},   {OP_AND, OP_REDUCE_AND},
                                {OP_OR, OP_REDUCE_OR},     {OP_XOR, OP_REDUCE_XOR},
                                {OP_SMIN, OP_REDUCE_SMIN}, {OP_SMAX, OP_REDUCE_SMAX},
                                {OP_UMIN, OP_REDUCE_UMIN}, {OP_UMAX, OP_REDUCE_UMAX}};
    Builder *b = &g->build;
    const Value *next = counter_next(&g->a->loops[SOURCE], g->loop, value);
    for (unsigned i = 0; next && i < COUNT_OF(ops); i++) {
        const Expr *all = NULL;
        for (unsigned k = 0; next->op == ops[i][0] && k < g->phis.len; k++) {
            const Value *phi = g->phis.items[k];
            const Loops *loops = &g->a->loops[TARGET];
            const Value *other = counter_next(loops, g->cut->visit->loop, phi);
            if (phi->type->kind != TYPE_VECTOR || phi->type->element != value->type || !other ||
                other->op != next->op || counter_of(loops, g->cut->visit->loop, phi).step)
                continue;
            const Expr *own = expr_value(b, phi);
            all = all ? expr_binary(b, next->op == OP_SUB ? OP_ADD : next->op, all, own) : own;
        }
        if (all)
            return guess(g, RELATION_BINDS, value, expr_unary(b, ops[i][1], value->type, all));
    }
    return false;
}

/* The value in terms of what the cut knows: as it is on this trip, or with `is_next` as it would be
 * if it were computed for this trip at the end of the one before. */
static const Expr *restated(Guesser *g, SideId side, const Value *value, bool is_next,
                            unsigned depth)
{
    Builder *b = &g->build;
    const Loops *loops = &g->a->loops[side];
    const Loop *loop = side == SOURCE ? g->loop : g->cut->visit->loop;
    const Block *header = loop->header;
    if (!value_is_inst(value) || (value->block != header && block_dominates(value->block, header)))
        return expr_value(b, value);
    for (const Value *phi = header->first; phi->op == OP_PHI; phi = phi->next)
        if ((is_next ? counter_next(loops, loop, phi) : phi) == value &&
            (!is_next || depth < MAX_RESTATED))
            return expr_value(b, phi);
    if (!depth || !compute_is_pure(value))
        return NULL;
    const Expr **args = ARENA_ARRAY(b->arena, const Expr *, value->arg_count);
    for (unsigned i = 0; i < value->arg_count; i++)
        if (!(args[i] = restated(g, side, value_arg(value, i), is_next, depth - 1)))
            return NULL;
    return expr_like(b, value, args);
}

const Expr *guesser_restate(Guesser *g, const Value *value, unsigned depth)
{
    return restated(g, SOURCE, value, false, depth);
}

/* A phi that is computed from the others alike on entry and on each step. */
static const Expr *from_other_phis(Guesser *g, SideId side, const Value *phi)
{
    const Loops *loops = &g->a->loops[side];
    const Value *next = counter_next(loops, loops->innermost[phi->block->id], phi);
    return next && next != phi ? restated(g, side, next, true, MAX_RESTATED) : NULL;
}

static const Expr *restated_once(Builder *b, const Value *inst)
{
    const Expr **args = ARENA_ARRAY(b->arena, const Expr *, inst->arg_count);
    for (unsigned i = 0; i < inst->arg_count; i++)
        args[i] = expr_value(b, value_arg(inst, i));
    return expr_like(b, inst, args);
}

/* The target may do after its phi what the source does on each way in. */
static bool bind_to_sunk(Guesser *g, const Value *value, unsigned index)
{
    const Value *first = value_arg(value, 0), *like = NULL;
    bool enters_alike = !g->is_used[index] && value_is_inst(first) && compute_is_pure(first);
    for (unsigned i = 0; i < value->arg_count; i++)
        enters_alike &= value_arg(value, i)->op == first->op;
    const Value *last = g->phis.items[index];
    for (unsigned depth = 0; enters_alike && last && !like && depth < MAX_RESTATED; depth++) {
        const Value *next = NULL;
        FOR_USES (use, last) {
            const Value *user = use->user;
            if (user->block == g->cut->visit->loop->header && compute_is_pure(user))
                next = user;
            like = next && next->op == first->op && next->type == value->type ? next : like;
        }
        last = next;
    }
    return like && (g->is_used[index] = guess(g, RELATION_BINDS, value,
                                              restated(g, TARGET, like, false, MAX_RESTATED)));
}

static void bind_the_rest(Guesser *g, Values values)
{
    Builder *b = &g->build;
    VEC_EACH (const Value *, it, &values) {
        const Value *value = *it;
        bool is_bound = ptrmap_get(&g->known, value);
        if (!is_bound && value->op != OP_PHI && compute_is_pure(value))
            guess(g, RELATION_BINDS, value, restated_once(b, value));
        if (is_bound || value->op != OP_PHI || !g->cut->visit)
            continue;
        /* The target has kept the shape of a loop, but never goes round. */
        is_bound = term_is_false(g->cut->visit->step.guard) &&
                   guess(g, RELATION_BINDS, value, expr_on_entry(b, value));
        for (unsigned i = 0; !is_bound && i < g->phis.len; i++)
            is_bound = bind_to_sunk(g, value, i) || bind_by_distance(g, value, i);
        for (unsigned same = 2; same-- > 0;)
            for (unsigned i = 0; !is_bound && i < g->phis.len; i++)
                is_bound = (g->is_used[i] == same) && bind_by_counter(g, value, g->phis.items[i]);
        /* A load that is made again for each trip may give the same each time. */
        const Value *next = counter_next(&g->a->loops[SOURCE], g->loop, value);
        for (unsigned i = 0; !is_bound && i < g->phis.len; i++)
            is_bound = !g->is_used[i] && bind_by_flag(g, value, g->phis.items[i]);
        if (!is_bound && !bind_by_reduction(g, value) &&
            !guess(g, RELATION_BINDS, value, from_other_phis(g, SOURCE, value)) && next &&
            (next == value || next->op == OP_LOAD))
            guess(g, RELATION_BINDS, value, expr_on_entry(b, value));
    }
}

int relations_guess(Aligner *a, const Block *block, Cut *cut, Hashes *hashes)
{
    Arena *arena = a->e->arena;
    const Loops *loops = &a->loops[SOURCE];
    Guesser g = {a,     {arena, a->pair->before->module->context},
                 block, loops->innermost[block->id],
                 cut,   .hashes = hashes};
    for (const Value *phi = cut->visit ? cut->visit->loop->header->first : NULL;
         phi && phi->op == OP_PHI; phi = phi->next)
        VEC_PUSH(arena, &g.phis, phi);
    g.is_used = ARENA_ARRAY(arena, bool, g.phis.len);
    Values values = {0};
    for (uint32_t at = g.loop->first; at <= loops->positions[block->id]; at++)
        FOR_INSTS (inst, loops->order[at])
            if (inst->use_count && induction_forgets(loops, block, inst))
                VEC_PUSH(arena, &values, inst);
    sweeps_guess(&g);
    const int found = bind_to_phis(&g, values) + (cut->sweep != NULL);
    bool is_thorough = a->is_thorough || cut->sweep || cut->trips > 1;
    VEC_EACH (Relation, relation, &cut->relations)
        is_thorough |= relation->expr->args != NULL;
    bind_the_rest(&g, values);
    if (cut->visit)
        held_guess(&g);
    for (unsigned i = 0; cut->visit && i < g.phis.len; i++) {
        const Value *phi = g.phis.items[i];
        if (g.is_used[i])
            continue;
        if (counter_of(&a->loops[TARGET], cut->visit->loop, phi).step)
            is_thorough = true;
        guess_comparison(&g, PRED_EQ, expr_value(&g.build, phi), from_other_phis(&g, TARGET, phi));
    }
    VEC_EACH (const Value *, phi, &g.phis)
        guess_facts(&g, *phi, TARGET, is_thorough);
    VEC_EACH (const Value *, value, &values)
        if ((*value)->op == OP_PHI && is_thorough)
            ptrmap_get(&g.known, *value) ? guess_bounds(&g, *value, *value, SOURCE, 2)
                                         : guess_facts(&g, *value, SOURCE, true);
    return !values.len || !g.phis.len ? -1 : found + (cut->trips > 1);
}
