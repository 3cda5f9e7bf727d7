/* The refinement conditions. What the two runs have in common is left out of them, so for a small
 * change to a large function they speak of the change alone. */
#include "verify/refine/refine.h"
#include "verify/refine/histories.h"
#include "verify/refine/lemma.h"
#include "verify/semantics/calls/call.h"
#include "verify/semantics/calls/callee.h"
#include "verify/semantics/calls/promise.h"
#include "verify/semantics/census.h"
#include "verify/semantics/function.h"
#include "verify/semantics/memory/difference.h"
#include "verify/semantics/memory/history.h"
#include "verify/semantics/memory/lifetime.h"
#include "verify/semantics/memory/load.h"
#include "verify/semantics/memory/object.h"
#include "verify/semantics/memory/pointer.h"

/* The source's demands are tried on this many of the target's reads of each input. */
enum { MAX_GENERATIONS = 3, MAX_FOLLOWERS = 4 };

static const char about_captures[] = "whether the target keeps the attribute captures";

static void add_fault(Refinement *r, Fault fault, Term condition)
{
    if (!r->e->lemmas || !lemma_never(r->e->lemmas, condition, r->is_hunch))
        r->faults[fault] = term_or(r->e->ts, r->faults[fault], condition);
}

static void add_unless(Refinement *r, Term guard, bool is_shown)
{
    if (!is_shown)
        r->faults[FAULT_DOMAIN] = term_or(r->e->ts, r->faults[FAULT_DOMAIN], guard);
}

static bool copies_pointer(const Value *inst, const void *unused)
{
    (void)unused;
    return inst->op == OP_STORE && value_arg(inst, 0)->op == OP_LOAD &&
           type_is_ptr(value_arg(inst, 0)->type);
}

/* LLVM puts null for a pointer that equals it, and copies pointers as integers. The LangRef does
 * not say whether it may. */
static void doubt_provenance(Encoder *e, const Sink *sink, Term poison)
{
    Terms *ts = e->ts;
    const Term same = sink->place.object
                          ? term_eq(ts, sink->source.bits, sink->target.bits)
                          : term_is_zero(ts, term_or(ts, sink->source.bits, sink->target.bits));
    const Term only = term_and(ts, term_and(ts, sink->fails, term_not(ts, poison)), same);
    pointer_doubt_forged(e,
                         term_and(ts, term_and(ts, sink->fails, term_not(ts, poison)),
                                  term_eq(ts, sink->source.bits, sink->target.bits)),
                         sink->source.object, sink->target.object);
    approximate(e, WORLD_GAINS, term_and(ts, only, term_is_zero(ts, sink->target.object)),
                "the provenance of null, or of a pointer that is copied as an integer");
    if (sink->place.object && census_differs(e, copies_pointer, NULL))
        approximate(e, WORLD_GAINS, only, "a pointer whose bytes differ in provenance");
}

/* One scalar to be compared where `guard` holds. */
typedef struct {
    Term guard;
    Cell *source, *target;
    Sink sink;
} Comparison;

typedef VEC(Comparison) Comparisons;

static void judge(Refinement *r, Term guard, Sink sink)
{
    Encoder *e = r->e;
    Terms *ts = e->ts;
    const Term defined = term_not(ts, sink.source.poison);
    const Term poison = term_and(ts, guard, term_and(ts, defined, sink.target.poison));
    const Term value =
        term_and(ts, guard, term_and(ts, defined, scalars_differ(e, sink.source, sink.target)));
    sink.fails = term_or(ts, poison, value);
    approximate(e, TARGET_LOSES, term_and(ts, guard, promises_bar(e, sink.source, sink.target)),
                "%s", about_captures);
    if (term_is_false(sink.fails))
        return;
    VEC_PUSH(e->arena, &r->sinks, sink);
    if (sink.source.object)
        doubt_provenance(e, &sink, poison);
    add_fault(r, sink_fault(&sink, true), poison);
    add_fault(r, sink_fault(&sink, false), value);
}

/* Reads them all as one value. */
static void compare_read(Refinement *r, Comparison *all, unsigned count, TargetRead kind,
                         bool again)
{
    Encoder *e = r->e;
    read_begin(e);
    for (Comparison *c = all; c < all + count; c++) {
        c->sink.again = again;
        c->sink.first_term = terms_count(e->ts);
        c->sink.target = read_as_target(e, c->target, kind);
        c->sink.term_count = terms_count(e->ts) - c->sink.first_term;
    }
    for (Comparison *c = all; c < all + count; c++) {
        c->sink.source = read_as_source(e, c->source);
        judge(r, c->guard, c->sink);
    }
}

