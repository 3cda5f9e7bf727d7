/* peepfuzz's command line. */
#ifndef TOOLS_PEEPFUZZ_SETTINGS_H
#define TOOLS_PEEPFUZZ_SETTINGS_H

#include "fuzz/job.h"
#include "tools/option.h"

typedef struct {
    const char *command, *output, *language, *reduce, *only;
    Words from, known, rule_files, packs;
    Inputs inputs;
    uint64_t seed, runs, seconds, timeout, jobs;
    Shard shard;
} Settings;

OptionsEnd peepfuzz_read_settings(Arena *arena, int argc, char **argv, Settings *settings,
                                  Diag *diag);

#endif
