/* Finds one test for a condition on one or two floats, or on an integer that is made a float.
 * Such a condition changes only at its constants and between the classes of floats. It is run on
 * the values at and beside those, and a compare or a class test that agrees is proposed. */
#include "combine/float/combines.h"
#include "interp/machine.h"

enum { MAX_NODES = 12, MAX_CHAIN = 3, MAX_BOUNDS = 24, MAX_SAMPLES = 128, MAX_OPERANDS = 3 };

typedef struct {
    Rewrite *rewrite;
    Value *nodes[MAX_NODES], *inputs[2]; /* operands first */
    unsigned node_count, input_count;
    const Type *type;        /* of a lane of the inputs */
    Wide bounds[MAX_BOUNDS]; /* what an input might be compared with */
    unsigned bound_count;
    struct {
        Wide x, y;
        bool truth;
    } samples[MAX_SAMPLES]; /* those on which it is not poison */
    unsigned sample_count;
} Condition;

/* ---- The expression */

static bool has_float_bits(const Value *value)
{
    if (value->op == OP_AND && value_arg(value, 1)->op == OP_CONST)
        value = value_arg(value, 0);
    const Type *from = value->op == OP_BITCAST ? value_arg(value, 0)->type : NULL;
    return from && type_is_float(from) && from->width == value->type->width &&
           (from->kind == TYPE_VECTOR) == (value->type->kind == TYPE_VECTOR);
}

static bool is_test(const Value *value)
{
    return value->op == OP_FCMP || value->op == OP_IS_FPCLASS ||
           (value->op == OP_ICMP && value_arg(value, 1)->op == OP_CONST &&
            has_float_bits(value_arg(value, 0)));
}

static bool is_transparent(const Value *value)
{
    const Op op = value->op;
    return op == OP_FNEG || op == OP_FABS || op == OP_FPEXT || op == OP_SQRT ||
           op_converts_integer(op) || op_rounds_to_integer(op) || op == OP_COPYSIGN;
}

static bool add_input(Condition *c, Value *value)
{
    if (value_position(c->inputs, c->input_count, value) >= 0)
        return true;
    if (c->input_count == 2 || (c->input_count && value->type != c->inputs[0]->type))
        return false;
    c->inputs[c->input_count++] = value;
    c->type = type_scalar(value->type);
    return c->type->kind != TYPE_FLOAT || c->type->format != IEEE_X87;
}

/* `in_test` tells that a test lies above; below one, `chain` more float operations are entered. */
static bool collect(Condition *c, Value *value, bool in_test, unsigned chain, unsigned pending)
{
    if (value_is_constant(value))
        return value->op == OP_CONST;
    if (value_position(c->nodes, c->node_count, value) >= 0)
        return true;
    if (in_test && !has_float_bits(value) && !(is_transparent(value) && chain--))
        return add_input(c, value);
    if (!in_test && (value->type != c->rewrite->root->type ||
                     (!is_test(value) && !op_is_bitwise(value->op) && value->op != OP_SELECT)))
        return false;
    if (c->node_count + pending == MAX_NODES ||
        (has_own_modes(c->rewrite->function) && (value->op == OP_FCMP || is_transparent(value))))
        return false;
    for (unsigned i = 0; i < value->arg_count; i++)
        if (!collect(c, value_arg(value, i), in_test || is_test(value), chain, pending + 1))
            return false;
    c->nodes[c->node_count++] = value;
    return true;
}

/* ---- Samples */

static Lane run(const Condition *c, Machine *m, const Lane *inputs)
{
    Lane results[MAX_NODES] = {{0}};
    for (unsigned i = 0; i < c->node_count; i++) {
        const Value *node = c->nodes[i];
        Value scalar = *node, operands[MAX_OPERANDS];
        Use uses[MAX_OPERANDS];
        Lane lanes[MAX_OPERANDS];
        Datum args[MAX_OPERANDS];
        for (unsigned j = 0; j < node->arg_count; j++) {
            const Value *arg = value_arg(node, j);
            const int inner = value_position(c->nodes, i, arg);
            lanes[j] = arg->op == OP_CONST ? lane_of(arg->bits)
                       : inner >= 0        ? results[inner]
                                           : inputs[arg != c->inputs[0]];
            args[j] = (Datum){1, &lanes[j]};
            operands[j] = *arg;
            operands[j].type = type_scalar(arg->type);
            uses[j].value = &operands[j];
        }
        scalar.type = type_scalar(node->type);
        scalar.args = uses;
        scalar.attrs = NULL;
        scalar.call = NULL;
        const Datum result = machine_compute(m, &scalar, args);
        if (m->stopped)
            return (Lane){.state = LANE_POISON};
        results[i] = result.lanes[0];
    }
    return results[c->node_count - 1];
}

