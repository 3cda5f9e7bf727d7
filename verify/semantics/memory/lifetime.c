#include "verify/semantics/memory/lifetime.h"
#include "verify/semantics/census.h"
#include "verify/semantics/memory/entry.h"
#include "verify/semantics/memory/history.h"
#include "verify/semantics/memory/object.h"
#include "verify/semantics/memory/pointer.h"
#include "verify/semantics/memory/uses.h"
#include "verify/semantics/names.h"

static bool is_immortal(const Encoder *e, Term object)
{
    const KnownObject *known = object_known(e, object);
    return known && known->base;
}

Term memory_is_initially_alive(Encoder *e, Term object)
{
    return is_immortal(e, object) ? term_bool(e->ts, true)
                                  : term_apply(e->ts, "alive", 1, &object, 1);
}

/* Whether an object is alive after an entry that bears on that. */
typedef struct {
    const Memory *entry;
    Place place;
    bool writing;
    unsigned depth;
} Life;

static Term is_alive(Encoder *e, const Memory *entry, Place place, bool writing, unsigned depth);

static Term is_freed(Encoder *e, const Memory *event, Term object)
{
    Terms *ts = e->ts;
    Term reaches = object_within(e, object, event->escaped | REACH_PUBLIC);
    const Term given = exposure_holds(e, &event->exposure, object);
    if (event->frees == FREES_BY_OTHERS) {
        const Term by_others = term_apply(ts, "others.free", 1, NULL, 0);
        approximate(e, WORLD_GAINS, by_others, "what another thread frees during a nofree call");
        reaches = term_and(ts, term_and(ts, reaches, given), by_others);
    } else if (event->frees != FREES_NONE_BUT_MAPS) {
        /* A noalias argument can be freed by a callee that does not capture it. */
        const Term is_lent = term_and(ts, given, object_within(e, object, objects_of_caller(e)));
        reaches = term_or(ts, is_lent,
                          event->frees == FREES_GIVEN ? term_and(ts, reaches, given) : reaches);
    } else {
        return term_bool(ts, false);
    }
    const Term frees = term_apply(ts, "frees", 1, (Term[]){event->term, object}, 2);
    return term_and(ts, term_and(ts, frees, object_is_mortal(e, object)), reaches);
}

static Term outlives(Encoder *e, const Life *life)
{
    Terms *ts = e->ts;
    const Memory *entry = life->entry;
    const Place place = life->place;
    const Term alive = is_alive(e, entry->previous, place, life->writing, life->depth);
    if (entry->kind == MEMORY_MERGE)
        return term_ite(ts, entry->term, alive,
                        is_alive(e, entry->other, place, life->writing, life->depth));
    /* A start does not bring back what has ended for good, and so cannot even be read. */
    if (entry->kind == MEMORY_MARK)
        return term_ite(ts, term_eq(ts, place.object, entry->place.object),
                        entry->flag ? is_alive(e, entry->previous, place, false, life->depth)
                                    : term_bool(ts, false),
                        alive);
    return term_and(ts, alive, term_not(ts, is_freed(e, entry, place.object)));
}

static Cell *unfold_life(Encoder *e, const void *life, bool steps)
{
    (void)steps;
    return cell_of_term(e, outlives(e, life));
}

static Term is_alive(Encoder *e, const Memory *entry, Place place, bool writing, unsigned depth)
{
    const bool immortal = is_immortal(e, place.object);
    if (immortal && !writing && !e->history->ends_lives)
        return term_bool(e->ts, true);
    for (entry = life_of(entry); entry && entry->kind != MEMORY_MERGE;
         entry = life_of(entry->previous))
        if (entry->kind == MEMORY_MARK
                ? (writing || entry->term) && memory_may_touch(entry, place)
                : !immortal && (place.reach & (entry->escaped | REACH_PUBLIC) ||
                                memory_may_touch(entry, place)))
            break;
    e->too_large |= depth++ > MEMORY_MAX_DEPTH;
    if (!entry || !encoder_step(e))
        return memory_is_initially_alive(e, place.object);
    const uintptr_t key[] = {(uintptr_t)entry, (uintptr_t)place.object, writing};
    Term alive = *memory_slot(e, key, COUNT_OF(key));
    if (alive)
        return alive;

    const Life life = {entry, place, writing, depth};
    if (e->names && !immortal) {
        const Term args[] = {term_uint(e->ts, 32, 2 * (uint64_t)entry->serial + writing),
                             place.object};
        const Name name = {.unfold = unfold_life,
                           .image = term_apply(e->ts, "lives", 1, args, COUNT_OF(args)),
                           .detail = arena_copy(e->arena, &life, sizeof life),
                           .object = place.object,
                           .age = entry->serial};
        alive = name_unknown(e, 1, 0, false, false, name)->base.bits;
    } else {
        alive = name_term(e, outlives(e, &life));
    }
    *memory_slot(e, key, COUNT_OF(key)) = (void *)alive;
    return alive;
}

Term memory_is_alive(Encoder *e, const Memory *memory, Place place, bool writing)
{
    return is_alive(e, memory, place, writing, 0);
}

static bool may_map(const Value *inst, const void *detail)
{
    (void)detail;
    return inst_is_call(inst);
}

/* An object's bounds are the greatest that it will have. What is mapped on entry stays so. */
Term memory_is_mapped(Encoder *e, const Memory *memory, Place place, Term size)
{
    Terms *ts = e->ts;
    const Term object = place.object, epoch = memory_epoch(e, memory);
    if (term_is_const(object) || !(place.reach & REACH_PUBLIC) || !census_finds(e, may_map, NULL))
        return term_bool(ts, true);
    const unsigned width = size->width;
    const Term end =
        term_add(ts, address_difference(ts, place.address, object_base(e, object, width)), size);
    const Term grows = object_grows(e, object);
    Term mapped = term_ule(ts, end, term_apply(ts, "mapped", width, &object, 1));
    if (!term_is_false(term_sign(ts, epoch))) {
        const Term now = term_apply(ts, "mapped", width, (Term[]){object, epoch}, 2);
        mapped = term_or(ts, mapped, term_and(ts, term_sign(ts, epoch), term_ule(ts, end, now)));
    }
    return term_implies(ts, grows, mapped);
}

Term memory_dies_early(Encoder *e, const Memory *source, const Memory *target,
                       const Exposure *exposure)
{
    Terms *ts = e->ts;
    Term dies = term_bool(ts, false);
    for (unsigned i = 0; life_of(source) != life_of(target) && i < e->objects->privates.len; i++) {
        const KnownObject *known = &e->objects->privates.items[i];
        const Place place = {known->object, .reach = known->reach};
        const bool may_end = known->uses & USE_MARKED || (known->base && e->history->ends_lives);
        if (!may_end || !exposure_may_hold(exposure, place))
            continue;
        const Term only = term_and(ts, memory_is_alive(e, source, place, true),
                                   term_not(ts, memory_is_alive(e, target, place, true)));
        dies = term_or(ts, dies, term_and(ts, only, exposure_holds(e, exposure, place.object)));
    }
    return dies;
}
