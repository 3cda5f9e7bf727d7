/* Runs numbered jobs in forked processes, and hands their results to the parent in job order.
 * A worker sees the parent's memory as it was at the fork, and takes the lowest job left. One that
 * crashes or overruns loses only its current job, and is replaced. Workers die with the parent. */
#ifndef SUPPORT_WORKERS_H
#define SUPPORT_WORKERS_H

#include "support/source.h"

typedef enum { JOB_DONE, JOB_TIMED_OUT, JOB_OUT_OF_MEMORY, JOB_CRASHED } JobEnd;

typedef struct {
    size_t job;
    JobEnd end;
    int signal; /* that ended a crashed worker; 0 if it exited */
    double seconds;
    Str output; /* of a job that is done; not aligned, and valid during `deliver` only */
} JobResult;

typedef struct {
    size_t job_count;      /* SIZE_MAX goes on until `deliver` says to stop */
    unsigned worker_count; /* with 0 the jobs run in this process, and no limit holds */
    double job_seconds;    /* of wall time; 0 for no limit */
    size_t worker_bytes;   /* of address space beyond the parent's; 0 for no limit */
    void *context;
    /* In a worker: does the job, and appends its result to what `out` holds. */
    void (*run)(void *context, size_t job, Buf *out);
    /* In a worker, after its last job. May be NULL. */
    void (*finish)(void *context);
    /* In the parent. Returning false kills the workers and drops the remaining jobs. */
    bool (*deliver)(void *context, const JobResult *result);
} Workers;

/* False if a worker could not be started. */
bool workers_run(const Workers *workers, Diag *diag);

/* For a job in a forked worker that has several steps: allows it `seconds` from now on, or any
 * time if that is 0. */
void workers_allow(double seconds);

/* How many processors this process may use. */
unsigned workers_available(void);

#endif
