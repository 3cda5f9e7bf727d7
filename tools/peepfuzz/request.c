#include "tools/peepfuzz/request.h"

#include <getopt.h>
#include <stdlib.h>

#include "tools/option.h"

const char request_help[] =
    "Usage: peepfuzz [OPTION]... -o DIR\n"
    "  or:  peepfuzz [OPTION]... --reduce FILE [-o OUT]\n"
    "Find functions that an optimizer miscompiles, and write each to DIR, reduced\n"
    "and confirmed, as a pair. The same command again resumes the campaign.\n"
    "\n"
    "The target (default: our own optimizer, with its checks off):\n"
    "  --opt COMMAND    a shell command that filters standard input to output\n"
    "  -x LANGUAGE      ll, mlir or mir (default: that of the first file, or ll)\n"
    "  --timeout S      seconds after which it is said to hang (default: 10)\n"
    "  --rules FILE     ours, with these rules too, unproved and tried first\n"
    "  --pack NAME      ours, with this pack too\n"
    "\n"
    "The inputs:\n"
    "  --from FILE      mutate the functions of this file; may be repeated\n"
    "  --only KIND      one kind only: tiny, random, rules or files\n"
    "  --seed N         (default: 1)\n"
    "\n"
    "The campaign (default: until interrupted):\n"
    "  --seconds S      stop after this time\n"
    "  --runs N         stop after N inputs, counting those of all shards\n"
    "  --shard K/N      do part K, from 1, of N\n"
    "  -j N             work in N processes (default: 1)\n"
    "\n"
    "  --reduce FILE    only shrink the first function of FILE that fails\n"
    "  --help, --version\n"
    "\n"
    "Exit status: 0 nothing was found, 1 a miscompilation, crash or hang was, 2 bad\n"
    "usage or input, or a target that does not work.\n"
    "\n"
    "Examples:\n"
    "  peepfuzz --seconds 60 -o findings\n"
    "  peepfuzz --opt 'opt-19 -S -passes=instcombine' --from tests.ll -j 8 -o findings\n"
    "  peepfuzz --opt 'opt-19 -S -passes=instcombine' --reduce failing.ll\n";

enum { MOST_JOBS = 1024, MOST_SHARDS = 1000000, MOST_SECONDS = 1000000000, MOST_TIMEOUT = 86400 };

static const struct option options[] = {
    {"opt", required_argument, NULL, 'O'},    {"timeout", required_argument, NULL, 't'},
    {"rules", required_argument, NULL, 'R'},  {"pack", required_argument, NULL, 'P'},
    {"from", required_argument, NULL, 'f'},   {"only", required_argument, NULL, 'k'},
    {"seed", required_argument, NULL, 'e'},   {"seconds", required_argument, NULL, 's'},
    {"runs", required_argument, NULL, 'n'},   {"shard", required_argument, NULL, 'S'},
    {"reduce", required_argument, NULL, 'r'}, {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},      {0},
};

static bool read_shard(Request *request, Diag *diag)
{
    char *end = NULL;
    request->shard = strtoull(optarg, &end, 10);
    request->shard_count = *end == '/' ? strtoull(end + 1, &end, 10) : 0;
    return (!*end && request->shard >= 1 && request->shard <= request->shard_count &&
            request->shard_count <= MOST_SHARDS) ||
           diag_about(diag, "peepfuzz", "--shard expects K/N with K from 1 to N, not '%s'", optarg);
}

static bool read_inputs(Request *request, Diag *diag)
{
    static const char *const names[] = {[INPUTS_TINY] = "tiny",
                                        [INPUTS_RANDOM] = "random",
                                        [INPUTS_RULES] = "rules",
                                        [INPUTS_FILES] = "files"};
    for (request->inputs = INPUTS_TINY; request->inputs < COUNT_OF(names); request->inputs++)
        if (strcmp(optarg, names[request->inputs]) == 0)
            return true;
    return diag_about(diag, "peepfuzz", "--only expects tiny, random, rules or files, not '%s'",
                      optarg);
}

static bool read_option(Arena *arena, int key, char **argv, Request *request, Diag *diag)
{
    switch (key) {
    case 'o': request->output = optarg; return true;
    case 'x': request->language = optarg; return true;
    case 'O': request->command = optarg; return true;
    case 'r': request->reduce = optarg; return true;
    case 'f': VEC_PUSH(arena, &request->from, optarg); return true;
    case 'R': VEC_PUSH(arena, &request->rule_files, optarg); return true;
    case 'P': VEC_PUSH(arena, &request->packs, optarg); return true;
    case 'h': return request->help = true;
    case 'V': return request->version = true;
    case 'k': return read_inputs(request, diag);
    case 'S': return read_shard(request, diag);
    case 'e': return option_number("peepfuzz", "--seed", 0, UINT64_MAX, &request->seed, diag);
    case 'n': return option_number("peepfuzz", "--runs", 1, INT64_MAX, &request->runs, diag);
    case 's':
        return option_number("peepfuzz", "--seconds", 1, MOST_SECONDS, &request->seconds, diag);
    case 't':
        return option_number("peepfuzz", "--timeout", 1, MOST_TIMEOUT, &request->timeout, diag);
    case 'j': return option_number("peepfuzz", "-j", 1, MOST_JOBS, &request->jobs, diag);
    default: return option_refuse("peepfuzz", key, argv, diag);
    }
}

static const char *find_conflict(const Request *request)
{
    if (request->reduce && (request->from.len || request->inputs || request->runs ||
                            request->seconds || request->shard_count > 1))
        return "--reduce runs no campaign, so it takes none of a campaign's options";
    if (!request->reduce && !request->output)
        return "-o must name a folder for the findings";
    if (request->command && (request->rule_files.len || request->packs.len))
        return "--rules and --pack are for our own optimizer, not for --opt";
    if (request->inputs == INPUTS_FILES ? !request->from.len : request->inputs && request->from.len)
        return "--only files needs --from, and no other kind uses it";
    return NULL;
}

bool request_parse(Arena *arena, int argc, char **argv, Request *request, Diag *diag)
{
    *request = (Request){.seed = 1, .timeout = 10, .jobs = 1, .shard = 1, .shard_count = 1};
    for (int key; (key = getopt_long(argc, argv, ":o:x:j:h", options, NULL)) != -1;)
        if (!read_option(arena, key, argv, request, diag))
            return false;
    if (request->help || request->version)
        return true;
    if (optind < argc)
        return diag_about(diag, "peepfuzz",
                          "unexpected '%s'; files are given with --from or --reduce", argv[optind]);
    const char *conflict = find_conflict(request);
    return !conflict || diag_about(diag, "peepfuzz", "%s; see --help", conflict);
}
