/* Random floats, and random terms over them. */
#ifndef TESTS_SMT_FLOATS_H
#define TESTS_SMT_FLOATS_H

#include "tests/smt/formulas.h"

IeeeFormat any_format(Random *random);
Wide any_float(Arena *arena, Random *random, IeeeFormat format);
/* A value of `format` from two halves: often a widened one, or a select, as the rewriter likes. */
Term any_tree(Terms *ts, Random *random, IeeeFormat format, const Term *leaves, unsigned depth);

#endif
