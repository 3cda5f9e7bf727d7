/* Adjusting the inputs of one row of samples, backwards from the value that a term is to have. */
#ifndef COMBINE_INTEGER_GUESS_AIM_H
#define COMBINE_INTEGER_GUESS_AIM_H

#include "combine/integer/guess/guess.h"

enum { SAMPLER_MOST_TERMS = 256 };

typedef struct {
    Random random;
    const Subterm *targets[SAMPLER_MOST_TERMS], *constants[SAMPLER_MOST_TERMS],
        *inputs[SAMPLER_MOST_TERMS];
    unsigned target_count, constant_count, input_count;
    unsigned row;
} Sampler;

/* Adds the term to the inputs, the constants or, if it is an operation, the targets. */
void sampler_list(Sampler *sampler, const Subterm *term);
/* A number that is likely to be an edge case. There must be an input. */
uint64_t sampler_number(Sampler *sampler, unsigned width);
/* It often fails. The columns of operations stay as they were. */
void sampler_aim(Sampler *sampler, const Subterm *term, uint64_t want);

#endif
