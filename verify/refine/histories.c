/* The two histories are walked back together. Entries that do the same are passed, and the others
 * are noted. A byte that no noted entry writes is then the same in both, so only those that one
 * does write are compared, in the memories as they are at the end. */
#include "verify/refine/histories.h"

#include "ir/alias.h"
#include "verify/refine/loads.h"
#include "verify/semantics/memory/difference.h"
#include "verify/semantics/memory/entry.h"
#include "verify/semantics/memory/lifetime.h"
#include "verify/semantics/memory/load.h"
#include "verify/semantics/memory/tags.h"
#include "verify/semantics/memory/uses.h"
#include "verify/semantics/names.h"

enum { MAX_STEPS = 4000, MAX_BYTES = 128, MAX_WORD = 32 };

typedef struct {
    const Memory *entry;
    Term guard;
    SideId side;
} Noted;

/* Where the walk has come to, in the runs of a guard. */
typedef struct {
    const Memory *at[2];
    Term guard;
} Front;

typedef struct {
    Encoder *e;
    const Memory *ends[2];
    const Exposure *exposure;
    bool is_hunch;
    VEC(Noted) noted, copies;
    VEC(Front) fronts;
} Walk;

static bool same_exposure(Encoder *e, Term guard, const Exposure *a, const Exposure *b)
{
    bool same = a->all_of == b->all_of && a->arg_count == b->arg_count && a->size == b->size;
    for (unsigned i = 0; same && i < a->arg_count; i++)
        same = (!a->size || a->args[i].address == b->args[i].address) &&
               lemma_implies(e->lemmas, guard, term_eq(e->ts, a->args[i].object, b->args[i].object),
                             true);
    return same;
}

static bool same_place(Place a, Place b)
{
    return a.object == b.object && a.address == b.address;
}

bool entries_do_alike(Encoder *e, Term guard, const Memory *a, const Memory *b)
{
    if (a->kind != b->kind || a->flag != b->flag || a->frees != b->frees ||
        a->pointer != b->pointer || (a->kind == MEMORY_MARK && a->term != b->term) ||
        !a->value != !b->value || (a->value && !cell_same(a->value, b->value)) ||
        a->size != b->size || !same_place(a->place, b->place) || !same_place(a->from, b->from))
        return false;
    return a->kind != MEMORY_CLOBBER ||
           (a->escaped == b->escaped &&
            lemma_implies(e->lemmas, guard, term_eq(e->ts, a->term, b->term), true) &&
            same_exposure(e, guard, &a->exposure, &b->exposure));
}

static uint64_t age_of(const Front *front)
{
    return (uint64_t)(front->at[SOURCE] ? front->at[SOURCE]->serial + 1 : 0) +
           (front->at[TARGET] ? front->at[TARGET]->serial + 1 : 0);
}

static void reach(Walk *w, Front front)
{
    if (front.at[SOURCE] == front.at[TARGET] || term_is_false(front.guard))
        return;
    VEC_EACH (Front, other, &w->fronts) {
        if (other->at[SOURCE] == front.at[SOURCE] && other->at[TARGET] == front.at[TARGET]) {
            other->guard = path_either(w->e, other->guard, front.guard);
            return;
        }
    }
    VEC_PUSH(w->e->arena, &w->fronts, front);
}

/* The newest goes first, so all the ways to a front have joined before it moves on. */
static Front take_newest(Walk *w)
{
    Front *newest = w->fronts.items;
    VEC_EACH (Front, front, &w->fronts)
        newest = age_of(front) > age_of(newest) ? front : newest;
    const Front taken = *newest;
    *newest = VEC_POP(&w->fronts);
    return taken;
}

/* The source that goes on with the target's entry may pass it only as it would its own. */
static bool do_alike(Walk *w, Term guard, const Memory *a, const Memory *b)
{
    return a && b && (w->exposure || tbaa_implies(a->place.type, b->place.type)) &&
           entries_do_alike(w->e, guard, a, b);
}

static bool is_merge(const Memory *entry)
{
    return entry && entry->kind == MEMORY_MERGE;
}

