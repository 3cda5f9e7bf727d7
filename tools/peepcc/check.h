/* PEEP_CHECK: one compile job's passes, checked by `peepverify --each-pass`. */
#ifndef TOOLS_PEEPCC_CHECK_H
#define TOOLS_PEEPCC_CHECK_H

#include "tools/peepcc/driver.h"

typedef struct {
    Words clang;      /* the user's command, by which a later build finds the same results */
    unsigned release; /* of clang */
    Words peepverify; /* with the user's options */
    const char *results, *scratch; /* folders */
} Check;

/* Leaves one file of results, which says so if the job could not be checked. False if that cannot
 * be written. A source that does not compile is left to clang. */
bool check_job(Arena *arena, const Check *check, const Job *job, Diag *diag);

#endif
