/* The rungs that evaluate: on some inputs, which can only find a model, or on all of them. */
#include "smt/search/sample.h"

SmtAnswer answer_from_lane(Solver *solver, const Rows *rows, unsigned lane, SmtRung rung)
{
    Model *model = model_new(solver->ts);
    for (uint32_t i = 0; i < rows->cone.len; i++) {
        const Term a = rows->cone.nodes[i].term;
        if (a->op == TERM_VAR || a->op == TERM_APPLY)
            model_assign(model, a, rows_get(rows, i, lane));
    }
    return answer_replay(rung, model, rows->cone.nodes[rows->cone.len - 1].term);
}

Wide sampler_pick(Sampler *sampler, Random *random, unsigned width, unsigned lane)
{
    Arena *arena = &sampler->rows.values;
    if (width == 1)
        return (Wide){.width = 1, .word = random_one_in(random, lane % 2 ? 2 : 8)};
    if (sampler->has_floats && lane >= LANES - LANES / 8 &&
        sample_format(width) != IEEE_FORMAT_COUNT)
        return sample_float(arena, random, sample_format(width), true);
    const SampleReach reach = lane < LANES / 8   ? SAMPLE_PLAIN
                              : lane < LANES / 2 ? SAMPLE_EDGES
                                                 : SAMPLE_ANY;
    return sample_among(arena, random, width, reach, &sampler->constants);
}

static void fill_variable(Sampler *sampler, uint32_t index)
{
    Rows *rows = &sampler->rows;
    const unsigned width = rows->cone.nodes[index].term->width;
    for (unsigned lane = 0; lane < LANES; lane++)
        rows_set(rows, index, lane, sampler_pick(sampler, &sampler->random, width, lane));
    /* Chance alone would seldom make two wide variables equal. */
    for (unsigned i = 0; width > 1 && sampler->variables.len && i < LANES / 8; i++) {
        const uint32_t other =
            sampler->variables.items[random_below(&sampler->random, sampler->variables.len)];
        const unsigned lane = random_below(&sampler->random, LANES);
        if (rows->cone.nodes[other].term->width == width)
            rows_set(rows, index, lane, rows_get(rows, other, lane));
    }
    if (width > 1)
        VEC_PUSH(&rows->arena, &sampler->variables, index);
}

/* A result is picked by a hash of the operands, so that equal operands give equal results. */
static void fill_application(Sampler *sampler, uint32_t index)
{
    Rows *rows = &sampler->rows;
    const ConeNode *node = &rows->cone.nodes[index];
    for (unsigned lane = 0; lane < LANES; lane++) {
        Random random = {hash_mix(sampler->salt + lane, node->term->function->id)};
        for (uint32_t i = 0; i < node->term->count; i++)
            random.state = hash_mix(random.state, wide_hash(rows_get(rows, node->args[i], lane)));
        rows_set(rows, index, lane, sampler_pick(sampler, &random, node->term->width, lane));
    }
}

static void run_round(Sampler *sampler)
{
    Rows *rows = &sampler->rows;
    arena_reset(&rows->values);
    sampler->variables.len = 0;
    sampler->salt = random_next(&sampler->random);
    for (uint32_t i = 0; i < rows->cone.len; i++) {
        const TermOp op = rows->cone.nodes[i].term->op;
        if (op == TERM_VAR)
            fill_variable(sampler, i);
        else if (op == TERM_APPLY)
            fill_application(sampler, i);
        else if (op != TERM_CONST)
            rows_compute(rows, i);
    }
}

bool sampler_init(Sampler *sampler, Terms *ts, Term formula, uint64_t seed)
{
    *sampler = (Sampler){.random = {seed}, .has_floats = formula->traits & TRAIT_FLOAT};
    Rows *rows = &sampler->rows;
    const bool fits = rows_init(rows, ts, &formula, 1);
    for (uint32_t i = 0; i < rows->cone.len; i++)
        if (term_is_const(rows->cone.nodes[i].term) && rows->cone.nodes[i].term->width > 1)
            VEC_PUSH(&rows->arena, &sampler->constants, rows->cone.nodes[i].term->value);
    return fits;
}

SmtAnswer solve_by_sampling(Solver *solver, Term formula, uint64_t limit)
{
    Sampler sampler;
    Rows *rows = &sampler.rows;
    const bool fits = sampler_init(&sampler, solver->ts, formula, limit);
    SmtAnswer answer = answer_open(RUNG_SAMPLE);
    uint64_t spent = 0;
    while (fits && !is_decided(answer) && spent <= limit) {
        run_round(&sampler);
        spent += 1 + rows->cost / 32 + sampler.variables.len;
        const unsigned lane = rows_first_true(rows);
        if (lane < LANES)
            answer = answer_from_lane(solver, rows, lane, RUNG_SAMPLE);
    }
    solver->options->spent += spent;
    rows_release(rows);
    return answer;
}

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
    const bool has_wide_rows = rows->cone.nodes[rows->cone.len - 1].term->traits & TRAIT_WIDE;
    for (uint64_t first = 0; first >> bits == 0; first += LANES) {
        if (first % (LANES << 5) == 0) {
            solver->options->spent += bits < 11 ? 1 + (rows->cost << bits >> 11) : rows->cost;
            if (first && solver_exhausted(solver))
                return answer_open(RUNG_ENUMERATE);
        }
        run_inputs(rows, fields, first, has_wide_rows);
        const unsigned lane = rows_first_true(rows);
        if (lane < LANES)
            return answer_from_lane(solver, rows, lane, RUNG_ENUMERATE);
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
