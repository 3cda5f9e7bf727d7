/* Ties between the lanes of one value.
 *
 * An instruction reads each operand once, so lanes that it makes of one scalar vary together: a
 * select on undef gives one vector or the other, and no mixture. That scalar goes through a *tie*,
 * which gives one read for each *route* to it. Each use of a tied value is a route of its own. */
#ifndef VERIFY_SEMANTICS_TIE_H
#define VERIFY_SEMANTICS_TIE_H

#include "verify/semantics/cell.h"

/* For an operand whose cells may each go into several lanes. */
Cells tie_cells(Encoder *e, Cells cells);
/* For one of several uses of a value. */
Cells tie_use(Encoder *e, Cells cells);
/* For a result. A single scalar has nothing to be tied to. */
Cells tie_result(Encoder *e, Cells cells);
/* The route to the cell's operands. `fresh` counts those that nothing else takes. */
uint64_t tie_route(const Cell *cell, uint64_t route, uint64_t *fresh);

#endif