/* A comparison that is one of many may let the target's first reads be the bases. */
static void compare_together(Refinement *r, Comparison *all, unsigned count, TargetRead kind)
{
    Encoder *e = r->e;
    struct Choices *choices = e->choices;
    compare_read(r, all, count, kind, false);
    bool again = false, is_delicate = false;
    for (const Comparison *c = all; c < all + count; c++) {
        const Origins fixed_for =
            c->target->computed_as ? c->source->number_fixed_for : c->source->fixed_for;
        const bool is_fixed = c->target->origins & (fixed_for | choices->path_fixed_for);
        const bool has_chosen =
            is_fixed || choices->own_freeze || (choices->universals.len && !cell_varies(c->source));
        if (!has_chosen || !cell_varies(c->target))
            continue;
        again = true;
        is_delicate |= cell_varies(c->source) && (is_fixed || c->sink.place.object);
    }
    choices->delicate |= is_delicate;
    for (unsigned i = 0; is_delicate && i < choices->universals.len; i++)
        choices->universals.items[i].of_freeze |= choices->universals.items[i].of_base;
    /* One outcome of a freeze, or one NaN, must serve for every read. */
    if (again)
        compare_read(r, all, count, READ_NEW, true);
}

/* Scalars that are seen at one time. Those that the source ties are read together, even if some are
 * the same on both sides. */
static void compare(Refinement *r, Comparisons all, TargetRead kind)
{
    Encoder *e = r->e;
    Comparisons tied = {0};
    bool ties_differ = false;
    VEC_EACH (Comparison, c, &all) {
        const bool is_same = cell_same(c->source, c->target) || term_is_false(c->guard);
        if (e->lemmas) {
            const Question question = {ASK_REFINES, c->guard,    c->source,
                                       c->target,   r->is_hunch, .is_alone = all.len == 1};
            add_unless(r, c->guard, is_same || lemma_holds(e->lemmas, question));
        } else if (c->source->tied) {
            VEC_PUSH(e->arena, &tied, *c);
            ties_differ |= !is_same;
        } else if (!is_same && encoder_step(e)) {
            compare_together(r, c, 1, kind);
        }
    }
    if (ties_differ)
        compare_together(r, tied.items, tied.len, kind);
}

static void compare_cells(Refinement *r, Term guard, Cells source, Cells target, const Call *call,
                          TargetRead kind)
{
    Comparisons all = {0};
    for (unsigned i = 0; i < source.len && i < target.len; i++)
        VEC_PUSH(r->e->arena, &all,
                 (Comparison){guard, source.items[i], target.items[i], {.call = call, .index = i}});
    compare(r, all, kind);
}

/* Byte by byte, the source could take each from another read of the value that it stored. */
static void compare_words(Refinement *r, Term guard, const Memory *source, const Memory *target,
                          const Exposure *exposure, TargetRead kind, const Call *call)
{
    Encoder *e = r->e;
    const MemoryWords words = memory_varying_words(e, source, exposure);
    Comparisons all = {0};
    for (unsigned i = 0; i < words.len && encoder_step(e); i++) {
        const Place place = words.items[i].place;
        const Type *type = type_int(e->pair->before->module->context, words.items[i].width);
        Cell *word = memory_load(e, source, place, type);
        if (cell_varies(word))
            VEC_PUSH(e->arena, &all,
                     (Comparison){term_and(e->ts, guard, exposure_holds(e, exposure, place.object)),
                                  word,
                                  memory_load(e, target, place, type),
                                  {.call = call, .place = place}});
    }
    compare(r, all, kind);
}

/* If the fault is at an unknown place that stands for many, one outcome of a freeze, or one NaN,
 * must serve for them all. */
static void bind_choices(Encoder *e, Term fault)
{
    if (!e->choices->universals.len || !e->history->probes.len)
        return;
    IntMap seen = {0};
    bool is_probed = false;
    const TermList variables = term_variables(e->ts, &fault, 1);
    for (unsigned i = 0; i < variables.len; i++) {
        ptrmap_put(e->arena, &seen, variables.items[i], e);
        is_probed |= ptrmap_get(&e->history->probes, variables.items[i]) != NULL;
    }
    VEC_EACH (Universal, choice, &e->choices->universals)
        if (is_probed && (!choice->input || choice->of_freeze) &&
            ptrmap_get(&seen, choice->variable))
            e->choices->delicate = choice->of_freeze = true;
}

