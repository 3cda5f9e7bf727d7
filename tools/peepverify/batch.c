/* Workers read the cache; only their parent writes it, often enough that a killed run keeps nearly
 * all its proofs. */
#include "tools/peepverify/batch.h"

#include <signal.h>

#include "learn/advice.h"
#include "learn/retell.h"
#include "support/clock.h"
#include "support/workers.h"
#include "tools/across_calls.h"
#include "tools/peepverify/all_widths.h"
#include "tools/peepverify/confirm.h"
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
    Verifier *verifier;
    PairFile *emitted; /* if set, instances are collected here and not decided */
    double flushed_at;
} Batch;

static double patience(const Settings *settings)
{
    return settings->verify.timeout > 0 ? settings->verify.timeout + GRACE_SECONDS : 0;
}

/* Most instances hold or are probes, and the cache keeps those only if nothing is explained. */
static Outcome verify_instance(void *state, Arena *arena, const Pair *pair, bool is_probe)
{
    Batch *batch = state;
    VerifyOptions options = batch->settings->verify;
    options.explain = options.detect_ub = false;
    options.dump_dir = is_probe ? NULL : options.dump_dir;
    if (batch->emitted && !is_probe) {
        llvm_pairs_add(batch->emitted, pair);
        return (Outcome){.verdict = VERDICT_PROVED};
    }
    if (!batch->emitted)
        workers_allow(patience(batch->settings));
    const Outcome outcome = cache_verify(batch->cache, batch->verifier, arena, pair, &options);
    if (is_probe || outcome.verdict != VERDICT_REFUTED || !batch->settings->verify.explain)
        return outcome;
    workers_allow(patience(batch->settings));
    options = (VerifyOptions){options.budget, options.timeout, .z3_only = options.z3_only,
                              .explain = true};
    const Outcome explained = verify_pair(batch->verifier, arena, pair, &options);
    return explained.verdict == VERDICT_REFUTED ? explained : outcome;
}

static Outcome verify_by_z3(void *state, Arena *arena, const Pair *pair, bool is_probe)
{
    Batch *batch = state;
    const VerifyOptions options = {.budget = CONFIRM_BUDGET, .z3_only = true};
    (void)is_probe;
    workers_allow(patience(batch->settings));
    return cache_verify(batch->cache, batch->verifier, arena, pair, &options);
}

static GateResult decide_pair(Batch *batch, const Case *item)
{
    const Pair *pair = &item->pair;
    VerifyOptions options = batch->settings->verify;
    GateResult result = {.outcome = verify_across_calls(batch->cache, batch->verifier,
                                                        &batch->scratch, pair, &options)};
    if (batch->settings->all_widths && verdict_holds(result.outcome.verdict)) {
        all_widths_prove(&batch->scratch, pair,
                         &(GateOptions){.verify = verify_instance, .state = batch}, &result);
        return result;
    }
    if (result.outcome.verdict != VERDICT_REFUTED || pair->undef != UNDEF_PARTIAL ||
        item->lacks_context)
        return result;
    /* This is only for advice, so it gets a part of the time. */
    Pair coarse = *pair;
    coarse.undef = UNDEF_WHOLE;
    options.explain = options.detect_ub = false;
    options.dump_dir = NULL;
    options.timeout /= 4;
    workers_allow(patience(batch->settings));
    if (verdict_holds(
            verify_across_calls(batch->cache, batch->verifier, &batch->scratch, &coarse, &options)
                .verdict))
        result.advice = STR("note: this needs a value that is partly undef; the pair holds with "
                            "--partial-undef=false");
    return result;
}

static void explain_rule(Batch *batch, const Case *item, const GateOptions *options,
                         GateResult *result)
{
    const Settings *settings = batch->settings;
    const Verdict verdict = result->outcome.verdict;
    retell_example(&batch->scratch, item->rule, options, result);
    if (verdict == VERDICT_UNKNOWN && result->listing.len && settings->verify.budget)
        result->advice = STR("note: --timeout SECONDS gives each instance that long, in place of "
                             "the budget of steps; `widths` in the rule leaves the wide ones out");
    else if (!settings->builtin && !item->is_alive && !settings->quiet &&
             verdict != VERDICT_UNKNOWN)
        result->advice = advice_for(&batch->scratch, item->rule, options, result);
}

static GateResult decide(Batch *batch, const Case *item)
{
    const Settings *settings = batch->settings;
    if (!batch->verifier)
        batch->verifier = verifier_new();
    arena_reset(&batch->scratch);
    if (item->error || item->unsupported)
        return (GateResult){
            .outcome = {VERDICT_UNSUPPORTED,
                        .reason = str_of(item->error ? item->error : item->unsupported)}};
    if (!item->rule)
        return decide_pair(batch, item);
    GateOptions options = {.all_widths = settings->all_widths,
                           .root_only = settings->root_only,
                           .no_undef_inputs = settings->no_undef,
                           .no_poison_inputs = settings->no_poison,
                           .verify = verify_instance,
                           .state = batch};
    GateResult result = gate_prove(&batch->scratch, item->rule, &options);
    if (!batch->emitted)
        explain_rule(batch, item, &options, &result);
    if (settings->confirm && result.is_sound && result.outcome.verdict != VERDICT_LICENSED &&
        !batch->emitted) {
        options.verify = verify_by_z3;
        confirm_rule(&batch->scratch, item->rule, &options, &result);
    }
    return result;
}

