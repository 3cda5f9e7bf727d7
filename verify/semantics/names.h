/* Names, for a proof that goes part by part. The base of a cell is then a few variables, and what
 * they stand for is kept apart, so no term grows with the function. A lemma *opens* the names that
 * it needs, and takes the others for unknown. In any other encoding these functions do nothing. */
#ifndef VERIFY_SEMANTICS_NAMES_H
#define VERIFY_SEMANTICS_NAMES_H

#include "verify/semantics/encoder.h"

typedef struct Name {
    Scalar meaning; /* over the names of its operands; all NULL if it has no recipe */
    /* NULL, or gives a cell that stands for the same set, in either of two ways. */
    Cell *(*unfold)(Encoder *e, const void *detail, bool steps);
    const void *detail;
    Cell *unfolded[2];
    Term image; /* NULL, or an unknown function that gives its bits, from all that they depend on */
    /* For the guide. */
    Term address; /* if it is loaded, from where, unless its value is evident */
    Term object;  /* if it tells whether one is alive */
    uint32_t age; /* of the memory that it tells that of */
} Name;

struct Names {
    IntMap owners;   /* the cell of each variable */
    IntMap of_terms; /* the variable of each term */
    /* How many loops the target has cut; in the source's run, how many of the first it has met. */
    uint32_t era;
    bool has_cuts;   /* so a run holds only one trip of many */
    bool is_in_loop; /* the block that is running lies on a cycle */
    bool hides_ties; /* the lanes of a vector of the source may be tied behind their names */
};

/* Names a cell whose base has just been computed. An address, a stepped counter, a negation or a
 * mere filter of an operand is left as it is, and so is always open. */
void name_cell(Encoder *e, Cell *cell);
void name_input(Encoder *e, Cell *cell);
/* For a term over values that are well defined. Equal terms get one name. */
Term name_term(Encoder *e, Term term);
/* A new cell of which only `name` tells. It may be poison. */
Cell *name_unknown(Encoder *e, unsigned width, Reach reach, bool is_pointer, bool varies,
                   Name name);
/* For a value whose lanes are all new cells of that kind. */
Cells names_tie(Encoder *e, Cells cells);

/* NULL unless the term is a name. */
Cell *name_owner(const Encoder *e, Term variable);
/* What a named cell unfolds to, or NULL if it does not. */
Cell *name_unfolded(Encoder *e, Cell *cell, bool steps);
/* What it stands for; all NULL if nothing is known. */
Scalar name_meaning(Encoder *e, Cell *cell, bool steps);

/* Whether the source may take the target's cell for its own. One that is made in a loop which the
 * source has yet to meet has many values, and no choice made now can follow them all. */
static inline bool names_allow(const Encoder *e, const Cell *cell)
{
    return !e->names || cell->era <= e->names->era;
}

/* If so, what a run does not do, an earlier trip may have done. */
static inline bool names_have_cuts(const Encoder *e)
{
    return e->names && e->names->has_cuts;
}

#endif
