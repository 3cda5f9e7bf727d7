#include "verify/refine/induction.h"

#include "verify/refine/histories.h"
#include "verify/refine/relation.h"
#include "verify/refine/sweep.h"
#include "verify/semantics/calls/callee.h"
#include "verify/semantics/calls/promise.h"
#include "verify/semantics/compute.h"
#include "verify/semantics/memory/atomic.h"
#include "verify/semantics/memory/object.h"
#include "verify/semantics/memory/tags.h"
#include "verify/semantics/memory/uses.h"
#include "verify/semantics/names.h"

static void obstruct(Parts *p, const char *why)
{
    p->induction->obstacle = p->induction->obstacle ? p->induction->obstacle : why;
    p->e->too_large = true;
}

/* ---- Hulls */

static Hull *hull_of(Parts *p, const Block *header)
{
    Hulls *hulls = p->induction->hulls;
    void **slot = intmap_slot(hulls->arena, &hulls->by_header, (uintptr_t)header);
    return *slot = *slot ? *slot : ARENA_NEW(hulls->arena, Hull);
}

static struct Lane *lanes_of(Parts *p, Hull *hull, const Value *value, unsigned count)
{
    Arena *arena = p->induction->hulls->arena;
    void **slot = intmap_slot(arena, &hull->lanes, (uintptr_t)value);
    return *slot = *slot ? *slot : ARENA_ARRAY(arena, struct Lane, count);
}

/* The lanes of a vector that is stored, or carried round a loop, come back as unknowns. */
static void note_ties(Hulls *hulls, bool is_tied)
{
    hulls->grew |= is_tied && !hulls->hides_ties;
    hulls->hides_ties |= is_tied;
}

/* Returns whether it grew. */
static bool widen_lanes(Parts *p, Hull *hull, const Value *value, Cells cells)
{
    struct Lane *lanes = lanes_of(p, hull, value, cells.len);
    bool grew = false;
    for (unsigned i = 0; i < cells.len; i++) {
        note_ties(p->induction->hulls, cells.items[i]->tied && p->e->side->id == SOURCE);
        const struct Lane own = {cells.items[i]->reach,
                                 cell_varies(cells.items[i]) || p->e->side->id == SOURCE};
        grew |= own.reach & ~lanes[i].reach || own.varies > lanes[i].varies;
        lanes[i] = (struct Lane){lanes[i].reach | own.reach, lanes[i].varies || own.varies};
    }
    return grew;
}

/* What one side has let escape, the pointers in the shared memory may be based on. */
static bool widen_escapes(Hull *hull, const Side *side)
{
    const Reach new = side->now.escaped & ~hull->escaped[side->id];
    const bool is_shared = !(new & ~hull->footprint.escaped);
    hull->escaped[side->id] |= new;
    hull->footprint.escaped |= new;
    return !is_shared;
}

static Cells unknown_cells(Parts *p, Hull *hull, const Value *value, Cells like)
{
    Encoder *e = p->e;
    const struct Lane *lanes = lanes_of(p, hull, value, like.len);
    const Cells cells = cells_new(e, like.len);
    for (unsigned i = 0; i < like.len; i++) {
        const Scalar base = like.items[i]->base;
        cells.items[i] = name_unknown(e, base.bits->width, lanes[i].reach, base.object != NULL,
                                      lanes[i].varies, (Name){.detail = NULL});
    }
    return names_tie(e, cells);
}

/* Makes the state that of any trip, in which each scope may be in a later instance. */
static void forget_state(Parts *p, const Loop *loop, const Hull *hull, Term number, bool has_events)
{
    Encoder *e = p->e;
    State *now = &e->side->now;
    now->memory = footprint_apply(e, &hull->footprint, now->memory, number);
    now->escaped = hull->escaped[e->side->id];
    if (has_events)
        now->calls = term_add(e->ts, number, term_uint(e->ts, CALL_COUNT_BITS, 1));
    e->names->has_cuts = true;
    for (uint32_t at = loop->first; at < loop->end; at++)
        FOR_INSTS (inst, p->loops[e->side->id].order[at])
            if (inst->op == OP_SCOPE_DECL)
                tags_declare(e, inst, term_apply(e->ts, "went.round", 1, &number, 1));
}

