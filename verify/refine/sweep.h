/* A loop of the source that fills or copies a stretch of memory, which the target does at once.
 *
 * On any trip, memory is as on entry but for one fill or copy of the bytes that are done. Each
 * write that lies next to those becomes part of them, and a trip that comes round may leave nothing
 * else. So the source has really accessed each of those bytes. They lie in one object and grow on
 * each trip, so some trip is the last. */
#ifndef VERIFY_REFINE_SWEEP_H
#define VERIFY_REFINE_SWEEP_H

#include "verify/refine/induction.h"

/* How far it has come, in the runs of a guard. */
typedef struct {
    Term done; /* in bytes */
    const Memory *memory;
    Term guard, calls;
    unsigned declared; /* alias scopes, by then */
} Stretch;

/* The guide fills in the first five fields. */
typedef struct Sweep {
    /* Where the stretch starts, and its origin or else its byte, as they are on entry. */
    const Expr *to, *from;
    bool descends;      /* it then ends there */
    const Value *store; /* NULL, or the one that writes it all. Then its metadata counts */
    const Value *count; /* an integer that stands for `done` in the relations */

    Cell *cells[2]; /* of `to` and `from` */
    const Memory *before;
    Stretch first, latest; /* of the trip */
} Sweep;

static inline bool is_bulk(const Value *inst)
{
    return inst->op == OP_MEMSET || inst->op == OP_MEMCPY || inst->op == OP_MEMMOVE;
}

/* On entry, with nothing done. False if the guide's fields make no sense. */
bool sweep_enter(Parts *parts, const Cut *cut);
/* Makes memory that of any trip. */
void sweep_forget(Parts *parts, Sweep *sweep);
/* After an instruction that has written. */
void sweep_extend(Parts *parts, Sweep *sweep, const Memory *before);
/* Whether a trip that comes round under the guard has made the stretch longer, and done no more. */
bool sweep_has_stepped(Parts *parts, const Sweep *sweep, Term guard);
/* For the guide, where memory is still that of a stretch: says it again in other terms, such as the
 * target's. `from` is NULL for a fill. */
bool sweep_restate(Parts *parts, Sweep *sweep, const Place *to, const Place *from, Term size);
/* What the target must show of the fills and copies that it makes just before a loop does not
 * depend on the trip. So it is enough to show it of one that does not come round. */
void sweep_defer(Parts *parts, const Visit *visit, Term comes_round);

#endif
