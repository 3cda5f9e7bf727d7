#include "tools/peepfuzz/settings.h"

enum { MOST_SECONDS = 1000000000, MOST_TIMEOUT = 86400 };

static const char *choose_inputs(void *state)
{
    static const char *const names[] = {
        [INPUTS_TINY] = "tiny",   [INPUTS_RANDOM] = "random", [INPUTS_RULES] = "rules",
        [INPUTS_FILES] = "files", [INPUTS_LOOPS] = "loops",   [INPUTS_CALLS] = "calls"};
    Settings *settings = state;
    for (settings->inputs = INPUTS_TINY; settings->inputs < COUNT_OF(names); settings->inputs++)
        if (strcmp(settings->only, names[settings->inputs]) == 0)
            return NULL;
    return "expects tiny, random, loops, calls, rules or files";
}

#define AT(field) OPTION_FIELD(Settings, field)
static const Option options[] = {
    {.help = "The target (default: our own optimizer, with its checks off)"},
    {"--opt COMMAND", AT(command), "a shell command that filters standard input to output"},
    {"-x LANGUAGE", AT(language), "ll, mlir or mir (default: that of the first file, or ll)"},
    {"--timeout S", AT(timeout), "seconds after which it is said to hang (default: 10)", 1,
     MOST_TIMEOUT},
    {"--rules FILE", AT(rule_files), "ours, with these rules too, unproved and tried first"},
    {"--pack NAME", AT(packs), "ours, with this pack too"},

    {.help = "The inputs"},
    {"--from FILE", AT(from), "mutate the functions of this file; may be repeated"},
    {"--only KIND", AT(only), "one kind only: tiny, random, loops, calls, rules or files",
     .then = choose_inputs},
    {"--seed N", AT(seed), "(default: 1)"},

    {.help = "The campaign (default: until interrupted)"},
    {"--seconds S", AT(seconds), "stop after this time", 1, MOST_SECONDS},
    {"--runs N", AT(runs), "stop after N inputs, counting those of all shards", 1, INT64_MAX},
    {"--shard K/N", AT(shard), "do part K, from 1, of N"},
    {"-j N", AT(jobs), "work in N processes (default: 1)", 1, OPTION_MOST_JOBS},

    {.help = "Output"},
    {"-o DIR", AT(output), "the folder for the findings, or the file for --reduce"},
    {"--known DIR", AT(known), "pass over the findings that DIR has; may be repeated"},
    {"--reduce FILE", AT(reduce), "only shrink the first function of FILE that fails"},
};

static const Program peepfuzz = {
    "peepfuzz",
    "Usage: peepfuzz [OPTION]... -o DIR\n"
    "  or:  peepfuzz [OPTION]... --reduce FILE [-o OUT]\n"
    "Find functions that an optimizer miscompiles, and write each to DIR, reduced\n"
    "and confirmed, as a pair. The same command again resumes the campaign.\n",
    "Exit status: 0 nothing was found, 1 a miscompilation, crash or hang was, 2 bad\n"
    "usage or input, or a target that does not work.\n"
    "\n"
    "Examples:\n"
    "  peepfuzz --seconds 60 -o findings\n"
    "  peepfuzz --opt 'opt-19 -S -passes=instcombine' --from tests.ll -j 8 -o findings\n"
    "  peepfuzz --opt 'opt-19 -S -passes=instcombine' --reduce failing.ll\n",
    options, COUNT_OF(options)};

static const char *find_conflict(const Settings *settings)
{
    if (settings->reduce && (settings->from.len || settings->known.len || settings->inputs ||
                             settings->runs || settings->seconds || settings->shard.count > 1))
        return "--reduce runs no campaign, so it takes none of a campaign's options";
    if (!settings->reduce && !settings->output)
        return "-o must name a folder for the findings";
    if (settings->command && (settings->rule_files.len || settings->packs.len))
        return "--rules and --pack are for our own optimizer, not for --opt";
    if (settings->inputs >= INPUTS_LOOPS && settings->language &&
        strcmp(settings->language, "ll") != 0)
        return "--only loops and --only calls are for LLVM IR";
    if (settings->inputs == INPUTS_FILES ? !settings->from.len
                                         : settings->inputs && settings->from.len)
        return "--only files needs --from, and no other kind uses it";
    return NULL;
}

OptionsEnd peepfuzz_read_settings(Arena *arena, int argc, char **argv, Settings *settings,
                                  Diag *diag)
{
    *settings = (Settings){.seed = 1, .timeout = 10, .jobs = 1, .shard = {1, 1}};
    Words others = {0};
    const OptionsEnd end = options_read(arena, &peepfuzz, argc, argv, settings, &others, diag);
    if (end != OPTIONS_READ)
        return end;
    if (others.len)
        diag_about(diag, "peepfuzz", "unexpected '%s'; files are given with --from or --reduce",
                   others.items[0]);
    else if (find_conflict(settings))
        diag_about(diag, "peepfuzz", "%s; see --help", find_conflict(settings));
    return diag_failed(diag) ? OPTIONS_WRONG : OPTIONS_READ;
}
