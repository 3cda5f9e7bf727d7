/* The results of a run as a file: one self-contained HTML page, or JUnit XML for a CI system. Text
 * from the input is shown as text, whatever bytes it holds. */
#ifndef TOOLS_REPORT_REPORT_H
#define TOOLS_REPORT_REPORT_H

#include "support/vec.h"
#include "verify/verify.h"

/* A pair, a rule or a rewrite. Any text but the name may be empty. */
typedef struct {
    Str name;
    Str place; /* such as "file:line" or a function's name */
    Outcome outcome;
    bool passes; /* as the exit status counts it: a bound that was asked for passes */
    double seconds;
    Str before, after; /* listings */
    Str pass, command; /* of LLVM, that made `after` */
} ReportEntry;

/* Set `title` and leave the rest zero. */
typedef struct {
    const char *title; /* such as "peepverify fold.ll" */
    VEC(ReportEntry) entries;
    Arena arena;
} Report;

/* Copies the entry's text. */
void report_add(Report *report, const ReportEntry *entry);
/* Writes those of the two files whose path is not NULL. */
bool report_write(const Report *report, const char *html_path, const char *junit_path, Diag *diag);
void report_release(Report *report);

#endif
