/* Casts, comparisons and differences of pointers, as arithmetic on their offsets. */
#include <limits.h>

#include "combine/entries.h"
#include "combine/memory/address.h"

enum { MOST_STEPS = 4 };

static Value *sum_of(Rewrite *rewrite, Value *a, Value *b)
{
    return value_is_zero(a) ? b : value_is_zero(b) ? a : rewrite_binary(rewrite, OP_ADD, 0, a, b);
}

static bool is_step(const Module *module, const Value *value)
{
    return value->op == OP_GEP && value->type->kind == TYPE_PTR &&
           layout_is_sized(&module->layout, value->pointee);
}

/* The bytes that a getelementptr adds, in a type no wider than its index. */
static Value *offset_of(Rewrite *rewrite, const Value *gep, const Type *result)
{
    const Layout *layout = &rewrite->module->layout;
    const Type *type = gep->pointee;
    const Flags own = result == address_index_type(rewrite->module, gep->type) ? gep->flags : 0;
    const Flags flags = (own & FLAG_NUSW ? FLAG_NSW : 0) | (own & FLAG_NUW);
    Value *offset = constant_zero(rewrite->context, result);
    for (unsigned i = 1; i < gep->arg_count; i++) {
        Value *step = value_arg(gep, i);
        if (i > 1 && type->kind == TYPE_STRUCT) {
            const unsigned field = (unsigned)wide_word(step->bits, 0);
            step = constant_int(rewrite->context, result, layout_field_offset(layout, type, field));
            type = type->fields[field];
        } else {
            type = i > 1 ? type->element : type;
            Value *size = constant_int(rewrite->context, result, layout_alloc_size(layout, type));
            step = rewrite_resize(rewrite, OP_SEXT, step, result);
            if (!wide_is_one(size->bits))
                step = rewrite_binary(rewrite, OP_MUL, flags, step, size);
        }
        offset = sum_of(rewrite, offset, step);
    }
    return offset;
}

/* `flags` keeps those that every step has. No more than `width` bits are computed. */
static Value *distance(Rewrite *rewrite, const Value *base, Value *pointer, Flags *flags,
                       unsigned width)
{
    const Type *type = address_index_type(rewrite->module, base->type);
    Value *sum = constant_zero(rewrite->context,
                               width < type->width ? type_int(rewrite->context, width) : type);
    for (unsigned steps = 0; pointer != base; pointer = value_arg(pointer, 0), steps++) {
        *flags &= pointer->flags;
        if (steps && !(*flags & FLAG_INBOUNDS))
            *flags &= FLAG_NUW;
        sum = sum_of(rewrite, offset_of(rewrite, rewrite_see(rewrite, pointer), sum->type), sum);
    }
    return sum;
}

/* The nearest pointer from which both are made, or NULL. */
static Value *common_base(const Module *module, Value *a, const Value *b)
{
    if (a->type != b->type || a->type->kind != TYPE_PTR ||
        layout_index_bits(&module->layout, a->type) !=
            layout_pointer_bits(&module->layout, a->type))
        return NULL;
    for (unsigned i = 0;; i++, a = value_arg(a, 0)) {
        const Value *other = b;
        for (unsigned k = 0; other != a && k < MOST_STEPS && is_step(module, other); k++)
            other = value_arg(other, 0);
        if (other == a)
            return a;
        if (i == MOST_STEPS || !is_step(module, a))
            return NULL;
    }
}

/* The cost may rise, unlike in commit_unless_larger: an offset is spelled with a mul, which costs
 * more than the getelementptr that hid it, but mostly folds away next. */
static Value *if_no_longer(Rewrite *rewrite, Value *value)
{
    rewrite_replace(rewrite, rewrite->root, value);
    const bool is_longer = rewrite_gain(rewrite).count < 0;
    rewrite->edits.len = 0;
    return is_longer ? NULL : value;
}

static Value *compare_offsets(Rewrite *rewrite, Value *compare)
{
    const Value *base = common_base(rewrite->module, value_arg(compare, 0), value_arg(compare, 1));
    Flags flags = op_info(OP_GEP)->flags;
    Pred pred = compare->pred;
    if (!base || pred_is_signed(pred))
        return NULL;
    Value *a = distance(rewrite, base, value_arg(compare, 0), &flags, UINT_MAX);
    Value *b = distance(rewrite, base, value_arg(compare, 1), &flags, UINT_MAX);
    if (!pred_is_equality(pred) && !(flags & FLAG_NUW)) {
        if (!(flags & FLAG_NUSW))
            return NULL;
        pred = pred_with_sign(pred, true);
    }
    return if_no_longer(rewrite, rewrite_compare(rewrite, pred, a, b));
}

/* No step that stays in bounds leads to null, or away from it. */
static Value *compare_base_with_null(Rewrite *rewrite, Value *compare)
{
    Value *gep = value_arg(compare, 0);
    if (gep->op != OP_GEP || !(gep->flags & FLAG_INBOUNDS) || !pred_is_equality(compare->pred) ||
        !value_is_zero(value_arg(compare, 1)) || value_arg(gep, 0)->type != gep->type ||
        type_scalar(gep->type)->address_space ||
        attrs_has(&rewrite->function->attrs, ATTR_NULL_IS_VALID))
        return NULL;
    return rewrite_compare(rewrite, compare->pred, value_arg(rewrite_see(rewrite, gep), 0),
                           value_arg(compare, 1));
}

