/* Shared by the C and C++ drivers: a fixed random stream and a checksum. */
#ifndef DRIVER_H
#define DRIVER_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                             \
    do {                                             \
        if (!(condition)) {                          \
            printf("failed at line %d\n", __LINE__); \
            exit(1);                                 \
        }                                            \
    } while (0)

static uint64_t random_state = 0x853c49e6748fea9bu;

static inline uint32_t random32(void)
{
    random_state = random_state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(random_state >> 32);
}

static inline uint64_t random64(void)
{
    uint64_t high = random32();
    return high << 32 | random32();
}

/* FNV-1a over the bytes, continuing from sum. */
static inline uint64_t checksum(uint64_t sum, const void *data, size_t size)
{
    const unsigned char *bytes = (const unsigned char *)data;
    for (size_t i = 0; i < size; i++)
        sum = (sum ^ bytes[i]) * 0x100000001b3u;
    return sum;
}

static inline uint64_t mix(uint64_t sum, uint64_t value)
{
    sum = (sum ^ value) * 0x9e3779b97f4a7c15u;
    return sum ^ sum >> 29;
}

static inline void report(const char *label, uint64_t sum)
{
    printf("%s %016llx\n", label, (unsigned long long)sum);
}

#endif
