/* The search for a term that meets a goal. `single.c` tries one operation on terms that are at
 * hand; `search.c` also tries an operation with one operand left open, which is a new goal. */
#ifndef COMBINE_INTEGER_GUESS_SEARCH_H
#define COMBINE_INTEGER_GUESS_SEARCH_H

#include "combine/integer/guess/guess.h"

enum { MAX_POOL = 48, MAX_BANK = 160 };

/* In each listed row a term must not be poison, and must have the bits of `want` under `care`. */
typedef struct {
    unsigned width, count;
    uint8_t rows[BATCH_SIZE];
    uint64_t want[BATCH_SIZE], care[BATCH_SIZE];
} Goal;

typedef struct {
    int size;          /* new instructions and kept ones together */
    int fresh;         /* new instructions */
    SubtermSet keeps;  /* already paid for */
    SubtermSet needed; /* inputs that must still be read */
    SubtermSet read;   /* inputs that must not be read again, as they may be undef */
} Budget;

typedef struct {
    Expression *expression;
    Subterm *pool[MAX_POOL]; /* the terms at hand: those of the expression, and a few constants */
    unsigned pool_count;
    Subterm *bank[MAX_BANK]; /* operations on those, made when first wanted */
    unsigned bank_count;
    bool has_bank;
    unsigned kinds; /* of the operations to try */
    int effort;     /* left */
} Search;

/* Takes the term's share from the budget; false if that is too much. */
static inline bool budget_spend(const Search *search, Budget *budget, const Subterm *term)
{
    if (term->inputs & budget->read)
        return false;
    const SubtermSet kept = term->keeps & ~budget->keeps;
    budget->size -= (int)(term->fresh + (kept ? term_set_size(kept) : 0));
    budget->fresh -= (int)term->fresh;
    budget->keeps |= term->keeps;
    budget->needed &= ~term->inputs;
    budget->read |= term->inputs & ~search->expression->steady;
    return budget->size >= 0 && budget->fresh >= 0;
}

/* An operation, and the kind that it is tried under. */
typedef struct {
    Op op;
    unsigned kind;
} Candidate;

static inline bool search_allows(const Search *search, Candidate candidate, unsigned width)
{
    return candidate.kind & (width == 1 ? KIND_BITWISE : search->kinds);
}

Subterm *search_constant(Search *search, unsigned width, uint64_t bits);
/* `b` and `c` may be NULL. */
Subterm *search_operation(Search *search, Op op, unsigned width, Subterm *a, Subterm *b,
                          Subterm *c);
/* The term if it meets the goal, else NULL; as for a NULL term. */
Subterm *search_check(Search *search, const Goal *goal, Subterm *term);

/* A constant or a term of the pool. */
Subterm *search_existing(Search *search, const Goal *goal, Budget budget);
/* One operation, which the budget has paid for, on terms of the pool or the bank. */
Subterm *search_single(Search *search, const Goal *goal, Budget budget);

#endif
