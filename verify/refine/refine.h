/* Comparing the two runs: the conditions under which the target fails to refine the source. */
#ifndef VERIFY_REFINE_REFINE_H
#define VERIFY_REFINE_REFINE_H

#include "verify/refine/fault.h"
#include "verify/semantics/calls/call.h"
#include "verify/semantics/choices.h"

enum { FAULT_COUNT = FAULT_MEMORY + 1, GUESSED_ROWS = 6 };

/* One scalar of the target that must refine one of the source. */
typedef struct {
    Term fails;
    Scalar source, target;
    const Call *call;                /* the target's, if the scalar is seen by a call */
    unsigned index;                  /* among the scalars of the result or of the call's operands */
    Place place;                     /* if it is a byte of memory; otherwise all zero */
    bool again;                      /* this is its second read */
    uint32_t first_term, term_count; /* the ids of those that were made for the target's read */
} Sink;

static inline Fault sink_fault(const Sink *sink, bool is_poison)
{
    return sink->call           ? FAULT_DOMAIN
           : sink->place.object ? FAULT_MEMORY
           : is_poison          ? FAULT_POISON
           : sink->again        ? FAULT_UNDEF
                                : FAULT_VALUE;
}

typedef struct Refinement Refinement;

/* GUESSED_ROWS rows, each with a term for every universal variable of the encoder. */
typedef Term *ChoiceGuesser(const Refinement *r, Term formula);

struct Refinement {
    ChoiceGuesser *guess; /* must be set for refinement_query */
    Encoder *e;
    Term faults[FAULT_COUNT];
    Term doubt; /* bars a proof, but refutes nothing */
    Term source_ub;
    VEC(Sink) sinks;
    bool is_hunch;         /* as in a Question */
    unsigned freeze_guess; /* which to fix the freezes by, if the encoder is `delicate` */
};

/* ---- refine.c */

Refinement refinement_of(Encoder *e);
/* With names: whether lemmas show that there is no fault. */
bool refinement_holds(Encoder *e);
/* Whether a call of the target sees nothing that one of the source could not. This may be false
 * when it need not be, but for some values of its variables is false whenever it must be. */
Term call_refines(Encoder *e, const Call *source, const Call *target);

/* ---- query.c */

/* Is there an input on which the source is defined, and `fault` holds whatever it chooses? */
SmtQuery refinement_query(const Refinement *r, Term fault);

#endif