/* An alloca must be as alive after a trip as it was before. */
static void demand_same_lives(Parts *p, const Hull *hull, Term guard, const Memory *before)
{
    Encoder *e = p->e;
    const Term differ = footprint_lives_differ(e, &hull->footprint, before, e->side->now.memory);
    VEC_PUSH(e->arena, &p->induction->faults, term_and(e->ts, guard, differ));
}

void induction_after(Parts *p)
{
    Induction *in = p->induction;
    Hulls *hulls = in->hulls;
    const Memory *memory = p->e->side->now.memory;
    hulls->grew |= p->e->history->holds_undef && !hulls->holds_undef;
    hulls->holds_undef |= p->e->history->holds_undef;
    note_ties(hulls, p->e->history->holds_ties);
    if (p->inst->op == OP_ALLOCA && (in->visiting || in->open))
        obstruct(p, "it has an alloca");
    for (const Visit *visit = in->visiting; visit && memory != in->memory; visit = visit->outer)
        hulls->grew |= footprint_add(hulls->arena, &visit->hull->footprint, in->memory, memory);
    for (const Cut *cut = in->open; cut && memory != in->memory; cut = cut->outer) {
        if (!cut->sweep)
            hulls->grew |= footprint_add(hulls->arena, &cut->hull->footprint, in->memory, memory);
        /* The trip may not come to its end while the two differ in what has escaped. */
        const Reach both = p->e->side->now.escaped & cut->hull->escaped[TARGET];
        hulls->grew |= both & ~cut->hull->escaped[SOURCE];
        cut->hull->escaped[SOURCE] |= both;
    }
    if (in->open && in->open->sweep && memory != in->memory)
        sweep_extend(p, in->open->sweep, in->memory);
}

/* ---- The target */

static Cells *phi_cells(Encoder *e, const Block *block)
{
    VEC(Cells) all = {0};
    for (const Value *phi = block->first; phi->op == OP_PHI; phi = phi->next)
        VEC_PUSH(e->arena, &all, e->side->values[phi->id]);
    return all.items;
}

/* Whether each way back to the header passes the phi itself, and it has no flag to act on that. */
static bool is_invariant(const Loops *loops, const Loop *loop, const Value *phi)
{
    for (unsigned i = 0; i < phi->arg_count; i++)
        if (value_arg(phi, i) != phi && loop_holds(loops, loop, phi->targets[i]))
            return false;
    return !phi->flags && !phi->attrs;
}

static void visit_begin(Parts *p, const Loop *loop)
{
    Encoder *e = p->e;
    Induction *in = p->induction;
    Visit *visit = ARENA_NEW(e->arena, Visit);
    *visit = (Visit){loop,
                     in->visiting,
                     hull_of(p, loop->header),
                     parts_new_number(p),
                     e->side->now,
                     {.guard = term_bool(e->ts, false)},
                     .entered = phi_cells(e, loop->header),
                     .first_event = p->events.len,
                     .earlier = {e->side->ub.len, e->history->touches[TARGET].len,
                                 e->promises->tags.of[TARGET].accesses.len},
                     .declared = {tags_declared(e)}};
    VEC_PUSH(e->arena, &in->visits, in->visiting = visit);
    e->names->era = in->visits.len;
    widen_escapes(visit->hull, e->side);
    for (const Value *phi = loop->header->first; phi->op == OP_PHI; phi = phi->next) {
        widen_lanes(p, visit->hull, phi, e->side->values[phi->id]);
        if (!is_invariant(&p->loops[TARGET], loop, phi))
            region_set(p->region, phi,
                       unknown_cells(p, visit->hull, phi, e->side->values[phi->id]));
    }
    forget_state(p, loop, visit->hull, visit->number, true);
    visit->next = visit->any = phi_cells(e, loop->header);
    visit->memory = e->side->now.memory;
}

