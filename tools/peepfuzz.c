/* peepfuzz. See docs/fuzzing.md. */
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "combine/builtin.h"
#include "combine/match/witness.h"
#include "combine/packs/packs.h"
#include "fuzz/campaign.h"
#include "fuzz/retry.h"
#include "ir/derived.h"
#include "ir/llvm/llvm.h"
#include "ir/mir/mir.h"
#include "ir/mlir/mlir.h"
#include "support/clock.h"
#include "support/file.h"
#include "support/heap.h"
#include "tools/installed.h"
#include "tools/language.h"
#include "tools/peepfuzz/opt.h"
#include "tools/peepfuzz/own.h"
#include "tools/peepfuzz/settings.h"
#include "tools/peepopt/user_rules.h"
#include "tools/terminal.h"

enum { EXIT_CLEAN, EXIT_FOUND, EXIT_ERROR };
/* A rule for an operation that LLVM IR lacks gets no turn in other languages. */
enum { DERIVED_RULE_WEIGHT = 8 };

static const Format formats[] = {
    [LANGUAGE_LLVM] = {"ll", ";", true, false, llvm_new_module, llvm_read},
    [LANGUAGE_MLIR] = {"mlir", "//", false, false, mlir_new_module, mlir_read},
    [LANGUAGE_MIR] = {"mir", "#", false, true, mir_new_module, mir_read},
};

typedef struct {
    Context context;
    Settings settings;
    RuleSet *rules;
    unsigned user_rule_count;
    Own own;
    Campaign campaign;
    Diag diag;
} Fuzzer;

static const Module *read_module(Fuzzer *f, const char *path)
{
    Language language;
    Source *source = ARENA_NEW(&f->context.arena, Source);
    if (!language_choose(path, f->settings.reduce ? f->settings.language : NULL, &language,
                         &f->diag) ||
        !installed_read(&f->context.arena, path, source, &f->diag))
        return NULL;
    f->campaign.identity = hash_mix(f->campaign.identity, hash_bytes(source->text));
    return language_read(language, &f->context, source, &f->diag);
}

static bool choose_rules(Fuzzer *f)
{
    const Settings *settings = &f->settings;
    if (!user_rules_add(&f->context.arena, f->rules, &settings->rule_files, &f->diag))
        return false;
    f->user_rule_count = rules_count(f->rules);
    rules_add_builtin(f->rules);
    for (unsigned i = 0; i < rules_count(f->rules); i++)
        f->campaign.identity =
            hash_mix(f->campaign.identity, hash_bytes(rule_text(rules_at(f->rules, i))));
    VEC_EACH (const char *, pack, &settings->packs) {
        if (!pack_exists(*pack) && !rules_have_pack(f->rules, *pack))
            return diag_about(&f->diag, "peepfuzz", "unknown pack '%s'", *pack);
        f->campaign.identity = hash_mix(f->campaign.identity, hash_bytes(str_of(*pack)));
    }
    f->own.options =
        (OptimizeOptions){f->rules, settings->packs.items, .pack_count = settings->packs.len};
    return true;
}

static bool choose_target(Fuzzer *f)
{
    const Settings *settings = &f->settings;
    const char *file = settings->reduce     ? settings->reduce
                       : settings->from.len ? settings->from.items[0]
                                            : "-";
    Language language;
    if (!language_choose(file, settings->language, &language, &f->diag) || !choose_rules(f))
        return false;
    if (language >= COUNT_OF(formats))
        return diag_about(&f->diag, "peepfuzz", "expected ll, mlir or mir, not %s",
                          language_name(language));
    Target *target = &f->campaign.bench.target;
    f->own.format = formats[language];
    *target = (Target){formats[language], settings->command, own_as_builtin(&f->own),
                       .isolated = settings->reduce != NULL, .timeout = (double)settings->timeout};
    target->opt = opt_recognize(&f->context.arena, settings->command);
    return target_probe(&f->context.arena, target, &f->diag);
}

static const Function *find_witness(Context *context, const void *form, unsigned variant)
{
    return witness_find(llvm_new_module(context), form, STR("witness"), variant);
}

/* Only the forms that have a witness, since the search for one that is not there takes long. */
static void add_forms_of(Fuzzer *f, const Rule *rule)
{
    Context scratch = {0};
    RuleForms usable = {.name = rule_name(rule)};
    unsigned entries = 0;
    VEC_EACH (Form *, form, rule_forms(rule)) {
        const Function *witness = (*form)->can_apply ? find_witness(&scratch, *form, 0) : NULL;
        if (!witness || !job_can_mutate(&scratch, witness, &f->campaign.bench.target))
            continue;
        VEC_PUSH(&f->context.arena, &usable.forms, *form);
        entries = function_expanded(&scratch.arena, witness) == witness ? 1 : DERIVED_RULE_WEIGHT;
    }
    while (entries--)
        VEC_PUSH(&f->context.arena, &f->campaign.plan.from_rules, usable);
    arena_release(&scratch.arena);
}

/* A user's rules, if there are any, are what is under test. */
static void add_rules(Fuzzer *f)
{
    f->campaign.plan.find_witness = find_witness;
    for (unsigned i = 0; i < (f->user_rule_count ? f->user_rule_count : rules_count(f->rules)); i++)
        add_forms_of(f, rules_at(f->rules, i));
}

