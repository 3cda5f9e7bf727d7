/* Licences against evaluation. Random expressions that agree at one positive point make pairs, of
 * which some are identities and the others near misses. A licensed one must agree everywhere. */
#include <math.h>

#include "ir/build.h"
#include "ir/constant.h"
#include "support/random.h"
#include "tests/harness.h"
#include "verify/semantics/operation.h"

enum { EXPRESSIONS = 3000, PAIRS = 1500, DEPTH = 3 };

typedef struct {
    Context context;
    Module *module;
    Random random;
} Bench;

static Value *number(Bench *b, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return constant_bits(&b->context, type_float(&b->context, IEEE_DOUBLE),
                         wide_of(&b->context.arena, 64, bits));
}

static Value *expression(Bench *b, Block *block, unsigned depth)
{
    static const Op ops[] = {OP_FADD, OP_FSUB, OP_FMUL, OP_FMUL, OP_FDIV, OP_FDIV, OP_FNEG,
                             OP_FABS, OP_SQRT, OP_EXP2, OP_LOG2, OP_SIN,  OP_COS};
    const unsigned leaf = random_below(&b->random, 6);
    if (depth == 0 || (depth < DEPTH && random_one_in(&b->random, 3)))
        return leaf == 5 ? number(b, 2) : block->function->args.items[leaf % 2];
    const Op op = ops[random_below(&b->random, COUNT_OF(ops))];
    const unsigned arity = form_arity(op_info(op)->form);
    Value *args[2] = {expression(b, block, depth - 1)};
    if (arity == 2)
        args[1] = expression(b, block, depth - 1);
    return build(block, op, args[0]->type, arity, args);
}

static Function *random_function(Bench *b)
{
    Function *function = function_new(b->module, &b->context.arena, STR("f"), NULL);
    for (unsigned i = 0; i < 2; i++)
        function_add_arg(function, type_float(&b->context, IEEE_DOUBLE), i ? STR("y") : STR("x"));
    Block *block = function_add_block(function, STR(""));
    build_return(block, ARGS(expression(b, block, DEPTH)));
    return function;
}

static double evaluate(const Value *value, const double *inputs)
{
    double result = 0;
    if (value->op == OP_ARG)
        return inputs[str_is(value->name, "y")];
    if (value->op == OP_CONST) {
        memcpy(&result, &value->bits.word, sizeof result);
        return result;
    }
    const double a = evaluate(value_arg(value, 0), inputs);
    const double b = value->arg_count > 1 ? evaluate(value_arg(value, 1), inputs) : 0;
    switch (value->op) {
    case OP_FADD: result = a + b; break;
    case OP_FSUB: result = a - b; break;
    case OP_FMUL: result = a * b; break;
    case OP_FDIV: result = a / b; break;
    case OP_FNEG: result = -a; break;
    case OP_FABS: result = fabs(a); break;
    case OP_SQRT: result = sqrt(a); break;
    case OP_EXP2: result = exp2(a); break;
    case OP_LOG2: result = log2(a); break;
    case OP_SIN: result = sin(a); break;
    default: result = cos(a); break;
    }
    return result;
}

static double value_at(const Function *function, double x, double y)
{
    return evaluate(value_arg(function->blocks.items[0]->last, 0), (double[]){x, y});
}

static bool is_near(double a, double b)
{
    return fabs(a - b) <= 1e-7 * (1 + fabs(a));
}

static bool agree_everywhere(const Pair *pair, bool has_nnan)
{
    static const double points[] = {-4, -1, -0.25, 0, 0.25, 1, 4};
    for (size_t i = 0; i < COUNT_OF(points) * COUNT_OF(points); i++) {
        const double x = points[i % COUNT_OF(points)], y = points[i / COUNT_OF(points)];
        const double source = value_at(pair->before, x, y), target = value_at(pair->after, x, y);
        /* Under nsz a pole has either sign. */
        if (isnan(source)   ? !has_nnan && isfinite(target)
            : isinf(source) ? !isinf(target)
                            : !is_near(source, target))
            return false;
    }
    return true;
}

/* Gives the source the flags, for this one question. */
static bool is_licensed(Terms *ts, Function *source, const Pair *pair, Flags flags, Str *reason)
{
    FOR_INSTS (inst, source->blocks.items[0])
        inst->flags = flags & op_info(inst->op)->flags;
    terms_reset(ts, false);
    const bool licensed =
        license_pair(ts, source->arena, pair, &(SmtOptions){.budget = 100000}, reason);
    /* With nothing left to spend it may stay open, and must then say so, or it would be refuted. */
    Str starved = {0};
    if (licensed)
        license_pair(ts, source->arena, pair, &(SmtOptions){.budget = 1, .spent = 1}, &starved);
    assert_true(!licensed || starved.len);
    FOR_INSTS (inst, source->blocks.items[0])
        inst->flags = 0;
    return licensed;
}

static void what_is_licensed_holds_over_the_reals(void **state)
{
    (void)state;
    Bench b = {.random = {1}};
    b.module = module_new(&b.context);
    Terms *ts = terms_new(false);
    Function *functions[EXPRESSIONS];
    double values[EXPRESSIONS];
    for (unsigned i = 0; i < EXPRESSIONS; i++) {
        functions[i] = random_function(&b);
        values[i] = value_at(functions[i], 1.3, 0.7);
    }
    unsigned licensed = 0, wrong = 0;
    for (unsigned made = 0; made < PAIRS;) {
        const unsigned i = random_below(&b.random, EXPRESSIONS),
                       j = random_below(&b.random, EXPRESSIONS);
        if (i == j || !isfinite(values[i]) || !is_near(values[i], values[j]))
            continue;
        const Pair pair = {STR("f"), functions[i], functions[j], .undef = UNDEF_NEVER};
        const bool has_nnan = made++ % 2, holds = agree_everywhere(&pair, has_nnan);
        Str reason;
        if (is_licensed(ts, functions[i], &pair,
                        FLAG_REASSOC | FLAG_NSZ | (has_nnan ? FLAG_NNAN : 0), &reason)) {
            if (!holds)
                fail_msg("pair %u is wrong, but %s", made, reason.ptr);
            licensed++;
        }
        wrong += !holds;
        if (is_licensed(ts, functions[i], &pair, FLAG_NNAN | FLAG_NINF | FLAG_NSZ, &reason))
            assert_contains(reason.ptr, "true by the axioms");
    }
    assert_true(licensed > PAIRS / 12 && wrong > PAIRS / 10);
    terms_free(ts);
    arena_release(&b.context.arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(what_is_licensed_holds_over_the_reals)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