static void add_sample(Condition *c, Machine *m, Wide x, Wide y)
{
    const Lane result = run(c, m, (Lane[]){lane_of(x), lane_of(y)});
    if (!lane_is_poison(result) && c->sample_count < MAX_SAMPLES) {
        c->samples[c->sample_count].x = x;
        c->samples[c->sample_count].y = y;
        c->samples[c->sample_count++].truth = result.bits.word;
    }
}

static void add_bound(Condition *c, Wide bound)
{
    for (unsigned i = 0; i < c->bound_count; i++)
        if (wide_equal(c->bounds[i], bound))
            return;
    if (c->bound_count < MAX_BOUNDS)
        c->bounds[c->bound_count++] = bound;
}

/* The input that is nearest to a constant of the expression, and its negation. */
static void add_constant(Condition *c, const Value *constant)
{
    Arena *arena = c->rewrite->arena;
    const unsigned width = c->type->width;
    Wide bound = constant->bits;
    if (c->type->kind == TYPE_INT) {
        for (unsigned is_signed = 0; is_signed < 2 && type_is_float(constant->type); is_signed++) {
            ieee_to_int(arena, format_of(constant), constant->bits, width, is_signed, &bound);
            for (int step = -1; step <= 1; step++)
                add_bound(c, wide_add_small(arena, bound, step));
        }
        return;
    }
    if (type_is_float(constant->type))
        bound = ieee_convert(arena, format_of(constant), c->type->format, bound, NULL);
    if (bound.width == width && !(ieee_class(c->type->format, bound) & CLASS_NAN)) {
        add_bound(c, bound);
        add_bound(c, float_negated(arena, bound));
    }
}

static void sample_one_input(Condition *c, Machine *m)
{
    Arena *arena = c->rewrite->arena;
    const unsigned width = c->type->width;
    add_bound(c, wide_zero(arena, width));
    add_bound(c, wide_smin(arena, width));
    for (unsigned i = 0; i < c->node_count; i++)
        for (unsigned j = 0; j < c->nodes[i]->arg_count; j++)
            if (value_arg(c->nodes[i], j)->op == OP_CONST && c->nodes[i]->op != OP_IS_FPCLASS)
                add_constant(c, value_arg(c->nodes[i], j));
    for (unsigned is_negative = 0; is_negative < 2 && c->type->kind == TYPE_FLOAT; is_negative++) {
        const Wide least_normal =
            wide_one_bit(arena, width, ieee_info(c->type->format)->precision - 1);
        add_bound(c, ieee_infinity(arena, c->type->format, is_negative));
        add_bound(c, is_negative ? float_negated(arena, least_normal) : least_normal);
    }
    for (unsigned i = 0; i < c->bound_count; i++)
        for (int step = -1; step <= 1; step++) {
            const Wide x = wide_add_small(arena, c->bounds[i], step);
            add_sample(c, m, x, x);
        }
}

/* False if poison in one input may be hidden by the other, which one compare would not do. */
static bool sample_two_inputs(Condition *c, Machine *m)
{
    Arena *arena = c->rewrite->arena;
    const IeeeFormat format = c->type->format;
    const Wide infinity = ieee_infinity(arena, format, false),
               zero = wide_zero(arena, infinity.width);
    const Wide tiny = wide_add_small(arena, zero, 1), huge = wide_add_small(arena, infinity, -1);
    const Wide points[] = {zero,
                           tiny,
                           huge,
                           infinity,
                           float_negated(arena, tiny),
                           float_negated(arena, zero),
                           ieee_nan(arena, format)};
    const Lane poison = lane_poison_if(true, zero);
    for (unsigned i = 0; i < COUNT_OF(points); i++) {
        if (!lane_is_poison(run(c, m, (Lane[]){lane_of(points[i]), poison})) ||
            !lane_is_poison(run(c, m, (Lane[]){poison, lane_of(points[i])})))
            return false;
        for (unsigned j = 0; j < COUNT_OF(points); j++)
            add_sample(c, m, points[i], points[j]);
    }
    return true;
}

/* ---- Tests that agree */

typedef enum { BY_CLASS, BY_ORDER, BY_MAGNITUDE, BY_UNSIGNED, BY_SIGNED } Measure;

/* One bit that tells how x stands, by itself or against `other`. */
static unsigned measure(const Condition *c, Measure how, Wide x, Wide other)
{
    if (how == BY_CLASS)
        return ieee_class(c->type->format, x);
    if (how == BY_MAGNITUDE && wide_is_negative(x))
        x = float_negated(c->rewrite->arena, x);
    if (how < BY_UNSIGNED)
        return ieee_compare(c->type->format, x, other);
    if (wide_equal(x, other))
        return ORDER_EQUAL;
    return (how == BY_SIGNED ? wide_slt : wide_ult)(x, other) ? ORDER_LESS : ORDER_GREATER;
}

