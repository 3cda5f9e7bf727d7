/* What the command line of peepverify asks for. One set of options serves all its three names. */
#ifndef TOOLS_PEEPVERIFY_SETTINGS_H
#define TOOLS_PEEPVERIFY_SETTINGS_H

#include "tools/option.h"
#include "verify/verify.h"

/* The name that the program was run under, which decides its exit statuses. */
typedef enum { AS_PEEPVERIFY, AS_ALIVE_TV, AS_ALIVE } Personality;

typedef struct {
    Personality personality;
    const char *program;

    Words files;
    const char *language;
    bool of_rules; /* the input is rules rather than functions */
    const char *src_prefix, *tgt_prefix;
    Words functions; /* if any, the only ones to check */
    Shard shard;
    const char *passes, *opt;
    Words cc1;
    bool each_pass, lit, summary;
    bool builtin, all_widths, confirm, root_only;

    bool partial_undef, no_undef, no_poison;
    bool bidirectional, fail_src_ub, exit_on_error, always_verify, refused;
    VerifyOptions verify; /* the timeout is 0 for rules, unless one was given */

    unsigned jobs, max_mebibytes, milliseconds;
    const char *cache;
    bool no_cache;

    bool json, quiet, stats;
    const char *output, *html, *junit, *emit_pairs, *save;
} Settings;

/* May reorder `argv`, and points into it. On failure, the personality is still set. */
OptionsEnd settings_parse(Arena *arena, int argc, char **argv, Settings *settings, Diag *diag);

/* Whether --func and --shard leave this function or rule to be checked. */
bool settings_want(const Settings *settings, Str name);

/* Whether each result is of some pass, so that they are many and are summed up in a table. */
static inline bool settings_by_pass(const Settings *settings)
{
    return settings->each_pass || settings->lit || settings->summary;
}

#endif
