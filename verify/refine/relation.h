/* The relations of a cut, as claims about the source's present values and the target's phis. */
#ifndef VERIFY_REFINE_RELATION_H
#define VERIFY_REFINE_RELATION_H

#include "verify/refine/induction.h"

typedef enum { ON_ENTRY, ON_ANY_TRIP, ON_STEP } Moment;

/* Assumes them on any trip, and otherwise checks them where `guard` holds and marks those that
 * fail. Either way a value that is bound gets its new cells. Returns whether none failed. */
bool relations_apply(Parts *parts, Cut *cut, Moment moment, Term guard);
/* No cells, if the expression may not be used at this cut. */
Cells relation_on_entry(Parts *parts, const Cut *cut, const Expr *expr);
/* The source's memory with poison in the places that it owns, so that anything refines them. */
const Memory *relations_except(Parts *parts, const Cut *cut, Moment moment);

#endif
