/* Operations in terms of simpler ones. */
#ifndef SMT_BITS_EXPAND_H
#define SMT_BITS_EXPAND_H

#include "smt/term/store.h"

/* For a count or an overflow test, the same value on `args` without it. Otherwise NULL. */
Term term_expand(Terms *ts, TermOp op, const Term *args);

/* The same value from the operations that a circuit has. There must be no application in `a`. */
Term term_lower(Terms *ts, Term a);

#endif
