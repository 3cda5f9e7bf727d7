#include "verify/semantics/memory/race.h"

#include "verify/semantics/calls/callee.h"
#include "verify/semantics/census.h"
#include "verify/semantics/function.h"
#include "verify/semantics/memory/access.h"
#include "verify/semantics/memory/atomic.h"
#include "verify/semantics/memory/difference.h"
#include "verify/semantics/memory/pointer.h"
#include "verify/semantics/names.h"

typedef enum { TOUCH_PLAIN, TOUCH_UNORDERED, TOUCH_EVENT } Manner;

static Manner manner_of(const Touch *touch)
{
    const Atomic *atomic = touch->inst && touch->inst->attrs ? touch->inst->attrs->atomic : NULL;
    if (!atomic)
        return touch->inst && touch->inst->flags & FLAG_VOLATILE ? TOUCH_EVENT : TOUCH_PLAIN;
    return inst_is_unordered(touch->inst) ? TOUCH_UNORDERED : TOUCH_EVENT;
}

/* The source's accesses, and a way to find those at one address. */
typedef struct {
    Encoder *e;
    const Touches *all;
    IntMap by_address;
} Evidence;

typedef VEC(const Touch *) TouchList;

static Evidence evidence_of(Encoder *e)
{
    Evidence evidence = {e, &e->history->touches[SOURCE], {0}};
    VEC_EACH (Touch, touch, evidence.all) {
        void **slot = intmap_slot(e->arena, &evidence.by_address, touch->place.address->id);
        *slot = *slot ? *slot : ARENA_NEW(e->arena, TouchList);
        VEC_PUSH(e->arena, (TouchList *)*slot, touch);
    }
    return evidence;
}

/* When an access of the source vouches for those bytes of the target's that it covers. */
typedef Term Vouches(Encoder *e, const Touch *own, const Touch *other);

static bool is_at(const Touch *a, const Touch *b)
{
    return a->place.object == b->place.object && a->place.address == b->place.address &&
           a->size == b->size;
}

/* When the source makes that very access. */
static Term is_repeated(const Evidence *evidence, const Touch *own, Vouches *vouches)
{
    Encoder *e = evidence->e;
    const TouchList *alike = intmap_get(&evidence->by_address, own->place.address->id);
    Term met = term_bool(e->ts, false);
    for (unsigned sure = 2; sure-- > 0;) {
        for (unsigned i = 0; alike && i < alike->len; i++) {
            const Touch *other = alike->items[i];
            if (!is_at(own, other) || (other->guard == own->guard) != sure)
                continue;
            const Term does = vouches(e, own, other);
            if (sure && term_is_true(does))
                return does;
            met = term_or(e->ts, met, term_and(e->ts, other->guard, does));
        }
    }
    return met;
}

/* In a proof by parts, only accesses that are plainly near are tried, or those on the same path. */
static Term covers(Encoder *e, const Touch *other, const Touch *own, Term offset)
{
    Terms *ts = e->ts;
    const Term gap = address_difference(ts, own->place.address, other->place.address);
    const Term same_object = term_eq(ts, other->place.object, own->place.object);
    const bool are_fixed =
        term_is_const(gap) && term_is_const(own->size) && term_is_const(other->size);
    if (are_fixed && term_is_true(term_and(ts, term_ule(ts, other->size, gap),
                                           term_ule(ts, own->size, term_neg(ts, gap)))))
        return term_bool(ts, false);
    if (are_fixed &&
        term_is_true(term_and(ts, term_ule(ts, own->size, other->size),
                              term_ule(ts, gap, term_sub(ts, other->size, own->size)))))
        return same_object;
    if (e->names && !term_is_const(gap) && term_is_const(own->size) && other->guard != own->guard &&
        other->size != own->size)
        return term_bool(ts, false);
    return term_and(ts, same_object, term_ult(ts, term_add(ts, gap, offset), other->size));
}

/* When the source vouches for the byte at `offset`. */
static Term is_covered(const Evidence *evidence, const Touch *own, Term offset, Vouches *vouches)
{
    Encoder *e = evidence->e;
    Term covered = term_bool(e->ts, false);
    e->work += evidence->all->len / 16;
    VEC_EACH (Touch, other, evidence->all) {
        const Term does = other->place.reach & own->place.reach ? vouches(e, own, other) : NULL;
        if (does && !term_is_false(does) && !encoder_failed(e))
            covered = term_or(e->ts, covered,
                              term_and(e->ts, term_and(e->ts, other->guard, does),
                                       covers(e, other, own, offset)));
    }
    return covered;
}

/* When the access is made, and nothing vouches for one of its bytes. If `only` is not NULL, that
 * must hold of the byte. */
