/* What may be written in MLIR: operations of arith, and of math if the input has any. */
#include "ir/constant.h"
#include "ir/front.h"
#include "ir/mlir/mlir.h"
#include "ir/mlir/syntax.h"

static bool is_shaped_alike(const Type *a, const Type *b)
{
    return a->kind == TYPE_VECTOR ? a->count == b->count && str_equal(a->name, b->name)
                                  : b->kind != TYPE_VECTOR;
}

/* arith's canonical form of this is an extension of the negated condition. */
static bool selects_zero_or_one(const Value *inst)
{
    const Value *last = value_arg(inst, inst->arg_count - 1);
    return inst->op == OP_SELECT && inst->type->kind == TYPE_INT && inst->type->width > 1 &&
           !type_is_index(inst->type) && value_is_zero(value_arg(inst, 1)) &&
           last->op == OP_CONST && wide_is_one(last->bits);
}

static bool can_write(const Module *module, const Value *value)
{
    const Mlir *m = module->syntax;
    if (value_is_constant(value))
        return mlir_can_write_constant(value);
    if (front_is_member_access(value))
        return true;
    if (value->op == OP_PHI) {
        const Value *branch = value->target_count ? value->targets[0]->last : NULL;
        for (unsigned i = 0; branch && i < branch->target_count; i++) {
            const Label *label = branch->targets[i]->syntax;
            if (!label || label->fixed_args)
                return false;
        }
        return value->type->width;
    }
    const Spelling *spelling = mlir_spelling_of(value);
    if (!spelling || op_has(value->op, TRAIT_TERMINATOR) || selects_zero_or_one(value) ||
        (!m->has_math && str_starts(str_of(spelling->name), STR("math."))))
        return false;
    const Type *from = value_arg(value, value->op == OP_SELECT)->type;
    if (op_has(value->op, TRAIT_CAST) && (type_is_index(from) || type_is_index(value->type)))
        return false;
    if (value->op == OP_UADDO)
        return from->width && !type_is_index(from);
    return from->width && value->type->width && is_shaped_alike(from, value->type) &&
           (value->op != OP_POWI || is_shaped_alike(from, value_arg(value, 1)->type));
}

static Flags writable_flags(const Module *module, Op op)
{
    (void)module;
    return mlir_flags(op);
}

static bool is_high_half(const Value *inst)
{
    return inst->op == OP_UMULH || inst->op == OP_SMULH;
}

Value *mlir_other_half(const Value *inst)
{
    enum { MOST_USERS = 64 };
    if (inst->op != OP_MUL && !is_high_half(inst))
        return NULL;
    const bool swapped = value_is_constant(value_arg(inst, 0));
    const Value *a = value_arg(inst, swapped), *b = value_arg(inst, !swapped);
    for (const Use *use = a->use_count <= MOST_USERS ? a->uses : NULL; use; use = use->next) {
        Value *other = use->user;
        if ((inst->op == OP_MUL ? is_high_half(other) : other->op == OP_MUL) &&
            other->block == inst->block && value_arg(other, use == other->args) == b)
            return other;
    }
    return NULL;
}

static bool is_part(const Value *inst)
{
    return front_is_member_access(inst) || mlir_other_half(inst);
}

const Dialect mlir_dialect = {.can_write = can_write,
                              .writable_flags = writable_flags,
                              .write = mlir_write,
                              .is_part = is_part,
                              .expand_regions = mlir_expand_regions,
                              .poison_lane = constant_zero,
                              .takes_either_zero = true};

Module *mlir_new_module(Context *context)
{
    const Source empty = {"<built>", .text = STR("")};
    Module *module = mlir_read(context, &empty, &(Diag){0});
    Mlir *m = (Mlir *)module->syntax;
    m->has_math = m->has_ub = true;
    return module;
}
