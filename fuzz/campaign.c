/* Progress is kept in FOLDER/progress/, in a file named by a hash of what the jobs depend on. So
 * campaigns and shards can share a folder, and folders merge by copying. */
#include "fuzz/campaign.h"

#include <dirent.h>
#include <jansson.h>

#include "fuzz/retry.h"
#include "support/clock.h"
#include "support/file.h"
#include "support/pack.h"
#include "support/workers.h"

enum { PROGRESS_VERSION = 2, JOBS_PER_WORKER = 256 };

static const size_t WORKER_BYTES = (size_t)4 << 30;

static const char *const count_names[COUNT_KINDS] = {
    "runs", "changed", "failures", "unconfirmed", "rejected", "skipped", "known"};

typedef struct {
    Campaign *campaign;
    Arena arena, scratch;
    const char *progress_path;
    bool is_beside_older; /* the folder has the progress of an older release */
    bool whole;           /* every job so far has been done in full */
    size_t first;         /* the job that the workers' numbers start from */
    Diag *diag;
} Driver;

static bool has_older_progress(Driver *driver)
{
    DIR *folder =
        opendir(str_format(&driver->arena, "%s/progress", driver->campaign->bench.folder).ptr);
    bool has = false;
    for (const struct dirent *entry; folder && !has && (entry = readdir(folder));) {
        const Str path = str_format(&driver->arena, "%s/progress/%s",
                                    driver->campaign->bench.folder, entry->d_name);
        json_t *json = entry->d_name[0] == '.' ? NULL : json_load_file(path.ptr, 0, NULL);
        has = json && json_integer_value(json_object_get(json, "version")) < PROGRESS_VERSION;
        json_decref(json);
    }
    if (folder)
        closedir(folder);
    return has;
}

static bool load_progress(Driver *driver)
{
    CampaignTotals *totals = &driver->campaign->totals;
    json_error_t error;
    json_t *json = json_load_file(driver->progress_path, 0, &error);
    if (!json && json_error_code(&error) == json_error_cannot_open_file) {
        driver->campaign->is_afresh = driver->is_beside_older;
        return true;
    }
    const bool readable = json_integer_value(json_object_get(json, "version")) == PROGRESS_VERSION;
    totals->jobs = (uint64_t)json_integer_value(json_object_get(json, "jobs"));
    totals->findings = (uint64_t)json_integer_value(json_object_get(json, "findings"));
    totals->repeats = (uint64_t)json_integer_value(json_object_get(json, "repeats"));
    for (unsigned i = 0; i < COUNT_KINDS; i++)
        totals->counts[i] = (uint64_t)json_integer_value(json_object_get(json, count_names[i]));
    json_decref(json);
    return readable || diag_about(driver->diag, driver->progress_path,
                                  "not a progress file of this version; delete it to start over");
}

static bool save_progress(Driver *driver)
{
    const CampaignTotals *totals = &driver->campaign->totals;
    json_t *json =
        json_pack("{sisIsIsI}", "version", PROGRESS_VERSION, "jobs", (json_int_t)totals->jobs,
                  "findings", (json_int_t)totals->findings, "repeats", (json_int_t)totals->repeats);
    for (unsigned i = 0; i < COUNT_KINDS; i++)
        json_object_set_new(json, count_names[i], json_integer((json_int_t)totals->counts[i]));
    char *text = json_dumps(json, 0);
    const bool saved =
        file_write(driver->progress_path, str_format(&driver->scratch, "%s\n", text), driver->diag);
    free(text);
    json_decref(json);
    return saved;
}

/* The number, among all shards' jobs, of one that this run does. */
static uint64_t job_number(const Campaign *campaign, size_t job)
{
    return (campaign->resumed.jobs + job) * campaign->shard_count + campaign->shard;
}

static unsigned job_runs(const Campaign *campaign, size_t job)
{
    const uint64_t left = campaign->runs - job_number(campaign, job) * JOB_RUNS;
    return campaign->runs && left < JOB_RUNS ? (unsigned)left : JOB_RUNS;
}

