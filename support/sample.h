/* Random numbers that favour the edges, where bugs are. They only ever propose. */
#ifndef SUPPORT_SAMPLE_H
#define SUPPORT_SAMPLE_H

#include "support/ieee.h"
#include "support/vec.h"

#define SAMPLE_OF(random, array) ((array)[random_below(random, COUNT_OF(array))])

/* How many kinds of number to draw from. The plainest come first. */
typedef enum { SAMPLE_PLAIN = 2, SAMPLE_EDGES = 8, SAMPLE_ANY = 16 } SampleReach;

typedef VEC(Wide) Numbers;

/* Some are akin to one of `known`, which may be NULL. */
Wide sample_among(Arena *arena, Random *random, unsigned width, SampleReach reach,
                  const Numbers *known);
/* `like` itself, a neighbour, its negation or its complement, at this width. */
Wide sample_akin(Arena *arena, Random *random, unsigned width, Wide like);

/* With `rounds`, one near 1 that has all its digits, so that arithmetic on several must round. */
Wide sample_float(Arena *arena, Random *random, IeeeFormat format, bool rounds);
/* The usual format of that width, or IEEE_FORMAT_COUNT. */
IeeeFormat sample_format(unsigned width);

/* One of the bits that are set, or 0 if none is. */
uint32_t sample_bit(Random *random, uint32_t bits);

static inline Wide sample_integer(Arena *arena, Random *random, unsigned width)
{
    return sample_among(arena, random, width, SAMPLE_ANY, NULL);
}

#endif
