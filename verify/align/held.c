/* Guesses what memory holds on every trip of a loop, where the target has moved a load or a store
 * out of it or into another trip. */
#include "verify/align/guesser.h"
#include "verify/refine/relation.h"
#include "verify/semantics/memory/access.h"
#include "verify/semantics/memory/load.h"

enum { MAX_RESTATED = 4 };

/* A load of the source, with its address in terms of what the cut knows. */
typedef struct {
    const Value *load;
    const Expr *address;
    Term first;     /* that address on entry */
    Cell *on_entry; /* what it would give then */
    bool is_inside, is_stored;
} Spot;

typedef VEC(Spot) Spots;

/* How many scalars a trip loads or stores. */
static unsigned count_of(const Guesser *g, SideId side, Op op)
{
    const Loop *loop = side == SOURCE ? g->loop : g->cut->visit->loop;
    unsigned count = 0;
    for (uint32_t at = loop->first; at < loop->end; at++)
        FOR_INSTS (inst, g->a->loops[side].order[at])
            if (inst->op == op)
                count += type_lanes(op == OP_LOAD ? inst->type : value_arg(inst, 0)->type);
    return count;
}

static bool source_has_more(const Guesser *g, Op op)
{
    return count_of(g, SOURCE, op) * g->cut->trips > count_of(g, TARGET, op);
}

static bool is_invariant(const Guesser *g, const Expr *expr)
{
    bool all = expr->args || !induction_forgets(&g->a->loops[SOURCE], g->block, expr->value);
    for (unsigned i = 0; expr->args && i < expr->value->arg_count; i++)
        all &= is_invariant(g, expr->args[i]);
    return all;
}

static const Cell *pointer_on_entry(Guesser *g, const Expr *address)
{
    const Cut cut = {g->cut->visit, .block = g->block};
    const Cells cells = address ? relation_on_entry(g->a->parts, &cut, address) : (Cells){0};
    return cells.len && !encoder_failed(g->a->e) ? cells.items[0] : NULL;
}

/* The loads in the loop and soon after it, one for each address and type. */
static Spots spots_of(Guesser *g)
{
    enum { BLOCKS_AFTER = 6, MOST = 64 };
    Encoder *e = g->a->e;
    const Loops *loops = &g->a->loops[SOURCE];
    Spots spots = {0};
    IntMap stored = {0}, met = {0};
    for (uint32_t at = g->loop->first; at < g->loop->end; at++)
        FOR_INSTS (store, loops->order[at]) {
            const Expr *address = store->op == OP_STORE
                                      ? guesser_restate(g, value_arg(store, 1), MAX_RESTATED)
                                      : NULL;
            if (address)
                *intmap_slot(e->arena, &stored, expr_hash(address)) = g;
        }
    for (uint32_t at = g->loop->first; at < g->loop->end + BLOCKS_AFTER && at < loops->count; at++)
        FOR_INSTS (load, loops->order[at]) {
            if (load->op != OP_LOAD || type_is_aggregate(load->type) ||
                load->type->kind == TYPE_VECTOR || spots.len >= MOST)
                continue;
            const Expr *address = guesser_restate(g, value_arg(load, 0), MAX_RESTATED);
            const Cell *pointer = pointer_on_entry(g, address);
            if (!pointer)
                continue;
            const MetaNode *tag = attrs_node(load->attrs, ROW_TBAA);
            void **seen = intmap_slot(
                e->arena, &met,
                hash_mix(hash_mix(expr_hash(address), (uintptr_t)load->type), (uintptr_t)tag));
            if (*seen)
                continue;
            *seen = g;
            Place place = access_place(e, value_arg(load, 0)->type, pointer);
            place.align = inst_align(load), place.type = tag;
            VEC_PUSH(e->arena, &spots,
                     (Spot){load, address, pointer->base.bits,
                            memory_load(e, e->side->now.memory, place, load->type),
                            at < g->loop->end, intmap_get(&stored, expr_hash(address)) != NULL});
        }
    return spots;
}

static bool starts_as(Guesser *g, const Spot *spot, unsigned phi)
{
    const Cell *entered = g->cut->visit->entered[phi].items[0];
    const Sample x = sample_of(g->a, spot->on_entry->base.bits);
    const Sample y = sample_of(g->a, entered->base.bits);
    return samples_agree(&x, &y) == SAMPLE_COUNT;
}

/* A phi of the target may hold what the source loads. If it does not plainly start so, and stands
 * for nothing else, a few loads are tried blindly. */
static void bind_to_memory(Guesser *g, Spots spots, unsigned index, bool loads_more)
{
    enum { MOST = 8 };
    const Value *phi = g->phis.items[index];
    const bool stores_more = source_has_more(g, OP_STORE);
    unsigned count = 0;
    for (unsigned blindly = 0; blindly <= (loads_more && !g->is_used[index]) && !count; blindly++)
        VEC_EACH (const Spot, spot, &spots) {
            if (!type_same_shape(spot->load->type, phi->type) || count >= MOST ||
                (g->is_used[index] && !(loads_more && spot->is_inside)) ||
                (!blindly && !starts_as(g, spot, index)))
                continue;
            const bool is_owned = stores_more && spot->is_stored && is_invariant(g, spot->address);
            count += guess_relation(g, (Relation){is_owned ? RELATION_OWNS : RELATION_LOADS,
                                                  expr_value(&g->build, phi), spot->load,
                                                  .address = spot->address});
        }
}

void held_guess(Guesser *g)
{
    const bool loads_more = source_has_more(g, OP_LOAD);
    bool is_worthwhile = loads_more;
    for (unsigned i = 0; i < g->phis.len; i++)
        is_worthwhile |= !g->is_used[i];
    const Spots spots = is_worthwhile ? spots_of(g) : (Spots){0};
    for (unsigned i = 0; spots.len && i < g->phis.len; i++)
        bind_to_memory(g, spots, i, loads_more);
    /* The target may make a load before the loop, though the loop writes to its object. */
    VEC_EACH (const Spot, spot, &spots)
        if (loads_more && spot->is_inside && !spot->is_stored && is_invariant(g, spot->address) &&
            (g->a->is_thorough || !match_loads_in(g->a, g->cut->visit->loop, spot->first)))
            guess_relation(g, (Relation){RELATION_KEEPS, expr_value(&g->build, spot->load),
                                         spot->load, .address = spot->address});
}
