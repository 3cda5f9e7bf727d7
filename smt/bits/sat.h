/* A small solver for clauses, by conflict-driven learning. It is here because it starts in
 * microseconds, where Z3 takes milliseconds; long searches are left to Z3. */
#ifndef SMT_BITS_SAT_H
#define SMT_BITS_SAT_H

#include "smt/solve.h"

/* Twice the number of a variable, plus one if it is negated. */
typedef uint32_t SatLiteral;

typedef struct Sat Sat;

/* Lives in the arena. The variables with the highest numbers are decided first. */
Sat *sat_new(Arena *arena, uint32_t variable_count);
/* Before the first search only. No two of the literals have one variable. */
void sat_add(Sat *sat, const SatLiteral *literals, uint32_t count);
/* Goes on until sat_ticks reaches `ticks`; after an unknown it may be called again. */
SmtStatus sat_search(Sat *sat, uint64_t ticks);
/* The work done so far. */
uint64_t sat_ticks(const Sat *sat);
bool sat_value(const Sat *sat, uint32_t variable);

#endif
