/* Where peepverify's results go, and the exit status that follows from them. */
#ifndef TOOLS_PEEPVERIFY_PRINTER_H
#define TOOLS_PEEPVERIFY_PRINTER_H

#include "tools/peepverify/formats.h"
#include "tools/report/report.h"
#include "tools/report/tally.h"
#include "tools/terminal.h"

enum { STATUS_HOLDS = 0, STATUS_REFUTED = 1, STATUS_ERROR = 2, STATUS_UNDECIDED = 3 };

typedef struct {
    const Settings *settings;
    Diag *diag;
    bool colour;
    Progress progress;
    Report report;
    Buf out, err; /* what has not been written yet */
    unsigned grades[GRADE_COUNT], verdicts[VERDICT_COUNT], input_errors, confirmed;
    unsigned case_count, unmarked; /* the latter are rules that lack only a `tie` or a `grows` */
    bool one_file, may_be_none;    /* as in Cases */
    bool has_stopped;              /* and wants no more */
    Tally tally;
    Str blame;            /* the lines on the first pass that was refuted */
    bool forward_holds;   /* of the last case that was not reversed */
    const Source *source; /* of the last rule */
} Printer;

Printer printer_start(const Settings *settings, Diag *diag);
/* Prints their warnings; their results come next. */
void printer_expect(Printer *printer, const Cases *cases);
/* A CaseDone, whose context is the printer. */
bool printer_case(void *context, const Case *item, const GateResult *result, double seconds);
/* Writes what is left, frees the printer, and returns the exit status. */
int printer_finish(Printer *printer);

#endif
