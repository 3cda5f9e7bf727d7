/* A bank: all the short expressions over a draft's variables, each with its value on a few rows.
 * Of those that agree on every row only the cheapest is kept. */
#ifndef LEARN_INFER_BANK_H
#define LEARN_INFER_BANK_H

#include "learn/draft/draft.h"

enum { BANK_ROWS = 64, BANK_MAX_COST = 7 };

typedef uint64_t RowSet;

typedef struct {
    Calc calc;     /* its operands are the calcs of other entries */
    unsigned cost; /* about the number of its words */
    bool is_value; /* an input, which only a fact may read */
    RowSet undefined, negative;
    Bits values[]; /* 0 where it is undefined */
} Entry;

typedef VEC(const Entry *) Entries;

/* A way to make an entry from one or two others. */
typedef struct {
    Calc model;
    unsigned cost;
    uint8_t operand_type;
    const Entry *fixed; /* NULL, or a literal that is one of its two operands */
    bool fixed_first, commutes;
    const char *kinds; /* as a word's `operands` */
} Maker;

typedef struct {
    Arena arena;
    const Draft *draft;
    const Row *rows[BANK_ROWS];
    unsigned row_count;
    VEC(Maker) makers;
    Entries levels[DRAFT_TYPES][BANK_MAX_COST + 1]; /* by type and cost */
    unsigned grown;                                 /* the cost up to which it is complete */
    IntMap by_values;
    Entry *spare;
} Bank;

/* The rows come first. Symbols, flags and unknowns among `leaves` are operands of expressions, and
 * inputs and labels are asked about. It grows for as long as `effort` expressions last. */
void bank_fill(Bank *bank, VariableSet leaves, unsigned effort);
void bank_release(Bank *bank);

/* The entry that is like the calc or, if `args` is given, like that operation on those entries. */
const Entry *bank_add(Bank *bank, const Calc *calc, const Entry *const *args, unsigned cost);
/* A copy of an entry's calc that outlives the bank. */
const Calc *bank_export(const Bank *bank, const Calc *calc);

typedef struct {
    const Calc *calc;
    unsigned cost, agreement;
} Match;

typedef VEC(Match) Matches;

/* The expressions that best agree with the variable on the rows `wanted`, and that do so on all of
 * `needed`. It looks a little beyond the bank. They mention none of `barred`, and outlive it. */
Matches bank_match(Bank *bank, unsigned variable, RowSet wanted, RowSet needed, VariableSet barred,
                   unsigned most);

/* ---- vocabulary.c */

void bank_add_leaves(Bank *bank, VariableSet leaves);
void bank_add_makers(Bank *bank, bool with_facts);

/* ---- seeds.c */

/* Adds what the steps come to where an input is an edge, such as 0 or one of the constants. */
void bank_add_seeds(Bank *bank, VariableSet leaves);

#endif
