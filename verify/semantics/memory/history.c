#include "verify/semantics/memory/history.h"
#include "ir/alias.h"
#include "verify/semantics/calls/call.h"
#include "verify/semantics/memory/entry.h"
#include "verify/semantics/memory/object.h"
#include "verify/semantics/memory/pointer.h"
#include "verify/semantics/names.h"

void **memory_slot(Encoder *e, const uintptr_t *words, unsigned count)
{
    const size_t size = count * sizeof *words;
    return map_slot(e->arena, &e->history->memories,
                    (Str){arena_copy(e->arena, words, size), size});
}

Place place_after(Encoder *e, Place place, uint64_t bytes)
{
    place.address = term_add(e->ts, place.address, term_uint(e->ts, place.address->width, bytes));
    if (bytes && (bytes & -bytes) < place.align)
        place.align = bytes & -bytes;
    return place;
}

static bool may_share_object(Place a, Place b)
{
    return a.reach & b.reach &&
           !(a.type && b.type && a.address != b.address && tbaa_apart(a.type, b.type)) &&
           (a.object == b.object || !term_is_const(a.object) || !term_is_const(b.object));
}

bool exposure_may_hold(const Exposure *exposure, Place place)
{
    bool may = exposure->all_of & place.reach;
    for (unsigned i = 0; i < exposure->arg_count; i++)
        may |= may_share_object(exposure->args[i], place);
    return may;
}

bool memory_may_touch(const Memory *entry, Place place)
{
    if (entry->trips && place.type)
        return exposure_may_hold(
            &(Exposure){0, entry->trips->items, .arg_count = entry->trips->len}, place);
    return entry->kind == MEMORY_CLOBBER ? exposure_may_hold(&entry->exposure, place)
                                         : may_share_object(entry->place, place);
}

Term exposure_holds(Encoder *e, const Exposure *exposure, Term object)
{
    Terms *ts = e->ts;
    Term is_passed = term_bool(ts, false);
    for (unsigned i = 0; i < exposure->arg_count; i++)
        is_passed = term_or(ts, is_passed, term_eq(ts, object, exposure->args[i].object));
    /* A pointer without provenance gives access to nothing. */
    is_passed = term_and(ts, is_passed, term_ne(ts, object, object_none(e)));
    const Term holds = term_or(ts, object_within(e, object, exposure->all_of), is_passed);
    return exposure->but ? term_and(ts, holds, term_ne(ts, object, exposure->but)) : holds;
}

Term exposure_covers(Encoder *e, const Exposure *exposure, Place place)
{
    const Term holds = exposure_holds(e, exposure, place.object);
    if (!exposure->size)
        return holds;
    const Term offset = address_difference(e->ts, place.address, exposure->args[0].address);
    return term_and(e->ts, holds, term_ult(e->ts, offset, exposure->size));
}

const Memory *memory_newest(Encoder *e, const Memory *entry, Place place, Term size)
{
    for (; entry && entry->kind != MEMORY_MERGE; entry = entry->previous) {
        e->work += !(entry->depth % 8);
        if (!memory_may_touch(entry, place))
            continue;
        if (!entry->size || !term_is_const(entry->size) || !size || !term_is_const(size))
            break;
        const Term after = address_difference(e->ts, place.address, entry->place.address);
        if (!term_is_const(after) || wide_ult(after->value, entry->size->value) ||
            wide_ult(wide_neg(e->arena, after->value), size->value))
            break;
    }
    return entry;
}

Term memory_misses(Encoder *e, const Memory *entry, Place place, Term size)
{
    Terms *ts = e->ts;
    if (!entry->place.object)
        return term_not(ts, exposure_holds(e, &entry->exposure, place.object));
    const Term elsewhere = term_ne(ts, place.object, entry->place.object);
    if (!entry->size || !size)
        return elsewhere;
    const Term after = address_difference(ts, place.address, entry->place.address);
    return term_or(
        ts, elsewhere,
        term_and(ts, term_ule(ts, entry->size, after), term_ule(ts, size, term_neg(ts, after))));
}

bool memory_covers(Encoder *e, const Memory *entry, Place place, Term size)
{
    Terms *ts = e->ts;
    if (!entry->place.object)
        return !(place.reach & ~entry->exposure.all_of);
    if (place.object != entry->place.object || !entry->size || !size)
        return place.object == entry->place.object && !entry->size;
    const Term after = address_difference(ts, place.address, entry->place.address);
    return (term_is_true(term_is_zero(ts, after)) && size == entry->size) ||
           term_is_true(term_and(ts, term_ule(ts, size, entry->size),
                                 term_ule(ts, after, term_sub(ts, entry->size, size))));
}

Term memory_epoch(Encoder *e, const Memory *memory)
{
    return memory ? memory->epoch : term_uint(e->ts, CALL_COUNT_BITS + 1, 0);
}

static Term epoch_after(Encoder *e, const Memory *entry)
{
    Terms *ts = e->ts;
    const Term before = memory_epoch(e, entry->previous);
    if (entry->kind == MEMORY_MERGE)
        return name_term(e, term_ite(ts, entry->term, before, memory_epoch(e, entry->other)));
    if (entry->kind != MEMORY_CLOBBER || !entry->flag || !(entry->exposure.all_of & REACH_PUBLIC))
        return before;
    return term_concat(ts, term_bool(ts, true), term_zext(ts, entry->term, CALL_COUNT_BITS));
}

static unsigned depth_of(const Memory *memory)
{
    return memory ? memory->depth : 0;
}

