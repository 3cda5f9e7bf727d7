/* peepopt. See docs/peepopt.md. */
#include <signal.h>
#include <stdio.h>

#include "combine/builtin.h"
#include "combine/machine/shared.h"
#include "combine/packs/packs.h"
#include "support/file.h"
#include "support/heap.h"
#include "support/workers.h"
#include "tools/installed.h"
#include "tools/language.h"
#include "tools/peepopt/journal.h"
#include "tools/peepopt/listing.h"
#include "tools/peepopt/user_rules.h"
#include "tools/peepopt/why.h"
#include "tools/terminal.h"

enum { EXIT_WRITTEN, EXIT_REFUTED, EXIT_ERROR, EXIT_UNDECIDED };

typedef struct {
    Context context;
    Command command;
    RuleSet *rules;
    Module *module;
    Checker checker;
    OptimizeOptions options;
    IntMap experience;
    Diag diag;
} Run;

static bool read_module(Run *run)
{
    const Command *command = &run->command;
    Language language;
    Source source;
    if (!language_choose(command->input, command->language, &language, &run->diag) ||
        !installed_read(&run->context.arena, command->input, &source, &run->diag))
        return false;
    source.name = command->name ? command->name : source.name;
    if (!(run->module = language_read(language, &run->context, &source, &run->diag)))
        return false;
    if (!source.text.len)
        terminal_complain("%s: warning: the file is empty\n", source.name);
    if (command->llvm_version)
        run->module->llvm_version = command->llvm_version;
    return true;
}

static bool choose_packs(Run *run)
{
    Words packs = {0};
    VEC_EACH (const char *, pack, &run->command.packs) {
        if (strcmp(*pack, "canonical") == 0)
            continue;
        if (!pack_exists(*pack) && !rules_have_pack(run->rules, *pack))
            return diag_about(&run->diag, "peepopt",
                              "unknown pack '%s'; there are lower, narrow32 and gpu", *pack);
        VEC_PUSH(&run->context.arena, &packs, *pack);
    }
    run->options.packs = packs.items;
    run->options.pack_count = packs.len;
    return true;
}

/* ---- With -j, workers rehearse the run function by function, and only their verdicts are kept.
 * The real run then finds them in the cache, so its output cannot depend on the workers. */

static void rehearse(void *context, size_t job, Buf *out)
{
    Run *run = context;
    optimize_function(run->module->functions.items[job], &run->options);
    cache_export(run->checker.cache, out);
}

static bool keep_verdicts(void *context, const JobResult *result)
{
    const Run *run = context;
    if (result->end == JOB_DONE)
        cache_import(run->checker.cache, result->output);
    return true;
}

static bool prove_in_parallel(Run *run)
{
    const Workers workers = {.job_count = run->module->functions.len,
                             .worker_count = run->command.jobs,
                             .context = run,
                             .run = rehearse,
                             .deliver = keep_verdicts};
    cache_flush(run->checker.cache);
    return workers_run(&workers, &run->diag);
}

static bool is_known_name(const Run *run, const char *name)
{
    for (const char *const *known = combine_names; *known; known++)
        if (strcmp(*known, name) == 0)
            return true;
    return rules_have_name(run->rules, str_of(name));
}

static void warn_of_unknown_names(Run *run)
{
    VEC_EACH (const char *, name, &run->command.disabled)
        if (!is_known_name(run, *name))
            terminal_complain(
                "peepopt: warning: --disable %s had no effect: no rule or combine has that name\n",
                *name);
}

static bool check_why(Run *run)
{
    VEC_EACH (const char *, name, &run->command.why)
        if (!rules_have_name(run->rules, str_of(*name)))
            return diag_about(&run->diag, "peepopt", "--why: no rule is called '%s'", *name);
    return true;
}

static void say_why(const Run *run)
{
    Buf text = {0};
    VEC_EACH (const char *, name, &run->command.why)
        why_write(&text, run->rules, *name, run->module);
    fputs(buf_view(&text).ptr, stderr);
    buf_release(&text);
}

