#include "verify/semantics/tie.h"

#include "verify/semantics/census.h"
#include "verify/semantics/choices.h"

static Scalar evaluate_same(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    (void)e, (void)recipe, (void)count;
    return args[0];
}

static Recipe link_recipe(Link link, const void *detail, unsigned number)
{
    return (Recipe){evaluate_same, .detail = detail, .part = 4 * number + link, .link = link,
                    .filters = true};
}

/* Each side numbers them alike, so the same code on both gives the same cells. */
static Recipe numbered(Encoder *e, Link link, const void *first)
{
    const uint64_t key = (uintptr_t)first + 2 * (link == LINK_TIE) + e->side->id;
    void **slot = intmap_slot(e->arena, &e->choices->links, key);
    unsigned *count = *slot = *slot ? *slot : ARENA_NEW(e->arena, unsigned);
    return link_recipe(link, first, (*count)++);
}

/* NULL if there is none. */
static const Cell *first_tied(Cells cells)
{
    for (unsigned i = 0; i < cells.len; i++)
        if (cells.items[i] && cells.items[i]->tied)
            return cells.items[i];
    return NULL;
}

static Cells marked(Encoder *e, Cells cells, Recipe mark)
{
    const Cells result = cells_new(e, cells.len);
    for (unsigned i = 0; i < cells.len; i++)
        result.items[i] =
            cells.items[i]->tied ? cell_make(e, mark, &cells.items[i], 1) : cells.items[i];
    return result;
}

static bool has_lanes(const Type *type)
{
    return type->kind == TYPE_VECTOR || type_is_aggregate(type);
}

/* Whether it may see two lanes of one read. Each extractelement is a read of its own. */
static bool joins_lanes(const Value *inst, const void *unused)
{
    (void)unused;
    const bool keeps_apart = inst->op == OP_SHUFFLEVECTOR || inst->op == OP_INSERTELEMENT ||
                             inst->op == OP_EXTRACTELEMENT ||
                             (op_has(inst->op, TRAIT_LANEWISE) && inst->op != OP_FREEZE &&
                              inst->op != OP_BITCAST && inst->type->kind == TYPE_VECTOR);
    bool takes_lanes = false;
    for (unsigned i = 0; i < inst->arg_count; i++)
        takes_lanes |= has_lanes(value_arg(inst, i)->type);
    return takes_lanes && !keeps_apart;
}

static bool rearranges(const Value *inst, const void *unused)
{
    (void)unused;
    return inst->op == OP_SHUFFLEVECTOR || inst->op == OP_BITCAST || inst->op == OP_SELECT;
}

static Cells tied(Encoder *e, Cells cells, bool is_sole)
{
    if (encoder_failed(e) || !census_finds(e, joins_lanes, NULL))
        return cells;
    /* Without its ties the target only gains behaviours, and shares more cells with the source. */
    if (e->side->id == TARGET && e->pass == PASS_GUESS && !e->names &&
        !census_take(e, rearranges, NULL).of[SOURCE] &&
        census_take(e, rearranges, NULL).of[TARGET]) {
        e->choices->guessed = true;
        return cells;
    }
    const Cells result = cells_new(e, cells.len);
    const bool has_ties = first_tied(cells);
    for (unsigned i = 0; i < cells.len; i++) {
        Cell *cell = cells.items[i];
        /* Where two that are alike meet they get marks, unless both are in this one operand. */
        const Recipe recipe = is_sole && (cell->tied || !has_ties) ? link_recipe(LINK_TIE, NULL, i)
                                                                   : numbered(e, LINK_TIE, cell);
        result.items[i] = cell->varies ? cell_make(e, recipe, &cell, 1) : cell;
    }
    return result;
}

Cells tie_cells(Encoder *e, Cells cells)
{
    return tied(e, cells, false);
}

Cells tie_sole_operand(Encoder *e, Cells cells)
{
    return tied(e, cells, true);
}

Cell *tie_generation(Encoder *e, Cell *generation)
{
    return generation->varies ? cell_make(e, link_recipe(LINK_TIE, NULL, 0), &generation, 1)
                              : generation;
}

static Ties ties_of(Cells cells)
{
    Ties all = 0;
    for (unsigned i = 0; i < cells.len; i++)
        all |= cells.items[i]->tied;
    return all;
}

void tie_join(Encoder *e, Cells *operands, unsigned count, bool commutes)
{
    Ties seen = 0, common = 0;
    for (unsigned i = 0; i < count && !encoder_failed(e); i++) {
        common |= seen & ties_of(operands[i]);
        seen |= ties_of(operands[i]);
    }
    if (!common || encoder_failed(e))
        return;
    const bool swaps =
        commutes && operands[0].items[0]->base.bits->id > operands[1].items[0]->base.bits->id;
    for (unsigned i = 0; i < count; i++)
        if (ties_of(operands[i]) & common)
            operands[i] =
                marked(e, operands[i], link_recipe(LINK_USE, NULL, i < 2 ? i ^ swaps : i));
}

Cells tie_use(Encoder *e, Cells cells)
{
    const Cell *first = encoder_failed(e) ? NULL : first_tied(cells);
    return first ? marked(e, cells, numbered(e, LINK_USE, first)) : cells;
}

