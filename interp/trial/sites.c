/* Watches the rounds: where the functions differ, which comparisons have gone which ways, and
 * which input each value came from. A value has one origin, drawn from those of its operands. */
#include "interp/trial/steer.h"

/* ---- Where the functions differ */

static uint64_t shape_of(const Value *value, unsigned depth)
{
    uint64_t hash = hash_mix(hash_mix(value->op, value->flags),
                             (uint64_t)value->pred << 32 | value->type->width);
    if (value->op == OP_CONST || value->op == OP_GLOBAL)
        return hash_mix(hash, value->op == OP_CONST ? wide_hash(value->bits)
                                                    : hash_bytes(value->global->name));
    if (value->op == OP_ARG || !depth || !value_is_inst(value))
        return hash_mix(hash, value->op == OP_ARG ? value->id : 0);
    /* A sum, as operands are often only swapped. */
    for (unsigned i = 0; i < value->arg_count && i < 8; i++)
        hash += hash_mix(op_has(value->op, TRAIT_COMMUTES) || value->op == OP_PHI ? 0 : i,
                         shape_of(value_arg(value, i), depth - 1));
    for (unsigned i = 0; value->op == OP_BR && i < value->target_count; i++)
        hash += hash_mix(i, shape_of(value->targets[i]->first, depth - 1));
    return hash;
}

static void note_constants(Trial *trial, Steering *s, IntMap *known, const Value *inst)
{
    const Layout *layout = &inst->block->function->module->layout;
    if (inst->op == OP_GEP && layout_is_sized(layout, inst->pointee))
        VEC_PUSH(trial->arena, &s->strides,
                 wide_of(trial->arena, 64, layout_alloc_size(layout, inst->pointee)));
    for (unsigned i = 0; i < inst->arg_count; i++) {
        const Value *arg = value_arg(inst, i);
        if (arg->op != OP_CONST || !type_is_int(arg->type))
            continue;
        if (inst->op == OP_GEP || (inst->flags & FLAG_EXACT))
            VEC_PUSH(trial->arena, &s->strides, arg->bits);
        else if (!ptrmap_get(known, arg))
            VEC_PUSH(trial->arena, &trial->constants, arg->bits);
        ptrmap_put(trial->arena, known, arg, known);
    }
}

static int *balance_of(Arena *arena, IntMap *balances, const Value *inst)
{
    void **slot = intmap_slot(arena, balances, shape_of(inst, 1));
    return *slot = *slot ? *slot : ARENA_NEW(arena, int);
}

/* A block is wanted if it leads to a difference that no whole round has met. */
static void find_wanted(Steering *s, Role role)
{
    const Function *function = s->trial->functions[role];
    uint8_t *blocks = s->blocks[role];
    Arena scratch = {0};
    VEC(const Block *) open = {0};
    FOR_BLOCKS (block, function) {
        blocks[block->id] &= ~BLOCK_WANTED;
        FOR_INSTS (inst, block)
            if (s->sites[role][inst->id].differs && !s->sites[role][inst->id].seen)
                blocks[block->id] |= BLOCK_WANTED;
        if (blocks[block->id] & BLOCK_WANTED)
            VEC_PUSH(&scratch, &open, block);
    }
    while (open.len) {
        const Block *block = VEC_POP(&open);
        VEC_EACH (Block *const, pred, &block->preds) {
            if (!(blocks[(*pred)->id] & BLOCK_WANTED))
                VEC_PUSH(&scratch, &open, *pred);
            blocks[(*pred)->id] |= BLOCK_WANTED;
        }
    }
    arena_release(&scratch);
    s->cost += function->value_count / 16;
}

Steering steering_new(Trial *trial)
{
    Arena *arena = trial->arena;
    Steering s = {trial, .random = {trial->options->seed}};
    IntMap balances = {0}, known = {0};
    for (Role role = BEFORE; role <= AFTER; role++)
        FOR_BLOCKS (block, trial->functions[role])
            FOR_INSTS (inst, block) {
                *balance_of(arena, &balances, inst) += role == BEFORE ? 1 : -1;
                note_constants(trial, &s, &known, inst);
            }
    for (Role role = BEFORE; role <= AFTER; role++) {
        const Function *function = trial->functions[role];
        s.sites[role] = ARENA_ARRAY(arena, Site, function->value_count);
        s.blocks[role] = ARENA_ARRAY(arena, uint8_t, function->blocks.len);
        FOR_BLOCKS (block, function)
            FOR_INSTS (inst, block) {
                const int balance = *balance_of(arena, &balances, inst);
                s.sites[role][inst->id] =
                    (Site){inst, role,
                           .differs = inst->op != OP_DEBUG &&
                                      (role == BEFORE ? balance > 0 : balance < 0)};
            }
        find_wanted(&s, role);
    }
    return s;
}

/* ---- Origins */

static const Gene *origin_in(const Frame *frame, const Value *value)
{
    const Gene *const *origins = frame->notes;
    return origins && !value_is_constant(value) ? origins[value->id] : NULL;
}

const Gene *steering_origin(const Machine *m, const Value *value)
{
    return origin_in(m->frame, value);
}

static const Gene **origins_of(const Round *r, Frame *frame)
{
    if (!frame->notes) {
        const Function *function = frame->function;
        const Gene **origins = frame->notes =
            ARENA_ARRAY(r->arena, const Gene *, function->value_count);
        for (unsigned i = 0; i < function->args.len; i++)
            origins[function->args.items[i]->id] =
                frame->caller ? origin_in(frame->caller, value_arg(frame->site, i))
                              : r->arg_genes[i];
    }
    return frame->notes;
}

