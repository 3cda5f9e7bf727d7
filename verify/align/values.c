/* Finds a cell of the target that the source's may give way to, by its samples. */
#include "ir/constant.h"
#include "verify/align/matching.h"
#include "verify/refine/loads.h"
#include "verify/semantics/compute.h"

enum { LOOK_BACK = 80, LOOK_AHEAD = 500, MAX_MISSES = 4 };

Cell *values_negate(Aligner *a, const Type *type, Cell *cell)
{
    Value *ones = constant_int(a->pair->before->module->context, type, -1);
    const Cells operands[] = {{&cell, 1}, value_cells(a->e, ones)};
    const bool is_float = type_is_float(type);
    Value *inst = inst_new(a->e->arena, is_float ? OP_FNEG : OP_XOR, type, is_float ? 1 : 2,
                           (Value *[]){ones, ones});
    return compute_on(a->e, inst, operands).items[0];
}

bool values_try(Aligner *a, const Value *value, unsigned lane, Cell *cell, Confidence effort)
{
    Cell *own = a->e->side->values[value->id].items[lane];
    a->confidence = effort;
    if (encoder_failed(a->e))
        return false;
    if (cell_same(own, cell))
        return true;
    if (own->base.bits->width != cell->base.bits->width ||
        !own->base.object != !cell->base.object ||
        (own->base.object && term_is_false(term_eq(a->e->ts, own->base.bits, cell->base.bits))))
        return false;
    if (a->is_exact && a->parts->has_run && !own->choices.len &&
        !lemma_holds(a->e->lemmas,
                     (Question){ASK_REFINES, a->e->side->now.guard, cell, own, .is_hunch = true}))
        return false;
    if (!parts_take_cell(a->parts, value, lane, cell))
        return false;
    match_share(a, cell);
    ptrmap_put(a->e->arena, &a->matching->taken, own, cell);
    return true;
}

/* Whether the target does something else here to the same operands, as zext for sext. Samples do
 * not keep to the path, which may be all that makes the two equal. */
static bool is_variant(Aligner *a, const Cell *own, const Entry *entry)
{
    const Cell *cell = entry->cell;
    bool is = own->recipe.inst && cell->recipe.inst && own->count == cell->count &&
              own->base.bits->width > 1 && entry->guard == a->e->side->now.guard &&
              !match_is_shared(a, cell);
    for (unsigned i = 0; is && i < own->count; i++)
        is = cell_same(own->args[i], cell->args[i]);
    return is;
}

static bool is_operand(const Cell *own, const Cell *cell)
{
    bool is = false;
    for (unsigned i = 0; own->recipe.inst && i < own->count; i++)
        is |= own->args[i] == cell;
    return is;
}

/* Negates the sample of a float, if it is then more like the other. */
static bool turn_toward(Sample *sample, unsigned width, const Sample *other)
{
    Sample negated = *sample;
    for (unsigned i = 0; i < COUNT_OF(negated.values); i++)
        negated.values[i] ^= (uint64_t)1 << (width - 1) % 64;
    const bool turns = samples_agree(&negated, other) > samples_agree(sample, other);
    *sample = turns ? negated : *sample;
    return turns;
}

static int likeness(Aligner *a, const Value *inst, const Cell *own, const Sample *own_sample,
                    uint32_t index)
{
    Sample turned = *own_sample, *sample = &turned;
    const struct Matching *m = a->matching;
    const Entry *entry = &m->entries.items[index];
    const Cell *cell = entry->cell;
    const unsigned width = own->base.bits->width;
    const uint64_t both = sample->support & entry->sample.support;
    const bool same_support = sample->support == entry->sample.support;
    if (cell->base.bits->width != width || !cell->base.object != !own->base.object ||
        (!both && !same_support) || !names_allow(a->e, cell))
        return 0;
    if (type_is_float(inst->type))
        turn_toward(sample, width, &entry->sample);
    unsigned agree =
        is_variant(a, own, entry) ? SAMPLE_COUNT : samples_agree(sample, &entry->sample);
    unsigned varied = 0;
    agree = width == 1 && agree < SAMPLE_COUNT / 2 ? SAMPLE_COUNT - agree : agree;
    for (unsigned i = 1; i < SAMPLE_COUNT; i++)
        varied += sample->values[i] != sample->values[i - 1];
    const unsigned least = width == 1 || varied < 3 ? SAMPLE_COUNT - same_support
                           : same_support           ? SAMPLE_COUNT - 4
                                                    : SAMPLE_COUNT - 2;
    const int overlap = 12 * __builtin_popcountll(both | 1) /
                        __builtin_popcountll(sample->support | entry->sample.support | 1);
    const bool is_next = type_is_float(inst->type)
                             ? type_is_float(entry->inst->type)
                             : ranking_distance(m->last_entry, index) < 4 && width > 1;
    if ((agree < least && !(is_next && same_support && !match_is_shared(a, cell))) ||
        ((width == 1 || varied < 3) && overlap < 6))
        return 0;
    return 4 * (int)agree + 12 * samples_are_equal(sample, &entry->sample) + overlap +
           3 * (entry->inst->op == inst->op) + 3 * !match_is_shared(a, cell) +
           8 * (type_is_float(inst->type) && is_operand(own, cell)) -
           ranking_distance(m->last_entry, index);
}

