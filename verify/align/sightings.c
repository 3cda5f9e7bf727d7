/* What the two sides have run, and the indexes by which the target's is found. */
#include "verify/align/matching.h"

void ranking_add(Ranking *ranking, uint32_t index, int score)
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

int ranking_distance(uint32_t from, uint32_t to)
{
    const uint32_t steps = to >= from ? to - from : 2 * (from - to);
    return steps ? 32 - __builtin_clz(steps) : 0;
}

struct Matching *matching_of(Aligner *a)
{
    return a->matching = a->matching ? a->matching : ARENA_NEW(a->e->arena, struct Matching);
}

uint64_t cell_identity(const Cell *cell)
{
    const void *words[3];
    cell_identify(cell, words);
    return hash_mix(hash_mix((uintptr_t)words[0], (uintptr_t)words[1]), (uintptr_t)words[2]);
}

bool match_is_shared(const Aligner *a, const Cell *cell)
{
    return cell->sides == (1U << SOURCE | 1U << TARGET) ||
           (a->matching && intmap_get(&a->matching->shared, cell_identity(cell)));
}

void match_share(Aligner *a, const Cell *cell)
{
    *intmap_slot(a->e->arena, &matching_of(a)->shared, cell_identity(cell)) = a;
}

static void append(Aligner *a, IntMap *map, uint64_t key, uint32_t index)
{
    void **slot = intmap_slot(a->e->arena, map, key);
    Indices *list = *slot = *slot ? *slot : ARENA_NEW(a->e->arena, Indices);
    VEC_PUSH(a->e->arena, list, index);
}

uint64_t sighting_kind(const Value *inst)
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

Sighting *sighting_add(Aligner *a, const Value *inst)
{
    Encoder *e = a->e;
    struct Matching *m = matching_of(a);
    Sighting sighting = {inst, e->side->now, .first_entry = m->entries.len};
    if (sighting_kind(inst)) {
        sighting.operands = ARENA_ARRAY(e->arena, Cells, inst->arg_count);
        for (unsigned i = 0; i < inst->arg_count && (!i || inst->op != OP_SWITCH); i++)
            sighting.operands[i] = operand_of(a, value_arg(inst, i));
    }
    for (unsigned i = 0; inst->op == OP_BR && e->side->id == TARGET && i < inst->target_count; i++)
        for (const Value *phi = inst->targets[i]->first; is_short_phi(phi); phi = phi->next) {
            const Cells cells = operand_of(a, phi_value(phi, inst->block));
            for (unsigned lane = 0; lane < cells.len; lane++)
                VEC_PUSH(e->arena, &sighting.passed, cells.items[lane]);
        }
    VEC_PUSH(e->arena, &m->sightings[e->side->id], sighting);
    return &VEC_LAST(&m->sightings[e->side->id]);
}

bool matching_is_new(Aligner *a, const void *from, uint64_t to)
{
    const uint64_t key = hash_mix(hash_mix((uintptr_t)from, to), a->e->side->now.guard->id);
    void **slot = intmap_slot(a->e->arena, &matching_of(a)->tried, key);
    const bool is_new = !*slot;
    *slot = a;
    return is_new;
}

/* ---- The target */

void entries_add(Aligner *a, const Value *inst, Cells cells, Term address)
{
    struct Matching *m = matching_of(a);
    const Term guard = value_is_inst(inst) ? a->e->side->now.guard : term_bool(a->e->ts, true);
    for (unsigned i = 0; i < cells.len; i++) {
        append(a, &m->targets, cell_identity(cells.items[i]), m->entries.len);
        VEC_PUSH(a->e->arena, &m->entries,
                 (Entry){cells.items[i], inst, guard, .address = address, cells});
    }
}

uint64_t entries_key(const Sample *sample, unsigned width)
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

void sightings_index(Aligner *a)
{
    struct Matching *m = matching_of(a);
    if (m->is_indexed)
        return;
    m->is_indexed = true;
    for (uint32_t i = 0; i < m->sightings[TARGET].len; i++) {
        Sighting *sighting = &m->sightings[TARGET].items[i];
        if (sighting_kind(sighting->inst))
            append(a, &m->by_kind, sighting_kind(sighting->inst), i);
        ptrmap_put(a->e->arena, &m->by_guard, sighting->state.guard, sighting);
        index_load(a, i);
    }
    VEC_EACH (Value *, arg, &a->pair->after->args)
        entries_add(a, *arg, a->e->sides[TARGET].values[(*arg)->id], NULL);
    for (uint32_t i = 0; i < m->entries.len; i++) {
        Entry *entry = &m->entries.items[i];
        const Term bits = entry->cell->base.bits;
        entry->sample =
            entry->address ? sample_of_load(a, entry->address, bits->width) : sample_of(a, bits);
        append(a, &m->by_samples, entries_key(&entry->sample, bits->width), i);
    }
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
