/* Expressions as real numbers, with the infinities and NaNs that poles and domain errors give.
 * Atoms are no NaNs, and nothing rounds or overflows. Each use of sqrt, exp, log, sin or cos is a
 * new unknown, tied to the others by instances of the axioms that docs/semantics.md lists, so
 * queries are pure arithmetic.
 */
#include "verify/license/reals.h"

#include "smt/integer/real.h"

enum { MAX_POWER = 8, MAX_USES = 12, MAX_READINGS = 4 };

typedef struct {
    Op op;
    Real arg, result;
} Application;

/* `value` counts only if it is finite, and `infinite` only if it is no NaN. */
typedef struct {
    Real value, nan, infinite, negative;
    bool loose; /* nsz may flip it if it is a zero */
} Number;

typedef struct {
    Terms *ts;
    Arena *arena;
    IntMap atoms;
    VEC(Application) uses;
    Nodes constants; /* of the source */
    Real facts;
    Real infinite; /* where some atom is */
    /* Of the side being read: where nnan or ninf makes it poison, where it meets a pole, and where
     * nsz leaves the sign of a pole open. */
    Real poison, pole, any_sign;
    /* Which of the exact values that round to a target's constant it stands for; 0 is its own. */
    unsigned reading;
    bool was_reread, failed;
} Reader;

#define OP1(op, a) real_op(r->ts, REAL_##op, a, NULL, NULL)
#define OP2(op, a, b) real_op(r->ts, REAL_##op, a, b, NULL)
#define NUMBER(n) real_of_int(r->ts, n)

static Real truth(Reader *r, bool value)
{
    return real_of_bool(r->ts, value);
}

static Real unknown(Reader *r)
{
    return real_unknown(r->ts, term_var(r->ts, 1, NULL));
}

static Real implies(Reader *r, Real condition, Real consequence)
{
    return OP2(OR, OP1(NOT, condition), consequence);
}

static void assume_if(Reader *r, Real condition, Real fact)
{
    r->facts = OP2(AND, r->facts, condition ? implies(r, condition, fact) : fact);
}

static Real differ(Reader *r, Real a, Real b)
{
    return OP2(OR, OP2(AND, a, OP1(NOT, b)), OP2(AND, OP1(NOT, a), b));
}

/* ---- Axioms */

typedef struct {
    Op exp, log;
    int base; /* 0 for e */
} Exponential;

static const Exponential exponentials[] = {
    {OP_EXP, OP_LOG, 0}, {OP_EXP2, OP_LOG2, 2}, {OP_EXP10, OP_LOG10, 10}};

static const Exponential *exponential_of(Op op)
{
    for (size_t i = 0; i < COUNT_OF(exponentials); i++)
        if (exponentials[i].exp == op || exponentials[i].log == op)
            return &exponentials[i];
    return NULL;
}

/* A logarithm is held as the point (log x, x) of its exponential. That puts no bound on an x for
 * which the logarithm is undefined, since every axiom is about points with a positive result. */
static Real apply(Reader *r, Op op, Real arg)
{
    const Real result = unknown(r), zero = NUMBER(0);
    const Exponential *family = exponential_of(op);
    Application use = {op, arg, result};
    if (op == OP_SQRT) {
        assume_if(r, OP2(LE, zero, arg),
                  OP2(AND, OP2(LE, zero, result), OP2(EQ, OP2(MUL, result, result), arg)));
        return result;
    }
    if (family && op == family->log) {
        use = (Application){family->exp, result, arg};
    } else if (family) {
        assume_if(r, NULL, OP2(LT, zero, result));
    }
    VEC_PUSH(r->arena, &r->uses, use);
    return result;
}

static Real is_on_curve(Reader *r, const Application *point)
{
    return OP2(LT, NUMBER(0), point->result);
}

/* exp(a + b) = exp(a) exp(b), and exp is one to one. */
static void relate_exponentials(Reader *r, const Application *points, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        for (unsigned j = 0; j <= i; j++)
            for (unsigned k = 0; k < count; k++) {
                const Application *a = &points[i], *b = &points[j], *c = &points[k];
                const Real sum = OP2(EQ, OP2(ADD, a->arg, b->arg), c->arg);
                const Real product = OP2(EQ, OP2(MUL, a->result, b->result), c->result);
                const Real exist =
                    OP2(AND, is_on_curve(r, a), OP2(AND, is_on_curve(r, b), is_on_curve(r, c)));
                if (k != i && k != j)
                    assume_if(r, exist,
                              OP2(AND, implies(r, sum, product), implies(r, product, sum)));
            }
}

