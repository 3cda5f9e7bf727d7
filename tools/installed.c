/* LLVM's programs run as filters: no file is written, and no shell sees an argument. */
#include "tools/installed.h"

#include <errno.h>

#include "support/process.h"

enum { NEWEST_RELEASE = 22, OLDEST_RELEASE = 15 };

/* `argv[0]` is the plain name. Errors are about the input. */
static bool filter(Arena *arena, const char **argv, const char *purpose, const Source *input,
                   Str *output, Diag *diag)
{
    const char *program = argv[0];
    for (unsigned release = NEWEST_RELEASE;; release--) {
        const ProcessResult result = process_run(arena, argv, input->text, 0);
        *output = result.out;
        if (process_succeeded(&result))
            return true;
        if (result.end != PROCESS_NOT_STARTED || result.code != ENOENT)
            return diag_about(diag, input->name, "%s %s", argv[0],
                              process_failure(arena, &result).ptr);
        if (release < OLDEST_RELEASE)
            return diag_about(diag, input->name, "%s needs LLVM's %s, which is not on PATH",
                              purpose, program);
        argv[0] = str_format(arena, "%s-%u", program, release).ptr;
    }
}

bool installed_read(Arena *arena, const char *path, Source *source, Diag *diag)
{
    if (!source_read(arena, path, source, diag))
        return false;
    if (!source_is_bitcode(source->text))
        return true;
    const char *argv[] = {"llvm-dis", "-o", "-", "-", NULL};
    Str text;
    if (!filter(arena, argv, "reading bitcode", source, &text, diag))
        return false;
    source->text = text;
    return true;
}

bool installed_optimize(Arena *arena, const Source *module, const char *passes, Source *result,
                        Diag *diag)
{
    const bool is_level = strlen(passes) == 2 && passes[0] == 'O';
    const Str option = str_format(arena, is_level ? "-passes=default<%s>" : "-passes=%s", passes);
    const char *argv[] = {"opt", "-S", option.ptr, NULL};
    result->name = str_format(arena, "%s (after opt)", module->name).ptr;
    return filter(arena, argv, "running passes", module, &result->text, diag);
}
