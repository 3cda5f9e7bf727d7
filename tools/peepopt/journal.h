/* What peepopt tells of its rewrites: --explain, --stats, --emit-pairs, reports and the summary. */
#ifndef TOOLS_PEEPOPT_JOURNAL_H
#define TOOLS_PEEPOPT_JOURNAL_H

#include "apply/checker.h"
#include "combine/optimize.h"
#include "ir/llvm/llvm.h"
#include "tools/peepopt/command.h"
#include "tools/report/report.h"
#include "tools/terminal.h"

typedef struct {
    const Command *command;
    const Module *module;
    const Checker *checker;
    Progress progress;
    PairFile *pairs;
    Report report;
    Map written; /* the keys of the pairs in `pairs` */
    VEC(uint32_t) line_starts;
    unsigned size_before, size_after;
    Arena arena;
    Buf text;
} Journal;

/* Makes itself the checker's observer, if the command asks for anything of each rewrite. */
void journal_open(Journal *journal, const Command *command, const Module *module, Checker *checker);
void journal_before_function(Journal *journal, const Function *function);
void journal_after_function(Journal *journal, const Function *function, const Optimized *optimized);
/* Writes the files, prints the summary, and frees the journal. */
bool journal_close(Journal *journal, Diag *diag);

#endif
