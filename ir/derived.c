/* Each expansion is trusted, and is held against an independent definition by the tests. */
#include "ir/derived.h"

#include <assert.h>

#include "ir/build.h"
#include "ir/constant.h"

static Value *insert_before(void *place, Value *inst)
{
    inst->offset = ((Value *)place)->offset;
    inst_insert_before(inst, place);
    return inst;
}

Emitter emitter_before(Value *place)
{
    const Function *function = place->block->function;
    return (Emitter){function->module->context, function->arena, insert_before, place};
}

Value *emit(const Emitter *emitter, Op op, Flags flags, const Type *type, unsigned arg_count,
            Value *const *args)
{
    Value *inst = inst_new(emitter->arena, op, type, arg_count, args);
    inst->flags = flags;
    return emitter->place(emitter->state, inst);
}

Value *emit_binary(const Emitter *emitter, Op op, Flags flags, Value *a, Value *b)
{
    return emit(emitter, op, flags, a->type, ARGS(a, b));
}

Value *emit_with(const Emitter *emitter, Op op, Value *a, int64_t number)
{
    return emit_binary(emitter, op, 0, a, constant_int(emitter->context, a->type, number));
}

Value *emit_compare(const Emitter *emitter, Pred pred, Value *a, Value *b)
{
    const Type *type = type_with_width(emitter->context, a->type, 1);
    const Op op = pred & PRED_INTEGER ? OP_ICMP : OP_FCMP;
    Value *inst = inst_new(emitter->arena, op, type, ARGS(a, b));
    inst->pred = pred;
    return emitter->place(emitter->state, inst);
}

Value *emit_resize(const Emitter *emitter, Op extend, Value *a, const Type *type)
{
    if (a->type->width == type->width)
        return a;
    return emit(emitter, a->type->width < type->width ? extend : OP_TRUNC, 0, type, ARGS(a));
}

static Value *high_product(const Emitter *e, Op extend, Value *a, Value *b)
{
    const unsigned width = a->type->width;
    const Type *doubled = type_with_width(e->context, a->type, 2 * width);
    Value *wide_a = emit_resize(e, extend, a, doubled);
    Value *wide_b = emit_resize(e, extend, b, doubled);
    Value *product = emit_binary(e, OP_MUL, 0, wide_a, wide_b);
    return emit_resize(e, extend, emit_with(e, OP_LSHR, product, width), a->type);
}

/* Division truncates, so an inexact quotient is one short on one side of zero. */
static Value *rounded_quotient(const Emitter *e, Op op, Value *a, Value *b)
{
    const bool is_signed = op != OP_CEILDIVU;
    Value *zero = constant_zero(e->context, a->type);
    Value *quotient = emit_binary(e, is_signed ? OP_SDIV : OP_UDIV, 0, a, b);
    Value *rest = emit_binary(e, is_signed ? OP_SREM : OP_UREM, 0, a, b);
    Value *step = emit_compare(e, PRED_NE, rest, zero);
    if (is_signed) {
        Value *signs = emit_binary(e, OP_XOR, 0, a, b);
        Value *side = emit_compare(e, op == OP_FLOORDIVS ? PRED_SLT : PRED_SGE, signs, zero);
        step = emit_binary(e, OP_AND, 0, step, side);
    }
    step = emit_resize(e, OP_ZEXT, step, a->type);
    return emit_binary(e, op == OP_FLOORDIVS ? OP_SUB : OP_ADD, 0, quotient, step);
}

/* Poison unless the field has at least one bit and lies within the value. */
static Value *bit_field(const Emitter *e, Op shift, Value *a, Value *position, Value *length)
{
    Value *width = constant_int(e->context, a->type, a->type->width);
    Value *spare = emit_binary(e, OP_SUB, FLAG_NUW, width, length);
    Value *above = emit_binary(e, OP_SUB, FLAG_NUW, spare, position);
    return emit_binary(e, shift, 0, emit_binary(e, OP_SHL, 0, a, above), spare);
}

static Value *any_extension(const Emitter *e, Value *a, const Type *type)
{
    Value *high = emit_with(e, OP_SHL, constant_undef(e->context, type), a->type->width);
    return emit_binary(e, OP_OR, 0, emit_resize(e, OP_ZEXT, a, type), high);
}

static Value *piece(const Emitter *e, Value *whole, uint64_t index, const Type *type)
{
    Value *low = index ? emit_with(e, OP_LSHR, whole, (int64_t)index * type->width) : whole;
    return emit_resize(e, OP_ZEXT, low, type);
}

static Value *merge(const Emitter *e, const Value *inst)
{
    Value *whole = emit_resize(e, OP_ZEXT, value_arg(inst, 0), inst->type);
    for (unsigned i = 1; i < inst->arg_count; i++) {
        Value *part = value_arg(inst, i), *extended = emit_resize(e, OP_ZEXT, part, inst->type);
        Value *placed = emit_with(e, OP_SHL, extended, (int64_t)i * part->type->width);
        whole = emit_binary(e, OP_OR, 0, placed, whole);
    }
    return whole;
}

static Value *reciprocal(const Emitter *e, Value *a, Flags flags)
{
    const Wide one = wide_of(e->arena, 2, 1);
    const Wide bits = ieee_from_int(e->arena, type_scalar(a->type)->format, one, false, NULL);
    return emit_binary(e, OP_FDIV, flags, constant_bits(e->context, a->type, bits), a);
}

