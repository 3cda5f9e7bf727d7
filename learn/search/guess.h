/* Guessing a cheaper expression for a draft's pattern. Guesses are calcs over the pattern's inputs,
 * and over its instructions, each of which has a label for that. */
#ifndef LEARN_SEARCH_GUESS_H
#define LEARN_SEARCH_GUESS_H

#include "learn/infer/survey.h"

typedef enum {
    GUESS_TAKEN,
    GUESS_DROPPED,
    GUESS_TAUGHT, /* it was wrong on an input that is now the last of the points */
} GuessEnd;

typedef struct {
    const Draft *draft;
    const Rows *points; /* on which the pattern is defined, with its labels' values */
    unsigned taught;    /* how many of the last points are counterexamples */
    unsigned to_beat;   /* a cost */
    /* Is told of each guess that is cheaper and right on all the points. */
    GuessEnd (*try)(void *state, const Calc *guess);
    void *state;
} Guesser;

/* Tries guesses with this many new instructions, until one is not dropped. */
GuessEnd guess_all(Guesser *guesser, unsigned size);

#endif
