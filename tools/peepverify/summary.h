/* --summary: the results that earlier runs wrote with --json, printed as if of one run. */
#ifndef TOOLS_PEEPVERIFY_SUMMARY_H
#define TOOLS_PEEPVERIFY_SUMMARY_H

#include "tools/peepverify/printer.h"

void summary_print(const Settings *settings, Printer *printer, Diag *diag);

#endif
