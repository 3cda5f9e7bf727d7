#include "fuzz/input/copy.h"

#include "fuzz/input/edit.h"
#include "ir/cfg.h"
#include "ir/constant.h"
#include "verify/semantics/calls/library.h"

typedef struct {
    Module *module;
    Context *context;
    Arena *arena;
    Context *origin;
    Retyping retyping;
    Value **values; /* by the original's ids */
    Block **blocks;
    bool is_callee, failed;
} Copier;

static const Type *copy_type(Copier *c, const Type *type);

static const Type *copy_scalar_type(Copier *c, const Type *type)
{
    const Retyping *r = &c->retyping;
    if (type->kind == TYPE_PTR)
        return type_ptr(c->context, type->address_space);
    if (type->kind == TYPE_FLOAT)
        return type_float(c->context, type->format == r->from_format ? r->to_format : type->format);
    return type_int(c->context, type->width == r->from_width ? r->to_width : type->width);
}

static const Type *const *copy_fields(Copier *c, const Type *type)
{
    const Type **fields = ARENA_ARRAY(c->arena, const Type *, type->count);
    for (unsigned i = 0; i < type->count; i++)
        fields[i] = copy_type(c, type->fields[i]);
    return fields;
}

static const Type *copy_type(Copier *c, const Type *type)
{
    const unsigned count = (unsigned)type->count;
    c->failed |= type->kind == TYPE_OPAQUE || type->unsized;
    switch (type->kind) {
    case TYPE_VOID:
    case TYPE_OPAQUE: return type_void(c->context);
    case TYPE_ARRAY: return type_array(c->context, copy_type(c, type->element), type->count);
    case TYPE_STRUCT: return type_struct(c->context, copy_fields(c, type), count, type->packed);
    case TYPE_FUNCTION:
        return type_function(c->context, copy_type(c, type->element), copy_fields(c, type), count,
                             type->variadic);
    case TYPE_INT:
    case TYPE_FLOAT:
    case TYPE_PTR:
    case TYPE_VECTOR: break;
    }
    const Type *scalar = copy_scalar_type(c, type_scalar(type));
    if (type_lanes(type) == c->retyping.from_lanes && type->kind != TYPE_PTR)
        return c->retyping.to_lanes == 1 ? scalar
                                         : type_vector(c->context, scalar, c->retyping.to_lanes);
    return type->kind == TYPE_VECTOR ? type_vector(c->context, scalar, count) : scalar;
}

/* Keeps what was special about the number at its old width. */
static Wide resize(Arena *arena, Wide bits, unsigned width)
{
    const unsigned old = bits.width;
    const uint64_t small = wide_clamp(bits, UINT32_MAX);
    if (old == width || old == 1)
        return wide_zext(arena, bits, width);
    if (wide_is_smin(bits) || wide_is_smax(bits))
        return wide_is_smin(bits) ? wide_smin(arena, width) : wide_smax(arena, width);
    if (old > 4 && (small == old || small == old - 1))
        return wide_of(arena, width, width - (old - small));
    return wide_sext(arena, bits, width);
}

static Wide copy_bits(Copier *c, Wide bits, const Type *from, const Type *to)
{
    if (from->kind == TYPE_INT)
        return resize(c->arena, bits, to->width);
    return from->format == to->format
               ? bits
               : ieee_convert(c->arena, from->format, to->format, bits, NULL);
}

static Value *copy_constant(Copier *c, const Value *constant);

static Value *copy_global(Copier *c, const Global *global, const Type *pointer)
{
    c->failed |= global->function || !global->type || global->unmodelled.len;
    if (c->failed)
        return constant_poison(c->context, pointer);
    const Retyping retyping = c->retyping;
    c->retyping = (Retyping){0};
    const Type *type = copy_type(c, global->type);
    Global *copy = module_find_global(c->module, global->name);
    if (!copy && !c->failed) {
        copy = module_global(c->module, str_copy(c->arena, global->name), pointer->address_space);
        copy->type = type;
        copy->align = global->align;
        copy->is_constant = global->is_constant;
        if (global->initializer && constant_is_literal(global->initializer))
            copy->initializer = copy_constant(c, global->initializer);
    }
    c->retyping = retyping;
    c->failed |= !copy || copy->type != type;
    return c->failed ? constant_poison(c->context, pointer) : copy->address;
}

static Value *copy_members(Copier *c, const Value *constant, const Type *type)
{
    const uint64_t old_count = constant->type->count;
    const bool loses_lanes = constant->type->kind == TYPE_VECTOR && type_lanes(type) < old_count;
    const unsigned count =
        constant->type->kind == TYPE_VECTOR ? type_lanes(type) : (unsigned)old_count;
    const unsigned from_lanes = c->retyping.from_lanes;
    if (constant->type->kind == TYPE_VECTOR)
        c->retyping.from_lanes = 0;
    Value **members = ARENA_ARRAY(c->arena, Value *, count);
    for (unsigned i = 0; i < count; i++) {
        const uint64_t index = (i + (loses_lanes ? c->retyping.first_lane : 0)) % old_count;
        members[i] = copy_constant(c, constant_member(c->origin, constant, index));
    }
    c->retyping.from_lanes = from_lanes;
    return type->count ? constant_aggregate(c->context, type, members) : members[0];
}

