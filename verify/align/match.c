/* Follows the source's run, and finds a state of the target that it may take, by an instruction
 * that does the same. */
#include "verify/align/matching.h"
#include "verify/semantics/memory/entry.h"

static int operands_alike(Aligner *a, const Sighting *own, const Sighting *other)
{
    int score = 0;
    for (unsigned i = 0; i < own->inst->arg_count && i < other->inst->arg_count; i++) {
        if (!own->operands[i].len || !other->operands[i].len)
            continue;
        const Cell *x = own->operands[i].items[0], *y = other->operands[i].items[0];
        if (x->base.bits->width != y->base.bits->width ||
            own->operands[i].len != other->operands[i].len ||
            (x->base.object && term_is_false(term_eq(a->e->ts, x->base.bits, y->base.bits)))) {
            score -= 8;
        } else if (x->base.bits == y->base.bits ||
                   x->base.bits == term_not(a->e->ts, y->base.bits)) {
            score += term_is_const(x->base.bits) ? 3 : 8;
        } else {
            const Sample p = sample_of(a, x->base.bits), q = sample_of(a, y->base.bits);
            const bool agree = x->base.bits->width > 1 && samples_agree(&p, &q) >= SAMPLE_COUNT - 2;
            score += agree ? 5 : p.support == q.support ? 3 : p.support & q.support ? -2 : -5;
        }
    }
    return score;
}

/* Whether the two ways have plainly parted, at a branch that both sides have. */
static bool have_parted(Aligner *a, Term ours, Term theirs)
{
    const Path *ways[] = {path_of(a->e, ours), path_of(a->e, theirs)};
    const Path *common = path_common(ways[0], ways[1]);
    if (ways[0] == common || ways[1] == common)
        return false;
    const Term steps[] = {path_at_depth(ways[0], common->depth + 1)->step,
                          path_at_depth(ways[1], common->depth + 1)->step};
    return term_is_false(term_and(a->e->ts, steps[0], steps[1]));
}

static Ranking counterparts(Aligner *a, const Sighting *own)
{
    enum { BACK = 12, AHEAD = 40, FARTHEST = 500 };
    const struct Matching *m = a->matching;
    const Indices *like = intmap_get(&m->by_kind, sighting_kind(own->inst));
    Ranking ranking = {0};
    uint32_t near = 0;
    for (uint32_t step = like ? like->len : 0; step; step /= 2)
        while (near + step <= like->len && like->items[near + step - 1] < m->last_sighting)
            near += step;
    for (uint32_t i = near > FARTHEST ? near - FARTHEST : 0;
         like && i < like->len && i < near + FARTHEST; i++) {
        const Sighting *other = &m->sightings[TARGET].items[like->items[i]];
        const bool same_guard = other->state.guard == own->state.guard;
        const bool same_calls = other->state.calls == own->state.calls;
        const bool same_memory = other->state.memory == own->state.memory;
        if (!same_guard && !(same_calls && same_memory && like->len < 400) &&
            (i + BACK < near || i > near + AHEAD))
            continue;
        if (!same_guard && have_parted(a, own->state.guard, other->state.guard))
            continue;
        ranking_add(&ranking, like->items[i],
                    operands_alike(a, own, other) + 9 * same_guard + 4 * same_calls +
                        3 * same_memory - 6 * other->is_met - ranking_distance(near, i));
    }
    return ranking;
}

/* 1 + the index of the one way by which a branch leaves its loop, or 0. */
static unsigned way_out(const Aligner *a, SideId side, const Value *inst)
{
    const Loop *loop = inst->op == OP_BR ? a->loops[side].innermost[inst->block->id] : NULL;
    unsigned ways = 0;
    for (unsigned i = 0; loop && i < 2; i++)
        ways |= (unsigned)!loop_holds(&a->loops[side], loop, inst->targets[i]) << i;
    return ways % 3;
}

/* Whether the target has made the condition a part of another. */
static bool is_folded(const Aligner *a, const Cell *condition)
{
    const Indices *made = intmap_get(&a->matching->targets, cell_identity(condition));
    for (uint32_t i = 0; made && i < made->len; i++) {
        const Entry *entry = &a->matching->entries.items[made->items[i]];
        FOR_USES (use, entry->inst)
            if (use->user->type == entry->inst->type && use->user->op != OP_PHI)
                return true;
    }
    return false;
}

