/* Blocks are run in order, each on the join of the ways that wait at it. A loop is run again for as
 * long as a way waits at its header, up to the bound. */
#include "verify/semantics/region.h"

#include "verify/semantics/calls/keeping.h"
#include "verify/semantics/calls/promise.h"
#include "verify/semantics/compute.h"
#include "verify/semantics/function.h"
#include "verify/semantics/path.h"

/* A loop whose trip count is evident is run to its end, if that is no further than this. */
enum { MAX_CERTAIN_TRIPS = 256 };

typedef VEC(Way) Ways;

struct Region {
    Encoder *e;
    Side *side;
    const Loops *loops;
    Ways *waiting;   /* by block id */
    IntMap incoming; /* by the ids of a long phi and of a block */
    Ways returns;
    VEC(const Value *) carried;
    uint32_t *slots; /* by value id: 1 + its index among the carried */
    Cells *now;      /* the values of the first `now_count` */
    unsigned now_count;
    bool is_shared; /* a way has `now`, so it must be copied before it is changed */
};

/* Of the loop, or with NULL of its own block. A phi uses its operand at the end of the block that
 * it comes from. */
static bool is_used_outside(const Loops *loops, const Loop *loop, const Value *value)
{
    FOR_USES (use, value) {
        const Value *user = use->user;
        const Block *block = user->op == OP_PHI ? user->targets[use - user->args] : user->block;
        if (user->op != OP_DEBUG &&
            (loop ? !loop_holds(loops, loop, block) : block != value->block))
            return true;
    }
    return false;
}

static void carry(Region *r, const Value *value)
{
    if (r->slots[value->id])
        return;
    VEC_PUSH(r->e->arena, &r->carried, value);
    r->slots[value->id] = r->carried.len;
}

Region *region_new(Encoder *e, const Loops *loops, const bool *cuts)
{
    const Function *function = e->side->function;
    Region *r = ARENA_NEW(e->arena, Region);
    *r = (Region){e, e->side, loops, ARENA_ARRAY(e->arena, Ways, function->blocks.len),
                  .slots = ARENA_ARRAY(e->arena, uint32_t, function->value_count)};
    bool *above_cut = ARENA_ARRAY(e->arena, bool, function->blocks.len);
    for (uint32_t position = loops->count; position-- > 0;) {
        const Block *block = loops->order[position];
        const Loop *loop = loops->innermost[block->id];
        const bool is_cut = cuts && cuts[block->id];
        if (!loop)
            continue;
        if ((block != loop->header || loop->parent) && (is_cut || above_cut[block->id]))
            above_cut[block->idom->id] = true;
        FOR_INSTS (inst, block)
            if (above_cut[block->id] || (is_cut && inst->op == OP_PHI) ||
                is_used_outside(loops, loop, inst))
                carry(r, inst);
    }
    return r;
}

void region_set(Region *r, const Value *value, Cells cells)
{
    const uint32_t slot = r->slots[value->id];
    r->side->values[value->id] = cells;
    if (!slot)
        return;
    if (r->is_shared || slot > r->now_count) {
        Cells *own = ARENA_ARRAY(r->e->arena, Cells, r->carried.len);
        for (unsigned i = 0; i < r->now_count; i++)
            own[i] = r->now[i];
        r->now = own, r->now_count = r->carried.len;
        r->e->work += r->carried.len / 8;
    }
    r->is_shared = false;
    r->now[slot - 1] = cells;
}

Way region_here(Region *r)
{
    r->is_shared = true;
    return (Way){r->side->now, r->now, r->now_count, NULL};
}

static const Cells *resume(Region *r, const Block *block, const Way *ways, unsigned count,
                           unsigned passed)
{
    const Junction junction = {r->carried.items, passed, block};
    const Way way = ways_join(r->e, &junction, ways, count);
    r->side->now = way.state;
    for (unsigned i = 0; way.carried != r->now && i < way.carried_count; i++)
        if (way.carried[i].items)
            r->side->values[r->carried.items[i]->id] = way.carried[i];
    r->now = (Cells *)way.carried, r->now_count = way.carried_count;
    r->is_shared = true;
    return way.passed;
}

