/* Whether what a callee or the caller sees of the target refines what it sees of the source.
 * Seeing too little only misses a difference. An object of the source's own may lie anywhere, so a
 * pointer into it is matched by any pointer that leads to the same contents. */
#include "interp/trial/round.h"

View view_new(Round *r, bool follows, bool sees_stack)
{
    r->visit++;
    return (View){r, follows, .sees_stack = sees_stack};
}

bool link_of(Round *r, const Lane *pointers, Link *link)
{
    uint64_t offsets[2];
    for (Role role = BEFORE; role <= AFTER; role++) {
        Allocation *allocation = machine_allocation(&r->machines[role], pointers[role].object);
        if (!allocation || pointers[role].state)
            return false;
        link->objects[role] = allocation;
        offsets[role] = wide_word(pointers[role].bits, 0) - allocation->object.address;
    }
    link->shift = offsets[AFTER] - offsets[BEFORE];
    link->low = 0;
    link->high = link->objects[BEFORE]->object.size;
    return true;
}

void view_hide(View *view, unsigned object)
{
    Allocation *allocation = machine_allocation(&view->round->machines[BEFORE], object);
    if (allocation)
        allocation->visit = view->round->visit;
}

void view_add(View *view, Link link)
{
    Round *r = view->round;
    const Machine *source = &r->machines[BEFORE];
    Allocation *allocation = link.objects[BEFORE];
    if (allocation->visit == r->visit || allocation->object.dead || allocation->object.read_only ||
        (allocation->storage == STORAGE_STACK && !view->sees_stack) ||
        (!source->stopped && !promise_allows(source, allocation, false, false)))
        return;
    allocation->visit = r->visit;
    VEC_PUSH(r->arena, &view->links, link);
}

void view_add_given(View *view, bool to_callee)
{
    Machine *source = &view->round->machines[BEFORE], *target = &view->round->machines[AFTER];
    machine_spend(source, source->stopped ? 0 : source->given.len / 16);
    for (unsigned i = 0; i < source->given.len; i++) {
        Allocation *a = source->given.items[i], *b = target->given.items[i];
        const Global *global = a->object.global;
        if (!a->written.len && !b->written.len && !b->object.dead)
            continue;
        /* An optimizer may know which functions name an internal variable. */
        if (!to_callee || (promise_allows(source, a, false, true) &&
                           !(global && (global->marks & MARK_INTERNAL))))
            view_add(view, (Link){{a, b}, .high = a->object.size});
    }
}

/* The linker may merge constants, and an optimizer may make one that the source does not have. */
static bool may_stand_for(const Trial *trial, const Link *link)
{
    const Global *a = link->objects[BEFORE]->object.global,
                 *b = link->objects[AFTER]->object.global;
    if (!a || !b || a == b || !link->objects[BEFORE]->object.read_only ||
        !link->objects[AFTER]->object.read_only)
        return false;
    if (str_equal(a->name, b->name))
        return false;
    return (a->initializer && a->initializer == b->initializer) ||
           !module_find_global(trial->functions[AFTER]->module, a->name) ||
           !module_find_global(trial->functions[BEFORE]->module, b->name);
}

static ReplayVerdict compare_lanes(View *view, const Lane *lanes, bool opens)
{
    Round *r = view->round;
    const Lane a = lanes[BEFORE], b = lanes[AFTER];
    if (a.state || a.other || (b.state && r->machines[AFTER].covers))
        return REPLAY_REFINES;
    if (b.state)
        return b.state == LANE_POISON ? REPLAY_POISON : REPLAY_UNDEF;
    Link link;
    const bool is_linked = link_of(r, lanes, &link);
    if (object_is_own(a.object)) {
        const Allocation *own = machine_allocation(&r->machines[BEFORE], a.object);
        const bool is_inside = wide_word(a.bits, 0) - own->object.address < own->object.size;
        if (wide_is_zero(b.bits) && is_inside && !own->object.dead &&
            (view->sees_stack || own->storage == STORAGE_HEAP))
            return REPLAY_VALUE;
    } else if (!wide_equal(a.bits, b.bits)) {
        return is_linked && may_stand_for(r->trial, &link) ? REPLAY_REFINES : REPLAY_VALUE;
    }
    if (is_linked && opens)
        view_add(view, link);
    return REPLAY_REFINES;
}

