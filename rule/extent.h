/* The types at which the gate proves a form. The gate enumerates them and the matcher asks about
 * them through the one predicate here, so that no rewrite is trusted beyond its proof. */
#ifndef RULE_EXTENT_H
#define RULE_EXTENT_H

#include "rule/binding.h"

/* Whether the gate chooses the variable's type, which is otherwise fixed or follows from others. */
bool extent_chooses(const Form *form, const TypeVar *var);

/* Whether the form has so many free widths that only some of their combinations are visited. */
bool extent_takes_samples(const Form *form);

/* Whether its declared widths leave out one that is asked for. */
bool extent_is_cut(const Form *form, bool all_widths);

/* Whether the gate's instances stand for the shapes of this complete binding. They do for vectors
 * whose lanes stay apart, and for a scalar that serves all lanes, unless it makes a choice. */
bool extent_has_shapes(const Binding *binding);

/* Whether the per-change gate proves the form under this complete binding, whatever its symbols,
 * predicates and flags. Only a plain form, at scalar integers, can be trusted so. */
bool extent_is_trusted(const Binding *binding);

/* Calls `visit` with each complete binding of types in turn, narrow ones first, until it returns
 * false. The binding's slots are the visitor's to fill. Not all of these types suit the casts.
 * Returns false, and visits none, if the form has too many free types. */
typedef bool ExtentVisitor(void *state, Binding *binding);
bool extent_visit(Binding *binding, bool all_widths, ExtentVisitor *visit, void *state);

#endif
