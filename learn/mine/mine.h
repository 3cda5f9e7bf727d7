/* Mining: the expressions of real code, the rules that make them cheaper, and where those fire. */
#ifndef LEARN_MINE_MINE_H
#define LEARN_MINE_MINE_H

#include "learn/learner.h"

/* ---- cut.c */

typedef struct {
    Str text; /* a module with the one function @src; equal expressions have equal texts */
    unsigned count, order;
} Expression;

typedef struct {
    Arena arena;
    VEC(Expression *) list;
    Map by_text;
} Expressions;

/* Adds, for each instruction that only computes, the expression that would die with it. */
void expressions_cut(Expressions *expressions, const Module *module);
/* The most frequent first. */
void expressions_sort(Expressions *expressions);

/* ---- expression.c */

typedef enum {
    MINED_NOTHING,
    MINED_KNOWN, /* the other optimizer folds it */
    MINED_RULE,
    MINED_FAILURE, /* of the other optimizer; `rule` says how */
} MinedEnd;

typedef struct {
    MinedEnd end;
    Str rule;    /* without a name: it starts with the colon */
    Str example; /* the expression and its target, as a module */
} Mined;

/* `opt` is NULL, or a shell command that optimizes LLVM text. */
Mined mine_expression(Learner *learner, Arena *arena, Str expression, const char *opt);

/* ---- count.c */

typedef struct {
    Str file, function;
    unsigned line;
    Str origin; /* the file and line that its debug location names, if it has one */
} Place;

typedef struct {
    Str name, text, example;
    VEC(Place) places;
    VEC(uint64_t) roots; /* which instruction each place is */
} Find;

typedef VEC(Find *) Finds;

/* Adds the places where each rule would fire, and leaves the module's live code as it is. The set
 * has the finds' rules, in their order. `serial` tells the module from the others. */
void finds_count(Arena *arena, const Finds *finds, const RuleSet *rules, Module *module,
                 unsigned serial);
/* By count. Drops those that fire only where ones before them do. */
void finds_rank(Arena *arena, Finds *finds);

#endif
