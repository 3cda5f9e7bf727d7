/* A campaign: jobs run in worker processes, with their findings kept in a folder.
 * Findings are written before the progress that covers them, so an interruption loses none. */
#ifndef FUZZ_CAMPAIGN_H
#define FUZZ_CAMPAIGN_H

#include "fuzz/job.h"
#include "support/file.h"

typedef struct {
    uint64_t counts[COUNT_KINDS];
    uint64_t findings; /* distinct ones */
    uint64_t repeats;  /* of findings that the folder had */
    uint64_t jobs;     /* of this shard that are done */
} CampaignTotals;

typedef struct Campaign Campaign;
struct Campaign {
    Bench bench; /* its folder is made if need be */
    JobPlan plan;
    Paths known;       /* folders of findings that are to be passed over */
    uint64_t identity; /* a hash of all else that the jobs depend on, such as the seeds' text */
    uint64_t runs;     /* of all shards together; 0 for no limit */
    double seconds;    /* 0 for no limit */
    unsigned shard, shard_count; /* from 0 */
    unsigned worker_count;
    /* Called for each new finding, and with no path after each job. May be NULL. */
    void (*observe)(const Campaign *campaign, Str path);

    /* Set by campaign_run. */
    CampaignTotals totals, resumed; /* now, and when it was taken up again */
    unsigned lost_jobs;             /* in which the fuzzer itself failed */
    uint64_t first_lost;            /* the number of the first of those */
    char rejection[256];            /* why the first rejected input was */
    bool is_afresh;                 /* beside the progress of an older release */
    double start;
};

/* False, with an error, if the folder cannot be written or the target takes no input. */
bool campaign_run(Campaign *campaign, Diag *diag);

#endif
