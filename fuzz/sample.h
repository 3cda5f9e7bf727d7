/* Random numbers that favour the edges, where bugs are. */
#ifndef FUZZ_SAMPLE_H
#define FUZZ_SAMPLE_H

#include "ir/type.h"

#define SAMPLE_OF(random, array) ((array)[random_below(random, COUNT_OF(array))])

/* The bits of an integer or a float of this scalar type. */
Wide sample_bits(Arena *arena, Random *random, const Type *type);
/* The same, akin to `like`: that number, a neighbour, its negation or its complement. */
Wide sample_near(Arena *arena, Random *random, const Type *type, Wide like);
/* One of the bits that are set, or 0 if none is. */
uint32_t sample_bit(Random *random, uint32_t bits);

#endif
