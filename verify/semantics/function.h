/* The start and the end of the two functions: their arguments and their results. */
#ifndef VERIFY_SEMANTICS_FUNCTION_H
#define VERIFY_SEMANTICS_FUNCTION_H

#include "verify/semantics/encoder.h"

/* Makes the rest of the encoder's state, and the inputs. */
void encoding_begin(Encoder *e);
/* Makes the side the running one, and gives its arguments their values. */
void function_enter(Encoder *e, SideId id);
/* What the running side gives its caller if it returns now, by this instruction. */
Cells function_return(Encoder *e, const Value *inst);
/* Once both sides have run. */
void encoding_end(Encoder *e);

/* Gives the value its cells on the running side. */
void function_step(Encoder *e, const Value *value, Term guard, Cells cells);
/* When `target` fails to refine `source` by its value, both being other than poison. */
Term scalars_differ(Encoder *e, Scalar source, Scalar target);

#endif
