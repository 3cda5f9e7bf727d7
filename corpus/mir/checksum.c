/* A program for the round trip through MIR. It needs no headers, so it builds for any target. */
typedef unsigned long long u64;
typedef float floats __attribute__((vector_size(16)));

int printf(const char *format, ...);

static u64 state = 88172645463325252ULL;

static u64 next(void)
{
    state ^= state << 13;
    state ^= state >> 7;
    return state ^= state << 17;
}

static void put_big_endian(unsigned char *bytes, unsigned word)
{
    bytes[0] = word >> 24;
    bytes[1] = word >> 16;
    bytes[2] = word >> 8;
    bytes[3] = word;
}

static int classify(unsigned x, short y)
{
    switch (x % 7) {
    case 0: return y / 10;
    case 1: return (int)(x << 6) >> 20;
    case 2: return (x >> 9) & 255;
    case 3: return y % ((signed char)x | 1);
    case 4: return (x & 0xffff) / ((x >> 20) + 1);
    default: return x * 8 / 4;
    }
}

int main(void)
{
    unsigned char bytes[64];
    floats sums = {0};
    u64 hash = 0;
    for (int round = 0; round < 1000; round++) {
        const u64 x = next();
        put_big_endian(bytes + round % 16 * 4, x);
        hash = (hash << 5 | hash >> 59) ^ bytes[round % 16 * 4 + (x >> 62)];
        hash += classify(x >> 32, x) + (long long)x / -1000003 + ((long long)x >> 45);
        hash ^= (unsigned __int128)x * hash >> 70;
        sums += (floats){x & 7, x >> 61, 1, -2} * 0.5F;
    }
    printf("%llx %g %g\n", hash, sums[0] + sums[1], sums[2] * sums[3]);
    return 0;
}
