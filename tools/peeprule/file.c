/* A run on one file, of examples or of rules. */
#include <ctype.h>
#include <stdio.h>
#include <unistd.h>

#include "ir/llvm/llvm.h"
#include "learn/example/generalize.h"
#include "learn/llvm/llvm.h"
#include "learn/repair/repair.h"
#include "learn/search/search.h"
#include "support/file.h"
#include "tools/installed.h"
#include "tools/language.h"
#include "tools/peeprule/settings.h"
#include "tools/terminal.h"
#include "verify/pairing.h"

typedef struct {
    const Settings *settings;
    Learner learner;
    Context context;
    Source source;
    Buf rules;
    LearnedEnd end; /* the worst */
    Map names;
    Diag *diag;
} Job;

/* On one line of a terminal, which an empty step clears. */
static void show_progress(const char *step)
{
    fputs("\r\033[K", stderr);
    terminal_complain("%.72s", step);
}

static void log_progress(const char *step)
{
    terminal_complain("%s%s", step, *step ? "\n" : "");
}

static void take(Job *job, Learned learned)
{
    learner_say(&job->learner, "%s", "");
    if (!job->settings->quiet || learned.end != LEARNED)
        terminal_complain("%.*s", STR_ARG(learned.notes));
    buf_text(&job->rules, job->rules.len && learned.text.len ? "\n" : "");
    buf_str(&job->rules, learned.text);
    job->end = learned.end > job->end ? learned.end : job->end;
}

/* ---- Examples */

/* After the function's suffix, or else after the file. Any text is made a legal, unused name. */
static Str rule_name_for(Job *job, Str suffix)
{
    Arena *arena = &job->context.arena;
    const char *base = basename(job->source.name);
    const Str stem =
        job->settings->name ? str_of(job->settings->name) : (Str){base, strcspn(base, ".")};
    const bool is_own = suffix.len > 1 && isalpha((unsigned char)suffix.ptr[1]) &&
                        !isalnum((unsigned char)suffix.ptr[0]) && !job->settings->name;
    Str name = is_own ? str_copy(arena, (Str){suffix.ptr + 1, suffix.len - 1})
                      : str_format(arena, "%.*s%.*s", STR_ARG(stem), STR_ARG(suffix));
    for (char *at = (char *)name.ptr; *at; at++)
        *at = isalnum((unsigned char)*at) || *at == '_' ? *at : '-';
    if (!isalpha((unsigned char)name.ptr[0]))
        name = str_format(arena, "rule-%s", name.ptr);
    while (map_get(&job->names, name))
        name = str_format(arena, "%s-again", name.ptr);
    *map_slot(arena, &job->names, name) = job;
    return name;
}

static bool is_comparable(const Function *a, const Function *b)
{
    bool same = a->result == b->result && a->args.len == b->args.len;
    for (unsigned i = 0; same && i < a->args.len; i++)
        same = a->args.items[i]->type == b->args.items[i]->type;
    return same;
}

static bool learn_example(Job *job, const Function *source, Str suffix)
{
    Arena *arena = &job->context.arena;
    const Function *target =
        pairing_find(source->module, str_format(arena, "tgt%.*s", STR_ARG(suffix)));
    if (target && !is_comparable(source, target))
        return diag_at(job->diag, &job->source, target->offset,
                       "@%.*s and @%.*s have different signatures", STR_ARG(source->name),
                       STR_ARG(target->name));
    learner_start_clock(&job->learner);
    if (!target && !(target = search_target(&job->learner, source, 3))) {
        Diag diag = {0};
        diag_at(&diag, &job->source, source->offset, "nothing cheaper than @%.*s was found",
                STR_ARG(source->name));
        take(job, (Learned){LEARNED_NOTHING, .notes = str_format(arena, "%s\n", diag.message)});
        return true;
    }
    const Pair pair = {source->name, source, target, source->module->undef, false};
    take(job, generalize(&job->learner, arena, &pair, rule_name_for(job, suffix)));
    return true;
}

