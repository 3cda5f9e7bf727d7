/* What the source does with its ties, while lemmas show that the lanes of one value are refined.
 * By each route it either follows a read of the target's, or opens the cell to choose below it.
 * The lemmas must agree, since one read of the value gives all the lanes. See semantics/tie.h. */
#ifndef VERIFY_REFINE_BINDING_H
#define VERIFY_REFINE_BINDING_H

#include "verify/semantics/cell.h"

typedef struct {
    const Cell *cell;
    uint64_t route;
    bool follows;
    uint64_t followed; /* the target's route */
} Binding;

typedef VEC(Binding) Bindings;

/* False, and no change, if it is at odds with one that is there. */
bool bindings_add(Arena *arena, Bindings *all, Binding binding);
/* Whether some tie of the cell already follows that route of the target's. */
bool bindings_follow(const Bindings *all, const Cell *cell, uint64_t followed);

#endif
