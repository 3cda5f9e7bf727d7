/* Deciding many cases in worker processes. The time and memory limits hold whatever the solver
 * does: a case that breaks one is `unknown`, and the others go on. */
#ifndef TOOLS_PEEPVERIFY_BATCH_H
#define TOOLS_PEEPVERIFY_BATCH_H

#include "tools/peepverify/cases.h"
#include "verify/cache.h"

/* Gets each case in order, those with an error too. Returning false drops the rest. */
typedef bool CaseDone(void *context, const Case *item, const Outcome *outcome, double seconds);

/* False if a worker could not be started. */
bool batch_decide(const Settings *settings, const Cases *cases, Cache *cache, CaseDone *done,
                  void *context, Diag *diag);

#endif
