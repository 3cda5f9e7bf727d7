/* Writing the history of memory, and the questions about it that need no contents. */
#include "verify/semantics/memory/history.h"

/* Two memories that differ in more bytes than this are compared at an unknown one. */
enum { MAX_LISTED = 128, MAX_DEPTH = 1000 };
/* A memset or a memcpy of up to this many bytes is compared as one value too. */
enum { MAX_WORD = 32 };

void **memory_slot(Encoder *e, const uintptr_t *words, unsigned count)
{
    const size_t size = count * sizeof *words;
    return map_slot(e->arena, &e->memories, (Str){arena_copy(e->arena, words, size), size});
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
           (a.object == b.object || !term_is_const(a.object) || !term_is_const(b.object));
}

static bool may_expose(const Exposure *exposure, Place place)
{
    bool may = exposure->all_of & place.reach;
    for (unsigned i = 0; i < exposure->arg_count; i++)
        may |= may_share_object(exposure->args[i], place);
    return may;
}

bool memory_may_touch(const Memory *entry, Place place)
{
    return entry->kind == MEMORY_CLOBBER ? may_expose(&entry->exposure, place)
                                         : may_share_object(entry->place, place);
}

Term exposure_holds(Encoder *e, const Exposure *exposure, Term object)
{
    Terms *ts = e->ts;
    Term is_passed = term_bool(ts, false);
    for (unsigned i = 0; i < exposure->arg_count; i++)
        is_passed = term_or(ts, is_passed, term_eq(ts, object, exposure->args[i].object));
    /* A pointer without provenance gives access to nothing. */
    return term_or(ts, object_within(e, object, exposure->all_of),
                   term_and(ts, is_passed, term_ne(ts, object, object_none(e))));
}

static unsigned depth_of(const Memory *memory)
{
    return memory ? memory->depth : 0;
}

static const Memory *life_of(const Memory *memory)
{
    return memory ? memory->life : NULL;
}

static const Memory *common_trunk(const Memory *a, const Memory *b)
{
    while (a != b) {
        if (a && a->depth >= depth_of(b))
            a = a->trunk;
        else if (b)
            b = b->trunk;
    }
    return a;
}

