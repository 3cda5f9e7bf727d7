/* The state of one encoding, in which both functions are run symbolically, the target first.
 * docs/semantics.md has the model. */
#ifndef VERIFY_SEMANTICS_ENCODER_H
#define VERIFY_SEMANTICS_ENCODER_H

#include "verify/semantics/approximation.h"
#include "verify/semantics/value.h"

typedef struct Memory Memory;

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
    Term calls; /* tells its events so far from any others */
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
} Side;

/* How the source's nondeterminism is encoded. */
typedef enum {
    PASS_GUESS,    /* it copies the target where it can: this can only prove */
    PASS_NO_UNDEF, /* in full, but no input is undef: this can only refute */
    PASS_PICK,     /* it picks among the target's reads: this can only prove */
    PASS_EXACT,    /* but the lanes of an argument vary apart, as they do in an example */
} Pass;

struct Call;
struct KnownObject;

/* Which of these allocas of the target the source's is to be, or `count` for none. Any is sound. */
typedef uint32_t TwinChooser(Encoder *e, const Value *alloca, struct KnownObject *const *allocas,
                             uint32_t count);

struct Encoder {
    Terms *ts;
    Arena *arena;
    const Pair *pair;
    const Layout *layout;
    Pass pass;
    unsigned unroll[2];
    bool keep_steps;
    bool minds_permissions; /* see encoder_permissions */
    bool plain;             /* no lemma may be taken on trust */
    Side sides[2], *side;
    Cells *inputs; /* for each argument */
    Term facts;
    TermVec each_fact;
    SmtOptions *smt;
    struct Lemmas *lemmas;   /* with names; see refine/lemma.h */
    struct Watcher *watcher; /* NULL, or as in region.h */
    /* A call of the source may do what one of the target does if this holds. See refine/refine.h.
     */
    Term (*call_refines)(Encoder *e, const struct Call *source, const struct Call *target);
    TwinChooser *choose_twin;

    Str unsupported;
    Approximations approximations;
    bool too_large;
    Map cells;
    IntMap float_notes;
    unsigned work, next_look; /* the clock is looked at now and then */

    /* Each is defined in the header of its name. */
    struct Choices *choices;
    struct Paths *paths;
    struct Names *names; /* NULL unless the proof goes part by part */
    struct Objects *objects;
    struct History *history;
    struct Calls *calls;
    struct Promises *promises;
};

static inline bool encoder_failed(const Encoder *e)
{
    return e->too_large || e->unsupported.len;
}

/* UB where the run is now, if the condition holds. */
void encoder_ub(Encoder *e, Term condition);
/* Counts a step, and tells whether the encoding may go on. */
bool encoder_step(Encoder *e);
/* The same after costly work: it looks at the clock and the budget. */
bool encoder_may_go_on(Encoder *e);

#endif
