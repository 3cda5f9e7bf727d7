/* A decision tree over the sketches of a pack's rules: by the root's opcode, then by its predicate
 * and the opcodes of its operands, then by its vicinity. It grows as instructions are met. */
#ifndef COMBINE_MATCH_INDEX_H
#define COMBINE_MATCH_INDEX_H

#include "combine/match/sketch.h"
#include "rule/set.h"

typedef struct {
    const Sketch *sketch;
    const Rule *rule;
    const Form *form; /* NULL until it is compiled */
} Candidate;

typedef struct {
    Vicinity needs;
    Candidate *candidate;
} Listed;

/* The forms that may match at `root`, in the order in which to try them, and then one of NULL. */
const Listed *index_find(RuleSet *set, Pack *pack, const Value *root);

static inline const Form *candidate_form(Candidate *candidate)
{
    if (!candidate->form)
        candidate->form = rule_form(candidate->rule, candidate->sketch->form);
    return candidate->form;
}

#endif
