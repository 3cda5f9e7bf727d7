/* Verdicts counted by pass. */
#ifndef TOOLS_REPORT_TALLY_H
#define TOOLS_REPORT_TALLY_H

#include "verify/verify.h"

typedef struct {
    Str pass;
    unsigned checked, verdicts[VERDICT_COUNT];
    double seconds;
} TallyRow;

/* All zero is empty. The rows are in the order of each pass's first result. */
typedef struct {
    VEC(TallyRow) rows;
    TallyRow total;
} Tally;

/* Returns how many times the pass has had this verdict now. */
unsigned tally_add(Arena *arena, Tally *tally, Str pass, Verdict verdict, double seconds);
/* As a table of text. */
void tally_write(Buf *out, const Tally *tally);

#endif
