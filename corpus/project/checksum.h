#ifndef CHECKSUM_H
#define CHECKSUM_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

unsigned checksum(const char *text, size_t length);
unsigned mix(unsigned a, unsigned b);

#ifdef __cplusplus
}
#endif

#endif
