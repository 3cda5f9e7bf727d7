/* Cells are hash-consed across the two sides, so what the functions have in common is one cell and
 * needs no comparing. */
#include "verify/semantics/choices.h"
#include "verify/semantics/compute.h"
#include "verify/semantics/names.h"

Cell *cell_fixed(Encoder *e, Scalar scalar)
{
    Cell *cell = ARENA_NEW(e->arena, Cell);
    cell->base = scalar;
    return cell;
}

Cell *cell_of_term(Encoder *e, Term bits)
{
    return cell_fixed(e, (Scalar){bits, term_bool(e->ts, false), NULL});
}

Cell *cell_input(Encoder *e, Scalar base, Term undef)
{
    Cell *cell = cell_fixed(e, base);
    cell->varies = true;
    cell->origins = ORIGIN_OTHER;
    cell->input = ARENA_NEW(e->arena, Input);
    cell->input->undef = undef;
    VEC_PUSH(e->arena, &cell->input->reads, base.bits);
    VEC_PUSH(e->arena, &e->choices->inputs, cell->input);
    name_input(e, cell);
    return cell;
}

Scalar scalar_ite(Terms *ts, Term condition, Scalar a, Scalar b)
{
    return (Scalar){term_ite(ts, condition, a.bits, b.bits),
                    term_ite(ts, condition, a.poison, b.poison),
                    a.object ? term_ite(ts, condition, a.object, b.object) : NULL};
}

void cell_identify(const Cell *cell, const void **words)
{
    const bool varies = cell->varies;
    words[0] = varies ? (const void *)cell : cell->base.bits;
    words[1] = varies ? NULL : cell->base.poison;
    words[2] = varies ? NULL : cell->base.object;
}

bool cell_same(const Cell *a, const Cell *b)
{
    return a == b || (!cell_varies(a) && !cell_varies(b) && a->base.bits == b->base.bits &&
                      a->base.poison == b->base.poison && a->base.object == b->base.object);
}

typedef struct {
    Scalar (*evaluate)(Encoder *, const Recipe *, const Scalar *, unsigned);
    const void *types[4], *detail;
    uint32_t part, operation, flags, mode;
    const void *operands[];
} Key;

static Str key_of(Encoder *e, const Recipe *recipe, Cell *const *args, unsigned count)
{
    const size_t size = sizeof(Key) + 3 * sizeof(void *) * count;
    Key *key = arena_alloc(e->arena, size);
    const Value *inst = recipe->inst;
    key->evaluate = recipe->evaluate;
    key->types[0] = recipe->type;
    key->detail = recipe->detail;
    key->part = recipe->part;
    key->mode = e->side->function->attrs.set &
                (ATTR_NULL_IS_VALID | ATTR_STRICTFP | ATTR_FLUSHES_DENORMALS);
    if (inst) {
        key->types[1] = type_scalar(inst->type);
        key->types[2] = inst->arg_count ? type_scalar(value_arg(inst, 0)->type) : NULL;
        key->types[3] = inst->pointee;
        key->operation = encoder_permissions(e, inst) << 24 | (uint32_t)inst->op << 8 | inst->pred;
        key->flags = inst->flags;
    }
    for (unsigned i = 0; i < count; i++)
        cell_identify(args[i], key->operands + 3 * (size_t)i);
    return (Str){(const char *)key, size};
}

/* A bitcast gives the same cell, so of two formats with one width only one may count. */
static bool is_usual_float(const Type *type)
{
    return type_is_float(type) && type_scalar(type)->format != IEEE_BFLOAT;
}

static bool chooses_nans(const Recipe *recipe)
{
    return recipe->inst && op_has(recipe->inst->op, TRAIT_CHOOSES) && recipe->type &&
           is_usual_float(recipe->type);
}

/* Whether it is its operand, but for poison and the sign. */
static bool passes_on(const Recipe *recipe)
{
    return recipe->link || recipe->filters ||
           (recipe->inst && (recipe->inst->op == OP_FNEG || recipe->inst->op == OP_FABS));
}

static bool is_number(Encoder *e, const Cell *cell, const Type *type)
{
    return !cell->varies && term_is_const(cell->base.bits) &&
           term_is_false(float_in_class(e, type->format, CLASS_NAN, cell->base.bits));
}

