#include "combine/memory/address.h"

enum { MOST_STEPS = 8 };

/* Sums of a few such offsets overflow no index type of 32 bits or more. */
static bool is_small(int64_t number)
{
    return number > -(1 << 27) && number < (1 << 27);
}

const Type *address_index_type(const Module *module, const Type *pointer)
{
    return type_int(module->context, layout_index_bits(&module->layout, pointer));
}

bool gep_constant_offset(const Module *module, const Value *gep, int64_t *offset)
{
    const Layout *layout = &module->layout;
    const Type *type = gep->pointee;
    if (gep->op != OP_GEP || gep->type->kind != TYPE_PTR ||
        (gep->arg_count > 1 && value_arg(gep, gep->arg_count - 1)->op != OP_CONST) ||
        !layout_is_sized(layout, type) || layout_index_bits(layout, gep->type) < 32)
        return false;
    *offset = 0;
    for (unsigned i = 1; i < gep->arg_count; i++) {
        const Value *index = value_arg(gep, i);
        if (index->op != OP_CONST || index->bits.width > 64)
            return false;
        const int64_t number = wide_to_signed(index->bits);
        int64_t step;
        if (i > 1 && type->kind == TYPE_STRUCT) {
            step = (int64_t)layout_field_offset(layout, type, (unsigned)number);
            type = type->fields[number];
        } else {
            type = i > 1 ? type->element : type;
            if (__builtin_mul_overflow(number, (int64_t)layout_alloc_size(layout, type), &step))
                return false;
        }
        if (!is_small(step) || !is_small(*offset += step))
            return false;
    }
    return true;
}

Address address_of(const Module *module, Value *pointer)
{
    Address address = {.base = pointer, .flags = op_info(OP_GEP)->flags};
    for (unsigned steps = 0; steps < MOST_STEPS; steps++) {
        const Value *gep = address.base;
        int64_t offset;
        if (gep->op == OP_CONSTEXPR && gep->expression)
            gep = gep->expression;
        if (!gep_constant_offset(module, gep, &offset))
            break;
        address = (Address){value_arg(gep, 0), address.offset + offset, address.flags & gep->flags};
    }
    return address;
}

Value *address_object(Value *pointer)
{
    for (unsigned steps = 0; steps < MOST_STEPS && pointer->op == OP_GEP; steps++)
        pointer = value_arg(pointer, 0);
    return pointer;
}

void address_see(Rewrite *rewrite, Value *pointer, const Value *base)
{
    for (; pointer != base && pointer->op == OP_GEP; pointer = value_arg(pointer, 0))
        rewrite_see(rewrite, pointer);
    if (pointer != base) {
        rewrite_see(rewrite, pointer);
        rewrite_see(rewrite, (Value *)base);
    }
}
