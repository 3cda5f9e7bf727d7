/* Finds in the target's run what the source's may take: a cell by its samples, and a state by an
 * instruction that does the same. Both runs go in much the same order, so what follows the last
 * match is the most likely. */
#include "ir/constant.h"
#include "verify/align/aligner.h"
#include "verify/refine/loads.h"
#include "verify/semantics/compute.h"
#include "verify/semantics/memory/entry.h"

enum { LOOK_BACK = 80, LOOK_AHEAD = 500, MAX_TRIED = 3, MAX_RANKED = 8, MAX_MISSES = 4 };

/* One run of an instruction. */
typedef struct {
    const Value *inst;
    State state; /* before it */
    Cells *operands, result;
    VEC(Cell *) passed; /* by a branch, to phis */
    uint32_t first_entry;
    bool is_met;
} Sighting;

/* A cell of the target. */
typedef struct {
    Cell *cell;
    const Value *inst;
    Term guard;
    Term address; /* if it is stored, where; then the samples are those of a load from there */
    Cells whole;  /* the value that it is a lane of */
    Sample sample;
} Entry;

typedef VEC(uint32_t) Indices;

struct Matching {
    VEC(Sighting) sightings[2];
    VEC(Entry) entries;
    IntMap by_kind;    /* sightings */
    IntMap by_samples; /* entries */
    IntMap by_address; /* sightings of loads, for each lane */
    IntMap by_guard;   /* the last sighting */
    IntMap targets;    /* entries, by their cells */
    IntMap shared, tried, misses, taken;
    bool is_indexed;
    uint32_t last_sighting, last_entry;
    Sighting *counterpart; /* of the instruction that is running */
};

/* The best few, in order. */
typedef struct {
    uint32_t indices[MAX_RANKED];
    int scores[MAX_RANKED];
    unsigned len;
} Ranking;

static void rank(Ranking *ranking, uint32_t index, int score)
{
    unsigned at = ranking->len;
    for (unsigned i = 0; i < ranking->len; i++)
        if (ranking->indices[i] == index)
            return;
    while (at && ranking->scores[at - 1] < score)
        at--;
    if (at == MAX_RANKED)
        return;
    ranking->len += ranking->len < MAX_RANKED;
    for (unsigned i = ranking->len - 1; i > at; i--)
        ranking->indices[i] = ranking->indices[i - 1], ranking->scores[i] = ranking->scores[i - 1];
    ranking->indices[at] = index, ranking->scores[at] = score;
}

static int distance(uint32_t from, uint32_t to)
{
    const uint32_t steps = to >= from ? to - from : 2 * (from - to);
    return steps ? 32 - __builtin_clz(steps) : 0;
}

static struct Matching *matching(Aligner *a)
{
    return a->matching = a->matching ? a->matching : ARENA_NEW(a->e->arena, struct Matching);
}

static uint64_t identity(const Cell *cell)
{
    const void *words[3];
    cell_identify(cell, words);
    return hash_mix(hash_mix((uintptr_t)words[0], (uintptr_t)words[1]), (uintptr_t)words[2]);
}

bool match_is_shared(const Aligner *a, const Cell *cell)
{
    return cell->sides == (1U << SOURCE | 1U << TARGET) ||
           (a->matching && intmap_get(&a->matching->shared, identity(cell)));
}

void match_share(Aligner *a, const Cell *cell)
{
    *intmap_slot(a->e->arena, &matching(a)->shared, identity(cell)) = a;
}

static void append(Aligner *a, IntMap *map, uint64_t key, uint32_t index)
{
    void **slot = intmap_slot(a->e->arena, map, key);
    Indices *list = *slot = *slot ? *slot : ARENA_NEW(a->e->arena, Indices);
    VEC_PUSH(a->e->arena, list, index);
}

/* Instructions of one kind may stand for each other. 0 is for one that only computes. */
static uint64_t kind_of(const Value *inst)
{
    const Op op = inst->op;
    if (op == OP_CALL || op == OP_INVOKE) {
        const Function *callee = inst_callee(inst);
        return hash_mix(callee ? hash_bytes(callee->name) : 0, inst->arg_count);
    }
    if (op == OP_BR && !inst->arg_count)
        return 0;
    const bool acts = op_has(op, TRAIT_READS | TRAIT_WRITES | TRAIT_TERMINATOR | TRAIT_DIVIDES);
    return acts || op == OP_ASSUME ? op : 0;
}

