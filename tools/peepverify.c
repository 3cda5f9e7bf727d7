/* peepverify, which also answers to the names alive-tv and alive. See docs/peepverify.md. */
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "smt/solve.h"
#include "tools/peepverify/batch.h"
#include "tools/peepverify/printer.h"

enum { ALIVE_TV_ERROR = 1, ALIVE_TV_SYNTAX_ERROR = 255 };

/* What to exit with if `diag` has an error. */
static int error_status(const Settings *settings, const Cases *cases)
{
    if (settings->personality == AS_PEEPVERIFY)
        return STATUS_ERROR;
    return cases->unparsed ? ALIVE_TV_SYNTAX_ERROR : ALIVE_TV_ERROR;
}

static bool make_dump_folder(const char *path, Diag *diag)
{
    return !path || mkdir(path, 0777) == 0 || errno == EEXIST ||
           diag_about(diag, path, "cannot make the folder: %s", strerror(errno));
}

static int check_cases(const Settings *settings, const Cases *cases, Diag *diag)
{
    VEC_EACH (const char *, warning, &cases->warnings)
        fprintf(stderr, "%s\n", *warning);
    if (!cases->list.len)
        fprintf(stderr, "%s: warning: nothing was compared: %s\n", settings->files.items[0],
                cases->one_file ? "it has no such pair of @src and @tgt functions"
                                : "no such function is defined on both sides");
    Cache *cache = settings->no_cache ? cache_new_in_memory() : cache_new(settings->cache);
    Printer printer = {.settings = settings, .diag = diag};
    batch_decide(settings, cases, cache, printer_case, &printer, diag);
    if (cache_warning(cache))
        fprintf(stderr, "%s\n", cache_warning(cache));
    cache_free(cache);
    const bool one_pair = cases->one_file && cases->list.len == 1U + settings->bidirectional;
    return printer_finish(&printer, !one_pair);
}

int main(int argc, char **argv)
{
    Context context = {0};
    Settings settings;
    Cases cases = {0};
    Diag diag = {0};
    int status = STATUS_HOLDS;
    if (settings_parse(&context.arena, argc, argv, &settings, &diag)) {
        if (settings.help)
            fputs(settings_help, stdout);
        else if (settings.version)
            printf("peepverify %s (Z3 %s)\n", PEEP_VERSION, smt_backend_version());
        else if (cases_load(&context, &settings, &cases, &diag) &&
                 make_dump_folder(settings.verify.dump_dir, &diag))
            status = check_cases(&settings, &cases, &diag);
    }
    if (diag_failed(&diag)) {
        fprintf(stderr, "%s\n", diag.message);
        status = error_status(&settings, &cases);
    }
    arena_release(&context.arena);
    return status;
}
