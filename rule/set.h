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

/* A set of opcodes, in which some share a bit. */
typedef uint64_t OpMask;

static inline OpMask op_mask(Op op)
{
    /* A constant's form does not count, and the integer operations have bits of their own. */
    return (OpMask)1 << (op_has(op, TRAIT_CONSTANT) ? OP_CONST : op % 64);
}

enum { INDEXED_OPERANDS = 3 };

/* A rule that may match an instruction whose operands have these opcodes. */
typedef struct {
    OpMask operands[INDEXED_OPERANDS];
    Rule *rule;
} Candidate;

typedef VEC(Candidate) Candidates;

typedef struct {
    const char *name;
    /* By the root's opcode: the rules that make no instruction, and the others. */
    Candidates candidates[OP_COUNT][2];
    IntMap shortlists; /* what index_find has worked out from them so far */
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

/* Lists the rule under each opcode that `pattern` may have at its root. */
void index_add_phrase(Rule *rule, const Phrase *pattern, bool makes_inst);
void index_add_form(Rule *rule, const Form *form);

typedef enum { REPEATS_NOTHING, REPEATS_BELOW, REPEATS_OPERAND } Repeats;

/* What a pattern needs, or an instruction has, among its operands and theirs. */
typedef struct {
    OpMask below;     /* the opcodes of its operands' operands */
    uint64_t numbers; /* the low six bits of each integer */
    unsigned width;   /* of its first operand; a pattern needs 0 for any */
    Repeats repeats;  /* whether one value is there twice, and whether as two of its own operands */
} Vicinity;

static inline bool vicinity_has(Vicinity found, Vicinity needs)
{
    return !((needs.below & ~found.below) | (needs.numbers & ~found.numbers)) &&
           needs.repeats <= found.repeats && (!needs.width || needs.width == found.width);
}

typedef struct {
    const Form *form;
    Vicinity needs;
} Listed;

/* The forms that may match at `root`, in the order in which to try them, and then one of NULL. */
const Listed *index_find(RuleSet *set, Pack *pack, const Value *root);
/* It may have more than is there. */
Vicinity index_vicinity(const Value *root);

/* Fills in the rule's forms from its text. */
bool rule_compile(Rule *rule, Diag *diag);

/* Adds the rules of an Alive file. */
bool alive_read(RuleSet *set, const Source *source, Diag *diag);

#endif