static bool write_module(Run *run)
{
    Buf text = {0};
    run->module->dialect->write(&text, run->module);
    source_restore_line_ends(&run->module->source, &text);
    const bool written = installed_write(&run->context.arena, run->command.output, buf_view(&text),
                                         run->module->llvm_version, &run->diag);
    buf_release(&text);
    return written;
}

/* LLVM's pipelines leave this attribute, which clang's front end never writes. */
static bool has_been_optimized(const Module *module)
{
    const char *text = module->source.text.ptr;
    return module_is_llvm(module) && strstr(text, ") local_unnamed_addr") &&
           strstr(text, "clang version ");
}

static bool optimize(Run *run)
{
    const Command *command = &run->command;
    Checker *checker = &run->checker;
    checker->trust = command->trust_rules ? TRUST_GATE : TRUST_NOTHING;
    checker->has_limit = command->stops;
    checker->limit = command->stop_after;
    VEC_EACH (const char *, name, &command->disabled)
        VEC_PUSH(&checker->arena, &checker->disabled, *name);
    run->options.rules = run->rules;
    run->options.is_last = command->says_last ? command->last : has_been_optimized(run->module);
    run->options.is_before_lto = command->before_lto;
    run->options.only_rules = command->no_builtin;
    run->options.accept = checker_accept;
    run->options.state = checker;
    run->options.experience = &run->experience;
    if (command->jobs > 1 && !prove_in_parallel(run))
        return false;
    Journal journal;
    journal_open(&journal, command, run->module, checker);
    VEC_EACH (Function *, function, &run->module->functions) {
        journal_before_function(&journal, *function);
        const Optimized optimized = optimize_function(*function, &run->options);
        journal_after_function(&journal, *function, &optimized);
    }
    if (run->options.is_last && !command->no_builtin) {
        twins_join(run->module, &run->options);
        cold_code_share(run->module, &run->options);
    }
    const bool reported = journal_close(&journal, &run->diag);
    warn_of_unknown_names(run);
    say_why(run);
    return reported && write_module(run);
}

static bool list_rules(Run *run)
{
    Buf text = {0};
    listing_write(&text, run->rules);
    const bool written = file_write(run->command.output, buf_view(&text), &run->diag);
    buf_release(&text);
    return written;
}

static int work(Run *run)
{
    const Command *command = &run->command;
    if (!command->no_builtin)
        rules_add_builtin(run->rules);
    const unsigned builtin_count = rules_count(run->rules);
    if (!user_rules_add(&run->context.arena, run->rules, &command->rule_files, &run->diag) ||
        !choose_packs(run) || !check_why(run) || (!command->list_rules && !read_module(run)))
        return EXIT_ERROR;
    const Verdict verdict = user_rules_prove(run->rules, builtin_count, run->checker.cache);
    for (unsigned i = builtin_count; i < rules_count(run->rules); i++)
        *map_slot(&run->context.arena, &run->options.wanted,
                  str_of(rule_name(rules_at(run->rules, i)))) = run;
    if (verdict != VERDICT_PROVED)
        return verdict == VERDICT_REFUTED ? EXIT_REFUTED : EXIT_UNDECIDED;
    return (command->list_rules ? list_rules : optimize)(run) ? EXIT_WRITTEN : EXIT_ERROR;
}

int main(int argc, char **argv)
{
    Run run = {0};
    const Command *command = &run.command;
    void *padding = heap_use_huge_pages();
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is an error like a full disk */
    const OptionsEnd end = command_parse(&run.context.arena, argc, argv, &run.command, &run.diag);
    int status = end == OPTIONS_WRONG ? EXIT_ERROR : EXIT_WRITTEN;
    if (end == OPTIONS_READ) {
        Cache *cache = command->no_cache ? cache_new_in_memory() : cache_new(command->cache);
        run.checker.cache = cache;
        run.rules = rules_new();
        status = work(&run);
        cache_flush(cache);
        if (cache_warning(cache))
            terminal_complain("%s\n", cache_warning(cache));
        checker_release(&run.checker);
        cache_free(cache);
        rules_free(run.rules);
    }
    if (diag_failed(&run.diag))
        terminal_complain("%s\n", run.diag.message);
    arena_release(&run.context.arena);
    free(padding);
    return status;
}