/* Follows each arm of that side's merge, and of the other's if it has the same condition. */
static void split(Walk *w, Front front, SideId side)
{
    Encoder *e = w->e;
    const Term term = front.at[side]->term;
    const bool is_alike = is_merge(front.at[!side]) && front.at[!side]->term == term;
    for (unsigned other = 0; other < 2; other++) {
        Front arm = front;
        const Term condition = other ? term_not(e->ts, term) : term;
        for (SideId id = SOURCE; id <= TARGET; id++)
            if (id == side || is_alike)
                arm.at[id] = other ? front.at[id]->other : front.at[id]->previous;
        if (arm.at[SOURCE] == arm.at[TARGET] ||
            (!is_alike && lemma_never(e->lemmas, term_and(e->ts, front.guard, condition), true)))
            continue;
        arm.guard = path_narrow(e, front.guard, condition);
        reach(w, arm);
    }
}

/* A clobber that has no like ends a walk, so it goes last. */
SideId entries_newer(const Memory *const at[2])
{
    const Memory *common = memory_common(at[SOURCE], at[TARGET]);
    unsigned ranks[2];
    for (SideId id = SOURCE; id <= TARGET; id++)
        ranks[id] = at[id] == common                 ? 0
                    : at[id]->kind == MEMORY_CLOBBER ? 1
                    : at[id]->sides == 1U << id      ? 4 - is_merge(at[id])
                                                     : 2;
    if (ranks[SOURCE] != ranks[TARGET])
        return ranks[TARGET] > ranks[SOURCE] ? TARGET : SOURCE;
    return at[TARGET]->depth > at[SOURCE]->depth ? TARGET : SOURCE;
}

static bool walk(Walk *w)
{
    for (unsigned steps = 0; w->fronts.len; steps += 1 + w->fronts.len / 16) {
        Front front = take_newest(w);
        const Memory *a = front.at[SOURCE], *b = front.at[TARGET];
        const SideId side = entries_newer(front.at);
        if (steps > MAX_STEPS)
            return false;
        if (!is_merge(a) && do_alike(w, front.guard, a, b)) {
            if (a->kind == MEMORY_COPY)
                VEC_PUSH(w->e->arena, &w->copies, (Noted){a, front.guard, SOURCE});
            reach(w, (Front){{a->previous, b->previous}, front.guard});
        } else if (is_merge(front.at[side])) {
            split(w, front, side);
        } else if (front.at[side]->kind != MEMORY_CLOBBER) {
            VEC_PUSH(w->e->arena, &w->noted, (Noted){front.at[side], front.guard, side});
            front.at[side] = front.at[side]->previous;
            reach(w, front);
        } else if (!lemma_never(w->e->lemmas, front.guard, true)) {
            return false;
        }
    }
    return true;
}

/* A copy carries a difference on. */
static void note_copies(Walk *w)
{
    for (unsigned i = 0; i < w->noted.len; i++)
        VEC_EACH (Noted, copy, &w->copies)
            if (copy->entry && memory_may_touch(w->noted.items[i].entry, copy->entry->from)) {
                VEC_PUSH(w->e->arena, &w->noted, *copy);
                copy->entry = NULL;
            }
}

/* A NULL type is for one byte, with its provenance. */
static bool loads_refine(Walk *w, Term guard, Place place, const Type *type)
{
    Encoder *e = w->e;
    if (w->exposure && w->exposure->size)
        guard = term_and(e->ts, guard, exposure_covers(e, w->exposure, place));
    const Term makes_pointer =
        type ? NULL : memory_makes_pointer(e, w->ends[SOURCE], w->ends[TARGET], place);
    if (makes_pointer &&
        !lemma_never(e->lemmas, term_and(e->ts, guard, makes_pointer), w->is_hunch))
        return false;
    return lemma_holds(e->lemmas,
                       (Question){ASK_REFINES, guard, memory_load(e, w->ends[SOURCE], place, type),
                                  memory_load(e, w->ends[TARGET], place, type),
                                  .is_hunch = w->is_hunch});
}

static bool source_writes_there(const Walk *w, const Memory *entry)
{
    VEC_EACH (Noted, noted, &w->noted)
        if (noted->side == SOURCE && noted->entry->size &&
            noted->entry->place.object == entry->place.object)
            return true;
    return false;
}

/* Whether those bytes are plainly one value that was stored as `like` stores its own. Other bytes
 * hold more than a load tells: padding, provenance, and which of them are poison. */
static bool is_stored_whole(Encoder *e, const Memory *entry, const Memory *like, unsigned *steps)
{
    Place place = like->place;
    place.type = NULL;
    entry = memory_newest(e, entry, place, like->size);
    if (!entry || ++*steps > MAX_BYTES)
        return false;
    if (is_merge(entry))
        return is_stored_whole(e, entry->previous, like, steps) &&
               is_stored_whole(e, entry->other, like, steps);
    return entry->kind == MEMORY_STORE && same_place(entry->place, place) &&
           entry->pointer == like->pointer &&
           entry->value->base.bits->width == like->value->base.bits->width;
}

