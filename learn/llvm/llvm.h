/* What LLVM asks of a new fold: a general proof, tests, and the code. All three are made from the
 * forms of rules, so they serve written rules and learned ones alike. */
#ifndef LEARN_LLVM_LLVM_H
#define LEARN_LLVM_LLVM_H

#include "learn/learner.h"

/* The gate's pairs at one plain choice of types, with the constants as arguments. */
void export_proof(Buf *out, const RuleSet *rules);

/* A lit file. Each function is named after its rule, then a dot, then its case. */
void export_tests(Buf *out, Learner *learner, const RuleSet *rules);

/* One function for each rule, and a table of them. A rule that C++ cannot express gets a comment
 * instead, and a line in `notes`. */
void export_cpp(Buf *out, const RuleSet *rules, Buf *notes);

#endif