const Memory *memory_common(const Memory *a, const Memory *b)
{
    while (a != b) {
        if (a && a->depth >= depth_of(b))
            a = a->trunk;
        else if (b)
            b = b->trunk;
    }
    return a;
}

bool memory_is_local(const Encoder *e, Place place)
{
    return place.reach & ~REACH_PUBLIC & ~objects_of_caller(e);
}

static bool spreads_undef(const Encoder *e, const Memory *entry)
{
    const bool is_seen = entry->place.reach & (REACH_PUBLIC | objects_of_caller(e));
    if (entry->kind == MEMORY_COPY)
        return is_seen && (memory_is_local(e, entry->from) || term_is_const(entry->from.object));
    return is_seen && (entry->value ? entry->value->varies : entry->kind != MEMORY_CLOBBER);
}

const Memory *memory_intern(Encoder *e, Memory entry)
{
    enum { FIXED = 19 };
    const void *value[3] = {0};
    if (entry.value)
        cell_identify(entry.value, value);
    const uintptr_t fixed[FIXED] = {entry.kind,
                                    (uintptr_t)entry.previous,
                                    (uintptr_t)entry.other,
                                    entry.place.align,
                                    (uintptr_t)entry.place.object,
                                    (uintptr_t)entry.place.address,
                                    entry.flag + 2 * entry.frees,
                                    (uintptr_t)entry.pointer,
                                    (uintptr_t)entry.from.object,
                                    (uintptr_t)entry.from.address,
                                    entry.place.reach,
                                    (uintptr_t)entry.place.type,
                                    (uintptr_t)entry.size,
                                    (uintptr_t)entry.term,
                                    (uintptr_t)value[0],
                                    (uintptr_t)value[1],
                                    (uintptr_t)value[2],
                                    entry.exposure.all_of,
                                    entry.escaped};
    const unsigned count = FIXED + entry.exposure.arg_count;
    uintptr_t *key = memcpy(ARENA_ARRAY(e->arena, uintptr_t, count), fixed, sizeof fixed);
    for (unsigned i = FIXED; i < count; i++)
        key[i] = (uintptr_t)entry.exposure.args[i - FIXED].object;
    void **slot = memory_slot(e, key, count);
    const bool is_new = !*slot;
    Memory *memory = *slot = is_new ? arena_copy(e->arena, &entry, sizeof entry) : *slot;
    memory->sides |= 1U << e->side->id;
    if (!is_new)
        return memory;

    e->history->holds_undef |= e->names && spreads_undef(e, &entry);
    memory->serial = e->history->memories.len;
    memory->era = e->names ? e->names->era : 0;
    const bool merges = entry.kind == MEMORY_MERGE;
    const bool bears = merges ? life_of(entry.previous) != life_of(entry.other)
                              : entry.kind == MEMORY_MARK || entry.flag;
    memory->trunk = merges ? memory_common(entry.previous, entry.other) : entry.previous;
    memory->epoch = epoch_after(e, memory);
    memory->paddings =
        paddings_of(entry.previous) + (entry.value && entry.value->base.bits->width % 8);
    if (paddings_of(entry.other) > memory->paddings)
        memory->paddings = paddings_of(entry.other);
    memory->depth = depth_of(memory->trunk) + 1;
    memory->life = bears ? memory : life_of(entry.previous);
    return memory;
}

const Memory *memory_store(Encoder *e, const Memory *memory, Place place, const Type *type,
                           Cell *value)
{
    const unsigned bytes = (value->base.bits->width + 7) / 8;
    const Term size = term_uint(e->ts, place.address->width, bytes);
    place.align = place.align >= bytes ? bytes : 1;
    return memory_intern(e, (Memory){MEMORY_STORE, memory, .place = place, .size = size,
                                     .value = value,
                                     .pointer = type && type->kind == TYPE_PTR ? type : NULL});
}

const Memory *memory_fill(Encoder *e, const Memory *memory, Place place, Term size, Cell *byte)
{
    place.align = 1;
    return memory_intern(
        e, (Memory){MEMORY_FILL, memory, .place = place, .size = size, .value = byte});
}

const Memory *memory_copy(Encoder *e, const Memory *memory, Place place, Term size, Place from)
{
    place.align = from.align = 1;
    return memory_intern(e,
                         (Memory){MEMORY_COPY, memory, .place = place, .from = from, .size = size});
}

const Memory *memory_mark(Encoder *e, const Memory *memory, Place place, bool alive)
{
    return memory_intern(e, (Memory){MEMORY_MARK, memory, .place = place, .flag = alive});
}

const Memory *memory_free(Encoder *e, const Memory *memory, Place place)
{
    e->history->frees = e->history->ends_lives = true;
    return memory_intern(
        e, (Memory){MEMORY_MARK, memory, .place = place, .term = term_bool(e->ts, true)});
}

const Memory *memory_clobber(Encoder *e, const Memory *memory, Term call, Exposure exposure,
                             Reach escaped, Frees frees)
{
    Memory entry = {MEMORY_CLOBBER,
                    memory,
                    .term = call,
                    .exposure = exposure,
                    .escaped = escaped,
                    .frees = frees,
                    .flag = frees != FREES_NONE};
    if (exposure.size)
        entry.place = exposure.args[0], entry.size = exposure.size;
    if (!entry.flag && !exposure.all_of && !exposure.arg_count)
        return memory;
    e->history->frees |= entry.flag;
    return memory_intern(e, entry);
}

const Memory *memory_merge(Encoder *e, Term condition, const Memory *a, const Memory *b)
{
    return a == b ? a : memory_intern(e, (Memory){MEMORY_MERGE, a, b, .term = condition});
}
