/* The rung that evaluates a formula on every input. */
#include <assert.h>

#include "smt/rung.h"
#include "smt/term/rows.h"

typedef uint32_t Lane;
enum { KERNEL_LANES = 256 };
#include "smt/term/kernel.h"

/* The inputs are numbered, and each variable is a field of the number. */
typedef struct {
    unsigned low;     /* of a variable's field */
    uint64_t depends; /* the bits of the number that the term depends on */
} Field;

/* The number of bits in all the variables, or more than 64. */
static unsigned assign_fields(const Cone *cone, Field *fields)
{
    unsigned bits = 0;
    for (uint32_t i = 0; i < cone->len; i++) {
        const Term a = cone->nodes[i].term;
        if (a->op == TERM_VAR) {
            if (bits + a->width > 64)
                return bits + a->width;
            fields[i] = (Field){bits, word_mask(a->width) << bits};
            bits += a->width;
        }
        for (uint32_t k = 0; k < a->count; k++)
            fields[i].depends |= fields[cone->nodes[i].args[k]].depends;
    }
    return bits;
}

/* Brings the rows to the inputs from `first` on: anew, or from the ones just before those. */
static void run_inputs(Rows *rows, const Field *fields, uint64_t first, bool anew)
{
    const uint64_t changed = first ^ (first - LANES);
    anew |= !first;
    if (anew)
        arena_reset(&rows->values);
    for (uint32_t i = 0; i < rows->cone.len; i++) {
        const Term a = rows->cone.nodes[i].term;
        if (term_is_const(a) || (!anew && !(fields[i].depends & changed)))
            continue;
        if (a->op != TERM_VAR) {
            rows_compute(rows, i);
            continue;
        }
        const Field field = fields[i];
        uint64_t *row = rows->of[i].word;
        for (uint64_t lane = 0; lane < LANES; lane++)
            row[lane] = ((first + lane) & field.depends) >> field.low;
    }
}

/* Whether the formula holds at one of KERNEL_LANES inputs from `first` on. This is run_inputs in
 * lanes of half the size, and so several times as fast. */
static bool holds_in_batch(const Rows *rows, Lane (*of)[KERNEL_LANES], const Field *fields,
                           uint64_t first)
{
    const uint64_t changed = first ^ (first - KERNEL_LANES);
    for (uint32_t k = 0; k < rows->cone.len; k++) {
        const Term a = rows->cone.nodes[k].term;
        const uint32_t *args = rows->cone.nodes[k].args;
        if (first && !(fields[k].depends & changed))
            continue;
        Lane *restrict out = of[k];
        if (a->count) {
            (rows->avx2 ? compute_with_avx2 : compute_portably)(
                a, out, of[args[0]], of[args[a->count > 1]], of[args[a->count - 1]]);
            continue;
        }
        const Lane base =
            term_is_const(a) ? a->value.word : (first & fields[k].depends) >> fields[k].low;
        const Lane field = fields[k].depends % KERNEL_LANES, low = field ? fields[k].low : 0;
        EACH(base | (i & field) >> low);
    }
    Lane any = 0;
    for (unsigned i = 0; i < KERNEL_LANES; i++)
        any |= of[rows->cone.len - 1][i];
    return any;
}

static bool runs_narrow(const Rows *rows, unsigned bits)
{
    return rows->fit_32_bits && bits >= 14;
}

/* Of each 2^11 inputs, or of all if there are fewer. */
static uint64_t cost_of_run(const Rows *rows, unsigned bits)
{
    return bits < 11                 ? 1 + (rows->cost << bits >> 11)
           : runs_narrow(rows, bits) ? 1 + rows->cost / 3
                                     : rows->cost;
}

static SmtAnswer enumerate(Solver *solver, Rows *rows, const Field *fields, unsigned bits)
{
    const Term formula = rows->cone.nodes[rows->cone.len - 1].term;
    Lane(*narrow)[KERNEL_LANES] = runs_narrow(rows, bits) ? rows_space(rows, sizeof *narrow) : NULL;
    for (uint64_t first = 0; first >> bits == 0; first += KERNEL_LANES) {
        if (first % (1 << 11) == 0)
            solver->options->spent += cost_of_run(rows, bits);
        if (first && first % (narrow ? 1 << 16 : 1 << 11) == 0 && solver_exhausted(solver))
            return answer_open(RUNG_ENUMERATE);
        if (narrow && !holds_in_batch(rows, narrow, fields, first))
            continue;
        for (uint64_t at = first; at < first + KERNEL_LANES && at >> bits == 0; at += LANES) {
            run_inputs(rows, fields, at, narrow || formula->traits & TRAIT_WIDE);
            Model *model = rows_first_model(rows, solver->ts);
            if (model)
                return answer_replay(RUNG_ENUMERATE, model, formula);
        }
        assert(!narrow); /* the two agree */
    }
    return answer_unsat(RUNG_ENUMERATE);
}

SmtAnswer solve_by_enumeration(Solver *solver, Term formula, uint64_t limit)
{
    enum { MAX_BITS = 36 };
    SmtAnswer answer = answer_open(RUNG_ENUMERATE);
    if (formula->traits & TRAIT_APPLY)
        return answer;
    Arena arena = {0};
    const Cone cone = cone_of(solver->ts, &arena, &formula, 1);
    Field *fields = ARENA_ARRAY(&arena, Field, cone.len);
    const unsigned bits = assign_fields(&cone, fields);
    limit = solver_allowance(solver, limit);
    if (bits <= MAX_BITS && (uint64_t)cone.len << bits >> 14 <= limit) {
        Rows rows;
        if (rows_init(&rows, solver->ts, &formula, 1) && rows.cost < 1 << 24 &&
            (cost_of_run(&rows, bits) << (bits < 11 ? 0 : bits - 11)) - 1 <= limit)
            answer = enumerate(solver, &rows, fields, bits);
        rows_release(&rows);
    }
    arena_release(&arena);
    return answer;
}
