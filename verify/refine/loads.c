#include "verify/refine/loads.h"

#include "ir/alias.h"
#include "verify/refine/histories.h"
#include "verify/semantics/calls/call.h"
#include "verify/semantics/census.h"
#include "verify/semantics/memory/atomic.h"
#include "verify/semantics/memory/entry.h"
#include "verify/semantics/memory/load.h"
#include "verify/semantics/names.h"

enum { MAX_STEPS = 2000, MAX_LEMMAS = 96, MAX_DEPTH = 400 };

typedef struct {
    Lemmas *l;
    Term given;
    bool is_alone;
    const Cell *roots[2];
    Map seen; /* what has been asked. One failure ends it all, so the rest holds */
    unsigned steps, lemmas, depth;
} Search;

/* The runs of `given` in which each of some conditions holds. */
typedef struct Case {
    Term condition, all;
    const struct Case *outer;
} Case;

static Term guard_of(const Search *s, const Case *in)
{
    return in ? term_and(s->l->e->ts, s->given, in->all) : s->given;
}

static Case narrowed(const Search *s, const Case *in, Term condition)
{
    return (Case){condition, in ? term_and(s->l->e->ts, in->all, condition) : condition, in};
}

static bool is_assumed(const Case *in, Term condition)
{
    while (in && in->condition != condition)
        in = in->outer;
    return in || term_is_true(condition);
}

static bool holds(Search *s, const Case *in, Term condition)
{
    if (is_assumed(in, condition))
        return true;
    return !is_assumed(in, term_not(s->l->e->ts, condition)) && ++s->lemmas <= MAX_LEMMAS &&
           lemma_implies(s->l, guard_of(s, in), condition, true);
}

static bool is_new(Search *s, const void *const *key, size_t size)
{
    Arena *arena = s->l->e->arena;
    void **slot = map_slot(arena, &s->seen, (Str){arena_copy(arena, key, size), size});
    const bool was_new = !*slot;
    *slot = s;
    return was_new;
}

/* Which arms of a merge may be taken: bit 0 for the first, and bit 1 for the other. */
static unsigned arms_of(Search *s, const Case *in, Term condition)
{
    const Term other = term_not(s->l->e->ts, condition);
    return is_assumed(in, other) ? 2 : holds(s, in, condition) ? 1 : holds(s, in, other) ? 2 : 3;
}

/* ---- The same bytes in two histories */

/* The two places are equal, but each side passes over what its own !tbaa lets it. */
typedef struct {
    const Memory *at[2];
    Place places[2];
    Term size;
} Bytes;

static Term merges_on(const Memory *entry)
{
    return entry && entry->kind == MEMORY_MERGE ? entry->term : NULL;
}

static bool agree(Search *s, const Case *in, Bytes bytes);

static bool arms_agree(Search *s, const Case *in, Bytes bytes, Term condition)
{
    const bool is_shared = merges_on(bytes.at[SOURCE]) == merges_on(bytes.at[TARGET]);
    const unsigned arms = is_shared ? 3 : arms_of(s, in, condition);
    for (unsigned other = 0; other < 2; other++) {
        const Case arm = narrowed(s, in, other ? term_not(s->l->e->ts, condition) : condition);
        Bytes older = bytes;
        for (SideId id = SOURCE; id <= TARGET; id++)
            if (merges_on(bytes.at[id]) == condition)
                older.at[id] = other ? bytes.at[id]->other : bytes.at[id]->previous;
        if (arms >> other & 1 && !agree(s, is_shared || arms != 3 ? in : &arm, older))
            return false;
    }
    return true;
}

static bool agree_before(Search *s, const Case *in, Bytes bytes)
{
    Encoder *e = s->l->e;
    const Memory *a = bytes.at[SOURCE], *b = bytes.at[TARGET];
    if (a && b && !merges_on(a) && entries_do_alike(e, guard_of(s, in), a, b)) {
        bytes.at[SOURCE] = a->previous, bytes.at[TARGET] = b->previous;
        if (a->kind == MEMORY_COPY &&
            !agree(s, in, (Bytes){{a->previous, b->previous}, {a->from, b->from}, a->size}))
            return false;
        return memory_covers(e, a, bytes.places[SOURCE], bytes.size) || agree(s, in, bytes);
    }
    const SideId side = a == b ? SOURCE : entries_newer(bytes.at);
    const Memory *entry = bytes.at[side];
    if (!entry)
        return false;
    if (merges_on(entry))
        return arms_agree(s, in, bytes, entry->term);
    bytes.at[side] = entry->previous;
    return holds(s, in, memory_misses(e, entry, bytes.places[side], bytes.size)) &&
           agree(s, in, bytes);
}

