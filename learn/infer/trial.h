/* Running a draft, to see whether its result refines its pattern. Narrow inputs are all tried, and
 * wide ones are sampled. An input may be poison but is never undef, which is left to the gate.
 * All lanes of a vector are taken to be equal. */
#ifndef LEARN_INFER_TRIAL_H
#define LEARN_INFER_TRIAL_H

#include "learn/draft/draft.h"

typedef enum {
    TRIAL_IDLE, /* the rule does not apply, or its pattern is poison or UB */
    TRIAL_HOLDS,
    TRIAL_FAILS,
} Trial;

/* On the row's inputs. Gives its labels their values. */
Trial trial_point(const Draft *draft, Row *row);
/* On those inputs and many others. Leaves in the row one that fails, or else sets its dullness. */
Trial trial_instance(const Draft *draft, Row *row, Random *random);
/* Whether the instructions of the row's shape can have its types. */
bool trial_suits(const Draft *draft, const Row *row);

/* Gives the variable a value at random: often an edge, or one near another of the row. */
void row_vary(const Draft *draft, Row *row, unsigned variable, Random *random);
/* Likewise all the inputs, of which one is sometimes poison. */
void row_vary_inputs(const Draft *draft, Row *row, Random *random);
/* Whether the attributes and assumptions of the example's function allow the row's inputs. */
bool row_is_assumed(const Draft *draft, const Function *before, const Row *row);
/* The nearest that another type has to these bits. */
Bits scalar_convert(Bits bits, Scalar from, Scalar to);

#endif
