#include "rule/widths.h"

#include "ir/constant.h"
#include "ir/validate.h"

typedef struct {
    Arena *arena;
    Context *context;
    Widening how;
    unsigned old_width;
    Widened result;
} Widener;

static void obstruct(Widener *w, const char *obstacle)
{
    if (!w->result.obstacle.len)
        w->result.obstacle = str_of(obstacle);
}

static unsigned narrower(unsigned width, const Type *type)
{
    return type_is_int(type) && type->width > 1 && (!width || type->width < width) ? type->width
                                                                                   : width;
}

unsigned pair_width(const Pair *pair)
{
    unsigned width = narrower(0, pair->before->result);
    VEC_EACH (Value *, arg, &pair->before->args)
        width = narrower(width, (*arg)->type);
    FOR_BLOCKS (block, pair->before)
        FOR_INSTS (inst, block)
            width = narrower(width, inst->type);
    return width;
}

static const Type *widen_type(Widener *w, const Type *type)
{
    if (type->kind == TYPE_STRUCT && type->count == 2 &&
        type == type_with_overflow(w->context, type->fields[0]))
        return type_with_overflow(w->context, widen_type(w, type->fields[0]));
    if (type->kind == TYPE_VOID || type_is_float(type) || type_is_bool(type))
        return type;
    const uint64_t scaled = (uint64_t)type->width * w->how.width;
    if (!type_is_int(type) || type_is_index(type))
        obstruct(w, "it has memory, calls or aggregates");
    else if (scaled % w->old_width || scaled / w->old_width > IR_MAX_WIDTH)
        obstruct(w, "its types cannot keep their proportion");
    else
        return type_with_width(w->context, type, (unsigned)(scaled / w->old_width));
    return type;
}

static Wide widen_bits(Widener *w, Wide bits, unsigned width)
{
    const uint64_t number = wide_clamp(bits, UINT32_MAX);
    if (wide_is_smin(bits))
        return wide_smin(w->arena, width);
    if (wide_is_smax(bits) && !wide_is_one(bits))
        return wide_smax(w->arena, width);
    if (w->how.reads_width && number > 1 && (number == bits.width || number + 1 == bits.width))
        return wide_of(w->arena, width, number + width - bits.width);
    const unsigned needed = bits.width - wide_sign_bits(bits) + 1;
    w->result.has_numbers |= number > 1 && !wide_is_all_ones(bits);
    if (needed > width || needed > 64)
        obstruct(w, "a constant does not fit");
    return wide_of_signed(w->arena, width, wide_to_signed(bits));
}

static Value *widen_constant(Widener *w, Value *constant, bool is_amount)
{
    const Type *type = widen_type(w, constant->type);
    if (type == constant->type)
        return constant;
    if (constant->op == OP_POISON || constant->op == OP_UNDEF)
        return (constant->op == OP_POISON ? constant_poison : constant_undef)(w->context, type);
    if (value_is_zero(constant))
        return constant_zero(w->context, type);
    if (constant->op == OP_CONST) {
        const Wide bits = widen_bits(w, constant->bits, type->width);
        if (is_amount && wide_clamp(bits, type->width) == type->width)
            obstruct(w, "a constant shifts too far");
        return constant_bits(w->context, type, bits);
    }
    if (constant->op != OP_AGGREGATE) {
        obstruct(w, "it has a constant expression");
        return constant;
    }
    Value **members = ARENA_ARRAY(w->arena, Value *, type->count);
    for (uint64_t i = 0; i < type->count; i++)
        members[i] = widen_constant(w, constant_member(w->context, constant, i), is_amount);
    return w->result.obstacle.len ? constant : constant_aggregate(w->context, type, members);
}

static void check_attrs(Widener *w, const Attrs *attrs)
{
    if (attrs && attrs->range_count)
        obstruct(w, "it has a range");
}

/* A lane, a field or a class of floats is not a value of the width. */
static bool is_selector(const Value *inst, unsigned index)
{
    const Op op = inst->op;
    if (op == OP_EXTRACTVALUE || op == OP_EXTRACTELEMENT || op_info(op)->form == FORM_FPCLASS)
        return index >= 1;
    return index >= 2 && (op == OP_INSERTVALUE || op == OP_INSERTELEMENT || op == OP_SHUFFLEVECTOR);
}

static void widen_inst(Widener *w, Value *inst)
{
    inst->type = widen_type(w, inst->type);
    check_attrs(w, inst->attrs);
    if (inst->op == OP_SWITCH || inst_is_opaque(inst))
        obstruct(w, "it has a switch, or an instruction that is not understood");
    for (unsigned i = 0; i < inst->arg_count; i++) {
        Value *arg = value_arg(inst, i);
        check_attrs(w, inst_arg_attrs(inst, i));
        if (value_is_constant(arg) && !is_selector(inst, i))
            inst_set_arg(inst, i, widen_constant(w, arg, i == 1 && op_has(inst->op, TRAIT_SHIFTS)));
    }
}

static const Function *widen_function(Widener *w, const Function *original)
{
    Function *function = function_clone(w->arena, original);
    function->text = (Str){0};
    function->result = widen_type(w, function->result);
    check_attrs(w, &function->result_attrs);
    VEC_EACH (Value *, arg, &function->args) {
        (*arg)->type = widen_type(w, (*arg)->type);
        check_attrs(w, (*arg)->attrs);
    }
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            widen_inst(w, inst);
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            if (!w->result.obstacle.len && validate_inst(function->module, inst))
                obstruct(w, "an instruction does not exist at that width");
    return function;
}

Widened pair_widen(Arena *arena, const Pair *pair, Widening how)
{
    Widener w = {arena, pair->before->module->context, how, pair_width(pair), {.pair = *pair}};
    if (!w.old_width)
        return (Widened){.obstacle = STR("it has no integers")};
    w.result.pair.before = widen_function(&w, pair->before);
    w.result.pair.after = widen_function(&w, pair->after);
    return w.result;
}
