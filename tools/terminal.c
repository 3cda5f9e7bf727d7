/* The bar is one line that is redrawn in place. It changes no mode of the terminal, so a run that
 * is interrupted has nothing to restore. */
#include "tools/terminal.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/clock.h"

enum { BAR_WIDTH = 30 };
static const double FIRST_DRAWING_SECONDS = 0.3, REDRAWING_SECONDS = 0.1;

static bool is_capable(int fd)
{
    const char *kind = getenv("TERM");
    return isatty(fd) && kind && strcmp(kind, "dumb") != 0;
}

bool terminal_has_colour(int fd)
{
    const char *refusal = getenv("NO_COLOR");
    return (!refusal || !*refusal) && is_capable(fd);
}

void terminal_paint(Buf *out, bool colour, Verdict verdict, const char *text)
{
    enum { RED = 31, GREEN = 32, YELLOW = 33 };
    const int hue = verdict_holds(verdict) ? GREEN : verdict == VERDICT_REFUTED ? RED : YELLOW;
    if (colour)
        buf_printf(out, "\033[1;%dm%s\033[0m", hue, text);
    else
        buf_text(out, text);
}

Progress progress_start(const char *units, size_t total)
{
    return (Progress){.units = units,
                      .total = total,
                      .next_drawing = clock_seconds() + FIRST_DRAWING_SECONDS,
                      .enabled = is_capable(STDERR_FILENO)};
}

void progress_step(Progress *progress)
{
    if (!progress->enabled || ++progress->done >= progress->total)
        return;
    const double now = clock_seconds();
    if (now < progress->next_drawing)
        return;
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, ' ', BAR_WIDTH);
    memset(bar, '#', BAR_WIDTH * progress->done / progress->total);
    fprintf(stderr, "\r[%s] %zu/%zu %s\033[K", bar, progress->done, progress->total,
            progress->units);
    progress->visible = true;
    progress->next_drawing = now + REDRAWING_SECONDS;
}

void progress_clear(Progress *progress)
{
    if (!progress->visible)
        return;
    fputs("\r\033[K", stderr);
    progress->visible = false;
    progress->next_drawing = 0;
}
