/* The encoding of logic operations and counts of bits, over words or bit by bit. */
#include "smt/integer/integers.h"

enum { MAX_LEAVES = 4, MAX_LOGIC_DEPTH = 5 };

Poly int_field(Integers *in, Poly a, unsigned low, unsigned width)
{
    const Poly above = int_floor(in, a, big_power(in->al, low + width));
    const Poly value = poly_sub(in->al, int_floor(in, a, big_power(in->al, low)),
                                int_shift_left(in, above, width));
    int_note(in, value, int_range_of_width(in, width, false));
    return value;
}

static Poly logic(Integers *in, TermOp op, Poly a, Poly b, Poly both)
{
    if (op == TERM_AND)
        return both;
    return poly_add_scaled(in->al, poly_add(in->al, a, b), big_of(in->al, op == TERM_OR ? -1 : -2),
                           both);
}

static Poly bit_of(Integers *in, Term a, unsigned index)
{
    if (!op_is_bitwise(a->op) || a->width == 1)
        return int_field(in, int_residue(in, a), index, 1);
    const void *known = intmap_get(&in->views, (uint64_t)(index + 1) << 40 | a->id);
    if (known)
        return known;
    const Poly x = bit_of(in, a->args[0], index), y = bit_of(in, a->args[1], index);
    const Poly bit = logic(in, a->op, x, y, poly_mul(in->al, x, y));
    int_note(in, bit, int_range_of_width(in, 1, false));
    return *intmap_slot(&in->al->arena, &in->views, (uint64_t)(index + 1) << 40 | a->id) =
               (void *)bit;
}

/* The sum of the bits of `a`, each at its own weight or at 1. */
static Poly sum_of_bits(Integers *in, Term a, bool weighted)
{
    Poly sum = poly_of(in->al, 0);
    for (unsigned i = 0; i < a->width; i++)
        sum = int_add(in, sum, int_shift_left(in, bit_of(in, a, i), weighted ? i : 0));
    return sum;
}

/* A count of bits that is known only by its range, and by being a function. */
static Poly opaque(Integers *in, TermOp op, unsigned width, Poly a)
{
    const Range range = {in->al->zero, big_of(in->al, width)};
    Poly *atom = int_derived(in, op, a, poly_of(in->al, width));
    return *atom ? *atom : (*atom = int_new_atom(in, range));
}

/* The bitwise and of two unsigned values. */
static Poly conjunction(Integers *in, Poly x, Poly y, unsigned width)
{
    const bool swap = x->id > y->id;
    Poly *atom = int_derived(in, TERM_AND, swap ? y : x, swap ? x : y);
    if (!*atom) {
        const Range range = int_range_of_width(in, width, false);
        *atom = int_new_atom(
            in, (Range){range.low, big_min(int_range(in, x).high, int_range(in, y).high)});
        int_add_fact(in, *atom, int_nonnegative(in, poly_sub(in->al, x, *atom)));
        int_add_fact(in, *atom, int_nonnegative(in, poly_sub(in->al, y, *atom)));
        int_add_fact(in, *atom, int_within(in, logic(in, TERM_OR, x, y, *atom), range));
    }
    return *atom;
}

/* The operands at the edge of a tree of logic operations, oldest first. */
typedef struct {
    Term items[MAX_LEAVES];
    unsigned len;
} Leaves;

static bool is_logic(Term a, unsigned depth)
{
    return depth && (a->op == TERM_NOT || op_is_bitwise(a->op));
}

static bool find_leaves(Leaves *leaves, Term a, unsigned depth)
{
    if (is_logic(a, depth))
        return find_leaves(leaves, a->args[0], depth - 1) &&
               (a->count == 1 || find_leaves(leaves, a->args[1], depth - 1));
    unsigned at = 0;
    while (at < leaves->len && leaves->items[at]->id < a->id)
        at++;
    if (at < leaves->len && leaves->items[at] == a)
        return true;
    if (leaves->len == MAX_LEAVES)
        return false;
    memmove(&leaves->items[at + 1], &leaves->items[at], (leaves->len++ - at) * sizeof(Term));
    leaves->items[at] = a;
    return true;
}

