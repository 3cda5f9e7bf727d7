/* A constant's key is its opcode, its type's address, and its words or its members' addresses. */
#include "ir/constant.h"

#include <assert.h>

/* The constant for this key. `*is_new` tells that its contents are still to be filled in. */
static Value *intern(Context *context, Op op, const Type *type, const void *words, unsigned count,
                     bool *is_new)
{
    enum { HEAD = 2, SHORT = 16 };
    Arena scratch = {0};
    uint64_t short_key[HEAD + SHORT];
    uint64_t *key = count <= SHORT ? short_key : ARENA_ARRAY(&scratch, uint64_t, HEAD + count);
    key[0] = op;
    key[1] = (uintptr_t)type;
    if (count)
        memcpy(key + HEAD, words, count * sizeof *key);
    const Str bytes = {(const char *)key, (HEAD + count) * sizeof *key};
    Value *constant = map_get(&context->constants, bytes);
    *is_new = !constant;
    if (!constant) {
        Arena *arena = &context->arena;
        constant = inst_new(arena, op, type, op == OP_AGGREGATE ? count : 0, words);
        *map_slot(arena, &context->constants, str_copy(arena, bytes)) = constant;
    }
    arena_release(&scratch);
    return constant;
}

static Value *uniform(Context *context, Op op, const Type *type)
{
    bool is_new;
    return intern(context, op, type, NULL, 0, &is_new);
}

Value *constant_bits(Context *context, const Type *type, Wide bits)
{
    assert(bits.width == type->width);
    bool is_new;
    const uint64_t *words = bits.width <= 64 ? &bits.word : bits.words;
    Value *constant = intern(context, OP_CONST, type, words, wide_word_count(bits.width), &is_new);
    if (is_new)
        constant->bits = wide_copy(&context->arena, bits);
    return constant;
}

Value *constant_int(Context *context, const Type *type, int64_t number)
{
    Arena scratch = {0};
    Value *constant = constant_bits(context, type, wide_of_signed(&scratch, type->width, number));
    arena_release(&scratch);
    return constant;
}

Value *constant_bool(Context *context, bool truth)
{
    return constant_int(context, type_int(context, 1), truth);
}

Value *constant_zero(Context *context, const Type *type)
{
    return type->width ? constant_int(context, type, 0) : uniform(context, OP_ZERO, type);
}

Value *constant_poison(Context *context, const Type *type)
{
    return uniform(context, OP_POISON, type);
}

Value *constant_undef(Context *context, const Type *type)
{
    return uniform(context, OP_UNDEF, type);
}

Value *constant_aggregate(Context *context, const Type *type, Value *const *members)
{
    bool all_zero = true, same_op = true, same = true;
    for (uint64_t i = 0; i < type->count; i++) {
        all_zero &= value_is_zero(members[i]);
        same_op &= members[i]->op == members[0]->op;
        same &= members[i] == members[0];
    }
    if (all_zero)
        return constant_zero(context, type);
    if (same_op && (members[0]->op == OP_POISON || members[0]->op == OP_UNDEF))
        return uniform(context, members[0]->op, type);
    if (same && type->kind == TYPE_VECTOR && members[0]->op == OP_CONST)
        return constant_bits(context, type, members[0]->bits);
    bool is_new;
    return intern(context, OP_AGGREGATE, type, members, (unsigned)type->count, &is_new);
}

Value *constant_splat(Context *context, const Type *type, Value *scalar)
{
    if (type->kind != TYPE_VECTOR)
        return scalar;
    Arena scratch = {0};
    Value **lanes = ARENA_ARRAY(&scratch, Value *, type->count);
    for (unsigned i = 0; i < type->count; i++)
        lanes[i] = scalar;
    Value *splat = constant_aggregate(context, type, lanes);
    arena_release(&scratch);
    return splat;
}

Value *constant_bytes(Context *context, Str bytes)
{
    const Type *type = type_array(context, type_int(context, 8), bytes.len);
    Value *constant = inst_new(&context->arena, OP_BYTES, type, 0, NULL);
    constant->text = bytes;
    return constant;
}

Value *constant_expression(Context *context, const Type *type, Str text, const Value *expression)
{
    Value *constant = inst_new(&context->arena, OP_CONSTEXPR, type, 0, NULL);
    constant->text = text;
    constant->expression = expression;
    return constant;
}

Value *constant_member(Context *context, const Value *constant, uint64_t index)
{
    if (index >= constant->type->count)
        return NULL;
    const Type *type = type_member(constant->type, index);
    switch (constant->op) {
    case OP_CONST: return constant_bits(context, type, constant->bits);
    case OP_AGGREGATE: return value_arg(constant, (unsigned)index);
    case OP_BYTES: return constant_int(context, type, constant->text.ptr[index]);
    case OP_ZERO: return constant_zero(context, type);
    case OP_POISON:
    case OP_UNDEF: return uniform(context, constant->op, type);
    default: return NULL;
    }
}

bool constant_holds(const Value *constant, Op op)
{
    for (unsigned i = 0; constant->op == OP_AGGREGATE && i < constant->arg_count; i++)
        if (constant_holds(value_arg(constant, i), op))
            return true;
    return constant->op == op;
}

bool constant_is_literal(const Value *constant)
{
    return value_is_constant(constant) && !constant_holds(constant, OP_GLOBAL) &&
           !constant_holds(constant, OP_CONSTEXPR);
}
