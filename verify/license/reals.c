/* Expressions as real numbers. Each use of sqrt, exp, log, sin or cos is a new unknown, tied to the
 * others by instances of the axioms that docs/semantics.md lists, so queries are pure arithmetic.
 */
#include "verify/license/reals.h"

#include "smt/integer/real.h"

enum { MAX_POWER = 8, MAX_USES = 12, MAX_READINGS = 4 };

typedef struct {
    Op op;
    Real arg, result;
} Application;

typedef struct {
    Terms *ts;
    Arena *arena;
    IntMap atoms;
    VEC(Application) uses;
    Nodes constants; /* of the source */
    Real facts;
    Real undefined; /* where the side being read divides by zero or leaves a function's domain */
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

static void undefined_if(Reader *r, Real condition)
{
    r->undefined = OP2(OR, r->undefined, condition);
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
        undefined_if(r, OP2(LT, arg, zero));
        assume_if(r, OP2(LE, zero, arg),
                  OP2(AND, OP2(LE, zero, result), OP2(EQ, OP2(MUL, result, result), arg)));
        return result;
    }
    if (family && op == family->log) {
        undefined_if(r, OP2(LE, arg, zero));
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

static Real quotient(Reader *r, Real a, Real b)
{
    undefined_if(r, OP2(EQ, b, NUMBER(0)));
    return OP2(DIV, a, b);
}

static Real power(Reader *r, Real base, int exponent)
{
    Real product = base;
    for (int i = 1; i < exponent || i < -exponent; i++)
        product = OP2(MUL, product, base);
    return exponent < 0 ? quotient(r, NUMBER(1), product) : product;
}

static Real read_leaf(Reader *r, const Tree *tree, Side side)
{
    if (tree->node->constant)
        return read_constant(r, tree->node, side);
    void **atom = intmap_slot(r->arena, &r->atoms, (uint64_t)tree->node->id << 32 | tree->read);
    if (!*atom)
        *atom = (void *)unknown(r);
    return *atom;
}

static Real read_tree(Reader *r, const Tree *tree, Side side)
{
    if (!tree->count)
        return read_leaf(r, tree, side);
    const Op op = tree->node->op;
    const Real a = read_tree(r, tree->args[0], side);
    if (reals_power(tree->node))
        return power(r, a, reals_power(tree->node));
    if (op == OP_FNEG)
        return OP1(NEG, a);
    if (op == OP_FABS)
        return real_op(r->ts, REAL_ITE, OP2(LT, a, NUMBER(0)), OP1(NEG, a), a);
    if (tree->count == 1)
        return apply(r, op, a);
    const Tree *second = tree->args[1];
    /* a / (b / 0) is a / infinity, which is 0 and so defined. */
    if (op == OP_FDIV && second->count && second->node->op == OP_FDIV) {
        const Real b = read_tree(r, second->args[0], side);
        return quotient(r, OP2(MUL, a, read_tree(r, second->args[1], side)), b);
    }
    const Real b = read_tree(r, second, side);
    if (op == OP_FDIV)
        return quotient(r, a, b);
    if (op == OP_FADD || op == OP_FSUB)
        return op == OP_FADD ? OP2(ADD, a, b) : OP2(SUB, a, b);
    const Real product = OP2(MUL, a, b);
    return op == OP_FMUL ? product : OP2(ADD, product, read_tree(r, tree->args[2], side));
}

/* NULL if the trees cannot be read. The facts that the claim may rest on are left in the reader. */
static Real read_claim(Reader *r, const Identity *identity)
{
    Real values[SIDE_COUNT], undefined[SIDE_COUNT];
    r->facts = truth(r, true);
    for (Side side = SOURCE; side < SIDE_COUNT; side++) {
        r->undefined = truth(r, false);
        values[side] = read_tree(r, identity->trees[side], side);
        undefined[side] = r->undefined;
    }
    if (r->failed || r->uses.len > MAX_USES)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(exponentials); i++)
        state_exponential(r, &exponentials[i]);
    state_symmetries(r);
    const Real agree =
        OP2(AND, OP1(NOT, undefined[TARGET]), OP2(EQ, values[SOURCE], values[TARGET]));
    const Real where_defined = OP2(OR, undefined[SOURCE], agree);
    return identity->source_is_defined
               ? where_defined
               : OP2(AND, where_defined, implies(r, undefined[SOURCE], undefined[TARGET]));
}

bool reals_prove(Terms *ts, const Identity *identity, SmtOptions *options, bool *by_axiom)
{
    const unsigned readings = identity->folds_constants ? MAX_READINGS : 1;
    for (unsigned reading = 0; reading < readings; reading++) {
        Reader reader = {.ts = ts, .arena = terms_arena(ts), .reading = reading};
        const Real claim = read_claim(&reader, identity);
        if (!claim || (reading && !reader.was_reread))
            return false;
        if (real_prove(ts, reader.facts, claim, options)) {
            *by_axiom |= reader.uses.len != 0;
            return true;
        }
    }
    return false;
}
