/* The jobs that are left to an installed LLVM, whose programs are looked for on PATH with and
 * without a release number. The newest llvm-dis is used; the plain opt is, unless it predates
 * LLVM 15. */
#ifndef TOOLS_INSTALLED_H
#define TOOLS_INSTALLED_H

#include "support/source.h"

/* source_read, but bitcode is turned into text by llvm-dis. */
bool installed_read(Arena *arena, const char *path, Source *source, Diag *diag);

/* What opt makes of a module. `passes` is a pipeline, or a level such as "O2". */
bool installed_optimize(Arena *arena, const Source *module, const char *passes, Source *result,
                        Diag *diag);

#endif