static Cells operand_of(Aligner *a, const Value *value)
{
    const TypeKind kind = value->type->kind;
    const bool is_plain = value->op != OP_CONSTEXPR && kind != TYPE_OPAQUE &&
                          (value->op != OP_GLOBAL || !value->global->function);
    if (!value_is_constant(value))
        return a->e->side->values[value->id];
    return is_plain ? value_cells(a->e, value) : (Cells){0};
}

static Sighting *sight(Aligner *a, const Value *inst)
{
    Encoder *e = a->e;
    struct Matching *m = matching(a);
    Sighting sighting = {inst, e->side->now, .first_entry = m->entries.len};
    if (kind_of(inst)) {
        sighting.operands = ARENA_ARRAY(e->arena, Cells, inst->arg_count);
        for (unsigned i = 0; i < inst->arg_count && (!i || inst->op != OP_SWITCH); i++)
            sighting.operands[i] = operand_of(a, value_arg(inst, i));
    }
    for (unsigned i = 0; inst->op == OP_BR && e->side->id == TARGET && i < inst->target_count; i++)
        for (const Value *phi = inst->targets[i]->first; phi->op == OP_PHI; phi = phi->next) {
            const Cells cells = operand_of(a, phi_value(phi, inst->block));
            for (unsigned lane = 0; lane < cells.len; lane++)
                VEC_PUSH(e->arena, &sighting.passed, cells.items[lane]);
        }
    VEC_PUSH(e->arena, &m->sightings[e->side->id], sighting);
    return &VEC_LAST(&m->sightings[e->side->id]);
}

/* ---- The target */

static void add_entries(Aligner *a, const Value *inst, Cells cells, Term address)
{
    struct Matching *m = matching(a);
    const Term guard = value_is_inst(inst) ? a->e->side->now.guard : term_bool(a->e->ts, true);
    for (unsigned i = 0; i < cells.len; i++) {
        append(a, &m->targets, identity(cells.items[i]), m->entries.len);
        VEC_PUSH(a->e->arena, &m->entries,
                 (Entry){cells.items[i], inst, guard, .address = address, cells});
    }
}

static uint64_t hash_of(const Sample *sample, unsigned width)
{
    uint64_t hash = width;
    for (unsigned i = 0; i < SAMPLE_COUNT; i++)
        hash = hash_mix(hash, width > 1 ? sample->values[i] : sample->support);
    return hash;
}

static void index_load(Aligner *a, uint32_t index)
{
    const Sighting *load = &a->matching->sightings[TARGET].items[index];
    const Type *type = load->inst->type;
    if (load->inst->op != OP_LOAD || type_is_aggregate(type) || !load->operands[0].len)
        return;
    const Place place = {.address = load->operands[0].items[0]->base.bits};
    const uint64_t size = layout_store_size(a->e->layout, type_scalar(type));
    for (unsigned lane = 0; lane < load->result.len; lane++)
        append(a, &a->matching->by_address, place_after(a->e, place, lane * size).address->id,
               index);
}

static void index_target(Aligner *a)
{
    struct Matching *m = matching(a);
    if (m->is_indexed)
        return;
    m->is_indexed = true;
    for (uint32_t i = 0; i < m->sightings[TARGET].len; i++) {
        Sighting *sighting = &m->sightings[TARGET].items[i];
        if (kind_of(sighting->inst))
            append(a, &m->by_kind, kind_of(sighting->inst), i);
        ptrmap_put(a->e->arena, &m->by_guard, sighting->state.guard, sighting);
        index_load(a, i);
    }
    VEC_EACH (Value *, arg, &a->pair->after->args)
        add_entries(a, *arg, a->e->sides[TARGET].values[(*arg)->id], NULL);
    for (uint32_t i = 0; i < m->entries.len; i++) {
        Entry *entry = &m->entries.items[i];
        const Term bits = entry->cell->base.bits;
        entry->sample =
            entry->address ? sample_of_load(a, entry->address, bits->width) : sample_of(a, bits);
        append(a, &m->by_samples, hash_of(&entry->sample, bits->width), i);
    }
}

/* ---- Cells */

static bool is_new_attempt(Aligner *a, const void *from, uint64_t to)
{
    const uint64_t key = hash_mix(hash_mix((uintptr_t)from, to), a->e->side->now.guard->id);
    void **slot = intmap_slot(a->e->arena, &matching(a)->tried, key);
    const bool is_new = !*slot;
    *slot = a;
    return is_new;
}

