/* Each function has a rewrite that shortens no IR and makes its x86-64 code larger. */
typedef unsigned long u64;
void use(u64);
void sink(int);

/* n - umin(n, cap) becomes usub.sat, but the umin stays. 45 to 46 bytes. */
void chunks(u64 n, u64 cap) { do { u64 k = n < cap ? n : cap; use(k); n -= k; } while (n); }

/* x >> 7 == 0 becomes x < 128, but the shift stays. 34 to 60 bytes. */
unsigned char *varint(unsigned char *p, u64 x) { *p = x & 127; while ((x >>= 7) != 0) *--p = x | 128; return p; }

/* The comparison needs a 64-bit constant. 18 to 25 bytes. */
void high(u64 x) { int h = x >> 32; if (h > 128) sink(h); }

/* n - 15 > 254 becomes n > 269, so both values stay live. 57 to 59 bytes. */
unsigned char *lengths(unsigned char *p, unsigned n) { if (n >= 15) { use(0); n -= 15; if (n >= 255) use(1); *p++ = n; } return p; }
