/* peepopt's command line. */
#ifndef TOOLS_PEEPOPT_COMMAND_H
#define TOOLS_PEEPOPT_COMMAND_H

#include "tools/option.h"

typedef struct {
    const char *input, *output, *language, *name;
    const char *cache, *pairs, *report, *junit;
    Words packs, rule_files, disabled, why;
    unsigned llvm_version; /* 0 if not given */
    unsigned jobs, stop_after;
    bool last, says_last, before_lto;
    bool stops, trust_rules, no_cache;
    bool stats, explain, quiet;
    bool list_rules, no_builtin;
} Command;

OptionsEnd command_parse(Arena *arena, int argc, char **argv, Command *command, Diag *diag);

#endif