static size_t count_jobs(const Campaign *campaign)
{
    const uint64_t all = (campaign->runs - 1) / JOB_RUNS + 1, first = job_number(campaign, 0);
    return !campaign->runs ? SIZE_MAX
           : first < all   ? (all - first - 1) / campaign->shard_count + 1
                           : 0;
}

static bool is_over(const Campaign *campaign)
{
    return campaign->seconds && clock_seconds() > campaign->bench.target.deadline;
}

static void run_job(void *context, size_t job, Buf *out)
{
    Driver *driver = context;
    Campaign *campaign = driver->campaign;
    Context scratch = {0};
    job += driver->first;
    const JobReport report = job_run(&scratch, &campaign->bench, &campaign->plan,
                                     job_number(campaign, job), job_runs(campaign, job));
    for (unsigned i = 0; i < COUNT_KINDS; i++)
        pack_number(out, report.counts[i]);
    pack_str(out, report.rejection);
    VEC_EACH (const Finding, finding, &report.findings) {
        pack_str(out, finding->path);
        pack_str(out, finding->text);
    }
    arena_release(&scratch.arena);
}

/* The first finding of a cause is the one that is kept. */
static bool keep_finding(Driver *driver, Str path, Str text)
{
    Campaign *campaign = driver->campaign;
    const char *folder = campaign->bench.folder;
    Arena *scratch = &driver->scratch;
    if (!text.len || finding_is_kept(&campaign->bench, scratch, path)) {
        campaign->totals.repeats++;
        return true;
    }
    if (str_starts(path, STR("crashes/")) &&
        !file_make_folder(str_format(scratch, "%s/crashes", folder).ptr, driver->diag))
        return false;
    const Str whole_path = str_format(scratch, "%s/%.*s", folder, STR_ARG(path));
    if (!file_write(whole_path.ptr, text, driver->diag))
        return false;
    campaign->totals.findings++;
    if (campaign->observe)
        campaign->observe(campaign, whole_path);
    return true;
}

static bool keep_report(Driver *driver, size_t job, Str bytes)
{
    Campaign *campaign = driver->campaign;
    const Target *target = &campaign->bench.target;
    uint64_t counts[COUNT_KINDS];
    for (unsigned i = 0; i < COUNT_KINDS; i++)
        counts[i] = unpack_number(&bytes);
    /* That the time is up is worth a word only if nothing could be tried in it. */
    if (is_over(campaign) && campaign->totals.counts[COUNT_RUNS] + counts[COUNT_RUNS])
        counts[COUNT_SKIPPED] = 0;
    for (unsigned i = 0; i < COUNT_KINDS; i++)
        campaign->totals.counts[i] += counts[i];
    const Str rejection = unpack_str(&bytes);
    if (!campaign->rejection[0])
        snprintf(campaign->rejection, sizeof campaign->rejection, "%.*s", STR_ARG(rejection));
    if (counts[COUNT_REJECTED] && !counts[COUNT_RUNS])
        return diag_about(driver->diag, target->command ? target->command : "peepfuzz",
                          "the target rejects every input: %.*s", STR_ARG(rejection));
    while (bytes.len) {
        const Str path = unpack_str(&bytes);
        if (!keep_finding(driver, path, unpack_str(&bytes)))
            return false;
    }
    /* A job that was cut short is not recorded, so that a later run does it again. */
    driver->whole &= job_runs(campaign, job) == JOB_RUNS && !is_over(campaign);
    campaign->totals.jobs += driver->whole;
    return !driver->whole || save_progress(driver);
}

/* A hang of the target within a worker is noticed only by this limit. Elsewhere it is a last
 * resort, which leaves time to narrow hangs down. */
static double job_seconds(const Target *target)
{
    return target->command || target->isolated ? 600 + 30 * target->timeout : 20 + target->timeout;
}

