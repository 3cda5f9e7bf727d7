#include "checksum.h"

/* A long way to write a ^ b, which LLVM leaves as it is. */
unsigned mix(unsigned a, unsigned b)
{
    return a + b - 2 * (a & b);
}

unsigned checksum(const char *text, size_t length)
{
    unsigned sum = 1;
    while (length--)
        sum = mix(sum * 31, (unsigned char)*text++);
    return sum;
}