Cells tie_frozen(Encoder *e, Cells cells)
{
    uint64_t hash = 0;
    if (encoder_failed(e) || !first_tied(cells))
        return cells;
    for (unsigned i = 0; i < cells.len; i++)
        hash = hash_mix(hash, cells.items[i]->tied ? (uintptr_t)cells.items[i] : 0);
    void **slot = intmap_slot(e->arena, &e->choices->links, hash);
    const void *all = *slot = *slot ? *slot : ARENA_NEW(e->arena, uint64_t);
    return marked(e, cells, numbered(e, LINK_USE, all));
}

Cell *tie_via(Encoder *e, Cell *cell, const void *via)
{
    return cell->tied ? cell_make(e, link_recipe(LINK_USE, via, 0), &cell, 1) : cell;
}

Cells tie_result(Encoder *e, Cells cells)
{
    return cells.len == 1 && !encoder_failed(e) && cells.items[0]->tied
               ? marked(e, cells, link_recipe(LINK_END, NULL, 0))
               : cells;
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

/* ---- What the function is handed */

bool value_is_used_whole(const Value *value)
{
    if (has_lanes(value->type))
        FOR_USES (use, value) {
            const Op op = use->user->op;
            if (op != OP_DEBUG && op != OP_EXTRACTELEMENT &&
                (op != OP_EXTRACTVALUE || has_lanes(use->user->type)))
                return true;
        }
    return false;
}

bool argument_is_read_once(const Function *function, unsigned index)
{
    const Value *value = function->args.items[index];
    if (attrs_has(value->attrs, ATTR_NOUNDEF | ATTR_RETURNED))
        return false;
    for (unsigned steps = 0; value->use_count; steps++) {
        value = value_only_user(value);
        if (!value || value->attrs || value->call || steps > function->value_count)
            return false;
        if (value->op == OP_FREEZE && value->block == function->blocks.items[0])
            return true;
        if (value->op == OP_RET)
            return !attrs_has(&function->result_attrs, ATTR_NOUNDEF);
        if (value->op == OP_PHI || value->op == OP_ASSUME ||
            op_has(value->op, TRAIT_READS | TRAIT_WRITES | TRAIT_STAYS | TRAIT_TERMINATOR))
            return false;
    }
    return true;
}

static bool is_freeze(const Value *inst, const void *unused)
{
    (void)unused;
    return inst->op == OP_FREEZE;
}

/* The operands are all the lanes side by side, each with a bit above it for poison, and a cell that
 * has the lane's object, and is poison if the lane can be. */
static Scalar evaluate_lane(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    (void)count;
    const unsigned width = args[1].bits->width;
    return (Scalar){
        term_extract(e->ts, args[0].bits, recipe->part, width),
        term_and(e->ts, args[1].poison, term_extract(e->ts, args[0].bits, recipe->part + width, 1)),
        args[1].object};
}

void tie_argument(Encoder *e, unsigned index)
{
    const Cells lanes = e->inputs[index];
    const Value *arg = e->pair->before->args.items[index];
    if (e->pair->undef != UNDEF_PARTIAL || lanes.len < 2 || !lanes.items[0]->varies ||
        !(value_is_used_whole(arg) || attrs_has(arg->attrs, ATTR_RETURNED)) ||
        (argument_is_read_once(e->pair->after, index) &&
         !census_take(e, is_freeze, NULL).of[SOURCE]))
        return;
    uint64_t width = lanes.len;
    for (unsigned i = 0; i < lanes.len; i++)
        width += lanes.items[i]->base.bits->width;
    if (e->pass == PASS_EXACT || width > IR_MAX_WIDTH) {
        approximate(e, WORLD_LOSES, NULL, "how the lanes of an argument vary together");
        return;
    }
    e->choices->guessed = e->choices->ties_arguments = true;
    const Scalar all = {term_var(e->ts, (unsigned)width, "lanes"), term_bool(e->ts, false), NULL};
    Cell *tie = tie_generation(e, cell_input(e, all, NULL));
    for (unsigned i = 0, low = 0; i < lanes.len; i++) {
        const Scalar old = lanes.items[i]->base;
        Cell *rest =
            cell_fixed(e, (Scalar){term_uint(e->ts, old.bits->width, 0),
                                   term_bool(e->ts, !term_is_false(old.poison)), old.object});
        rest->reach = lanes.items[i]->reach;
        lanes.items[i] =
            cell_make(e, (Recipe){evaluate_lane, .part = low}, (Cell *[]){tie, rest}, 2);
        lanes.items[i]->sides = tie->sides = 1U << SOURCE | 1U << TARGET;
        low += old.bits->width + 1;
    }
}

/* The unwinder, which fills a landing pad, ties nothing. */
static bool gives_lanes(const Value *inst, const void *of_loads)
{
    const bool calls = inst_is_call(inst);
    const bool is_masked =
        calls && inst_callee(inst) && str_starts(inst_callee(inst)->name, STR("llvm.masked."));
    return (calls || op_has(inst->op, TRAIT_READS)) && !attrs_has(inst->attrs, ATTR_LANDS) &&
           (of_loads ? !calls || is_masked : inst->op != OP_LOAD || inst->flags & FLAG_VOLATILE) &&
           value_is_used_whole(inst);
}

/* Without ties the target only gains behaviours, and shares more cells with the source. */
bool tie_is_needed(Encoder *e, bool of_loads)
{
    if (e->pair->undef != UNDEF_PARTIAL || e->pass == PASS_NO_UNDEF)
        return false;
    const Census census = census_take(e, gives_lanes, of_loads ? e : NULL);
    e->choices->guessed |= e->pass == PASS_GUESS && census.of[TARGET];
    return census.of[SOURCE] || (e->pass != PASS_GUESS && census.of[TARGET]);
}