static Term is_alone(const Evidence *evidence, const Touch *own, Vouches *vouches, Vouches *only)
{
    Encoder *e = evidence->e;
    Terms *ts = e->ts;
    Term alone = term_not(ts, is_repeated(evidence, own, vouches));
    if (term_is_false(term_and(ts, own->guard, alone)) || !encoder_step(e))
        return term_bool(ts, false);
    const Term offset = memory_any(e, own->size->width, "offset");
    alone = term_and(ts, alone, term_ult(ts, offset, own->size));
    if (only)
        alone = term_and(ts, alone, is_covered(evidence, own, offset, only));
    alone = term_and(ts, alone, term_not(ts, is_covered(evidence, own, offset, vouches)));
    return term_and(ts, own->guard, alone);
}

/* ---- Threads */

/* No other thread may use what a noalias argument writes, at any time. */
static Term at_one_time(Encoder *e, const Touch *own, const Touch *other)
{
    const Reach noalias = objects_of_noalias(e) & own->place.reach & ~own->escaped;
    return term_or(e->ts, term_eq(e->ts, own->epoch, other->epoch),
                   object_within(e, own->place.object, noalias));
}

static bool is_used(const Touch *read)
{
    return !read->inst || read->inst->uses || read->inst->type->kind == TYPE_VOID ||
           inst_is_call(read->inst);
}

/* A plain store shows that there is no race. An atomic one vouches only for its like, since
 * another thread may see each value that is stored. */
static Term is_as_racy(Encoder *e, const Touch *own, const Touch *other)
{
    Terms *ts = e->ts;
    const Manner manner = manner_of(other);
    if (other->writes < own->writes || manner == TOUCH_EVENT ||
        (manner == TOUCH_UNORDERED &&
         (manner_of(own) != manner || own->size != other->size || own->writes != other->writes)))
        return term_bool(ts, false);
    /* A plain read may itself race, so it vouches only for one in its own place. */
    if (manner == TOUCH_PLAIN && !other->writes)
        return is_used(other) ? term_eq(ts, own->calls, other->calls) : term_bool(ts, false);
    Term when = at_one_time(e, own, other);
    /* Nor for one on each trip of a later loop. */
    if (manner == TOUCH_UNORDERED && names_have_cuts(e))
        when = term_and(ts, when, term_eq(ts, own->calls, other->calls));
    if (manner == TOUCH_UNORDERED && own->value && other->value &&
        own->value->base.bits->width == other->value->base.bits->width) {
        const Scalar old = other->value->base, new = own->value->base;
        const Term differ = !old.object != !new.object
                                ? term_bool(ts, true)
                                : term_or(ts, new.poison, scalars_differ(e, old, new));
        when = term_and(ts, when, term_or(ts, old.poison, term_not(ts, differ)));
    }
    return manner == TOUCH_PLAIN
               ? when
               : term_and(ts, when, term_eq(ts, own->place.address, other->place.address));
}

static Term reads_unordered(Encoder *e, const Touch *own, const Touch *other)
{
    (void)own;
    return term_bool(e->ts, !other->writes && manner_of(other) == TOUCH_UNORDERED);
}

static Term is_atomic(Encoder *e, const Touch *own, const Touch *other)
{
    (void)own;
    return term_bool(e->ts, other->inst && other->inst->attrs && other->inst->attrs->atomic);
}

/* Its unordered accesses that matter: those just like `like`, or with `anywhere` of its kind. */
static unsigned count_unordered(const Touches *touches, const Touch *like, bool anywhere)
{
    unsigned count = 0;
    VEC_EACH (Touch, touch, touches)
        count += touch->writes == like->writes && manner_of(touch) == TOUCH_UNORDERED &&
                 (touch->writes || is_used(touch)) &&
                 (anywhere || (is_at(touch, like) && touch->guard == like->guard));
    return count;
}

/* Two unordered reads may differ, which the run does not show. So each needs one of its own. */
static bool is_doubled(Encoder *e, const Touch *own)
{
    const Touches *source = &e->history->touches[SOURCE], *target = &e->history->touches[TARGET];
    e->work += (source->len + target->len) / 16;
    return count_unordered(target, own, true) > 1 &&
           count_unordered(target, own, false) > count_unordered(source, own, false);
}

/* When both are made, in one epoch, and share a byte. */
static Term meet(Encoder *e, const Touch *a, const Touch *b)
{
    Terms *ts = e->ts;
    return term_and(ts,
                    term_and(ts, term_and(ts, a->guard, b->guard), term_eq(ts, a->epoch, b->epoch)),
                    access_overlaps(e, a->place, a->size, b->place, b->size));
}

/* The run gives a read what an earlier unordered access left, though it need not find that. A plain
 * one may race, and so find less than any such access of the source. */
