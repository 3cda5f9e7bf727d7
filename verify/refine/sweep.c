#include "verify/refine/sweep.h"

#include "verify/refine/histories.h"
#include "verify/refine/relation.h"
#include "verify/semantics/calls/promise.h"
#include "verify/semantics/memory/access.h"
#include "verify/semantics/memory/entry.h"
#include "verify/semantics/memory/pointer.h"
#include "verify/semantics/names.h"

enum { TO, FROM };

static bool copies(const Sweep *s)
{
    return s->cells[FROM]->base.object;
}

/* The instruction that reads what this one writes, in the same run of their block; or NULL. */
static const Value *reader_of(const Value *writer)
{
    if (!writer || writer->op != OP_STORE)
        return writer;
    const Value *load = value_arg(writer, 0);
    const bool is_plain = load->op == OP_LOAD && !(load->flags & FLAG_VOLATILE);
    return is_plain && load->block == writer->block ? load : NULL;
}

bool sweep_enter(Parts *p, const Cut *cut)
{
    Encoder *e = p->e;
    Sweep *s = cut->sweep;
    const Type *pointer = type_ptr(e->pair->before->module->context, 0);
    const unsigned width = scalar_width(e, pointer);
    const Type *from = s->from->value->type;
    if (cut->hull->footprint.written.len || cut->hull->footprint.frees ||
        width != e->history->address_width || width != layout_index_bits(e->layout, pointer) ||
        s->to->value->type != pointer || s->count->type->kind != TYPE_INT ||
        s->count->type->width != width ||
        (from != pointer && (from->kind != TYPE_INT || from->width != 8)) ||
        (s->store && (s->store->op != OP_STORE || s->store->flags & FLAG_VOLATILE)))
        return false;
    s->latest.done = term_uint(e->ts, width, 0);
    s->before = e->side->now.memory;
    for (unsigned i = TO; i <= FROM; i++) {
        const Cells cells = relation_on_entry(p, cut, i == TO ? s->to : s->from);
        if (!cells.len)
            return false;
        s->cells[i] = cells.items[0];
    }
    return !s->cells[FROM]->tied;
}

/* The lowest of the `size` bytes that follow the first `done`. Whether the pointer that the guide
 * gave is poison is no matter, since the source's own are checked. */
static Cell *pointer_after(Encoder *e, const Sweep *s, unsigned which, Term done, Term size)
{
    Cell *pointer = pointer_plus(e, s->cells[which],
                                 s->descends ? term_neg(e->ts, term_add(e->ts, done, size)) : done);
    pointer->base.poison = term_bool(e->ts, false);
    return pointer;
}

static Stretch write_at(Encoder *e, const Sweep *s, Cell *const at[2], Term done)
{
    const Type *type = s->to->value->type;
    const Through to = {s->store, type, at[TO], .align = 1};
    e->side->now.memory = s->before;
    if (copies(s))
        access_copy(e, to, (Through){reader_of(s->store), type, at[FROM], .align = 1}, done, true);
    else
        access_fill(e, to, s->cells[FROM], done);
    const State now = e->side->now;
    return (Stretch){done, now.memory, now.guard, now.calls, tags_declared(e)};
}

static void find_ends(Encoder *e, const Sweep *s, Term done, Cell *at[2])
{
    for (unsigned i = TO; i <= TO + copies(s); i++)
        at[i] = pointer_after(e, s, i, term_uint(e->ts, done->width, 0), done);
}

static Stretch write_done(Encoder *e, const Sweep *s, Term done)
{
    Cell *at[2] = {0};
    find_ends(e, s, done, at);
    return write_at(e, s, at, done);
}

void sweep_forget(Parts *p, Sweep *s)
{
    Encoder *e = p->e;
    const unsigned width = s->latest.done->width;
    const Cell *done = name_unknown(e, width, 0, false, false, (Name){.detail = NULL});
    s->first = s->latest = write_done(e, s, done->base.bits);
}

/* Whether nothing has happened since, so that its accesses may be said to be made now. */
static bool is_reached(Parts *p, const Stretch *stretch, const Memory *memory, Term guard)
{
    return memory == stretch->memory && p->e->side->now.calls == stretch->calls &&
           tags_declared(p->e) == stretch->declared &&
           lemma_implies(&p->lemmas, guard, stretch->guard, true);
}

static bool points_to(Parts *p, const Cell *pointer, Place place)
{
    Terms *ts = p->e->ts;
    const Term does = term_and(ts, term_eq(ts, place.object, pointer->base.object),
                               term_eq(ts, place.address, pointer->base.bits));
    return lemma_implies(&p->lemmas, p->e->side->now.guard, does, true);
}