static void state_exponential(Reader *r, const Exponential *family)
{
    Application points[MAX_USES + 2] = {{family->exp, NUMBER(0), NUMBER(1)}};
    unsigned count = 1;
    VEC_EACH (Application, use, &r->uses)
        if (use->op == family->exp)
            points[count++] = *use;
    if (count > 1 && family->base)
        points[count++] = (Application){family->exp, NUMBER(1), NUMBER(family->base)};
    relate_exponentials(r, points, count);
}

/* sin is odd, and cos is even. */
static void state_symmetries(Reader *r)
{
    VEC_EACH (Application, a, &r->uses)
        for (const Application *b = r->uses.items; b < a; b++) {
            if (a->op != b->op || exponential_of(a->op))
                continue;
            const Real mirrored = a->op == OP_SIN ? OP1(NEG, b->result) : b->result;
            assume_if(r, OP2(EQ, a->arg, b->arg), OP2(EQ, a->result, b->result));
            assume_if(r, OP2(EQ, a->arg, OP1(NEG, b->arg)), OP2(EQ, a->result, mirrored));
        }
}

/* ---- Constants */

static Real exact_value(Reader *r, const Node *constant)
{
    return real_of_float(r->ts, constant->type->format, constant->constant->bits);
}

/* a op b without rounding, negated if need be, if that rounds to the normal number `folded`. */
static Real unrounded(Reader *r, const Node *folded, IeeeBinary op, Wide a, Wide b)
{
    static const RealOp ops[] = {
        [IEEE_ADD] = REAL_ADD, [IEEE_SUB] = REAL_SUB, [IEEE_MUL] = REAL_MUL, [IEEE_DIV] = REAL_DIV};
    const IeeeFormat format = folded->type->format;
    const Wide result = ieee_binary(r->arena, format, op, a, b);
    const Wide difference = wide_xor(r->arena, result, folded->constant->bits);
    if (!(ieee_class(format, result) & CLASS_NORMAL) ||
        !(wide_is_zero(difference) || wide_is_smin(difference)))
        return NULL;
    const Real value = real_op(r->ts, ops[op], real_of_float(r->ts, format, a),
                               real_of_float(r->ts, format, b), NULL);
    return wide_is_zero(difference) ? value : OP1(NEG, value);
}

static Real read_target_constant(Reader *r, const Node *folded)
{
    const Wide one =
        ieee_from_int(r->arena, folded->type->format, wide_of(r->arena, 1, 1), false, NULL);
    const uint32_t count = r->constants.len;
    unsigned left = r->reading;
    for (uint32_t i = 0; left && i < count; i++)
        for (uint32_t j = 0; j <= count; j++)
            for (IeeeBinary op = IEEE_ADD; op <= IEEE_DIV; op++) {
                /* x * c + x has the constant 1 without spelling it, and so has a reciprocal. */
                const Wide a = j < count ? r->constants.items[j]->constant->bits : one;
                const Real value =
                    unrounded(r, folded, op, a, r->constants.items[i]->constant->bits);
                if (value && !--left) {
                    r->was_reread = true;
                    return value;
                }
            }
    return exact_value(r, folded);
}

static Real read_constant(Reader *r, const Node *node, Side side)
{
    if (ieee_class(node->type->format, node->constant->bits) & (CLASS_NAN | CLASS_INF)) {
        r->failed = true;
        return NUMBER(0);
    }
    if (side == TARGET)
        return read_target_constant(r, node);
    VEC_PUSH(r->arena, &r->constants, (Node *)node);
    return exact_value(r, node);
}

int reals_power(const Node *node)
{
    if (node->op != OP_POW && node->op != OP_POWI)
        return 0;
    const Node *exponent = node->args[1];
    if (!exponent->constant || exponent->type->width < 8)
        return 0;
    Arena arena = {0};
    Wide whole = exponent->constant->bits;
    bool exact = whole.width <= 64;
    if (node->op == OP_POW) {
        const IeeeFormat format = exponent->type->format;
        exact =
            ieee_to_int(&arena, format, whole, 8, true, &whole) &&
            wide_equal(ieee_from_int(&arena, format, whole, true, NULL), exponent->constant->bits);
    }
    const int64_t power = exact ? wide_to_signed(whole) : 0;
    arena_release(&arena);
    return power >= -MAX_POWER && power <= MAX_POWER ? (int)power : 0;
}

/* ---- Expressions */

bool reals_understand(const Node *node)
{
    if (node->op == OP_POW || node->op == OP_POWI)
        return reals_power(node) != 0;
    return node->op == OP_FNEG || node->op == OP_FABS ||
           (license_matters(node->op) && node->op != OP_FREM);
}

