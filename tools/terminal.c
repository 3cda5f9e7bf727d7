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

static size_t length_of_colour(Str text)
{
    static const char *const colours[] = {"\033[0m", "\033[1;31m", "\033[1;32m", "\033[1;33m"};
    for (size_t i = 0; i < COUNT_OF(colours); i++)
        if (str_starts(text, str_of(colours[i])))
            return strlen(colours[i]);
    return 0;
}

void terminal_disarm(Buf *text, bool colour)
{
    const Str raw = buf_view(text);
    Buf safe = {0};
    for (size_t i = 0; i < raw.len; i++) {
        const uint8_t byte = (uint8_t)raw.ptr[i], next = (uint8_t)raw.ptr[i + 1];
        if (byte == 0xc2 && next >= 0x80 && next < 0xa0) /* the second set, in UTF-8 */
            buf_printf(&safe, "\\%02X\\%02X", byte, (uint8_t)raw.ptr[++i]);
        else if ((byte >= ' ' && byte != 0x7f) || byte == '\n' || byte == '\t' ||
                 (colour && length_of_colour((Str){raw.ptr + i, raw.len - i})))
            buf_char(&safe, (char)byte);
        else
            buf_printf(&safe, "\\%02X", byte);
    }
    buf_release(text);
    *text = safe;
}

void terminal_complain(const char *format, ...)
{
    Buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&text, format, args);
    va_end(args);
    terminal_disarm(&text, false);
    fputs(buf_view(&text).ptr, stderr);
    buf_release(&text);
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

void progress_say(Progress *progress, const char *words)
{
    if (progress->enabled)
        fprintf(stderr, "\r%s\033[K", words);
    progress->visible = progress->enabled;
}

void progress_clear(Progress *progress)
{
    if (!progress->visible)
        return;
    fputs("\r\033[K", stderr);
    progress->visible = false;
    progress->next_drawing = 0;
}
