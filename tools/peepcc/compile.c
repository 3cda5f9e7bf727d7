/* The job is cut in two as -save-temps would cut it, and the three stages are joined by pipes. They
 * start together, so that the later ones load while the first works. */
#include "tools/peepcc/compile.h"

#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "support/file.h"
#include "tools/peepcc/child.h"

enum { FRONT, PEEP, BACK, STAGES };
enum { PEEPOPT_REFUTED = 1, PEEPOPT_UNDECIDED = 3 };

/* Options that one half must not get. One that ends in "=" stands for any value. */
static const struct {
    const char *option;
    unsigned stage, words;
} withheld[] = {
    {"-emit-llvm-uselists", FRONT, 1},
    {"-v", BACK, 1},
    {"-ftime-trace", BACK, 1},
    {"-ftime-trace=", BACK, 1},
    {"-stats-file=", BACK, 1},
    {"-opt-record-file", BACK, 2},
    {"-serialize-diagnostic-file", BACK, 2},
    {"-mlink-builtin-bitcode", BACK, 2},
    {"-mlink-bitcode-file", BACK, 2},
};

/* The starts of all the options that bear on how a module is written for link-time optimization. */
static const struct {
    const char *start;
    unsigned words;
} of_writer[] = {
    {"-cc1", 1},
    {"-triple", 2},
    {"-target-abi", 2},
    {"-target-cpu", 2},
    {"-target-feature", 2},
    {"-emit-llvm", 1},
    {"-flto", 1},
    {"-fsplit-lto-unit", 1},
    {"-funified-lto", 1},
    {"-fthin-link-bitcode=", 1},
    {"-opaque-pointers", 1},
    {"-no-opaque-pointers", 1},
};

static unsigned words_withheld(const char *word, unsigned stage)
{
    const char *equals = strchr(word, '=');
    const Str option = equals ? (Str){word, equals + 1 - word} : str_of(word);
    for (size_t i = 0; i < COUNT_OF(withheld); i++)
        if (withheld[i].stage == stage && str_is(option, withheld[i].option))
            return withheld[i].words;
    return 0;
}

static Words half_of(Arena *arena, const Job *job, unsigned stage)
{
    Words half = {0};
    for (unsigned i = 0; i < job->command.len - JOB_LAST_WORDS; i++) {
        const char *word =
            stage == FRONT && i == job->action ? "-emit-llvm" : job->command.items[i];
        const unsigned skipped = words_withheld(job_option(job, i).ptr, stage);
        if (skipped)
            i += skipped - 1;
        else
            VEC_PUSH(arena, &half, word);
    }
    return half;
}

/* With its passes disabled clang writes no summary, and the linker then takes a thin module for a
 * full one. So a module for the linker goes through -O0, with no option that adds a pass. */
static Words back_half(Arena *arena, const Job *job)
{
    if (!job->is_for_linker)
        return WORDS_WITH(arena, half_of(arena, job, BACK), "-disable-llvm-passes");
    Words writer = WORDS_WITH(arena, (Words){0}, job->command.items[0]);
    for (unsigned i = 1; i < job->command.len - JOB_LAST_WORDS; i++)
        for (size_t k = 0; k < COUNT_OF(of_writer); k++)
            if (str_starts(job_option(job, i), str_of(of_writer[k].start)))
                for (unsigned n = 0; n < of_writer[k].words; n++)
                    VEC_PUSH(arena, &writer, job->command.items[i + n]);
    return writer;
}

Words compile_unoptimized(Arena *arena, const Job *job, const char *output)
{
    return WORDS_WITH(arena, half_of(arena, job, FRONT), "-disable-llvm-passes", "-o", output, "-x",
                      job->command.items[job->command.len - 2], job->input);
}

Words compile_filter(Arena *arena, const Job *job)
{
    Job filter = *job;
    filter.command = WORDS_WITH(arena, half_of(arena, job, FRONT), "-o", "-", "-x", "ir", "-");
    return WORDS_WITH(arena, half_of(arena, &filter, BACK), "-o", "-", "-x", "ir", "-");
}

