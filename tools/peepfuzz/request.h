/* peepfuzz's command line. */
#ifndef TOOLS_PEEPFUZZ_REQUEST_H
#define TOOLS_PEEPFUZZ_REQUEST_H

#include "fuzz/job.h"
#include "tools/peepopt/command.h"

typedef struct {
    const char *command, *output, *language, *reduce;
    Names from, rule_files, packs;
    Inputs inputs;
    uint64_t seed, runs, seconds, timeout, jobs;
    uint64_t shard, shard_count; /* from 1 */
    bool help, version;
} Request;

extern const char request_help[];

bool request_parse(Arena *arena, int argc, char **argv, Request *request, Diag *diag);

#endif
