/* Ties between the lanes of one value.
 *
 * An instruction reads each operand once, so lanes that it makes of one scalar vary together: a
 * select on undef gives one vector or the other, and no mixture. That scalar goes through a *tie*,
 * which gives one read for each *route* to it. Wherever two uses of a tie could meet, each has a
 * *mark* that sends it on a route of its own.
 *
 * A caller or a callee may have tied the lanes of what it hands over, so these are functions of one
 * tie too, if that can matter. */
#ifndef VERIFY_SEMANTICS_TIE_H
#define VERIFY_SEMANTICS_TIE_H

#include "verify/semantics/cell.h"

/* For an operand whose cells may each go into several lanes. */
Cells tie_cells(Encoder *e, Cells cells);
/* The same if the instruction has no other. Two such instructions then give the same cells. */
Cells tie_sole_operand(Encoder *e, Cells cells);
/* The one tie of a cell that all unknowns vary with. */
Cell *tie_generation(Encoder *e, Cell *generation);
/* Marks the operands of one instruction, where they have a tie in common. */
void tie_join(Encoder *e, Cells *operands, unsigned count, bool commutes);
/* Marks a use that may meet another later, as that of a store may. */
Cells tie_use(Encoder *e, Cells cells);
/* The same for a freeze. Two sides' marks are alike only if all their tied lanes are, so the source
 * takes the target's outcome in all of those or in none. */
Cells tie_frozen(Encoder *e, Cells cells);
/* Marks a cell that has come by way of `via`. */
Cell *tie_via(Encoder *e, Cell *cell, const void *via);
/* For a result. A single scalar has nothing to be tied to. */
Cells tie_result(Encoder *e, Cells cells);
/* The route to the cell's operands. `fresh` counts those that nothing else takes. */
uint64_t tie_route(const Cell *cell, uint64_t route, uint64_t *fresh);

/* Gives the lanes of that argument, which vary apart so far, whatever ties they need. */
void tie_argument(Encoder *e, unsigned index);
/* Whether the lanes that one load or call gives need a tie. */
bool tie_is_needed(Encoder *e, bool of_loads);

/* Whether some use of the value may see two of its lanes. */
bool value_is_used_whole(const Value *value);
/* Whether the function reads the argument once at most, for its result or a freeze. What it then
 * does it would do with an argument that is just the value which it read, and has no ties to break.
 */
bool argument_is_read_once(const Function *function, unsigned index);

#endif
