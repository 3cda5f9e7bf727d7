/* peeprule. See docs/peeprule.md. */
#include <signal.h>

#include "tools/peeprule/settings.h"
#include "tools/terminal.h"

int main(int argc, char **argv)
{
    Arena arena = {0};
    Settings settings;
    Diag diag = {0};
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is an error like a full disk */
    const OptionsEnd end = peeprule_read_settings(&arena, argc, argv, &settings, &diag);
    int status = end == OPTIONS_WRONG ? EXIT_ERROR : EXIT_PROVED;
    if (end == OPTIONS_READ)
        status =
            settings.mine ? run_mine(&arena, &settings, &diag) : run_one_file(&settings, &diag);
    if (diag_failed(&diag))
        terminal_complain("%s\n", diag.message);
    arena_release(&arena);
    return status;
}
