#include "interp/show.h"

#include <stdlib.h>

enum { ROW_BYTES = 16, MAX_ROWS = 48 };

void show_bits(Buf *out, const Type *type, Wide bits)
{
    buf_text(out, "#x");
    wide_print_hex(out, bits);
    buf_text(out, " (");
    if (type && type->kind == TYPE_FLOAT) {
        ieee_print(out, type->format, bits);
    } else {
        wide_print(out, bits, false);
        if (bits.width > 1 && wide_is_negative(bits)) {
            buf_text(out, ", ");
            wide_print(out, bits, true);
        }
    }
    buf_char(out, ')');
}

static int by_place(const void *left, const void *right)
{
    const ShownByte *a = left, *b = right;
    if (a->object.len != b->object.len)
        return a->object.len < b->object.len ? -1 : 1;
    const int order = memcmp(a->object.ptr, b->object.ptr, a->object.len);
    return order ? order : (a->offset > b->offset) - (a->offset < b->offset);
}

static bool continues_row(const ShownByte *first, const ShownByte *next)
{
    return str_equal(first->object, next->object) && str_equal(first->points_to, next->points_to) &&
           next->offset - next[-1].offset <= 1 && next->offset - first->offset < ROW_BYTES;
}

void show_memory(Buf *out, ShownBytes *bytes)
{
    if (!bytes->len)
        return;
    qsort(bytes->items, bytes->len, sizeof *bytes->items, by_place);
    buf_text(out, "\nMemory:\n");
    const ShownByte *next = bytes->items, *end = next + bytes->len;
    for (unsigned rows = 0; next < end && rows < MAX_ROWS; rows++) {
        const ShownByte *first = next;
        buf_printf(out, "%.*s, offset=%llu:", STR_ARG(first->object),
                   (unsigned long long)first->offset);
        for (; next < end && (next == first || continues_row(first, next)); next++) {
            if (next != first && next->offset == next[-1].offset)
                continue;
            if (next->byte.poison || next->byte.undef == UINT8_MAX)
                buf_text(out, next->byte.poison ? " poison" : " undef");
            else
                buf_printf(out, " %02x", next->byte.bits);
            if (!next->byte.poison && next->byte.undef && next->byte.undef != UINT8_MAX)
                buf_printf(out, "(undef bits %02x)", next->byte.undef);
        }
        if (first->points_to.len)
            buf_printf(out, "\t[points into %.*s]", STR_ARG(first->points_to));
        buf_char(out, '\n');
    }
    if (next < end)
        buf_printf(out, "... and %td more bytes\n", end - next);
}