/* See Cell. It must have no way to pass on now one NaN and now another. */
static const Type *computed_as(Encoder *e, const Cell *cell)
{
    Cell *const *args = cell->args;
    if (passes_on(&cell->recipe))
        return args[0]->computed_as;
    if (cell->recipe.selects) {
        const Type *a = args[1]->computed_as, *b = args[2]->computed_as;
        if (a && b)
            return args[0]->varies ? NULL : a;
        return a && is_number(e, args[2], a) ? a : b && is_number(e, args[1], b) ? b : NULL;
    }
    bool is_computed = chooses_nans(&cell->recipe);
    for (unsigned i = 0; i < cell->count; i++)
        is_computed &= args[i]->computed_as || !(args[i]->origins & (args[i]->origins - 1));
    return is_computed ? type_scalar(cell->recipe.type) : NULL;
}

static const Type *operand_type(const Recipe *recipe, unsigned index)
{
    const Value *inst = recipe->inst;
    return inst && index < inst->arg_count ? value_arg(inst, index)->type : NULL;
}

/* An operation may choose anew for each read of the inputs behind its operands, but for those that
 * come to a constant all the same. */
static void note_choices(Encoder *e, Cell *cell)
{
    const Recipe *recipe = &cell->recipe;
    const bool is_arithmetic = chooses_nans(recipe), moves = recipe->selects || passes_on(recipe);
    unsigned nans = 0;
    cell->computed_as = computed_as(e, cell);
    for (unsigned i = 0; i < cell->count; i++) {
        const Cell *arg = cell->args[i];
        const Type *type = operand_type(recipe, i);
        const bool computes = is_arithmetic && type && is_usual_float(type);
        nans += computes && !is_number(e, arg, type_scalar(type));
        cell->origins |= recipe->freezes ? 0 : arg->origins;
        cell->shown |= recipe->freezes || term_is_const(arg->base.bits) ? 0 : arg->shown;
        cell->fixed_for |= computes ? arg->payload_fixed_for : arg->fixed_for;
        cell->payload_fixed_for |= computes || moves ? arg->payload_fixed_for : arg->fixed_for;
        cell->number_fixed_for |= computes || moves ? arg->number_fixed_for : arg->fixed_for;
    }
    const bool chooses = (recipe->freezes || cell->choices.len) && e->side->id == SOURCE;
    const Flags flags = is_arithmetic ? recipe->inst->flags : 0;
    const bool only_nans = is_arithmetic && cell->choices.len == 1 && !(flags & FLAG_NSZ);
    const Origins own = chooses ? ~cell->shown | ORIGIN_OTHER : 0;
    cell->fixed_for |= own;
    /* To keep the whole of the one NaN is best for any arithmetic that reads it. */
    cell->payload_fixed_for |= only_nans && (nans <= 1 || flags & FLAG_NNAN) ? 0 : own;
    cell->number_fixed_for |= only_nans ? 0 : own;
    e->choices->own_freeze |= chooses && recipe->freezes;
}

static Cell *cell_new(Encoder *e, const Recipe *recipe, Cell *const *args, unsigned count,
                      const Cell *twin)
{
    Cell *cell = ARENA_NEW(e->arena, Cell);
    Scalar *reads = arena_take(e->arena, count * sizeof *reads);
    cell->recipe = *recipe;
    cell->args = arena_copy(e->arena, args, count * sizeof *args);
    cell->count = count;
    for (unsigned i = 0; i < count; i++) {
        reads[i] = recipe->freezes && !e->names ? read_for_freeze(e, args[i]) : args[i]->base;
        cell->varies |= args[i]->varies && !recipe->freezes;
        cell->tied |= recipe->freezes || recipe->link == LINK_END ? 0 : args[i]->tied;
        cell->reach |= args[i]->reach;
    }
    if (recipe->link == LINK_TIE)
        cell->tied |= (Ties)1 << e->choices->tie_count++ % 64;
    cell->base = cell_evaluate(e, cell, reads, twin);
    if (!cell->base.object)
        cell->reach = 0;
    note_choices(e, cell);
    name_cell(e, cell);
    return cell;
}