static Term is_forwarded(Encoder *e, const Touch *read)
{
    const bool is_plain = manner_of(read) == TOUCH_PLAIN;
    Term is = term_bool(e->ts, false);
    VEC_EACH (Touch, old, &e->history->touches[is_plain ? SOURCE : TARGET])
        if ((is_plain || old < read) && manner_of(old) == TOUCH_UNORDERED && encoder_step(e))
            is = term_or(e->ts, is, meet(e, old, read));
    return is;
}

/* Of a stored value that may be undef, is_as_racy compares one reading. The others are compared
 * with the rest of memory, unless they are written over first. */
static Term is_unchecked(Encoder *e, const Touch *write)
{
    const Touches *target = &e->history->touches[TARGET];
    bool is_checked = !write->value || !cell_varies(write->value);
    VEC_EACH (Touch, old, &e->history->touches[SOURCE])
        is_checked = is_checked || (old->value && is_at(old, write) && old->guard == write->guard &&
                                    cell_same(old->value, write->value));
    Term is = term_bool(e->ts, false);
    for (const Touch *new = write + 1; !is_checked &&new < target->items + target->len; new ++)
        if (new->writes && encoder_step(e))
            is = term_or(e->ts, is, meet(e, write, new));
    return is;
}

/* An access that is no event may have been moved past one, as the LangRef often allows. */
static bool plain_ones_stay(const Evidence *evidence, const Touches *target)
{
    unsigned count[2] = {0};
    VEC_EACH (Touch, touch, evidence->all)
        count[SOURCE] += manner_of(touch) != TOUCH_EVENT;
    VEC_EACH (Touch, own, target) {
        const TouchList *alike = intmap_get(&evidence->by_address, own->place.address->id);
        for (unsigned i = 0; alike && i < alike->len && manner_of(own) != TOUCH_EVENT; i++)
            if (is_at(own, alike->items[i]) && own->calls == alike->items[i]->calls &&
                own->writes == alike->items[i]->writes) {
                count[TARGET]++;
                break;
            }
    }
    unsigned all = 0;
    VEC_EACH (Touch, own, target)
        all += manner_of(own) != TOUCH_EVENT;
    return count[SOURCE] == count[TARGET] && all == count[TARGET];
}

static bool makes_pointer(const Value *stored)
{
    return type_is_ptr(stored->type) && stored->op != OP_LOAD && stored->op != OP_ZERO;
}

static Term stores_pointer(Encoder *e, const Touch *own, const Touch *other)
{
    (void)own;
    return term_bool(e->ts, other->inst && other->inst->op == OP_STORE &&
                                type_is_ptr(value_arg(other->inst, 0)->type));
}

static Term stores_integer(Encoder *e, const Touch *own, const Touch *other)
{
    return term_and(e->ts, term_bool(e->ts, other->writes),
                    term_not(e->ts, stores_pointer(e, own, other)));
}

/* Only an alloca that has been given away before an event can be another thread's. */
static Reach shared_allocas(Encoder *e, const Touch *touch)
{
    const bool is_first = term_is_false(term_sign(e->ts, touch->epoch));
    return is_first ? 0
                    : touch->escaped & e->objects->of[SOURCE].escaped & touch->place.reach &
                          ~REACH_PUBLIC & ~objects_of_noalias(e);
}

static bool is_atomic_inst(const Value *inst, const void *detail)
{
    (void)detail;
    return inst->attrs && inst->attrs->atomic && inst->attrs->atomic->ordering;
}

static Term writes_as_late(Encoder *e, const Touch *own, const Touch *other)
{
    return term_and(e->ts, term_bool(e->ts, other->writes),
                    term_eq(e->ts, own->epoch, other->epoch));
}

/* A release covers what has been stored to an object, though that is given away only afterwards. */
static void doubt_late_store(const Evidence *evidence, const Touch *own)
{
    Encoder *e = evidence->e;
    Reach given = e->objects->of[SOURCE].escaped | objects_of_noalias(e);
    for (unsigned i = 0; i < e->sides[SOURCE].result.len; i++)
        given |= e->sides[SOURCE].result.items[i]->reach;
    given &= own->place.reach & ~own->escaped & ~REACH_PUBLIC;
    if (!given || !own->writes || term_is_false(term_sign(e->ts, own->epoch)) ||
        !census_finds(e, is_atomic_inst, NULL))
        return;
    approximate(e, TARGET_LOSES,
                term_and(e->ts, is_alone(evidence, own, writes_as_late, NULL),
                         object_within(e, own->place.object, given)),
                "a store that passes a release before its object is given away");
}

