/* Values that are equal agree on any input, and most that are equal only where the source is
 * defined agree on small ones. A load is taken to depend on its address alone, and a call to
 * return, so that neither hides a likeness. */
#include "smt/term/compute.h"
#include "verify/align/aligner.h"

enum { MAX_DEPTH = 600, ALL_SAMPLES = SAMPLE_COUNT + WIDE_SAMPLES };

typedef struct {
    Wide values[ALL_SAMPLES];
    uint64_t support;
} Values;

struct Samples {
    IntMap of_terms;
    unsigned depth;
};

static Wide made_up(Aligner *a, uint64_t seed, unsigned index, unsigned width)
{
    static const uint8_t bits[ALL_SAMPLES] = {1, 2, 3, 4, 5, 6, 7, 12, 64, 64, 64};
    const uint64_t random = hash_mix(hash_mix(seed, index), 1);
    const unsigned most = width > 1 && index < SAMPLE_COUNT ? width - 1 : width;
    const unsigned kept = bits[index] < most ? bits[index] : most;
    return wide_of(a->e->arena, width, random >> (64 - kept));
}

static uint64_t low_word(Wide value)
{
    return value.width <= 64 ? value.word : value.words[0];
}

static const Values *values_of(Aligner *a, Term term);

static void make_up(Aligner *a, Values *values, uint64_t seed, Term from, unsigned width)
{
    const Values *key = from ? values_of(a, from) : NULL;
    uint64_t all = seed;
    for (unsigned i = 0; i < ALL_SAMPLES; i++) {
        const uint64_t own = key ? hash_mix(seed, low_word(key->values[i])) : seed;
        values->values[i] = made_up(a, own, i, width);
        all = hash_mix(all, own);
    }
    values->support = (uint64_t)1 << all % 64;
}

/* A small number would be a denormal, and every product of them zero. */
static Wide as_operand(Aligner *a, Term term, Wide value)
{
    const IeeeFormat format = term->op == TERM_FCONVERT ? term->mode : term->format;
    if (term->op < TERM_FADD || term->op == TERM_FROM_INT || value.width > 64 ||
        value.width != ieee_info(format)->width)
        return value;
    const unsigned fraction = ieee_info(format)->precision - 1;
    const uint64_t size = value.word & word_mask(value.width - 1), sign = value.word - size;
    const uint64_t one = word_mask(value.width - 2 - fraction) << fraction;
    if (!size || size >> fraction)
        return value;
    return wide_of(a->e->arena, value.width,
                   sign | (one + (size << (fraction - 4) & word_mask(fraction + 3))));
}

static const Values *evaluate(Aligner *a, Term term)
{
    Arena *arena = a->e->arena;
    Cell *cell = name_owner(a->e, term);
    const Name *name = cell && term == cell->base.bits ? cell->name : NULL;
    const Premise *stand_in = name ? ptrmap_get(&a->e->lemmas->stand_ins, cell) : NULL;
    if (stand_in && a->samples->depth < MAX_DEPTH)
        return values_of(a, stand_in->defined->base.bits);
    const bool is_load = name && name->address;
    const Term meaning = name && !is_load && (term->width > 1 || !name->unfold)
                             ? name_meaning(a->e, cell, false).bits
                             : NULL;
    if (meaning && a->samples->depth < MAX_DEPTH)
        return values_of(a, meaning);
    Values *values = ARENA_NEW(arena, Values);
    if (term->op == TERM_VAR || term->op == TERM_APPLY || a->samples->depth >= MAX_DEPTH) {
        make_up(a, values, is_load ? 0 : term->id, is_load ? name->address : NULL, term->width);
        const bool is_poison = cell && term == cell->base.poison;
        if (term->op == TERM_VAR && !strcmp(term->name, "choice"))
            values->support = 0;
        for (unsigned i = 0; term->width == 1 && (term->count || is_poison) && i < ALL_SAMPLES; i++)
            values->values[i] = wide_zero(arena, 1), values->support = 0;
        return values;
    }
    const Values *operands[3] = {0};
    for (unsigned k = 0; k < term->count; k++)
        values->support |= (operands[k] = values_of(a, term->args[k]))->support;
    for (unsigned i = 0; i < ALL_SAMPLES; i++) {
        Wide args[3] = {0};
        for (unsigned k = 0; k < term->count; k++)
            args[k] = as_operand(a, term, operands[k]->values[i]);
        values->values[i] = term_is_const(term) ? term->value : term_compute(arena, term, args);
    }
    return values;
}

static const Values *values_of(Aligner *a, Term term)
{
    Arena *arena = a->e->arena;
    a->samples = a->samples ? a->samples : ARENA_NEW(arena, struct Samples);
    const Values *values = ptrmap_get(&a->samples->of_terms, term);
    if (!values) {
        a->samples->depth++;
        values = evaluate(a, term);
        a->samples->depth--;
        ptrmap_put(arena, &a->samples->of_terms, term, (void *)values);
    }
    return values;
}

static Sample low_words(const Values *values)
{
    Sample sample = {.support = values->support};
    for (unsigned i = 0; i < ALL_SAMPLES; i++)
        sample.values[i] = low_word(values->values[i]);
    return sample;
}

Sample sample_of(Aligner *a, Term term)
{
    return low_words(values_of(a, term));
}

Sample sample_of_load(Aligner *a, Term address, unsigned width)
{
    Values values;
    make_up(a, &values, 0, address, width);
    return low_words(&values);
}

unsigned samples_agree(const Sample *a, const Sample *b)
{
    unsigned count = 0;
    for (unsigned i = 0; i < SAMPLE_COUNT; i++)
        count += a->values[i] == b->values[i];
    return count;
}

bool sample_is_constant(const Sample *sample)
{
    return !memcmp(sample->values, sample->values + 1, sizeof sample->values - sizeof(uint64_t));
}

bool samples_are_equal(const Sample *a, const Sample *b)
{
    return !memcmp(a->values, b->values, sizeof a->values) && !sample_is_constant(a);
}
