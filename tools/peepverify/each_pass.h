/* --each-pass: a case for each change that each pass of a pipeline makes to each function. */
#ifndef TOOLS_PEEPVERIFY_EACH_PASS_H
#define TOOLS_PEEPVERIFY_EACH_PASS_H

#include "tools/passes/changes.h"
#include "tools/peepverify/cases.h"

/* For the file and the pipeline that the settings name. */
void each_pass_find(const Settings *settings, const CaseSink *sink, Diag *diag);

/* For a module and an opened pipeline, which are that share of all the work, and leave `share_left`
 * of it. False on an error, or if the sink wants no more. */
bool each_pass_find_in(const Settings *settings, const Pipeline *pipeline, const Source *module,
                       double share, double share_left, const CaseSink *sink, Diag *diag);

/* Writes the two sides of a case that has an origin. Gives the command that makes the second. */
Str each_pass_save(Arena *arena, const Settings *settings, const Case *item, Diag *diag);

#endif