static bool deliver(void *context, const JobResult *result);

static bool run_workers(Driver *driver, size_t job_count)
{
    const Campaign *campaign = driver->campaign;
    const Workers workers = {job_count,
                             campaign->worker_count,
                             job_seconds(&campaign->bench.target),
                             WORKER_BYTES,
                             driver,
                             .run = run_job,
                             .deliver = deliver};
    return workers_run(&workers, driver->diag) && !diag_failed(driver->diag);
}

static bool deliver(void *context, const JobResult *result)
{
    Driver *driver = context;
    Campaign *campaign = driver->campaign;
    Target *target = &campaign->bench.target;
    arena_reset(&driver->scratch);
    if (result->end == JOB_DONE) {
        keep_report(driver, driver->first + result->job, result->output);
    } else if (!target->command && !target->isolated) {
        /* Our own optimizer may have ended the worker. Kept apart, it can be narrowed down. */
        target->isolated = true;
        driver->first += result->job;
        run_workers(driver, 1);
        driver->first -= result->job;
        target->isolated = false;
    } else {
        if (!campaign->lost_jobs++)
            campaign->first_lost = job_number(campaign, driver->first + result->job);
        campaign->totals.jobs += driver->whole;
    }
    if (campaign->observe)
        campaign->observe(campaign, STR(""));
    return !diag_failed(driver->diag) && !is_over(campaign);
}

static uint64_t identity_of(const Campaign *campaign, Arena *arena)
{
    const Target *target = &campaign->bench.target;
    return hash_bytes(str_format(arena, "%d %llu %llu %d %s %s %.*s", PROGRESS_VERSION,
                                 (unsigned long long)campaign->identity,
                                 (unsigned long long)campaign->plan.seed, campaign->plan.inputs,
                                 target->format.extension, target->command ? target->command : "",
                                 STR_ARG(target->version)));
}

static bool list_earlier_findings(Driver *driver)
{
    Campaign *campaign = driver->campaign;
    Bench *bench = &campaign->bench;
    Map known = {0}, renamed = {0};
    VEC_EACH (const char *, folder, &campaign->known)
        if (!retry_folder(bench, &driver->arena, *folder, campaign->worker_count, &known,
                          driver->diag))
            return false;
    driver->is_beside_older = has_older_progress(driver);
    if (driver->is_beside_older && !retry_folder(bench, &driver->arena, bench->folder,
                                                 campaign->worker_count, &renamed, driver->diag))
        return false;
    bench->known = known;
    bench->renamed = renamed;
    return true;
}

bool campaign_run(Campaign *campaign, Diag *diag)
{
    Driver driver = {campaign, .whole = true, .diag = diag};
    const char *folder = campaign->bench.folder,
               *progress = str_format(&driver.arena, "%s/progress", folder).ptr;
    driver.progress_path = str_format(&driver.arena, "%s/%016llx-%u-of-%u.json", progress,
                                      (unsigned long long)identity_of(campaign, &driver.arena),
                                      campaign->shard + 1, campaign->shard_count)
                               .ptr;
    bool ok = list_earlier_findings(&driver) && file_make_folder(folder, diag) &&
              file_make_folder(progress, diag) && load_progress(&driver) && save_progress(&driver);
    campaign->start = clock_seconds();
    campaign->bench.target.deadline = campaign->seconds ? campaign->start + campaign->seconds : 0;
    campaign->resumed = campaign->totals;
    /* Workers are replaced now and then, which gives back whatever they have grown by. */
    const size_t total = count_jobs(campaign),
                 stint = (size_t)JOBS_PER_WORKER * campaign->worker_count;
    for (; ok && driver.first < total && !is_over(campaign); driver.first += stint)
        ok = run_workers(&driver, total - driver.first < stint ? total - driver.first : stint);
    arena_release(&driver.arena);
    arena_release(&driver.scratch);
    return ok;
}
