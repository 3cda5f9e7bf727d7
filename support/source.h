/* Input text, and errors located in it. */
#ifndef SUPPORT_SOURCE_H
#define SUPPORT_SOURCE_H

#include "support/str.h"

/* A stream has to be held until it ends, so one that never does must be refused sooner. */
enum { SOURCE_MAX_SIZE = 1 << 30, SOURCE_MAX_STREAM = 1 << 28 };

/* The text has no BOM, ends its lines with LF alone, and is followed by a NUL. */
typedef struct {
    const char *name;
    Str text;
    bool had_crlf; /* at the end of its first line */
} Source;

/* Holds the first error only, as a finished line without its newline. Starts out all zero. */
typedef struct {
    char message[1024];
} Diag;

typedef struct {
    unsigned line, column; /* from 1 */
} Position;

/* Reads a file, or standard input for "-". */
bool source_read(Arena *arena, const char *path, Source *source, Diag *diag);
Source source_of_text(Arena *arena, const char *name, Str text);
/* Gives text that was made from the source the line ends that it had. */
void source_restore_line_ends(const Source *source, Buf *text);
/* False, with the cause, if it is plainly of a kind that no reader takes. source_read asks this. */
bool source_check(const Source *source, Diag *diag);
/* LLVM's bitcode, bare or wrapped, whose bytes are left as they are. */
bool source_is_bitcode(Str text);
Position source_position(const Source *source, size_t offset);

/* These return false, so that a failing function can return the call.
 * The first writes "file:line:column: error: ...", the second "subject: error: ...". */
PRINTF_LIKE(4)
bool diag_at(Diag *diag, const Source *source, size_t offset, const char *format, ...);
PRINTF_LIKE(3) bool diag_about(Diag *diag, const char *subject, const char *format, ...);
bool diag_vat(Diag *diag, const Source *source, size_t offset, const char *format, va_list args);

static inline bool diag_failed(const Diag *diag)
{
    return diag->message[0] != '\0';
}

#endif
