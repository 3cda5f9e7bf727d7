/* The encoder's own state: what the files of verify/ share. docs/semantics.md has the model.
 *
 * Both functions are run symbolically, the target first. Each scalar that they compute is a Cell.
 * A cell that depends on undef `varies`: it stands for a set, and each read of it is computed
 * afresh from new reads of its operands. Its `base` is one member of the set, made by reading every
 * input's base. Where a value must be well defined, as in a branch or an address, the base stands
 * for it and a Check records the demand. All other reads are put off until the two runs are
 * compared, and those of a cell that both sides share are never made at all. */
#ifndef VERIFY_SEMANTICS_ENCODER_H
#define VERIFY_SEMANTICS_ENCODER_H

#include "verify/semantics/approximation.h"
#include "verify/semantics/operation.h"
#include "verify/verify.h"

typedef struct Cell Cell;
typedef struct Memory Memory;
typedef VEC(Term) TermVec;

/* A value of any type: its scalars in order, with vectors and aggregates flattened. */
typedef struct {
    Cell **items;
    unsigned len;
} Cells;

/* How a cell follows from its operands. `evaluate` may depend on nothing but these fields, of the
 * instruction only on its opcode, flags, predicate and types, and it must record no UB. */
typedef struct Recipe Recipe;
struct Recipe {
    Scalar (*evaluate)(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count);
    const Value *inst;
    const Type *type; /* of the scalar, where the operation needs it */
    const void *detail;
    unsigned part;
    bool freezes; /* the operands are read once and for all */
};

/* A source of undef: a lane of an argument, the constant, or the contents of unknown memory. */
typedef struct {
    Term undef;          /* whether a read may give anything; NULL if reads are from a set */
    TermVec reads;       /* all that the target has made, the base first */
    TermVec shared;      /* those after the base that each comparison uses anew */
    TermVec members;     /* the source's reads from a set, each of which must be one of `reads` */
    Term frozen;         /* the last read by a freeze of the target */
    uint32_t epoch, use; /* how many reads the current comparison has made */
} Input;

/* Which objects a pointer may be based on: a bit for the private ones whose number has that
 * remainder, and one for all the others. */
typedef uint64_t Reach;
enum { REACH_PRIVATE_BITS = 63 };
#define REACH_PUBLIC ((Reach)1 << REACH_PRIVATE_BITS)

struct Cell {
    Scalar base;
    Recipe recipe;
    Cell **args;
    unsigned count;
    Reach reach;
    Input *input;
    TermVec choices;
    Cell *twin;    /* the next cell with this recipe and these operands, but its own choices */
    uint8_t sides; /* a bit for each side that computes it */
    bool varies;
    bool swapped; /* see encoder_keep_order */
    bool settled; /* the source has UB unless every read gives the base */
    bool frozen;  /* it depends on a freeze whose outcome is the source's to choose */
    /* The target's reads of it in the comparison `epoch`. */
    uint32_t epoch;
    VEC(struct Reading) readings;
};

/* UB if both hold. */
typedef struct {
    Term guard, condition, both;
} Demand;

/* UB where `guard` holds: if the cell is poison or undef, or else if some read of it is true. */
typedef struct {
    Term guard;
    Cell *cell;
    bool definedness;
    Term fails; /* once it has been read for */
} Check;

/* A point of a run. */
typedef struct {
    Term guard; /* the run gets here */
    const Memory *memory;
    Term calls; /* how many events it has had */
    Reach escaped;
} State;

typedef struct {
    const Value *value;
    Cells cells;
    Term guard;
    unsigned ub_count, check_count; /* of its side, once it had run */
} Step;

typedef enum { SOURCE, TARGET } SideId;

typedef struct {
    SideId id;
    const Function *function;
    Cells *values; /* by id */
    State now;
    VEC(Demand) ub; /* apart from `checks` */
    VEC(Check) checks;
    State exit; /* all returns, merged */
    Cells result;
    Term beyond;     /* the run goes past the loop bound */
    VEC(Step) steps; /* for an example */
    TermVec choices;
} Side;

/* How the source's nondeterminism is encoded. */
typedef enum {
    PASS_GUESS,    /* it copies the target where it can: this can only prove */
    PASS_NO_UNDEF, /* in full, but no input is undef: this can only refute */
    PASS_EXACT,
} Pass;

/* A variable that the source may set as it likes, and values to try for it. */
typedef struct {
    Term variable, twin, guess;
    const Input *input; /* if it is a read of one */
    bool of_freeze;     /* or made once for all in the same way */
} Universal;

