#include "tools/peepopt/command.h"

#include <getopt.h>
#include <limits.h>

#include "tools/option.h"

const char command_help[] =
    "Usage: peepopt [OPTION]... IN [-o OUT]\n"
    "Optimize LLVM IR, MLIR or GlobalISel MIR, and prove each rewrite before it is\n"
    "applied. `-` is standard input or output, and OUT is standard output by default.\n"
    "\n"
    "What to do:\n"
    "  -x LANGUAGE         ll, mlir or mir (default: by extension)\n"
    "  --pack NAME         afterwards run this pack: lower, narrow32 or gpu\n"
    "  --rules FILE        prove these .rules or .opt rules, then use them too\n"
    "  --llvm-version N    write nothing newer than LLVM N (default: the clang\n"
    "                      release in llvm.ident, or else 22)\n"
    "  --list-rules        print each rule with the extent of its proof, and stop\n"
    "\n"
    "Proofs:\n"
    "  --trust-rules       skip the check where the gate has proved the rule\n"
    "  --cache PATH        keep proofs here (default: $XDG_CACHE_HOME/peep)\n"
    "  --no-cache          neither read nor keep proofs\n"
    "  -j N                prove in N processes (default: 1)\n"
    "\n"
    "Finding out what happened:\n"
    "  --stats             count the rewrites by rule\n"
    "  --explain           show each rewrite: its rule, place, before and after\n"
    "  --stop-after N      apply only the first N rewrites\n"
    "  --disable NAME      do not use this rule or combine\n"
    "  --emit-pairs FILE   write the pairs, for peepverify or alive-tv\n"
    "  --report FILE       write an HTML page of the rewrites\n"
    "  --junit FILE        write them as JUnit XML\n"
    "  --quiet             print no summary\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 the output was written, 1 a rule of --rules is refuted, 2 bad\n"
    "usage or input, 3 a rule of --rules is undecided.\n"
    "\n"
    "Examples:\n"
    "  peepopt in.ll -o out.ll\n"
    "  peepopt --rules team.rules --stats in.ll -o out.ll\n"
    "  peepopt --pack lower kernel.mlir -o lowered.mlir\n";

enum { OLDEST_LLVM = 15, NEWEST_LLVM = 22, MOST_JOBS = 1024 };

static const struct option options[] = {
    {"pack", required_argument, NULL, 'P'},
    {"rules", required_argument, NULL, 'R'},
    {"llvm-version", required_argument, NULL, 'L'},
    {"list-rules", no_argument, NULL, 'l'},
    {"trust-rules", no_argument, NULL, 'T'},
    {"cache", required_argument, NULL, 'C'},
    {"no-cache", no_argument, NULL, 'N'},
    {"stats", no_argument, NULL, 'S'},
    {"explain", no_argument, NULL, 'E'},
    {"stop-after", required_argument, NULL, 'A'},
    {"disable", required_argument, NULL, 'D'},
    {"emit-pairs", required_argument, NULL, 'p'},
    {"report", required_argument, NULL, 'r'},
    {"junit", required_argument, NULL, 'u'},
    {"quiet", no_argument, NULL, 'q'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {0},
};

static bool read_number(const char *option, unsigned least, unsigned most, unsigned *number,
                        Diag *diag)
{
    uint64_t value;
    const bool ok = option_number("peepopt", option, least, most, &value, diag);
    *number = (unsigned)value;
    return ok;
}

static bool read_option(Arena *arena, int key, char **argv, Command *command, Diag *diag)
{
    switch (key) {
    case 'o': command->output = optarg; return true;
    case 'x': command->language = optarg; return true;
    case 'p': command->pairs = optarg; return true;
    case 'r': command->report = optarg; return true;
    case 'u': command->junit = optarg; return true;
    case 'C':
        command->cache = optarg;
        command->no_cache = false;
        return true;
    case 'P': VEC_PUSH(arena, &command->packs, optarg); return true;
    case 'R': VEC_PUSH(arena, &command->rule_files, optarg); return true;
    case 'D': VEC_PUSH(arena, &command->disabled, optarg); return true;
    case 'l': return command->list_rules = true;
    case 'T': return command->trust_rules = true;
    case 'N': return command->no_cache = true;
    case 'S': return command->stats = true;
    case 'E': return command->explain = true;
    case 'q': return command->quiet = true;
    case 'h': return command->help = true;
    case 'V': return command->version = true;
    case 'j': return read_number("-j", 1, MOST_JOBS, &command->jobs, diag);
    case 'L':
        return read_number("--llvm-version", OLDEST_LLVM, NEWEST_LLVM, &command->llvm_version,
                           diag);
    case 'A':
        command->stops = true;
        return read_number("--stop-after", 0, UINT_MAX, &command->stop_after, diag);
    default: return option_refuse("peepopt", key, argv, diag);
    }
}

bool command_parse(Arena *arena, int argc, char **argv, Command *command, Diag *diag)
{
    *command = (Command){.output = "-", .jobs = 1};
    for (int key; (key = getopt_long(argc, argv, ":o:x:j:h", options, NULL)) != -1;)
        if (!read_option(arena, key, argv, command, diag))
            return false;
    command->input = argv[optind];
    if (command->help || command->version || command->list_rules || optind + 1 == argc)
        return true;
    return diag_about(diag, "peepopt", "%s; see --help",
                      command->input ? "it takes one input file" : "no input file");
}
