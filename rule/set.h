/* The insides of a rule set, for the files that fill it and search it. */
#ifndef RULE_SET_H
#define RULE_SET_H

#include "rule/form.h"
#include "rule/syntax.h"

typedef enum { DEF_PATTERN, DEF_EXPRESSION, DEF_FACT } DefKind;

typedef struct {
    DefKind kind;
    const Source *source;
    const Phrase *params;
    const Phrase *bodies; /* one for each alternative */
    const struct Scope *scope;
} Def;

/* The definitions of one file. */
typedef struct Scope {
    const struct Scope *outer;
    Map defs;
} Scope;

/* A `for` line. Its items are row after row, each with one for every name. */
typedef struct ForList {
    const struct ForList *outer;
    Str text; /* after the `for` */
    const Phrase *names;
    unsigned name_count;
    VEC(const Phrase *) items;
} ForList;

typedef struct {
    const char *name;
    struct Index *index; /* the matcher's, which rule/ never reads */
} Pack;

struct Rule {
    RuleSet *set;
    const char *name;
    Pack *pack;
    const Source *source;
    Str text;
    const Scope *scope;
    const ForList *lists;
    bool compiled;
    Forms forms;
};

struct RuleSet {
    Arena arena, scratch;
    Map ops, rules_by_name;
    Scope prelude;
    VEC(Pack *) packs;
    VEC(Rule *) rules;
};

/* Adds a rule that has no forms yet and is in no index. */
Rule *set_add_rule(RuleSet *set, Str name, const Source *source, Str text, Pack *pack);
Pack *set_find_pack(const RuleSet *set, const char *name);
/* OP_ARG if no instruction of a rule has that name. */
Op set_op_named(const RuleSet *set, Str name);

const Def *scope_find(const Scope *scope, Str name);
/* The list that has this name, and the name's column in it; or NULL. */
const ForList *lists_find(const ForList *lists, Str name, unsigned *column);

/* Adds the forms of the rule's text: all of them, or `only` the one of that number. */
bool rule_expand(const Rule *rule, const uint64_t *only, Forms *forms, Diag *diag);

/* Adds the rules of an Alive file. */
bool alive_read(RuleSet *set, const Source *source, Diag *diag);

#endif