static void compare_memory(Refinement *r, Term guard, const Memory *source, const Memory *target,
                           const Exposure *exposure, TargetRead kind, const Call *call)
{
    Encoder *e = r->e;
    Places places = {0};
    if (source == target || term_is_false(guard))
        return;
    add_fault(r, call ? FAULT_DOMAIN : FAULT_MEMORY,
              term_and(e->ts, guard, memory_dies_early(e, source, target, exposure)));
    if (e->lemmas) {
        add_unless(r, guard,
                   histories_refine(e, guard, source, target, exposure, r->is_hunch, UINT32_MAX));
        return;
    }
    memory_differences(e, source, target, exposure, &places);
    const unsigned sinks = r->sinks.len;
    bool may_mix = false;
    Comparisons all = {0};
    VEC_EACH (Place, place, &places) {
        const Term seen = term_and(e->ts, guard, exposure_covers(e, exposure, *place));
        if (!encoder_step(e))
            break;
        Cell *old = memory_probe(e, source, *place), *new = memory_probe(e, target, *place);
        VEC_PUSH(e->arena, &all, (Comparison){seen, old, new, {.call = call, .place = *place}});
        may_mix |= cell_varies(old) && old != new;
        approximate(e, TARGET_LOSES,
                    term_and(e->ts, seen, memory_makes_pointer(e, source, target, *place)),
                    "a pointer that is stored in place of an integer");
    }
    compare(r, all, kind);
    if (may_mix)
        compare_words(r, guard, source, target, exposure, kind, call);
    for (unsigned i = sinks; i < r->sinks.len; i++)
        bind_choices(e, r->sinks.items[i].fails);
}

static void compare_calls(Refinement *r, Term guard, const Call *source, const Call *target,
                          TargetRead kind)
{
    Encoder *e = r->e;
    if (!call_matches(e, source, target)) {
        add_fault(r, FAULT_DOMAIN, guard);
        return;
    }
    compare_cells(r, guard, source->args, target->args, target, kind);
    const Exposure seen = call_sees(e, target);
    compare_memory(r, guard, source->state.memory, target->state.memory, &seen, kind, target);
}

static Refinement refinement_new(Encoder *e)
{
    Refinement r = {.e = e, .source_ub = term_bool(e->ts, false)};
    for (unsigned i = 0; i < FAULT_COUNT; i++)
        r.faults[i] = r.source_ub;
    return r;
}

Term call_refines(Encoder *e, const Call *source, const Call *target)
{
    Refinement r = refinement_new(e);
    r.is_hunch = true;
    if (!call_matches(e, source, target))
        return term_bool(e->ts, false);
    const Term guard = e->lemmas ? source->state.guard : term_bool(e->ts, true);
    compare_calls(&r, guard, source, target, READ_NEW);
    const Term fails = r.faults[FAULT_DOMAIN];
    return fails == guard ? term_bool(e->ts, false) : term_not(e->ts, fails);
}

/* A callee is taken to write to the object of any pointer that it may write through. It cannot if
 * the pointer is poison, and then neither does it where the target passes another. */
static void doubt_poison_pointers(Encoder *e, Term guard, const Call *source, const Call *target)
{
    for (unsigned i = 0; i < source->args.len && i < target->args.len; i++) {
        const Scalar old = source->args.items[i]->base, new = target->args.items[i]->base;
        if (old.object && new.object)
            approximate(e, WORLD_GAINS,
                        term_and(e->ts, term_and(e->ts, guard, old.poison),
                                 term_ne(e->ts, old.object, new.object)),
                        "what a callee writes through a poison pointer");
    }
}

