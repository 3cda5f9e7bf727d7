#include "verify/semantics/memory/difference.h"
#include "verify/semantics/calls/call.h"
#include "verify/semantics/choices.h"
#include "verify/semantics/memory/entry.h"
#include "verify/semantics/memory/history.h"
#include "verify/semantics/memory/load.h"
#include "verify/semantics/memory/object.h"

/* Two memories that differ in more bytes than this are compared at an unknown one. */
enum { MAX_LISTED = 128 };
/* A memset or a memcpy of up to this many bytes is compared as one value too. */
enum { MAX_WORD = 32 };

static bool list_bytes(Encoder *e, const Memory *entry, Places *places)
{
    if (!entry->size || !term_is_const(entry->size))
        return false;
    const uint64_t size = wide_clamp(entry->size->value, MAX_LISTED + 1);
    for (unsigned i = 0; i < size && places->len <= MAX_LISTED; i++) {
        Place place = place_after(e, entry->place, i);
        place.type = NULL;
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
    return entry->kind != MEMORY_MERGE && exposure_may_hold(exposure, entry->place);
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
    const Entries changes = changes_since(e, memory_common(a, b), a, b, exposure);
    for (unsigned i = 0; i < changes.len; i++)
        if (!list_bytes(e, changes.items[i], places))
            return false;
    return true;
}

Term memory_any(Encoder *e, unsigned width, const char *name)
{
    const Term variable = term_var(e->ts, width, name);
    ptrmap_put(e->arena, &e->history->probes, variable, e);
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
    const Entries all =
        changes_since(e, NULL, memory, NULL, &(Exposure){~(Reach)0, NULL, .arg_count = 0});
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
        word.place.type = NULL;
        if (entry->kind == MEMORY_STORE) {
            word.width = entry->value->base.bits->width;
        } else if (bytes <= MAX_WORD) {
            word.width = 8 * (unsigned)bytes;
        } else {
            word.width = widest_tie(e, entry);
            word.place.address = memory_any(e, entry->size->width, "address");
        }
        if (word.width > 8 || (word.width && entry->value && entry->value->tied))
            VEC_PUSH(e->arena, &words, word);
    }
    return words;
}

void memory_differences(Encoder *e, const Memory *a, const Memory *b, const Exposure *exposure,
                        Places *places)
{
    if (list_writes(e, a, b, exposure, places))
        return;
    const unsigned width = e->history->address_width ? e->history->address_width : 64;
    Place place = {object_unknown(e, memory_any(e, OBJECT_BITS, "object"), 0),
                   memory_any(e, width, "address"), REACH_PUBLIC, .align = 1};
    places->len = 0;
    if (exposure_may_hold(exposure, place))
        VEC_PUSH(e->arena, places, place);
    VEC_EACH (KnownObject, known, &e->objects->privates) {
        place.object = known->object, place.reach = known->reach;
        if (exposure_may_hold(exposure, place))
            VEC_PUSH(e->arena, places, place);
    }
}