Value *derived_expand(const Emitter *emitter, const Value *inst)
{
    Value *a = value_arg(inst, 0), *b = value_arg(inst, inst->arg_count > 1);
    switch (inst->op) {
    case OP_UMULH: return high_product(emitter, OP_ZEXT, a, b);
    case OP_SMULH: return high_product(emitter, OP_SEXT, a, b);
    case OP_CEILDIVU:
    case OP_CEILDIVS:
    case OP_FLOORDIVS: return rounded_quotient(emitter, inst->op, a, b);
    case OP_UBFX: return bit_field(emitter, OP_LSHR, a, b, value_arg(inst, 2));
    case OP_SBFX: return bit_field(emitter, OP_ASHR, a, b, value_arg(inst, 2));
    case OP_ANYEXT: return any_extension(emitter, a, inst->type);
    case OP_INDEX_CAST:
    case OP_INDEX_CASTUI:
        if (a->type->width == inst->type->width)
            return emit(emitter, OP_BITCAST, 0, inst->type, ARGS(a));
        return emit_resize(emitter, inst->op == OP_INDEX_CAST ? OP_SEXT : OP_ZEXT, a, inst->type);
    case OP_PIECE: return piece(emitter, a, b->bits.word, inst->type);
    case OP_MERGE: return merge(emitter, inst);
    default: assert(inst->op == OP_RCP); return reciprocal(emitter, a, inst->flags);
    }
}

bool derived_is_well_typed(const Value *inst)
{
    if (inst->arg_count == 0)
        return false;
    const Type *to = inst->type, *from = value_arg(inst, 0)->type;
    if (inst->op == OP_INDEX_CAST || inst->op == OP_INDEX_CASTUI)
        return inst->arg_count == 1 && type_is_int(from) && type_is_int(to) &&
               type_is_index(from) != type_is_index(to) && from->kind == to->kind &&
               from->count == to->count;
    if (from->kind != TYPE_INT || to->kind != TYPE_INT)
        return false;
    if (inst->op == OP_PIECE) {
        const Value *index = value_arg(inst, inst->arg_count - 1);
        return inst->arg_count == 2 && index->op == OP_CONST && index->type->width == 32 &&
               from->width > to->width && from->width % to->width == 0 &&
               index->bits.word < from->width / to->width;
    }
    for (unsigned i = 1; i < inst->arg_count; i++)
        if (value_arg(inst, i)->type != from)
            return false;
    return inst->arg_count > 1 && to->width == (uint64_t)inst->arg_count * from->width;
}

static bool function_has_derived(const Function *function)
{
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block)
            if (op_has(inst->op, TRAIT_DERIVED))
                return true;
    return false;
}

static bool holds_index(const Type *type)
{
    for (unsigned i = 0; type->kind == TYPE_STRUCT && !type->name.len && i < type->count; i++)
        if (type_is_index(type->fields[i]))
            return true;
    return type_is_index(type);
}

bool function_has_index(const Function *function)
{
    bool found = false;
    VEC_EACH (Value *, arg, &function->args)
        found |= holds_index((*arg)->type);
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block) {
            found |= holds_index(inst->type);
            for (unsigned i = 0; i < inst->arg_count; i++)
                found |= holds_index(value_arg(inst, i)->type);
        }
    return found;
}

void function_expand(Function *function)
{
    FOR_BLOCKS (block, function)
        for (Value *inst = block->first, *next; inst; inst = next) {
            next = inst->next;
            if (!op_has(inst->op, TRAIT_DERIVED) || inst->op == OP_RCP)
                continue;
            const Emitter emitter = emitter_before(inst);
            Value *result = derived_expand(&emitter, inst);
            result->name = inst->name;
            value_replace_uses(inst, result);
            inst_remove(inst);
        }
}

static const Type *fixed_type(const Function *function, const Type *type, unsigned index_width)
{
    Context *context = function->module->context;
    if (type->kind == TYPE_OPAQUE)
        return type_int(context, 64);
    if (type_is_index(type))
        return type_with_width(context, type, index_width);
    if (type->kind != TYPE_STRUCT || type->name.len)
        return type;
    const Type **fields = ARENA_ARRAY(function->arena, const Type *, type->count);
    for (unsigned i = 0; i < type->count; i++)
        fields[i] = fixed_type(function, type->fields[i], index_width);
    return type_struct(context, fields, (unsigned)type->count, type->packed);
}

/* An index constant is its low bits, as when MLIR lowers it. */
static Value *fixed_constant(const Function *function, Value *constant, unsigned index_width)
{
    Context *context = function->module->context;
    const Type *type = fixed_type(function, constant->type, index_width);
    if (type == constant->type)
        return constant;
    if (constant->op == OP_CONST)
        return constant_bits(context, type,
                             wide_zext(function->arena, constant->bits, index_width));
    if (constant->op == OP_ZERO)
        return constant_zero(context, type);
    if (constant->op != OP_AGGREGATE)
        return (constant->op == OP_POISON ? constant_poison : constant_undef)(context, type);
    Value **members = ARENA_ARRAY(function->arena, Value *, type->count);
    for (unsigned i = 0; i < type->count; i++)
        members[i] = fixed_constant(function, value_arg(constant, i), index_width);
    return constant_aggregate(context, type, members);
}

void function_fix_types(Function *function, unsigned index_width)
{
    function->result = fixed_type(function, function->result, index_width);
    VEC_EACH (Value *, arg, &function->args)
        (*arg)->type = fixed_type(function, (*arg)->type, index_width);
    FOR_BLOCKS (block, function)
        FOR_INSTS (inst, block) {
            inst->type = fixed_type(function, inst->type, index_width);
            for (unsigned i = 0; i < inst->arg_count; i++)
                if (value_is_constant(value_arg(inst, i)))
                    inst_set_arg(inst, i,
                                 fixed_constant(function, value_arg(inst, i), index_width));
        }
}

const Function *function_expanded(Arena *arena, const Function *function)
{
    if (!function_has_derived(function))
        return function;
    Function *copy = function_clone(arena, function);
    function_expand(copy);
    return copy;
}