static void visit_end(Parts *p, Visit *visit)
{
    Encoder *e = p->e;
    Hulls *hulls = p->induction->hulls;
    visit->step = e->side->now;
    visit->declared[1] = tags_declared(e);
    visit->next = phi_cells(e, visit->loop->header);
    visit->has_events = p->events.len > visit->first_event;
    hulls->grew |= visit->step.escaped & ~visit->hull->escaped[TARGET];
    widen_escapes(visit->hull, e->side);
    unsigned index = 0;
    for (const Value *phi = visit->loop->header->first; phi->op == OP_PHI; phi = phi->next) {
        hulls->grew |= widen_lanes(p, visit->hull, phi, visit->next[index]);
        region_set(p->region, phi, visit->any[index++]);
    }
    demand_same_lives(p, visit->hull, visit->step.guard, visit->memory);
    e->side->now.guard = term_bool(e->ts, false);
}

static void target_at_block(Parts *p)
{
    Induction *in = p->induction;
    const Loops *loops = &p->loops[TARGET];
    const Loop *loop = loop_at(loops, p->block);
    while (in->visiting && !loop_holds(loops, in->visiting->loop, p->block))
        in->visiting = in->visiting->outer;
    if (loops->innermost[p->block->id] && !loops->innermost[p->block->id]->is_natural)
        obstruct(p, "it has more than one entry");
    else if (loop && in->visiting && in->visiting->loop == loop)
        visit_end(p, in->visiting);
    else if (loop)
        visit_begin(p, loop);
}

/* ---- Progress */

/* When it is UB to stay in a loop for ever with no event. */
typedef enum {
    PROGRESS_FREE,
    PROGRESS_OR_EVENT, /* unless an event of a loop around it has come first */
    PROGRESS_DUE,
} Progress;

static bool may_have_events(const Loops *loops, const Loop *loop)
{
    for (uint32_t at = loop->first; at < loop->end; at++)
        FOR_INSTS (inst, loops->order[at])
            if (inst_is_call(inst) || inst_is_opaque(inst) || inst_is_atomic_or_volatile(inst))
                return true;
    return false;
}

/* For certain, or perhaps. */
static Progress progress_of(const Loops *loops, const Loop *own, bool for_certain)
{
    if (attrs_has(&own->header->function->attrs, ATTR_MUSTPROGRESS | ATTR_WILLRETURN))
        return PROGRESS_DUE;
    for (const Loop *loop = own; loop; loop = loop->parent) {
        bool any = false, all = loop->is_natural;
        VEC_EACH (Block *, latch, &loop->header->preds) {
            const bool must = attrs_has((*latch)->last->attrs, ATTR_MUSTPROGRESS);
            any |= must && loop_holds(loops, loop, *latch);
            all &= must || !loop_holds(loops, loop, *latch);
        }
        if (for_certain ? all : any)
            return loop != own && may_have_events(loops, loop) ? PROGRESS_OR_EVENT : PROGRESS_DUE;
    }
    return PROGRESS_FREE;
}

static bool may_run_on(const Parts *p, const Cut *cut)
{
    const Pair *pair = p->e->pair;
    const Progress source = progress_of(&p->loops[SOURCE], cut->loop, true);
    if (!cut->visit)
        return source == PROGRESS_DUE;
    if (attrs_has(&pair->after->attrs, ATTR_WILLRETURN) && cut->visit->has_events)
        return attrs_has(&pair->before->attrs, ATTR_WILLRETURN);
    return source >= progress_of(&p->loops[TARGET], cut->visit->loop, false);
}

/* ---- The source */

bool induction_forgets(const Loops *loops, const Block *block, const Value *value)
{
    if (!value_is_inst(value) || !loop_holds(loops, loops->innermost[block->id], value->block))
        return false;
    return value->block == block ? value->op == OP_PHI : block_dominates(value->block, block);
}

typedef VEC(const Value *) Values;

static Values forgotten(const Parts *p, const Cut *cut)
{
    Values values = {0};
    for (const Block *block = cut->block;; block = block->idom) {
        FOR_INSTS (inst, block)
            if (inst->use_count && induction_forgets(&p->loops[SOURCE], cut->block, inst))
                VEC_PUSH(p->e->arena, &values, inst);
        if (block == cut->loop->header)
            return values;
    }
}

