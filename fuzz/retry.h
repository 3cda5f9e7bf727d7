/* Giving the target functions from files: a user's that fails, or earlier findings. */
#ifndef FUZZ_RETRY_H
#define FUZZ_RETRY_H

#include "fuzz/finding.h"

/* Reduces the first function of the module that the bench's target crashes on or miscompiles.
 * The finding lives in `context`, and has no path if there is none. */
bool retry_module(Bench *bench, Context *context, const Module *module, Finding *finding,
                  Diag *diag);

/* Adds the path that each finding has in the folder, and the path that it would get if it were
 * found now. So a finding is recognized whatever release made it, and whatever it has been renamed
 * to. */
bool retry_folder(const Bench *bench, Arena *arena, const char *folder, unsigned worker_count,
                  Map *paths, Diag *diag);

#endif
