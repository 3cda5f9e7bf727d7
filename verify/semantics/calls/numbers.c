/* The functions of the C library that compute a number from numbers. */
#include "verify/semantics/calls/callee.h"
#include "verify/semantics/calls/keeping.h"
#include "verify/semantics/calls/known.h"
#include "verify/semantics/census.h"
#include "verify/semantics/compute.h"

static Scalar evaluate_number(Encoder *e, const Recipe *recipe, const Scalar *args, unsigned count)
{
    (void)count;
    Terms *ts = e->ts;
    const Term x = args[0].bits;
    const unsigned width = x->width;
    Scalar result = args[0];
    switch ((NumberKind)recipe->part) {
    case NUMBER_ABS:
        result.bits = term_ite(ts, term_sign(ts, x), term_neg(ts, x), x);
        result.poison =
            term_or(ts, result.poison, term_eq(ts, x, term_const(ts, wide_smin(e->arena, width))));
        break;
    case NUMBER_FFS:
        result.bits = term_ite(ts, term_is_zero(ts, x), x,
                               term_add(ts, term_unary(ts, TERM_CTZ, x), term_uint(ts, width, 1)));
        break;
    case NUMBER_ISDIGIT:
    case NUMBER_ISASCII: {
        const bool of_digits = recipe->part == NUMBER_ISDIGIT;
        const Term is = term_ult(ts, term_sub(ts, x, term_uint(ts, width, of_digits ? '0' : 0)),
                                 term_uint(ts, width, of_digits ? 10 : 128));
        const Term one = term_uint(ts, width, 1), any = encoder_choose(e, width, one);
        result.bits = term_ite(ts, is, term_ite(ts, term_is_zero(ts, any), one, any),
                               term_uint(ts, width, 0));
        break;
    }
    case NUMBER_TOASCII: result.bits = term_and(ts, x, term_uint(ts, width, 127)); break;
    }
    result.bits = term_zext(ts, result.bits, recipe->type->width);
    return result;
}

/* C leaves abs and isdigit undefined for some operands. */
static Term is_outside_domain(const Known *k)
{
    Terms *ts = k->e->ts;
    const Cell *arg = k->args[0].items[0];
    const Term x = arg->base.bits;
    if (k->row->variant != NUMBER_ABS && k->row->variant != NUMBER_ISDIGIT)
        return term_bool(ts, false);
    const Term is_outside = k->row->variant == NUMBER_ABS
                                ? term_eq(ts, x, term_const(ts, wide_smin(k->e->arena, x->width)))
                                : term_ult(ts, term_uint(ts, x->width, 256),
                                           term_add(ts, x, term_uint(ts, x->width, 1)));
    return cell_varies(arg) ? term_bool(ts, true) : term_or(ts, is_outside, arg->base.poison);
}

bool run_number(Known *k)
{
    keeping_leaves_domain(k->e, k->row->variant == NUMBER_ABS ? "abs" : "isdigit",
                          is_outside_domain(k));
    const Recipe recipe = {evaluate_number, .type = k->inst->type, .part = k->row->variant};
    return known_gives(k, cell_make(k->e, recipe, k->args[0].items, 1));
}

/* An error gives a NaN that no operand was, or an infinity or a tiny number likewise. */
static Term may_set_errno(const Known *k, Op op)
{
    Encoder *e = k->e;
    Terms *ts = e->ts;
    const IeeeFormat format = k->inst->type->format;
    const Scalar result = k->result.items[0]->base;
    const unsigned extreme = op == OP_SQRT || op == OP_FREM || op == OP_SIN || op == OP_COS
                                 ? 0
                                 : CLASS_INF | CLASS_ZERO | CLASS_SUBNORMAL;
    Term may = float_in_class(e, format, CLASS_NAN | extreme, result.bits);
    Term is_open = result.poison;
    for (unsigned i = 0; i + 1 < k->inst->arg_count; i++) {
        const Cell *arg = k->args[i].items[0];
        if (type_is_float(value_arg(k->inst, i)->type))
            may = term_and(ts, may,
                           term_not(ts, float_in_class(e, format, CLASS_NAN, arg->base.bits)));
        is_open = cell_varies(arg) ? term_bool(ts, true) : is_open;
    }
    return term_or(ts, may, is_open);
}

static bool writes_nothing(const Value *call)
{
    return (callee_promises(call).denied & DENY_WRITES) == DENY_WRITES;
}

/* Whether it is mathematics that may become a call of the library, with no care for errno. */
static bool disregards_errno(const Value *inst, const void *detail)
{
    (void)detail;
    const Library *row = library_find(inst);
    return row ? row->kind == LIBRARY_ERRNO && writes_nothing(inst) : library_may_compute(inst->op);
}

bool run_float(Known *k)
{
    Encoder *e = k->e;
    const Op op = (Op)k->row->variant;
    /* C leaves open which zero fmin and fmax give. */
    const Flags flags = k->inst->flags | (op == OP_MINNUM || op == OP_MAXNUM ? FLAG_NSZ : 0);
    Cell *args[2] = {k->args[0].items[0], k->args[1].items[0]};
    k->result.items[0] =
        compute_as(e, k->inst, op, flags & FLAG_FAST, args, k->inst->arg_count - 1);
    if (!writes_nothing(k->inst) ||
        (k->row->kind == LIBRARY_ERRNO && !census_take(e, disregards_errno, NULL).of[SOURCE]))
        approximate(e, TARGET_LOSES | WORLD_GAINS,
                    term_and(e->ts, e->side->now.guard, may_set_errno(k, op)),
                    "what @%.*s leaves in errno", STR_ARG(call_callee(k->inst)->name));
    return true;
}