/* The guards of the runs here in which `other` holds, and in which it does not. */
static void split(Parts *p, Term other, Term guards[2])
{
    Encoder *e = p->e;
    const Term own = e->side->now.guard;
    const bool is_within = lemma_implies(&p->lemmas, own, other, true);
    guards[true] = lemma_implies(&p->lemmas, other, own, true) ? other : path_narrow(e, own, other);
    guards[false] =
        is_within ? term_bool(e->ts, false) : path_narrow(e, own, term_not(e->ts, other));
}

/* An object that only one side has is never read by the other, and need not be related. */
static bool memories_are_related(Parts *p, const Cut *cut, Term guard, const Memory *source,
                                 const Memory *target)
{
    Encoder *e = p->e;
    Exposure written = footprint_exposure(e, &cut->hull->footprint);
    const Reach shared = objects_of_both(e);
    Places known = {0};
    written.all_of &= shared;
    for (unsigned i = 0; i < written.arg_count; i++)
        if (written.args[i].reach & shared)
            VEC_PUSH(e->arena, &known, written.args[i]);
    written.args = known.items, written.arg_count = known.len;
    return cut->sweep || histories_refine(e, guard, source, target, &written, true, UINT32_MAX);
}

/* The source must be here whenever the target is, and in the same instances of alias scopes. */
static void demand_company(Parts *p, Term target, Term source, unsigned declared)
{
    Encoder *e = p->e;
    const unsigned both[] = {[SOURCE] = tags_declared(e), [TARGET] = declared};
    const Term demands[] = {source, tags_are_in_step(e, both)};
    for (unsigned i = 0; i < COUNT_OF(demands); i++)
        VEC_PUSH(e->arena, &p->induction->faults,
                 term_and(e->ts, target, term_not(e->ts, demands[i])));
}

/* The source is about to run the block in this very state, of which any trip tells less. So it has
 * UB if the loads that start the block do, and the target may have made those early. */
static void look_ahead(Parts *p)
{
    Encoder *e = p->e;
    for (const Value *inst = block_body(p->block); inst->next && encoder_step(e);
         inst = inst->next) {
        if (inst->op != OP_DEBUG && !compute_is_pure(inst) &&
            (inst->op != OP_LOAD || inst_is_atomic_or_volatile(inst)))
            return;
        e->side->values[inst->id] = compute_inst(e, inst);
    }
}

/* The allocas that the loop passes to a callee which may keep them. A run would find these, but by
 * then the sides would have differed in all that their calls may touch. */
static Reach passed_on(const Parts *p, const Loop *loop)
{
    Reach all = 0;
    for (uint32_t at = loop->first; at < loop->end; at++) {
        FOR_INSTS (inst, p->loops[SOURCE].order[at]) {
            for (unsigned i = 0; inst_is_call(inst) && i + 1 < inst->arg_count; i++) {
                const Value *root = value_arg(inst, i);
                while (root->op == OP_GEP)
                    root = value_arg(root, 0);
                const Cells cells =
                    root->op == OP_ALLOCA ? p->e->side->values[root->id] : (Cells){0};
                all |=
                    cells.len && call_arg_uses(inst, i) & USE_CAPTURES ? cells.items[0]->reach : 0;
            }
        }
    }
    return all;
}

static void meet(Parts *p, Visit *visit)
{
    const Induction *in = p->induction;
    uint32_t *era = &p->e->names->era;
    visit->is_met = true;
    while (*era < in->visits.len && in->visits.items[*era]->is_met)
        ++*era;
}

static bool may_cut(const Parts *p, const Cut *cut)
{
    const Induction *in = p->induction;
    const Cut *around = in->open;
    while (around && !around->visit)
        around = around->outer;
    if (p->e->side->id != SOURCE || p->inst || p->is_apart || !in->may_cut[p->block->id] ||
        !cut->trips || (in->open && in->open->loop == cut->loop))
        return false;
    /* A loop of the target is entered once on each trip of the one around it, and of no other. */
    return !cut->visit || (!cut->visit->is_met && around == in->open &&
                           cut->visit->outer == (around ? around->visit : NULL));
}

