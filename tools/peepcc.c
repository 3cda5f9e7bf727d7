/* peepcc and peepc++. See docs/peepcc.md.
 *
 * Nothing is printed until every job has succeeded. If one fails, or none optimizes, this process
 * becomes clang with the same arguments, so that errors and statuses are clang's own. */
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/file.h"
#include "tools/peepcc/check.h"
#include "tools/peepcc/child.h"
#include "tools/peepcc/compile.h"
#include "tools/peepcc/folder.h"
#include "tools/peepopt/command.h"
#include "tools/terminal.h"

enum { EXIT_ERROR = 1, LEAVE_TO_CLANG = -1 };

static const char help[] =
    "Usage: peepcc CLANG_ARGUMENT...\n"
    "  or: peepc++ CLANG_ARGUMENT...\n"
    "Compile as clang or clang++ does, with peepopt between LLVM's passes and its\n"
    "code generator. Every argument is clang's, but for --help alone.\n"
    "\n"
    "Environment:\n"
    "  PEEP_CC            the clang to run (default: clang, unless it predates\n"
    "                     LLVM 15; or else the newest clang-N)\n"
    "  PEEP_FLAGS         options for peepopt\n"
    "  PEEP_CHECK         a folder: leave the objects to clang, and check each of its\n"
    "                     passes instead; peepverify --summary sums up the folder\n"
    "  PEEP_CHECK_FLAGS   options for peepverify, such as --timeout\n"
    "\n"
    "Exit status: clang's; or 1 if these settings are wrong.\n"
    "\n"
    "Examples:\n"
    "  make CC=peepcc CXX=peepc++\n"
    "  PEEP_FLAGS=--stats peepcc -O2 -c main.c\n";

/* Is set for all that runs below a peepcc. */
static const char inside[] = "PEEP_INSIDE_CC";

typedef struct {
    Arena arena;
    Words clang; /* with its arguments */
    Words flags; /* of peepopt */
    Script script;
    bool rewinds; /* standard input is a copy, to be read from its start each time */
    Buf out, err;
    Diag diag;
} Run;

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool read_flags(Run *run)
{
    Arena *arena = &run->arena;
    const char *flags = setting("PEEP_FLAGS");
    if (flags && !words_split(arena, str_of(flags), &run->flags))
        return diag_about(&run->diag, "PEEP_FLAGS", "a quote is not closed");
    Words words = {0};
    VEC_PUSH(arena, &words, "PEEP_FLAGS");
    VEC_EACH (const char *, word, &run->flags)
        VEC_PUSH(arena, &words, *word);
    VEC_PUSH(arena, &words, "-");
    const int count = (int)words.len;
    VEC_PUSH(arena, &words, NULL);
    Command command;
    const OptionsEnd end = command_parse(arena, count, (char **)words.items, &command, &run->diag);
    return (end == OPTIONS_READ && !command.list_rules) ||
           diag_about(&run->diag, "PEEP_FLAGS", "with these options peepopt writes no module");
}

/* The tool that lies beside this program. */
static Words sibling(Arena *arena, const char *name)
{
    char self[PATH_MAX] = "";
    const char *slash = realpath("/proc/self/exe", self) ? strrchr(self, '/') : NULL;
    return WORDS_WITH(
        arena, (Words){0},
        str_format(arena, "%.*s%s", slash ? (int)(slash + 1 - self) : 0, self, name).ptr);
}

static Words peepopt_command(Run *run, const Job *job)
{
    Arena *arena = &run->arena;
    const unsigned release = run->script.release;
    Words words = sibling(arena, "peepopt");
    VEC_PUSH(arena, &words, "--quiet");
    VEC_PUSH(arena, &words, "--last");
    VEC_PUSH(arena, &words, str_format(arena, "--name=<IR of %s>", job->input).ptr);
    if (job->is_for_linker)
        VEC_PUSH(arena, &words, "--before-lto");
    VEC_PUSH(
        arena, &words,
        str_format(arena, "--llvm-version=%u", release < NEWEST_LLVM ? release : NEWEST_LLVM).ptr);
    VEC_EACH (const char *, word, &run->flags)
        VEC_PUSH(arena, &words, *word);
    return words;
}

/* Settles which clang it is, and asks it for the jobs. */
static bool ask_clang(Run *run, const char *folder)
{
    Arena *arena = &run->arena;
    const char *chosen = setting("PEEP_CC");
    run->clang.items[0] = chosen ? chosen : "clang";
    run->script = driver_ask(arena, run->clang, folder);
    if (chosen && run->script.release && run->script.release < OLDEST_LLVM)
        return diag_about(&run->diag, "peepcc", "%s is clang %u, and the oldest that works is %d",
                          chosen, run->script.release, OLDEST_LLVM);
    for (unsigned n = NEWEST_LLVM; !chosen && run->script.release < OLDEST_LLVM; n--) {
        if (n < OLDEST_LLVM)
            return diag_about(&run->diag, "peepcc",
                              "there is no clang of release %d or later on PATH; set PEEP_CC",
                              OLDEST_LLVM);
        run->clang.items[0] = str_format(arena, "clang-%u", n).ptr;
        run->script = driver_ask(arena, run->clang, folder);
    }
    return true;
}

/* With these the driver does something that it leaves out of a dry run. */
static bool needs_real_driver(const Run *run)
{
    static const char *const starts[] = {"-###", "-MJ", "-gen-cdb-fragment-path",
                                         "-fproc-stat-report"};
    VEC_EACH (const char *, word, &run->clang)
        if (STR_STARTS_ANY(str_of(*word), starts))
            return true;
    return false;
}

