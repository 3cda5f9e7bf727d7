/* peepverify, which also answers to the names alive-tv and alive. See docs/peepverify.md. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/heap.h"
#include "tools/peepverify/batch.h"
#include "tools/peepverify/printer.h"

typedef enum { TROUBLE_USAGE, TROUBLE_FILE, TROUBLE_SYNTAX, TROUBLE_COUNT } Trouble;

static const int trouble_statuses[][TROUBLE_COUNT] = {
    [AS_PEEPVERIFY] = {STATUS_ERROR, STATUS_ERROR, STATUS_ERROR},
    [AS_ALIVE_TV] = {1, 1, 255},
    [AS_ALIVE] = {255, 254, 253}};

/* Alive2's sentences follow our own message. */
static int complain(const Settings *settings, Trouble trouble, const Diag *diag)
{
    const char *message = diag->message, *end_of_name = strchr(message, ':');
    fprintf(stderr, "%s\n", message);
    if (settings->personality == AS_ALIVE_TV && trouble != TROUBLE_USAGE)
        fprintf(stderr, "Could not read bitcode from '%.*s'\n", (int)(end_of_name - message),
                message);
    if (settings->personality == AS_ALIVE && trouble == TROUBLE_FILE)
        fputs("Couldn't read the file\n", stderr);
    if (settings->personality == AS_ALIVE && trouble == TROUBLE_SYNTAX)
        fprintf(stderr, "Parse error in line: %s\n", end_of_name + 1);
    return trouble_statuses[settings->personality][trouble];
}

static bool make_dump_folder(const char *path, Diag *diag)
{
    struct stat status;
    if (!path || mkdir(path, 0777) == 0)
        return true;
    if (errno == EEXIST && stat(path, &status) == 0 && !S_ISDIR(status.st_mode))
        errno = ENOTDIR;
    return (errno == EEXIST && access(path, W_OK) == 0) ||
           diag_about(diag, path, "cannot write queries there: %s", strerror(errno));
}

static int check_cases(const Settings *settings, const Cases *cases, Diag *diag)
{
    VEC_EACH (const char *, warning, &cases->warnings)
        fprintf(stderr, "%s\n", *warning);
    Cache *cache = settings->no_cache ? cache_new_in_memory() : cache_new(settings->cache);
    Printer printer = printer_start(settings, cases, diag);
    if (make_dump_folder(settings->verify.dump_dir, diag) &&
        (!settings->emit_pairs || batch_emit_pairs(settings, cases, cache, diag)))
        batch_decide(settings, cases, cache, printer_case, &printer, diag);
    const int status = printer_finish(&printer);
    if (cache_warning(cache))
        fprintf(stderr, "%s\n", cache_warning(cache));
    cache_free(cache);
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
        status = cases_load(&context, &settings, &cases, &diag)
                     ? check_cases(&settings, &cases, &diag)
                     : complain(&settings, cases.unparsed ? TROUBLE_SYNTAX : TROUBLE_FILE, &diag);
    cases_release(&cases);
    arena_release(&context.arena);
    return status;
}