bool induction_cut(Parts *p, Cut *cut)
{
    Encoder *e = p->e;
    Induction *in = p->induction;
    Visit *visit = cut->visit;
    *cut = (Cut){visit,
                 cut->trips,
                 cut->looks_ahead,
                 cut->relations,
                 cut->sweep,
                 p->block,
                 p->loops[SOURCE].innermost[p->block->id],
                 .outer = in->open};
    VEC_EACH (Relation, own, &cut->relations)
        *own = (Relation){own->kind, own->expr, own->value, .address = own->address};
    if (!may_cut(p, cut) || !(cut->sweep || may_run_on(p, cut)))
        return false;
    Term guards[] = {term_bool(e->ts, false), e->side->now.guard};
    cut->hull = visit ? visit->hull : hull_of(p, cut->loop->header);
    if (visit)
        split(p, visit->entry.guard, guards);
    /* What the source owns may differ already, as when it does so in the loop around. */
    const bool differs_in_owned =
        visit &&
        !memories_are_related(p, cut, guards[true], e->side->now.memory, visit->entry.memory);
    const Memory *rest = differs_in_owned ? relations_except(p, cut, ON_ENTRY) : NULL;
    if (differs_in_owned &&
        (rest == e->side->now.memory ||
         !memories_are_related(p, cut, guards[true], rest, visit->entry.memory)))
        return false;
    if (cut->sweep && !sweep_enter(p, cut))
        return false;

    if (cut->looks_ahead)
        look_ahead(p);
    cut->aside = region_here(p->region);
    cut->aside.state.guard = guards[false];
    const Values values = forgotten(p, cut);
    VEC_EACH (const Value *, value, &values)
        ptrmap_put(e->arena, &cut->on_entry, *value,
                   arena_copy(e->arena, &e->side->values[(*value)->id], sizeof(Cells)));
    if (visit)
        demand_company(p, visit->entry.guard, guards[true], visit->declared[0]);
    e->side->now.guard = guards[true];
    relations_apply(p, cut, ON_ENTRY, guards[true]);
    VEC_EACH (const Relation, own, &cut->relations)
        cut->memory_differs |=
            differs_in_owned && own->kind == RELATION_OWNS && own->failed_on_entry;
    VEC_EACH (const Value *, value, &values) {
        const Cells old = *(const Cells *)ptrmap_get(&cut->on_entry, *value);
        widen_lanes(p, cut->hull, *value, old);
        widen_lanes(p, cut->hull, *value, e->side->values[(*value)->id]);
        region_set(p->region, *value, unknown_cells(p, cut->hull, *value, old));
    }
    in->hulls->grew |= widen_escapes(cut->hull, e->side) && visit;
    cut->hull->escaped[SOURCE] |= cut->hull->escaped[TARGET] & passed_on(p, cut->loop);
    forget_state(p, cut->loop, cut->hull, visit ? visit->number : parts_new_number(p),
                 visit != NULL);
    if (visit)
        meet(p, visit);
    if (cut->sweep)
        sweep_forget(p, cut->sweep);
    cut->start = e->side->now;
    cut->declared = tags_declared(e);
    cut->has_failed = !relations_apply(p, cut, ON_ANY_TRIP, guards[true]) || cut->memory_differs;
    in->open = cut;
    return true;
}

/* A loop that has no event, and that must progress or is a sweep, is UB unless it ends. So the trip
 * is its last, for all that does not depend on the trip. */
static bool assume_last_trip(Parts *p, const Cut *cut, Term comes_round)
{
    Encoder *e = p->e;
    const State *now = &e->side->now;
    const Term changes = term_ne(e->ts, now->calls, cut->start.calls);
    VEC_EACH (Written, written, &cut->hull->footprint.written)
        if (written->marks)
            return false;
    if (tags_declared(e) != cut->declared ||
        !lemma_never(&p->lemmas, term_and(e->ts, now->guard, changes), true))
        return false;
    if (cut->visit)
        sweep_defer(p, cut->visit, comes_round);
    else
        encoder_ub(e, term_bool(e->ts, true));
    return true;
}

