#include "verify/refine/binding.h"

#include "verify/semantics/names.h"

enum { MAX_STEPS = 256 };

/* Whether a read of the cell may come to the tie without passing a mark. */
static bool leads_to(const Cell *cell, const Cell *tie, unsigned *steps)
{
    bool leads = cell == tie || ++*steps > MAX_STEPS;
    for (unsigned i = 0; !leads && cell->tied && cell->recipe.link != LINK_USE && i < cell->count;
         i++)
        leads = leads_to(cell->args[i], tie, steps);
    return leads;
}

/* A cell that follows has fixed all the ties below it, by whatever further route. */
static bool are_at_odds(const Binding *a, const Binding *b)
{
    if (a->route != b->route || !(a->cell->tied & b->cell->tied))
        return false;
    if (a->follows == b->follows)
        return a->follows ? a->followed != b->followed
                          : a->cell == b->cell && a->cell->recipe.link == LINK_TIE;
    const Cell *opened = a->follows ? b->cell : a->cell, *whole = a->follows ? a->cell : b->cell;
    return opened->recipe.link != LINK_TIE || !opened->args[0]->tied ||
           leads_to(whole, opened, &(unsigned){0});
}

bool bindings_add(Arena *arena, Bindings *all, Binding binding)
{
    const Cell *cell = binding.cell;
    if (!binding.follows && !cell->recipe.link && !(cell->name && cell->name->unfold))
        return true;
    VEC_EACH (Binding, other, all)
        if (are_at_odds(other, &binding))
            return false;
    VEC_PUSH(arena, all, binding);
    return true;
}

bool bindings_follow(const Bindings *all, const Cell *cell, uint64_t followed)
{
    VEC_EACH (const Binding, other, all)
        if (other->follows && other->followed == followed && other->cell->tied & cell->tied)
            return true;
    return false;
}
