/* Interning of terms. Hashes depend on ids and values, never on addresses. */
#include "smt/term/store.h"

#include <assert.h>
#include <stdlib.h>

enum { FIRST_TABLE_SIZE = 512 };

Terms *terms_new(bool plain)
{
    Terms *ts = heap_resize(NULL, sizeof *ts);
    *ts = (Terms){0};
    terms_reset(ts, plain);
    return ts;
}

void terms_reset(Terms *ts, bool plain)
{
    arena_reset(&ts->arena);
    ts->plain = plain;
    ts->count = 0;
    ts->table_size = FIRST_TABLE_SIZE;
    ts->table = ARENA_ARRAY(&ts->arena, Term, ts->table_size);
    ts->functions = (Map){0};
    for (unsigned value = 0; value < 2; value++)
        ts->booleans[value] = term_uint(ts, 1, value);
}

void terms_free(Terms *ts)
{
    if (!ts)
        return;
    arena_release(&ts->arena);
    free(ts->marks);
    free(ts);
}

Arena *terms_arena(Terms *ts)
{
    return &ts->arena;
}

uint32_t terms_count(const Terms *ts)
{
    return ts->count;
}

static uint32_t hash_node(const struct TermNode *shape, const Term *args)
{
    uint64_t hash =
        hash_mix(shape->op | shape->format << 8 | shape->mode << 16, shape->width * 257);
    if (shape->op == TERM_CONST)
        hash = hash_mix(hash, shape->width <= 64 ? shape->value.word : wide_hash(shape->value));
    else if (shape->op == TERM_APPLY)
        hash = hash_mix(hash, shape->function->id);
    else if (shape->op == TERM_EXTRACT)
        hash = hash_mix(hash, shape->low);
    for (uint32_t i = 0; i < shape->count; i++)
        hash = hash_mix(hash, args[i]->id);
    return (uint32_t)hash;
}

static bool same_node(Term a, const struct TermNode *shape, const Term *args)
{
    if (a->op != shape->op || a->width != shape->width || a->count != shape->count ||
        a->format != shape->format || a->mode != shape->mode)
        return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (a->args[i] != args[i])
            return false;
    if (a->op == TERM_CONST)
        return wide_equal(a->value, shape->value);
    if (a->op == TERM_APPLY)
        return a->function == shape->function;
    return a->op != TERM_EXTRACT || a->low == shape->low;
}

static void grow_table(Terms *ts)
{
    const uint32_t size = ts->table_size * 4;
    Term *table = ARENA_ARRAY(&ts->arena, Term, size);
    for (uint32_t i = 0; i < ts->table_size; i++) {
        if (!ts->table[i])
            continue;
        uint32_t slot = ts->table[i]->hash & (size - 1);
        while (table[slot])
            slot = (slot + 1) & (size - 1);
        table[slot] = ts->table[i];
    }
    ts->table = table;
    ts->table_size = size;
}

unsigned term_own_traits(Term a)
{
    const unsigned wide = a->width > 64 ? TRAIT_WIDE : 0;
    if (a->op == TERM_MUL || a->op == TERM_UMUL_OVERFLOW || a->op == TERM_SMUL_OVERFLOW ||
        op_is_division(a->op))
        return wide | (term_is_const(a->args[1]) ? TRAIT_SCALE : TRAIT_PRODUCT);
    if (op_is_shift(a->op))
        return wide | TRAIT_SHIFT;
    if (op_is_float(a->op))
        return wide | TRAIT_FLOAT;
    return wide | (a->op == TERM_APPLY ? TRAIT_APPLY : a->op == TERM_POPCOUNT ? TRAIT_POPCOUNT : 0);
}

static struct TermNode *new_node(Terms *ts, const struct TermNode *shape, const Term *args)
{
    struct TermNode *node = arena_take(&ts->arena, sizeof *node + shape->count * sizeof(Term));
    *node = *shape;
    node->id = ts->count++;
    ts->work += 2;
    node->traits = 0;
    for (uint32_t i = 0; i < shape->count; i++) {
        assert(args[i]->id < node->id); /* so walks may stop at an age */
        node->args[i] = args[i];
        node->traits |= args[i]->traits;
    }
    node->traits |= term_own_traits(node);
    if (node->op == TERM_CONST && node->width > 64)
        node->value = wide_copy(&ts->arena, node->value);
    known_bits_compute(node);
    assert(!(node->zeros & node->ones));
    return node;
}

Term store_intern(Terms *ts, const struct TermNode *shape, const Term *args)
{
    assert(shape->width > 0);
    ts->work++;
    if (ts->count * 2 > ts->table_size)
        grow_table(ts);
    const uint32_t hash = hash_node(shape, args), mask = ts->table_size - 1;
    uint32_t slot = hash & mask;
    for (; ts->table[slot]; slot = (slot + 1) & mask)
        if (ts->table[slot]->hash == hash && same_node(ts->table[slot], shape, args))
            return ts->table[slot];
    struct TermNode *node = new_node(ts, shape, args);
    node->hash = hash;
    return ts->table[slot] = node;
}

Term store_fold(Terms *ts, const struct TermNode *shape, const Term *args)
{
    Wide values[3];
    unsigned constants = 0;
    for (; constants < shape->count && term_is_const(args[constants]); constants++)
        values[constants] = args[constants]->value;
    if (constants == shape->count)
        return term_const(ts, term_compute(&ts->arena, shape, values));
    const Term a = store_intern(ts, shape, args);
    if (!ts->plain && a->width <= 64 && (a->zeros | a->ones) == word_mask(a->width))
        return term_uint(ts, a->width, a->ones);
    return a;
}

Term store_node(Terms *ts, TermOp op, unsigned width, Term a, Term b, Term c)
{
    const struct TermNode shape = {.op = op, .width = width, .count = c ? 3 : b ? 2 : 1};
    return store_fold(ts, &shape, (Term[]){a, b, c});
}

Term term_var(Terms *ts, unsigned width, const char *name)
{
    assert(width > 0);
    const char *copy = name ? str_copy(&ts->arena, str_of(name)).ptr : NULL;
    return new_node(ts, &(struct TermNode){.op = TERM_VAR, .width = width, .name = copy}, NULL);
}

Term term_const(Terms *ts, Wide value)
{
    const struct TermNode shape = {.op = TERM_CONST, .width = value.width, .value = value};
    return store_intern(ts, &shape, NULL);
}

Term term_uint(Terms *ts, unsigned width, uint64_t value)
{
    return term_const(ts, wide_of(&ts->arena, width, value));
}

Term term_int(Terms *ts, unsigned width, int64_t value)
{
    return term_const(ts, wide_of_signed(&ts->arena, width, value));
}

Term term_bool(Terms *ts, bool value)
{
    return ts->booleans[value];
}

Term term_apply(Terms *ts, const char *name, unsigned width, const Term *args, unsigned count)
{
    const size_t name_size = strlen(name) + 1, size = name_size + (count + 1) * sizeof width;
    char *key = arena_take(&ts->arena, size);
    memcpy(key, name, name_size);
    for (unsigned i = 0; i <= count; i++)
        memcpy(key + name_size + i * sizeof width, i < count ? &args[i]->width : &width,
               sizeof width);
    void **slot = map_slot(&ts->arena, &ts->functions, (Str){key, size});
    if (!*slot) {
        const TermFunction function = {key, width, ts->functions.len};
        *slot = arena_copy(&ts->arena, &function, sizeof function);
    }
    const struct TermNode shape = {
        .op = TERM_APPLY, .width = width, .count = count, .function = *slot};
    return store_intern(ts, &shape, args);
}