static void cut_close(Parts *p, Cut *cut)
{
    Encoder *e = p->e;
    Induction *in = p->induction;
    const Visit *visit = cut->visit;
    Term guards[] = {term_bool(e->ts, false), e->side->now.guard};
    if (cut->looks_ahead)
        look_ahead(p);
    if (visit) {
        split(p, visit->step.guard, guards);
        demand_company(p, visit->step.guard, guards[true], visit->declared[1]);
        cut->memory_differs |= !memories_are_related(
            p, cut, guards[true], relations_except(p, cut, ON_STEP), visit->step.memory);
        demand_same_lives(p, cut->hull, guards[true], cut->start.memory);
    }
    cut->memory_differs |= cut->sweep && !sweep_has_stepped(p, cut->sweep, guards[true]);
    Way ways[] = {cut->aside, region_here(p->region)};
    ways[1].state.guard = guards[false];
    in->hulls->grew |= e->side->now.escaped & ~cut->start.escaped;
    widen_escapes(cut->hull, e->side);
    const Values values = forgotten(p, cut);
    VEC_EACH (const Value *, value, &values)
        in->hulls->grew |= widen_lanes(p, cut->hull, *value, e->side->values[(*value)->id]);
    cut->has_failed |= !relations_apply(p, cut, ON_STEP, guards[true]) || cut->memory_differs;
    cut->has_failed |= (!visit || cut->sweep) && !assume_last_trip(p, cut, guards[true]);
    in->has_failed |= cut->has_failed;
    in->open = cut->outer;

    const bool has[] = {!term_is_false(ways[0].state.guard), !term_is_false(guards[false])};
    if (has[0] || has[1])
        region_resume(p->region, cut->block, ways + !has[0], has[0] + has[1]);
    else
        e->side->now.guard = guards[false];
}

/* The source has not come round, so the target must not. */
static void cut_abandon(Parts *p)
{
    Induction *in = p->induction;
    const Cut *cut = in->open;
    if (!term_is_false(cut->aside.state.guard))
        obstruct(p, "the source does not go round it");
    if (cut->visit)
        VEC_PUSH(p->e->arena, &in->faults, cut->visit->step.guard);
    in->has_failed |= cut->has_failed;
    in->open = cut->outer;
}

void induction_at_block(Parts *p)
{
    Induction *in = p->induction;
    if (p->e->side->id == TARGET) {
        target_at_block(p);
        return;
    }
    in->visiting = NULL;
    while (in->open && !loop_holds(&p->loops[SOURCE], in->open->loop, p->block))
        cut_abandon(p);
    if (in->open && in->open->block == p->block && ++in->open->arrivals == in->open->trips)
        cut_close(p, in->open);
}

/* A cut must lie on every way round its loop, and in no loop inside that. */
void induction_begin(Parts *p, Hulls *hulls)
{
    Encoder *e = p->e;
    const Loops *loops = &p->loops[SOURCE];
    bool *may = ARENA_ARRAY(e->arena, bool, e->pair->before->blocks.len);
    VEC_EACH (Loop *, loop, &loops->all) {
        const Block *last = NULL;
        VEC_EACH (Block *, latch, &(*loop)->header->preds) {
            if (!(*loop)->is_natural || !loop_holds(loops, *loop, *latch))
                continue;
            for (last = last ? last : *latch; !block_dominates(last, *latch);)
                last = last->idom;
        }
        for (; last && loop_holds(loops, *loop, last); last = last->idom)
            may[last->id] |= loops->innermost[last->id] == *loop;
    }
    hulls->grew = false;
    e->names->hides_ties = hulls->hides_ties;
    e->history->may_hold_undef = hulls->holds_undef |= e->pair->undef == UNDEF_PARTIAL;
    p->induction = ARENA_NEW(e->arena, Induction);
    *p->induction = (Induction){hulls, .may_cut = may};
}

bool induction_holds(Parts *p)
{
    Induction *in = p->induction;
    while (in->open)
        cut_abandon(p);
    if (in->has_failed || in->obstacle)
        return false;
    VEC_EACH (Visit *, visit, &in->visits)
        if (!(*visit)->is_met && !lemma_never(&p->lemmas, (*visit)->entry.guard, false))
            return false;
    VEC_EACH (Term, fault, &in->faults)
        if (!lemma_never(&p->lemmas, *fault, false))
            return false;
    return true;
}
