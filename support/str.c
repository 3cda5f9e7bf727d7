/* Copying and formatting text. */
#include "support/str.h"

#include <stdio.h>
#include <stdlib.h>

const char *str_find(Str s, const char *part)
{
    return s.len ? memmem(s.ptr, s.len, part, strlen(part)) : NULL;
}

const char *str_after(Str s, const char *part)
{
    const char *at = str_find(s, part);
    return at ? at + strlen(part) : NULL;
}

bool str_is_among(Str s, const char *const *words, size_t count)
{
    while (count && !str_is(s, words[count - 1]))
        count--;
    return count;
}

bool str_starts_any(Str s, const char *const *prefixes, size_t count)
{
    while (count && !str_starts(s, str_of(prefixes[count - 1])))
        count--;
    return count;
}

Str str_unquoted(Str s)
{
    return s.len > 1 && s.ptr[0] == '"' ? (Str){s.ptr + 1, s.len - 2} : s;
}

Str str_take_line(Str *text)
{
    const char *end = text->len ? memchr(text->ptr, '\n', text->len) : NULL;
    const Str line = {text->ptr, end ? (size_t)(end - text->ptr) : text->len};
    if (text->len)
        *text = (Str){line.ptr + line.len + !!end, text->len - line.len - !!end};
    return line;
}

Str str_copy(Arena *arena, Str s)
{
    char *copy = arena_take(arena, s.len + 1);
    if (s.len)
        memcpy(copy, s.ptr, s.len);
    copy[s.len] = '\0';
    return (Str){copy, s.len};
}

Str str_vformat(Arena *arena, const char *format, va_list args)
{
    Buf buf = {0};
    buf_vprintf(&buf, format, args);
    return buf_finish(arena, &buf);
}

Str str_format(Arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const Str text = str_vformat(arena, format, args);
    va_end(args);
    return text;
}

void buf_reserve(Buf *buf, size_t extra)
{
    if (buf->cap - buf->len > extra)
        return;
    buf->cap = 2 * buf->cap + extra + 64;
    buf->data = heap_resize(buf->data, buf->cap);
}

void buf_uint(Buf *buf, uint64_t n)
{
    char digits[20];
    size_t first = sizeof digits;
    do
        digits[--first] = (char)('0' + n % 10);
    while (n /= 10);
    buf_bytes(buf, digits + first, sizeof digits - first);
}

void buf_vprintf(Buf *buf, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    const size_t len = (size_t)vsnprintf(NULL, 0, format, args);
    buf_reserve(buf, len);
    buf->len += (size_t)vsnprintf(buf->data + buf->len, len + 1, format, again);
    va_end(again);
}

void buf_printf(Buf *buf, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    buf_vprintf(buf, format, args);
    va_end(args);
}

Str buf_view(Buf *buf)
{
    buf_reserve(buf, 0);
    buf->data[buf->len] = '\0';
    return (Str){buf->data, buf->len};
}

void buf_release(Buf *buf)
{
    free(buf->data);
    *buf = (Buf){0};
}

Str buf_finish(Arena *arena, Buf *buf)
{
    const Str text = str_copy(arena, buf_view(buf));
    buf_release(buf);
    return text;
}