/* Whether the target does here what may be the same, with an unknown fewer that the path makes
 * idle, or tests the same unknowns. Samples do not keep to the path. */
static bool is_in_step(const Sighting *own, const Sighting *like, const Sample *p, const Sample *q)
{
    const int lost = __builtin_popcountll(p->support ^ q->support);
    return !like->is_met && own->state.guard == like->state.guard &&
           own->state.memory == like->state.memory && !(q->support & ~p->support) &&
           (own->inst->op == OP_BR ? lost <= 1 : lost == 1 && samples_agree(p, q) >= 2);
}

static void match_operands(Aligner *a, const Sighting *own, const Sighting *like)
{
    const Value *inst = own->inst;
    const unsigned exits[] = {way_out(a, SOURCE, inst), way_out(a, TARGET, like->inst)};
    for (unsigned i = 0; i < inst->arg_count && i < like->inst->arg_count; i++) {
        const Value *value = value_arg(inst, i);
        if (value_is_constant(value) || own->operands[i].len != like->operands[i].len ||
            values_try_whole(a, value, like->operands[i]))
            continue;
        for (unsigned lane = 0; lane < own->operands[i].len; lane++) {
            Cell *cell = like->operands[i].items[lane];
            const Term bits = own->operands[i].items[lane]->base.bits;
            if (cell_same(own->operands[i].items[lane], cell) ||
                bits->width != cell->base.bits->width)
                continue;
            const Sample p = sample_of(a, bits), q = sample_of(a, cell->base.bits);
            const unsigned agree = samples_agree(&p, &q);
            const bool swaps = exits[0] && exits[1] ? exits[0] != exits[1]
                                                    : inst->op == OP_BR && agree < SAMPLE_COUNT / 2;
            const bool is_close = (swaps ? SAMPLE_COUNT - agree : agree) >= SAMPLE_COUNT - 1 &&
                                  (p.support & q.support || !p.support || !q.support);
            const bool is_needed = inst->op == OP_BR ? exits[0] && exits[1] : !inst_is_access(inst);
            /* Little that follows can be matched, if a test or a call in the same state is not. */
            const bool is_vital = !inst_is_access(inst) && !like->is_met && is_close &&
                                  p.support == q.support && own->state.calls == like->state.calls &&
                                  !is_folded(a, own->operands[i].items[lane]);
            if (values_try(a, value, lane, swaps ? values_negate(a, value->type, cell) : cell,
                           is_vital ? EFFORT_KEEN
                           : is_close || is_needed || is_in_step(own, like, &p, &q)
                               ? EFFORT_SURE
                               : EFFORT_LIKELY))
                continue;
            if (inst->op == OP_BR)
                values_try(a, value, 0, swaps ? cell : values_negate(a, value->type, cell),
                           EFFORT_GLANCE);
            break;
        }
    }
}

/* A branch that the target lacks may be one that it has decided. */
static void decide_branch(Aligner *a, const Value *inst, const Sighting *like)
{
    const Value *condition = value_arg(inst, 0);
    const Cell *cell = value_cells(a->e, condition).items[0];
    const Term bits = cell->base.bits;
    const Term theirs = like ? like->operands[0].items[0]->base.bits : NULL;
    if (term_is_const(bits) || bits == theirs || term_not(a->e->ts, bits) == theirs ||
        (!a->is_thorough && is_folded(a, cell)))
        return;
    const Sample sample = sample_of(a, bits);
    for (unsigned i = 0; i < 2; i++)
        if (values_try(a, condition, 0,
                       cell_of_term(a->e, term_bool(a->e->ts, sample.values[1] ^ i)),
                       a->is_thorough ? EFFORT_SURE : EFFORT_LIKELY))
            return;
}

/* Stores may be moved among other accesses, so what differs is looked into closely only at a call.
 * Stores that were merged or overwritten are plain to see, and best settled before they are read.
 */