/* A bit of `a`, where the leaves in `set` have a one and the others a zero. */
static bool logic_bit(const Leaves *leaves, Term a, unsigned depth, unsigned set)
{
    if (!is_logic(a, depth)) {
        unsigned at = 0;
        while (leaves->items[at] != a)
            at++;
        return set >> at & 1;
    }
    const bool x = logic_bit(leaves, a->args[0], depth - 1, set);
    if (a->op == TERM_NOT)
        return !x;
    const bool y = logic_bit(leaves, a->args[1], depth - 1, set);
    return a->op == TERM_AND ? x && y : a->op == TERM_OR ? x || y : x != y;
}

/* Any logic is a sum of multiples of its leaves' conjunctions, by inclusion and exclusion. */
static Poly sum_of_conjunctions(Integers *in, Term a)
{
    Leaves leaves = {0};
    unsigned depth = MAX_LOGIC_DEPTH;
    for (; !find_leaves(&leaves, a, depth); depth--)
        leaves.len = 0;
    Poly sum = poly_of(in->al, 0);
    for (unsigned set = 0; set < 1U << leaves.len; set++) {
        long times = 0;
        for (unsigned part = 0; part <= set; part++)
            if ((part & set) == part && logic_bit(&leaves, a, depth, part))
                times += __builtin_parity(set ^ part) ? -1 : 1;
        Poly all = set ? NULL : poly_constant(in->al, int_range_of_width(in, a->width, false).high);
        for (unsigned i = 0; times && i < leaves.len; i++) {
            const Poly value = set >> i & 1 ? int_value(in, leaves.items[i], false) : NULL;
            all = !value ? all : all ? conjunction(in, all, value, a->width) : value;
        }
        if (times)
            sum = poly_add_scaled(in->al, sum, big_of(in->al, times), all);
    }
    return sum;
}

Poly int_bitwise(Integers *in, Term a)
{
    if (in->by_bits)
        return sum_of_bits(in, a, true);
    const Poly result = sum_of_conjunctions(in, a);
    int_note(in, result, int_range_of_width(in, a->width, false));
    return result;
}

/* The ones of a value are counted as the value itself is built from conjunctions. */
static Poly count_ones(Integers *in, Term a, unsigned depth)
{
    Algebra *al = in->al;
    if (term_is_const(a))
        return poly_of(al, wide_popcount(a->value));
    if (a->width == 1)
        return int_value(in, a, false);
    if (a->op == TERM_NOT)
        return poly_sub(al, poly_of(al, a->width), count_ones(in, a->args[0], depth));
    if (depth && (a->op == TERM_OR || a->op == TERM_XOR)) {
        const Poly x = count_ones(in, a->args[0], depth - 1),
                   y = count_ones(in, a->args[1], depth - 1);
        const Poly both = count_ones(in, term_and(in->ts, a->args[0], a->args[1]), depth - 1);
        return logic(in, a->op, x, y, both);
    }
    const Poly value = int_value(in, a, false);
    const Poly count = opaque(in, TERM_POPCOUNT, a->width, value);
    int_note(in, count, (Range){al->zero, int_range(in, value).high});
    return count;
}

Poly int_count_bits(Integers *in, Term a)
{
    enum { DEPTH = 3 };
    if (a->op != TERM_POPCOUNT)
        return opaque(in, a->op, a->width, int_value(in, a->args[0], false));
    const Poly count =
        in->by_bits ? sum_of_bits(in, a->args[0], false) : count_ones(in, a->args[0], DEPTH);
    int_note(in, count, (Range){in->al->zero, big_of(in->al, a->width)});
    return count;
}
