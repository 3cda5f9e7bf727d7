/* Learning a precondition: short tests that together exclude every bad row, and as few good ones as
 * they can. */
#ifndef LEARN_INFER_CONDITION_H
#define LEARN_INFER_CONDITION_H

#include "learn/infer/survey.h"

enum { LESSON_GOOD_ROWS = 384, LESSON_BAD_ROWS = 2560, CONDITION_MOST_TESTS = 10 };

typedef struct {
    const Calc *tests[CONDITION_MOST_TESTS];
    unsigned count, cost;
    double coverage; /* the share of the good rows that it admits */
} Condition;

typedef struct {
    const Draft *draft;
    VariableSet leaves; /* that tests may mention */
    Rows needed;        /* good rows that it must admit */
    Rows good;
    const Rows *bad; /* may grow between calls */
    Random random;
    VEC(struct Test *) tests; /* found so far */
    IntMap known;
    bool is_hasty;    /* only a short condition is of use */
    bool is_thorough; /* of the current scan */
} Lesson;

/* False if none is found. */
bool lesson_learn(Lesson *lesson, Condition *condition);
/* Offers a test that enumeration might miss. */
void lesson_suggest(Lesson *lesson, const Calc *calc, unsigned cost);

/* ---- scan.c */

/* Suggests the tests that best tell some of these good rows from some of these bad ones. */
void lesson_scan(Lesson *lesson, const Rows *needed, const Rows *good, const Rows *bad);

#endif