static bool learn_examples(Job *job)
{
    const Module *module = llvm_read(&job->context, &job->source, job->diag);
    if (!module)
        return false;
    const Function *only = NULL;
    unsigned defined = 0, sources = 0;
    VEC_EACH (Function *, it, &module->functions) {
        const Function *function = *it;
        if (!function->blocks.len)
            continue;
        only = function;
        defined++;
        if (!str_starts(function->name, STR("src")))
            continue;
        sources++;
        if (!learn_example(job, function, (Str){function->name.ptr + 3, function->name.len - 3}))
            return false;
    }
    if (!sources && defined == 1 && !str_starts(only->name, STR("tgt")))
        return learn_example(job, only, STR(""));
    return sources || diag_at(job->diag, &job->source, 0, "there is no function @src");
}

/* ---- Outputs */

static bool write_outputs(Job *job)
{
    const Settings *settings = job->settings;
    const Source source =
        source_of_text(&job->context.arena, job->source.name, buf_view(&job->rules));
    RuleSet *set = rules_new();
    Buf proof = {0}, tests = {0}, cpp = {0}, notes = {0};
    bool written = rules_add_source(set, &source, RULES_NATIVE, job->diag);
    if (written && settings->proof)
        export_proof(&proof, set);
    if (written && settings->tests)
        export_tests(&tests, &job->learner, set);
    if (written && settings->cpp)
        export_cpp(&cpp, set, &notes);
    terminal_complain("%s", buf_view(&notes).ptr);
    written = written &&
              (!settings->proof || file_write(settings->proof, buf_view(&proof), job->diag)) &&
              (!settings->tests || file_write(settings->tests, buf_view(&tests), job->diag)) &&
              (!settings->cpp || file_write(settings->cpp, buf_view(&cpp), job->diag));
    buf_release(&proof);
    buf_release(&tests);
    buf_release(&cpp);
    buf_release(&notes);
    rules_free(set);
    return written;
}

static bool work(Job *job)
{
    const Settings *settings = job->settings;
    const char *path = settings->inputs.items[0];
    Language language;
    if (!language_choose(path, NULL, &language, job->diag) ||
        !installed_read(&job->context.arena, path, &job->source, job->diag))
        return false;
    if (language != LANGUAGE_RULES && (language != LANGUAGE_LLVM || settings->as_is))
        return diag_about(job->diag, path,
                          settings->as_is ? "--as-is takes a .rules file"
                                          : "expected LLVM IR or a .rules file");
    if (settings->as_is)
        buf_str(&job->rules, job->source.text);
    else if (language == LANGUAGE_RULES)
        take(job, repair_file(&job->learner, &job->context.arena, &job->source));
    else if (!learn_examples(job))
        return false;
    if (job->end == LEARNED_BAD_INPUT || (job->end != LEARNED && !job->rules.len))
        return true;
    /* A rule that could not be repaired stays in its file, but is not handed on. */
    const bool are_proved = job->end == LEARNED || language == LANGUAGE_LLVM;
    return (!are_proved || write_outputs(job)) &&
           ((settings->as_is && !settings->output) ||
            file_write(settings->output ? settings->output : "-", buf_view(&job->rules),
                       job->diag));
}

int run_one_file(const Settings *settings, Diag *diag)
{
    static const int statuses[] = {[LEARNED] = EXIT_PROVED,
                                   [LEARNED_NOTHING] = EXIT_NO_RULE,
                                   [LEARNED_WRONG] = EXIT_WRONG,
                                   [LEARNED_BAD_INPUT] = EXIT_ERROR};
    Job job = {settings, learner_new(), .diag = diag};
    job.learner.seconds = settings->timeout;
    job.learner.progress = settings->verbose                           ? log_progress
                           : !settings->quiet && isatty(STDERR_FILENO) ? show_progress
                                                                       : NULL;
    const int status = work(&job) ? statuses[job.end] : EXIT_ERROR;
    buf_release(&job.rules);
    learner_release(&job.learner);
    arena_release(&job.context.arena);
    return status;
}
