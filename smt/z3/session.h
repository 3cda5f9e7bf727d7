/* A Z3 context for one formula. None is reused: Z3's search depends on all that a context has seen,
 * and an answer must not depend on earlier queries. */
#ifndef SMT_Z3_SESSION_H
#define SMT_Z3_SESSION_H

#include <z3.h>

#include "smt/rung.h"

typedef struct {
    Z3_context z3;
    unsigned weight;     /* of Z3's units in ours: its slower engines count too few */
    bool old_arithmetic; /* whether to use the older of its two arithmetic solvers */
    Z3_model model;      /* after session_check has said sat */
    const char *reason;  /* after it has said unknown */
} Session;

/* False if there is no memory for it and about this many terms. */
bool session_open(Session *session, Solver *solver, uint64_t terms);
void session_close(Session *session);

/* Runs the tactics, a list that ends with NULL, one after the other, and charges for the work. */
SmtStatus session_check(Session *session, Solver *solver, Z3_ast formula,
                        const char *const *tactics, uint64_t limit);

/* The model's value for a bit-vector or an integer, modulo 2^width. */
Wide session_value(Session *session, Arena *arena, Z3_ast ast, unsigned width);

/* A one-bit constant, logic operation or selection, on Z3's Booleans. */
Z3_ast z3_connective(Z3_context z3, Term a, const Z3_ast *args);

#endif