static const Memory *intern(Encoder *e, Memory entry)
{
    enum { FIXED = 17 };
    const void *value[3] = {0};
    if (entry.value)
        cell_identify(entry.value, value);
    const uintptr_t fixed[FIXED] = {entry.kind,
                                    (uintptr_t)entry.previous,
                                    (uintptr_t)entry.other,
                                    entry.place.align,
                                    (uintptr_t)entry.place.object,
                                    (uintptr_t)entry.place.address,
                                    entry.flag,
                                    (uintptr_t)entry.from.object,
                                    (uintptr_t)entry.from.address,
                                    entry.place.reach,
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
    if (*slot)
        return *slot;

    Memory *memory = *slot = arena_copy(e->arena, &entry, sizeof entry);
    const bool merges = entry.kind == MEMORY_MERGE;
    const bool bears = merges ? life_of(entry.previous) != life_of(entry.other)
                              : entry.kind == MEMORY_MARK || entry.flag;
    memory->trunk = merges ? common_trunk(entry.previous, entry.other) : entry.previous;
    memory->depth = depth_of(memory->trunk) + 1;
    memory->life = bears ? memory : life_of(entry.previous);
    return memory;
}

const Memory *memory_store(Encoder *e, const Memory *memory, Place place, Cell *value)
{
    const unsigned bytes = (value->base.bits->width + 7) / 8;
    const Term size = term_uint(e->ts, place.address->width, bytes);
    place.align = place.align >= bytes ? bytes : 1;
    return intern(e, (Memory){MEMORY_STORE, memory, .place = place, .size = size, .value = value});
}

const Memory *memory_fill(Encoder *e, const Memory *memory, Place place, Term size, Cell *byte)
{
    place.align = 1;
    return intern(e, (Memory){MEMORY_FILL, memory, .place = place, .size = size, .value = byte});
}

const Memory *memory_copy(Encoder *e, const Memory *memory, Place place, Term size, Place from)
{
    place.align = from.align = 1;
    return intern(e, (Memory){MEMORY_COPY, memory, .place = place, .from = from, .size = size});
}

const Memory *memory_mark(Encoder *e, const Memory *memory, Place place, bool alive)
{
    return intern(e, (Memory){MEMORY_MARK, memory, .place = place, .flag = alive});
}

const Memory *memory_clobber(Encoder *e, const Memory *memory, Term call, Exposure exposure,
                             Reach escaped, bool frees)
{
    e->frees |= frees;
    return intern(e, (Memory){MEMORY_CLOBBER, memory, .term = call, .exposure = exposure,
                              .escaped = escaped, .flag = frees});
}

const Memory *memory_merge(Encoder *e, Term condition, const Memory *a, const Memory *b)
{
    return a == b ? a : intern(e, (Memory){MEMORY_MERGE, a, b, .term = condition});
}

/* ---- Lifetimes */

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

static Term is_alive(Encoder *e, const Memory *entry, Place place, bool writing, unsigned depth)
{
    Terms *ts = e->ts;
    const bool immortal = is_immortal(e, place.object);
    for (entry = life_of(entry); entry && entry->kind != MEMORY_MERGE;
         entry = life_of(entry->previous))
        if (entry->kind == MEMORY_MARK
                ? writing && memory_may_touch(entry, place)
                : !immortal && (place.reach & (entry->escaped | REACH_PUBLIC) ||
                                memory_may_touch(entry, place)))
            break;
    e->too_large |= depth++ > MAX_DEPTH;
    if (!entry || (immortal && !writing) || !encoder_step(e))
        return memory_is_initially_alive(e, place.object);
    const uintptr_t key[] = {(uintptr_t)entry, (uintptr_t)place.object, writing};
    Term alive = *memory_slot(e, key, COUNT_OF(key));
    if (alive)
        return alive;

    alive = is_alive(e, entry->previous, place, writing, depth);
    if (entry->kind == MEMORY_MERGE) {
        alive = term_ite(ts, entry->term, alive, is_alive(e, entry->other, place, writing, depth));
    } else if (entry->kind == MEMORY_MARK) {
        alive = term_ite(ts, term_eq(ts, place.object, entry->place.object),
                         term_bool(ts, entry->flag), alive);
    } else {
        const Term frees = term_apply(ts, "frees", 1, (Term[]){entry->term, place.object}, 2);
        /* A noalias argument can be freed by a callee that does not capture it. */
        const Term is_lent = term_and(ts, object_within(e, place.object, objects_of_caller(e)),
                                      exposure_holds(e, &entry->exposure, place.object));
        const Term reaches =
            term_or(ts, is_lent, object_within(e, place.object, entry->escaped | REACH_PUBLIC));
        alive = term_and(ts, alive, term_not(ts, term_and(ts, frees, reaches)));
    }
    *memory_slot(e, key, COUNT_OF(key)) = (void *)alive;
    return alive;
}

Term memory_is_alive(Encoder *e, const Memory *memory, Place place, bool writing)
{
    return is_alive(e, memory, place, writing, 0);
}

/* ---- Differences */

static bool list_bytes(Encoder *e, const Memory *entry, Places *places)
{
    if (!entry->size || !term_is_const(entry->size))
        return false;
    const uint64_t size = wide_clamp(entry->size->value, MAX_LISTED + 1);
    for (unsigned i = 0; i < size && places->len <= MAX_LISTED; i++) {
        const Place place = place_after(e, entry->place, i);
        bool is_new = true;
        VEC_EACH (Place, old, places)
            is_new &= old->object != place.object || old->address != place.address;
        if (is_new)
            VEC_PUSH(e->arena, places, place);
    }
    return places->len <= MAX_LISTED;
}

static bool may_change(const Memory *entry, const Exposure *exposure)
{
    if (entry->kind == MEMORY_CLOBBER)
        return entry->exposure.all_of || entry->exposure.arg_count;
    return entry->kind != MEMORY_MERGE && may_expose(exposure, entry->place);
}

typedef VEC(const Memory *) Entries;

/* Those of `a` and `b` that are newer than `common`, and may change what is exposed. */
static Entries changes_since(Encoder *e, const Memory *common, const Memory *a, const Memory *b,
                             const Exposure *exposure)
{
    Entries pending = {0}, changes = {0};
    IntMap seen = {0};
    VEC_PUSH(e->arena, &pending, a);
    VEC_PUSH(e->arena, &pending, b);
    while (pending.len) {
        const Memory *entry = VEC_POP(&pending);
        if (!entry || entry == common || ptrmap_get(&seen, entry))
            continue;
        ptrmap_put(e->arena, &seen, entry, e);
        if (may_change(entry, exposure))
            VEC_PUSH(e->arena, &changes, entry);
        VEC_PUSH(e->arena, &pending, entry->previous);
        if (entry->kind == MEMORY_MERGE)
            VEC_PUSH(e->arena, &pending, entry->other);
    }
    return changes;
}

static bool list_writes(Encoder *e, const Memory *a, const Memory *b, const Exposure *exposure,
                        Places *places)
{
    const Entries changes = changes_since(e, common_trunk(a, b), a, b, exposure);
    for (unsigned i = 0; i < changes.len; i++)
        if (!list_bytes(e, changes.items[i], places))
            return false;
    return true;
}

Term memory_any(Encoder *e, unsigned width, const char *name)
{
    const Term variable = term_var(e->ts, width, name);
    ptrmap_put(e->arena, &e->probes, variable, e);
    return variable;
}

/* The bytes of what is wholly undef are free of each other. */
static bool ties_bytes(const Memory *entry)
{
    const Cell *value = entry->value;
    return value && cell_varies(value) && !(value->input && value->input->undef);
}

/* The width of a word that spans any value in the history whose bytes are tied, or 0. */
static unsigned widest_tie(Encoder *e, const Memory *memory)
{
    const Entries all = changes_since(e, NULL, memory, NULL, &(Exposure){~(Reach)0, NULL, 0});
    unsigned bytes = memory_generation(e)->varies ? 2 : 0;
    for (unsigned i = 0; i < all.len; i++) {
        const Memory *entry = all.items[i];
        const unsigned own = !ties_bytes(entry)           ? 0
                             : entry->kind == MEMORY_FILL ? 2
                                                          : (unsigned)entry->size->value.word;
        bytes = own > bytes ? own : bytes;
    }
    return bytes > 1 ? 8 * bytes : 0;
}

MemoryWords memory_varying_words(Encoder *e, const Memory *memory, const Exposure *exposure)
{
    const Entries changes = changes_since(e, NULL, memory, NULL, exposure);
    MemoryWords words = {0};
    for (unsigned i = 0; i < changes.len; i++) {
        const Memory *entry = changes.items[i];
        if (entry->kind != MEMORY_COPY && !ties_bytes(entry))
            continue;
        const uint64_t bytes =
            term_is_const(entry->size) ? wide_clamp(entry->size->value, UINT64_MAX) : UINT64_MAX;
        MemoryWord word = {entry->place, 0};
        word.place.align = 1;
        if (entry->kind == MEMORY_STORE) {
            word.width = entry->value->base.bits->width;
        } else if (bytes <= MAX_WORD) {
            word.width = 8 * (unsigned)bytes;
        } else {
            word.width = widest_tie(e, entry);
            word.place.address = memory_any(e, entry->size->width, "address");
        }
        if (word.width > 8)
            VEC_PUSH(e->arena, &words, word);
    }
    return words;
}

void memory_differences(Encoder *e, const Memory *a, const Memory *b, const Exposure *exposure,
                        Places *places)
{
    if (list_writes(e, a, b, exposure, places))
        return;
    const unsigned width = e->address_width ? e->address_width : 64;
    Place place = {object_unknown(e, memory_any(e, OBJECT_BITS, "object"), 0),
                   memory_any(e, width, "address"), REACH_PUBLIC, 1};
    places->len = 0;
    for (unsigned i = 0; i <= e->privates.len; i++) {
        if (may_expose(exposure, place))
            VEC_PUSH(e->arena, places, place);
        place.object = i < e->privates.len ? e->privates.items[i].object : NULL;
        place.reach = reach_of_private(i);
    }
}
