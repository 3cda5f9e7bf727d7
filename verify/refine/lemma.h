/* Lemmas: small questions about a large encoding, which has names (see semantics/names.h).
 *
 * A Focus says which names to open and which premises to use. Any focus is sound, since a name that
 * stays closed may be anything and a premise may be left out, so untrusted code chooses it. */
#ifndef VERIFY_REFINE_LEMMA_H
#define VERIFY_REFINE_LEMMA_H

#include "verify/refine/binding.h"
#include "verify/semantics/path.h"

/* What holds under `guard`, of every read, in each run in which the source has no UB. */
typedef struct {
    const Path *path;
    Term fact;     /* NULL if there is a cell */
    Cell *defined; /* it is one value, and not poison */
    bool is_used;  /* some lemma may rest on it */
} Premise;

typedef enum {
    ASK_NEVER,     /* `given` is false */
    ASK_REFINES,   /* every read of `target` is one of `source` */
    ASK_DEFINED,   /* `target` is one value, and not poison */
    ASK_NOT_TRUE,  /* no read of `target` is true */
    ASK_NOT_FALSE, /* each read of `target` is true or poison */
} Ask;

typedef struct {
    Ask ask;
    Term given;
    Cell *source, *target;
    bool is_hunch;   /* the proof can go on without it */
    bool is_alone;   /* `source` is no lane among others, to which it might be tied */
    bool may_choose; /* `source` is not used again, so its own choices are still to be made */
    bool is_leaf;    /* loads.h has taken it apart already */
    Bindings *lanes; /* NULL, or it is one of the questions on all the lanes of a value */
} Question;

typedef struct {
    IntMap open; /* cells */
    VEC(uint32_t) premises;
    bool steps;        /* how cells unfold; see Name */
    bool source_picks; /* among the target's reads, where it would else take them in order */
    uint64_t budget;
} Focus;

/* For the guide: a case in which the last attempt failed, if one was found. */
typedef struct {
    TermList terms; /* operands first */
    const uint64_t *values;
} Witness;

typedef struct Lemmas Lemmas;

/* What lasts from one encoding of a pair to the next. */
typedef struct {
    Terms *ts; /* for one question at a time */
    Arena *arena;
    Map answers;
    SmtRung highest;
} LemmaStore;

struct Lemmas {
    Encoder *e;
    LemmaStore *store;
    /* Gives the focus for each attempt in turn, in `scratch`, or returns false. That is cleared
     * for each question. */
    bool (*focus)(void *guide, const Question *question, unsigned attempt, Focus *focus);
    void *guide;
    Arena *scratch;
    Witness witness;
    VEC(Premise) premises;
    VEC(const Path *) here; /* the guards among the conjuncts of the present question */
    Question stuck;         /* the first that was no hunch and stayed open, if it has a `given` */
    IntMap definitions;     /* of a cell: the paths on which it is one value */
    IntMap stand_ins;       /* of a cell: a Premise with a cell that the source may read for it */
    uint32_t paths, ub, checks; /* how many of the encoder's have become premises */
    uint32_t facts;
    uint64_t routes; /* see tie_route */
};

bool lemma_holds(Lemmas *l, Question question);
/* Asks of each part of a disjunction. */
bool lemma_never(Lemmas *l, Term condition, bool is_hunch);
bool lemma_implies(Lemmas *l, Term given, Term condition, bool is_hunch);
/* Whether the source has UB wherever the target has this. */
bool lemma_excuses(Lemmas *l, const Demand *ub);
/* The caller has shown that it holds. */
void lemma_assume(Lemmas *l, Premise premise);
/* The caller has shown that, under the guard, the second cell refines the first. */
void lemma_stand_in(Lemmas *l, Term guard, const Cell *cell, Cell *other);
/* Whether the present question is only of runs that take the path. */
bool lemma_is_under(const Lemmas *l, const Path *path);

#endif