void region_resume(Region *r, const Block *block, const Way *ways, unsigned count)
{
    resume(r, block, ways, count, 0);
}

static void define(Region *r, const Value *value, Term guard, Cells cells)
{
    function_step(r->e, value, guard, cells);
    region_set(r, value, cells);
}

static unsigned phi_count(const Block *block)
{
    unsigned count = 0;
    for (const Value *phi = block->first; phi->op == OP_PHI; phi = phi->next)
        count++;
    return count;
}

/* phi_value, but a long phi is indexed, so as not to be searched for each of its edges. */
static const Value *incoming(Region *r, const Value *phi, const Block *from)
{
    enum { LONG = 64 };
    if (phi->arg_count < LONG)
        return phi_value(phi, from);
    const uint64_t key = (uint64_t)phi->id << 32;
    if (!intmap_get(&r->incoming, key | from->id))
        for (unsigned i = 0; i < phi->arg_count; i++)
            *intmap_slot(r->e->arena, &r->incoming, key | phi->targets[i]->id) = value_arg(phi, i);
    return intmap_get(&r->incoming, key | from->id);
}

static void follow(Region *r, const Block *from, const Block *to, Term condition)
{
    Encoder *e = r->e;
    Way way = region_here(r);
    way.state.guard = path_narrow(e, way.state.guard, condition);
    if (term_is_false(way.state.guard))
        return;
    Cells *passed = ARENA_ARRAY(e->arena, Cells, phi_count(to));
    way.passed = passed;
    for (const Value *phi = to->first; phi->op == OP_PHI; phi = phi->next)
        *passed++ = value_cells(e, incoming(r, phi, from));
    VEC_PUSH(e->arena, &r->waiting[to->id], way);
}

static void run_switch(Region *r, const Value *inst)
{
    Encoder *e = r->e;
    const Term value = cell_require(e, value_cells(e, value_arg(inst, 0)).items[0]).bits;
    Term other = term_bool(e->ts, true);
    for (unsigned i = 1; i < inst->arg_count; i++) {
        const Term equal = term_eq(e->ts, value, term_const(e->ts, value_arg(inst, i)->bits));
        other = term_and(e->ts, other, term_not(e->ts, equal));
        follow(r, inst->block, inst->targets[i], equal);
    }
    follow(r, inst->block, inst->targets[0], other);
}

static void run_return(Region *r, const Value *inst)
{
    const Cells result = function_return(r->e, inst);
    VEC_PUSH(r->e->arena, &r->returns,
             (Way){r->side->now, .passed = arena_copy(r->e->arena, &result, sizeof result)});
}

/* The one opaque terminator that is supported is a resume. */
static void leave_exceptional(Region *r, const Value *inst)
{
    Encoder *e = r->e;
    const Term always = term_bool(e->ts, true);
    if (inst->op == OP_INVOKE) {
        follow(r, inst->block, inst->targets[0], always);
        r->side->now.guard = e->calls->unwinding;
        follow(r, inst->block, inst->targets[1], always);
    } else if (attrs_has(&r->side->function->attrs, ATTR_NOUNWIND)) {
        encoder_ub(e, always);
    }
}

static void run_terminator(Region *r, const Value *inst)
{
    Encoder *e = r->e;
    const Term guard = r->side->now.guard, always = term_bool(e->ts, true);
    promises_refuse(e, inst->attrs);
    if (inst->op == OP_RET) {
        keeping_check(e, inst);
        run_return(r, inst);
    } else if (inst->op == OP_UNREACHABLE) {
        encoder_ub(e, always);
    } else if (inst->op == OP_SWITCH) {
        run_switch(r, inst);
    } else if (inst->arg_count) {
        const Term taken = cell_require(e, value_cells(e, value_arg(inst, 0)).items[0]).bits;
        follow(r, inst->block, inst->targets[0], taken);
        follow(r, inst->block, inst->targets[1], term_not(e->ts, taken));
    } else {
        follow(r, inst->block, inst->targets[0], always);
    }
    function_step(e, inst, guard, (Cells){0});
}

