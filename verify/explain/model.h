/* What the files that explain a solver's answer share. */
#ifndef VERIFY_EXPLAIN_MODEL_H
#define VERIFY_EXPLAIN_MODEL_H

#include "interp/show.h"
#include "verify/explain/explain.h"

/* ---- example_text.c */

/* `sink` is the scalar at fault, if one is. */
void example_write(Buf *out, Encoder *e, Model *model, const Sink *sink, ShownBytes *memory);

/* ---- replay.c */

typedef enum { EXAMPLE_CONFIRMED, EXAMPLE_UNCLEAR, EXAMPLE_CONTRADICTED } Confirmation;

/* Says why, if it is unclear. Lists what the bytes that it touches start as. */
Confirmation example_replay(Encoder *e, Model *model, const char **why, ShownBytes *memory);

#endif