/* What `value` was made from, if it is a cast of that kind that loses no bit; or NULL. */
static Value *uncast(Rewrite *rewrite, Op op, Value *value)
{
    if (value->op != op)
        return NULL;
    Value *from = value_arg(value, 0);
    const Type *pointer = op == OP_PTRTOINT ? from->type : value->type;
    const unsigned bits = layout_pointer_bits(&rewrite->module->layout, pointer);
    if (!layout_is_integral(&rewrite->module->layout, pointer) ||
        layout_index_bits(&rewrite->module->layout, pointer) != bits ||
        (op == OP_PTRTOINT ? value->type->width != bits : from->type->width > bits))
        return NULL;
    rewrite_see(rewrite, value);
    return from;
}

/* The pointer whose address this is, or the low bits of it; or NULL. */
static Value *address_in(Rewrite *rewrite, Value *value)
{
    if (value->op == OP_TRUNC && value_arg(value, 0)->op == OP_PTRTOINT)
        value = value_arg(rewrite_see(rewrite, value), 0);
    return uncast(rewrite, OP_PTRTOINT, value);
}

static Value *subtract_offsets(Rewrite *rewrite, Value *sub)
{
    Value *a = address_in(rewrite, value_arg(sub, 0));
    Value *b = a ? address_in(rewrite, value_arg(sub, 1)) : NULL;
    const Value *base = b ? common_base(rewrite->module, a, b) : NULL;
    Flags flags = 0;
    if (!base)
        return NULL;
    a = distance(rewrite, base, a, &flags, UINT_MAX);
    b = distance(rewrite, base, b, &flags, UINT_MAX);
    a = value_is_zero(b) ? a : rewrite_binary(rewrite, OP_SUB, 0, a, b);
    return if_no_longer(rewrite, rewrite_resize(rewrite, OP_ZEXT, a, sub->type));
}

/* Compares what two casts were made from; zero and null stand for each other. */
static Value *compare_uncast(Rewrite *rewrite, Value *compare)
{
    const Op cast = type_is_ptr(value_arg(compare, 0)->type) ? OP_INTTOPTR : OP_PTRTOINT;
    Value *a = uncast(rewrite, cast, value_arg(compare, 0)), *b = value_arg(compare, 1);
    if (!a || (pred_is_signed(compare->pred) && cast == OP_INTTOPTR))
        return NULL;
    b = value_is_zero(b) ? constant_zero(rewrite->context, a->type) : uncast(rewrite, cast, b);
    return b && b->type == a->type ? rewrite_compare(rewrite, compare->pred, a, b) : NULL;
}

/* ptrtoint (gep (inttoptr x), offsets) => x + offsets, and likewise from null. */
static Value *address_of_integer(Rewrite *rewrite, Value *cast)
{
    const Module *module = rewrite->module;
    Value *pointer = value_arg(cast, 0), *base = pointer;
    for (unsigned steps = 0; steps < MOST_STEPS && is_step(module, base); steps++)
        base = value_arg(base, 0);
    Value *integer = uncast(rewrite, OP_INTTOPTR, base);
    if (integer && base == pointer)
        return rewrite_resize(rewrite, OP_ZEXT, integer, cast->type);
    if ((!integer && !value_is_zero(base)) || !common_base(module, pointer, base))
        return NULL;
    Flags flags = 0;
    Value *address = distance(rewrite, base, pointer, &flags, cast->type->width);
    const Type *type = address->type;
    if (integer)
        address = sum_of(rewrite, rewrite_resize(rewrite, OP_ZEXT, integer, type), address);
    return if_no_longer(rewrite, rewrite_resize(rewrite, OP_ZEXT, address, cast->type));
}

static bool combine_compare(Rewrite *rewrite, Value *root)
{
    const Op left = value_arg(root, 0)->op;
    if (left == OP_PTRTOINT || left == OP_INTTOPTR)
        if (rewrite_commit_root(rewrite, "compare-uncast", compare_uncast(rewrite, root)))
            return true;
    return type_is_ptr(value_arg(root, 0)->type) &&
           (rewrite_commit_root(rewrite, "compare-offsets", compare_offsets(rewrite, root)) ||
            rewrite_commit_root(rewrite, "compare-with-null",
                                compare_base_with_null(rewrite, root)));
}

bool combine_pointer(Rewrite *rewrite, Value *root)
{
    if (root->op == OP_ICMP)
        return combine_compare(rewrite, root);
    if (root->op == OP_SUB)
        return rewrite_commit_root(rewrite, "subtract-offsets", subtract_offsets(rewrite, root));
    if (root->op == OP_PTRTOINT)
        return rewrite_commit_root(rewrite, "address-of-integer",
                                   address_of_integer(rewrite, root));
    return root->op == OP_BITCAST && root->type == value_arg(root, 0)->type &&
           rewrite_commit_root(rewrite, "bitcast-to-same", value_arg(root, 0));
}