static Value *copy_constant(Copier *c, const Value *constant)
{
    const Type *type = copy_type(c, constant->type);
    c->failed |= constant->op == OP_CONSTEXPR;
    switch (c->failed ? OP_POISON : constant->op) {
    case OP_CONST:
        return constant_bits(
            c->context, type,
            copy_bits(c, constant->bits, type_scalar(constant->type), type_scalar(type)));
    case OP_AGGREGATE:
    case OP_BYTES: return copy_members(c, constant, type);
    case OP_GLOBAL: return copy_global(c, constant->global, type);
    case OP_ZERO: return constant_zero(c->context, type);
    case OP_UNDEF: return constant_undef(c->context, type);
    default: return constant_poison(c->context, type);
    }
}

/* What only a name or a type of the old module could express is dropped. */
static const Attrs *copy_attrs(Copier *c, const Attrs *attrs, const Type *type)
{
    if (!attrs)
        return NULL;
    Attrs *copy = arena_copy(c->arena, attrs, sizeof *attrs);
    copy->byval = NULL;
    copy->unmodelled = (AttrList){0};
    copy->set &= ~(ATTR_RETURNED | ATTR_ZEROEXT | ATTR_SIGNEXT);
    AttrRange *ranges = ARENA_ARRAY(c->arena, AttrRange, attrs->range_count);
    for (unsigned i = 0; i < attrs->range_count && copy->range_count; i++) {
        ranges[i].low = wide_copy(c->arena, resize(c->arena, attrs->ranges[i].low, type->width));
        ranges[i].high = wide_copy(c->arena, resize(c->arena, attrs->ranges[i].high, type->width));
        const bool resized = type->width != attrs->ranges[i].low.width;
        if (wide_equal(ranges[i].low, ranges[i].high) || (resized && i))
            copy->range_count = 0;
    }
    copy->ranges = ranges;
    return copy;
}

static Function *copy_whole(Module *to, const Function *function, Retyping retyping,
                            bool is_callee);

static Value *copy_callee(Copier *c, const Value *call)
{
    const Function *callee = inst_callee(call);
    const Type *type = copy_type(c, call->pointee);
    c->failed |= str_starts(callee->name, STR("llvm."));
    if (c->failed)
        return NULL;
    Function *body = !c->is_callee && function_size(callee) <= EDIT_LARGEST_CALLEE
                         ? copy_whole(c->module, callee, c->retyping, true)
                         : NULL;
    if (body && function_type(body) == type)
        return edit_define(body);
    const bool keeps_name =
        !memcmp(&c->retyping, &(Retyping){0}, sizeof(Retyping)) && library_find(call);
    return edit_declare(c->module, keeps_name ? callee->name : STR(""), type, &callee->attrs);
}

static Value *copy_operand(Copier *c, const Value *inst, unsigned index)
{
    const Value *value = value_arg(inst, index);
    if (!value_is_constant(value))
        return c->values[value->id];
    if (inst->op == OP_CALL && index + 1 == inst->arg_count && inst_callee(inst))
        return copy_callee(c, inst);
    if (edit_operand_is_free(inst, index) || inst->op == OP_SWITCH)
        return copy_constant(c, value);
    const Retyping retyping = c->retyping;
    c->retyping.from_width = 0;
    if (inst->op != OP_SHUFFLEVECTOR)
        c->retyping.from_lanes = 0;
    Value *copy = copy_constant(c, value);
    c->retyping = retyping;
    return copy;
}

/* Returns the value that stands for a cast once its two types have changed. */
static Value *repair_cast(Value *cast)
{
    Value *arg = value_arg(cast, 0);
    const OpForm form = op_info(cast->op)->form;
    if (arg->type == cast->type)
        return arg;
    const bool narrows = arg->type->width > cast->type->width;
    Op op = cast->op;
    if (form == FORM_TRUNC || form == FORM_EXTEND)
        op = narrows ? OP_TRUNC : form == FORM_TRUNC ? OP_ZEXT : op;
    else if (form == FORM_FPTRUNC || form == FORM_FPEXT)
        op = narrows ? OP_FPTRUNC : OP_FPEXT;
    cast->op = op;
    return cast;
}

static void copy_call_attrs(Copier *c, const Value *inst, Value *copy)
{
    const Attrs **args = ARENA_ARRAY(c->arena, const Attrs *, inst->arg_count);
    for (unsigned i = 0; i < inst->arg_count; i++)
        args[i] = copy_attrs(c, inst_arg_attrs(inst, i), value_arg(copy, i)->type);
    const CallAttrs call = {
        {.set = inst->call->function.set, .denied = inst->call->function.denied}, args};
    copy->call = arena_copy(c->arena, &call, sizeof call);
}

