/* The demo's program: compresses a text with LZSS, armours it in base 64, undoes both and compares
 * checksums. squeeze.ll is made from it as corpus/README.md says. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { WINDOW = 4096, SHORTEST = 3, LONGEST = 18, SIZE = 20000 };

typedef struct {
    uint8_t bytes[2 * SIZE];
    unsigned bit;
} Stream;

static void put_bits(Stream *stream, unsigned value, int count)
{
    for (int i = count - 1; i >= 0; i--, stream->bit++)
        if ((value >> i) % 2 != 0)
            stream->bytes[stream->bit / 8] |= (uint8_t)(1 << (7 - stream->bit % 8));
}

static unsigned get_bits(Stream *stream, int count)
{
    unsigned value = 0;
    for (; count > 0; count--, stream->bit++)
        value = value * 2 + ((stream->bytes[stream->bit / 8] >> (7 - stream->bit % 8)) & 1);
    return value;
}

static unsigned hash(const uint8_t *at)
{
    return ((unsigned)at[0] * 256 + at[1] + at[2] * 32U) % WINDOW;
}

static void compress(Stream *out, const uint8_t *text, int size)
{
    static int last[WINDOW];
    for (int at = 0; at < size;) {
        int from = 0, length = 0;
        if (size - at >= SHORTEST) {
            from = last[hash(text + at)] - 1;
            last[hash(text + at)] = at + 1;
            while (from >= 0 && at - from < WINDOW && length < LONGEST && at + length < size &&
                   text[from + length] == text[at + length])
                length++;
        }
        const _Bool is_match = !(length < SHORTEST);
        put_bits(out, is_match ? 1 : 0, 1);
        if (is_match)
            put_bits(out, (unsigned)(at - from) * 16 + (unsigned)(length - SHORTEST), 16);
        else
            put_bits(out, text[at], 8);
        at += is_match ? length : 1;
    }
}

static void expand(uint8_t *text, int size, Stream *in)
{
    for (int at = 0; at < size;) {
        if (!get_bits(in, 1)) {
            text[at++] = (uint8_t)get_bits(in, 8);
            continue;
        }
        const uint16_t match = (uint16_t)get_bits(in, 16);
        for (int left = match % 16 + SHORTEST; left > 0; left--, at++)
            text[at] = text[at - match / 16];
    }
}

static char to_digit(uint8_t six)
{
    return (char)(six < 26    ? 'A' + six
                  : six < 52  ? 'a' + (six - 26)
                  : six < 62  ? '0' + (six - 52)
                  : six == 62 ? '+'
                              : '/');
}

static unsigned from_digit(char c)
{
    if (c >= 'A' && c <= 'Z')
        return (unsigned)(c - 'A');
    if (c >= 'a' && c <= 'z')
        return (unsigned)(c - 'a' + 26);
    return c >= '0' && c <= '9' ? (unsigned)(c - '0' + 52) : c == '+' ? 62 : 63;
}

static uint32_t rotate(uint32_t x, unsigned n)
{
    return x << n | x >> (32 - n);
}

static uint32_t checksum(const uint8_t *bytes, int size)
{
    uint32_t sum = 0xffffffff;
    for (int i = 0; i < size; i++) {
        sum ^= bytes[i];
        for (int k = 0; k < 8; k++)
            sum = sum / 2 ^ (0xedb88320 & (~(sum % 2) + 1));
    }
    return sum >> 24 | (sum >> 8 & 0xff00) | (sum << 8 & 0xff0000) | sum << 24;
}

int main(void)
{
    static const char *const words[] = {"poison ", "undef ", "freeze ", "select ", "shift ", "\n"};
    static uint8_t text[SIZE + 16], again[SIZE];
    static Stream packed, unpacked;
    uint32_t state = 1;
    for (size_t at = 0; at < SIZE; state = rotate(state * 5, 7) * 9 + 1) {
        const char *word = words[state / 256 % 6];
        memcpy(text + at, word, strlen(word));
        at += strlen(word);
    }
    compress(&packed, text, SIZE);
    const unsigned digits = (packed.bit + 5) / 6;
    packed.bit = 0;
    for (unsigned i = 0; i < digits; i++)
        put_bits(&unpacked, from_digit(to_digit((uint8_t)get_bits(&packed, 6))), 6);
    unpacked.bit = 0;
    expand(again, SIZE, &unpacked);
    printf("%d bytes, %u digits, %08x, %08x\n", SIZE, digits, checksum(text, SIZE),
           checksum(again, SIZE));
    return memcmp(text, again, SIZE) != 0;
}