static bool add_seeds(Fuzzer *f)
{
    JobPlan *plan = &f->campaign.plan;
    VEC_EACH (const char *, path, &f->settings.from) {
        const unsigned known = plan->from_files.len;
        const Module *module = read_module(f, *path);
        if (!module)
            return false;
        job_add_seeds(&f->context.arena, &plan->from_files, module, &f->campaign.bench.target);
        if (plan->from_files.len == known)
            return diag_about(&f->diag, *path, "no function here is plain enough to mutate");
    }
    if (plan->inputs == INPUTS_MIXED || plan->inputs == INPUTS_RULES)
        add_rules(f);
    return true;
}

static void print_status(const Campaign *campaign)
{
    const CampaignTotals *totals = &campaign->totals;
    const uint64_t runs = totals->counts[COUNT_RUNS];
    terminal_complain(
        "peepfuzz: %" PRIu64 " runs, %.0f a second, %.0f%% changed, %" PRIu64 " failed, %" PRIu64
        " finding%s",
        runs,
        (double)(runs - campaign->resumed.counts[COUNT_RUNS]) / (clock_seconds() - campaign->start),
        runs ? 100.0 * (double)totals->counts[COUNT_CHANGED] / (double)runs : 0,
        totals->counts[COUNT_FAILURES], totals->findings, totals->findings == 1 ? "" : "s");
}

static void clear_status(void)
{
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}

static void observe(const Campaign *campaign, Str path)
{
    clear_status();
    if (path.len)
        printf("%.*s\n", STR_ARG(path));
    fflush(stdout);
    if (isatty(STDERR_FILENO))
        print_status(campaign);
}

static void print_summary(const Campaign *campaign)
{
    static const char *const troubles[COUNT_KINDS] = {
        [COUNT_UNCONFIRMED] = "failures that the verifier could not confirm",
        [COUNT_KNOWN] = "failures that are known already",
        [COUNT_REJECTED] = "inputs rejected by the target, or whose output could not be read",
        [COUNT_SKIPPED] = "inputs skipped at the deadline, or among too many failures",
    };
    print_status(campaign);
    fputc('\n', stderr);
    for (unsigned i = 0; i < COUNT_KINDS; i++)
        if (troubles[i] && campaign->totals.counts[i])
            terminal_complain("peepfuzz: %s: %" PRIu64 "\n", troubles[i],
                              campaign->totals.counts[i]);
    if (campaign->is_afresh)
        terminal_complain("peepfuzz: the folder has the progress of an older release, whose jobs "
                          "differ, so this campaign started afresh; its findings are kept\n");
    if (campaign->rejection[0])
        terminal_complain("peepfuzz: on the first rejected input, the target %s\n",
                          campaign->rejection);
    if (campaign->lost_jobs)
        terminal_complain(
            "peepfuzz: warning: jobs lost to a crash or a hang of peepfuzz itself: %u; "
            "the first is job %" PRIu64 "\n",
            campaign->lost_jobs, campaign->first_lost);
}

static int run_campaign(Fuzzer *f)
{
    const Settings *settings = &f->settings;
    Campaign *campaign = &f->campaign;
    campaign->bench.folder = settings->output;
    campaign->known = (Paths){settings->known.items, .len = settings->known.len};
    campaign->plan = (JobPlan){settings->seed, .inputs = settings->inputs};
    campaign->runs = settings->runs;
    campaign->seconds = (double)settings->seconds;
    campaign->shard = settings->shard.index - 1;
    campaign->shard_count = settings->shard.count;
    campaign->worker_count = (unsigned)settings->jobs;
    campaign->observe = observe;
    const bool ran = add_seeds(f) && campaign_run(campaign, &f->diag);
    clear_status();
    if (!ran)
        return EXIT_ERROR;
    print_summary(campaign);
    const uint64_t *counts = campaign->totals.counts;
    if (campaign->totals.findings || campaign->totals.repeats)
        return EXIT_FOUND;
    if (counts[COUNT_RUNS] || !(campaign->lost_jobs || counts[COUNT_SKIPPED]))
        return EXIT_CLEAN;
    diag_about(&f->diag, "peepfuzz", "not one input was tried");
    return EXIT_ERROR;
}

static int run_reduction(Fuzzer *f)
{
    const Module *module = read_module(f, f->settings.reduce);
    Finding finding;
    if (!module || !retry_module(&f->campaign.bench, &f->context, module, &finding, &f->diag))
        return EXIT_ERROR;
    if (finding.path.len)
        return file_write(f->settings.output ? f->settings.output : "-", finding.text, &f->diag)
                   ? EXIT_FOUND
                   : EXIT_ERROR;
    terminal_complain("peepfuzz: no function of %s was found to fail\n", f->settings.reduce);
    return EXIT_CLEAN;
}

int main(int argc, char **argv)
{
    Fuzzer f = {.rules = rules_new()};
    heap_keep_freed_memory();
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is an error like a full disk */
    const OptionsEnd end =
        peepfuzz_read_settings(&f.context.arena, argc, argv, &f.settings, &f.diag);
    int status = end == OPTIONS_WRONG ? EXIT_ERROR : EXIT_CLEAN;
    if (end == OPTIONS_READ)
        status = !choose_target(&f)  ? EXIT_ERROR
                 : f.settings.reduce ? run_reduction(&f)
                                     : run_campaign(&f);
    if (diag_failed(&f.diag))
        terminal_complain("%s\n", f.diag.message);
    bench_release(&f.campaign.bench);
    own_release(&f.own);
    rules_free(f.rules);
    arena_release(&f.context.arena);
    return status;
}
