/* Looking for a model among edge values and random ones. */
#include "smt/search/sample.h"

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
    const unsigned bound = sampler->bounds[index];
    for (unsigned lane = 0; lane < LANES; lane++)
        rows_set(rows, index, lane,
                 bound && lane % 4
                     ? wide_of(&rows->values, width, random_below(&sampler->random, bound))
                     : sampler_pick(sampler, &sampler->random, width, lane));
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

/* Chance alone would seldom keep several shift amounts in range at once. */
static void bound_amounts(Sampler *sampler)
{
    const Cone *cone = &sampler->rows.cone;
    unsigned *bounds = sampler->bounds = ARENA_ARRAY(&sampler->rows.arena, unsigned, cone->len);
    for (uint32_t i = cone->len; i-- > 0;) {
        const ConeNode *node = &cone->nodes[i];
        if (op_is_shift(node->term->op))
            bounds[node->args[1]] = node->term->width;
        for (uint32_t k = 0; bounds[i] && k < node->term->count; k++)
            if (node->term->args[k]->width > 1)
                bounds[node->args[k]] = bounds[i];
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
    bound_amounts(sampler);
    return fits;
}

Model *search_by_sampling(Terms *ts, Term formula, uint64_t limit)
{
    Sampler sampler;
    const bool fits = sampler_init(&sampler, ts, formula, limit);
    Model *model = NULL;
    uint64_t spent = 0;
    while (fits && !model && spent <= limit) {
        run_round(&sampler);
        spent += 1 + sampler.rows.cost / 32 + sampler.variables.len;
        model = rows_first_model(&sampler.rows, ts);
    }
    terms_charge(ts, spent);
    rows_release(&sampler.rows);
    return model;
}
