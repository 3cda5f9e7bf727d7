#include "verify/refine/parts.h"

#include "verify/refine/histories.h"
#include "verify/refine/induction.h"
#include "verify/refine/refine.h"
#include "verify/semantics/function.h"
#include "verify/semantics/names.h"

/* The guide ends the trips of a loop that is not cut, long before this. */
enum { MAX_TRIPS = 1024, MAX_ENCODINGS = 64, MAX_EVENT_CHOICES = 8 };

/* Whether the source may change that value, or with NULL its state. After an invoke the guard is
 * that of one way on, and all but the result goes the other way too. */
static bool may_change(const Parts *p, const Value *value)
{
    const bool has_parted = p->inst && p->has_run && p->inst->op == OP_INVOKE && value != p->inst;
    return p->e->side->id == SOURCE && p->region && !has_parted && !encoder_failed(p->e);
}

/* ---- Taking what the target has */

/* An operation chooses once for each value of its operands. So it can follow a cell only if that
 * varies with nothing but those, and reads each of them once. `met` has a bit for each. */
static bool can_follow(const Cell *source, const Cell *target, unsigned *met, unsigned depth)
{
    for (unsigned i = 0; cell_varies(target) && i < source->count && i < 32; i++) {
        if (source->args[i] == target) {
            const bool is_first = !(*met >> i & 1);
            *met |= 1U << i;
            return is_first;
        }
    }
    bool can = !cell_varies(target) || (target->count && depth);
    for (unsigned i = 0; can && cell_varies(target) && i < target->count; i++)
        can = can_follow(source, target->args[i], met, depth - 1);
    return can;
}

static bool may_take(Parts *p, const Value *value, unsigned lane, Cell *cell)
{
    Encoder *e = p->e;
    Cell *own = e->side->values[value->id].items[lane];
    const bool is_fresh =
        value == p->inst && p->has_run && own == p->made.items[lane] && own->sides == 1U << SOURCE;
    Question question = {
        ASK_REFINES, e->side->now.guard, own,
        cell,        .is_hunch = true,   .is_alone = e->side->values[value->id].len == 1};
    if (is_fresh && value->op == OP_FREEZE && own->recipe.freezes) {
        const Value *operand = value_arg(value, 0);
        question.source =
            value_is_constant(operand) ? own->args[0] : e->side->values[operand->id].items[lane];
        return lemma_holds(&p->lemmas, question) &&
               lemma_holds(&p->lemmas, (Question){ASK_DEFINED, question.given, .target = cell,
                                                  .is_hunch = true});
    }
    question.may_choose = is_fresh && own->choices.len && own->recipe.inst == value &&
                          can_follow(own, cell, &(unsigned){0}, 4);
    return lemma_holds(&p->lemmas, question);
}

static void set_cells(Parts *p, const Value *value, Cells new)
{
    Encoder *e = p->e;
    if (value_is_inst(value) && value->block == p->block) {
        region_set(p->region, value, new);
    } else if (p->inst && !p->has_run) {
        VEC_PUSH(e->arena, &p->saved, (Saved){value, e->side->values[value->id]});
        e->side->values[value->id] = new;
    }
}

static bool may_stand_for(const Encoder *e, const Cell *own, const Cell *cell)
{
    return own->base.bits->width == cell->base.bits->width &&
           !own->base.object == !cell->base.object && names_allow(e, cell);
}

bool parts_take_cells(Parts *p, const Value *value, Cells cells)
{
    Encoder *e = p->e;
    Bindings lanes = {0};
    if (!may_change(p, value) || value_is_constant(value) ||
        e->side->values[value->id].len != cells.len)
        return false;
    for (unsigned i = 0; i < cells.len; i++) {
        Cell *own = e->side->values[value->id].items[i];
        const Question question = {ASK_REFINES,    e->side->now.guard, own,
                                   cells.items[i], .is_hunch = true,   .lanes = &lanes};
        if (!may_stand_for(e, own, cells.items[i]) || !lemma_holds(&p->lemmas, question))
            return false;
    }
    set_cells(p, value, cells);
    return true;
}

bool parts_take_cell(Parts *p, const Value *value, unsigned lane, Cell *cell)
{
    Encoder *e = p->e;
    if (!may_change(p, value) || value_is_constant(value))
        return false;
    const Cells old = e->side->values[value->id];
    if (lane >= old.len || !may_stand_for(e, old.items[lane], cell) ||
        !may_take(p, value, lane, cell))
        return false;
    const Cells new = {arena_copy(e->arena, old.items, old.len * sizeof(Cell *)), old.len};
    new.items[lane] = cell;
    set_cells(p, value, new);
    return true;
}

bool parts_take_guard(Parts *p, Term guard)
{
    State *now = &p->e->side->now;
    if (!may_change(p, NULL) || guard->width != 1 ||
        !lemma_implies(&p->lemmas, now->guard, guard, true) ||
        !lemma_implies(&p->lemmas, guard, now->guard, true))
        return false;
    now->guard = guard;
    return true;
}

bool parts_take_calls(Parts *p, Term calls)
{
    State *now = &p->e->side->now;
    if (!may_change(p, NULL) ||
        !lemma_implies(&p->lemmas, now->guard, term_eq(p->e->ts, now->calls, calls), true))
        return false;
    now->calls = calls;
    return true;
}

bool parts_take_memory(Parts *p, const Memory *memory, unsigned patience)
{
    State *now = &p->e->side->now;
    if (!may_change(p, NULL) ||
        !histories_refine(p->e, now->guard, now->memory, memory, NULL, true, patience))
        return false;
    now->memory = memory;
    return true;
}

/* ---- Watching the runs */

