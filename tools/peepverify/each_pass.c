/* The changes of the real run are held whole. They are replayed, and their steps read and checked,
 * a portion at a time. */
#include "tools/peepverify/each_pass.h"

#include <ctype.h>

#include "ir/llvm/llvm.h"
#include "support/file.h"
#include "support/pack.h"
#include "support/workers.h"
#include "tools/terminal.h"

/* In bytes of IR: of the changes that each worker replays at a time, and of the steps that are read
 * at a time. */
enum { REPLAY_PORTION = 1 << 18, READING_PORTION = 1 << 24, LONGEST_NAME = 60 };

struct Origin {
    const Pipeline *pipeline;
    const Change *whole;
    Change step;
};

typedef struct {
    const Settings *settings;
    const Pipeline *pipeline;
    const Source *module;
    const CaseSink *sink;
    const Change *wholes; /* the portion that is being replayed */
    Arena arena;          /* for that portion */
    VEC(Origin) steps;
} Finder;

/* ---- Replaying, in workers */

static void replay(void *context, size_t job, Buf *out)
{
    const Finder *finder = context;
    Arena arena = {0};
    Changes steps = {0};
    changes_replay(&arena, finder->pipeline, &finder->wholes[job], &steps);
    if (steps.len)
        pack_str(out, steps.items[0].before);
    VEC_EACH (const Change, step, &steps) {
        pack_str(out, step->pass);
        pack_str(out, step->after);
        pack_number(out, step->is_local);
    }
    arena_release(&arena);
}

static bool keep_steps(void *context, const JobResult *result)
{
    Finder *finder = context;
    const Change *whole = &finder->wholes[result->job];
    if (result->end != JOB_DONE && whole->after.len)
        VEC_PUSH(&finder->arena, &finder->steps, (Origin){finder->pipeline, whole, *whole});
    Str bytes = str_copy(&finder->arena, result->output);
    Change step = {whole->function, .after = bytes.len ? unpack_str(&bytes) : bytes};
    while (bytes.len) {
        step.before = step.after;
        step.pass = unpack_str(&bytes);
        step.after = unpack_str(&bytes);
        step.is_local = unpack_number(&bytes);
        VEC_PUSH(&finder->arena, &finder->steps, (Origin){finder->pipeline, whole, step});
    }
    return true;
}

/* ---- From steps to cases */

/* The first function that an excerpt defines. */
static Function *read_excerpt(const Finder *finder, Context *context, Str text, const char *name,
                              Diag *diag)
{
    const Source source = source_of_text(&context->arena, name, text);
    Module *module = llvm_read(context, &source, diag);
    Function *first = NULL;
    if (!module)
        return NULL;
    module->llvm_version = finder->pipeline->opt.release;
    VEC_EACH (Function *, function, &module->functions)
        if ((*function)->blocks.len && (!first || (*function)->offset < first->offset))
            first = *function;
    if (!first)
        diag_about(diag, name, "the function cannot be read");
    return first;
}

/* `last` is the target of the case before, if there is one. */
static Case case_of(const Finder *finder, Context *context, const Origin *origin, Function **last)
{
    const Change *step = &origin->step;
    const Str file = str_of(finder->module->name);
    Case item = {
        step->function,  file, .pass = step->pass, .file = file, .lacks_context = !step->is_local,
        .origin = origin};
    Diag diag = {0};
    Function *before = *last && origin[-1].step.after.ptr == step->before.ptr
                           ? *last
                           : read_excerpt(finder, context, step->before, "<excerpt>", &diag);
    *last = read_excerpt(finder, context, step->after, "<excerpt>", &diag);
    if (before && *last)
        case_pair(&context->arena, finder->settings, before, *last, &item);
    else
        item.unsupported = str_copy(&context->arena, str_of(diag.message)).ptr;
    if (item.error)
        item.unsupported = "the pass changed the function's signature";
    item.error = NULL;
    return item;
}

static bool hand_over(const Finder *finder, double share, double share_left)
{
    bool goes_on = true;
    for (uint32_t next = 0; goes_on && next < finder->steps.len;) {
        Context context = {0};
        Cases cases = {0};
        Function *last = NULL;
        for (size_t size = 0; next < finder->steps.len && size < READING_PORTION; next++) {
            const Origin *origin = &finder->steps.items[next];
            VEC_PUSH(&context.arena, &cases.list, case_of(finder, &context, origin, &last));
            size += origin->step.after.len;
        }
        cases.share_left = share_left + share * (1 - (double)next / finder->steps.len);
        goes_on = finder->sink->take(finder->sink->context, &cases);
        arena_release(&context.arena);
    }
    return goes_on;
}