struct Encoder {
    Terms *ts;
    Arena *arena;
    const Pair *pair;
    const Layout *layout;
    Pass pass;
    unsigned unroll[2];
    bool keep_steps;
    bool plain; /* no lemma may be taken on trust */
    Side sides[2], *side;
    Cells *inputs; /* for each argument */
    Term facts;
    TermVec each_fact;
    SmtOptions *smt;
    struct Local *local; /* NULL unless the pair is large */

    Str unsupported;
    Approximations approximations;
    bool too_large;
    bool guessed;     /* the source was denied some of its behaviours */
    bool reread;      /* the target read an input other than at its base */
    bool own_freeze;  /* the source has a freeze that is not the target's */
    bool frozen_path; /* and it branches on one */
    /* The outcome of the source's freezes must not depend on what the target's reads give, which
     * one quantifier cannot say. Here it could. */
    bool delicate;

    /* cell.c */
    Map cells;
    IntMap float_notes;
    IntMap undefs;
    VEC(Input *) all_inputs;
    VEC(Universal) universals;
    struct Evaluation *evaluation;
    uint32_t epoch;
    unsigned work, next_look; /* the clock is looked at now and then */

    /* Each is defined in the header of its name. */
    struct Objects *objects;
    struct History *history;
    struct Calls *calls;
    struct Promises *promises;
};

static inline bool encoder_failed(const Encoder *e)
{
    return e->too_large || e->unsupported.len;
}

/* ---- cell.c */

/* UB where the run is now, if the condition holds. */
void encoder_ub(Encoder *e, Term condition);
/* Counts a step, and tells whether the encoding may go on. */
bool encoder_step(Encoder *e);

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
Scalar scalar_ite(Terms *ts, Term condition, Scalar a, Scalar b);

static inline bool cell_varies(const Cell *cell)
{
    return cell->varies && !cell->settled;
}

/* Whether they are sure to stand for the same set. */
bool cell_same(const Cell *a, const Cell *b);
/* Writes three words that are equal only for cells that are the same. */
void cell_identify(const Cell *cell, const void **words);

/* UB unless the cell is well defined. Returns its value. */
Scalar cell_require(Encoder *e, Cell *cell);
/* UB if some read of the Boolean cell is true. */
void cell_forbid(Encoder *e, Cell *cell);

/* ---- read.c */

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
/* A read for a freeze of the side that is running. */
Scalar read_for_freeze(Encoder *e, Cell *cell);
/* Applies the cell's recipe to these reads of its operands. */
Scalar cell_evaluate(Encoder *e, Cell *cell, const Scalar *args, const Cell *twin);
/* Each of the source's reads from a set is a member of it. */
Term read_constraint(Encoder *e);

/* ---- value.c */

/* 0, and unsupported, if the type cannot be encoded. */
unsigned type_scalar_count(Encoder *e, const Type *type);
const Type *type_scalar_at(Encoder *e, const Type *type, unsigned index);
unsigned scalar_width(const Encoder *e, const Type *scalar);
Cells cells_new(Encoder *e, unsigned len);
Cells cells_merge(Encoder *e, Term condition, Cells a, Cells b);
Cell *cell_poison(Encoder *e, const Type *scalar);
/* Of a constant, an argument, or an instruction that has run. */
Cells value_cells(Encoder *e, const Value *value);
/* The operand, with the attributes that the call site gives it. */
Cells operand_cells(Encoder *e, const Value *inst, unsigned index);
/* Makes poison what violates the attributes, and records their UB. `attrs` may be NULL. */
Cells attrs_apply(Encoder *e, Cells cells, const Type *type, const Attrs *attrs);

/* ---- integer.c, compute.c */

/* One lane of an operation on integers. Part 1 of an overflow intrinsic is its flag. */
Scalar integer_evaluate(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count);
/* The lanes of an integer reduction are combined by this. */
Term integer_reduce(Terms *ts, Op op, Term a, Term b);
/* Whether one lane of a division is UB. */
Scalar integer_traps(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count);
/* Runs an instruction that is neither a phi nor a terminator. */
Cells compute_inst(Encoder *e, const Value *inst);
/* Applies the fast-math flags of a phi, a select or a call to its result. */
Cells compute_flags(Encoder *e, const Value *inst, Cells cells);

/* ---- flow.c */

/* Makes the inputs, and runs both functions. */
void encode_pair(Encoder *e);

#endif
