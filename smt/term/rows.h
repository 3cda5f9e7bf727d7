/* Evaluates a formula on many inputs at once, a row of lanes for each of its terms. */
#ifndef SMT_TERM_ROWS_H
#define SMT_TERM_ROWS_H

#include "smt/term/cone.h"
#include "smt/term/model.h"

enum { LANES = 64 };

/* As in a Wide: the bits themselves, or where they are if there are more than 64. */
typedef union {
    uint64_t word[LANES];
    const uint64_t *words[LANES];
} Row;

typedef struct {
    Arena arena;
    Arena values; /* of wide lanes; the user may reset it between runs over all terms */
    Cone cone;
    Row *of;       /* the user fills those of variables and applications */
    uint64_t cost; /* of computing every row, in 32nds of a unit of budget */
    bool avx2, native_floats;
    bool fit_32_bits; /* so smt/term/kernel.h can compute them all in lanes of that size */
} Rows;

/* Fills the rows of constants. False if there are too many terms; either way the caller releases.
 */
bool rows_init(Rows *rows, Terms *ts, const Term *roots, unsigned count);
void rows_release(Rows *rows);
/* Room for a row of this size for each term, on whole cache lines. */
void *rows_space(Rows *rows, size_t size);

/* Computes the row of an operation from its operands' rows. */
void rows_compute(Rows *rows, uint32_t index);

/* The inputs of the first lane in which the last term holds, or NULL. */
Model *rows_first_model(const Rows *rows, Terms *ts);

static inline Wide rows_get(const Rows *rows, uint32_t index, unsigned lane)
{
    const unsigned width = rows->cone.nodes[index].term->width;
    const Row *row = &rows->of[index];
    return width <= 64 ? (Wide){.width = width, .word = row->word[lane]}
                       : (Wide){.width = width, .words = row->words[lane]};
}

static inline void rows_set(Rows *rows, uint32_t index, unsigned lane, Wide value)
{
    if (value.width <= 64)
        rows->of[index].word[lane] = value.word;
    else
        rows->of[index].words[lane] = value.words;
}

#endif