/* `if_zero` is the sign that it has if it is zero. */
static Number finite(Reader *r, Real value, Real if_zero)
{
    const Real negative =
        OP2(OR, OP2(LT, value, NUMBER(0)), OP2(AND, if_zero, OP2(EQ, value, NUMBER(0))));
    return (Number){value, truth(r, false), truth(r, false), negative, false};
}

static Real either_way(Reader *r)
{
    return OP2(LT, unknown(r), NUMBER(0));
}

static Real vanishes(Reader *r, Number a)
{
    return OP2(AND, OP1(NOT, a.infinite), OP2(EQ, a.value, NUMBER(0)));
}

static Number negated(Reader *r, Number a)
{
    return (Number){OP1(NEG, a.value), a.nan, a.infinite, OP1(NOT, a.negative), a.loose};
}

static Number sum(Reader *r, Number a, Number b)
{
    Number n = finite(r, OP2(ADD, a.value, b.value), OP2(AND, a.negative, b.negative));
    const Real cancel =
        OP2(AND, OP2(AND, a.infinite, b.infinite), differ(r, a.negative, b.negative));
    n.nan = OP2(OR, OP2(OR, a.nan, b.nan), cancel);
    n.infinite = OP2(OR, a.infinite, b.infinite);
    const Real down = OP2(OR, OP2(AND, a.infinite, a.negative), OP2(AND, b.infinite, b.negative));
    n.negative = OP2(OR, down, OP2(AND, OP1(NOT, n.infinite), n.negative));
    return n;
}

static Number product(Reader *r, Number a, Number b)
{
    const Real invalid =
        OP2(OR, OP2(AND, a.infinite, vanishes(r, b)), OP2(AND, b.infinite, vanishes(r, a)));
    return (Number){OP2(MUL, a.value, b.value), OP2(OR, OP2(OR, a.nan, b.nan), invalid),
                    OP2(OR, a.infinite, b.infinite), differ(r, a.negative, b.negative), false};
}

/* The source may pick the sign of a loose zero, and the target must be right with either. */
static Number inverse(Reader *r, Number a, Side side)
{
    const Real pole = vanishes(r, a);
    Number n = {real_op(r->ts, REAL_ITE, a.infinite, NUMBER(0), OP2(DIV, NUMBER(1), a.value)),
                a.nan, pole, a.negative, false};
    r->pole = OP2(OR, r->pole, pole);
    if (a.loose && side == SOURCE)
        r->any_sign = OP2(OR, r->any_sign, pole);
    else if (a.loose)
        n.negative = differ(r, n.negative, OP2(AND, pole, either_way(r)));
    return n;
}

static Number power(Reader *r, Number base, int exponent, Side side)
{
    Number n = base;
    for (int i = 1; i < exponent || i < -exponent; i++)
        n = product(r, n, base);
    n.loose = base.loose && exponent % 2;
    return exponent < 0 ? inverse(r, n, side) : n;
}

static Number function_of(Reader *r, Op op, Number a)
{
    const Exponential *family = exponential_of(op);
    Number n = finite(r, apply(r, op, a.value), op == OP_SIN ? a.negative : truth(r, false));
    if (op == OP_SIN || op == OP_COS) {
        n.nan = OP2(OR, a.nan, a.infinite);
        return n;
    }
    if (family && op == family->exp)
        return (Number){real_op(r->ts, REAL_ITE, a.infinite, NUMBER(0), n.value), a.nan,
                        OP2(AND, a.infinite, OP1(NOT, a.negative)), truth(r, false), false};
    const Real zero = vanishes(r, a), nan = OP2(OR, a.nan, OP2(AND, a.negative, OP1(NOT, zero)));
    if (!family)
        return (Number){n.value, nan, a.infinite, a.negative, false};
    r->pole = OP2(OR, r->pole, zero);
    return (Number){n.value, nan, OP2(OR, a.infinite, zero),
                    OP2(OR, zero, OP2(AND, OP1(NOT, a.infinite), n.negative)), false};
}

static Number operate(Reader *r, const Node *node, const Number *args, Side side)
{
    const Number a = args[0], b = args[1];
    if (reals_power(node))
        return power(r, a, reals_power(node), side);
    switch (node->op) {
    case OP_FNEG: return negated(r, a);
    case OP_FABS:
        return (Number){
            real_op(r->ts, REAL_ITE, OP2(LT, a.value, NUMBER(0)), OP1(NEG, a.value), a.value),
            a.nan, a.infinite, truth(r, false), false};
    case OP_FADD: return sum(r, a, b);
    case OP_FSUB: return sum(r, a, negated(r, b));
    case OP_FMUL: return product(r, a, b);
    case OP_FDIV: return product(r, a, inverse(r, b, side));
    case OP_FMA:
    case OP_FMULADD: return sum(r, product(r, a, b), args[2]);
    default: return function_of(r, node->op, a);
    }
}

