/* Joins the optimizer to the verifier: decides which proposed rewrites are applied, and counts
 * them. Its decisions depend on the input alone, never on time or on what the cache holds. */
#ifndef APPLY_CHECKER_H
#define APPLY_CHECKER_H

#include "apply/editor.h"
#include "verify/cache.h"

typedef enum {
    TRUST_NOTHING,
    TRUST_GATE,  /* rules, at the types at which the gate proves them */
    TRUST_EXACT, /* all but speculative combines: for the fuzzer, whose output is never used */
} Trust;

/* The first three are applied. */
typedef enum {
    DECISION_PROVED,
    DECISION_LICENSED,
    DECISION_TRUSTED,
    DECISION_REFUTED,
    DECISION_UNDECIDED,
    DECISION_BAD_GUESS, /* a speculative rewrite that was not proved */
    DECISION_COUNT
} Decision;

typedef struct {
    const char *name;
    unsigned counts[DECISION_COUNT];
} Tally;

/* Valid only while the observer runs, which is before the rewrite is applied. */
typedef struct {
    const Proposal *proposal;
    const Pair *pair; /* NULL if there is none */
    Decision decision;
    Outcome outcome;
    double seconds;
} Checked;

/* Set `cache` and any of the fields above it, and leave the rest zero. */
typedef struct {
    Trust trust;
    VEC(const char *) disabled; /* names of rules and combines */
    bool has_limit;
    unsigned limit; /* on the rewrites applied */
    /* Is told of each decision, but of a rejection at one place only once. May be NULL. */
    void (*observe)(void *state, const Checked *checked);
    void *state;
    Cache *cache;

    Tally total;
    VEC(Tally *) tallies; /* by name, in the order first proposed */
    Map by_name;
    Verifier *verifier;
    Arena arena, scratch;
} Checker;

/* A Judge, whose `state` is the Checker. */
bool checker_accept(void *state, const Proposal *proposal);
/* Frees what the checker has made; the cache is the caller's. */
void checker_release(Checker *checker);

const char *decision_name(Decision decision);

static inline unsigned tally_applied(const Tally *tally)
{
    return tally->counts[DECISION_PROVED] + tally->counts[DECISION_LICENSED] +
           tally->counts[DECISION_TRUSTED];
}

#endif
