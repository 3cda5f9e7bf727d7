#include "tools/peepverify/lit.h"

#include "ir/llvm/llvm.h"
#include "support/file.h"
#include "tools/peepverify/each_pass.h"
#include "tools/peepverify/run_lines.h"

typedef struct {
    const Settings *settings;
    const CaseSink *sink;
    Opt opt;
    Map flags;
    double share, share_left; /* of the work: this test's, and what follows it */
} Lit;

/* Such a pass may rightly change a function in a way that only its callers justify. */
static bool may_use_callers(const Pipeline *pipeline, Str test)
{
    bool is_wide = false;
    VEC_EACH (const Pass, pass, &pipeline->list)
        is_wide |= pass->scope < SCOPE_FUNCTION;
    return is_wide && (strstr(test.ptr, " internal ") || strstr(test.ptr, " private "));
}

static bool find_whole(const Lit *lit, Context *context, const Pipeline *pipeline,
                       const Source *test, Case model, Diag *diag)
{
    Arena *arena = &context->arena;
    /* With no pass, opt still upgrades the test and gives it the target of the flags. */
    const Source input = {test->name,
                          .text = installed_run(arena, opt_command(arena, &pipeline->opt, "verify"),
                                                test->text, test->name, diag)
                                      .out};
    Module *before = diag_failed(diag) ? NULL : llvm_read(context, &input, diag);
    Cases cases = {.may_be_none = lit->settings->shard.count > 1, .share_left = lit->share_left};
    if (!before || !cases_add_optimized(context, lit->settings, before, &pipeline->opt,
                                        pipeline->passes, &cases, diag))
        return false;
    const Words command = opt_command(arena, &pipeline->opt, pipeline->passes);
    model.command = words_join(arena, WORDS_WITH(arena, command, test->name));
    model.lacks_context = may_use_callers(pipeline, test->text);
    VEC_EACH (Case, item, &cases.list) {
        model.name = item->name;
        model.pair = item->pair;
        model.unsupported =
            item->error ? "the pass changed the function's signature" : item->unsupported;
        *item = model;
    }
    return lit->sink->take(lit->sink->context, &cases);
}

static bool give_one(const Lit *lit, Case item)
{
    return lit->sink->take(lit->sink->context,
                           &(Cases){.list = {&item, 1, 1}, .share_left = lit->share_left});
}

static bool find_for_line(const Lit *lit, Context *context, const Source *test, const RunLine *line)
{
    Arena *arena = &context->arena;
    const Str place =
        str_format(arena, "%s:%u", test->name, source_position(test, line->offset).line);
    Case model = {STR("*"), place, .unsupported = line->refusal,
                  .pass = str_of(line->passes ? line->passes : "(none)"),
                  .file = str_of(test->name)};
    if (line->refusal)
        return give_one(lit, model);
    Pipeline pipeline = {
        {words_with(arena, lit->opt.command, WORDS_WITH(arena, line->flags, NULL).items),
         lit->opt.release},
        .passes = line->passes};
    Diag diag = {0};
    const bool goes_on =
        pipeline_open(arena, &pipeline, test->name, &diag) &&
        (lit->settings->each_pass ? each_pass_find_in(lit->settings, &pipeline, test, lit->share,
                                                      lit->share_left, lit->sink, &diag)
                                  : find_whole(lit, context, &pipeline, test, model, &diag));
    model.unsupported = diag.message;
    return diag_failed(&diag) ? give_one(lit, model) : goes_on;
}

static bool find_for_test(const Lit *lit, Context *context, const char *path)
{
    Arena *arena = &context->arena;
    Source test;
    Diag diag = {0};
    if (!source_read(arena, path, &test, &diag))
        return give_one(lit, (Case){str_of(path), .error = diag.message});
    const RunLines lines = run_lines_of(arena, &lit->flags, test.text);
    VEC_EACH (const RunLine, line, &lines)
        if (!find_for_line(lit, context, &test, line))
            return false;
    const char *warning =
        str_format(arena, "%s: warning: no RUN: line runs opt's passes on it", test.name).ptr;
    return lines.len ||
           lit->sink->take(lit->sink->context,
                           &(Cases){.warnings = {&warning, 1, 1}, .share_left = lit->share_left});
}

void lit_find(const Settings *settings, const CaseSink *sink, Diag *diag)
{
    Arena arena = {0};
    Paths paths = {0};
    Lit lit = {settings, .sink = sink};
    VEC_EACH (const char *, path, &settings->files)
        file_find(&arena, *path, ".ll", &paths, diag);
    if (opt_find(&arena, settings->opt, settings->program, &lit.opt, diag)) {
        const Words ask = WORDS_WITH(&arena, lit.opt.command, "--help-hidden");
        lit.flags = run_lines_learn_flags(
            &arena, installed_run(&arena, ask, STR(""), settings->program, diag).out);
    }
    bool goes_on = !diag_failed(diag);
    for (uint32_t i = 0; goes_on && i < paths.len; i++) {
        Context context = {0};
        lit.share = 1.0 / paths.len;
        lit.share_left = (double)(paths.len - i - 1) / paths.len;
        goes_on = find_for_test(&lit, &context, paths.items[i]);
        arena_release(&context.arena);
    }
    arena_release(&arena);
}
