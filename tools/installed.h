/* The jobs that are left to an installed LLVM, whose programs are looked for on PATH with and
 * without a release number. The newest llvm-dis is used; the plain opt is, unless it predates
 * LLVM 15. */
#ifndef TOOLS_INSTALLED_H
#define TOOLS_INSTALLED_H

#include "support/process.h"
#include "tools/option.h"

/* source_read, but bitcode is turned into text by llvm-dis. */
bool installed_read(Arena *arena, const char *path, Source *source, Diag *diag);
/* file_write, but for a path that ends in .bc the text is turned into bitcode, by the llvm-as of
 * that release if there is one. */
bool installed_write(Arena *arena, const char *path, Str text, unsigned release, Diag *diag);

typedef struct {
    Words command; /* with the user's flags */
    unsigned release;
} Opt;

/* `command` is the user's, or NULL. Errors are about `subject`. */
bool opt_find(Arena *arena, const char *command, const char *subject, Opt *opt, Diag *diag);
/* The command that filters text through a pipeline, or a level such as "O2". */
Words opt_command(Arena *arena, const Opt *opt, const char *passes);

/* Runs a filter. Its failure is an error about `subject`. */
ProcessResult installed_run(Arena *arena, Words command, Str input, const char *subject,
                            Diag *diag);

#endif