/* What one function cannot show is no fault of a pass that sees them all, nor a gap in the model.
 */
static Outcome lacking_context(Arena *arena, Outcome outcome)
{
    if (outcome.verdict != VERDICT_REFUTED && outcome.verdict != VERDICT_UNSUPPORTED)
        return outcome;
    return (Outcome){
        VERDICT_UNKNOWN,
        .reason = str_format(
            arena, "the pass may rely on the rest of the module; for this function alone: %.*s",
            STR_ARG(outcome.reason))};
}

static void run(void *context, size_t job, Buf *out)
{
    Batch *batch = context;
    const Case *item = &batch->cases->list.items[job];
    GateResult result = decide(batch, item);
    if (item->lacks_context)
        result.outcome = lacking_context(&batch->scratch, result.outcome);
    outcome_pack(out, &result.outcome);
    pack_number(out, result.bound_declared);
    pack_number(out, result.is_sound);
    pack_number(out, result.instances);
    pack_str(out, result.widths);
    pack_str(out, result.instance);
    pack_str(out, result.listing);
    pack_str(out, result.confirmed);
    pack_str(out, result.unconfirmed);
    pack_str(out, result.advice);
    cache_export(batch->cache, out);
}

static GateResult unpack_result(Batch *batch, Str bytes)
{
    GateResult result = {.outcome = outcome_unpack(&bytes)};
    result.bound_declared = unpack_number(&bytes);
    result.is_sound = unpack_number(&bytes);
    result.instances = (unsigned)unpack_number(&bytes);
    result.widths = unpack_str(&bytes);
    result.instance = unpack_str(&bytes);
    result.listing = unpack_str(&bytes);
    result.confirmed = unpack_str(&bytes);
    result.unconfirmed = unpack_str(&bytes);
    result.advice = unpack_str(&bytes);
    cache_import(batch->cache, bytes);
    return result;
}

static Str why_lost(Batch *batch, const JobResult *result)
{
    if (result->end == JOB_TIMED_OUT)
        return STR("timeout; a longer --timeout may help");
    if (result->end == JOB_OUT_OF_MEMORY)
        return str_format(&batch->scratch, "out of memory; a larger --max-mem than %u may help",
                          batch->settings->max_mebibytes);
    if (result->signal == SIGKILL)
        return STR(
            "the verifier was killed from outside, as it is when the machine has no memory left");
    return str_format(&batch->scratch, "the verifier crashed (%s); please report this",
                      result->signal == SIGABRT ? "a check of its own failed"
                      : result->signal          ? strsignal(result->signal)
                                                : "a library ended it");
}

static bool deliver(void *context, const JobResult *result)
{
    Batch *batch = context;
    const GateResult decided =
        result->end == JOB_DONE
            ? unpack_result(batch, result->output)
            : (GateResult){.outcome = {VERDICT_UNKNOWN, .reason = why_lost(batch, result)}};
    if (clock_seconds() - batch->flushed_at > FLUSH_SECONDS) {
        cache_flush(batch->cache);
        batch->flushed_at = clock_seconds();
    }
    return batch->done(batch->context, &batch->cases->list.items[result->job], &decided,
                       result->seconds);
}

bool batch_decide(const Settings *settings, const Cases *cases, Cache *cache, CaseDone *done,
                  void *context, Diag *diag)
{
    Batch batch = {settings, cases, cache, done, context, .flushed_at = clock_seconds()};
    const Workers workers = {.job_count = cases->list.len,
                             .worker_count = settings->jobs,
                             .job_seconds = patience(settings),
                             .worker_bytes = (size_t)settings->max_mebibytes << 20,
                             .context = &batch,
                             .run = run,
                             .deliver = deliver};
    cache_flush(cache);
    const bool ok = workers_run(&workers, diag);
    cache_flush(cache);
    arena_release(&batch.scratch);
    return ok;
}

void batch_emit_pairs(const Settings *settings, const Cases *cases, Cache *cache, PairFile *file)
{
    Batch batch = {settings, cases, cache, .emitted = file};
    VEC_EACH (const Case, item, &cases->list)
        if (item->rule)
            decide(&batch, item);
        else if (!item->error && !item->unsupported)
            llvm_pairs_add(batch.emitted, &item->pair);
    if (batch.verifier)
        verifier_free(batch.verifier);
    arena_release(&batch.scratch);
}
