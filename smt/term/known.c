/* Which of the low 64 bits of a term are the same under every assignment. */
#include "smt/term/store.h"

typedef struct {
    uint64_t zeros, ones;
} Known;

static Known known_of(Term a)
{
    return (Known){a->zeros, a->ones};
}

static unsigned trailing_zeros(Term a)
{
    return ~a->zeros ? (unsigned)__builtin_ctzll(~a->zeros) : 64;
}

/* An upper bound; all ones if there is none in 64 bits. */
static uint64_t largest(Term a)
{
    return ~a->zeros & word_mask(a->width);
}

static Known at_most(uint64_t bound)
{
    return (Known){bound ? ~word_mask(64 - (unsigned)__builtin_clzll(bound)) : UINT64_MAX, 0};
}

/* A carry is known where the smallest and the largest sums agree on it. */
static Known known_sum(Known a, Known b, unsigned carry)
{
    const uint64_t high = ~a.zeros + ~b.zeros + carry, low = a.ones + b.ones + carry;
    const uint64_t carries = ~(high ^ a.zeros ^ b.zeros) | (low ^ a.ones ^ b.ones);
    const uint64_t known = (a.zeros | a.ones) & (b.zeros | b.ones) & carries;
    return (Known){~low & known, low & known};
}

static Known known_product(Term a, Term b)
{
    Known known = {word_mask(trailing_zeros(a) + trailing_zeros(b)), a->ones & b->ones & 1};
    uint64_t bound;
    if (a->width <= 64 && !__builtin_mul_overflow(largest(a), largest(b), &bound))
        known.zeros |= at_most(bound).zeros;
    return known;
}

static Known known_concat(Term high, Term low)
{
    if (low->width >= 64)
        return known_of(low);
    return (Known){high->zeros << low->width | low->zeros, high->ones << low->width | low->ones};
}

static Known known_sext(Term a)
{
    if (a->width >= 64)
        return known_of(a);
    const uint64_t top = ~word_mask(a->width), sign = (uint64_t)1 << (a->width - 1);
    return (Known){a->zeros | (a->zeros & sign ? top : 0), a->ones | (a->ones & sign ? top : 0)};
}

/* Operations whose low bits depend on their operands' high bits. */
static Known known_downward(Term node, Term a, Term b)
{
    if (node->width > 64)
        return (Known){0};
    if (node->op == TERM_LSHR)
        return at_most(b->ones < 64 ? largest(a) >> b->ones : 0);
    if (node->op == TERM_UDIV)
        return b->ones ? at_most(largest(a) / b->ones) : (Known){0};
    return at_most(b->ones && largest(b) <= largest(a) ? largest(b) - 1 : largest(a));
}

static Known known_node(Term node)
{
    if (node->op == TERM_CONST)
        return (Known){~wide_word(node->value, 0), wide_word(node->value, 0)};
    if (node->count == 0)
        return (Known){0};
    const Term a = node->args[0], b = node->args[node->count > 1];
    switch (node->op) {
    case TERM_NOT: return (Known){a->ones, a->zeros};
    case TERM_POPCOUNT:
    case TERM_CLZ:
    case TERM_CTZ: return at_most(node->width);
    case TERM_AND: return (Known){a->zeros | b->zeros, a->ones & b->ones};
    case TERM_OR: return (Known){a->zeros & b->zeros, a->ones | b->ones};
    case TERM_XOR:
        return (Known){(a->zeros & b->zeros) | (a->ones & b->ones),
                       (a->zeros & b->ones) | (a->ones & b->zeros)};
    case TERM_ADD: return known_sum(known_of(a), known_of(b), 0);
    case TERM_SUB: return known_sum(known_of(a), (Known){b->ones, b->zeros}, 1);
    case TERM_MUL: return known_product(a, b);
    case TERM_UDIV:
    case TERM_UREM:
    case TERM_LSHR: return known_downward(node, a, b);
    case TERM_SHL: return (Known){word_mask(trailing_zeros(a)), 0};
    case TERM_ITE: return (Known){b->zeros & node->args[2]->zeros, b->ones & node->args[2]->ones};
    case TERM_EXTRACT:
        return node->low < 64 ? (Known){a->zeros >> node->low, a->ones >> node->low} : (Known){0};
    case TERM_CONCAT: return known_concat(a, b);
    case TERM_SEXT: return known_sext(a);
    default: return (Known){0};
    }
}

void known_bits_compute(struct TermNode *node)
{
    const Known known = known_node(node);
    node->zeros = known.zeros & word_mask(node->width);
    node->ones = known.ones & word_mask(node->width);
}