static void compare_events(Refinement *r, Term guard, const Call *source, const Call *target)
{
    Encoder *e = r->e;
    compare_calls(r, guard, source, target, READ_BASE_FIRST);
    doubt_poison_pointers(e, guard, source, target);
    /* The callee would have to guess an address that is the source's to choose. */
    if (source->escaped & ~target->escaped & e->objects->of[SOURCE].exposed)
        approximate(e, SOURCE_LOSES, guard, "an alloca that the source casts before a call");
    /* Whoever catches an exception sees all that the caller does. */
    const Exposure rest = {.all_of = objects_left(e, source->escaped | target->escaped, true) &
                                     ~call_sees(e, target).all_of};
    if (rest.all_of)
        compare_memory(r, term_and(e->ts, guard, call_unwinds(e, source)), source->state.memory,
                       target->state.memory, &rest, READ_BASE_FIRST, target);
}

static uint64_t event_key(const Call *call)
{
    return (uint64_t)call->state.guard->id << 32 | call->state.calls->id;
}

/* Each event must meet one of the other side that has as many before it. */
static void match_events(Refinement *r, SideId id)
{
    Encoder *e = r->e;
    const CallVec *own = &e->calls->events[id], *other = &e->calls->events[!id];
    Terms *ts = e->ts;
    IntMap by_key = {0};
    VEC_EACH (Call, call, other)
        *intmap_slot(e->arena, &by_key, event_key(call)) = call;
    VEC_EACH (Call, call, own) {
        const Call *certain = intmap_get(&by_key, event_key(call));
        const Call *first = certain ? certain : other->items;
        const unsigned count = certain ? 1 : other->len;
        Term met = term_bool(ts, false);
        for (unsigned i = 0; i < count && encoder_step(e); i++) {
            const Term meets = term_and(ts, first[i].state.guard,
                                        term_eq(ts, call->state.calls, first[i].state.calls));
            if (term_is_false(meets) || !calls_may_meet(call, &first[i]))
                continue;
            met = term_or(ts, met, meets);
            if (id == TARGET)
                compare_events(r, term_and(ts, call->state.guard, meets), &first[i], call);
        }
        if (met != call->state.guard)
            add_fault(r, FAULT_DOMAIN, term_and(ts, call->state.guard, term_not(ts, met)));
    }
}

static void compare_exits(Refinement *r)
{
    Encoder *e = r->e;
    const Side *source = &e->sides[SOURCE], *target = &e->sides[TARGET];
    const Term both = term_and(e->ts, source->exit.guard, target->exit.guard);
    compare_cells(r, both, source->result, target->result, NULL, READ_BASE_FIRST);
    Reach escaped = source->exit.escaped | target->exit.escaped;
    for (unsigned i = 0; i < target->result.len; i++)
        escaped |= target->result.items[i]->reach;
    const Exposure seen = {.all_of = objects_left(e, escaped, false)};
    compare_memory(r, both, source->exit.memory, target->exit.memory, &seen, READ_BASE_FIRST, NULL);
}

/* ---- UB */

static Term check_fails(Encoder *e, const Check *check, Scalar read)
{
    Terms *ts = e->ts;
    if (!check->definedness)
        return term_and(ts, check->guard, read.bits);
    const Scalar base = check->cell->base;
    Term differs = term_or(ts, read.poison, term_ne(ts, read.bits, base.bits));
    if (read.object)
        differs = term_or(ts, differs, term_ne(ts, read.object, base.object));
    return term_and(ts, check->guard, differs);
}

static void add_source_ub(Refinement *r, Term condition)
{
    r->source_ub = term_or(r->e->ts, r->source_ub, condition);
}

static bool makes_check(const Side *side, const Check *check)
{
    VEC_EACH (Check, other, &side->checks)
        if (other->cell == check->cell && other->definedness == check->definedness &&
            (other->guard == check->guard || term_is_true(other->guard)))
            return true;
    return false;
}

/* The source's own checks are tried on the very reads that fail the target's. */
static void target_check(Refinement *r, Check *check)
{
    Encoder *e = r->e;
    if (e->lemmas) {
        add_unless(
            r, check->guard,
            lemma_holds(e->lemmas, (Question){check->definedness ? ASK_DEFINED : ASK_NOT_TRUE,
                                              check->guard, .target = check->cell}));
        return;
    }
    read_begin(e);
    const TargetRead kind = e->choices->own_freeze ? READ_NEW
                            : check->definedness   ? READ_SHARED
                                                   : READ_BASE_FIRST;
    const Scalar read = read_as_target(e, check->cell, kind);
    check->fails = check_fails(e, check, read);
    add_fault(r, FAULT_UB, check->fails);
    if (e->pass != PASS_GUESS)
        return;
    unsigned followers = 0;
    VEC_EACH (Check, own, &e->sides[SOURCE].checks) {
        if (own->cell == check->cell)
            add_source_ub(r, check_fails(e, own, read));
        else if (!makes_check(&e->sides[TARGET], own) && followers++ < MAX_FOLLOWERS)
            add_source_ub(r, check_fails(e, own, read_as_source(e, own->cell)));
    }
}

