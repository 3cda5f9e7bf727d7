/* What peepverify writes, and the exit status that follows from it. */
#ifndef TOOLS_PEEPVERIFY_PRINTER_H
#define TOOLS_PEEPVERIFY_PRINTER_H

#include "tools/peepverify/cases.h"

enum { STATUS_HOLDS = 0, STATUS_REFUTED = 1, STATUS_ERROR = 2, STATUS_UNDECIDED = 3 };

/* The four lines of Alive2's summary. */
typedef enum { TALLY_CORRECT, TALLY_INCORRECT, TALLY_OPEN, TALLY_ERROR, TALLY_COUNT } Tally;

typedef struct {
    const Settings *settings;
    Diag *diag;
    Buf out; /* what has not been written yet */
    unsigned tallies[TALLY_COUNT];
    unsigned input_errors;
    bool forward_holds; /* of the last case that was not reversed */
} Printer;

/* A CaseDone, whose context is the printer. */
bool printer_case(void *context, const Case *item, const Outcome *outcome, double seconds);
/* Writes what is left, and returns the exit status. */
int printer_finish(Printer *printer, bool with_summary);

#endif