static bool copy_standard_input(Run *run)
{
    const int copy = memfd_create("input", 0);
    char bytes[BUFSIZ];
    ssize_t got = -1;
    while (copy >= 0 && (got = read(STDIN_FILENO, bytes, sizeof bytes)) > 0 &&
           file_write_fd(copy, (Str){bytes, got}))
        continue;
    run->rewinds = got == 0 && dup2(copy, STDIN_FILENO) >= 0;
    return run->rewinds ||
           diag_about(&run->diag, "peepcc", "cannot copy standard input: %s", strerror(errno));
}

static void rewind_input(const Run *run)
{
    if (run->rewinds)
        lseek(STDIN_FILENO, 0, SEEK_SET);
}

/* Whether a job optimizes, and each source can be read again if one fails. */
static bool is_worth_running(Run *run)
{
    bool optimizes = false, reads_input = false;
    VEC_EACH (Job, job, &run->script.jobs) {
        struct stat status;
        if (job->input && stat(job->input, &status) == 0 && !S_ISREG(status.st_mode))
            return false;
        optimizes |= job->optimizes;
        reads_input |= job->input && strcmp(job->input, "-") == 0;
    }
    return optimizes && run->script.release && !needs_real_driver(run) &&
           (!reads_input || copy_standard_input(run));
}

static int run_job(Run *run, const Job *job)
{
    rewind_input(run);
    if (job->optimizes) {
        const Compiled compiled = compile_job(&run->arena, job, peepopt_command(run, job));
        buf_str(&run->out, compiled.out);
        buf_str(&run->err, compiled.err);
        switch (compiled.end) {
        case COMPILED: return EXIT_SUCCESS;
        case COMPILE_FAILED: return LEAVE_TO_CLANG;
        case COMPILE_REFUSED: return EXIT_ERROR;
        case COMPILE_UNHELPED: rewind_input(run); break;
        }
    }
    const ProcessResult result = child_run(&run->arena, job->command);
    buf_str(&run->out, result.out);
    buf_str(&run->err, result.err);
    return process_succeeded(&result) ? EXIT_SUCCESS : LEAVE_TO_CLANG;
}

static int run_jobs(Run *run)
{
    int status = EXIT_SUCCESS;
    buf_str(&run->err, run->script.said);
    for (unsigned i = 0; i < run->script.jobs.len && status == EXIT_SUCCESS; i++)
        status = run_job(run, &run->script.jobs.items[i]);
    if (status == LEAVE_TO_CLANG)
        return status;
    file_write_fd(STDERR_FILENO, buf_view(&run->err));
    return file_write("-", buf_view(&run->out), &run->diag) ? status : EXIT_ERROR;
}

/* A build brings its own parallel jobs. */
static int check_jobs(Run *run, const char *results, const char *scratch)
{
    Arena *arena = &run->arena;
    const char *flags = setting("PEEP_CHECK_FLAGS");
    Check check = {run->clang, run->script.release,
                   WORDS_WITH(arena, sibling(arena, "peepverify"), "-j1"), results, scratch};
    if (flags && !words_split(arena, str_of(flags), &check.peepverify))
        return !diag_about(&run->diag, "PEEP_CHECK_FLAGS", "a quote is not closed");
    VEC_EACH (Job, job, &run->script.jobs) {
        rewind_input(run);
        if (job->optimizes &&
            !(file_make_folder(results, &run->diag) && check_job(arena, &check, job, &run->diag)))
            return EXIT_ERROR;
    }
    return LEAVE_TO_CLANG;
}

static int work(Run *run)
{
    Folder folder;
    if (getenv(inside))
        return !diag_about(&run->diag, "peepcc", "it runs itself; set PEEP_CC to a real clang");
    setenv(inside, "1", true);
    signal(SIGCHLD, SIG_DFL);
    if (!read_flags(run))
        return EXIT_ERROR;
    if (!folder_make(&run->arena, &folder))
        return !diag_about(&run->diag, "peepcc", "cannot make a folder in $TMPDIR or /tmp");
    const char *results = setting("PEEP_CHECK");
    int status = LEAVE_TO_CLANG;
    if (ask_clang(run, folder.path) && is_worth_running(run))
        status = results ? check_jobs(run, results, folder.path) : run_jobs(run);
    folder_remove(&folder);
    if (status != LEAVE_TO_CLANG || diag_failed(&run->diag))
        return status == EXIT_SUCCESS ? status : EXIT_ERROR;
    rewind_input(run);
    child_become(&run->arena, run->clang);
    diag_about(&run->diag, "peepcc", "cannot run %s: %s", run->clang.items[0], strerror(errno));
    return EXIT_ERROR;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--help") == 0)
        return fputs(help, stdout) == EOF;
    Run run = {0};
    VEC_PUSH(&run.arena, &run.clang, NULL);
    if (strstr(basename(argv[0]), "++"))
        VEC_PUSH(&run.arena, &run.clang, "--driver-mode=g++");
    for (int i = 1; i < argc; i++)
        VEC_PUSH(&run.arena, &run.clang, argv[i]);
    const int status = work(&run);
    if (diag_failed(&run.diag))
        terminal_complain("%s\n", run.diag.message);
    buf_release(&run.out);
    buf_release(&run.err);
    arena_release(&run.arena);
    return status;
}