static bool go_through(Finder *finder, const Changes *changes, double share, double share_left,
                       Diag *diag)
{
    const unsigned jobs = finder->settings->jobs;
    bool goes_on = true;
    for (uint32_t start = 0, end = 0; goes_on && start < changes->len; start = end) {
        for (size_t size = 0;
             end < changes->len && (end - start < jobs || size < (size_t)REPLAY_PORTION * jobs);)
            size += changes->items[end++].before.len;
        finder->wholes = changes->items + start;
        const Workers workers = {end - start, jobs, .context = finder, .run = replay,
                                 .deliver = keep_steps};
        goes_on = workers_run(&workers, diag) &&
                  hand_over(finder, share * (end - start) / changes->len,
                            share_left + share * (changes->len - end) / changes->len);
        arena_release(&finder->arena);
        memset(&finder->steps, 0, sizeof finder->steps);
    }
    return goes_on;
}

static bool is_wanted(const void *settings, Str function)
{
    return settings_want(settings, function);
}

bool each_pass_find_in(const Settings *settings, const Pipeline *pipeline, const Source *module,
                       double share, double share_left, const CaseSink *sink, Diag *diag)
{
    Arena arena = {0};
    Changes changes = {0};
    Progress progress = progress_start("", 0);
    progress_say(&progress, "running the pipeline");
    bool goes_on = changes_trace(&arena, pipeline, module, is_wanted, settings, &changes, diag);
    progress_clear(&progress);
    if (goes_on && !changes.len) {
        Cases none = {.may_be_none = !settings->functions.len, .share_left = share_left};
        VEC_PUSH(&arena, &none.warnings,
                 str_format(&arena, "%s: warning: no pass changed any function%s", module->name,
                            settings->functions.len ? " that --func names" : "")
                     .ptr);
        goes_on = sink->take(sink->context, &none);
    }
    Finder finder = {settings, pipeline, module, .sink = sink};
    goes_on = goes_on && go_through(&finder, &changes, share, share_left, diag);
    arena_release(&arena);
    return goes_on;
}

/* What a compiler has made is known by the name of its source. */
static bool read_module(Arena *arena, const Settings *settings, Source *module, Diag *diag)
{
    const char *key = "source_filename = \"";
    if (!source_read(arena, settings->files.items[0], module, diag))
        return false;
    const char *name = settings->cc1.len ? strstr(module->text.ptr, key) : NULL;
    if (name)
        module->name =
            str_copy(arena, (Str){name + strlen(key), strcspn(name + strlen(key), "\"\n")}).ptr;
    return true;
}

void each_pass_find(const Settings *settings, const CaseSink *sink, Diag *diag)
{
    Arena arena = {0};
    Source module;
    Pipeline pipeline = {.passes = settings->passes, .clang = settings->cc1};
    if (read_module(&arena, settings, &module, diag) &&
        opt_find(&arena, settings->opt, module.name, &pipeline.opt, diag) &&
        pipeline_open(&arena, &pipeline, module.name, diag))
        each_pass_find_in(settings, &pipeline, &module, 1, 0, sink, diag);
    arena_release(&arena);
}

/* ---- Saving */

/* The hash keeps apart the pairs of runs that share the folder. */
static const char *stem_for(Arena *arena, const char *folder, const Change *step)
{
    char *name =
        (char *)str_format(arena, "%.*s-%.*s", STR_ARG(step->pass), STR_ARG(step->function)).ptr;
    for (char *at = name; *at; at++)
        *at = isalnum((uint8_t)*at) || *at == '-' ? *at : '_';
    return str_format(arena, "%s/%.*s-%08x", folder, LONGEST_NAME, name,
                      (unsigned)hash_mix(hash_bytes(step->before), hash_bytes(step->after)))
        .ptr;
}

Str each_pass_save(Arena *arena, const Settings *settings, const Case *item, Diag *diag)
{
    const Origin *origin = item->origin;
    const Change *step = &origin->step;
    const char *folder = settings->save ? settings->save : "peep-refuted";
    const char *stem = stem_for(arena, folder, step);
    const char *before = str_format(arena, "%s.before.ll", stem).ptr;
    const Recipe recipe = changes_recipe(arena, origin->pipeline, origin->whole, step);
    const char *input =
        str_equal(recipe.input, step->before) ? before : str_format(arena, "%s.start.ll", stem).ptr;
    if (!file_make_folder(folder, diag) || !file_write(before, step->before, diag) ||
        !file_write(str_format(arena, "%s.after.ll", stem).ptr, step->after, diag) ||
        (input != before && !file_write(input, recipe.input, diag)))
        return (Str){0};
    const Words command =
        opt_command(arena, &origin->pipeline->opt, str_copy(arena, recipe.passes).ptr);
    return words_join(arena, WORDS_WITH(arena, command, input));
}