/* The first lane stands for all. */
static uint64_t word_of(Machine *m, const Value *value, bool is_signed)
{
    const Datum datum = slot_of_value(m, value)->datum;
    if (!datum.count)
        return 0;
    return is_signed ? (uint64_t)wide_to_signed(datum.lanes[0].bits)
                     : wide_word(datum.lanes[0].bits, 0);
}

static const Gene *find_origin(Steering *s, const Round *r, Machine *m, const Value *inst)
{
    if (inst->op == OP_PHI)
        return steering_origin(m, phi_value(inst, m->frame->from));
    if (r->latest)
        return r->latest;
    const Gene *origin = inst->op == OP_LOAD
                             ? intmap_get(&s->stored, word_of(m, value_arg(inst, 0), false))
                         : inst_is_call(inst) ? s->returned
                                              : NULL;
    if (origin)
        return origin;
    for (unsigned i = 0, count = 0; i < inst->arg_count; i++) {
        const Gene *candidate = steering_origin(m, value_arg(inst, i));
        if (candidate && (!count++ || random_one_in(&s->random, count)))
            origin = candidate;
    }
    return origin;
}

/* ---- Sightings */

static bool decides(const Value *inst)
{
    return inst->op == OP_ICMP || inst->op == OP_FCMP || inst->op == OP_SWITCH ||
           (inst->op == OP_BR && inst->arg_count && value_arg(inst, 0)->op != OP_ICMP) ||
           (inst->op == OP_SUB && value_arg(inst, 1)->op == OP_PTRTOINT);
}

static Lead lead_at(Steering *s, Machine *m, const Value *inst)
{
    Lead lead = {0};
    for (unsigned i = 0; i < 2 && i < inst->arg_count && inst->op != OP_PHI; i++) {
        const unsigned index =
            i && inst->op == OP_SWITCH ? 1 + random_below(&s->random, inst->arg_count - 1) : i;
        const Gene *origin = steering_origin(m, value_arg(inst, index));
        lead.genes[i] = origin ? *origin : (Gene){0};
        lead.values[i] = word_of(m, value_arg(inst, index), true);
    }
    if (inst->arg_count == 1)
        lead.values[1] = ~lead.values[0];
    return lead;
}

static unsigned order_at(Machine *m, const Value *inst)
{
    if (inst->op != OP_ICMP)
        return ORDER_NONE;
    const bool is_signed = pred_is_signed(inst->pred);
    const uint64_t flip = (uint64_t)is_signed << 63;
    const uint64_t a = word_of(m, value_arg(inst, 0), is_signed) ^ flip,
                   b = word_of(m, value_arg(inst, 1), is_signed) ^ flip;
    return a == b ? ORDER_EQUAL : a < b ? ORDER_LESS : ORDER_GREATER;
}

static void sight(Steering *s, Machine *m, Site *site)
{
    if (site->round != s->round) {
        site->round = s->round;
        site->hits = site->orders = 0;
        VEC_PUSH(s->trial->arena, &s->hit, site);
    }
    site->orders |= order_at(m, site->inst);
    if ((site->differs || decides(site->inst)) && random_one_in(&s->random, ++site->hits))
        site->sighting = lead_at(s, m, site->inst);
}

void steering_watch(void *steering, Round *r, Role role, const Value *inst)
{
    Steering *s = steering;
    Machine *m = &r->machines[role];
    const Gene **origins = origins_of(r, m->frame);
    const Gene *origin = origins[inst->id] = find_origin(s, r, m, inst);
    s->returned = inst->op == OP_RET ? origin : NULL;
    if (inst->op == OP_STORE)
        *intmap_slot(r->arena, &s->stored, word_of(m, value_arg(inst, 1), false)) =
            (void *)steering_origin(m, value_arg(inst, 0));
    if (role == BEFORE && origin && decides(inst))
        s->recent[s->recent_count++ % RECENT_LEADS] = lead_at(s, m, inst);
    if (m->frame->function != s->trial->functions[role])
        return;
    Site *site = &s->sites[role][inst->id];
    if (site->differs || inst->target_count || !inst->next || decides(inst))
        sight(s, m, site);
}

bool steering_record(Steering *s, const Round *r)
{
    bool is_new = false, met[2] = {false, false};
    const uint64_t used = r->input.step_limit - r->machines[BEFORE].steps_left;
    VEC_EACH (Site *, it, &s->hit) {
        Site *site = *it;
        const bool is_first = r->is_whole && !site->seen;
        is_new |= !site->is_reached || (r->is_whole && (site->orders & ~site->seen));
        if (!site->is_reached && site->hits)
            VEC_PUSH(s->trial->arena, &s->reached, site);
        if (!site->is_reached || is_first ||
            ((r->is_whole || !site->seen) && random_one_in(&s->random, 4))) {
            site->input = r->input;
            site->input.step_limit = r->is_whole ? used + used / 4 : 0;
            site->lead = site->sighting;
            site->bystander =
                r->genes.len ? *r->genes.items[random_below(&s->random, r->genes.len)] : (Gene){0};
        }
        site->is_reached = true;
        site->seen |= r->is_whole ? site->orders : 0;
        s->blocks[site->role][site->inst->block->id] |= r->is_whole ? BLOCK_SEEN : 0;
        met[site->role] |= is_first && site->differs;
    }
    for (Role role = BEFORE; role <= AFTER; role++)
        if (met[role])
            find_wanted(s, role);
    return is_new;
}
