#include "verify/semantics/names.h"

#include "verify/semantics/memory/object.h"

static bool is_literal(Term term)
{
    return term_is_const(term) || (term->op == TERM_NOT ? term->args[0] : term)->op == TERM_VAR;
}

static Term new_name(Encoder *e, Cell *cell, unsigned width)
{
    const Term variable = term_var(e->ts, width, "name");
    ptrmap_put(e->arena, &e->names->owners, variable, cell);
    return variable;
}

/* A loop's counter, a few steps on. */
static bool is_stepped(const Encoder *e, const Cell *cell)
{
    enum { FEW = 64 };
    const Term bits = cell->base.bits;
    if (!cell->recipe.inst || cell->recipe.inst->op != OP_ADD || bits->op != TERM_ADD ||
        !term_is_const(bits->args[1]) || wide_clamp(bits->args[1]->value, FEW) == FEW)
        return false;
    const Cell *counter = name_owner(e, bits->args[0]);
    return counter && counter->name && !counter->name->meaning.bits && !counter->name->unfold;
}

static bool stays_open(Encoder *e, const Cell *cell)
{
    const Term bits = cell->base.bits;
    if (cell->choices.len || cell->recipe.freezes)
        return false;
    if ((cell->recipe.inst && cell->recipe.inst->op == OP_GEP) || is_stepped(e, cell))
        return true;
    unsigned unknown = 0;
    bool passes = false;
    for (unsigned i = 0; i < cell->count; i++) {
        const Term operand = cell->args[i]->base.bits;
        unknown += !term_is_const(operand);
        passes |= operand == bits || (operand->width == 1 && term_not(e->ts, operand) == bits);
    }
    return passes && unknown <= 1;
}

/* Whether every read has the object of the base. */
static bool has_one_object(const Cell *cell)
{
    bool from_operand = false;
    for (unsigned i = 0; i < cell->count; i++) {
        const Term object = cell->args[i]->base.object;
        if (object && object != cell->base.object)
            return false;
        from_operand |= object != NULL;
    }
    return from_operand && term_is_const(cell->base.object);
}

void name_cell(Encoder *e, Cell *cell)
{
    if (!e->names)
        return;
    cell->era = e->names->era;
    for (unsigned i = 0; i < cell->count; i++)
        cell->era = cell->args[i]->era > cell->era ? cell->args[i]->era : cell->era;
    if (stays_open(e, cell))
        return;
    /* What is plain in the base need not be so in other reads. */
    bool is_exact = !cell->varies;
    for (unsigned i = 0; cell->recipe.freezes && i < cell->count; i++)
        is_exact &= !cell->args[i]->varies;
    Scalar *base = &cell->base;
    cell->name = arena_copy(e->arena, &(Name){.meaning = *base}, sizeof(Name));
    if (base->object && !has_one_object(cell) && !(is_exact && is_literal(base->object)))
        base->object = new_name(e, cell, base->object->width);
    if (!(is_exact && is_literal(base->bits)))
        base->bits = new_name(e, cell, base->bits->width);
    if (!cell->recipe.freezes && !(is_exact && is_literal(base->poison)))
        base->poison = new_name(e, cell, 1);
}

void name_input(Encoder *e, Cell *cell)
{
    if (e->names)
        ptrmap_put(e->arena, &e->names->owners, cell->base.bits, cell);
}

Term name_term(Encoder *e, Term term)
{
    if (!e->names || is_literal(term))
        return term;
    if (term->op == TERM_NOT)
        return term_not(e->ts, name_term(e, term->args[0]));
    Term name = ptrmap_get(&e->names->of_terms, term);
    if (!name) {
        Cell *cell = cell_of_term(e, term);
        name_cell(e, cell);
        name = cell->base.bits;
        ptrmap_put(e->arena, &e->names->of_terms, term, (void *)name);
    }
    return name;
}

Cell *name_unknown(Encoder *e, unsigned width, Reach reach, bool is_pointer, bool varies, Name name)
{
    Cell *cell = cell_fixed(e, (Scalar){0});
    cell->base.bits = new_name(e, cell, width);
    cell->base.poison = new_name(e, cell, 1);
    cell->base.object = is_pointer ? new_name(e, cell, OBJECT_BITS) : NULL;
    cell->name = arena_copy(e->arena, &name, sizeof name);
    cell->reach = is_pointer ? reach : 0;
    cell->varies = varies;
    cell->era = e->names->era;
    cell->sides = 1U << e->side->id;
    return cell;
}

Cells names_tie(Encoder *e, Cells cells)
{
    for (unsigned i = 0; e->names->hides_ties && cells.len > 1 && i < cells.len; i++)
        cells.items[i]->tied = cells.items[i]->varies ? ~(Ties)0 : 0;
    return cells;
}

Cell *name_owner(const Encoder *e, Term variable)
{
    return variable->op == TERM_VAR ? ptrmap_get(&e->names->owners, variable) : NULL;
}

Cell *name_unfolded(Encoder *e, Cell *cell, bool steps)
{
    Name *name = cell->name;
    if (name && name->unfold && !name->unfolded[steps]) {
        Side *running = e->side;
        e->side = &e->sides[cell->sides >> TARGET ? TARGET : SOURCE];
        name->unfolded[steps] = name->unfold(e, name->detail, steps);
        e->side = running;
    }
    return name ? name->unfolded[steps] : NULL;
}

Scalar name_meaning(Encoder *e, Cell *cell, bool steps)
{
    const Cell *unfolded = name_unfolded(e, cell, steps);
    return unfolded ? unfolded->base : cell->name ? cell->name->meaning : (Scalar){0};
}
