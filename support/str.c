/* Copying and formatting text. */
#include "support/str.h"

#include <stdio.h>
#include <stdlib.h>

Str str_copy(Arena *arena, Str s)
{
    char *copy = arena_take(arena, s.len + 1);
    if (s.len)
        memcpy(copy, s.ptr, s.len);
    copy[s.len] = '\0';
    return (Str){copy, s.len};
}

Str str_format(Arena *arena, const char *format, ...)
{
    Buf buf = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&buf, format, args);
    va_end(args);
    const Str text = str_copy(arena, buf_view(&buf));
    buf_release(&buf);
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
