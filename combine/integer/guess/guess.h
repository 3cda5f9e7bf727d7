/* The speculative combine, in three steps: cut a small expression out of the function, run it on
 * sample inputs, and search for a smaller one that agrees. Only the proof makes a guess a rewrite.
 * The samples depend on the expression's shape alone, so equal shapes get equal guesses. */
#ifndef COMBINE_INTEGER_GUESS_GUESS_H
#define COMBINE_INTEGER_GUESS_GUESS_H

#include "combine/integer/combines.h"
#include "combine/integer/word.h"
#include "ir/interp/batch.h"

enum { MAX_TERMS = 32, MAX_FAILURES = 8 };

/* A set of the terms of an expression, by index. */
typedef uint32_t TermSet;

/* One lane of an input (OP_ARG), a constant or an instruction, old or guessed. */
typedef struct Term Term;
struct Term {
    Op op;
    Pred pred;
    Flags flags;
    unsigned width, arg_count;
    Term *args[3];
    uint64_t constant;
    Value *value;   /* NULL if it is guessed */
    Column *column; /* on the current samples; NULL until a guess is evaluated */
    TermSet inputs; /* those that it reads */
    TermSet keeps;  /* what would die with the root, but not if this is used */
    unsigned fresh; /* how many new instructions it takes */
};

typedef struct {
    Arena *arena;
    Term terms[MAX_TERMS]; /* operands come before their users, so the root is last */
    unsigned count;
    TermSet dying;
    TermSet steady;    /* the inputs that are never undef, and so may be read twice */
    bool rereads;      /* some value is reached on two paths */
    bool hides_poison; /* it has a select */
    uint64_t shape;    /* a hash of all the above */
    BatchStatus status;
    /* Inputs on which earlier guesses failed, by the index of the term. */
    struct {
        uint64_t bits[MAX_TERMS];
        TermSet poison;
    } failures[MAX_FAILURES];
    unsigned failure_count;
} Expression;

static inline Term *expression_root(Expression *expression)
{
    return &expression->terms[expression->count - 1];
}

static inline unsigned term_set_size(TermSet set)
{
    return (unsigned)__builtin_popcount(set);
}

/* ---- cut.c */

/* False if the root's expression is of a kind that is hardly ever reducible. */
bool expression_cut(Rewrite *rewrite, Expression *expression);

/* ---- sample.c */

/* Runs the expression on the samples that the search uses, earlier failures among them. */
void expression_sample(Expression *expression);
/* Whether the root is neither poison nor UB in this row. */
bool expression_is_defined(Expression *expression, unsigned row);
/* The inputs that the result is seen to depend on. */
TermSet expression_essential(Expression *expression);
/* Gives a guess its column, from those of the expression. */
const Column *term_evaluate(Expression *expression, Term *term);
/* Tries a guess on many other samples. If it fails, adds that input to the failures. */
bool expression_confirms(Expression *expression, Term *guess);

/* ---- search.c */

/* The smallest term found that agrees with the root on the current samples and would make the
 * function smaller, or NULL. */
Term *expression_search(Expression *expression);

#endif
