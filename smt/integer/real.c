/* Each number becomes a fraction of polynomials whose denominator is assumed not to be zero, which
 * settles most identities. What remains goes to Z3's procedure for nonlinear real arithmetic. */
#include "smt/integer/real.h"

#include "smt/integer/system.h"

enum { MAX_HEIGHT = 2000, ALGEBRA_LIMIT = 200000, Z3_LIMIT = 2000000 };

typedef enum { KIND_UNKNOWN, KIND_TRUTH, KIND_NUMBER, KIND_OPERATION } Kind;

struct RealNode {
    Kind kind;
    RealOp op;
    Term term; /* the key; of a number, its signed digits */
    int exponent;
    const Real *args;
    unsigned count, height;
};

static Real new_real(Terms *ts, struct RealNode node)
{
    node.args = arena_copy(&ts->arena, node.args, node.count * sizeof(Real));
    for (unsigned i = 0; i < node.count; i++)
        node.height = node.args[i]->height >= node.height ? node.args[i]->height + 1 : node.height;
    return arena_copy(&ts->arena, &node, sizeof node);
}

Real real_unknown(Terms *ts, Term key)
{
    return new_real(ts, (struct RealNode){.kind = KIND_UNKNOWN, .term = key});
}

Real real_of_bool(Terms *ts, bool value)
{
    return new_real(ts, (struct RealNode){.kind = KIND_TRUTH, .term = term_bool(ts, value)});
}

Real real_of_int(Terms *ts, int64_t value)
{
    return new_real(ts, (struct RealNode){.kind = KIND_NUMBER, .term = term_int(ts, 64, value)});
}

Real real_of_float(Terms *ts, IeeeFormat format, Wide bits)
{
    Arena *arena = &ts->arena;
    const IeeeInfo *info = ieee_info(format);
    const unsigned stored = info->width - 1 - info->exponent_bits, width = info->precision + 1;
    const int field = (int)wide_extract(arena, bits, stored, info->exponent_bits).word;
    Wide digits = wide_zext(arena, wide_extract(arena, bits, 0, stored), width);
    if (field && stored < info->precision)
        digits = wide_or(arena, digits, wide_one_bit(arena, width, stored));
    const unsigned zeros = wide_trailing_zeros(digits);
    digits = wide_lshr(arena, digits, zeros);
    struct RealNode node = {.kind = KIND_NUMBER};
    node.term = term_const(ts, wide_is_negative(bits) ? wide_neg(arena, digits) : digits);
    if (!wide_is_zero(digits))
        node.exponent = (field ? field : 1) + 2 - (1 << (info->exponent_bits - 1)) -
                        (int)info->precision + (int)zeros;
    return new_real(ts, node);
}

Real real_op(Terms *ts, RealOp op, Real a, Real b, Real c)
{
    /* What a known truth value makes idle is never read. */
    if ((op == REAL_AND || op == REAL_OR) && b->kind == KIND_TRUTH)
        return term_is_true(b->term) == (op == REAL_AND) ? a : b;
    if (a->kind == KIND_TRUTH) {
        const bool holds = term_is_true(a->term);
        return op == REAL_NOT              ? real_of_bool(ts, !holds)
               : op == REAL_ITE            ? (holds ? b : c)
               : holds == (op == REAL_AND) ? b
                                           : a;
    }
    return new_real(ts, (struct RealNode){.kind = KIND_OPERATION,
                                          .op = op,
                                          .args = (Real[]){a, b, c},
                                          .count = c   ? 3
                                                   : b ? 2
                                                       : 1});
}

/* A truth value, or else a number. */
typedef struct {
    Term truth;
    Poly top, bottom;
} Value;

typedef struct {
    Value dividend, divisor, result;
} Quotient;

typedef struct {
    System system;
    Terms *ts;
    Algebra *al;
    IntMap values, unknowns;
    IntMap nonzero; /* the cores of polynomials that the assumption keeps from zero */
    VEC(Quotient) quotients;
    Term facts;
} Reader;

static Value whole(Reader *r, Poly poly)
{
    return (Value){.top = poly, .bottom = poly_of(r->al, 1)};
}

static Value new_number(Reader *r)
{
    return whole(r, system_new_atom(&r->system, (Atom){0}));
}

static Value sum(Reader *r, Value a, Value b, long sign)
{
    Algebra *al = r->al;
    if (a.bottom == b.bottom)
        return (Value){.top = poly_add_scaled(al, a.top, big_of(al, sign), b.top),
                       .bottom = a.bottom};
    const Poly first = poly_mul(al, a.top, b.bottom), second = poly_mul(al, b.top, a.bottom);
    const Poly top = poly_add_scaled(al, first, big_of(al, sign), second);
    return (Value){.top = top, .bottom = poly_mul(al, a.bottom, b.bottom)};
}

static Value product(Reader *r, Value a, Value b)
{
    const Poly top = poly_mul(r->al, a.top, b.top);
    return (Value){.top = top, .bottom = poly_mul(r->al, a.bottom, b.bottom)};
}

/* The polynomial over the common divisor of its coefficients, which is positive or else makes the
 * first of them so. */
static Poly primitive(Reader *r, Poly a, bool keep_sign)
{
    Big divisor = r->al->zero;
    for (uint32_t i = 0; i < a->len; i++)
        divisor = big_op(r->al, mpz_gcd, divisor, a->items[i].coefficient);
    if (!keep_sign && a->len && mpz_sgn(a->items[0].coefficient) < 0)
        divisor = big_neg(r->al, divisor);
    return poly_map(r->al, a, mpz_divexact, divisor);
}

static Term equal(Reader *r, Value a, Value b)
{
    return system_proposition(&r->system, primitive(r, sum(r, a, b, -1).top, false), true);
}

