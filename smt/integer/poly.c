#include "smt/integer/poly.h"

#include <stdlib.h>

enum { MAX_DEGREE = 24, MAX_SUMMANDS = 20000, MAX_LIMBS = 1200 };

static Big keep_scratch(Algebra *al)
{
    const size_t size = mpz_size(al->scratch);
    if (size > MAX_LIMBS) {
        al->failed = true;
        return al->one;
    }
    al->steps += size / 4;
    mpz_ptr big = arena_take(&al->arena, sizeof(mpz_t) + (size + 1) * sizeof(mp_limb_t));
    mp_limb_t *limbs = (mp_limb_t *)(big + 1);
    limbs[0] = 0;
    memcpy(limbs, mpz_limbs_read(al->scratch), size * sizeof(mp_limb_t));
    return mpz_roinit_n(big, limbs, mpz_sgn(al->scratch) * (mp_size_t)size);
}

Big big_op(Algebra *al, void (*op)(mpz_ptr, mpz_srcptr, mpz_srcptr), Big a, Big b)
{
    al->steps++;
    op(al->scratch, a, b);
    return keep_scratch(al);
}

Big big_of(Algebra *al, long value)
{
    mpz_set_si(al->scratch, value);
    return keep_scratch(al);
}

Big big_neg(Algebra *al, Big a)
{
    return big_op(al, mpz_sub, al->zero, a);
}

Big big_power(Algebra *al, unsigned exponent)
{
    mpz_mul_2exp(al->scratch, al->one, exponent);
    return keep_scratch(al);
}

Big big_of_wide(Algebra *al, Wide a, bool is_signed)
{
    mpz_import(al->scratch, wide_word_count(a.width), -1, sizeof a.word, 0, 0,
               a.width <= 64 ? &a.word : a.words);
    const Big value = keep_scratch(al);
    return is_signed && wide_is_negative(a) ? big_op(al, mpz_sub, value, big_power(al, a.width))
                                            : value;
}

Wide big_to_wide(Algebra *al, Big a, unsigned width)
{
    uint64_t *words = ARENA_ARRAY(&al->arena, uint64_t, wide_word_count(width));
    mpz_fdiv_r_2exp(al->scratch, a, width);
    mpz_export(words, NULL, -1, sizeof *words, 0, 0, al->scratch);
    return wide_of_words(&al->arena, width, words, wide_word_count(width));
}

static Monomial monomial_of(Algebra *al, const uint32_t *atoms, uint32_t degree)
{
    const size_t size = degree * sizeof *atoms;
    const Monomial known =
        degree ? map_get(&al->monomials, (Str){(const char *)atoms, size}) : al->unit;
    if (known)
        return known;
    struct MonomialNode *node = arena_take(&al->arena, sizeof *node + size);
    node->id = al->monomials.len + 1;
    node->degree = degree;
    memcpy(node->atoms, atoms, size);
    *map_slot(&al->arena, &al->monomials, (Str){(const char *)node->atoms, size}) = node;
    return node;
}

void algebra_init(Algebra *al, uint64_t max_steps)
{
    *al = (Algebra){.max_steps = max_steps};
    mpz_init(al->scratch);
    al->unit = ARENA_NEW(&al->arena, struct MonomialNode);
    al->zero = big_of(al, 0);
    al->one = big_of(al, 1);
}

void algebra_release(Algebra *al)
{
    mpz_clear(al->scratch);
    arena_release(&al->arena);
}

static int compare_monomials(Monomial a, Monomial b)
{
    if (a->degree != b->degree)
        return a->degree > b->degree ? -1 : 1;
    for (uint32_t i = 0; i < a->degree; i++)
        if (a->atoms[i] != b->atoms[i])
            return a->atoms[i] > b->atoms[i] ? -1 : 1;
    return 0;
}

static bool same_poly(Poly a, Poly b)
{
    for (uint32_t i = 0; a->len == b->len && i < a->len; i++)
        if (a->items[i].monomial != b->items[i].monomial ||
            mpz_cmp(a->items[i].coefficient, b->items[i].coefficient) != 0)
            return false;
    return a->len == b->len;
}

