/* LLVM's programs run as filters: no file is written, and no shell sees an argument. */
#include "tools/installed.h"

#include <stdlib.h>
#include <strings.h>

#include "ir/ir.h"
#include "support/file.h"

/* The release that the program says it is from, or 0 if it does not run. */
static unsigned release_of(Arena *arena, Words command)
{
    const ProcessResult result =
        process_run(arena, WORDS_WITH(arena, command, "--version").items, STR(""), 0);
    if (result.end == PROCESS_NOT_STARTED)
        return 0;
    const char *number = strstr(result.out.ptr, "LLVM version ");
    return number ? (unsigned)strtoul(number + strlen("LLVM version "), NULL, 10) : NEWEST_LLVM;
}

static Opt program_named(Arena *arena, const char *name, unsigned release)
{
    const Words command = WORDS_WITH(
        arena, (Words){0}, release ? str_format(arena, "%s-%u", name, release).ptr : name);
    return (Opt){command, release_of(arena, command)};
}

/* The program of that plain name if it is from `wanted` or later; or else the newest. */
static Opt find_program(Arena *arena, const char *name, unsigned wanted)
{
    const Opt plain = program_named(arena, name, 0);
    for (unsigned release = NEWEST_LLVM;
         plain.release < wanted && plain.release < release && release >= OLDEST_LLVM; release--) {
        const Opt numbered = program_named(arena, name, release);
        if (numbered.release)
            return numbered;
    }
    return plain;
}

ProcessResult installed_run(Arena *arena, Words command, Str input, const char *subject, Diag *diag)
{
    const ProcessResult result =
        process_run(arena, WORDS_WITH(arena, command, NULL).items, input, 0);
    if (!process_succeeded(&result))
        diag_about(diag, subject, "%s %s", command.items[0], process_failure(arena, &result).ptr);
    return result;
}

static bool convert(Arena *arena, Opt program, const char *job, const char *path, Str *text,
                    Diag *diag)
{
    if (!program.release)
        return diag_about(diag, path, "%s bitcode needs LLVM's %s, which is not on PATH", job,
                          program.command.items[0]);
    const ProcessResult result =
        installed_run(arena, WORDS_WITH(arena, program.command, "-o", "-", "-"), *text, path, diag);
    *text = result.out;
    return process_succeeded(&result);
}

bool installed_read(Arena *arena, const char *path, Source *source, Diag *diag)
{
    return source_read(arena, path, source, diag) &&
           (!source_is_bitcode(source->text) ||
            convert(arena, find_program(arena, "llvm-dis", NEWEST_LLVM), "reading", source->name,
                    &source->text, diag));
}

bool installed_write(Arena *arena, const char *path, Str text, unsigned release, Diag *diag)
{
    const char *dot = strrchr(path, '.');
    if (!dot || strcasecmp(dot, ".bc") != 0)
        return file_write(path, text, diag);
    /* No release of LLVM reads the bitcode of a later one. */
    const Opt exact = program_named(arena, "llvm-as", release);
    return convert(arena, exact.release ? exact : find_program(arena, "llvm-as", release),
                   "writing", path, &text, diag) &&
           file_write(path, text, diag);
}

bool opt_find(Arena *arena, const char *command, const char *subject, Opt *opt, Diag *diag)
{
    *opt = command ? (Opt){0} : find_program(arena, "opt", OLDEST_LLVM);
    if (!command)
        return opt->release ||
               diag_about(diag, subject, "running passes needs LLVM's opt, which is not on PATH");
    if (!words_split(arena, str_of(command), &opt->command) || !opt->command.len)
        return diag_about(diag, subject, "--opt expects a command, not '%s'", command);
    opt->release = release_of(arena, opt->command);
    return opt->release || diag_about(diag, subject, "cannot run %s", opt->command.items[0]);
}

Words opt_command(Arena *arena, const Opt *opt, const char *passes)
{
    const bool is_level = strlen(passes) == 2 && passes[0] == 'O';
    const Str option = str_format(arena, is_level ? "-passes=default<%s>" : "-passes=%s", passes);
    return WORDS_WITH(arena, opt->command, "-S", option.ptr);
}