static Term at_least(Reader *r, Value a, Value b)
{
    const Value difference = sum(r, a, b, -1);
    const Poly same_sign = poly_mul(r->al, difference.top, difference.bottom);
    return system_proposition(&r->system, primitive(r, same_sign, true), false);
}

static void assume_if(Reader *r, Term condition, Term fact)
{
    r->facts = term_and(r->ts, r->facts, term_implies(r->ts, condition, fact));
}

static Value quotient(Reader *r, const Value *args)
{
    const Value a = args[0], b = args[1];
    const Poly divisor = primitive(r, b.top, false);
    if (divisor->len && (poly_degree(divisor) == 0 || ptrmap_get(&r->nonzero, divisor)))
        return product(r, a, (Value){.top = b.bottom, .bottom = b.top});
    const Value result = new_number(r);
    VEC_EACH (Quotient, other, &r->quotients) {
        const Term same =
            term_and(r->ts, equal(r, a, other->dividend), equal(r, b, other->divisor));
        if (term_is_true(same))
            return other->result;
        assume_if(r, same, equal(r, result, other->result));
    }
    VEC_PUSH(&r->al->arena, &r->quotients, (Quotient){a, b, result});
    const Term defined = term_not(r->ts, system_proposition(&r->system, divisor, true));
    assume_if(r, defined, equal(r, product(r, result, b), a));
    return result;
}

static Value choice(Reader *r, Term condition, Value a, Value b)
{
    if (term_is_const(condition))
        return term_is_true(condition) ? a : b;
    const Value result = new_number(r);
    assume_if(r, condition, equal(r, result, a));
    assume_if(r, term_not(r->ts, condition), equal(r, result, b));
    return result;
}

static Value operate(Reader *r, RealOp op, const Value *args)
{
    const Value a = args[0], b = args[1];
    switch (op) {
    case REAL_NEG: return (Value){.top = poly_neg(r->al, a.top), .bottom = a.bottom};
    case REAL_ADD: return sum(r, a, b, 1);
    case REAL_SUB: return sum(r, a, b, -1);
    case REAL_MUL: return product(r, a, b);
    case REAL_DIV: return quotient(r, args);
    case REAL_EQ: return (Value){.truth = equal(r, a, b)};
    case REAL_LT: return (Value){.truth = term_not(r->ts, at_least(r, a, b))};
    case REAL_LE: return (Value){.truth = at_least(r, b, a)};
    case REAL_NOT: return (Value){.truth = term_not(r->ts, a.truth)};
    case REAL_AND: return (Value){.truth = term_and(r->ts, a.truth, b.truth)};
    case REAL_OR: return (Value){.truth = term_or(r->ts, a.truth, b.truth)};
    case REAL_ITE: break;
    }
    return choice(r, a.truth, b, args[2]);
}

static Value read_leaf(Reader *r, Real a)
{
    Algebra *al = r->al;
    if (a->kind == KIND_NUMBER) {
        const Poly digits = poly_constant(al, big_of_wide(al, a->term->value, true));
        const Big scale = big_power(al, a->exponent < 0 ? -a->exponent : a->exponent);
        return a->exponent < 0 ? (Value){.top = digits, .bottom = poly_constant(al, scale)}
                               : whole(r, poly_scale(al, digits, scale));
    }
    if (a->kind == KIND_TRUTH)
        return (Value){.truth = a->term};
    void **slot = intmap_slot(&al->arena, &r->unknowns, a->term->id);
    if (!*slot) {
        const Value value = new_number(r);
        *slot = arena_copy(&al->arena, &value, sizeof value);
    }
    return *(const Value *)*slot;
}

static Value read_value(Reader *r, Real a)
{
    if (a->kind != KIND_OPERATION)
        return read_leaf(r, a);
    const Value *known = ptrmap_get(&r->values, a);
    if (known)
        return *known;
    Value *args = ARENA_ARRAY(&r->al->arena, Value, a->count + 2), *value = &args[a->count + 1];
    for (unsigned i = 0; i < a->count; i++)
        args[i] = read_value(r, a->args[i]);
    *value = operate(r, a->op, args);
    ptrmap_put(&r->al->arena, &r->values, a, value);
    return *value;
}

/* Takes conjuncts from left to right, so that a divisor is known before its quotient is read. */
static void assume(Reader *r, Real a)
{
    if (a->kind == KIND_OPERATION && a->op == REAL_AND && !ptrmap_get(&r->values, a)) {
        assume(r, a->args[0]);
        assume(r, a->args[1]);
    }
    const Term truth = read_value(r, a).truth;
    r->facts = term_and(r->ts, r->facts, truth);
    const Proposition *denied =
        truth->op == TERM_NOT ? system_meaning(&r->system, truth->args[0]) : NULL;
    if (denied)
        ptrmap_put(&r->al->arena, &r->nonzero, primitive(r, denied->poly, false), r);
}

SmtStatus real_deny(Terms *ts, Real assumption, Real claim, SmtOptions *options)
{
    if (claim->height > MAX_HEIGHT || (assumption && assumption->height > MAX_HEIGHT))
        return SMT_UNKNOWN;
    Solver solver = {.ts = ts, .options = options};
    Reader r = {.ts = ts, .al = &r.system.algebra, .facts = term_bool(ts, true)};
    system_init(&r.system, &solver, true, ALGEBRA_LIMIT);
    if (assumption)
        assume(&r, assumption);
    const Term fails = term_not(ts, read_value(&r, claim).truth),
               formula = term_and(ts, r.facts, fails);
    const SmtStatus status =
        !r.al->failed && term_is_false(formula)
            ? SMT_UNSAT
            : system_solve(&r.system, formula, ENGINE_NONLINEAR, Z3_LIMIT).status;
    system_release(&r.system);
    return status;
}
