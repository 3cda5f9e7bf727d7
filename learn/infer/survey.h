/* Instances of a draft: good ones, on which it holds, and bad ones, on which it fails.
 *
 * Good ones are rare where constants must be related. They are found by a walk that starts from
 * guesses at those relations, and then changes one good instance a little to get the next. */
#ifndef LEARN_INFER_SURVEY_H
#define LEARN_INFER_SURVEY_H

#include "learn/infer/bank.h"
#include "learn/infer/trial.h"

typedef VEC(Row *) Rows;

typedef enum {
    TYPING_NARROW, /* the inputs can all be tried, or they can be no narrower */
    TYPING_TINY,
    TYPING_WIDE,
    TYPING_KINDS,
} TypingKind;

typedef struct {
    const Draft *draft;
    Random random;
    Rows typings[TYPING_KINDS];
    Rows good, bad;
    IntMap seen;
    /* The example holds for no neighbour of these constants. A row that does is taken for dull. */
    VariableSet tight;
    /* For each variable, expressions that it may equal. One is in the urn again for each good
     * instance on which it did. */
    Matches hints[DRAFT_VARIABLES];
    Calcs urns[DRAFT_VARIABLES];
} Survey;

/* False if no types suit the draft. */
bool survey_start(Survey *survey, const Draft *draft);
/* Goes on with a changed draft. The good rows are tried anew, and the bad ones are forgotten. */
void survey_retry(Survey *survey, const Draft *draft);
/* Learns hints from the example, and from the good rows so far. */
void survey_find_hints(Survey *survey);
/* Adds rows until there are `wanted` good ones that are not dull, or the draws are used up. */
void survey_walk(Survey *survey, unsigned wanted, unsigned draws);

/* Looks, at all widths, for instances on which another draft with the same variables fails. Adds up
 * to `most` of them to the bad rows, and returns how many. */
unsigned survey_hunt(Survey *survey, const Draft *draft, unsigned most);
/* The same, with few draws, among the neighbours of a row. */
unsigned survey_hunt_near(Survey *survey, const Draft *draft, const Row *row, unsigned most);

/* The least dullness of a good row. */
unsigned survey_liveliest(const Survey *survey);
/* Up to `count` good rows in a random order, in which a dull one has little chance to be. */
Rows survey_pick(Survey *survey, unsigned count);
/* Starts a bank on the example, some good rows, and bad ones for the rest. Gives the good ones. */
RowSet survey_start_bank(Survey *survey, Bank *bank);

Row *row_copy(Arena *arena, const Row *row);

#endif
