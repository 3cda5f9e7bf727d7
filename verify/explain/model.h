/* What the files that explain a solver's answer share. */
#ifndef VERIFY_EXPLAIN_MODEL_H
#define VERIFY_EXPLAIN_MODEL_H

#include "verify/explain/explain.h"

/* ---- example_text.c */

/* `sink` is the scalar at fault, if one is. */
void example_write(Buf *out, Encoder *e, Model *model, const Sink *sink);

/* ---- replay.c */

typedef enum { EXAMPLE_CONFIRMED, EXAMPLE_UNCLEAR, EXAMPLE_CONTRADICTED } Confirmation;

/* Says why, if it is unclear. */
Confirmation example_replay(Encoder *e, Model *model, const char **why);

#endif