static const char *path_of(Arena *arena, int file)
{
    return str_format(arena, "/proc/self/fd/%d", file).ptr;
}

/* A stage sees the end of its input only once the one before it has succeeded. */
static bool run_stages(Arena *arena, const Job *job, Words peepopt, ProcessResult *results)
{
    int first[2], second[2];
    if (pipe2(first, O_CLOEXEC) != 0 || pipe2(second, O_CLOEXEC) != 0)
        return false;
    const char *language = job->command.items[job->command.len - 2];
    /* The code generator goes by the order of each value's uses, which plain text would lose. */
    const Words commands[] = {
        WORDS_WITH(arena, half_of(arena, job, FRONT), "-emit-llvm-uselists", "-o",
                   path_of(arena, first[1]), "-x", language, job->input),
        WORDS_WITH(arena, peepopt, "-o", path_of(arena, second[1]), "-"),
        WORDS_WITH(arena, back_half(arena, job), "-o", "-", "-x", "ir", "-"),
    };
    const int inputs[] = {STDIN_FILENO, first[0], second[0]};
    const int outputs[] = {first[1], second[1], CHILD_NO_FILE};
    Child children[STAGES];
    for (unsigned i = 0; i < STAGES; i++)
        children[i] = child_start(arena, commands[i], inputs[i], outputs[i]);
    close(first[0]);
    close(second[0]);
    for (unsigned i = 0; i < STAGES; i++) {
        results[i] = child_wait(arena, children[i]);
        for (unsigned k = i + 1; k < STAGES && !process_succeeded(&results[i]); k++)
            if (children[k].pid > 0)
                kill(children[k].pid, SIGKILL);
        if (outputs[i] != CHILD_NO_FILE)
            close(outputs[i]);
    }
    return true;
}

static bool write_output(const char *path, Str contents)
{
    sigset_t all, old;
    Diag diag = {0};
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &old);
    const bool written = file_write(path, contents, &diag);
    sigprocmask(SIG_SETMASK, &old, NULL);
    return written;
}

static Compiled unhelped(Arena *arena, const Job *job, const char *who, const ProcessResult *result)
{
    return (Compiled){.end = COMPILE_UNHELPED,
                      .err = str_format(arena,
                                        "peepcc: warning: %s is compiled by clang alone: %s %s\n",
                                        job->input, who, process_failure(arena, result).ptr)};
}

Compiled compile_job(Arena *arena, const Job *job, Words peepopt)
{
    ProcessResult results[STAGES];
    if (!run_stages(arena, job, peepopt, results))
        return (Compiled){.end = COMPILE_FAILED};
    const ProcessResult *front = &results[FRONT], *peep = &results[PEEP], *back = &results[BACK];
    if (peep->end == PROCESS_EXITED &&
        (peep->code == PEEPOPT_REFUTED || peep->code == PEEPOPT_UNDECIDED))
        return (Compiled){.end = COMPILE_REFUSED, .err = peep->err};
    /* If peepopt ends early, the front end fails for want of a reader. */
    if (!process_succeeded(peep) && (process_succeeded(front) || peep->end == PROCESS_EXITED))
        return unhelped(arena, job, "peepopt", peep);
    if (!process_succeeded(front))
        return (Compiled){.end = COMPILE_FAILED};
    if (!process_succeeded(back))
        return unhelped(arena, job, "after peepopt, clang", back);
    /* Only the whole job can place a diagnostic of the code generator in the source. */
    if (back->err.len)
        return (Compiled){.end = COMPILE_UNHELPED};
    if (strcmp(job->output, "-") != 0 && !write_output(job->output, back->out))
        return (Compiled){.end = COMPILE_FAILED};
    Buf out = {0};
    buf_str(&out, front->out);
    if (strcmp(job->output, "-") == 0)
        buf_str(&out, back->out);
    return (Compiled){COMPILED, buf_finish(arena, &out),
                      str_format(arena, "%s%s", front->err.ptr, peep->err.ptr)};
}
