/* What is not determined: the reads of cells that vary, and the choices that operations make. */
#ifndef VERIFY_SEMANTICS_CHOICES_H
#define VERIFY_SEMANTICS_CHOICES_H

#include "verify/semantics/encoder.h"

/* A source of undef: a lane of an argument, the constant, or the contents of unknown memory. */
struct Input {
    Term undef;          /* whether a read may give anything; NULL if reads are from a set */
    TermVec reads;       /* all that the target has made, the base first */
    TermVec shared;      /* those after the base that each comparison uses anew */
    TermVec members;     /* the source's reads from a set, each of which must be one of `reads` */
    Term frozen;         /* the last read by a freeze of the target */
    uint32_t epoch, use; /* how many reads the current comparison has made */
};

/* A variable that the source may set as it likes, and values to try for it. */
typedef struct {
    Term variable, twin, guess;
    const Input *input; /* if it is a read of one */
    bool of_base;       /* it is made when the operation runs, and not for a later read */
    bool of_freeze;     /* or made once for all in the same way */
} Universal;

struct Choices {
    VEC(Input *) inputs;
    IntMap undefs; /* the constant, by its width */
    IntMap links;  /* see tie.c */
    IntMap ties;   /* the read of each, by its route and the comparison */
    uint64_t routes, tie_count;
    VEC(Universal) universals;
    TermVec of_target;
    struct Evaluation *evaluation;
    /* With names the source always chooses the guess, so that all lemmas see one choice. This is
     * set while a lemma has an operation choose anew. */
    bool is_open;
    uint32_t epoch;         /* numbers the comparisons */
    bool guessed;           /* the source was denied some of its behaviours */
    bool ties_arguments;    /* see tie_argument */
    bool reread;            /* the target read an input other than at its base */
    bool own_freeze;        /* the source has a freeze that is not the target's */
    Origins path_fixed_for; /* as in Cell, of all that the source branches on */
    /* The outcome of the source's freezes and other choices must not depend on what the target's
     * reads give, which one quantifier cannot say. Here it could. */
    bool delicate;
};

/* Which reads of its inputs the target gets. */
typedef enum {
    READ_BASE_FIRST, /* the base, and then shared ones */
    READ_SHARED,
    READ_NEW, /* ones that nothing else uses */
} TargetRead;

/* Starts a comparison: the source's reads will follow those that the target makes from now on. */
void read_begin(Encoder *e);
Scalar read_as_target(Encoder *e, Cell *cell, TargetRead kind);
Scalar read_as_source(Encoder *e, Cell *cell);
/* A read by the source in which each input gives the target's read of that number. */
Scalar read_generation(Encoder *e, Cell *cell, unsigned generation);
/* A read for a freeze of the side that is running. All its lanes are one comparison. */
Scalar read_for_freeze(Encoder *e, Cell *cell);
/* Applies the cell's recipe to these reads of its operands. */
Scalar cell_evaluate(Encoder *e, Cell *cell, const Scalar *args, const Cell *twin);
/* Each of the source's reads from a set is a member of it. */
Term read_constraint(Encoder *e);

#endif
