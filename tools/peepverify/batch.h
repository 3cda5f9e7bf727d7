/* Deciding many cases in worker processes. The time and memory limits hold whatever the solver
 * does: a case that breaks one is `unknown`, and the others go on. */
#ifndef TOOLS_PEEPVERIFY_BATCH_H
#define TOOLS_PEEPVERIFY_BATCH_H

#include "ir/llvm/llvm.h"
#include "rule/gate/gate.h"
#include "tools/peepverify/cases.h"
#include "verify/cache.h"

/* Gets each case in order, those with an error too. Of a pair's result, only the outcome and the
 * advice are set. Returning false drops the rest. */
typedef bool CaseDone(void *context, const Case *item, const GateResult *result, double seconds);

/* False if a worker could not be started. */
bool batch_decide(const Settings *settings, const Cases *cases, Cache *cache, CaseDone *done,
                  void *context, Diag *diag);

/* Adds what --emit-pairs asks for: each pair, and each instance of each rule. */
void batch_emit_pairs(const Settings *settings, const Cases *cases, Cache *cache, PairFile *file);

#endif
