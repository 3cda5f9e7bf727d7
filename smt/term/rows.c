/* The loops over lanes are written once and compiled twice, with AVX2 and without. Floats and terms
 * of more than 64 bits go through term_compute, a lane at a time. */
#include "smt/term/rows.h"

#define KERNEL static inline __attribute__((always_inline))
#define EACH(value)                      \
    for (unsigned i = 0; i < LANES; i++) \
    out[i] = (value)

typedef const uint64_t *restrict In;

KERNEL int64_t as_signed(uint64_t a, uint64_t sign)
{
    return (int64_t)((a ^ sign) - sign);
}

KERNEL uint64_t negate_if(uint64_t a, uint64_t condition, uint64_t mask)
{
    return condition ? -a & mask : a;
}

KERNEL uint64_t divide(TermOp op, uint64_t a, uint64_t b, uint64_t mask)
{
    const uint64_t sign = op == TERM_SDIV || op == TERM_SREM ? mask ^ mask >> 1 : 0;
    const uint64_t x = negate_if(a, a & sign, mask), y = negate_if(b, b & sign, mask);
    if (op == TERM_UDIV || op == TERM_SDIV)
        return negate_if(y ? x / y : mask, (a ^ b) & sign, mask);
    return negate_if(y ? x % y : x, a & sign, mask);
}

KERNEL bool unsigned_product_overflows(uint64_t a, uint64_t b, uint64_t mask)
{
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) || product > mask;
}

KERNEL bool signed_product_overflows(uint64_t a, uint64_t b, uint64_t sign, uint64_t mask)
{
    int64_t product;
    return __builtin_mul_overflow(as_signed(a, sign), as_signed(b, sign), &product) ||
           (uint64_t)product + sign > mask;
}

KERNEL uint64_t shift_in_sign(uint64_t a, uint64_t count, unsigned top, uint64_t mask)
{
    const uint64_t fill = -(a >> top) & mask;
    return ((a ^ fill) >> (count < top ? count : top)) ^ fill;
}

KERNEL void compute_row(Term term, uint64_t *restrict out, In a, In b, In c)
{
    const unsigned width = term->args[0]->width, top = width - 1;
    const unsigned low = term->op == TERM_EXTRACT ? term->low : term->width - width;
    const uint64_t mask = word_mask(width), sign = (uint64_t)1 << top;
    const uint64_t result_mask = word_mask(term->width);
    switch (term->op) {
    case TERM_NOT: EACH(a[i] ^ mask); break;
    case TERM_POPCOUNT: EACH(__builtin_popcountll(a[i])); break;
    case TERM_CLZ: EACH(a[i] ? __builtin_clzll(a[i]) - (64 - width) : width); break;
    case TERM_CTZ: EACH(a[i] ? (unsigned)__builtin_ctzll(a[i]) : width); break;
    case TERM_AND: EACH(a[i] & b[i]); break;
    case TERM_OR: EACH(a[i] | b[i]); break;
    case TERM_XOR: EACH(a[i] ^ b[i]); break;
    case TERM_ADD: EACH((a[i] + b[i]) & mask); break;
    case TERM_SUB: EACH((a[i] - b[i]) & mask); break;
    case TERM_MUL: EACH(a[i] * b[i] & mask); break;
    case TERM_UDIV: EACH(divide(TERM_UDIV, a[i], b[i], mask)); break;
    case TERM_UREM: EACH(divide(TERM_UREM, a[i], b[i], mask)); break;
    case TERM_SDIV: EACH(divide(TERM_SDIV, a[i], b[i], mask)); break;
    case TERM_SREM: EACH(divide(TERM_SREM, a[i], b[i], mask)); break;
    case TERM_SHL: EACH(a[i] << (b[i] & 63) & mask & -(uint64_t)(b[i] < width)); break;
    case TERM_LSHR: EACH(a[i] >> (b[i] & 63) & -(uint64_t)(b[i] < width)); break;
    case TERM_ASHR: EACH(shift_in_sign(a[i], b[i], top, mask)); break;
    case TERM_EQ: EACH(a[i] == b[i]); break;
    case TERM_ULT: EACH(a[i] < b[i]); break;
    case TERM_SLT: EACH((a[i] ^ sign) < (b[i] ^ sign)); break;
    case TERM_UADD_OVERFLOW: EACH((a[i] ^ mask) < b[i]); break;
    case TERM_SADD_OVERFLOW: EACH((~(a[i] ^ b[i]) & (a[i] ^ (a[i] + b[i]))) >> top & 1); break;
    case TERM_SSUB_OVERFLOW: EACH(((a[i] ^ b[i]) & (a[i] ^ (a[i] - b[i]))) >> top & 1); break;
    case TERM_UMUL_OVERFLOW: EACH(unsigned_product_overflows(a[i], b[i], mask)); break;
    case TERM_SMUL_OVERFLOW: EACH(signed_product_overflows(a[i], b[i], sign, mask)); break;
    case TERM_ITE: EACH((b[i] & -a[i]) | (c[i] & (a[i] - 1))); break;
    case TERM_EXTRACT: EACH(a[i] >> low & result_mask); break;
    case TERM_CONCAT: EACH(a[i] << low | b[i]); break;
    default: EACH(((a[i] ^ sign) - sign) & result_mask); break;
    }
}

static void compute_portably(Term term, uint64_t *restrict out, In a, In b, In c)
{
    compute_row(term, out, a, b, c);
}

#ifdef __x86_64__
#define WITH_AVX2 __attribute__((target("avx2")))
#define HAS_AVX2 __builtin_cpu_supports("avx2")
#else
#define WITH_AVX2
#define HAS_AVX2 false
#endif

WITH_AVX2 static void compute_with_avx2(Term term, uint64_t *restrict out, In a, In b, In c)
{
    compute_row(term, out, a, b, c);
}

static bool is_slow(Term a)
{
    return a->width > 64 || a->args[0]->width > 64 || op_is_float(a->op);
}

void rows_compute(Rows *rows, uint32_t index)
{
    const ConeNode *node = &rows->cone.nodes[index];
    const Term a = node->term;
    Row *of = rows->of;
    if (!is_slow(a)) {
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
    return op_is_division(a->op) || a->op == TERM_APPLY ? 12 : 1;
}

bool rows_init(Rows *rows, Terms *ts, const Term *roots, unsigned count)
{
    enum { MAX_ROWS = 100000 };
    *rows = (Rows){.avx2 = HAS_AVX2};
    rows->cone = cone_of(ts, &rows->arena, roots, count);
    if (rows->cone.len > MAX_ROWS)
        return false;
    rows->of = arena_take(&rows->arena, rows->cone.len * sizeof(Row));
    for (uint32_t i = 0; i < rows->cone.len; i++) {
        const Term a = rows->cone.nodes[i].term;
        rows->cost += row_cost(a);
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
