/* Rare floats, and terms of more than 64 bits, go through term_compute, a lane at a time. */
#include "smt/term/rows.h"

#include <fenv.h>
#include <float.h>

typedef uint64_t Lane;
enum { KERNEL_LANES = LANES };
#include "smt/term/kernel.h"

#ifdef __x86_64__
#define HAS_AVX2 (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
#else
#define HAS_AVX2 false
#endif

/* A program that uses the library may have changed the rounding, or turned denormals off. */
static bool native_floats_are_standard(void)
{
    volatile float least = FLT_TRUE_MIN;
    return FLT_EVAL_METHOD == 0 && fegetround() == FE_TONEAREST && least + least > 0;
}

static bool is_native_format(IeeeFormat format)
{
    return format == IEEE_FLOAT || format == IEEE_DOUBLE;
}

/* Of a float operation whose operands and result have at most 64 bits. */
static bool is_native(Term a)
{
    if (a->op == TERM_FLDEXP ||
        (a->op == TERM_FCONVERT && (!is_native_format(a->mode) || a->mode == a->format)))
        return false;
    return is_native_format(a->format) && (a->op != TERM_TO_INT || a->width <= 32) &&
           (a->op != TERM_FROM_INT || a->args[0]->width < 64);
}

static bool is_slow(Term a)
{
    return a->width > 64 || a->args[0]->width > 64 || (op_is_float(a->op) && !is_native(a));
}

void rows_compute(Rows *rows, uint32_t index)
{
    const ConeNode *node = &rows->cone.nodes[index];
    const Term a = node->term;
    Row *of = rows->of;
    if (!is_slow(a) && (rows->native_floats || !op_is_float(a->op))) {
        (rows->avx2 ? compute_with_avx2 : compute_portably)(
            a, of[index].word, of[node->args[0]].word, of[node->args[a->count > 1]].word,
            of[node->args[a->count - 1]].word);
        return;
    }
    for (unsigned lane = 0; lane < LANES; lane++) {
        Wide args[3];
        for (uint32_t i = 0; i < a->count; i++)
            args[i] = rows_get(rows, node->args[i], lane);
        rows_set(rows, index, lane, term_compute(&rows->values, a, args));
    }
}

static unsigned row_cost(Term a)
{
    if (a->count == 0)
        return 0;
    if (is_slow(a))
        return op_is_float(a->op) ? 800 : 100 * wide_word_count(a->width);
    if (op_is_float(a->op))
        return a->op == TERM_FMOD ? 200 : a->op == TERM_FROM_INT || a->op == TERM_TO_INT ? 6 : 2;
    return op_is_division(a->op) || a->op == TERM_APPLY ? 12 : 1;
}

void *rows_space(Rows *rows, size_t size)
{
    enum { LINE = 64 };
    char *space = arena_take(&rows->arena, rows->cone.len * size + LINE);
    return space + -(uintptr_t)space % LINE;
}

bool rows_init(Rows *rows, Terms *ts, const Term *roots, unsigned count)
{
    enum { MAX_ROWS = 100000 };
    *rows = (Rows){.avx2 = HAS_AVX2, .native_floats = native_floats_are_standard()};
    rows->fit_32_bits = rows->native_floats;
    rows->cone = cone_of(ts, &rows->arena, roots, count);
    if (rows->cone.len > MAX_ROWS)
        return false;
    rows->of = rows_space(rows, sizeof(Row));
    for (uint32_t i = 0; i < rows->cone.len; i++) {
        const Term a = rows->cone.nodes[i].term;
        rows->cost += row_cost(a);
        rows->fit_32_bits &= a->width <= 32 && !(a->count && is_slow(a));
        for (unsigned lane = 0; term_is_const(a) && lane < LANES; lane++)
            rows_set(rows, i, lane, a->value);
    }
    return true;
}

void rows_release(Rows *rows)
{
    arena_release(&rows->arena);
    arena_release(&rows->values);
}

Model *rows_first_model(const Rows *rows, Terms *ts)
{
    const uint64_t *root = rows->of[rows->cone.len - 1].word;
    uint64_t any = 0;
    for (unsigned lane = 0; lane < LANES; lane++)
        any |= root[lane];
    if (!any)
        return NULL;
    unsigned lane = 0;
    while (!root[lane])
        lane++;
    Model *model = model_new(ts);
    for (uint32_t i = 0; i < rows->cone.len; i++) {
        const Term a = rows->cone.nodes[i].term;
        if (a->op == TERM_VAR || a->op == TERM_APPLY)
            model_assign(model, a, rows_get(rows, i, lane));
    }
    return model;
}