static void target_ub(Refinement *r)
{
    Encoder *e = r->e;
    const Side *source = &e->sides[SOURCE], *target = &e->sides[TARGET];
    IntMap in_source = {0};
    VEC_EACH (Demand, ub, &source->ub)
        ptrmap_put(e->arena, &in_source, ub->both, e);
    VEC_EACH (Demand, ub, &target->ub)
        if (!ptrmap_get(&in_source, ub->both) && !(e->lemmas && lemma_excuses(e->lemmas, ub)))
            add_fault(r, FAULT_UB, ub->both);
    VEC_EACH (Check, check, &target->checks) {
        e->work += source->checks.len / 16;
        if (encoder_step(e) && cell_varies(check->cell) && !makes_check(source, check))
            target_check(r, check);
    }
}

static void source_ub(Refinement *r)
{
    Encoder *e = r->e;
    const Side *source = &e->sides[SOURCE];
    VEC_EACH (Demand, ub, &source->ub)
        add_source_ub(r, ub->both);
    /* With no read but the bases, the checks can fail only through the constant undef. */
    unsigned generations = e->pass != PASS_GUESS || e->choices->undefs.len;
    e->choices->guessed |= source->checks.len && e->pass == PASS_GUESS;
    VEC_EACH (Input *, input, &e->choices->inputs)
        while (e->pass == PASS_GUESS && generations + 1 < (*input)->reads.len &&
               generations < MAX_GENERATIONS)
            generations++;
    for (unsigned generation = 1; generation <= generations; generation++)
        VEC_EACH (Check, check, &source->checks)
            add_source_ub(r, check_fails(e, check, read_generation(e, check->cell, generation)));
}

static bool have_same_callees(const CallVec *a, const CallVec *b)
{
    bool same = a->len == b->len;
    for (unsigned i = 0; same && i < a->len; i++)
        same = calls_may_meet(&a->items[i], &b->items[i]) &&
               !(callee_promises(a->items[i].inst).set & ATTR_WILLRETURN);
    return same;
}

static bool calls_a_body(const Value *inst, const void *unused)
{
    (void)unused;
    return call_callee(inst) && call_callee(inst)->blocks.len;
}

Refinement refinement_of(Encoder *e)
{
    Refinement r = refinement_new(e);
    const CallVec *events = e->calls->events;
    compare_exits(&r);
    bind_choices(e, e->history->races);
    add_fault(&r, FAULT_MEMORY, e->history->races);
    match_events(&r, TARGET);
    match_events(&r, SOURCE);
    const Term in_bound = term_not(e->ts, e->sides[TARGET].beyond);
    for (unsigned i = 0; i < FAULT_COUNT; i++)
        r.faults[i] = term_and(e->ts, r.faults[i], in_bound);
    if (e->calls->has_quiet_event && !have_same_callees(&events[SOURCE], &events[TARGET]))
        approximate(e, WORLD_GAINS, r.faults[FAULT_DOMAIN], "which calls may be moved or dropped");
    target_ub(&r);
    source_ub(&r);
    const Census bodies = census_take(e, calls_a_body, NULL);
    if (bodies.of[SOURCE] > bodies.of[TARGET])
        approximate(e, WORLD_GAINS, NULL, "what a callee does that the target may have inlined");
    objects_describe(e);
    if (e->promises->sees_address && e->choices->universals.len)
        approximate(e, TARGET_LOSES, NULL, "%s", about_captures);
    r.doubt = approximations_doubt(e, CLAIM_PROOF, NULL).when;
    bind_choices(e, r.doubt);
    return r;
}

bool refinement_holds(Encoder *e)
{
    Refinement r = refinement_new(e);
    match_events(&r, TARGET);
    match_events(&r, SOURCE);
    compare_exits(&r);
    target_ub(&r);
    objects_describe(e);
    bool holds = true;
    for (unsigned i = 0; i < FAULT_COUNT; i++)
        holds &= term_is_false(r.faults[i]);
    return holds;
}
