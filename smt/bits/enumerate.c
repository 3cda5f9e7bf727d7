/* The rung that evaluates a formula on every input. */
#include "smt/rung.h"
#include "smt/term/rows.h"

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

/* Brings the rows to the inputs from `first` on, from the ones just before those. */
static void run_inputs(Rows *rows, const Field *fields, uint64_t first, bool has_wide_rows)
{
    const uint64_t changed = first && !has_wide_rows ? first ^ (first - LANES) : UINT64_MAX;
    if (has_wide_rows)
        arena_reset(&rows->values);
    for (uint32_t i = 0; i < rows->cone.len; i++) {
        const Term a = rows->cone.nodes[i].term;
        if (term_is_const(a) || (first && !(fields[i].depends & changed)))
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

static SmtAnswer enumerate(Solver *solver, Rows *rows, const Field *fields, unsigned bits)
{
    const Term formula = rows->cone.nodes[rows->cone.len - 1].term;
    const bool has_wide_rows = formula->traits & TRAIT_WIDE;
    for (uint64_t first = 0; first >> bits == 0; first += LANES) {
        if (first % (LANES << 5) == 0) {
            solver->options->spent += bits < 11 ? 1 + (rows->cost << bits >> 11) : rows->cost;
            if (first && solver_exhausted(solver))
                return answer_open(RUNG_ENUMERATE);
        }
        run_inputs(rows, fields, first, has_wide_rows);
        Model *model = rows_first_model(rows, solver->ts);
        if (model)
            return answer_replay(RUNG_ENUMERATE, model, formula);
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
    if (bits <= MAX_BITS && (uint64_t)cone.len << bits >> 12 <= limit) {
        Rows rows;
        if (rows_init(&rows, solver->ts, &formula, 1) && rows.cost < 1 << 24 &&
            rows.cost << bits >> 11 <= limit)
            answer = enumerate(solver, &rows, fields, bits);
        rows_release(&rows);
    }
    arena_release(&arena);
    return answer;
}