static bool agree(Search *s, const Case *in, Bytes bytes)
{
    Encoder *e = s->l->e;
    const bool pass_alike = bytes.places[SOURCE].type == bytes.places[TARGET].type;
    for (SideId id = SOURCE; id <= TARGET; id++) {
        if (pass_alike && bytes.at[SOURCE] == bytes.at[TARGET])
            return true;
        bytes.at[id] = memory_newest(e, bytes.at[id], bytes.places[id], bytes.size);
    }
    const Place *place = &bytes.places[SOURCE];
    const void *const key[] = {
        guard_of(s, in), bytes.at[SOURCE], bytes.at[TARGET], bytes.size,
        place->object,   place->address,   place->type,      bytes.places[TARGET].type};
    if ((bytes.at[SOURCE] == bytes.at[TARGET] && (pass_alike || !bytes.at[SOURCE])) ||
        !is_new(s, key, sizeof key))
        return true;
    if (++s->steps > MAX_STEPS || s->depth > MAX_DEPTH)
        return false;
    s->depth++;
    const bool agrees = agree_before(s, in, bytes);
    s->depth--;
    return agrees;
}

bool loads_agree(Lemmas *l, Term guard, const Memory *source, const Memory *target, Place place,
                 Term size)
{
    return agree(&(Search){l, .given = guard}, NULL,
                 (Bytes){{source, target}, {place, place}, size});
}

/* ---- Other values for the load that the source has just run */

/* With a NULL size, unless it is a plain one of a scalar. Its place has its !tbaa. */
static Touch just_loaded(const Encoder *e, const Value *load)
{
    const Touches *touches = &e->history->touches[SOURCE];
    if (load->op != OP_LOAD || load->flags & FLAG_VOLATILE || !touches->len ||
        VEC_LAST(touches).inst != load || type_is_aggregate(load->type) ||
        load->type->kind == TYPE_VECTOR)
        return (Touch){0};
    Touch touch = VEC_LAST(touches);
    touch.place.type = attrs_node(load->attrs, ROW_TBAA);
    return touch;
}

static void stand_in(Lemmas *l, const Touch *own, const Memory *memory, Place place)
{
    Encoder *e = l->e;
    const Type *type = own->inst->type;
    lemma_stand_in(l, own->guard, memory_load(e, e->side->now.memory, own->place, type),
                   memory_load(e, memory, place, type));
}

/* The source does access the bytes with its own !tbaa, so a write of its own that this or a weaker
 * one passes over does not touch them. Of the target's writes that is not known yet. */
bool loads_weaken(Lemmas *l, const Value *load, const Memory *memory, const MetaNode *type)
{
    const Touch own = just_loaded(l->e, load);
    const Memory *now = l->e->side->now.memory;
    Place weaker = own.place;
    weaker.type = type;
    const bool is_own = memory_common(now, memory) == memory;
    if (!own.size || (memory && memory->era > l->e->names->era) ||
        !tbaa_implies(own.place.type, type) ||
        !loads_agree(l, own.guard, now, memory, is_own ? own.place : weaker, own.size))
        return false;
    stand_in(l, &own, memory, weaker);
    return true;
}

/* Either the write that the atomic load saw is the last before this one too, or this one races and
 * gives undef, which all but poison refines. */
static bool is_unordered(const Value *inst, const void *unused)
{
    (void)unused;
    return inst_is_unordered(inst);
}

/* A plain load that races gives undef. An unordered one does not, and may have the same cell. */
bool loads_repeat_atomic(Lemmas *l, const Value *load)
{
    Encoder *e = l->e;
    const Touch own = just_loaded(e, load);
    const Memory *entry =
        own.size ? memory_newest(e, e->side->now.memory, own.place, own.size) : NULL;
    if (!entry || entry->kind != MEMORY_CLOBBER || !entry->size ||
        census_finds(e, is_unordered, NULL))
        return false;
    VEC_EACH (const Call, call, &e->calls->events[SOURCE]) {
        const Atomic *atomic = call->inst->attrs ? call->inst->attrs->atomic : NULL;
        if (call->state.calls != entry->term || !atomic || atomic->op != ATOMIC_LOAD ||
            atomic->is_volatile || atomic->scope.len || call->result.len != 1 ||
            !lemma_implies(l, own.guard, call->state.guard, true) ||
            !lemma_never(l, term_and(e->ts, own.guard, call->result.items[0]->base.poison), true))
            continue;
        stand_in(l, &own,
                 memory_store(e, entry, entry->place, call->inst->type, call->result.items[0]),
                 own.place);
        return true;
    }
    return false;
}

/* ---- Values */

static bool are_one_load(Search *s, const Case *in, const Loaded *a, const Loaded *b)
{
    Terms *ts = s->l->e->ts;
    const bool has_one_type =
        a->type == b->type || (a->type && b->type && !type_is_ptr(a->type) &&
                               !type_is_ptr(b->type) && a->type->width == b->type->width);
    if (!has_one_type || !holds(s, in,
                                term_and(ts, term_eq(ts, a->place.address, b->place.address),
                                         term_eq(ts, a->place.object, b->place.object))))
        return false;
    Search own = {s->l, s->given, .steps = s->steps, s->lemmas, s->depth};
    const bool agrees =
        agree(&own, in, (Bytes){{a->memory, b->memory}, {a->place, b->place}, a->size});
    s->steps = own.steps, s->lemmas = own.lemmas;
    return agrees;
}

