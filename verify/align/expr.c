#include "verify/align/expr.h"

#include "ir/constant.h"

static const Expr *node(Builder *b, Expr expr)
{
    return arena_copy(b->arena, &expr, sizeof expr);
}

const Expr *expr_value(Builder *b, const Value *value)
{
    return node(b, (Expr){value, NULL, false});
}

const Expr *expr_on_entry(Builder *b, const Value *value)
{
    return node(b, (Expr){value, NULL, true});
}

const Expr *expr_int(Builder *b, const Type *type, int64_t number)
{
    return type_is_int(type) ? expr_value(b, constant_int(b->context, type, number)) : NULL;
}

const Expr *expr_like(Builder *b, const Value *inst, const Expr *const *args)
{
    return node(b, (Expr){inst, args, false});
}

static const Expr *operation(Builder *b, Value shape, unsigned count, const Expr *const *args)
{
    Value *operands[3];
    for (unsigned i = 0; i < count; i++) {
        if (!args[i])
            return NULL;
        operands[i] = (Value *)args[i]->value;
    }
    Value *inst = inst_new(b->arena, shape.op, shape.type, count, operands);
    inst->pred = shape.pred;
    inst->pointee = shape.pointee;
    return node(b, (Expr){inst, arena_copy(b->arena, args, count * sizeof *args), false});
}

const Expr *expr_unary(Builder *b, Op op, const Type *type, const Expr *x)
{
    return operation(b, (Value){op, .type = type}, 1, &x);
}

static bool fit(const Expr *x, const Expr *y)
{
    return x && y && x->value->type == y->value->type;
}

const Expr *expr_binary(Builder *b, Op op, const Expr *x, const Expr *y)
{
    if (!fit(x, y) || !type_is_int(x->value->type))
        return NULL;
    return operation(b, (Value){op, .type = x->value->type}, 2, (const Expr *[]){x, y});
}

const Expr *expr_compare(Builder *b, Pred pred, const Expr *x, const Expr *y)
{
    if (!fit(x, y) || !(type_is_int(x->value->type) || type_is_ptr(x->value->type)))
        return NULL;
    const Type *type = type_with_width(b->context, x->value->type, 1);
    return operation(b, (Value){OP_ICMP, pred, .type = type}, 2, (const Expr *[]){x, y});
}

const Expr *expr_resize(Builder *b, Op extend, const Expr *x, const Type *type)
{
    const Type *own = x ? x->value->type : NULL;
    if (!x || type_same_shape(own, type))
        return x;
    if (own->kind != TYPE_INT || type->kind != TYPE_INT)
        return NULL;
    return expr_unary(b, type->width < own->width ? OP_TRUNC : extend, type, x);
}

const Expr *expr_offset(Builder *b, const Expr *pointer, const Expr *offset)
{
    const Value shape = {OP_GEP, .type = pointer->value->type, .pointee = type_int(b->context, 8)};
    return operation(b, shape, 2, (const Expr *[]){pointer, offset});
}

const Expr *expr_splat(Builder *b, const Expr *x, const Type *type)
{
    if (type->kind != TYPE_VECTOR)
        return x;
    const Type *index = type_int(b->context, 32);
    const Expr *none = expr_value(b, constant_poison(b->context, type));
    const Expr *first = operation(b, (Value){OP_INSERTELEMENT, .type = type}, 3,
                                  (const Expr *[]){none, x, expr_int(b, index, 0)});
    const Expr *mask = expr_int(b, type_vector(b->context, index, (unsigned)type->count), 0);
    return operation(b, (Value){OP_SHUFFLEVECTOR, .type = type}, 3,
                     (const Expr *[]){first, none, mask});
}

bool expr_has(const Expr *expr, const Value *leaf)
{
    bool has = !expr->args && expr->value == leaf;
    for (unsigned i = 0; expr->args && i < expr->value->arg_count; i++)
        has |= expr_has(expr->args[i], leaf);
    return has;
}

uint64_t expr_hash(const Expr *expr)
{
    const Value *value = expr->value;
    if (!expr->args)
        return hash_mix((uintptr_t)value, expr->on_entry);
    uint64_t hash = hash_mix(hash_mix(value->op, value->pred), (uintptr_t)value->type);
    for (unsigned i = 0; i < value->arg_count; i++)
        hash = hash_mix(hash, expr_hash(expr->args[i]));
    return hash;
}