void view_compare_data(View *view, const Type *type, const Datum *data, bool opens)
{
    Difference *difference = &view->round->difference;
    for (unsigned i = 0; i < data[BEFORE].count && !difference->verdict; i++) {
        difference->verdict =
            compare_lanes(view, (Lane[]){data[BEFORE].lanes[i], data[AFTER].lanes[i]}, opens);
        if (difference->verdict) {
            difference->type = type;
            memcpy(difference->data, data, sizeof difference->data);
        }
    }
}

/* Poison where it is out of bounds. */
static Datum peek(Round *r, Role role, const Link *link, uint64_t offset, const Type *type)
{
    Machine *m = &r->machines[role];
    const uint64_t size = layout_store_size(m->layout, type);
    Byte *bytes = ARENA_ARRAY(r->arena, Byte, size);
    offset += role == AFTER ? link->shift : 0;
    for (uint64_t i = 0; i < size; i++)
        bytes[i] = offset + i < link->objects[role]->object.size
                       ? allocation_peek(m, link->objects[role], offset + i)
                       : (Byte){.poison = UINT8_MAX};
    /* Decoding is no step of the run, and works after its end. */
    const bool stopped = m->stopped;
    m->stopped = false;
    const Datum datum = bytes_decode(m, type, bytes);
    m->stopped = stopped;
    return datum;
}

static void compare_byte(View *view, const Link *link, uint64_t offset)
{
    Round *r = view->round;
    Machine *source = &r->machines[BEFORE];
    Byte a = allocation_peek(source, link->objects[BEFORE], offset), b = {.poison = UINT8_MAX};
    if (offset + link->shift < link->objects[AFTER]->object.size)
        b = allocation_peek(&r->machines[AFTER], link->objects[AFTER], offset + link->shift);
    if (a.poison || a.undef || (a.pending && a.pending == b.pending) ||
        (!a.pending && !a.object && !b.pending && !b.poison && !b.undef && a.bits == b.bits))
        return;
    input_make_up(r, source, r->trial->byte, &a, 1);
    /* A pointer is compared as a whole, at its first byte. */
    const unsigned last = (unsigned)layout_store_size(source->layout, r->trial->pointer) - 1;
    if (a.object && a.part != (source->layout->big_endian ? last : 0))
        return;
    const Type *type = a.object ? r->trial->pointer : r->trial->byte;
    const Datum data[] = {peek(r, BEFORE, link, offset, type), peek(r, AFTER, link, offset, type)};
    if (data[BEFORE].lanes[0].object != a.object || (a.object && link->high - offset <= last))
        return;
    view_compare_data(view, type, data, view->follows);
    if (r->difference.verdict) {
        r->difference.object = link->objects[BEFORE]->id;
        r->difference.offset = offset;
    }
}

/* Only what one side has written can differ. */
static void compare_link(View *view, const Link *link)
{
    Round *r = view->round;
    Difference *difference = &r->difference;
    const Allocation *theirs = link->objects[AFTER];
    if (theirs->object.dead && theirs->storage != STORAGE_STACK)
        *difference = (Difference){REPLAY_MEMORY,
                                   {difference->calls[BEFORE], difference->calls[AFTER]},
                                   .object = link->objects[BEFORE]->id,
                                   .is_freed = true};
    for (Role role = BEFORE; role <= AFTER; role++) {
        Machine *m = &r->machines[role];
        VEC_EACH (Page *, page, &link->objects[role]->written) {
            m->steps_left -= m->steps_left < 2 ? m->steps_left : 2;
            for (unsigned i = 0; i < PAGE_SIZE_BYTES && !difference->verdict; i++) {
                const uint64_t offset = (*page)->offset + i - (role == AFTER ? link->shift : 0);
                if ((*page)->written >> i & 1 && offset >= link->low && offset < link->high)
                    compare_byte(view, link, offset);
            }
        }
    }
}

void view_compare_memory(View *view)
{
    Difference *difference = &view->round->difference;
    for (unsigned i = 0; i < view->links.len && !difference->verdict; i++) {
        const Link link = view->links.items[i];
        compare_link(view, &link);
        difference->verdict = difference->verdict ? REPLAY_MEMORY : REPLAY_REFINES;
    }
}
