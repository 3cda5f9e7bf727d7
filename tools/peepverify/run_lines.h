/* The opt commands of a test's RUN: lines. They are data: no shell sees them, the program that they
 * name is not the one that runs, and no flag is passed on that could load, run or write anything.
 */
#ifndef TOOLS_PEEPVERIFY_RUN_LINES_H
#define TOOLS_PEEPVERIFY_RUN_LINES_H

#include "support/map.h"
#include "tools/option.h"

typedef struct {
    size_t offset; /* in the test */
    const char *passes;
    Words flags;
    const char *refusal; /* NULL, or why it cannot be run */
} RunLine;

typedef VEC(RunLine) RunLines;

/* What each flag takes, from the text of `opt --help-hidden`, which must outlive the map. */
Map run_lines_learn_flags(Arena *arena, Str help);

/* Those that give the test itself to opt, each once. */
RunLines run_lines_of(Arena *arena, const Map *flags, Str test);

#endif