static bool relate(Search *s, const Case *in, Cell *source, Cell *target);

static bool relate_arms(Search *s, const Case *in, Cell *const cells[2], Term condition)
{
    const unsigned arms = arms_of(s, in, condition);
    for (unsigned other = 0; other < 2; other++) {
        const Case arm = narrowed(s, in, other ? term_not(s->l->e->ts, condition) : condition);
        Cell *next[2];
        for (SideId id = SOURCE; id <= TARGET; id++)
            next[id] =
                cell_merges_on(cells[id]) == condition ? cells[id]->args[1 + other] : cells[id];
        if (arms >> other & 1 && !relate(s, arms == 3 ? &arm : in, next[SOURCE], next[TARGET]))
            return false;
    }
    return true;
}

static uint32_t age_of(const Loaded *load)
{
    return load->memory ? load->memory->depth : 0;
}

/* What the newer of the two loads gives, if its newest entry surely misses it or surely is it. */
static bool step_back(Search *s, const Case *in, Cell *cells[2])
{
    Encoder *e = s->l->e;
    const Loaded loads[] = {loaded_by(e, cells[SOURCE]), loaded_by(e, cells[TARGET])};
    const SideId side = age_of(&loads[TARGET]) > age_of(&loads[SOURCE]) ? TARGET : SOURCE;
    const Loaded *load = &loads[side];
    if (!age_of(load))
        return false;
    const bool misses = holds(s, in, memory_misses(e, load->memory, load->place, load->size));
    if (!misses && !holds(s, in, loaded_is_stored(e, cells[side])))
        return false;
    cells[side] = misses ? loaded_before(e, cells[side]) : load->memory->value;
    return true;
}

static bool filter_alike(const Cell *a, const Cell *b)
{
    bool alike = a->recipe.filters && !a->recipe.link && a->recipe.evaluate == b->recipe.evaluate &&
                 a->recipe.part == b->recipe.part && a->recipe.type == b->recipe.type &&
                 a->count == b->count;
    for (unsigned i = 1; alike && i < a->count; i++)
        alike = cell_same(a->args[i], b->args[i]);
    return alike;
}

static bool relate(Search *s, const Case *in, Cell *source, Cell *target)
{
    Encoder *e = s->l->e;
    Cell *cells[] = {source, target};
    if (cell_same(source, target))
        return true;
    if ((s->steps += MAX_STEPS / MAX_DEPTH) > MAX_STEPS || s->lemmas > MAX_LEMMAS || source->tied)
        return false;
    const Premise *stand_in = ptrmap_get(&s->l->stand_ins, source);
    if (stand_in && stand_in->defined != source && holds(s, in, stand_in->path->guard) &&
        relate(s, in, stand_in->defined, target))
        return true;
    if (filter_alike(source, target))
        return relate(s, in, source->args[0], target->args[0]);
    for (SideId id = SOURCE; id <= TARGET; id++)
        if (cell_merges_on(cells[id]))
            return relate_arms(s, in, cells, cell_merges_on(cells[id]));
    if (source->recipe.filters && !target->recipe.filters)
        return relate(s, in, source->args[0], target);
    const Loaded a = loaded_by(e, source), b = loaded_by(e, target);
    if (a.size && b.size && are_one_load(s, in, &a, &b))
        return true;
    if (step_back(s, in, cells))
        return relate(s, in, cells[SOURCE], cells[TARGET]);
    return (in || source != s->roots[SOURCE] || target != s->roots[TARGET]) &&
           ++s->lemmas <= MAX_LEMMAS &&
           lemma_holds(s->l,
                       (Question){ASK_REFINES, guard_of(s, in), source, target, .is_hunch = true,
                                  .is_alone = s->is_alone, .is_leaf = true});
}

/* Whether it is a load that the other side lacks, or a choice among values of which one is. */
static bool has_own_load(Encoder *e, const Cell *cell, unsigned *steps)
{
    if (!*steps || cell->sides == (1U << SOURCE | 1U << TARGET))
        return false;
    --*steps;
    if (cell_merges_on(cell))
        return has_own_load(e, cell->args[1], steps) || has_own_load(e, cell->args[2], steps);
    return cell->recipe.filters ? has_own_load(e, cell->args[0], steps)
                                : loaded_by(e, cell).size != NULL;
}

bool loads_relate(Lemmas *l, const Question *question)
{
    enum { LOOKS = 64 };
    Search s = {l, question->given, question->is_alone,
                .roots = {question->source, question->target}};
    return (has_own_load(l->e, question->source, &(unsigned){LOOKS}) ||
            has_own_load(l->e, question->target, &(unsigned){LOOKS})) &&
           relate(&s, NULL, question->source, question->target);
}
