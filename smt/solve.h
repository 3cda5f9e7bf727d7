/* Decides formulas, by a ladder of methods with the cheapest first: see docs/solver.md.
 * Without a deadline, an answer depends only on the terms, in their order of making, and on the
 * budget left: never on earlier queries, load or addresses. */
#ifndef SMT_SOLVE_H
#define SMT_SOLVE_H

#include "smt/term/model.h"

/* Is there an assignment such that `formula` holds for all values of the `universal` variables?
 * Functions are always part of the assignment. */
typedef struct {
    Term formula;
    TermList universal;
    /* Guesses at values of the universal variables that make the formula false: rows of
     * universal.len terms over the other variables. NULL in a row stands for zero. They only save
     * time: a wrong guess cannot change an answer. */
    const Term *candidates;
    unsigned candidate_count; /* of rows */
} SmtQuery;

/* What the queries of one pair may spend together. All zero means no limit. */
typedef struct {
    uint64_t budget; /* in Z3's resource units, some 2 million a second; our own steps count too */
    uint64_t spent;  /* raised by each query */
    double deadline; /* on smt_clock */
    bool expects_unsat;      /* so that little is spent on searching for a model */
    bool out_of_memory;      /* set if Z3 lacked it; no more work is done then */
    const char *dump_folder; /* if set, a folder that gets each query as NAME-HASH.smt2 */
    const char *dump_name;   /* NAME; odd characters are replaced */
    bool dump_failed;        /* set if a file could not be written */
} SmtOptions;

typedef enum { SMT_UNSAT, SMT_SAT, SMT_UNKNOWN } SmtStatus;

/* id and name, cheapest first */
#define SMT_RUNGS(X)               \
    X(REWRITE, "rewriting")        \
    X(SAMPLE, "sampling")          \
    X(ENUMERATE, "enumeration")    \
    X(POLYNOMIAL, "polynomials")   \
    X(BDD, "bdd")                  \
    X(CLAUSES, "sat")              \
    X(ABSTRACT, "abstraction")     \
    X(INTEGER, "integers")         \
    X(BITVECTOR, "z3-bit-vectors") \
    X(FLOAT, "z3-floats")          \
    X(QUANTIFIER, "z3-quantifiers")

#define AS_ENUM(id, name) RUNG_##id,
typedef enum { SMT_RUNGS(AS_ENUM) RUNG_COUNT } SmtRung;
#undef AS_ENUM

typedef struct {
    SmtStatus status;
    SmtRung rung;       /* the highest that was needed */
    Model *model;       /* if sat; it has been replayed, and lives until the store is reset */
    const char *reason; /* if unknown: a static phrase, such as "timeout" or "out of budget" */
} SmtAnswer;

/* Conjunctions and disjunctions are split here, so a whole refinement condition, with all its
 * lanes, can be one query. A plain store (see terms_new) makes this --z3-only. */
SmtAnswer smt_solve(Terms *ts, const SmtQuery *query, SmtOptions *options);

/* The limit that has been reached, as a static phrase, or NULL. */
const char *smt_exhausted(const SmtOptions *options);
const char *smt_rung_name(SmtRung rung);
/* Monotonic seconds. */
double smt_clock(void);
/* The version of Z3, for cache keys. */
const char *smt_backend_version(void);

#endif
