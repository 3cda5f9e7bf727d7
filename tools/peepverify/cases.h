/* The pairs or the rules that the input files hold, in order. */
#ifndef TOOLS_PEEPVERIFY_CASES_H
#define TOOLS_PEEPVERIFY_CASES_H

#include "rule/rule.h"
#include "tools/installed.h"
#include "tools/peepverify/settings.h"

typedef struct Origin Origin;

typedef struct {
    Str name, place;
    const Rule *rule;
    bool is_alive;           /* the rule is from an .opt file */
    Pair pair;               /* if there is no rule */
    bool reversed;           /* the other direction of the case before it */
    const char *error;       /* a located line, if the two functions cannot be compared */
    const char *unsupported; /* why, if that is no fault of the input */

    /* Of the work of a pass. */
    Str pass, file;
    bool lacks_context;   /* the pass may have relied on more of the module than the pair shows */
    Str command;          /* that makes the target, if that is known */
    const Origin *origin; /* or else how to find one */
} Case;

typedef struct {
    VEC(Case) list;
    bool one_file;     /* they are src and tgt functions */
    bool unparsed;     /* loading failed on the text of a file, rather than on finding it */
    bool may_be_none;  /* having none is a success, since the input needs no proof */
    double share_left; /* of all the work, after these */
    Words warnings;
    VEC(RuleSet *) rule_sets;
} Cases;

/* All that is made lives in the context. */
bool cases_load(Context *context, const Settings *settings, Cases *cases, Diag *diag);
void cases_release(Cases *cases);

/* Adds a case for each function that opt has left in the module. */
bool cases_add_optimized(Context *context, const Settings *settings, Module *before, const Opt *opt,
                         const char *passes, Cases *cases, Diag *diag);
/* Sets the pair, or why there is none. */
void case_pair(Arena *arena, const Settings *settings, Function *before, Function *after,
               Case *item);

/* Takes cases as they are found, where they are too many to be held at once. They need not outlive
 * the call. Returning false ends the search. */
typedef struct {
    bool (*take)(void *context, const Cases *cases);
    void *context;
} CaseSink;

#endif
