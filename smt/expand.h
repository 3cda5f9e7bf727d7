/* Operations that SMT-LIB lacks, in terms of those that it has. */
#ifndef SMT_EXPAND_H
#define SMT_EXPAND_H

#include "smt/store.h"

/* For a count or an overflow test, the same value on `args` without it. Otherwise NULL. */
Term term_expand(Terms *ts, TermOp op, const Term *args);

#endif