static void match_state(Aligner *a, const Value *inst, const State *state)
{
    enum { PATIENCE = 32 };
    const State *now = &a->e->side->now;
    const bool is_call = inst_is_call(inst);
    a->confidence = EFFORT_LIKELY;
    if (now->calls != state->calls && matching_is_new(a, now->calls, state->calls->id))
        parts_take_calls(a->parts, state->calls);
    const bool reads = inst->op == OP_LOAD || inst->op == OP_MEMCPY || inst->op == OP_MEMMOVE;
    const unsigned patience = is_call ? UINT32_MAX : reads || !inst->next ? PATIENCE : 0;
    const uint64_t attempt = is_call ? (uintptr_t)inst : (uintptr_t)state->memory + patience;
    a->confidence = is_call || !inst->next ? EFFORT_LIKELY : EFFORT_GLANCE;
    const Cut *open = a->parts->induction->open;
    if (now->memory != state->memory && inst->op != OP_RET && !(open && open->sweep) &&
        matching_is_new(a, now->memory, attempt))
        parts_take_memory(a->parts, state->memory, patience);
}

static void match_instruction(Aligner *a, const Sighting *own)
{
    enum { LEAST_SCORE = 2 };
    struct Matching *m = a->matching;
    const Value *inst = own->inst;
    const Ranking ranking = counterparts(a, own);
    Sighting *like = NULL;
    for (unsigned i = 0; i < ranking.len && i < MAX_TRIED && !like; i++) {
        Sighting *other = &m->sightings[TARGET].items[ranking.indices[i]];
        const Term guard = other->state.guard;
        a->confidence = EFFORT_LIKELY;
        if ((ranking.scores[i] >= LEAST_SCORE || !inst_is_access(inst)) &&
            (guard == own->state.guard ||
             (matching_is_new(a, NULL, guard->id) && parts_take_guard(a->parts, guard))))
            like = other;
    }
    /* It may have been merged with another, or hoisted. */
    Sighting *first = ranking.len ? &m->sightings[TARGET].items[ranking.indices[0]] : NULL;
    if (!like && first && inst->op != OP_BR && !inst_is_access(inst) &&
        lemma_implies(a->e->lemmas, own->state.guard, first->state.guard, true))
        like = first;
    if (like) {
        if (!like->is_met || !inst_is_access(inst))
            match_operands(a, own, like);
        if (inst->op != OP_BR || operands_alike(a, sighting_add(a, inst), like) >= 8)
            match_state(a, inst, &like->state);
        const bool is_same =
            !inst_is_access(inst) || operands_alike(a, sighting_add(a, inst), like) > 0;
        like = is_same ? like : NULL;
    }
    if (inst->op == OP_BR)
        decide_branch(a, inst, like);
    if (like) {
        like->is_met = true;
        m->last_sighting = (uint32_t)(like - m->sightings[TARGET].items);
        m->last_entry = like->first_entry;
    }
    m->counterpart = like;
}

/* Of the trips that make one of the target's, all but the last must go on. */
static bool must_go_round(Aligner *a, const Value *inst)
{
    const Cut *cut = a->parts->induction->open;
    if (!cut || !cut->visit || cut->arrivals + 1 >= cut->trips || inst->op != OP_BR ||
        !inst->arg_count || a->loops[SOURCE].innermost[inst->block->id] != cut->loop)
        return false;
    unsigned exits = 0;
    for (uint32_t at = cut->visit->loop->first; at < cut->visit->loop->end; at++)
        exits += a->loops[TARGET].order[at]->last->arg_count &&
                 way_out(a, TARGET, a->loops[TARGET].order[at]->last);
    const unsigned way = way_out(a, SOURCE, inst);
    return way && exits < cut->trips &&
           values_try(a, value_arg(inst, 0), 0, cell_of_term(a->e, term_bool(a->e->ts, way == 2)),
                      EFFORT_KEEN);
}

static void match_passed(Aligner *a, const Value *value, unsigned lane, const Sighting *like)
{
    Cell *own = a->e->side->values[value->id].items[lane], *best = NULL;
    const Sample sample = sample_of(a, own->base.bits);
    unsigned most = 0;
    VEC_EACH (Cell *const, cell, &like->passed) {
        if (cell_same(own, *cell))
            return;
        const Sample other = sample_of(a, (*cell)->base.bits);
        const unsigned score =
            1 + samples_agree(&sample, &other) + (sample.support == other.support);
        if ((*cell)->base.bits->width == own->base.bits->width && score > most)
            best = *cell, most = score;
    }
    if (best && matching_is_new(a, best, (uintptr_t)own))
        values_try(a, value, lane, best, most > SAMPLE_COUNT ? EFFORT_SURE : EFFORT_LIKELY);
}

