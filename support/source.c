/* The one place where files as people save them become clean text. */
#include "support/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/vec.h"

bool source_is_bitcode(Str text)
{
    return str_starts(text, STR("BC\xc0\xde")) || str_starts(text, STR("\xde\xc0\x17\x0b"));
}

/* Cleans the text in place; there is room for a NUL after it. */
static Source clean(const char *name, char *text, size_t len)
{
    const Str bom = STR("\xef\xbb\xbf");
    char *end = text + len;
    if (str_starts((Str){text, len}, bom))
        text += bom.len;
    char *to =
        source_is_bitcode((Str){text, len}) ? NULL : memchr(text, '\r', (size_t)(end - text));
    const bool had_crlf = to && to + 1 < end && memchr(text, '\n', (size_t)(end - text)) == to + 1;
    if (to) {
        for (const char *from = to; from < end; from++)
            if (*from != '\r' || from + 1 == end || from[1] != '\n')
                *to++ = *from == '\r' ? '\n' : *from;
        end = to;
    }
    *end = '\0';
    return (Source){name, {text, (size_t)(end - text)}, had_crlf};
}

void source_restore_line_ends(const Source *source, Buf *text)
{
    if (!source->had_crlf)
        return;
    Buf restored = {0};
    for (size_t i = 0; i < text->len; i++) {
        if (text->data[i] == '\n')
            buf_char(&restored, '\r');
        buf_char(&restored, text->data[i]);
    }
    buf_release(text);
    *text = restored;
}

/* Returns 0 or an errno. Stops short of `size` bytes only at the end of the file. */
static int read_up_to(int fd, char *into, size_t size, size_t *len)
{
    for (*len = 0; *len < size;) {
        const ssize_t got = read(fd, into + *len, size - *len);
        if (got <= 0)
            return got == 0 ? 0 : errno;
        *len += (size_t)got;
    }
    return 0;
}

/* Returns 0 or an errno. A regular file is read in one piece. The pieces of a stream are joined
 * only once it has ended within the limit. */
static int read_all(Arena *arena, int fd, char **text, size_t *len, int *limit)
{
    enum { PIECE = 1 << 20 };
    struct stat status;
    if (fstat(fd, &status) != 0)
        return errno;
    *limit = S_ISREG(status.st_mode) ? SOURCE_MAX_SIZE : SOURCE_MAX_STREAM;
    if (status.st_size > SOURCE_MAX_SIZE)
        return EFBIG;
    VEC(Str) pieces = {0};
    *len = 0;
    for (size_t size = (size_t)status.st_size + 1;; size = PIECE) {
        size_t got;
        const int error = read_up_to(fd, *text = arena_take(arena, size), size, &got);
        if (error || (*len += got) > (size_t)*limit)
            return error ? error : EFBIG;
        VEC_PUSH(arena, &pieces, (Str){*text, got});
        if (got < size)
            break;
    }
    if (pieces.len > 1) {
        char *end = *text = arena_take(arena, *len + 1);
        VEC_EACH (Str, piece, &pieces)
            end = mempcpy(end, piece->ptr, piece->len);
    }
    return 0;
}

bool source_read(Arena *arena, const char *path, Source *source, Diag *diag)
{
    const bool is_stdin = strcmp(path, "-") == 0;
    const char *name = is_stdin ? "<stdin>" : str_copy(arena, str_of(path)).ptr;
    const int fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return diag_about(diag, name, "cannot read: %s", strerror(errno));
    char *text = NULL;
    size_t len = 0;
    int limit = 0;
    const int error = read_all(arena, fd, &text, &len, &limit);
    if (!is_stdin)
        close(fd);
    if (error == EFBIG)
        return diag_about(diag, name, "the %s is past the limit of %d MiB",
                          limit == SOURCE_MAX_SIZE ? "file" : "stream", limit >> 20);
    if (error || !text)
        return diag_about(diag, name, "cannot read: %s", strerror(error));
    *source = clean(name, text, len);
    return source_check(source, diag);
}

bool source_check(const Source *source, Diag *diag)
{
    static const char wide[] = "the file is in UTF-16 or UTF-32; save it as UTF-8",
                      object[] = "an object file is not IR; compile with -S -emit-llvm";
    const struct {
        Str start;
        const char *complaint;
    } kinds[] = {{STR("\xff\xfe"), wide},    {STR("\xfe\xff"), wide},
                 {STR("\177ELF"), object},   {STR("\xcf\xfa\xed\xfe"), object},
                 {STR("!<arch>\n"), object}, {STR("\x1f\x8b"), "the file is compressed"}};
    const Str text = source->text;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (str_starts(text, kinds[i].start))
            return diag_at(diag, source, 0, "%s", kinds[i].complaint);
    const bool alternates = text.len >= 4 && !text.ptr[0] != !text.ptr[1] &&
                            !text.ptr[0] == !text.ptr[2] && !text.ptr[1] == !text.ptr[3];
    return !alternates || diag_at(diag, source, 0, "%s", wide);
}

Source source_of_text(Arena *arena, const char *name, Str text)
{
    return clean(name, (char *)str_copy(arena, text).ptr, text.len);
}

Position source_position(const Source *source, size_t offset)
{
    Position position = {1, 1};
    for (size_t i = 0; i < offset && i < source->text.len; i++) {
        if (source->text.ptr[i] == '\n')
            position = (Position){position.line + 1, 1};
        else
            position.column++;
    }
    return position;
}

static void finish_message(Diag *diag, const char *format, va_list args)
{
    const size_t used = strlen(diag->message);
    vsnprintf(diag->message + used, sizeof diag->message - used, format, args);
}

bool diag_vat(Diag *diag, const Source *source, size_t offset, const char *format, va_list args)
{
    if (!diag_failed(diag)) {
        const Position at = source_position(source, offset);
        snprintf(diag->message, sizeof diag->message, "%s:%u:%u: error: ", source->name, at.line,
                 at.column);
        finish_message(diag, format, args);
        /* Text that is pasted from a web page has these, and nothing shows them. */
        if (offset < source->text.len &&
            str_starts((Str){source->text.ptr + offset, source->text.len - offset},
                       STR("\xc2\xa0")))
            strncat(diag->message, "; here is a no-break space, so type a plain one",
                    sizeof diag->message - 1 - strlen(diag->message));
    }
    return false;
}

bool diag_at(Diag *diag, const Source *source, size_t offset, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    diag_vat(diag, source, offset, format, args);
    va_end(args);
    return false;
}

bool diag_about(Diag *diag, const char *subject, const char *format, ...)
{
    if (!diag_failed(diag)) {
        va_list args;
        va_start(args, format);
        snprintf(diag->message, sizeof diag->message, "%s: error: ", subject);
        finish_message(diag, format, args);
        va_end(args);
    }
    return false;
}
