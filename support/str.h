/* Str is a view of bytes that someone else owns; Buf is text being written. */
#ifndef SUPPORT_STR_H
#define SUPPORT_STR_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

#include "support/arena.h"

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

typedef struct {
    const char *ptr;
    size_t len;
} Str;

#define STR(literal) ((Str){"" literal, sizeof(literal) - 1})
/* The arguments of printf's "%.*s". */
#define STR_ARG(s) (int)(s).len, (s).ptr ? (s).ptr : ""

static inline Str str_of(const char *text)
{
    return (Str){text, strlen(text)};
}

static inline bool str_equal(Str a, Str b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool str_is(Str s, const char *text)
{
    return str_equal(s, str_of(text));
}

static inline bool str_starts(Str s, Str prefix)
{
    return s.len >= prefix.len && str_equal((Str){s.ptr, prefix.len}, prefix);
}

/* Where `part` first occurs, or NULL. */
const char *str_find(Str s, const char *part);
/* Where the first `part` ends, or NULL. */
const char *str_after(Str s, const char *part);
bool str_is_among(Str s, const char *const *words, size_t count);
#define STR_IS_AMONG(s, words) str_is_among(s, words, COUNT_OF(words))
bool str_starts_any(Str s, const char *const *prefixes, size_t count);
#define STR_STARTS_ANY(s, prefixes) str_starts_any(s, prefixes, COUNT_OF(prefixes))
/* Without the double quotes round it, if it has them. */
Str str_unquoted(Str s);
/* Takes a line from the front of the text, and gives it without its newline. */
Str str_take_line(Str *text);

/* These three add a NUL after the last byte. */
Str str_copy(Arena *arena, Str s);
PRINTF_LIKE(2) Str str_format(Arena *arena, const char *format, ...);
Str str_vformat(Arena *arena, const char *format, va_list args);

/* An all-zero Buf is empty. It lives on the heap until buf_release. */
typedef struct {
    char *data;
    size_t len, cap;
} Buf;

/* Makes room for `extra` bytes and a NUL. */
void buf_reserve(Buf *buf, size_t extra);

static inline void buf_bytes(Buf *buf, const void *bytes, size_t len)
{
    if (buf->cap - buf->len <= len)
        buf_reserve(buf, len);
    if (len)
        memcpy(buf->data + buf->len, bytes, len);
    buf->len += len;
}

static inline void buf_char(Buf *buf, char c)
{
    buf_bytes(buf, &c, 1);
}

static inline void buf_str(Buf *buf, Str s)
{
    buf_bytes(buf, s.ptr, s.len);
}

static inline void buf_text(Buf *buf, const char *text)
{
    buf_str(buf, str_of(text));
}

/* Decimal, without printf's cost. */
void buf_uint(Buf *buf, uint64_t n);
PRINTF_LIKE(2) void buf_printf(Buf *buf, const char *format, ...);
void buf_vprintf(Buf *buf, const char *format, va_list args);
/* The text so far, NUL-terminated; valid until the next write. */
Str buf_view(Buf *buf);
void buf_release(Buf *buf);
/* Releases it, and gives a copy of its text. */
Str buf_finish(Arena *arena, Buf *buf);

#endif
