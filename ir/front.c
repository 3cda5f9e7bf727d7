/* See front.h. */
#include "ir/front.h"

#include "ir/constant.h"

const Value *front_member(Context *context, const Value **whole, unsigned index)
{
    for (; (*whole)->op == OP_INSERTVALUE; *whole = value_arg(*whole, 0))
        if (value_arg(*whole, 2)->bits.word == index)
            return value_arg(*whole, 1);
    return value_is_constant(*whole) ? constant_member(context, *whole, index) : NULL;
}

bool front_is_member_access(const Value *inst)
{
    return (inst->op == OP_EXTRACTVALUE && inst->arg_count == 2) ||
           (inst->op == OP_INSERTVALUE && inst->arg_count == 3);
}

void front_mark_opaque(Context *context, Value *inst, Str name, Str identity)
{
    Attrs *attrs = ARENA_NEW(&context->arena, Attrs);
    attrs->unmodelled =
        attr_list_with(&context->arena, attrs->unmodelled, (Attr){ROW_OPAQUE, .name = name});
    inst->attrs = attrs;
    inst->pointee = identity.len ? type_opaque(context, identity) : NULL;
}

void front_insert(Buf *out, size_t offset, Str text)
{
    if (!text.len)
        return;
    const size_t tail = out->len - offset;
    buf_str(out, text);
    memmove(out->data + offset + text.len, out->data + offset, tail);
    memcpy(out->data + offset, text.ptr, text.len);
}
