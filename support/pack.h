/* Numbers and strings as a stream of bytes. Unpacking takes from the front of `bytes`, which must
 * have been packed by this same program. */
#ifndef SUPPORT_PACK_H
#define SUPPORT_PACK_H

#include <assert.h>

#include "support/str.h"

/* Seven bits to a byte, the lowest first; the top bit says that more follow. */
__attribute__((always_inline)) static inline void pack_numbers(Buf *out, size_t count,
                                                               const uint64_t *numbers)
{
    enum { LONGEST = 10 };
    if (out->cap - out->len <= LONGEST * count)
        buf_reserve(out, LONGEST * count);
    char *const start = out->data, *at = start + out->len;
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++) {
        uint64_t number = numbers[i];
        for (; number >= 0x80; number >>= 7)
            *at++ = (char)(number | 0x80);
        *at++ = (char)number;
    }
    out->len = (size_t)(at - start);
}

static inline void pack_number(Buf *out, uint64_t number)
{
    pack_numbers(out, 1, &number);
}

static inline void pack_str(Buf *out, Str s)
{
    pack_number(out, s.len);
    buf_str(out, s);
}

static inline Str unpack_bytes(Str *bytes, size_t len)
{
    assert(len <= bytes->len);
    const Str front = {bytes->ptr, len};
    *bytes = (Str){bytes->ptr + len, bytes->len - len};
    return front;
}

static inline uint64_t unpack_number(Str *bytes)
{
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        const uint8_t byte = (uint8_t)*unpack_bytes(bytes, 1).ptr;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
}

/* Points into the bytes. */
static inline Str unpack_str(Str *bytes)
{
    return unpack_bytes(bytes, unpack_number(bytes));
}

#endif
