/* Shifts by constants, as bit-field extracts and as operations on halves. */
#include "combine/packs/lowering.h"

/* The amount, if `value` is a shift of one of these kinds by a constant below its width; else 0. */
static unsigned amount_of(const Value *value, Op one, Op other)
{
    if ((value->op != one && value->op != other) || value_arg(value, 1)->op != OP_CONST)
        return 0;
    const unsigned width = value->type->width;
    return (unsigned)wide_clamp(value_arg(value, 1)->bits, width) % width;
}

/* ---- Bit fields */

typedef struct {
    Value *source;
    unsigned position, length;
    bool is_signed;
} Field;

/* Some low bits of the root's operand, extended. */
static Field low_field(Rewrite *rewrite, const Value *root)
{
    Value *a = value_arg(root, 0), *b = value_arg(root, root->arg_count - 1);
    if (root->op == OP_AND && b->op == OP_CONST && wide_is_low_mask(b->bits))
        return (Field){a, 0, wide_active_bits(b->bits), false};
    if (root->op == OP_SBFX && value_is_zero(value_arg(root, 1)) && b->op == OP_CONST)
        return (Field){a, 0, (unsigned)wide_clamp(b->bits, root->type->width), true};
    if ((root->op == OP_SEXT || root->op == OP_ZEXT) && a->op == OP_TRUNC && a->use_count == 1 &&
        value_arg(a, 0)->type == root->type)
        return (Field){value_arg(rewrite_see(rewrite, a), 0), 0, a->type->width,
                       root->op == OP_SEXT};
    return (Field){0};
}

/* A right shift of what has lost its high bits. */
static Field shifted_field(Rewrite *rewrite, const Value *root)
{
    const unsigned width = root->type->width, right = amount_of(root, OP_LSHR, OP_ASHR);
    Value *inner = value_arg(root, 0);
    if (!right || inner->use_count != 1)
        return (Field){0};
    const unsigned left = amount_of(inner, OP_SHL, OP_SHL);
    if (left && left <= right)
        return (Field){value_arg(rewrite_see(rewrite, inner), 0), right - left, width - right,
                       root->op == OP_ASHR};
    if (inner->op != OP_AND || value_arg(inner, 1)->op != OP_CONST)
        return (Field){0};
    const Wide kept = wide_lshr(rewrite->arena, value_arg(inner, 1)->bits, right);
    if (!wide_is_low_mask(kept) || wide_is_negative(value_arg(inner, 1)->bits))
        return (Field){0};
    return (Field){value_arg(rewrite_see(rewrite, inner), 0), right, wide_active_bits(kept), false};
}

bool lower_bit_field(Rewrite *rewrite, Value *root)
{
    /* Targets have extracts for their registers' widths, and do not widen others. */
    if (root->type->kind != TYPE_INT || (root->type->width != 32 && root->type->width != 64) ||
        !root->arg_count || !lowering_has(rewrite, OP_UBFX, root))
        return false;
    Field field = low_field(rewrite, root);
    if (field.source) {
        field.position = amount_of(field.source, OP_LSHR, OP_ASHR);
        if (!field.position || field.source->use_count != 1)
            return false;
        field.source = value_arg(rewrite_see(rewrite, field.source), 0);
    } else {
        field = shifted_field(rewrite, root);
    }
    if (!field.length || field.position + field.length > root->type->width)
        return false;
    Value *position = constant_int(rewrite->context, root->type, field.position);
    Value *length = constant_int(rewrite->context, root->type, field.length);
    return rewrite_commit_root(rewrite, "bit-field-extract",
                               rewrite_emit(rewrite, field.is_signed ? OP_SBFX : OP_UBFX, 0,
                                            root->type, ARGS(field.source, position, length)));
}

/* ---- Halves */

static Value *half_of(const Emitter *e, Value *whole, unsigned index)
{
    return emit(e, OP_PIECE, 0, type_int(e->context, whole->type->width / 2),
                ARGS(whole, constant_int(e->context, type_int(e->context, 32), index)));
}

bool narrow_shift(Rewrite *rewrite, Value *root)
{
    const unsigned width = root->type->width, half = width / 2;
    const unsigned amount = amount_of(root, OP_LSHR, OP_ASHR) + amount_of(root, OP_SHL, OP_SHL);
    if (root->type->kind != TYPE_INT || type_is_index(root->type) ||
        (width != 64 && width != 128) || !amount)
        return false;
    /* Where there is no merge, shifts by half the width are how the halves are reached. */
    if (amount == half && root->op != OP_ASHR && !lowering_has(rewrite, OP_UBFX, root))
        return false;
    const Emitter emitter = lowering_emitter(rewrite), *e = &emitter;
    const bool goes_left = root->op == OP_SHL;
    Value *x = value_arg(root, 0);
    if (amount < half || (root->op == OP_ASHR && amount < width - 1))
        x = lowering_steady(rewrite, x);
    /* Bits move out of one half and into the other. */
    Value *from = half_of(e, x, !goes_left), *left_behind, *reached;
    if (amount < half) {
        Value *own = emit_with(e, goes_left ? OP_SHL : OP_LSHR, half_of(e, x, goes_left), amount);
        reached = emit_binary(e, OP_OR, 0, own,
                              emit_with(e, goes_left ? OP_LSHR : OP_SHL, from, half - amount));
        left_behind = emit_with(e, root->op, from, amount);
    } else if (root->op != OP_ASHR) {
        reached = emit_with(e, root->op, from, amount - half);
        left_behind = constant_zero(e->context, from->type);
    } else if (amount < width - 1) {
        reached = emit_with(e, OP_ASHR, from, amount - half);
        left_behind = emit_with(e, OP_ASHR, from, half - 1);
    } else {
        reached = left_behind = lowering_steady(rewrite, emit_with(e, OP_ASHR, from, half - 1));
    }
    Value *halves[] = {goes_left ? left_behind : reached, goes_left ? reached : left_behind};
    return rewrite_commit_root(rewrite, "shift-by-halves",
                               emit(e, OP_MERGE, 0, root->type, 2, halves));
}
