#include "tools/peeprule/settings.h"

#define AT(field) OPTION_FIELD(Settings, field)
static const Option options[] = {
    {.help = "Rules"},
    {"-o OUT", AT(output),
     "write the rules here (default: standard output); with --mine, a folder"},
    {"--name NAME", AT(name), "call the learned rule so (default: after the file)"},
    {"--as-is", AT(as_is), "leave the rules of FILE.rules as they are, and do not prove them"},
    {"--timeout SECONDS", AT(timeout),
     "settle for the best rule so far after this long (default: 45)"},
    {"--verbose", AT(verbose), "print each step, and each precondition that is tried"},
    {"--quiet", AT(quiet), "print no progress and no notes"},

    {.help = "For LLVM"},
    {"--proof FILE", AT(proof), "write the general @src and @tgt, for alive-tv"},
    {"--tests FILE", AT(tests), "write a lit test"},
    {"--cpp FILE", AT(cpp), "write a function with PatternMatch"},

    {.help = "Mining"},
    {"--mine", AT(mine), "find rules for the expressions of optimized IR"},
    {"--opt COMMAND", AT(opt), "drop what this folds already, such as 'opt -O2 -S'"},
    {"-j N", AT(jobs), "work in N processes (default: 1)", 1, OPTION_MOST_JOBS},
    {"--shard K/N", AT(shard), "take only the Kth of N parts of the expressions"},
    {"--time SECONDS", AT(time), "stop after this long; the same command goes on from there"},
};

static const Program peeprule = {
    "peeprule",
    "Usage: peeprule [OPTION]... EXAMPLE.ll\n"
    "   or: peeprule [OPTION]... FILE.rules\n"
    "   or: peeprule --mine [OPTION]... FILE.ll... -o DIR\n"
    "Make a proved, general rule of one example: @src and @tgt, or @src alone. Given\n"
    "rules, add the precondition that a refuted one lacks, and widen a proved one.\n",
    "Exit status: 0 the rules are proved, 1 the example is wrong, 2 bad usage or\n"
    "input, 3 no rule was found.\n"
    "\n"
    "Examples:\n"
    "  peeprule missed.ll -o missed.rules --tests test.ll --cpp fold.cpp\n"
    "  peeprule team.rules -o team.rules\n"
    "  peeprule --mine --opt 'opt -O2 -S' -j 8 --time 600 *.ll -o mined\n",
    options, COUNT_OF(options)};

static const char *flaw_of(const Settings *settings)
{
    if (!settings->inputs.len)
        return "no input file";
    if (settings->mine &&
        (settings->name || settings->as_is || settings->proof || settings->tests || settings->cpp))
        return "--mine writes only rules; give its file of them to another run";
    if (settings->mine)
        return settings->output ? NULL : "--mine needs -o DIR";
    if (settings->opt || settings->shard.count || settings->time > 0)
        return "--opt, --shard and --time go with --mine";
    return settings->inputs.len > 1 ? "it takes one input file, unless with --mine" : NULL;
}

OptionsEnd peeprule_read_settings(Arena *arena, int argc, char **argv, Settings *settings,
                                  Diag *diag)
{
    *settings = (Settings){.timeout = 45, .jobs = 1};
    const OptionsEnd end =
        options_read(arena, &peeprule, argc, argv, settings, &settings->inputs, diag);
    if (end != OPTIONS_READ || !flaw_of(settings))
        return end;
    diag_about(diag, "peeprule", "%s; see --help", flaw_of(settings));
    return OPTIONS_WRONG;
}
