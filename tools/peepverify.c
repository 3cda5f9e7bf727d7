/* peepverify, which also answers to the names alive-tv and alive. See docs/peepverify.md. */
#include <signal.h>
#include <stdio.h>

#include "support/file.h"
#include "support/heap.h"
#include "tools/peepverify/batch.h"
#include "tools/peepverify/each_pass.h"
#include "tools/peepverify/lit.h"
#include "tools/peepverify/summary.h"

typedef enum { TROUBLE_USAGE, TROUBLE_FILE, TROUBLE_SYNTAX, TROUBLE_COUNT } Trouble;

static const int trouble_statuses[][TROUBLE_COUNT] = {
    [AS_PEEPVERIFY] = {STATUS_ERROR, STATUS_ERROR, STATUS_ERROR},
    [AS_ALIVE_TV] = {1, 1, 255},
    [AS_ALIVE] = {255, 254, 253}};

/* Alive2's sentences follow our own message. */
static int complain(const Settings *settings, Trouble trouble, const Diag *diag)
{
    const char *message = diag->message, *end_of_name = strchr(message, ':');
    terminal_complain("%s\n", message);
    if (settings->personality == AS_ALIVE_TV && trouble != TROUBLE_USAGE)
        terminal_complain("Could not read bitcode from '%.*s'\n", (int)(end_of_name - message),
                          message);
    if (settings->personality == AS_ALIVE && trouble == TROUBLE_FILE)
        fputs("Couldn't read the file\n", stderr);
    if (settings->personality == AS_ALIVE && trouble == TROUBLE_SYNTAX)
        terminal_complain("Parse error in line: %s\n", end_of_name + 1);
    return trouble_statuses[settings->personality][trouble];
}

typedef struct {
    const Settings *settings;
    Cache *cache;
    Printer printer;
    PairFile *emitted;
    Diag *diag;
} Run;

static bool check_cases(void *context, const Cases *cases)
{
    Run *run = context;
    printer_expect(&run->printer, cases);
    if (run->emitted)
        batch_emit_pairs(run->settings, cases, run->cache, run->emitted);
    return batch_decide(run->settings, cases, run->cache, printer_case, &run->printer, run->diag) &&
           !run->printer.has_stopped;
}

static void write_pairs(const Run *run)
{
    Buf text = {0};
    llvm_pairs_finish(run->emitted, &text);
    if (!diag_failed(run->diag))
        file_write(run->settings->emit_pairs, buf_view(&text), run->diag);
    buf_release(&text);
}

/* `cases` are those of the input files, unless the settings name another source. */
static int check(const Settings *settings, const Cases *cases, Diag *diag)
{
    if (settings->verify.dump_dir && !file_make_folder(settings->verify.dump_dir, diag))
        return complain(settings, TROUBLE_USAGE, diag);
    Run run = {settings, settings->no_cache ? cache_new_in_memory() : cache_new(settings->cache),
               printer_start(settings, diag), settings->emit_pairs ? llvm_pairs_new() : NULL, diag};
    const CaseSink sink = {check_cases, &run};
    if (settings->summary)
        summary_print(settings, &run.printer, diag);
    else if (settings->lit)
        lit_find(settings, &sink, diag);
    else if (settings->each_pass)
        each_pass_find(settings, &sink, diag);
    else
        check_cases(&run, cases);
    if (run.emitted)
        write_pairs(&run);
    const int status = printer_finish(&run.printer);
    if (cache_warning(run.cache))
        terminal_complain("%s\n", cache_warning(run.cache));
    cache_free(run.cache);
    return diag_failed(diag) ? complain(settings, TROUBLE_USAGE, diag) : status;
}

int main(int argc, char **argv)
{
    Context context = {0};
    Settings settings;
    Cases cases = {0};
    Diag diag = {0};
    int status = STATUS_HOLDS;
    heap_keep_freed_memory();
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is an error like a full disk */
    const OptionsEnd end = settings_parse(&context.arena, argc, argv, &settings, &diag);
    if (end == OPTIONS_WRONG)
        status = complain(&settings, TROUBLE_USAGE, &diag);
    else if (end == OPTIONS_READ)
        status = settings_by_pass(&settings) || cases_load(&context, &settings, &cases, &diag)
                     ? check(&settings, &cases, &diag)
                     : complain(&settings, cases.unparsed ? TROUBLE_SYNTAX : TROUBLE_FILE, &diag);
    cases_release(&cases);
    arena_release(&context.arena);
    return status;
}