/* Values that agree only on small inputs may be equal by what is known of their operands. */
static Confidence confidence_in(Aligner *a, const Value *inst, const Cell *own,
                                const Sample *sample, const Entry *entry)
{
    const bool is_unmet = !match_is_shared(a, entry->cell), is_wide = own->base.bits->width > 1;
    const unsigned agree = samples_agree(sample, &entry->sample);
    /* Arithmetic reads a small sample as another number than fabs or a store does. */
    const bool is_like_float =
        type_is_float(inst->type) && is_unmet &&
        !memcmp(sample->values + SAMPLE_COUNT, entry->sample.values + SAMPLE_COUNT,
                WIDE_SAMPLES * sizeof *sample->values);
    if (is_variant(a, own, entry) || is_like_float ||
        (is_wide && samples_are_equal(sample, &entry->sample) && (is_unmet || inst->op != OP_LOAD)))
        return EFFORT_SURE;
    if (is_wide && agree >= SAMPLE_COUNT - 1 &&
        (is_operand(own, entry->cell) || (is_unmet && sample->support == entry->sample.support)))
        return a->is_thorough || agree == SAMPLE_COUNT ? EFFORT_SURE : EFFORT_FAIR;
    const bool is_near = agree >= SAMPLE_COUNT / 2 || !is_wide || type_is_float(inst->type);
    return (is_unmet && is_near) || inst->op == OP_LOAD ? EFFORT_LIKELY : EFFORT_GLANCE;
}

static bool try_entry(Aligner *a, const Value *inst, unsigned lane, uint32_t index)
{
    struct Matching *m = a->matching;
    const Entry *entry = &m->entries.items[index];
    const Cell *own = a->e->side->values[inst->id].items[lane];
    const Term bits = own->base.bits;
    Sample sample = sample_of(a, bits);
    const bool is_negated =
        bits->width == 1
            ? samples_agree(&sample, &entry->sample) < SAMPLE_COUNT / 2
            : type_is_float(inst->type) && turn_toward(&sample, bits->width, &entry->sample);
    const bool is_unmet = !match_is_shared(a, entry->cell);
    const Confidence effort = confidence_in(a, inst, own, &sample, entry);
    if (!values_try(a, inst, lane,
                    is_negated
                        ? values_negate(a, type_scalar_at(a->e, inst->type, lane), entry->cell)
                        : entry->cell,
                    effort))
        return false;
    match_share(a, entry->cell);
    m->last_entry = is_unmet ? index : m->last_entry;
    return true;
}

/* How long a chain of cells ends in this one, which looked as if they could be matched and were
 * not. A use may excuse what its operand adds, but what comes after more than a few will fail. */
static unsigned misses_below(Aligner *a, const Cell *cell)
{
    unsigned most = 0;
    for (unsigned i = 0; cell->recipe.inst && cell->base.bits->width > 1 && i < cell->count; i++) {
        const unsigned *misses = ptrmap_get(&a->matching->misses, cell->args[i]);
        most = misses && *misses > most ? *misses : most;
    }
    return most;
}

static void note_miss(Aligner *a, const Cell *cell, unsigned misses)
{
    ptrmap_put(a->e->arena, &a->matching->misses, cell,
               arena_copy(a->e->arena, &misses, sizeof misses));
}

/* Whether the target has made the cell on the way here, or makes it further on. */
static bool is_at_hand(Aligner *a, const Indices *made)
{
    enum { MOST = 16 };
    const Path *here = path_of(a->e, a->e->side->now.guard);
    for (unsigned i = 0; i < made->len && i < MOST; i++) {
        const Path *there = path_of(a->e, a->matching->entries.items[made->items[i]].guard);
        const Path *common = path_common(here, there);
        if (common == here || common == there)
            return true;
    }
    return made->len > MOST || !ptrmap_get(&a->matching->by_guard, a->e->side->now.guard);
}