Term parts_new_number(Parts *p)
{
    p->e->too_large |= ++p->numbers >= 1U << (CALL_COUNT_BITS - 1);
    return term_uint(p->e->ts, CALL_COUNT_BITS, 2 * (uint64_t)p->numbers);
}

/* An event of the source gets the number of the target's that follows the same one, and else a
 * number of its own. So two have one number only if all before them have. */
static Term number_event(Watcher *watcher, const Call *call)
{
    Parts *p = (Parts *)watcher;
    Encoder *e = p->e;
    const State *state = &call->state;
    Term number = parts_new_number(p);
    if (e->side->id == TARGET) {
        VEC_PUSH(e->arena, &p->events, (Event){call->inst, state->guard, state->calls, number});
        return number;
    }
    for (unsigned nth = 0; nth < MAX_EVENT_CHOICES; nth++) {
        const uint32_t index = p->guide->event(p->guide, call, nth);
        if (index >= p->events.len)
            break;
        const Event *event = &p->events.items[index];
        const Term meets = term_and(e->ts, event->guard, term_eq(e->ts, event->last, state->calls));
        if (lemma_implies(&p->lemmas, state->guard, meets, true))
            return event->number;
        if (!lemma_never(&p->lemmas, term_and(e->ts, state->guard, meets), true))
            number = term_ite(e->ts, name_term(e, meets), event->number, number);
    }
    return number;
}

/* A cut is of all the runs that come to its block, and counts the times that this is run. */
static const uint8_t *parties(Watcher *watcher, const Block *block, const Way *ways, unsigned count)
{
    Parts *p = (Parts *)watcher;
    const uint8_t *party_of = p->guide->parties(p->guide, block, ways, count);
    p->is_apart = party_of && p->e->side->id == SOURCE && !loop_at(&p->loops[SOURCE], block);
    for (const Cut *cut = p->induction->open; cut; cut = cut->outer)
        p->is_apart &= cut->block != block;
    return p->is_apart ? party_of : NULL;
}

static void at_block(Watcher *watcher, Region *region, const Block *block)
{
    Parts *p = (Parts *)watcher;
    p->region = region, p->block = block, p->inst = NULL;
    p->e->names->is_in_loop = p->loops[p->e->side->id].innermost[block->id] != NULL;
    induction_at_block(p);
    if (!term_is_false(p->e->side->now.guard) && !encoder_failed(p->e))
        p->guide->at_block(p->guide, block);
    p->e->too_large |= p->lemmas.stuck.given != NULL;
}

static void before(Watcher *watcher, Region *region, const Value *inst)
{
    (void)region;
    Parts *p = (Parts *)watcher;
    p->inst = inst, p->has_run = false;
    p->guide->before(p->guide, inst);
    p->induction->memory = p->e->side->now.memory;
}

static void after(Watcher *watcher, Region *region, const Value *inst)
{
    (void)region;
    Parts *p = (Parts *)watcher;
    induction_after(p);
    while (p->saved.len) {
        const Saved saved = VEC_POP(&p->saved);
        p->e->side->values[saved.value->id] = saved.cells;
    }
    p->has_run = true, p->made = p->e->side->values[inst->id];
    p->guide->after(p->guide, inst);
}

static void run_side(Parts *p, SideId id)
{
    Encoder *e = p->e;
    e->names->era = 0;
    function_enter(e, id);
    region_run(region_new(e, &p->loops[id], id == SOURCE ? p->induction->may_cut : NULL));
    p->region = NULL;
}

/* What is left once both have run. A lemma may come upon a new approximation. */
static bool conclude(Parts *p)
{
    Encoder *e = p->e;
    encoding_end(e);
    if (encoder_failed(e) || !induction_holds(p) || !refinement_holds(e) ||
        !lemma_never(&p->lemmas, term_or(e->ts, e->sides[SOURCE].beyond, e->sides[TARGET].beyond),
                     false))
        return false;
    for (uint32_t known = UINT32_MAX; known != e->approximations.list.len;) {
        known = e->approximations.list.len;
        const Doubt doubt = approximations_doubt(e, CLAIM_PROOF, NULL);
        if (doubt.always || !lemma_never(&p->lemmas, doubt.when, false))
            return false;
    }
    return !encoder_failed(e) && !p->lemmas.stuck.given;
}

bool parts_prove(Encoder *e, const Encoder *blank, const Loops loops[2], Guide *guide,
                 LemmaStore *store, Str *reason)
{
    Arena scratch = {0};
    Hulls hulls = {store->arena, .by_header = {0}};
    bool is_proved = false;
    for (unsigned i = 0; i < MAX_ENCODINGS && !is_proved; i++) {
        terms_reset(blank->ts, false);
        *e = *blank;
        Parts *p = ARENA_NEW(e->arena, Parts);
        *p = (Parts){{at_block, before, after, number_event, parties},
                     e,
                     loops,
                     guide,
                     .lemmas = {e, store, guide->focus, guide, .scratch = &scratch}};
        e->pass = PASS_GUESS;
        e->unroll[SOURCE] = e->unroll[TARGET] = MAX_TRIPS;
        e->names = ARENA_NEW(e->arena, struct Names);
        e->lemmas = &p->lemmas;
        e->watcher = &p->watcher;
        encoding_begin(e);
        induction_begin(p, &hulls);
        guide->begin(guide, p);
        run_side(p, TARGET);
        if (!hulls.grew && !encoder_failed(e))
            run_side(p, SOURCE);
        is_proved = !hulls.grew && conclude(p);
        if (!is_proved && (e->unsupported.len || !hulls.grew) &&
            !guide->retry(guide, store->arena, reason))
            break;
    }
    arena_release(&scratch);
    return is_proved;
}