static struct PolyNode *new_poly(Algebra *al, size_t room)
{
    struct PolyNode *node = arena_take(&al->arena, sizeof *node + room * sizeof(Summand));
    node->len = 0;
    return node;
}

static void append(struct PolyNode *node, Monomial monomial, Big coefficient)
{
    if (mpz_sgn(coefficient))
        node->items[node->len++] = (Summand){monomial, coefficient};
}

static Poly intern(Algebra *al, struct PolyNode *node)
{
    al->steps += node->len;
    al->failed |= al->steps > al->max_steps || node->len > MAX_SUMMANDS;
    if (al->failed)
        node->len = 0;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < node->len; i++) {
        const Big c = node->items[i].coefficient;
        hash = hash_mix(hash_mix(hash, 3 * node->items[i].monomial->id + mpz_sgn(c)),
                        mpz_getlimbn(c, (mp_size_t)mpz_size(c) - 1));
    }
    void **slot = intmap_slot(&al->arena, &al->polys, hash);
    for (Poly other = *slot; other; other = other->next)
        if (same_poly(other, node))
            return other;
    node->id = al->poly_count++;
    node->next = *slot;
    return *slot = node;
}

Poly poly_make(Algebra *al, const Summand *items, uint32_t len)
{
    struct PolyNode *node = new_poly(al, len);
    for (uint32_t i = 0; i < len; i++)
        append(node, items[i].monomial, items[i].coefficient);
    return intern(al, node);
}

Poly poly_constant(Algebra *al, Big value)
{
    return poly_make(al, &(Summand){al->unit, value}, 1);
}

Poly poly_of(Algebra *al, long value)
{
    return poly_constant(al, big_of(al, value));
}

Poly poly_of_atoms(Algebra *al, const uint32_t *atoms, uint32_t degree)
{
    return poly_make(al, &(Summand){monomial_of(al, atoms, degree), al->one}, 1);
}

Poly poly_new_atom(Algebra *al, bool idempotent)
{
    const uint32_t atom = al->idempotent.len;
    VEC_PUSH(&al->arena, &al->idempotent, idempotent);
    return poly_of_atoms(al, &atom, 1);
}

Poly poly_add_scaled(Algebra *al, Poly a, Big factor, Poly b)
{
    struct PolyNode *node = new_poly(al, a->len + b->len);
    for (uint32_t i = 0, k = 0; i < a->len || k < b->len;) {
        const int order = i == a->len ? 1
                          : k == b->len
                              ? -1
                              : compare_monomials(a->items[i].monomial, b->items[k].monomial);
        if (order < 0) {
            node->items[node->len++] = a->items[i++];
            continue;
        }
        Big sum = b->items[k].coefficient;
        if (factor != al->one)
            sum = big_op(al, mpz_mul, factor, sum);
        if (order == 0)
            sum = big_op(al, mpz_add, sum, a->items[i++].coefficient);
        append(node, b->items[k++].monomial, sum);
    }
    return intern(al, node);
}

Poly poly_add(Algebra *al, Poly a, Poly b)
{
    return poly_add_scaled(al, a, al->one, b);
}

Poly poly_sub(Algebra *al, Poly a, Poly b)
{
    return poly_add_scaled(al, a, big_of(al, -1), b);
}

Poly poly_plus(Algebra *al, Poly a, long value)
{
    return poly_add(al, a, poly_of(al, value));
}

Poly poly_map(Algebra *al, Poly a, void (*op)(mpz_ptr, mpz_srcptr, mpz_srcptr), Big operand)
{
    struct PolyNode *node = new_poly(al, a->len);
    for (uint32_t i = 0; i < a->len; i++)
        append(node, a->items[i].monomial, big_op(al, op, a->items[i].coefficient, operand));
    return intern(al, node);
}

Poly poly_scale(Algebra *al, Poly a, Big factor)
{
    return poly_map(al, a, mpz_mul, factor);
}

Poly poly_neg(Algebra *al, Poly a)
{
    return poly_scale(al, a, big_of(al, -1));
}