static void match_lane(Aligner *a, const Value *inst, unsigned lane)
{
    struct Matching *m = a->matching;
    Cell *own = a->e->side->values[inst->id].items[lane];
    const Indices *made = intmap_get(&m->targets, cell_identity(own));
    if (made)
        match_share(a, own);
    if (term_is_const(own->base.bits) || (made && is_at_hand(a, made)))
        return;
    const Premise *stand_in = ptrmap_get(&a->e->lemmas->stand_ins, own);
    if (stand_in && values_try(a, inst, lane, stand_in->defined, EFFORT_GLANCE))
        return;
    Cell *before = ptrmap_get(&m->taken, own);
    if (before && values_try(a, inst, lane, before, EFFORT_SURE))
        return;
    const unsigned misses = misses_below(a, own);
    if (misses >= MAX_MISSES) {
        note_miss(a, own, misses);
        return;
    }
    const Sighting *like = m->counterpart;
    if (like && like->result.len == a->e->side->values[inst->id].len &&
        values_try(a, inst, lane, like->result.items[lane], EFFORT_SURE))
        return;
    const Sample sample = sample_of(a, own->base.bits);
    const unsigned width = own->base.bits->width;
    if (sample_is_constant(&sample) && width > 1 && width <= 64 && !own->base.object &&
        !op_has(inst->op, TRAIT_CAST) &&
        values_try(a, inst, lane, cell_of_term(a->e, term_uint(a->e->ts, width, sample.values[0])),
                   EFFORT_FAIR))
        return;
    const Indices *same = intmap_get(&m->by_samples, entries_key(&sample, width));
    const uint32_t first = m->last_entry > LOOK_BACK ? m->last_entry - LOOK_BACK : 0;
    Ranking ranking = {0};
    for (uint32_t i = 0; i < LOOK_BACK + LOOK_AHEAD + (same ? same->len : 0); i++) {
        const uint32_t index =
            i < LOOK_BACK + LOOK_AHEAD ? first + i : same->items[i - LOOK_BACK - LOOK_AHEAD];
        const bool is_open = index < m->entries.len &&
                             (!made || m->entries.items[index].guard == a->e->side->now.guard);
        const int score = is_open ? likeness(a, inst, own, &sample, index) : 0;
        if (score > 0)
            ranking_add(&ranking, index, score);
    }
    for (unsigned i = 0, tried = 0; i < ranking.len && tried < MAX_TRIED; i++)
        if (matching_is_new(a, own, (uintptr_t)m->entries.items[ranking.indices[i]].cell) &&
            ++tried && try_entry(a, inst, lane, ranking.indices[i]))
            return;
    const Entry *best = ranking.len ? &m->entries.items[ranking.indices[0]] : NULL;
    if (best && best->inst->op == inst->op && samples_are_equal(&sample, &best->sample) &&
        !match_is_shared(a, best->cell))
        note_miss(a, own, misses + 1);
}

/* A load that the target has merged with others has a weaker !tbaa there, or is an atomic one. */
static void match_load(Aligner *a, const Sighting *own)
{
    const struct Matching *m = a->matching;
    const Value *load = own->inst;
    if (load->op != OP_LOAD || own->result.len != 1 || !own->operands[0].len ||
        intmap_get(&m->targets, cell_identity(own->result.items[0])))
        return;
    a->confidence = EFFORT_SURE;
    if (loads_repeat_atomic(a->e->lemmas, load))
        return;
    const Indices *there = intmap_get(&m->by_address, own->operands[0].items[0]->base.bits->id);
    Ranking ranking = {0};
    for (uint32_t i = 0; there && i < there->len; i++) {
        const Sighting *other = &m->sightings[TARGET].items[there->items[i]];
        ranking_add(&ranking, there->items[i],
                    9 * (other->state.guard == own->state.guard) +
                        9 * (other->state.calls == own->state.calls) -
                        ranking_distance(m->last_sighting, there->items[i]));
    }
    a->confidence = EFFORT_GLANCE;
    for (unsigned i = 0; i < ranking.len && i < MAX_TRIED; i++) {
        const Sighting *other = &m->sightings[TARGET].items[ranking.indices[i]];
        const MetaNode *type = attrs_node(other->inst->attrs, ROW_TBAA);
        if (type != attrs_node(load->attrs, ROW_TBAA) &&
            loads_weaken(a->e->lemmas, load, other->state.memory, type))
            return;
    }
}

bool values_try_whole(Aligner *a, const Value *value, Cells cells)
{
    const Cells own = a->e->side->values[value->id];
    bool is_tied = false, differs = false;
    if (own.len < 2 || own.len != cells.len)
        return false;
    for (unsigned i = 0; i < own.len; i++) {
        is_tied |= own.items[i]->tied != 0;
        differs |= !cell_same(own.items[i], cells.items[i]);
    }
    a->confidence = EFFORT_SURE;
    if (!is_tied || !differs || !matching_is_new(a, own.items, (uintptr_t)cells.items) ||
        !parts_take_cells(a->parts, value, cells))
        return false;
    for (unsigned i = 0; i < cells.len; i++)
        match_share(a, cells.items[i]);
    return true;
}

