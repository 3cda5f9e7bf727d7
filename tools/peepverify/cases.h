/* The pairs or the rules that the input files hold, in order. */
#ifndef TOOLS_PEEPVERIFY_CASES_H
#define TOOLS_PEEPVERIFY_CASES_H

#include "rule/rule.h"
#include "tools/peepverify/settings.h"

typedef struct {
    Str name, place;
    const Rule *rule;
    bool is_alive;           /* the rule is from an .opt file */
    Pair pair;               /* if there is no rule */
    bool reversed;           /* the other direction of the case before it */
    const char *error;       /* a located line, if the two functions cannot be compared */
    const char *unsupported; /* why, if that is no fault of the input */
} Case;

typedef struct {
    VEC(Case) list;
    bool one_file; /* they are src and tgt functions */
    bool unparsed; /* loading failed on the text of a file, rather than on finding it */
    Words warnings;
    VEC(RuleSet *) rule_sets;
} Cases;

/* All that is made lives in the context. */
bool cases_load(Context *context, const Settings *settings, Cases *cases, Diag *diag);
void cases_release(Cases *cases);

#endif
