#include "fuzz/retry.h"

#include <errno.h>
#include <unistd.h>

#include "fuzz/input/copy.h"
#include "support/file.h"
#include "support/workers.h"

enum { THOROUGH_EFFORT = 16, SECONDS_FOR_A_FILE = 60 };

bool retry_module(Bench *bench, Context *context, const Module *module, Finding *finding,
                  Diag *diag)
{
    Module *copies = target_module(&bench->target, context, module->layout.text);
    VEC(Case) cases = {0};
    VEC_EACH (Function *, function, &module->functions) {
        const bool is_result = bench->only_names && str_starts((*function)->name, STR("tgt"));
        Function *copy = is_result ? NULL : copy_function(copies, *function, NULL);
        if (copy)
            VEC_PUSH(&context->arena, &cases, (Case){.function = copy});
    }
    target_apply(&bench->target, cases.items, cases.len);
    *finding = (Finding){0};
    bool any_taken = false;
    for (unsigned i = 0; i < cases.len && !finding->path.len; i++) {
        const Case *tried = &cases.items[i];
        const Suspicion suspicion = case_is_changed(tried)
                                        ? bench_judge(bench, tried, THOROUGH_EFFORT, true)
                                        : SUSPICION_NONE;
        any_taken |= tried->fate != FATE_REJECTED && tried->fate != FATE_SKIPPED;
        if (suspicion || tried->fate == FATE_CRASHED || tried->fate == FATE_HUNG)
            *finding = finding_make(bench, tried, suspicion);
    }
    if (!cases.len)
        return diag_about(diag, module->source.name,
                          "no function here is made only of what the reducer understands");
    return any_taken ||
           diag_about(diag, module->source.name, "the target rejects every function: %.*s",
                      STR_ARG(cases.items[0].message));
}

typedef struct {
    Bench bench;
    Arena *arena;
    Paths files;
    Map *paths;
} Namer;

static void name_file(void *state, size_t job, Buf *out)
{
    Namer *namer = state;
    Context context = {0};
    Source source;
    Finding finding;
    const Module *module = source_read(&context.arena, namer->files.items[job], &source, &(Diag){0})
                               ? namer->bench.target.format.read(&context, &source, &(Diag){0})
                               : NULL;
    if (module && retry_module(&namer->bench, &context, module, &finding, &(Diag){0}))
        buf_str(out, finding.path);
    arena_release(&context.arena);
}

static bool keep_name(void *state, const JobResult *result)
{
    Namer *namer = state;
    if (result->end == JOB_DONE && result->output.len)
        *map_slot(namer->arena, namer->paths, str_copy(namer->arena, result->output)) =
            namer->arena;
    return true;
}

bool retry_folder(const Bench *bench, Arena *arena, const char *folder, unsigned worker_count,
                  Map *paths, Diag *diag)
{
    Namer namer = {{bench->target, .only_names = true}, arena, .paths = paths};
    const Str inside = str_format(arena, "%s/.", folder);
    Paths files = {0};
    if (access(inside.ptr, R_OK) != 0)
        return diag_about(diag, folder, "cannot read: %s", strerror(errno));
    if (!file_find(arena, inside.ptr, str_format(arena, ".%s", bench->target.format.extension).ptr,
                   &files, diag))
        return false;
    VEC_EACH (const char *, file, &files) {
        const Str path = str_of(*file + inside.len + 1);
        *map_slot(arena, paths, path) = arena;
        if (!str_starts(path, STR("crashes/"))) /* whose names are the target's own words */
            VEC_PUSH(arena, &namer.files, *file);
    }
    const Workers workers = {namer.files.len,   worker_count,     SECONDS_FOR_A_FILE,
                             .context = &namer, .run = name_file, .deliver = keep_name};
    return workers_run(&workers, diag);
}
