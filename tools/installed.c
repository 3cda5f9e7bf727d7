/* LLVM's programs run as filters: no file is written, and no shell sees an argument. */
#include "tools/installed.h"

#include <stdlib.h>

#include "support/process.h"

enum { NEWEST_RELEASE = 22, OLDEST_RELEASE = 15 };

/* The release that the program says it is from, or 0 if it does not run. */
static unsigned long release_of(Arena *arena, const char *program)
{
    const char *argv[] = {program, "--version", NULL};
    const ProcessResult result = process_run(arena, argv, STR(""), 0);
    if (result.end == PROCESS_NOT_STARTED)
        return 0;
    const char *number = strstr(result.out.ptr, "LLVM version ");
    return number ? strtoul(number + strlen("LLVM version "), NULL, 10) : NEWEST_RELEASE;
}

/* The program of that plain name if it is from `wanted` or later; or else the newest; or NULL. */
static const char *find_program(Arena *arena, const char *name, unsigned wanted)
{
    const unsigned long plain = release_of(arena, name);
    for (unsigned release = NEWEST_RELEASE;
         plain < wanted && plain < release && release >= OLDEST_RELEASE; release--) {
        const char *numbered = str_format(arena, "%s-%u", name, release).ptr;
        if (release_of(arena, numbered))
            return numbered;
    }
    return plain ? name : NULL;
}

/* Errors are about the input. `argv[0]` is NULL if the program that `need` names is missing. */
static bool filter(Arena *arena, const char *const *argv, const char *need, const Source *input,
                   Str *output, Diag *diag)
{
    if (!argv[0])
        return diag_about(diag, input->name, "%s, which is not on PATH", need);
    const ProcessResult result = process_run(arena, argv, input->text, 0);
    *output = result.out;
    return process_succeeded(&result) ||
           diag_about(diag, input->name, "%s %s", argv[0], process_failure(arena, &result).ptr);
}

bool installed_read(Arena *arena, const char *path, Source *source, Diag *diag)
{
    if (!source_read(arena, path, source, diag))
        return false;
    if (!source_is_bitcode(source->text))
        return true;
    const char *argv[] = {find_program(arena, "llvm-dis", NEWEST_RELEASE), "-o", "-", "-", NULL};
    Str text;
    if (!filter(arena, argv, "reading bitcode needs LLVM's llvm-dis", source, &text, diag))
        return false;
    source->text = text;
    return true;
}

bool installed_optimize(Arena *arena, const Source *module, const char *passes, Source *result,
                        Diag *diag)
{
    const bool is_level = strlen(passes) == 2 && passes[0] == 'O';
    const Str option = str_format(arena, is_level ? "-passes=default<%s>" : "-passes=%s", passes);
    const char *argv[] = {find_program(arena, "opt", OLDEST_RELEASE), "-S", option.ptr, NULL};
    result->name = str_format(arena, "%s (after opt)", module->name).ptr;
    return filter(arena, argv, "running passes needs LLVM's opt", module, &result->text, diag);
}