void race_finish(Encoder *e)
{
    Terms *ts = e->ts;
    const Evidence evidence = evidence_of(e);
    const Touches *target = &e->history->touches[TARGET];
    const Reach shared = REACH_PUBLIC | objects_of_noalias(e);
    bool has_atomics = false;
    VEC_EACH (Touch, touch, evidence.all)
        has_atomics |= term_is_true(is_atomic(e, touch, touch));
    Term races = term_bool(ts, false);
    VEC_EACH (Touch, own, target) {
        const Reach given = shared_allocas(e, own);
        doubt_late_store(&evidence, own);
        if (!(own->writes || (has_atomics && is_used(own))) || manner_of(own) == TOUCH_EVENT ||
            !(own->place.reach & (shared | given)) || !encoder_step(e))
            continue;
        if (has_atomics && manner_of(own) == TOUCH_UNORDERED)
            approximate(e, TARGET_LOSES,
                        is_doubled(e, own) ? NULL
                                           : (own->writes ? is_unchecked : is_forwarded)(e, own),
                        "an unordered access that is made twice");
        else if (!own->writes && own->inst)
            approximate(e, TARGET_LOSES, is_forwarded(e, own),
                        "a plain read of what the source accesses unordered");
        if (!own->writes)
            approximate(e, TARGET_LOSES, is_alone(&evidence, own, is_as_racy, is_atomic),
                        "a new read of what the source accesses atomically");
        if (!own->writes && (manner_of(own) != TOUCH_PLAIN || !own->inst))
            continue;
        const Term alone =
            is_alone(&evidence, own, is_as_racy, own->writes ? NULL : reads_unordered);
        const Term is_shared = own->place.reach & ~shared
                                   ? object_within(e, own->place.object, shared)
                                   : term_bool(ts, true);
        races = term_or(ts, races, term_and(ts, alone, is_shared));
        approximate(e, TARGET_LOSES,
                    term_and(ts, alone, object_within(e, own->place.object, given)),
                    "a new store to an object that has been given away");
    }
    if (e->calls->has_access_event && !plain_ones_stay(&evidence, target))
        approximate(e, WORLD_GAINS, NULL, "which accesses may pass a volatile or atomic one");
    e->history->races = races;
    if (!e->names)
        return;
    /* A proof by parts looks only at the record, and not at the bytes of a pointer. */
    approximate(e, TARGET_LOSES, races, "a store that the source lacks");
    VEC_EACH (Touch, own, target)
        if (own->inst && own->inst->op == OP_STORE && own->place.reach & (shared | own->escaped) &&
            makes_pointer(value_arg(own->inst, 0)))
            approximate(e, TARGET_LOSES, is_alone(&evidence, own, stores_pointer, stores_integer),
                        "a pointer that is stored in place of an integer");
}

/* ---- noalias */

static Term does_as_much(Encoder *e, const Touch *own, const Touch *other)
{
    return term_bool(e->ts, other->writes >= own->writes);
}

/* When a noalias promise binds what the access reads, since something else may write it. That
 * may be in another trip, and so under any guard and through any pointer. */
static Term may_be_written(Encoder *e, const Touch *own, Reach noalias)
{
    Terms *ts = e->ts;
    const Term object = own->place.object;
    const Term in_other_trip = term_bool(ts, names_have_cuts(e));
    Term written = term_bool(ts, false);
    VEC_EACH (Call, call, &e->calls->events[TARGET])
        if ((callee_promises(call->inst).denied & DENY_WRITES) != DENY_WRITES && encoder_step(e))
            written = term_or(ts, written, term_or(ts, call->state.guard, in_other_trip));
    VEC_EACH (Touch, other, &e->history->touches[TARGET]) {
        if (!other->writes || !(other->place.reach & (noalias | REACH_PUBLIC)) || !encoder_step(e))
            continue;
        const Term its = names_have_cuts(e) && !term_is_const(other->place.object)
                             ? memory_any(e, OBJECT_BITS, "object")
                             : other->place.object;
        const Term binds = term_or(ts, object_within(e, object, noalias),
                                   object_within(e, its, noalias & other->place.reach));
        const Term clashes = term_and(ts, binds, term_ne(ts, object, its));
        written =
            term_or(ts, written, term_and(ts, term_or(ts, other->guard, in_other_trip), clashes));
    }
    return term_and(ts, written, object_is_writable(e, object));
}

/* A noalias argument has an object of its own, yet may share with any pointer the bytes that the
 * source does not write, or does not use. The target stores to no more bytes than the source, and
 * may read others only if nothing writes. */
Term race_with_noalias(Encoder *e)
{
    Terms *ts = e->ts;
    const Reach noalias = objects_of_noalias(e);
    Term strays = term_bool(ts, false);
    if (!noalias)
        return strays;
    const Evidence evidence = evidence_of(e);
    VEC_EACH (Touch, own, &e->history->touches[TARGET]) {
        if (own->writes || !(own->place.reach & (noalias | REACH_PUBLIC)))
            continue;
        const Term alone = is_alone(&evidence, own, does_as_much, NULL);
        if (!term_is_false(alone))
            strays = term_or(ts, strays, term_and(ts, alone, may_be_written(e, own, noalias)));
    }
    return strays;
}
