/* The meaning of each operation, on constants. */
#ifndef SMT_TERM_COMPUTE_H
#define SMT_TERM_COMPUTE_H

#include "smt/term/term.h"

/* The value of an operation other than TERM_VAR and TERM_APPLY. */
Wide term_compute(Arena *arena, const struct TermNode *shape, const Wide *args);

#endif
