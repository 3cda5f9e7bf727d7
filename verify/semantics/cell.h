/* Cells: the scalars that a run computes.
 *
 * A cell that depends on undef `varies`: it stands for a set, and each read of it is computed
 * afresh from new reads of its operands. Its `base` is one member of the set, made by reading every
 * input's base. Where a value must be well defined, as in a branch or an address, the base stands
 * for it and a Check records the demand. All other reads are put off until the two runs are
 * compared, and those of a cell that both sides share are never made at all. */
#ifndef VERIFY_SEMANTICS_CELL_H
#define VERIFY_SEMANTICS_CELL_H

#include "verify/semantics/operation.h"

typedef struct Cell Cell;
typedef struct Input Input;
typedef VEC(Term) TermVec;

/* A value of any type: its scalars in order, with vectors and aggregates flattened. */
typedef struct {
    Cell **items;
    unsigned len;
} Cells;

/* See tie.h. */
typedef enum { LINK_NONE, LINK_TIE, LINK_USE, LINK_END } Link;
typedef uint64_t Ties; /* a bit for each tie, modulo 64 */

/* How a cell follows from its operands. `evaluate` may depend on nothing but these fields, of the
 * instruction only on its opcode, flags, permissions, predicate and types, and it must record no
 * UB. */
typedef struct Recipe Recipe;
struct Recipe {
    Scalar (*evaluate)(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count);
    const Value *inst;
    const Type *type; /* of the scalar, where the operation needs it */
    const void *detail;
    unsigned part;
    Link link;
    bool freezes; /* the operands are read once and for all */
    bool selects; /* it gives its second operand or its third */
    bool filters; /* it gives its first operand, or poison */
};

/* Which objects a pointer may be based on: a bit for each private one, or for several of one kind
 * if there are many, and one for all the others. */
typedef uint64_t Reach;
enum { REACH_PRIVATE_BITS = 63 };
#define REACH_PUBLIC ((Reach)1 << REACH_PRIVATE_BITS)

/* What a cell may vary with: a bit for each of the arguments' first scalars, and one for all else.
 */
typedef uint64_t Origins;
enum { ORIGIN_BITS = 63 };
#define ORIGIN_OTHER ((Origins)1 << ORIGIN_BITS)

struct Cell {
    Scalar base;
    struct Name *name; /* see names.h */
    Recipe recipe;
    Cell **args;
    unsigned count;
    Reach reach;
    Ties tied; /* those that it may share with other lanes */
    Origins origins;
    Origins shown;     /* those of them that its own choices may follow */
    Origins fixed_for; /* it depends on a choice of the source that cannot vary with these */
    Origins payload_fixed_for; /* the same, as arithmetic on floats sees it */
    Origins number_fixed_for;  /* the same, where all NaNs are alike */
    /* Set if each NaN that it may be comes from arithmetic in this type. That picks one anew, so it
     * does not show which was chosen before. */
    const Type *computed_as;
    Input *input;
    TermVec choices;
    Cell *twin;    /* the next cell with this recipe and these operands, but its own choices */
    uint32_t era;  /* how many loops the target had cut when it made this */
    uint8_t sides; /* a bit for each side that computes it */
    bool varies;
    bool swapped; /* see encoder_keep_order */
    bool settled; /* the source has UB unless every read gives the base */
    /* The target's reads of it in the comparison `epoch`. */
    uint32_t epoch;
    VEC(struct Reading) readings;
};

/* A cell that does not vary. */
Cell *cell_fixed(Encoder *e, Scalar scalar);
Cell *cell_of_term(Encoder *e, Term bits);
/* `undef` is as in Input. */
Cell *cell_input(Encoder *e, Scalar base, Term undef);
Cell *cell_undef(Encoder *e, unsigned width, bool is_pointer);
/* Equal recipes on equal operands give one cell, unless they make choices. */
Cell *cell_make(Encoder *e, Recipe recipe, Cell *const *args, unsigned count);
/* A cell of its own, whose base is known already. It varies if it has operands. */
Cell *cell_derived(Encoder *e, Recipe recipe, Cells args, Scalar base);
Cell *cell_merge(Encoder *e, Term condition, Cell *a, Cell *b);
/* NULL unless it is such a merge. Its two arms are then its last operands. */
Term cell_merges_on(const Cell *cell);
Scalar scalar_ite(Terms *ts, Term condition, Scalar a, Scalar b);

static inline bool cell_varies(const Cell *cell)
{
    return cell->varies && !cell->settled;
}

/* Whether they are sure to stand for the same set. */
bool cell_same(const Cell *a, const Cell *b);
/* Writes three words that are equal only for cells that are the same. */
void cell_identify(const Cell *cell, const void **words);

/* Whether the cell is more than one value, or poison, whenever its operand `index` is. */
bool cell_keeps_undef(const Cell *cell, unsigned index);
/* UB unless the cell is well defined. Returns its value. */
Scalar cell_require(Encoder *e, Cell *cell);
/* UB if some read of the Boolean cell is true. */
void cell_forbid(Encoder *e, Cell *cell);

#endif