/* Not every mixture of the bytes of a value is one of its values, so words are compared too. One
 * that only the target writes may cut through a value, and is taken with its neighbours. */
static bool bytes_refine(Walk *w, Term guard, const Noted *noted)
{
    Encoder *e = w->e;
    Context *context = e->pair->before->module->context;
    const Memory *entry = noted->entry;
    Place place = entry->place;
    place.type = NULL;
    uint64_t size = entry->size && term_is_const(entry->size)
                        ? wide_clamp(entry->size->value, MAX_BYTES + 1)
                        : MAX_BYTES + 1;
    if (entry->kind == MEMORY_STORE && is_stored_whole(e, w->ends[SOURCE], entry, &(unsigned){0})) {
        const Scalar value = entry->value->base;
        const Type *type =
            value.object ? type_ptr(context, 0) : type_int(context, value.bits->width);
        if (scalar_width(e, type) == value.bits->width &&
            cell_same(memory_load(e, w->ends[SOURCE], place, type),
                      memory_load(e, w->ends[TARGET], place, type)))
            return true;
    }
    if (loads_agree(e->lemmas, guard, w->ends[SOURCE], w->ends[TARGET], place, entry->size))
        return true;
    place.align = 1;
    if (size > MAX_BYTES) {
        const Term offset = memory_any(e, place.address->width, "offset");
        place.address = term_add(e->ts, place.address, offset);
        guard = entry->size ? term_and(e->ts, guard, term_ult(e->ts, offset, entry->size)) : guard;
        return loads_refine(w, guard, place, NULL) &&
               (!entry->size || loads_refine(w, guard, place, type_int(context, 64)));
    }
    for (unsigned i = 0; i < size; i++)
        if (!loads_refine(w, guard, place_after(e, place, i), NULL))
            return false;
    if (noted->side == TARGET && !source_writes_there(w, entry))
        place = place_after(e, place, (uint64_t)-1), size += 2;
    for (uint64_t at = 0; at + 1 < size; at += MAX_WORD / 2)
        if (!loads_refine(w, guard, place_after(e, place, at),
                          type_int(context, 8 * (size - at < MAX_WORD ? size - at : MAX_WORD))))
            return false;
    return true;
}

static bool is_harmless(Walk *w, const Noted *noted)
{
    Encoder *e = w->e;
    Terms *ts = e->ts;
    const Place place = noted->entry->place;
    if (w->exposure)
        return !exposure_may_hold(w->exposure, place) ||
               bytes_refine(
                   w, term_and(ts, noted->guard, exposure_holds(e, w->exposure, place.object)),
                   noted);
    /* The source is to go on with this memory. So it must not tell of a loop to come, and the
     * source's loads may pass only what its own stores would let them. */
    if (w->ends[TARGET] && w->ends[TARGET]->era > e->names->era)
        return false;
    if (noted->side == TARGET && place.type &&
        !lemma_never(e->lemmas, tags_lack(e, noted->guard, place, noted->entry->size, true),
                     w->is_hunch))
        return false;
    for (unsigned writing = 0; noted->entry->kind == MEMORY_MARK && writing < 2; writing++)
        if (!lemma_implies(
                e->lemmas,
                term_and(ts, noted->guard, memory_is_alive(e, w->ends[SOURCE], place, writing)),
                memory_is_alive(e, w->ends[TARGET], place, writing), w->is_hunch))
            return false;
    const KnownObject *known = object_known(e, place.object);
    const bool is_unread = known && known->origin && known->origin->op == OP_ALLOCA &&
                           !(known->uses & ~(USE_WRITES | USE_MARKED | USE_STARTED));
    return is_unread || bytes_refine(w, noted->guard, noted);
}

bool histories_refine(Encoder *e, Term guard, const Memory *source, const Memory *target,
                      const Exposure *exposure, bool is_hunch, unsigned patience)
{
    Walk w = {e, {source, target}, exposure, .is_hunch = is_hunch};
    reach(&w, (Front){{source, target}, guard});
    if (!walk(&w))
        return lemma_never(e->lemmas, guard, is_hunch);
    note_copies(&w);
    if (w.noted.len > patience)
        return false;
    VEC_EACH (Noted, noted, &w.noted)
        if (!is_harmless(&w, noted))
            return false;
    return true;
}