static Monomial monomial_product(Algebra *al, Monomial a, Monomial b)
{
    uint32_t atoms[2 * MAX_DEGREE], degree = 0;
    for (uint32_t i = 0, k = 0; i < a->degree || k < b->degree;) {
        const bool first = k == b->degree || (i < a->degree && a->atoms[i] > b->atoms[k]);
        const uint32_t atom = first ? a->atoms[i++] : b->atoms[k++];
        if (!degree || atoms[degree - 1] != atom || !al->idempotent.items[atom])
            atoms[degree++] = atom;
    }
    al->failed |= degree > MAX_DEGREE;
    return al->failed ? al->unit : monomial_of(al, atoms, degree);
}

static int compare_summands(const void *a, const void *b)
{
    return compare_monomials(((const Summand *)a)->monomial, ((const Summand *)b)->monomial);
}

Poly poly_mul(Algebra *al, Poly a, Poly b)
{
    if (poly_degree(a) == 0 || poly_degree(b) == 0)
        return poly_degree(a) ? poly_scale(al, a, poly_offset(al, b))
                              : poly_scale(al, b, poly_offset(al, a));
    const size_t count = (size_t)a->len * b->len;
    al->steps += 4 * count;
    al->failed |= count > MAX_SUMMANDS || al->steps > al->max_steps;
    if (al->failed)
        return poly_of(al, 0);
    struct PolyNode *node = new_poly(al, count);
    for (size_t i = 0; i < count; i++) {
        const Summand x = a->items[i / b->len], y = b->items[i % b->len];
        node->items[i] = (Summand){monomial_product(al, x.monomial, y.monomial),
                                   big_op(al, mpz_mul, x.coefficient, y.coefficient)};
    }
    qsort(node->items, count, sizeof(Summand), compare_summands);
    for (size_t i = 0; i < count;) {
        Summand sum = node->items[i++];
        for (; i < count && node->items[i].monomial == sum.monomial; i++)
            sum.coefficient = big_op(al, mpz_add, sum.coefficient, node->items[i].coefficient);
        append(node, sum.monomial, sum.coefficient);
    }
    return intern(al, node);
}

/* Zero if it does not divide. */
static Poly summand_quotient(Algebra *al, Summand a, Summand b)
{
    uint32_t atoms[MAX_DEGREE], degree = 0, matched = 0;
    for (uint32_t i = 0; i < a.monomial->degree; i++) {
        if (matched < b.monomial->degree && a.monomial->atoms[i] == b.monomial->atoms[matched])
            matched++;
        else
            atoms[degree++] = a.monomial->atoms[i];
    }
    if (matched < b.monomial->degree || !mpz_divisible_p(a.coefficient, b.coefficient))
        return poly_of(al, 0);
    const Big coefficient = big_op(al, mpz_divexact, a.coefficient, b.coefficient);
    return poly_make(al, &(Summand){monomial_of(al, atoms, degree), coefficient}, 1);
}

Poly poly_cofactor(Algebra *al, Poly a, Poly divisor)
{
    Poly cofactor = poly_of(al, 0);
    for (uint32_t i = 0; divisor->len && i < a->len; i++)
        cofactor = poly_add(al, cofactor, summand_quotient(al, a->items[i], divisor->items[0]));
    return cofactor;
}

Affine poly_affine(Algebra *al, Poly a)
{
    const Big offset = poly_offset(al, a);
    const uint32_t len = a->len - (mpz_sgn(offset) != 0);
    Big scale = len ? a->items[0].coefficient : al->one;
    for (uint32_t i = 1; i < len && mpz_cmpabs_ui(scale, 1) != 0; i++)
        scale = big_op(al, mpz_gcd, scale, a->items[i].coefficient);
    if (len && mpz_sgn(scale) != mpz_sgn(a->items[0].coefficient))
        scale = big_neg(al, scale);
    const Poly rest = len == a->len ? a : poly_make(al, a->items, len);
    const bool scaled = mpz_cmp_ui(scale, 1) != 0;
    return (Affine){scaled ? poly_map(al, rest, mpz_divexact, scale) : rest, scale, offset};
}