static bool is_next(Parts *p, const Sweep *s, unsigned which, Place place, Term size)
{
    return points_to(p, pointer_after(p->e, s, which, s->latest.done, size), place);
}

/* The write as a fill or a copy that may join the stretch; or NULL. */
static const Memory *as_part(Parts *p, const Sweep *s, const Memory *write)
{
    Encoder *e = p->e;
    const Place place = {write->place.object, write->place.address, write->place.reach, .align = 1};
    if (!is_next(p, s, TO, place, write->size))
        return NULL;
    if (!copies(s))
        return memory_fill(e, s->latest.memory, place, write->size, s->cells[FROM]);
    const Touches *touches = &e->history->touches[SOURCE];
    const Value *reader = reader_of(p->inst);
    const Touch *read = NULL;
    for (uint32_t i = touches->len; reader && !read && i-- > 0;)
        read = touches->items[i].inst == reader && !touches->items[i].writes ? &touches->items[i]
                                                                             : NULL;
    /* One copy reads all its bytes before it writes any. */
    if (!read || read->size != write->size || !is_next(p, s, FROM, read->place, write->size) ||
        !lemma_implies(&p->lemmas, e->side->now.guard,
                       term_or(e->ts, term_is_zero(e->ts, s->latest.done),
                               memory_misses(e, s->latest.memory, read->place, read->size)),
                       true))
        return NULL;
    return memory_copy(e, s->latest.memory, place, write->size, read->place);
}

void sweep_extend(Parts *p, Sweep *s, const Memory *before)
{
    Encoder *e = p->e;
    const Value *inst = p->inst;
    const Memory *write = e->side->now.memory;
    const Term guard = e->side->now.guard;
    const bool is_plain = (inst->op == OP_STORE || is_bulk(inst)) && !(inst->flags & FLAG_VOLATILE);
    if (!is_plain || (s->store && inst != s->store) || write->previous != before || !write->size ||
        !is_reached(p, &s->latest, before, guard))
        return;
    const Memory *part = as_part(p, s, write);
    if (part && histories_refine(e, guard, write, part, NULL, true, UINT32_MAX))
        s->latest = write_done(e, s, term_add(e->ts, s->latest.done, write->size));
}

bool sweep_has_stepped(Parts *p, const Sweep *s, Term guard)
{
    Terms *ts = p->e->ts;
    return is_reached(p, &s->latest, p->e->side->now.memory, guard) &&
           lemma_implies(&p->lemmas, guard, term_ne(ts, s->latest.done, s->first.done), true);
}

bool sweep_restate(Parts *p, Sweep *s, const Place *to, const Place *from, Term size)
{
    Encoder *e = p->e;
    const State now = e->side->now;
    const Stretch *own = now.memory == s->first.memory ? &s->first : &s->latest;
    if (!own->memory || p->inst || size->width != own->done->width ||
        !is_reached(p, own, now.memory, now.guard) ||
        !lemma_implies(&p->lemmas, now.guard, term_eq(e->ts, own->done, size), true))
        return false;
    Cell *at[2] = {0};
    const Place *const places[] = {to, from};
    find_ends(e, s, size, at);
    for (unsigned i = TO; i <= TO + copies(s); i++) {
        if (!places[i] || !points_to(p, at[i], *places[i]))
            return false;
        at[i]->base.bits = places[i]->address, at[i]->base.object = places[i]->object;
    }
    write_at(e, s, at, size);
    return true;
}

void sweep_defer(Parts *p, const Visit *visit, Term comes_round)
{
    Encoder *e = p->e;
    const Term guard = visit->entry.guard;
    const Path *round = path_of(e, comes_round);
    const Term test = round->parent == path_of(e, guard) ? round->step : comes_round;
    const Term last = path_narrow(e, guard, term_not(e->ts, test));
    for (uint32_t i = 0; i < visit->earlier.ub; i++) {
        Demand *ub = &e->sides[TARGET].ub.items[i];
        const Path *path = path_of(e, ub->guard);
        if (ub->guard != guard && path->parent != path_of(e, guard))
            continue;
        ub->guard = ub->guard == guard ? last : path_narrow(e, last, path->step);
        ub->both = term_and(e->ts, ub->guard, ub->condition);
    }
    for (uint32_t i = 0; i < visit->earlier.touches; i++) {
        Touch *touch = &e->history->touches[TARGET].items[i];
        if (touch->guard == guard && touch->inst && is_bulk(touch->inst))
            touch->guard = last;
    }
    for (uint32_t i = 0; i < visit->earlier.tags; i++) {
        TaggedAccess *access = &e->promises->tags.of[TARGET].accesses.items[i];
        access->guard = access->guard == guard ? last : access->guard;
    }
}