Cell *cell_make(Encoder *e, Recipe recipe, Cell *const *args, unsigned count)
{
    const Str key = key_of(e, &recipe, args, count);
    const uint8_t side = 1U << e->side->id;
    Cell *first = map_get(&e->cells, key), *last = NULL, *match = NULL;
    if (first && !first->choices.len && !recipe.freezes) {
        first->sides |= side;
        return first;
    }
    /* The source's nth run of an operation that chooses goes with the target's nth, or its last. */
    for (Cell *cell = first; cell && encoder_step(e); cell = cell->twin) {
        if (e->side->id == SOURCE && cell->sides >> TARGET && names_allow(e, cell) &&
            (!match || match->sides & side))
            match = cell;
        last = cell;
    }
    if (match && e->pass == PASS_GUESS) {
        e->choices->guessed = true;
        match->sides |= side;
        return match;
    }
    Cell *cell = cell_new(e, &recipe, args, count, match);
    cell->sides = side;
    if (match)
        match->sides |= side;
    if (last)
        last->twin = cell;
    else
        *map_slot(e->arena, &e->cells, key) = cell;
    return cell;
}

Cell *cell_derived(Encoder *e, Recipe recipe, Cells args, Scalar base)
{
    Cell *cell = cell_fixed(e, base);
    cell->recipe = recipe;
    cell->args = args.items;
    cell->count = args.len;
    cell->varies = args.len;
    cell->origins = args.len ? ORIGIN_OTHER : 0;
    for (unsigned i = 0; i < args.len; i++)
        cell->tied |= args.items[i]->tied;
    return cell;
}

static Scalar evaluate_merge(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    (void)recipe, (void)count;
    return scalar_ite(e->ts, args[0].bits, args[1], args[2]);
}

Cell *cell_merge(Encoder *e, Term condition, Cell *a, Cell *b)
{
    if (term_is_true(condition) || cell_same(a, b))
        return a;
    if (term_is_false(condition))
        return b;
    return cell_make(e, (Recipe){evaluate_merge, .selects = true},
                     (Cell *[]){cell_of_term(e, condition), a, b}, 3);
}

Term cell_merges_on(const Cell *cell)
{
    return cell->recipe.evaluate == evaluate_merge ? cell->args[0]->base.bits : NULL;
}

bool cell_keeps_undef(const Cell *cell, unsigned index)
{
    const Op op = cell->recipe.inst ? cell->recipe.inst->op : OP_ARG;
    if (op == OP_GEP || cell->recipe.filters)
        return index == 0;
    return cell->recipe.evaluate == integer_evaluate &&
           (op == OP_ADD || op == OP_SUB || op == OP_XOR || op == OP_ZEXT || op == OP_SEXT);
}

/* What the source is sure to demand holds in every run that matters, on both sides. */
static void settle(Encoder *e, Cell *cell)
{
    cell->settled = true;
    if (cell->input && cell->input->undef)
        encoder_ub(e, cell->input->undef);
    for (unsigned i = 1; cell->input && i < cell->input->reads.len; i++)
        encoder_ub(e, term_ne(e->ts, cell->input->reads.items[i], cell->base.bits));
    for (unsigned i = 0; i < cell->count; i++)
        if (cell->args[i]->input && cell_keeps_undef(cell, i))
            settle(e, cell->args[i]);
}

Scalar cell_require(Encoder *e, Cell *cell)
{
    Side *side = e->side;
    const Input *input = cell->input;
    const Scalar value = cell->base;
    encoder_ub(e, cell->base.poison);
    e->choices->path_fixed_for |= cell->fixed_for;
    if (!cell_varies(cell))
        return value;
    if (input && input->undef)
        encoder_ub(e, input->undef);
    else
        VEC_PUSH(e->arena, &side->checks, (Check){side->now.guard, cell, true, NULL});
    if (side->id == SOURCE && term_is_true(side->now.guard))
        settle(e, cell);
    return value;
}

void cell_forbid(Encoder *e, Cell *cell)
{
    encoder_ub(e, cell->base.bits);
    if (cell_varies(cell))
        VEC_PUSH(e->arena, &e->side->checks, (Check){e->side->now.guard, cell, false, NULL});
}
