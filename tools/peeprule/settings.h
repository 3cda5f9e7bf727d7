/* peeprule's command line, and its two kinds of run. */
#ifndef TOOLS_PEEPRULE_SETTINGS_H
#define TOOLS_PEEPRULE_SETTINGS_H

#include "learn/mine/mine.h"
#include "tools/option.h"

enum { EXIT_PROVED, EXIT_WRONG, EXIT_ERROR, EXIT_NO_RULE };

typedef struct {
    Words inputs;
    const char *output, *name;
    const char *proof, *tests, *cpp;
    double timeout;
    bool as_is, verbose, quiet;
    /* Mining. */
    bool mine;
    const char *opt;
    unsigned jobs;
    Shard shard;
    double time;
} Settings;

OptionsEnd peeprule_read_settings(Arena *arena, int argc, char **argv, Settings *settings,
                                  Diag *diag);

/* These give the exit status. */
int run_one_file(const Settings *settings, Diag *diag);
int run_mine(Arena *arena, const Settings *settings, Diag *diag);

/* The page of a mining run. `summary` is a sentence. */
void page_write(Buf *out, const Finds *finds, Str summary);

#endif
