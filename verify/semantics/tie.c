#include "verify/semantics/tie.h"

#include "verify/semantics/census.h"
#include "verify/semantics/choices.h"

static Scalar evaluate_same(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    (void)e, (void)recipe, (void)count;
    return args[0];
}

/* Each side numbers them alike, so the same code on both gives the same cells. */
static Recipe numbered(Encoder *e, Link link, const Cell *first)
{
    const uint64_t key = (uintptr_t)first + 2 * (link == LINK_TIE) + e->side->id;
    void **slot = intmap_slot(e->arena, &e->choices->links, key);
    unsigned *count = *slot = *slot ? *slot : ARENA_NEW(e->arena, unsigned);
    return (Recipe){evaluate_same, .detail = first, .part = 4 * (*count)++ + link, .link = link,
                    .filters = true};
}

static Cells linked(Encoder *e, Cells cells, Link link)
{
    Cells result = cells;
    Recipe recipe = {0};
    for (unsigned i = 0; i < cells.len && !encoder_failed(e); i++) {
        Cell *cell = cells.items[i];
        if (link == LINK_TIE ? !cell->varies : !cell->tied)
            continue;
        if (!recipe.evaluate)
            result.items = arena_copy(e->arena, cells.items, cells.len * sizeof(Cell *));
        if (!recipe.evaluate || link == LINK_TIE)
            recipe = numbered(e, link, cell);
        result.items[i] = cell_make(e, recipe, &cell, 1);
    }
    return result;
}

/* Whether it may see two lanes of one read. Each extractelement is a read of its own. */
static bool joins_lanes(const Value *inst, const void *unused)
{
    (void)unused;
    const bool keeps_apart = inst->op == OP_SHUFFLEVECTOR || inst->op == OP_INSERTELEMENT ||
                             inst->op == OP_EXTRACTELEMENT ||
                             (op_has(inst->op, TRAIT_LANEWISE) && inst->op != OP_FREEZE &&
                              inst->op != OP_BITCAST && inst->type->kind == TYPE_VECTOR);
    bool has_lanes = false;
    for (unsigned i = 0; i < inst->arg_count; i++)
        has_lanes |= value_arg(inst, i)->type->kind == TYPE_VECTOR ||
                     type_is_aggregate(value_arg(inst, i)->type);
    return has_lanes && !keeps_apart;
}

static bool rearranges(const Value *inst, const void *unused)
{
    (void)unused;
    return inst->op == OP_SHUFFLEVECTOR || inst->op == OP_BITCAST || inst->op == OP_SELECT;
}

Cells tie_cells(Encoder *e, Cells cells)
{
    if (!census_finds(e, joins_lanes, NULL))
        return cells;
    /* Without its ties the target only gains behaviours, and shares more cells with the source. */
    if (e->side->id == TARGET && e->pass == PASS_GUESS && !e->names &&
        !census_take(e, rearranges, NULL).of[SOURCE] &&
        census_take(e, rearranges, NULL).of[TARGET]) {
        e->choices->guessed = true;
        return cells;
    }
    return linked(e, cells, LINK_TIE);
}

Cells tie_use(Encoder *e, Cells cells)
{
    return linked(e, cells, LINK_USE);
}

Cells tie_result(Encoder *e, Cells cells)
{
    if (cells.len != 1 || encoder_failed(e) || !cells.items[0]->tied)
        return cells;
    const Cells result = cells_new(e, 1);
    const Recipe recipe = {evaluate_same, .part = LINK_END, .link = LINK_END, .filters = true};
    result.items[0] = cell_make(e, recipe, cells.items, 1);
    return result;
}

uint64_t tie_route(const Cell *cell, uint64_t route, uint64_t *fresh)
{
    const Recipe *recipe = &cell->recipe;
    if (recipe->link == LINK_END)
        return ++*fresh;
    if (recipe->link != LINK_USE)
        return route;
    return hash_mix(hash_mix(route, (uintptr_t)recipe->detail), recipe->part);
}