/* Of a Boolean or a float. */
static Cell *negated(Aligner *a, const Type *type, Cell *cell)
{
    Value *ones = constant_int(a->pair->before->module->context, type, -1);
    const Cells operands[] = {{&cell, 1}, value_cells(a->e, ones)};
    const bool is_float = type_is_float(type);
    Value *inst = inst_new(a->e->arena, is_float ? OP_FNEG : OP_XOR, type, is_float ? 1 : 2,
                           (Value *[]){ones, ones});
    return compute_on(a->e, inst, operands).items[0];
}

static bool try_cell(Aligner *a, const Value *value, unsigned lane, Cell *cell, Confidence effort)
{
    Cell *own = a->e->side->values[value->id].items[lane];
    a->confidence = effort;
    if (encoder_failed(a->e))
        return false;
    if (cell_same(own, cell))
        return true;
    if (own->base.bits->width != cell->base.bits->width || !own->base.object != !cell->base.object)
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

static int likeness(Aligner *a, const Value *inst, const Cell *own, const Sample *sample,
                    uint32_t index)
{
    const struct Matching *m = a->matching;
    const Entry *entry = &m->entries.items[index];
    const Cell *cell = entry->cell;
    const unsigned width = own->base.bits->width;
    const uint64_t both = sample->support & entry->sample.support;
    const bool same_support = sample->support == entry->sample.support;
    if (cell->base.bits->width != width || !cell->base.object != !own->base.object ||
        (!both && !same_support) || !names_allow(a->e, cell))
        return 0;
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
                             : distance(m->last_entry, index) < 4 && width > 1;
    if ((agree < least && !(is_next && same_support && !match_is_shared(a, cell))) ||
        ((width == 1 || varied < 3) && overlap < 6))
        return 0;
    return 4 * (int)agree + 12 * samples_are_equal(sample, &entry->sample) + overlap +
           3 * (entry->inst->op == inst->op) + 3 * !match_is_shared(a, cell) -
           distance(m->last_entry, index);
}

/* Values that agree only on small inputs may be equal by what is known of their operands. */
static Confidence confidence_in(Aligner *a, const Value *inst, const Cell *own,
                                const Sample *sample, const Entry *entry)
{
    const bool is_unmet = !match_is_shared(a, entry->cell), is_wide = own->base.bits->width > 1;
    const unsigned agree = samples_agree(sample, &entry->sample);
    bool is_operand = false;
    for (unsigned i = 0; own->recipe.inst && i < own->count; i++)
        is_operand |= own->args[i] == entry->cell;
    if (is_variant(a, own, entry) ||
        (is_wide && samples_are_equal(sample, &entry->sample) && (is_unmet || inst->op != OP_LOAD)))
        return EFFORT_SURE;
    if (is_wide && agree >= SAMPLE_COUNT - 1 &&
        (is_operand || (is_unmet && sample->support == entry->sample.support)))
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
    const unsigned agree = samples_agree(&sample, &entry->sample);
    const bool is_negated = bits->width == 1
                                ? agree < SAMPLE_COUNT / 2
                                : type_is_float(inst->type) && agree < SAMPLE_COUNT / 2 &&
                                      (sample.values[6] ^ entry->sample.values[6]) ==
                                          (uint64_t)1 << (bits->width - 1) % 64;
    const bool is_unmet = !match_is_shared(a, entry->cell);
    for (unsigned i = 0; is_negated && bits->width > 1 && i < COUNT_OF(sample.values); i++)
        sample.values[i] ^= (uint64_t)1 << (bits->width - 1) % 64;
    const Confidence effort = confidence_in(a, inst, own, &sample, entry);
    if (!try_cell(a, inst, lane,
                  is_negated ? negated(a, type_scalar_at(a->e, inst->type, lane), entry->cell)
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
    const Indices *made = intmap_get(&m->targets, identity(own));
    if (made)
        match_share(a, own);
    if (term_is_const(own->base.bits) || (made && is_at_hand(a, made)))
        return;
    const Premise *stand_in = ptrmap_get(&a->e->lemmas->stand_ins, own);
    if (stand_in && try_cell(a, inst, lane, stand_in->defined, EFFORT_GLANCE))
        return;
    Cell *before = ptrmap_get(&m->taken, own);
    if (before && try_cell(a, inst, lane, before, EFFORT_SURE))
        return;
    const unsigned misses = misses_below(a, own);
    if (misses >= MAX_MISSES) {
        note_miss(a, own, misses);
        return;
    }
    const Sighting *like = m->counterpart;
    if (like && lane < like->result.len &&
        try_cell(a, inst, lane, like->result.items[lane], EFFORT_SURE))
        return;
    const Sample sample = sample_of(a, own->base.bits);
    const unsigned width = own->base.bits->width;
    if (sample_is_constant(&sample) && width > 1 && width <= 64 && !own->base.object &&
        !op_has(inst->op, TRAIT_CAST) &&
        try_cell(a, inst, lane, cell_of_term(a->e, term_uint(a->e->ts, width, sample.values[0])),
                 EFFORT_FAIR))
        return;
    const Indices *same = intmap_get(&m->by_samples, hash_of(&sample, width));
    const uint32_t first = m->last_entry > LOOK_BACK ? m->last_entry - LOOK_BACK : 0;
    Ranking ranking = {0};
    for (uint32_t i = 0; i < LOOK_BACK + LOOK_AHEAD + (same ? same->len : 0); i++) {
        const uint32_t index =
            i < LOOK_BACK + LOOK_AHEAD ? first + i : same->items[i - LOOK_BACK - LOOK_AHEAD];
        const bool is_open = index < m->entries.len &&
                             (!made || m->entries.items[index].guard == a->e->side->now.guard);
        const int score = is_open ? likeness(a, inst, own, &sample, index) : 0;
        if (score > 0)
            rank(&ranking, index, score);
    }
    for (unsigned i = 0, tried = 0; i < ranking.len && tried < MAX_TRIED; i++)
        if (is_new_attempt(a, own, (uintptr_t)m->entries.items[ranking.indices[i]].cell) &&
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
        intmap_get(&m->targets, identity(own->result.items[0])))
        return;
    a->confidence = EFFORT_SURE;
    if (loads_repeat_atomic(a->e->lemmas, load))
        return;
    const Indices *there = intmap_get(&m->by_address, own->operands[0].items[0]->base.bits->id);
    Ranking ranking = {0};
    for (uint32_t i = 0; there && i < there->len; i++) {
        const Sighting *other = &m->sightings[TARGET].items[there->items[i]];
        rank(&ranking, there->items[i],
             9 * (other->state.guard == own->state.guard) +
                 9 * (other->state.calls == own->state.calls) -
                 distance(m->last_sighting, there->items[i]));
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

/* Lanes that are tied to each other are best taken together. */
static bool try_whole(Aligner *a, const Value *value, Cells cells)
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
    if (!is_tied || !differs || !is_new_attempt(a, own.items, (uintptr_t)cells.items) ||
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
        lone = own.items[i]->tied && !intmap_get(&m->targets, identity(own.items[i])) ? own.items[i]
                                                                                      : lone;
    if (!lone || (m->counterpart && try_whole(a, inst, m->counterpart->result)))
        return;
    const Sample sample = sample_of(a, lone->base.bits);
    const Indices *same = intmap_get(&m->by_samples, hash_of(&sample, lone->base.bits->width));
    Ranking ranking = {0};
    for (uint32_t i = 0; same && i < same->len; i++)
        if (is_sampled_alike(a, own, m->entries.items[same->items[i]].whole))
            rank(&ranking, same->items[i], -distance(m->last_entry, same->items[i]));
    for (unsigned i = 0; i < ranking.len && i < MAX_TRIED; i++)
        if (try_whole(a, inst, m->entries.items[ranking.indices[i]].whole))
            return;
}

static void match_result(Aligner *a, Sighting *sighting)
{
    const Value *inst = sighting->inst;
    sighting->result = inst->type->kind == TYPE_VOID ? (Cells){0} : a->e->side->values[inst->id];
    if (a->e->side->id == TARGET) {
        add_entries(a, inst, sighting->result, NULL);
        if (inst->op == OP_STORE && sighting->operands[0].len == 1 && sighting->operands[1].len)
            add_entries(a, inst, sighting->operands[0], sighting->operands[1].items[0]->base.bits);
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
    if ((last && try_cell(a, value, lane, last, EFFORT_LIKELY)) || !is_new_attempt(a, own, 0))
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

static void match_uses(Aligner *a, const Value *inst)
{
    for (unsigned i = 0; inst->op != OP_DEBUG && i < inst->arg_count; i++)
        match_lanes_used(a, inst, value_arg(inst, i));
    for (unsigned i = 0; inst->op == OP_BR && i < inst->target_count; i++)
        for (const Value *phi = inst->targets[i]->first; phi->op == OP_PHI; phi = phi->next)
            match_lanes_used(a, inst, phi_value(phi, inst->block));
}

/* ---- States */

static int operands_alike(Aligner *a, const Sighting *own, const Sighting *other)
{
    int score = 0;
    for (unsigned i = 0; i < own->inst->arg_count && i < other->inst->arg_count; i++) {
        if (!own->operands[i].len || !other->operands[i].len)
            continue;
        const Cell *x = own->operands[i].items[0], *y = other->operands[i].items[0];
        if (x->base.bits->width != y->base.bits->width ||
            own->operands[i].len != other->operands[i].len) {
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
    const Indices *like = intmap_get(&m->by_kind, kind_of(own->inst));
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
        rank(&ranking, like->items[i],
             operands_alike(a, own, other) + 9 * same_guard + 4 * same_calls + 3 * same_memory -
                 6 * other->is_met - distance(near, i));
    }
    return ranking;
}

static void match_operands(Aligner *a, const Sighting *own, const Sighting *like)
{
    const Value *inst = own->inst;
    for (unsigned i = 0; i < inst->arg_count && i < like->inst->arg_count; i++) {
        const Value *value = value_arg(inst, i);
        if (value_is_constant(value) || own->operands[i].len != like->operands[i].len ||
            try_whole(a, value, like->operands[i]))
            continue;
        for (unsigned lane = 0; lane < own->operands[i].len; lane++) {
            Cell *cell = like->operands[i].items[lane];
            const Term bits = own->operands[i].items[lane]->base.bits;
            if (cell_same(own->operands[i].items[lane], cell) ||
                bits->width != cell->base.bits->width)
                continue;
            const Sample p = sample_of(a, bits), q = sample_of(a, cell->base.bits);
            const unsigned agree = samples_agree(&p, &q);
            const bool swaps = inst->op == OP_BR && agree < SAMPLE_COUNT / 2;
            const bool is_close = (swaps ? SAMPLE_COUNT - agree : agree) >= SAMPLE_COUNT - 1 &&
                                  (p.support & q.support || !p.support || !q.support);
            const bool is_needed = !inst_is_access(inst) && inst->op != OP_BR;
            if (try_cell(a, value, lane, swaps ? negated(a, value->type, cell) : cell,
                         is_close || is_needed ? EFFORT_SURE : EFFORT_LIKELY))
                continue;
            if (inst->op == OP_BR)
                try_cell(a, value, 0, swaps ? cell : negated(a, value->type, cell), EFFORT_GLANCE);
            break;
        }
    }
}

/* A branch that the target lacks may be one that it has decided. */
static void decide_branch(Aligner *a, const Value *inst, const Sighting *like)
{
    const Value *condition = value_arg(inst, 0);
    const Term bits = value_cells(a->e, condition).items[0]->base.bits;
    const Term theirs = like ? like->operands[0].items[0]->base.bits : NULL;
    if (term_is_const(bits) || bits == theirs || term_not(a->e->ts, bits) == theirs)
        return;
    const Sample sample = sample_of(a, bits);
    for (unsigned i = 0; i < 2; i++)
        if (try_cell(a, condition, 0, cell_of_term(a->e, term_bool(a->e->ts, sample.values[1] ^ i)),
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
    const bool is_call = inst->op == OP_CALL || inst->op == OP_INVOKE;
    a->confidence = EFFORT_LIKELY;
    if (now->calls != state->calls && is_new_attempt(a, now->calls, state->calls->id))
        parts_take_calls(a->parts, state->calls);
    const bool reads = inst->op == OP_LOAD || inst->op == OP_MEMCPY || inst->op == OP_MEMMOVE;
    const unsigned patience = is_call ? UINT32_MAX : reads || !inst->next ? PATIENCE : 0;
    const uint64_t attempt = is_call ? (uintptr_t)inst : (uintptr_t)state->memory + patience;
    a->confidence = is_call || !inst->next ? EFFORT_LIKELY : EFFORT_GLANCE;
    const Cut *open = a->parts->induction->open;
    if (now->memory != state->memory && inst->op != OP_RET && !(open && open->sweep) &&
        is_new_attempt(a, now->memory, attempt))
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
             (is_new_attempt(a, NULL, guard->id) && parts_take_guard(a->parts, guard))))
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
        if (inst->op != OP_BR || operands_alike(a, sight(a, inst), like) >= 8)
            match_state(a, inst, &like->state);
        const bool is_same = !inst_is_access(inst) || operands_alike(a, sight(a, inst), like) > 0;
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
    if (best && is_new_attempt(a, best, (uintptr_t)own))
        try_cell(a, value, lane, best, most > SAMPLE_COUNT ? EFFORT_SURE : EFFORT_LIKELY);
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
    for (const Value *phi = join->first; phi->op == OP_PHI; phi = phi->next) {
        const Value *value = phi_value(phi, jump->block);
        for (unsigned i = 0; !value_is_constant(value) && i < a->e->side->values[value->id].len;
             i++)
            match_passed(a, value, i, like);
    }
    a->confidence = EFFORT_LIKELY;
    if (now->calls == like->state.calls && now->memory != like->state.memory &&
        is_new_attempt(a, jump, (uintptr_t)like->state.memory))
        parts_take_memory(a->parts, like->state.memory, PATIENCE);
}

/* ---- As the two run */

void match_at_block(Aligner *a, const Block *block)
{
    if (a->e->side->id == SOURCE)
        index_target(a);
    matching(a)->counterpart = NULL;
    a->confidence = EFFORT_LIKELY;
    /* The target may lack the block because no run comes to it. */
    if (a->e->side->id == SOURCE && block->preds.len == 1 &&
        !ptrmap_get(&a->matching->by_guard, a->e->side->now.guard) &&
        parts_take_guard(a->parts, term_bool(a->e->ts, false)))
        return;
    for (const Value *phi = block->first; phi->op == OP_PHI; phi = phi->next)
        match_result(a, sight(a, phi));
}

void match_before(Aligner *a, const Value *inst)
{
    matching(a)->counterpart = NULL;
    if (a->e->side->id == SOURCE)
        match_uses(a, inst);
    const Sighting own = *sight(a, inst);
    const bool is_decided =
        inst->op == OP_BR && inst->arg_count && term_is_const(own.operands[0].items[0]->base.bits);
    if (a->e->side->id == SOURCE && kind_of(inst) && !is_decided)
        match_instruction(a, &own);
    else if (a->e->side->id == SOURCE && inst->op == OP_BR && !inst->arg_count)
        match_arm(a, inst);
}

void match_after(Aligner *a, const Value *inst)
{
    if (inst->op != OP_DEBUG)
        match_result(a, &VEC_LAST(&a->matching->sightings[a->e->side->id]));
}

uint32_t match_event(Aligner *a, const Call *call, unsigned nth)
{
    const Parts *p = a->parts;
    const Sighting *like = a->matching->counterpart;
    Ranking ranking = {0};
    for (uint32_t i = 0; i < p->events.len; i++) {
        const Event *event = &p->events.items[i];
        const bool is_like = like && event->inst == like->inst;
        if (is_like && !nth)
            return i;
        const bool may_follow = event->last == call->state.calls || !term_is_const(event->last) ||
                                !term_is_const(call->state.calls);
        const bool is_indirect = op_has(event->inst->op, TRAIT_WRITES) && !call->name.len;
        if (may_follow && (kind_of(event->inst) == kind_of(call->inst) ||
                           (is_indirect && event->inst->arg_count == call->inst->arg_count)))
            rank(&ranking, i,
                 100 * is_like + 8 * (event->last == call->state.calls) +
                     8 * (event->guard == call->state.guard) -
                     distance(a->e->calls->events[SOURCE].len, i));
    }
    return nth < ranking.len ? ranking.indices[nth] : UINT32_MAX;
}

bool match_loads_in(const Aligner *a, const Loop *loop, Term address)
{
    const Indices *there = intmap_get(&a->matching->by_address, address->id);
    for (uint32_t i = 0; there && i < there->len; i++)
        if (loop_holds(&a->loops[TARGET], loop,
                       a->matching->sightings[TARGET].items[there->items[i]].inst->block))
            return true;
    return false;
}

const Value *match_find(const Aligner *a, Term guard, const Cell *cell)
{
    for (SideId side = SOURCE; a->matching && side <= TARGET; side++) {
        VEC_EACH (Sighting, sighting, &a->matching->sightings[side]) {
            if (sighting->state.guard == guard)
                return sighting->inst;
            for (unsigned i = 0; cell && i < sighting->result.len; i++)
                if (sighting->result.items[i] == cell)
                    return sighting->inst;
        }
    }
    return NULL;
}
