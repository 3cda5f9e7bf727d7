/* The speculative combine, in three steps: cut a small expression out of the function, run it on
 * sample inputs, and search for a smaller one that agrees. Only the proof makes a guess a rewrite.
 * The samples depend on the expression's shape alone, so equal shapes get equal guesses. */
#ifndef COMBINE_INTEGER_GUESS_GUESS_H
#define COMBINE_INTEGER_GUESS_GUESS_H

#include "combine/integer/combines.h"
#include "combine/integer/word.h"
#include "interp/batch.h"

enum { MAX_TERMS = 32, MAX_FAILURES = 8 };

/* A set of the terms of an expression, by index. */
typedef uint32_t SubtermSet;

/* Kinds of operation. A guess uses only those that the expression gives a reason to expect. */
enum {
    KIND_BITWISE = 1 << 0,
    KIND_SUM = 1 << 1,
    KIND_PRODUCT = 1 << 2,
    KIND_DIVISION = 1 << 3,
    KIND_SHIFT = 1 << 4,
    KIND_SHIFT_DOWN = 1 << 5,     /* a logical shift right or a rotate, by a constant */
    KIND_VARIABLE_SHIFT = 1 << 6, /* with KIND_SHIFT */
    KIND_FUNNEL = 1 << 7,         /* or a second variable shift */
    KIND_CHOICE = 1 << 8,         /* between integers: a select, a minimum, an absolute value */
    KIND_SATURATION = 1 << 9,
    KIND_COUNT = 1 << 10,     /* or a reversal of bits */
    KIND_CONDITION = 1 << 11, /* an i1, from integers or made into one */
};

/* One lane of an input (OP_ARG), a constant or an instruction, old or guessed. */
typedef struct Subterm Subterm;
struct Subterm {
    Op op;
    Pred pred;
    Flags flags;
    unsigned width, arg_count;
    Subterm *args[3];
    uint64_t constant;
    uint64_t zeros, ones; /* the known bits of an input */
    Value *value;         /* NULL if it is guessed */
    Column *column;       /* on the current samples; NULL until a guess is evaluated */
    SubtermSet inputs;    /* those that it reads */
    SubtermSet keeps;     /* what would die with the root, but not if this is used */
    unsigned fresh;       /* how many new instructions it takes */
};

typedef struct {
    Arena *arena;
    Subterm terms[MAX_TERMS]; /* operands come before their users, so the root is last */
    unsigned count;
    SubtermSet dying;
    SubtermSet steady; /* the inputs that are never undef, and so may be read twice */
    bool rereads;      /* the operands of a dying term share an input */
    unsigned kinds;

    bool hides_poison; /* it has a select */
    uint64_t shape;    /* a hash of all the above */
    BatchStatus status;
    /* Inputs on which earlier guesses failed, by the index of the term. */
    struct {
        uint64_t bits[MAX_TERMS];
        SubtermSet poison;
    } failures[MAX_FAILURES];
    unsigned failure_count;
} Expression;

static inline Subterm *expression_root(Expression *expression)
{
    return &expression->terms[expression->count - 1];
}

static inline unsigned term_set_size(SubtermSet set)
{
    set -= set >> 1 & 0x55555555;
    set = (set & 0x33333333) + (set >> 2 & 0x33333333);
    return ((set + (set >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

/* ---- cut.c */

/* False if the root's expression is of a kind that is hardly ever reducible. */
bool expression_cut(Rewrite *rewrite, Value *root, Expression *expression);

/* ---- sample.c */

/* Runs the expression on the samples that the search uses, earlier failures among them. */
void expression_sample(Expression *expression);
/* Whether the root is neither poison nor UB in this row. */
bool expression_is_defined(Expression *expression, unsigned row);
/* The inputs that the result is seen to depend on. */
SubtermSet expression_essential(Expression *expression);
/* Fills the column of an operation from those of its operands. */
void term_run(BatchStatus *status, Subterm *term);
/* Gives a guess its column, from those of the expression. */
const Column *term_evaluate(Expression *expression, Subterm *term);
/* Tries a guess on many other samples. If it fails, adds that input to the failures. */
bool expression_confirms(Expression *expression, Subterm *guess);

/* ---- search.c */

/* The smallest term found that agrees with the root on the current samples and would make the
 * function smaller, or NULL. */
Subterm *expression_search(Expression *expression);

#endif
