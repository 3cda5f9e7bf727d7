#include "tools/peepcc/driver.h"

#include <stdlib.h>
#include <unistd.h>

#include "tools/peepcc/child.h"
#include "tools/terminal.h"

static const char *const actions[] = {"-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"};
static const char *const languages[] = {"c", "c++", "cpp-output", "c++-cpp-output", "ir"};
static const char *const recorders[] = {"-record-command-line", "-dwarf-debug-flags"};

Str job_option(const Job *job, unsigned index)
{
    static const char *const takers[] = {"-target-feature", "-mllvm", "-MT"};
    const char *const *words = job->command.items;
    return index && STR_IS_AMONG(str_of(words[index - 1]), takers) ? STR("") : str_of(words[index]);
}

/* Whether a job with this option cannot be cut in two between its passes and its output. */
static bool is_indivisible(Str option, unsigned release)
{
    enum { FIRST_WITH_EXCEPTION_MODEL_FOR_IR = 22 };
    static const char *const of_passes[] = {"-disable-llvm-passes", "-disable-llvm-optzns",
                                            "-fthinlto-index=", "-fembed-", "-ffat-lto-objects"};
    /* The code generator needs these, but clang ignores them when it is given IR. */
    static const char *const of_language[] = {"-mthread-model", "-mignore-xcoff-visibility"};
    return STR_STARTS_ANY(option, of_passes) || STR_IS_AMONG(option, of_language) ||
           (release < FIRST_WITH_EXCEPTION_MODEL_FOR_IR &&
            str_starts(option, STR("-exception-model")));
}

static Job classify(Words command, unsigned release)
{
    Job job = {.command = command};
    if (command.len <= JOB_LAST_WORDS || strcmp(command.items[1], "-cc1") != 0)
        return job;
    const char *const *last = command.items + command.len - JOB_LAST_WORDS;
    if (strcmp(last[0], "-o") != 0 || strcmp(last[2], "-x") != 0)
        return job;
    job.output = last[1];
    job.input = last[4];
    const char *level = "-O0";
    for (unsigned i = 0; i < command.len - JOB_LAST_WORDS; i++) {
        const Str option = job_option(&job, i);
        if (is_indivisible(option, release))
            return job;
        if (!job.action && STR_IS_AMONG(option, actions))
            job.action = i;
        if (str_starts(option, STR("-O")))
            level = option.ptr;
        job.is_for_linker |= str_starts(option, STR("-flto="));
    }
    job.is_for_linker &= str_starts(str_of(command.items[job.action]), STR("-emit-llvm"));
    job.optimizes =
        job.action && STR_IS_AMONG(str_of(last[3]), languages) && strcmp(level, "-O0") != 0;
    return job;
}

/* A job is a line of quoted words, each after a space. A word may hold a line break. */
static Words read_command(Arena *arena, const char **at)
{
    Words command = {0};
    Buf word = {0};
    const char *c = *at;
    while (c[0] == ' ' && c[1] == '"') {
        word.len = 0;
        for (c += 2; *c && *c != '"'; c++)
            buf_char(&word, *c == '\\' && c[1] ? *++c : *c);
        c += *c == '"';
        VEC_PUSH(arena, &command, str_copy(arena, buf_view(&word)).ptr);
    }
    buf_release(&word);
    *at = c;
    return command;
}

/* With -frecord-command-line a job holds the driver's arguments, and so those `added` here. */
static void mend_records(Arena *arena, Words command, const char *added)
{
    for (unsigned i = 1; i < command.len; i++) {
        const char *word = command.items[i], *at = strstr(word, added);
        if (at && STR_IS_AMONG(str_of(command.items[i - 1]), recorders))
            command.items[i] =
                str_format(arena, "%.*s%s", (int)(at - word), word, at + strlen(added)).ptr;
    }
}

static bool is_verbose(const Script *script)
{
    VEC_EACH (Job, job, &script->jobs)
        for (unsigned i = 0; job->optimizes && i < job->command.len; i++)
            if (str_is(job_option(job, i), "-v"))
                return true;
    return false;
}

static Script read_script(Arena *arena, Str text)
{
    Script script = {0};
    Buf warnings = {0};
    bool failed = false;
    for (const char *at = text.ptr; *at;) {
        const Words command = read_command(arena, &at);
        const Str line = {at, strcspn(at, "\n")};
        const char *release = str_after(line, "clang version ");
        at += line.len + (at[line.len] == '\n');
        failed |= str_find(line, "error: ") != NULL;
        if (command.len)
            VEC_PUSH(arena, &script.jobs, classify(command, script.release));
        else if (release && !script.release)
            script.release = strtoul(release, NULL, 10);
        else if (str_find(line, "warning: ") || str_find(line, "note: "))
            buf_printf(&warnings, "%.*s\n", STR_ARG(line));
    }
    script.said = is_verbose(&script) ? text : str_copy(arena, buf_view(&warnings));
    if (failed)
        script.jobs.len = 0;
    buf_release(&warnings);
    return script;
}

Script driver_ask(Arena *arena, Words command, const char *folder)
{
    Words asking = {0};
    VEC_PUSH(arena, &asking, command.items[0]);
    VEC_PUSH(arena, &asking, "-###");
    /* The driver cannot see the terminal. */
    const bool colors = terminal_has_colour(STDERR_FILENO);
    if (colors)
        VEC_PUSH(arena, &asking, "-fcolor-diagnostics");
    for (unsigned i = 1; i < command.len; i++)
        VEC_PUSH(arena, &asking, command.items[i]);

    const char *usual = getenv("TMPDIR");
    usual = usual ? str_copy(arena, str_of(usual)).ptr : NULL;
    setenv("TMPDIR", folder, true);
    const ProcessResult result = child_run(arena, asking);
    if (usual)
        setenv("TMPDIR", usual, true);
    else
        unsetenv("TMPDIR");

    Script script = read_script(arena, result.err);
    if (!process_succeeded(&result))
        script.jobs.len = 0;
    VEC_EACH (Job, job, &script.jobs)
        mend_records(arena, job->command, colors ? " -### -fcolor-diagnostics" : " -###");
    return script;
}