static void run_inst(Region *r, const Value *inst)
{
    Encoder *e = r->e;
    const bool is_exceptional = inst->op == OP_INVOKE || inst->op == OP_OPAQUE_TERMINATOR;
    if (e->watcher)
        e->watcher->before(e->watcher, r, inst);
    const Term guard = r->side->now.guard;
    if (inst->next || is_exceptional)
        define(r, inst, guard, compute_inst(e, inst));
    else
        run_terminator(r, inst);
    if (e->watcher && !encoder_failed(e))
        e->watcher->after(e->watcher, r, inst);
    if (is_exceptional && !encoder_failed(e))
        leave_exceptional(r, inst);
}

static void run_ways(Region *r, const Block *block, Ways *waiting)
{
    Encoder *e = r->e;
    if (encoder_failed(e) || !waiting->len)
        return;
    const Cells *passed = resume(r, block, waiting->items, waiting->len, phi_count(block));
    waiting->len = 0;
    const Value *inst = block->first;
    for (; inst->op == OP_PHI && !encoder_failed(e); inst = inst->next) {
        promises_refuse(e, inst->attrs);
        define(r, inst, r->side->now.guard,
               attrs_apply(e, compute_flags(e, inst, *passed++), inst->type, inst->attrs));
    }
    if (e->watcher && !encoder_failed(e))
        e->watcher->at_block(e->watcher, r, block);
    if (term_is_false(r->side->now.guard))
        return;
    for (; inst && encoder_step(e); inst = inst->next)
        run_inst(r, inst);
    dealings(e)->escaped |= r->side->now.escaped;
}

static void run_block(Region *r, const Block *block)
{
    Encoder *e = r->e;
    Ways *waiting = &r->waiting[block->id];
    const uint8_t *party_of =
        e->watcher && waiting->len && !encoder_failed(e)
            ? e->watcher->parties(e->watcher, block, waiting->items, waiting->len)
            : NULL;
    if (!party_of) {
        run_ways(r, block, waiting);
        return;
    }
    FOR_INSTS (inst, block)
        if (is_used_outside(r->loops, NULL, inst))
            carry(r, inst);
    Ways parties[MAX_PARTIES] = {0};
    for (unsigned i = 0; i < waiting->len; i++)
        VEC_PUSH(e->arena, &parties[party_of[i] % MAX_PARTIES], waiting->items[i]);
    waiting->len = 0;
    for (unsigned i = 0; i < MAX_PARTIES; i++)
        run_ways(r, block, &parties[i]);
}

static void run_range(Region *r, uint32_t first, uint32_t end);

static void run_loop(Region *r, const Loop *loop)
{
    Encoder *e = r->e;
    Ways *waiting = &r->waiting[loop->header->id];
    for (unsigned trips = 0, certain = 0; !encoder_failed(e);) {
        const Term entered = waiting->len == 1 ? waiting->items[0].state.guard : NULL;
        run_block(r, loop->header);
        run_range(r, loop->first + 1, loop->end);
        if (!waiting->len)
            break;
        const bool is_certain = waiting->len == 1 && certain < MAX_CERTAIN_TRIPS &&
                                waiting->items[0].state.guard == entered;
        certain += is_certain;
        if (!is_certain && trips++ == e->unroll[r->side->id])
            break;
    }
    VEC_EACH (Way, way, waiting)
        r->side->beyond = term_or(e->ts, r->side->beyond, way->state.guard);
    waiting->len = 0;
}

static void run_range(Region *r, uint32_t first, uint32_t end)
{
    for (uint32_t position = first; position < end && encoder_step(r->e);) {
        const Block *block = r->loops->order[position];
        const Loop *loop = loop_at(r->loops, block);
        if (loop)
            run_loop(r, loop);
        else
            run_block(r, block);
        position = loop ? loop->end : position + 1;
    }
}

void region_run(Region *r)
{
    follow(r, NULL, r->loops->order[0], term_bool(r->e->ts, true));
    run_range(r, 0, r->loops->count);
    if (!r->returns.len || encoder_failed(r->e))
        return;
    const Way way =
        ways_join(r->e, &(Junction){.passed_count = 1}, r->returns.items, r->returns.len);
    r->side->exit = way.state;
    r->side->result = way.passed[0];
}
