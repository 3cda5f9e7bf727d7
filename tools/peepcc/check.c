#include "tools/peepcc/check.h"

#include <jansson.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/file.h"
#include "support/map.h"
#include "tools/peepcc/child.h"
#include "tools/peepcc/compile.h"
#include "tools/terminal.h"

enum { PEEPVERIFY_ERROR = 2, LONGEST_NAME = 100 };

static const char *results_path(Arena *arena, const Check *check, const Job *job)
{
    char here[PATH_MAX] = "";
    const Words identity = WORDS_WITH(arena, check->clang, job->input, getcwd(here, sizeof here));
    return str_format(arena, "%s/%.*s-%08x.json", check->results, LONGEST_NAME,
                      basename(job->input), (unsigned)hash_bytes(words_join(arena, identity)))
        .ptr;
}

/* The one that was built with this clang, if it lies beside it. */
static const char *opt_for(Arena *arena, const Check *check, const Job *job)
{
    const char *clang = job->command.items[0];
    const char *beside = str_format(arena, "%.*sopt", (int)(basename(clang) - clang), clang).ptr;
    const char *opt =
        access(beside, X_OK) == 0 ? beside : str_format(arena, "opt-%u", check->release).ptr;
    return words_join(arena, WORDS_WITH(arena, (Words){0}, opt)).ptr;
}

static Words verifier_command(Arena *arena, const Check *check, const Job *job, const char *path)
{
    Words command = WORDS_WITH(arena, check->peepverify, "--each-pass", "--json", "-o", path,
                               "--save", check->results, "--opt", opt_for(arena, check, job));
    const Words cc1 = compile_filter(arena, job);
    const char *level = "O2";
    VEC_EACH (const char *, word, &cc1) {
        level = str_starts(str_of(*word), STR("-O")) && strlen(*word) == 3 ? *word + 1 : level;
        VEC_PUSH(arena, &command, str_format(arena, "--cc1=%s", *word).ptr);
    }
    return WORDS_WITH(arena, command, "--passes", level);
}

static bool write_failure(Arena *arena, const char *path, const Job *job, Str reason, Diag *diag)
{
    terminal_complain("peepcc: warning: %s is not checked: %s\n", job->input, reason.ptr);
    json_t *result = json_pack("{s:s, s:s, s:o*, s:o*}", "name", "*", "verdict", "unsupported",
                               "file", json_string(job->input), "reason", json_string(reason.ptr));
    char *line = json_dumps(result, 0);
    const bool written = file_write(path, str_format(arena, "%s\n", line), diag);
    free(line);
    json_decref(result);
    return written;
}

bool check_job(Arena *arena, const Check *check, const Job *job, Diag *diag)
{
    const char *module = str_format(arena, "%s/unoptimized.ll", check->scratch).ptr;
    const char *path = results_path(arena, check, job);
    ProcessResult result = child_run(arena, compile_unoptimized(arena, job, module));
    if (!process_succeeded(&result))
        return true;
    result = child_run(arena, WORDS_WITH(arena, verifier_command(arena, check, job, path), module));
    return (result.end == PROCESS_EXITED && result.code != PEEPVERIFY_ERROR &&
            access(path, F_OK) == 0) ||
           write_failure(arena, path, job,
                         str_format(arena, "peepverify %s", process_failure(arena, &result).ptr),
                         diag);
}