/* Whether the measure decides the condition; `holds` then has the bits on which it is true. */
static bool decides(const Condition *c, Measure how, const Wide *bound, unsigned *holds)
{
    unsigned bits[2] = {0};
    for (unsigned i = 0; i < c->sample_count && !(bits[0] & bits[1]); i++)
        bits[c->samples[i].truth] |=
            measure(c, how, c->samples[i].x, bound ? *bound : c->samples[i].y);
    *holds = bits[1];
    return !(bits[0] & bits[1]);
}

static Value *compare_with_bound(const Condition *c, Measure how)
{
    Rewrite *rewrite = c->rewrite;
    Value *x = c->inputs[0];
    unsigned holds;
    for (const Wide *bound = c->bounds; bound < c->bounds + c->bound_count; bound++) {
        if (!decides(c, how, bound, &holds))
            continue;
        if (how == BY_MAGNITUDE)
            x = rewrite_emit(rewrite, OP_FABS, 0, x->type, ARGS(x));
        const Pred pred = how < BY_UNSIGNED
                              ? (Pred)holds
                              : pred_with_sign(holds | PRED_INTEGER, how == BY_SIGNED);
        return rewrite_compare(rewrite, pred, x, constant_bits(rewrite->context, x->type, *bound));
    }
    return NULL;
}

static Value *test_of_class(const Condition *c)
{
    static const CallAttrs strict = {.function.set = ATTR_STRICTFP};
    Rewrite *rewrite = c->rewrite;
    unsigned holds;
    if (!decides(c, BY_CLASS, NULL, &holds))
        return NULL;
    Value *classes = constant_int(rewrite->context, type_int(rewrite->context, 32), holds);
    Value *test =
        inst_new(rewrite->arena, OP_IS_FPCLASS, rewrite->root->type, ARGS(c->inputs[0], classes));
    test->call = attrs_has(&rewrite->function->attrs, ATTR_STRICTFP) ? &strict : NULL;
    return rewrite_add(rewrite, test);
}

static Value *find_test(const Condition *c)
{
    Rewrite *rewrite = c->rewrite;
    const Type *type = rewrite->root->type;
    unsigned truths = 0, holds;
    for (unsigned i = 0; i < c->sample_count; i++)
        truths += c->samples[i].truth;
    if (truths == 0 || truths == c->sample_count)
        return constant_int(rewrite->context, type, truths != 0);
    if (has_own_modes(rewrite->function))
        return c->input_count == 1 && c->type->kind == TYPE_FLOAT ? test_of_class(c) : NULL;
    if (c->input_count == 2)
        return decides(c, BY_ORDER, NULL, &holds)
                   ? rewrite_compare(rewrite, (Pred)holds, c->inputs[0], c->inputs[1])
                   : NULL;
    Value *test = compare_with_bound(c, c->type->kind == TYPE_INT ? BY_UNSIGNED : BY_ORDER);
    if (test || c->type->kind == TYPE_INT)
        return test ? test : compare_with_bound(c, BY_SIGNED);
    /* Code generators do best with a compare of the magnitude, so that is no class test. */
    test = compare_with_bound(c, BY_MAGNITUDE);
    Value *of_class =
        test && (c->node_count > 2 || rewrite->root->op == OP_FCMP) ? NULL : test_of_class(c);
    return of_class ? of_class : test;
}

static bool try_condition(Condition *c)
{
    Rewrite *rewrite = c->rewrite;
    const World world = {0};
    Machine m = machine_new(rewrite->arena, &rewrite->module->layout, &world);
    if (c->input_count == 1)
        sample_one_input(c, &m);
    else if (!c->input_count || c->type->kind != TYPE_FLOAT || !sample_two_inputs(c, &m))
        return false;
    for (unsigned i = 0; i < c->node_count; i++)
        rewrite_see(rewrite, c->nodes[i]);
    return propose_if_smaller(rewrite, "float-condition", m.stopped ? NULL : find_test(c));
}

/* A lone compare of a value with another, or with a finite constant, is as simple as can be. */
static bool is_plain_compare(const Condition *c)
{
    const Value *root = c->rewrite->root;
    if (c->node_count > 1 || root->op != OP_FCMP)
        return false;
    const Value *bound = value_arg(root, 1);
    return !root->flags && bound != value_arg(root, 0) &&
           (bound->op != OP_CONST ||
            !(ieee_class(format_of(bound), bound->bits) & (CLASS_NAN | CLASS_INF)));
}

bool combine_float_condition(Rewrite *rewrite, Value *root)
{
    unsigned tried = 0;
    Condition c;
    for (unsigned chain = MAX_CHAIN + 1; chain-- > 0;) {
        c.rewrite = rewrite;
        c.node_count = c.input_count = c.bound_count = c.sample_count = 0;
        if (!collect(&c, root, false, chain, 0)) {
            if (!c.input_count)
                return false;
        } else if (c.node_count != tried && !is_plain_compare(&c) && try_condition(&c)) {
            return true;
        } else {
            tried = c.node_count;
        }
    }
    return false;
}
