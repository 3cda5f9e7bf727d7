#include "verify/semantics/memory/footprint.h"

#include "verify/semantics/memory/entry.h"
#include "verify/semantics/memory/lifetime.h"

static bool add(Arena *arena, Footprint *footprint, Place place, bool marks)
{
    const Written own = {place.object && term_is_const(place.object) ? place.object->value.word : 0,
                         place.reach, place.type, marks};
    VEC_EACH (Written, old, &footprint->written)
        if (old->object == own.object && !(own.reach & ~old->reach) && old->marks >= marks &&
            (!old->type || old->type == own.type))
            return false;
    if (own.reach)
        VEC_PUSH(arena, &footprint->written, own);
    return own.reach;
}

bool footprint_add(Arena *arena, Footprint *footprint, const Memory *old, const Memory *new)
{
    bool grew = false;
    for (const Memory *entry = new; entry &&entry != old; entry = entry->previous) {
        const bool frees = entry->kind == MEMORY_CLOBBER && entry->flag;
        grew |= frees && !footprint->frees;
        footprint->frees |= frees;
        if (entry->kind == MEMORY_MERGE)
            grew |= footprint_add(arena, footprint, old, entry->other);
        grew |= add(arena, footprint, entry->place, entry->kind == MEMORY_MARK);
        grew |= add(arena, footprint, (Place){.reach = entry->exposure.all_of}, false);
        for (unsigned i = 0; i < entry->exposure.arg_count; i++)
            grew |= add(arena, footprint, entry->exposure.args[i], false);
    }
    return grew;
}

static Place place_of(Encoder *e, const Written *written)
{
    return (Place){written->object ? term_uint(e->ts, OBJECT_BITS, written->object)
                                   : term_apply(e->ts, "some.object", OBJECT_BITS, NULL, 0),
                   .reach = written->reach, .align = 1, .type = written->type};
}

Exposure footprint_exposure(Encoder *e, const Footprint *footprint)
{
    Reach all_of = 0;
    Places known = {0};
    VEC_EACH (Written, written, &footprint->written)
        all_of |= written->object ? 0 : written->reach;
    VEC_EACH (Written, written, &footprint->written) {
        Place place = place_of(e, written);
        place.type = NULL;
        if (written->reach & ~all_of)
            VEC_PUSH(e->arena, &known, place);
    }
    return (Exposure){all_of, known.items, .arg_count = known.len};
}

const Memory *footprint_apply(Encoder *e, const Footprint *footprint, const Memory *memory,
                              Term number)
{
    if (!footprint->written.len && !footprint->frees)
        return memory;
    Places *only = ARENA_NEW(e->arena, Places);
    VEC_EACH (Written, written, &footprint->written)
        VEC_PUSH(e->arena, only, place_of(e, written));
    e->history->frees |= footprint->frees;
    return memory_intern(e, (Memory){MEMORY_CLOBBER, memory, .term = number,
                                     .exposure = footprint_exposure(e, footprint),
                                     .escaped = footprint->escaped & ~REACH_PUBLIC,
                                     .flag = footprint->frees, .trips = only});
}

Term footprint_lives_differ(Encoder *e, const Footprint *footprint, const Memory *a,
                            const Memory *b)
{
    Term differ = term_bool(e->ts, false);
    VEC_EACH (Written, written, &footprint->written) {
        const Place place = place_of(e, written);
        for (unsigned writing = 0; written->marks && writing < 2; writing++)
            differ = term_or(e->ts, differ,
                             term_xor(e->ts, memory_is_alive(e, a, place, writing),
                                      memory_is_alive(e, b, place, writing)));
    }
    return differ;
}
