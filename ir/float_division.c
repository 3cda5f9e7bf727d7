/* The sequence is written once. To recognize one, it is emitted afresh and compared. */
#include "ir/float_division.h"

#include "ir/build.h"
#include "ir/constant.h"

static Value *unary(const Emitter *e, Op op, const Type *type, Value *a)
{
    return emit(e, op, 0, type, ARGS(a));
}

static Value *magnitude(const Emitter *e, const FloatDivision *division, Value *a)
{
    return division->has_math ? unary(e, OP_FABS, a->type, a)
                              : emit_binary(e, OP_MAXIMUM, 0, a, unary(e, OP_FNEG, a->type, a));
}

static Value *reciprocal(const Emitter *e, const FloatDivision *division, Value *b)
{
    return division->has_rcp ? unary(e, OP_RCP, b->type, b)
                             : derived_expand(e, inst_new(e->arena, OP_RCP, b->type, ARGS(b)));
}

/* 1, or -1 if the signs differ. */
static Value *step_of(const Emitter *e, const FloatDivision *division)
{
    if (!division->is_signed)
        return constant_int(e->context, division->a->type, 1);
    Value *signs = emit_binary(e, OP_XOR, 0, division->a, division->b);
    return emit_with(e, OP_OR, emit_with(e, OP_ASHR, signs, 30), 1);
}

Value *float_division_emit(const Emitter *emitter, const FloatDivision *division)
{
    const Emitter *e = emitter;
    const Type *integer = division->a->type;
    const Type *real = type_shaped_like(e->context, integer, type_float(e->context, IEEE_FLOAT));
    const Op to_real = division->is_signed ? OP_SITOFP : OP_UITOFP;
    const Op to_integer = division->is_signed ? OP_FPTOSI : OP_FPTOUI;
    Value *step = step_of(e, division);
    Value *a = unary(e, to_real, real, division->a), *b = unary(e, to_real, real, division->b);
    Value *product = emit_binary(e, OP_FMUL, 0, a, reciprocal(e, division, b));
    Value *estimate, *rest;
    if (division->has_math) {
        Value *whole = unary(e, OP_FTRUNC, real, product),
              *negated = unary(e, OP_FNEG, real, whole);
        rest = emit(e, OP_FMA, 0, real, ARGS(negated, b, a));
        estimate = unary(e, to_integer, integer, whole);
    } else {
        estimate = unary(e, to_integer, integer, product);
        rest = emit_binary(e, OP_FSUB, 0, a,
                           emit_binary(e, OP_FMUL, 0, unary(e, to_real, real, estimate), b));
    }
    rest = magnitude(e, division, rest);
    Value *is_short = emit_compare(e, PRED_FOGE, rest, magnitude(e, division, b));
    Value *zero = constant_zero(e->context, integer);
    return emit_binary(e, OP_ADD, 0, estimate,
                       emit(e, OP_SELECT, 0, integer, ARGS(is_short, step, zero)));
}

static Value *leave_detached(void *state, Value *inst)
{
    (void)state;
    return inst;
}

/* `model` is a small tree of detached instructions over real values. */
static bool has_form(const Value *value, const Value *model)
{
    if (value == model || !value_is_inst(model) || model->block)
        return value == model;
    bool same = value->op == model->op && value->type == model->type &&
                value->pred == model->pred && !(value->flags & ~(Flags)FLAG_FAST) &&
                !value->attrs && !value->call;
    for (unsigned i = 0; same && i < model->arg_count; i++)
        same = has_form(value_arg(value, i), value_arg(model, i));
    return same;
}

static bool is_conversion(const Value *value)
{
    return value->op == OP_UITOFP || value->op == OP_SITOFP;
}

bool float_division_match(Context *context, const Value *inst, FloatDivision *division)
{
    if (inst->op != OP_ADD || inst->type->width != 32)
        return false;
    const Value *estimate = value_arg(inst, 0);
    if (estimate->op != OP_FPTOUI && estimate->op != OP_FPTOSI)
        return false;
    const Value *whole = value_arg(estimate, 0);
    const Value *product = whole->op == OP_FTRUNC ? value_arg(whole, 0) : whole;
    const Value *inverse = product->op == OP_FMUL ? value_arg(product, 1) : NULL;
    if (!inverse || (inverse->op != OP_RCP && inverse->op != OP_FDIV))
        return false;
    const Value *a = value_arg(product, 0), *b = value_arg(inverse, inverse->arg_count - 1);
    if (!is_conversion(a) || !is_conversion(b) || value_arg(a, 0)->type != inst->type ||
        value_arg(b, 0)->type != inst->type)
        return false;
    *division = (FloatDivision){value_arg(a, 0), value_arg(b, 0), estimate->op == OP_FPTOSI,
                                inverse->op == OP_RCP, whole != product};
    Arena scratch = {0};
    const Emitter detached = {context, &scratch, leave_detached, NULL};
    const bool matches = has_form(inst, float_division_emit(&detached, division));
    arena_release(&scratch);
    return matches;
}

/* The sequence reads an operand more than once, so two reads of it must also agree. */
static Value *is_in_range(const Emitter *e, Value *operand, bool is_signed)
{
    const int64_t limit = (int64_t)1 << FLOAT_DIVISION_BITS;
    Value *shifted = is_signed ? emit_with(e, OP_ADD, operand, limit) : operand;
    Value *bound = constant_int(e->context, operand->type, limit << is_signed);
    Value *fits = emit_compare(e, PRED_ULT, shifted, bound);
    return emit_binary(e, OP_AND, 0, fits, emit_compare(e, PRED_EQ, operand, operand));
}

Value *float_division_promise(const Emitter *emitter, const FloatDivision *division)
{
    Value *a = division->a, *b = division->b;
    Value *a_fits = is_in_range(emitter, a, division->is_signed);
    Value *fit =
        emit_binary(emitter, OP_AND, 0, a_fits, is_in_range(emitter, b, division->is_signed));
    Value *quotient = emit_binary(emitter, division->is_signed ? OP_SDIV : OP_UDIV, 0, a, b);
    return emit(emitter, OP_SELECT, 0, a->type,
                ARGS(fit, quotient, constant_poison(emitter->context, a->type)));
}