static Number read_leaf(Reader *r, const Tree *tree, Side side)
{
    const Value *constant = tree->node->constant;
    if (constant) {
        Number n = finite(r, read_constant(r, tree->node, side), truth(r, false));
        n.negative = truth(r, wide_is_negative(constant->bits));
        return n;
    }
    void **atom = intmap_slot(r->arena, &r->atoms, (uint64_t)tree->node->id << 32 | tree->read);
    if (!*atom) {
        const Real value = unknown(r);
        Number n = finite(r, value, either_way(r));
        n.infinite = either_way(r);
        r->infinite = OP2(OR, r->infinite, n.infinite);
        *atom = arena_copy(r->arena, &n, sizeof n);
    }
    return *(const Number *)*atom;
}

static void forbid(Reader *r, Flags flags, Number a)
{
    if (flags & FLAG_NNAN)
        r->poison = OP2(OR, r->poison, a.nan);
    if (flags & FLAG_NINF)
        r->poison = OP2(OR, r->poison, OP2(AND, a.infinite, OP1(NOT, a.nan)));
}

static Number read_tree(Reader *r, const Tree *tree, Side side)
{
    if (!tree->count)
        return read_leaf(r, tree, side);
    const Flags flags = tree->node->flags[side];
    Number args[3] = {0};
    bool loose = flags & FLAG_NSZ;
    for (unsigned i = 0; i < tree->count; i++) {
        args[i] = read_tree(r, tree->args[i], side);
        forbid(r, flags, args[i]);
        args[i].loose |= (flags & FLAG_NSZ) != 0;
        loose |= side == TARGET && args[i].loose;
    }
    Number n = operate(r, tree->node, args, side);
    forbid(r, flags, n);
    n.loose |= loose;
    return n;
}

/* Poles that met in the source, and gave a NaN, need not meet in the target. */
static Real agree(Reader *r, Number source, Number target, Real pole, Real any_sign)
{
    const Real same_sign = OP2(OR, any_sign, OP1(NOT, differ(r, source.negative, target.negative)));
    const Real if_nan = OP2(OR, target.nan, OP2(AND, pole, target.infinite));
    const Real if_infinite = OP2(AND, target.infinite, same_sign);
    const Real if_finite = OP2(AND, OP1(NOT, target.infinite), OP2(EQ, source.value, target.value));
    const Real if_number = OP2(
        AND, OP1(NOT, target.nan),
        OP2(AND, implies(r, source.infinite, if_infinite), OP2(OR, source.infinite, if_finite)));
    return OP2(AND, implies(r, source.nan, if_nan), OP2(OR, source.nan, if_number));
}

/* NULL if the trees cannot be read. The facts that the claim may rest on are left in the reader. */
static Real read_claim(Reader *r, const Identity *identity)
{
    r->facts = truth(r, true);
    r->infinite = r->poison = r->pole = r->any_sign = truth(r, false);
    const Number source = read_tree(r, identity->trees[SOURCE], SOURCE);
    const Real poison = r->poison, pole = r->pole, any_sign = r->any_sign;
    r->poison = truth(r, false);
    const Number target = read_tree(r, identity->trees[TARGET], TARGET);
    if (r->failed || r->uses.len > MAX_USES)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(exponentials); i++)
        state_exponential(r, &exponentials[i]);
    state_symmetries(r);
    const Real excused = identity->cancels_infinities ? r->infinite : truth(r, false);
    const Real agrees = OP2(OR, excused, agree(r, source, target, pole, any_sign));
    return OP2(OR, poison, OP2(AND, OP1(NOT, r->poison), agrees));
}

bool reals_prove(Terms *ts, const Identity *identity, SmtOptions *options, Remarks *remarks)
{
    const unsigned readings = identity->folds_constants ? MAX_READINGS : 1;
    for (unsigned reading = 0; reading < readings; reading++) {
        Reader reader = {.ts = ts, .arena = terms_arena(ts), .reading = reading};
        const Real claim = read_claim(&reader, identity);
        if (!claim || (reading && !reader.was_reread))
            return false;
        const SmtStatus status = real_deny(ts, reader.facts, claim, options);
        remarks->is_open |= status == SMT_UNKNOWN;
        if (status == SMT_UNSAT) {
            remarks->by_axiom |= reader.uses.len != 0;
            return true;
        }
    }
    return false;
}
