#include "tools/peepopt/command.h"

#include "ir/ir.h"

static const char *use_cache(void *command)
{
    ((Command *)command)->no_cache = false;
    return NULL;
}

static const char *say_last(void *command)
{
    ((Command *)command)->says_last = true;
    return NULL;
}

static const char *stop(void *command)
{
    ((Command *)command)->stops = true;
    return NULL;
}

#define AT(field) OPTION_FIELD(Command, field)
static const Option options[] = {
    {.help = "What to do"},
    {"-x LANGUAGE", AT(language), "ll, mlir or mir (default: by extension)"},
    {"-o OUT", AT(output), "write here (default: standard output)"},
    {"--pack NAME", AT(packs), "afterwards run this pack: lower, narrow32 or gpu"},
    {"--rules FILE", AT(rule_files), "prove these .rules or .opt rules, then use them too"},
    {"--last", AT(last),
     "make only rewrites that pay in machine code (default: if clang has optimized the module)",
     .then = say_last},
    {"--before-lto", AT(before_lto),
     "with --last: the linker's passes are still to come, so ask more of a rewrite"},
    {"--no-builtin", AT(no_builtin), "use only those rules, and remove dead code"},
    {"--llvm-version N", AT(llvm_version),
     "write nothing newer than LLVM N (default: the clang release in llvm.ident, or else 22)",
     OLDEST_LLVM, NEWEST_LLVM},
    {"--list-rules", AT(list_rules), "print each rule with the extent of its proof, and stop"},

    {.help = "Proofs"},
    {"--trust-rules", AT(trust_rules), "skip the check where the gate has proved the rule"},
    {"--cache PATH", AT(cache), "keep proofs here (default: $XDG_CACHE_HOME/peep)",
     .then = use_cache},
    {"--no-cache", AT(no_cache), "neither read nor keep proofs"},
    {"-j N", AT(jobs), "prove in N processes (default: 1)", 1, OPTION_MOST_JOBS},

    {.help = "Finding out what happened"},
    {"--stats", AT(stats), "count the rewrites by rule"},
    {"--explain", AT(explain), "show each rewrite: its rule, place, before and after"},
    {"--name TEXT", AT(name), "call the input so in messages and reports"},
    {"--why NAME", AT(why), "say where this rule nearly matched, and what stopped it"},
    {"--stop-after N", AT(stop_after), "apply only the first N rewrites", .then = stop},
    {"--disable NAME", AT(disabled), "do not use this rule or combine"},
    {"--emit-pairs FILE", AT(pairs), "write the pairs, for peepverify or alive-tv"},
    {"--report FILE", AT(report), "write an HTML page of the rewrites"},
    {"--junit FILE", AT(junit), "write them as JUnit XML"},
    {"--quiet", AT(quiet), "print no summary"},
};

static const Program peepopt = {
    "peepopt",
    "Usage: peepopt [OPTION]... IN [-o OUT]\n"
    "Optimize LLVM IR, MLIR or GlobalISel MIR, and prove each rewrite before it is\n"
    "applied. `-` is standard input or output.\n",
    "Exit status: 0 the output was written, 1 a rule of --rules is refuted, 2 bad\n"
    "usage or input, 3 a rule of --rules is undecided.\n"
    "\n"
    "Examples:\n"
    "  peepopt in.ll -o out.ll\n"
    "  peepopt --rules team.rules --stats in.ll -o out.ll\n"
    "  peepopt --pack lower kernel.mlir -o lowered.mlir\n",
    options, COUNT_OF(options)};

OptionsEnd command_parse(Arena *arena, int argc, char **argv, Command *command, Diag *diag)
{
    *command = (Command){.output = "-", .jobs = 1};
    Words files = {0};
    const OptionsEnd end = options_read(arena, &peepopt, argc, argv, command, &files, diag);
    command->input = files.len ? files.items[0] : NULL;
    if (end != OPTIONS_READ || command->list_rules || files.len == 1)
        return end;
    diag_about(diag, "peepopt", "%s; see --help",
               files.len ? "it takes one input file" : "no input file");
    return OPTIONS_WRONG;
}
