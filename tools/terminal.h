/* What the tools do only for a person at a terminal: colour, and a progress bar. A pipe or a file
 * gets neither. */
#ifndef TOOLS_TERMINAL_H
#define TOOLS_TERMINAL_H

#include "verify/verify.h"

/* Whether `fd` is a terminal that can show colour, and NO_COLOR is unset or empty. */
bool terminal_has_colour(int fd);

/* Appends the text, if `colour` then in green, red or yellow as the verdict deserves. */
void terminal_paint(Buf *out, bool colour, Verdict verdict, const char *text);

/* Writes control characters as \XX, so that text from an input cannot drive a terminal. Newlines
 * and tabs stay, and with `colour` so does what terminal_paint writes. */
void terminal_disarm(Buf *text, bool colour);
/* fprintf to standard error, disarmed. */
PRINTF_LIKE(1) void terminal_complain(const char *format, ...);

/* A bar on standard error, which appears once the work has lasted long enough to need one. */
typedef struct {
    const char *units;
    size_t total, done;
    double next_drawing;
    bool enabled, visible;
} Progress;

/* `units` is a plural, such as "pairs". */
Progress progress_start(const char *units, size_t total);
/* One more is done. */
void progress_step(Progress *progress);
/* Shows a few words in place of the bar. */
void progress_say(Progress *progress, const char *words);
/* Takes the bar away, until a later step. Call it before writing anything, and at the end. */
void progress_clear(Progress *progress);

#endif
