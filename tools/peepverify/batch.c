/* Workers read the cache; only their parent writes it, often enough that a killed run keeps nearly
 * all its proofs. */
#include "tools/peepverify/batch.h"

#include <signal.h>

#include "support/clock.h"
#include "support/workers.h"
#include "verify/outcome_bytes.h"

/* The verifier stops itself at the timeout, and can then say what stayed open. A worker is killed
 * only if it has not done so this much later. */
static const double GRACE_SECONDS = 0.5;
static const double FLUSH_SECONDS = 1;

typedef struct {
    const Settings *settings;
    const Cases *cases;
    Cache *cache;
    CaseDone *done;
    void *context;
    Arena scratch;
    Verifier *verifier; /* in a worker */
    double flushed_at;
} Batch;

static void decide(void *context, size_t job, Buf *out)
{
    Batch *batch = context;
    const Case *item = &batch->cases->list.items[job];
    Outcome outcome = {.verdict = VERDICT_UNKNOWN};
    if (!batch->verifier)
        batch->verifier = verifier_new();
    arena_reset(&batch->scratch);
    if (!item->error)
        outcome = cache_verify(batch->cache, batch->verifier, &batch->scratch, &item->pair,
                               &batch->settings->verify);
    outcome_pack(out, &outcome);
    cache_export(batch->cache, out);
}

static Str why_lost(Batch *batch, const JobResult *result)
{
    if (result->end == JOB_TIMED_OUT)
        return STR("timeout; a longer --timeout may help");
    const int signal = result->signal;
    if (signal == SIGABRT || signal == SIGKILL || !signal)
        return str_format(&batch->scratch,
                          "the solver was stopped, probably for want of memory; --max-mem is %u",
                          batch->settings->max_mebibytes);
    return str_format(&batch->scratch, "the solver crashed: %s", strsignal(signal));
}

static bool deliver(void *context, const JobResult *result)
{
    Batch *batch = context;
    Outcome outcome = {.verdict = VERDICT_UNKNOWN};
    if (result->end == JOB_DONE) {
        Str bytes = result->output;
        outcome = outcome_unpack(&bytes);
        cache_import(batch->cache, bytes);
    } else {
        outcome.reason = why_lost(batch, result);
    }
    if (clock_seconds() - batch->flushed_at > FLUSH_SECONDS) {
        cache_flush(batch->cache);
        batch->flushed_at = clock_seconds();
    }
    return batch->done(batch->context, &batch->cases->list.items[result->job], &outcome,
                       result->seconds);
}

bool batch_decide(const Settings *settings, const Cases *cases, Cache *cache, CaseDone *done,
                  void *context, Diag *diag)
{
    Batch batch = {settings, cases, cache, done, context, .flushed_at = clock_seconds()};
    const double timeout = settings->verify.timeout;
    const Workers workers = {.job_count = cases->list.len,
                             .worker_count = settings->jobs,
                             .job_seconds = timeout > 0 ? timeout + GRACE_SECONDS : 0,
                             .worker_bytes = (size_t)settings->max_mebibytes << 20,
                             .context = &batch,
                             .run = decide,
                             .deliver = deliver};
    const bool ok = workers_run(&workers, diag);
    cache_flush(cache);
    arena_release(&batch.scratch);
    return ok;
}