static bool is_sampled_alike(Aligner *a, Cells own, Cells other)
{
    bool is = own.len == other.len;
    for (unsigned i = 0; is && i < own.len; i++) {
        const Sample p = sample_of(a, own.items[i]->base.bits),
                     q = sample_of(a, other.items[i]->base.bits);
        is = samples_are_equal(&p, &q);
    }
    return is;
}

static void match_whole(Aligner *a, const Value *inst, Cells own)
{
    const struct Matching *m = a->matching;
    const Cell *lone = NULL;
    for (unsigned i = 0; own.len > 1 && i < own.len; i++)
        lone = own.items[i]->tied && !intmap_get(&m->targets, cell_identity(own.items[i]))
                   ? own.items[i]
                   : lone;
    if (!lone || (m->counterpart && values_try_whole(a, inst, m->counterpart->result)))
        return;
    const Sample sample = sample_of(a, lone->base.bits);
    const Indices *same = intmap_get(&m->by_samples, entries_key(&sample, lone->base.bits->width));
    Ranking ranking = {0};
    for (uint32_t i = 0; same && i < same->len; i++)
        if (is_sampled_alike(a, own, m->entries.items[same->items[i]].whole))
            ranking_add(&ranking, same->items[i], -ranking_distance(m->last_entry, same->items[i]));
    for (unsigned i = 0; i < ranking.len && i < MAX_TRIED; i++)
        if (values_try_whole(a, inst, m->entries.items[ranking.indices[i]].whole))
            return;
}

void values_match(Aligner *a, Sighting *sighting)
{
    const Value *inst = sighting->inst;
    sighting->result = inst->type->kind == TYPE_VOID ? (Cells){0} : a->e->side->values[inst->id];
    if (a->e->side->id == TARGET) {
        entries_add(a, inst, sighting->result, NULL);
        if (inst->op == OP_STORE && sighting->operands[0].len == 1 && sighting->operands[1].len)
            entries_add(a, inst, sighting->operands[0], sighting->operands[1].items[0]->base.bits);
        return;
    }
    match_load(a, sighting);
    if (inst->use_count)
        match_whole(a, inst, sighting->result);
    for (unsigned lane = 0; lane < sighting->result.len && inst->use_count; lane++)
        match_lane(a, inst, lane);
}

/* ---- Values of earlier blocks, of which more is known by the time they are used */

static bool is_merge(const Cell *cell)
{
    return cell->count == 3 && !cell->recipe.inst && cell->args[0]->base.bits->width == 1 &&
           !cell->args[0]->count;
}

/* The arm that the way here has decided on, which is all that a threaded jump leaves of a phi. */
static Cell *decided_arm(Aligner *a, Cell *cell)
{
    Encoder *e = a->e;
    a->confidence = EFFORT_GLANCE;
    while (is_merge(cell) && !match_is_shared(a, cell)) {
        const Term condition = cell->args[0]->base.bits, guard = e->side->now.guard;
        if (lemma_implies(e->lemmas, guard, condition, true))
            cell = cell->args[1];
        else if (lemma_implies(e->lemmas, guard, term_not(e->ts, condition), true))
            cell = cell->args[2];
        else
            break;
    }
    return cell;
}

static void match_use(Aligner *a, const Value *value, unsigned lane)
{
    Cells *cells = &a->e->side->values[value->id];
    Cell *own = cells->items[lane];
    if (!is_merge(own) || match_is_shared(a, own))
        return;
    Cell *last = ptrmap_get(&a->matching->taken, own);
    if ((last && values_try(a, value, lane, last, EFFORT_LIKELY)) || !matching_is_new(a, own, 0))
        return;
    Cell *arm = decided_arm(a, own);
    if (arm == own || !parts_take_cell(a->parts, value, lane, arm) || is_merge(arm))
        match_lane(a, value, lane);
    if (cells->items[lane] != own)
        ptrmap_put(a->e->arena, &a->matching->taken, own, cells->items[lane]);
}

static void match_lanes_used(Aligner *a, const Value *user, const Value *value)
{
    for (unsigned lane = 0; value_is_inst(value) && value->block != user->block &&
                            lane < a->e->side->values[value->id].len;
         lane++)
        match_use(a, value, lane);
}

void values_match_uses(Aligner *a, const Value *inst)
{
    for (unsigned i = 0; inst->op != OP_DEBUG && i < inst->arg_count; i++)
        match_lanes_used(a, inst, value_arg(inst, i));
    for (unsigned i = 0; inst->op == OP_BR && i < inst->target_count; i++)
        for (const Value *phi = inst->targets[i]->first; is_short_phi(phi); phi = phi->next)
            match_lanes_used(a, inst, phi_value(phi, inst->block));
}
