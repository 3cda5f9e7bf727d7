/* --lit: a case for each function of each of LLVM's tests, under each of its RUN: lines. */
#ifndef TOOLS_PEEPVERIFY_LIT_H
#define TOOLS_PEEPVERIFY_LIT_H

#include "tools/peepverify/cases.h"

/* A test that cannot be run is a case too, so that the others go on. */
void lit_find(const Settings *settings, const CaseSink *sink, Diag *diag);

#endif
