#include "verify/semantics/memory/lifetime.h"
#include "verify/semantics/memory/entry.h"
#include "verify/semantics/memory/history.h"
#include "verify/semantics/memory/object.h"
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

static Term outlives(Encoder *e, const Life *life)
{
    Terms *ts = e->ts;
    const Memory *entry = life->entry;
    const Place place = life->place;
    const Term alive = is_alive(e, entry->previous, place, life->writing, life->depth);
    if (entry->kind == MEMORY_MERGE)
        return term_ite(ts, entry->term, alive,
                        is_alive(e, entry->other, place, life->writing, life->depth));
    if (entry->kind == MEMORY_MARK)
        return term_ite(ts, term_eq(ts, place.object, entry->place.object),
                        term_bool(ts, entry->flag), alive);
    const Term frees = term_apply(ts, "frees", 1, (Term[]){entry->term, place.object}, 2);
    /* A noalias argument can be freed by a callee that does not capture it. */
    const Term is_lent = term_and(ts, object_within(e, place.object, objects_of_caller(e)),
                                  exposure_holds(e, &entry->exposure, place.object));
    const Term reaches =
        term_or(ts, is_lent, object_within(e, place.object, entry->escaped | REACH_PUBLIC));
    return term_and(ts, alive, term_not(ts, term_and(ts, frees, reaches)));
}

static Cell *unfold_life(Encoder *e, const void *life, bool steps)
{
    (void)steps;
    return cell_of_term(e, outlives(e, life));
}

static Term is_alive(Encoder *e, const Memory *entry, Place place, bool writing, unsigned depth)
{
    const bool immortal = is_immortal(e, place.object);
    for (entry = life_of(entry); entry && entry->kind != MEMORY_MERGE;
         entry = life_of(entry->previous))
        if (entry->kind == MEMORY_MARK
                ? writing && memory_may_touch(entry, place)
                : !immortal && (place.reach & (entry->escaped | REACH_PUBLIC) ||
                                memory_may_touch(entry, place)))
            break;
    e->too_large |= depth++ > MEMORY_MAX_DEPTH;
    if (!entry || (immortal && !writing) || !encoder_step(e))
        return memory_is_initially_alive(e, place.object);
    const uintptr_t key[] = {(uintptr_t)entry, (uintptr_t)place.object, writing};
    Term alive = *memory_slot(e, key, COUNT_OF(key));
    if (alive)
        return alive;

    const Life life = {entry, place, writing, depth};
    if (e->names && !immortal) {
        const Name name = {.unfold = unfold_life,
                           .detail = arena_copy(e->arena, &life, sizeof life),
                           .object = place.object,
                           .age = entry->depth};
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