static void copy_inst(Copier *c, const Value *inst)
{
    Value *copy = inst_new(c->arena, inst->op, copy_type(c, inst->type), inst->arg_count, NULL);
    c->failed |= inst_is_opaque(inst) || inst->op == OP_INVOKE;
    for (unsigned i = 0; i < inst->arg_count && inst->op != OP_PHI && !c->failed; i++)
        inst_set_arg(copy, i, copy_operand(c, inst, i));
    if (c->failed)
        return;
    copy->pred = inst->pred;
    copy->align_log2 = inst->align_log2;
    copy->pointee = inst->pointee ? copy_type(c, inst->pointee) : NULL;
    copy->attrs = copy_attrs(c, inst->attrs, copy->type);
    if (inst->call)
        copy_call_attrs(c, inst, copy);
    if (inst->target_count)
        inst_set_targets(c->arena, copy, inst->target_count, inst->targets);
    c->values[inst->id] = op_has(inst->op, TRAIT_CAST) ? repair_cast(copy) : copy;
    if (c->values[inst->id] != copy)
        return;
    copy->flags = inst->flags & (edit_possible_flags(c->module, copy) | FLAG_VOLATILE);
    if (copy->flags & FLAG_INBOUNDS)
        copy->flags |= FLAG_NUSW;
    for (unsigned i = 0; i < inst->target_count; i++)
        copy->targets[i] = c->blocks[inst->targets[i]->id];
    block_append(c->blocks[inst->block->id], copy);
}

static unsigned live_edges(const Block *from, const Block *to)
{
    unsigned count = 0;
    VEC_EACH (Block *, pred, &to->preds)
        count += block_is_reachable(*pred) && (!from || *pred == from);
    return count;
}

/* The block that this one is merged into, if only a jump from there leads to it. */
static const Block *only_jump_to(const Block *block)
{
    const bool merges = live_edges(NULL, block) == 1 && block->idom->last->op == OP_BR &&
                        !block->idom->last->arg_count;
    return merges ? block->idom : NULL;
}

static void copy_block(Copier *c, const Block *block)
{
    const Block *merged = only_jump_to(block);
    for (const Value *inst = block->first; inst && !c->failed; inst = inst->next) {
        if (inst->op == OP_PHI && merged) {
            Value *value = phi_value(inst, merged);
            c->values[inst->id] =
                value_is_constant(value) ? copy_constant(c, value) : c->values[value->id];
        } else if (inst->op != OP_DEBUG && inst->op != OP_SCOPE_DECL &&
                   !(inst->op == OP_BR && only_jump_to(inst->targets[0]))) {
            copy_inst(c, inst);
        }
    }
}

/* Keeps the operands of the edges that are still there. */
static void fill_phi(Copier *c, const Value *phi)
{
    Value *copy = c->values[phi->id];
    unsigned count = 0;
    for (unsigned i = 0; i < phi->arg_count && !c->failed; i++) {
        const Block *from = phi->targets[i];
        unsigned earlier = 0;
        for (unsigned j = 0; j < i; j++)
            earlier += phi->targets[j] == from;
        if (earlier >= live_edges(from, phi->block))
            continue;
        copy->targets[count] = c->blocks[from->id];
        inst_set_arg(copy, count++, copy_operand(c, phi, i));
    }
    copy->arg_count = copy->target_count = count;
}

static Function *copy_whole(Module *to, const Function *function, Retyping retyping, bool is_callee)
{
    if (function->variadic || !function->blocks.len)
        return NULL;
    Arena *arena = &to->context->arena;
    Copier c = {to,
                to->context,
                arena,
                edit_context(function),
                retyping,
                .values = ARENA_ARRAY(arena, Value *, function->value_count),
                .blocks = ARENA_ARRAY(arena, Block *, function->blocks.len),
                .is_callee = is_callee};
    Function *copy = function_new(to, arena, STR(""), copy_type(&c, function->result));
    copy->attrs = (Attrs){.set = function->attrs.set & (ATTR_NULL_IS_VALID | ATTR_MUSTPROGRESS)};
    if (c.failed)
        return NULL;
    copy->result_attrs = *copy_attrs(&c, &function->result_attrs, copy->result);
    for (unsigned i = 0; i < function->args.len && !c.failed; i++) {
        const Value *arg = function->args.items[i];
        Value *new = c.values[arg->id] = function_add_arg(copy, copy_type(&c, arg->type), STR(""));
        new->attrs = c.failed ? NULL : copy_attrs(&c, arg->attrs, new->type);
    }
    VEC_EACH (Block *, block, &function->ordered) {
        const Block *merged = only_jump_to(*block);
        c.blocks[(*block)->id] = merged ? c.blocks[merged->id] : function_add_block(copy, STR(""));
    }
    VEC_EACH (Block *, block, &function->ordered)
        copy_block(&c, *block);
    VEC_EACH (Block *, block, &function->ordered)
        for (const Value *phi = (*block)->first;
             phi->op == OP_PHI && !only_jump_to(*block) && !c.failed; phi = phi->next)
            fill_phi(&c, phi);
    return !c.failed && edit_is_sound(copy) ? copy : NULL;
}

Function *copy_function(Module *to, const Function *function, const Retyping *retyping)
{
    return copy_whole(to, function, retyping ? *retyping : (Retyping){0}, false);
}
