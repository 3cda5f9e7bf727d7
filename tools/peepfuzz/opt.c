#include "tools/peepfuzz/opt.h"

#include "tools/passes/changes.h"

static bool is_wanted(const void *context, Str function)
{
    (void)context;
    (void)function;
    return true;
}

static const char *command_for(Arena *arena, const Pipeline *pipeline, Str passes)
{
    return words_join(arena, opt_command(arena, &pipeline->opt, str_copy(arena, passes).ptr)).ptr;
}

/* As in "dse", from "cgscc(function(dse<>))". */
static Str unwrapped(const Pass *pass)
{
    const char *open = memrchr(pass->alone.ptr, '(', pass->alone.len);
    const Str element = open ? (Str){open + 1, strcspn(open + 1, ")")} : pass->alone;
    return str_find(element, "<>") ? pass->name : element;
}

/* A pass may stand in the pipeline more than once, with other parameters. */
static void add_stages(Arena *arena, const Pipeline *pipeline, const Change *step, Stages *stages)
{
    Map seen = {0};
    VEC_EACH (const Pass, pass, &pipeline->list) {
        void **slot =
            str_equal(pass->name, step->pass) ? map_slot(arena, &seen, pass->alone) : NULL;
        if (!slot || *slot)
            continue;
        *slot = &seen;
        VEC_PUSH(arena, stages,
                 (Stage){pass->name, command_for(arena, pipeline, pass->alone),
                         command_for(arena, pipeline, unwrapped(pass)), step->before});
    }
}

static Stages list_stages(void *state, Arena *arena, Str input)
{
    const Pipeline *pipeline = state;
    const Source source = source_of_text(arena, "a case", input);
    Changes wholes = {0}, steps = {0};
    Stages stages = {0};
    changes_trace(arena, pipeline, &source, is_wanted, NULL, &wholes, &(Diag){0});
    VEC_EACH (const Change, whole, &wholes)
        changes_replay(arena, pipeline, whole, &steps);
    VEC_EACH (const Change, step, &steps)
        add_stages(arena, pipeline, step, &stages);
    return stages;
}

static bool runs(Arena *arena, Words command)
{
    Diag diag = {0};
    installed_run(arena, command, STR(""), "", &diag);
    return !diag_failed(&diag);
}

static const char *without_parameters(Arena *arena, const char *option)
{
    char *bare = arena_alloc(arena, strlen(option) + 1), *end = bare;
    for (bool is_inside = false; *option; is_inside &= *option++ != '>') {
        is_inside |= *option == '<';
        if (!is_inside)
            *end++ = *option;
    }
    return bare;
}

/* Releases differ in the parameters that a pass takes. */
static const char *in_release(Arena *arena, const char *command, unsigned release)
{
    Words words = {0};
    if (!words_split(arena, str_of(command), &words) || !words.len)
        return NULL;
    words.items[0] = str_format(arena, "opt-%u", release).ptr;
    if (runs(arena, words))
        return words_join(arena, words).ptr;
    VEC_EACH (const char *, word, &words)
        *word = without_parameters(arena, *word);
    return runs(arena, words) ? words_join(arena, words).ptr : NULL;
}

/* Takes the pipeline out of the words, and what only says how the text goes in and out. */
static const char *take_pipeline(Arena *arena, Words words, Words *rest)
{
    const char *passes = NULL;
    for (unsigned i = 0; i < words.len; i++) {
        const char *word = words.items[i], *name = word + strspn(word, "-");
        const bool is_option = name != word;
        if (is_option && str_starts(str_of(name), STR("passes=")))
            passes = name + strlen("passes=");
        else if (is_option && strcmp(name, "passes") == 0 && i + 1 < words.len)
            passes = words.items[++i];
        else if (is_option && name[0] == 'O' && strlen(name) == 2)
            passes = name;
        else if (is_option && strcmp(name, "o") == 0)
            i++;
        else if (!is_option || (*name && strcmp(name, "S") != 0))
            VEC_PUSH(arena, rest, word);
    }
    return passes;
}

KnownOpt opt_recognize(Arena *arena, const char *command)
{
    Words words = {0}, rest = {0};
    Pipeline *pipeline = ARENA_NEW(arena, Pipeline);
    Diag diag = {0};
    if (!command || strpbrk(command, "|&$`\n") || !words_split(arena, str_of(command), &words) ||
        !words.len || !str_starts(str_of(basename(words.items[0])), STR("opt")))
        return (KnownOpt){0};
    pipeline->passes = take_pipeline(arena, words, &rest);
    if (!pipeline->passes ||
        !opt_find(arena, words_join(arena, rest).ptr, "", &pipeline->opt, &diag) ||
        !pipeline_open(arena, pipeline, "", &diag))
        return (KnownOpt){0};
    const bool has_many = strchr(pipeline->passes, ',') || strstr(pipeline->passes, "<O") ||
                          pipeline->passes[0] == 'O';
    const Str pass = has_many ? STR("") : pipeline->list.items[0].name;
    return (KnownOpt){has_many ? list_stages : NULL, in_release, pipeline, pass,
                      .is_global = !str_starts(pass, STR("inst"))};
}