/* What is the same at the end of each arm is the same once they have joined, and what an arm knows
 * is easiest to use while in it. */
static void match_arm(Aligner *a, const Value *jump)
{
    enum { PATIENCE = 16 };
    const State *now = &a->e->side->now;
    const Sighting *like = ptrmap_get(&a->matching->by_guard, now->guard);
    const Block *join = jump->targets[0];
    if (!like || like->inst->op != OP_BR || join->preds.len < 2)
        return;
    for (const Value *phi = join->first; is_short_phi(phi); phi = phi->next) {
        const Value *value = phi_value(phi, jump->block);
        for (unsigned i = 0; !value_is_constant(value) && i < a->e->side->values[value->id].len;
             i++)
            match_passed(a, value, i, like);
    }
    a->confidence = EFFORT_LIKELY;
    if (now->calls == like->state.calls && now->memory != like->state.memory &&
        matching_is_new(a, jump, (uintptr_t)like->state.memory))
        parts_take_memory(a->parts, like->state.memory, PATIENCE);
}

/* ---- As the two run */

void match_at_block(Aligner *a, const Block *block)
{
    if (a->e->side->id == SOURCE)
        sightings_index(a);
    matching_of(a)->counterpart = NULL;
    a->confidence = EFFORT_LIKELY;
    /* The target may lack the block because no run comes to it. */
    if (a->e->side->id == SOURCE && block->preds.len == 1 &&
        !ptrmap_get(&a->matching->by_guard, a->e->side->now.guard) &&
        parts_take_guard(a->parts, term_bool(a->e->ts, false)))
        return;
    for (const Value *phi = block->first; phi->op == OP_PHI; phi = phi->next)
        values_match(a, sighting_add(a, phi));
}

void match_before(Aligner *a, const Value *inst)
{
    matching_of(a)->counterpart = NULL;
    if (a->e->side->id == SOURCE)
        values_match_uses(a, inst);
    const Sighting own = *sighting_add(a, inst);
    const bool is_decided =
        inst->op == OP_BR && inst->arg_count && term_is_const(own.operands[0].items[0]->base.bits);
    if (a->e->side->id == SOURCE && sighting_kind(inst) && !is_decided && !must_go_round(a, inst))
        match_instruction(a, &own);
    else if (a->e->side->id == SOURCE && inst->op == OP_BR && !inst->arg_count)
        match_arm(a, inst);
}

void match_after(Aligner *a, const Value *inst)
{
    if (inst->op != OP_DEBUG)
        values_match(a, &VEC_LAST(&a->matching->sightings[a->e->side->id]));
}

uint32_t match_event(Aligner *a, const Call *call, unsigned nth)
{
    const Parts *p = a->parts;
    const Sighting *like = a->matching->counterpart;
    IntMap *events = &a->matching->events;
    for (uint32_t i = events->len ? 0 : p->events.len; i-- > 0;)
        ptrmap_put(a->e->arena, events, p->events.items[i].inst, &p->events.items[i]);
    const Event *first = like && !nth ? ptrmap_get(events, like->inst) : NULL;
    if (first)
        return (uint32_t)(first - p->events.items);
    Ranking ranking = {0};
    for (uint32_t i = 0; i < p->events.len; i++) {
        const Event *event = &p->events.items[i];
        const bool is_like = like && event->inst == like->inst;
        const bool may_follow = event->last == call->state.calls || !term_is_const(event->last) ||
                                !term_is_const(call->state.calls);
        const bool is_indirect = op_has(event->inst->op, TRAIT_WRITES) && !call->name.len;
        if (may_follow && (sighting_kind(event->inst) == sighting_kind(call->inst) ||
                           (is_indirect && event->inst->arg_count == call->inst->arg_count)))
            ranking_add(&ranking, i,
                        100 * is_like + 8 * (event->last == call->state.calls) +
                            8 * (event->guard == call->state.guard) -
                            ranking_distance(a->e->calls->events[SOURCE].len, i));
    }
    return nth < ranking.len ? ranking.indices[nth] : UINT32_MAX;
}
