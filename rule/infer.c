/* Type inference by unification, as each expression is made. Only equalities are inferred: whether
 * a cast really narrows or widens is asked of the validator, once the types are known. */
#include "rule/form.h"

TypeVar *var_new(FormBuilder *builder, unsigned sorts, unsigned size)
{
    TypeVar *var = arena_take(builder->arena, sizeof *var);
    *var = (TypeVar){.sorts = (uint16_t)sorts, .size = size, .index = UINT16_MAX};
    return var;
}

TypeVar *var_find(TypeVar *var)
{
    while (var->parent)
        var = var->parent;
    return var;
}

static const char *describe(Arena *arena, unsigned sorts, unsigned size)
{
    if (sorts == SORT_INT && size)
        return str_format(arena, "i%u", size).ptr;
    if (sorts == SORT_FLOAT && size)
        return ieee_info(size - 1)->name;
    if (sorts == SORT_VECTOR && size)
        return str_format(arena, "a vector of %u lanes", size).ptr;
    static const char *const names[] = {
        "an integer",        "a float",  "a pointer", "a pair of results",
        "an array",          "a value",  "no value",  "an icmp predicate",
        "an fcmp predicate", "a scalar", "a vector",
    };
    return sorts == SORT_VALUE ? "a value" : names[__builtin_ctz(sorts)];
}

bool var_restrict(FormBuilder *builder, TypeVar *var, unsigned sorts, unsigned size)
{
    var = var_find(var);
    if (!(var->sorts & sorts) || (size && var->size && size != var->size))
        return form_fail(builder, "types differ: %s and %s",
                         describe(builder->arena, var->sorts, var->size),
                         describe(builder->arena, sorts, size));
    var->sorts &= sorts;
    var->size = size ? size : var->size;
    return true;
}

bool var_unify(FormBuilder *builder, TypeVar *a, TypeVar *b)
{
    a = var_find(a);
    b = var_find(b);
    if (a == b)
        return true;
    if (!var_restrict(builder, a, b->sorts, b->size))
        return false;
    b->parent = a;
    a->like = a->like ? a->like : b->like;
    if (a->element && b->element)
        return var_unify(builder, a->element, b->element);
    a->element = a->element ? a->element : b->element;
    return true;
}

TypeVar *var_named(FormBuilder *builder, Str name)
{
    if (name.len > 1 && name.len < 8 && name.ptr[0] == 'i') {
        unsigned width = 0;
        size_t i = 1;
        for (; i < name.len && name.ptr[i] >= '0' && name.ptr[i] <= '9'; i++)
            width = width * 10 + (unsigned)(name.ptr[i] - '0');
        if (i == name.len && width >= 1 && width <= IR_MAX_WIDTH)
            return var_new(builder, SORT_INT, width);
    }
    if (name.len < 3)
        return NULL;
    for (unsigned format = 0; format < IEEE_FORMAT_COUNT; format++)
        if (str_is(name, ieee_info(format)->name))
            return var_new(builder, SORT_FLOAT, format + 1);
    return str_is(name, "ptr") ? var_new(builder, SORT_PTR, 0) : NULL;
}

TypeVar *expr_shape(FormBuilder *builder, Expr *expr)
{
    if (!expr->shape)
        expr->shape = var_new(builder, SORT_SHAPE, 0);
    return expr->shape;
}

static bool share_shape(FormBuilder *builder, Expr *expr, Expr *with)
{
    if (expr->shape)
        return var_unify(builder, expr_shape(builder, with), expr->shape);
    expr->shape = expr_shape(builder, with);
    return true;
}

bool expr_same_type(FormBuilder *builder, Expr *a, Expr *b)
{
    return var_unify(builder, a->scalar, b->scalar) && share_shape(builder, b, a);
}

unsigned rule_op_arity(Op op)
{
    if (op == OP_EXTRACTELEMENT || op == OP_EXTRACTVALUE || op == OP_GEP)
        return 2;
    if (op == OP_INSERTELEMENT || op == OP_INSERTVALUE || op == OP_SHUFFLEVECTOR)
        return 3;
    return form_arity(op_info(op)->form) + (op == OP_ICMP || op == OP_FCMP);
}

/* The sorts of an operation's first operand, and of its result if that has another type. */
typedef struct {
    unsigned operand, result, result_size;
} Signature;

static Signature signature_of(const Expr *expr)
{
    switch (op_info(expr->op)->form) {
    case FORM_INT1:
    case FORM_INT2:
    case FORM_INT3:
    case FORM_REDUCE_INT: return (Signature){SORT_INT, 0, 0};
    case FORM_FP1:
    case FORM_FP2:
    case FORM_FP3:
    case FORM_FP_INT:
    case FORM_REDUCE_FP:
    case FORM_REDUCE_FROM: return (Signature){SORT_FLOAT, 0, 0};
    case FORM_FPCLASS:
    case FORM_FCMP: return (Signature){SORT_FLOAT, SORT_INT, 1};
    case FORM_ICMP:
        return (Signature){SORT_INT | (expr->kind == EXPR_CALC ? SORT_PRED : SORT_PTR), SORT_INT,
                           1};
    case FORM_CMP3:
    case FORM_TRUNC:
    case FORM_EXTEND: return (Signature){SORT_INT, SORT_INT, 0};
    case FORM_OVERFLOW: return (Signature){SORT_INT, SORT_PAIR, 0};
    case FORM_FPTRUNC:
    case FORM_FPEXT: return (Signature){SORT_FLOAT, SORT_FLOAT, 0};
    case FORM_FP_TO_INT: return (Signature){SORT_FLOAT, SORT_INT, 0};
    case FORM_INT_TO_FP: return (Signature){SORT_INT, SORT_FLOAT, 0};
    case FORM_PTR_TO_INT: return (Signature){SORT_PTR, SORT_INT, 0};
    case FORM_INT_TO_PTR: return (Signature){SORT_INT, SORT_PTR, 0};
    case FORM_BITCAST: return (Signature){SORT_INT | SORT_FLOAT, SORT_INT | SORT_FLOAT, 0};
    case FORM_LEAF:
    case FORM_SELECT:
    case FORM_FREEZE:
    case FORM_OWN: break;
    }
    return (Signature){SORT_VALUE, 0, 0};
}

static bool has_shape(FormBuilder *builder, Expr *expr, unsigned sorts)
{
    return var_restrict(builder, expr_shape(builder, expr), sorts, 0);
}

static bool is_scalar_int(FormBuilder *builder, Expr *expr, unsigned width)
{
    return var_restrict(builder, expr->scalar, SORT_INT, width) &&
           has_shape(builder, expr, SORT_SCALAR);
}

/* The operand may be a scalar beside vectors. Where that is open, it has the user's shape. */
static void prefers_shape(FormBuilder *builder, Expr *operand, Expr *user)
{
    if (user->kind != EXPR_INST)
        return;
    expr_shape(builder, user);
    TypeVar *shape = var_find(expr_shape(builder, operand));
    shape->like = shape->like ? shape->like : user;
}

static bool is_lanewise_with(FormBuilder *builder, Expr *expr, unsigned from, unsigned count)
{
    for (unsigned i = from; i < from + count; i++)
        if (!var_unify(builder, expr->args[from]->scalar, expr->args[i]->scalar) ||
            (expr->kind == EXPR_INST && !share_shape(builder, expr, expr->args[i])))
            return false;
    return true;
}

/* The type of the member that an extractvalue or an insertvalue selects. */
static TypeVar *infer_member(FormBuilder *builder, Expr *expr)
{
    Expr *index = expr->args[expr->arg_count - 1];
    TypeVar *whole = var_find(expr->args[0]->scalar);
    if (whole->sorts != SORT_ARRAY && !var_restrict(builder, whole, SORT_PAIR, 0))
        return NULL;
    const int64_t count = whole->sorts == SORT_ARRAY ? whole->size : 2;
    if (index->kind != EXPR_NUMBER || index->is_big || index->number < 0 ||
        index->number >= count) {
        form_fail(builder, "the index must be a number from 0 to %d", (int)count - 1);
        return NULL;
    }
    if (!is_scalar_int(builder, index, 32) || !is_lanewise_with(builder, expr, 0, 1))
        return NULL;
    if (!whole->element)
        whole->element = var_new(builder, SORT_INT, 0);
    return whole->sorts == SORT_PAIR && index->number ? builder->form->boolean : whole->element;
}

static bool infer_own(FormBuilder *builder, Expr *expr)
{
    Expr **args = expr->args;
    const bool inserts = expr->op == OP_INSERTVALUE || expr->op == OP_INSERTELEMENT;
    if (expr->op == OP_EXTRACTVALUE || expr->op == OP_INSERTVALUE) {
        TypeVar *member = infer_member(builder, expr);
        if (member && !inserts)
            expr->scalar = member;
        return member && (!inserts || (var_unify(builder, member, args[1]->scalar) &&
                                       is_lanewise_with(builder, expr, 1, 1)));
    }
    if (expr->op == OP_GEP)
        return var_restrict(builder, expr->scalar, SORT_PTR, 0) &&
               is_scalar_int(builder, args[1], 0) && has_shape(builder, args[0], SORT_SCALAR) &&
               has_shape(builder, expr, SORT_SCALAR);
    if (!has_shape(builder, args[0], SORT_VECTOR) ||
        !var_restrict(builder, expr->scalar, SORT_INT | SORT_FLOAT | SORT_PTR, 0))
        return false;
    if (expr->op == OP_SHUFFLEVECTOR)
        return expr_same_type(builder, args[0], args[1]) && share_shape(builder, expr, args[2]);
    if (!is_scalar_int(builder, args[expr->arg_count - 1], 0))
        return false;
    if (!inserts)
        return has_shape(builder, expr, SORT_SCALAR);
    return var_unify(builder, expr->scalar, args[1]->scalar) &&
           has_shape(builder, args[1], SORT_SCALAR) && share_shape(builder, expr, args[0]);
}

static bool infer_bitcast(FormBuilder *builder, Expr *expr)
{
    expr->scalar->like = expr;
    /* A mask becomes one integer; other vectors keep their lanes. */
    const TypeVar *from = var_find(expr->args[0]->scalar);
    if (expr->kind == EXPR_INST && !(from->sorts == SORT_INT && from->size == 1))
        expr_shape(builder, expr)->like = expr->args[0];
    return true;
}

bool expr_infer(FormBuilder *builder, Expr *expr)
{
    Expr **args = expr->args;
    const OpForm form = op_info(expr->op)->form;
    for (unsigned i = 0; expr->kind == EXPR_INST && i < expr->arg_count; i++)
        expr_shape(builder, args[i]);
    if (form == FORM_SELECT) {
        expr->scalar = args[1]->scalar;
        const unsigned sorts = SORT_VALUE | (expr->kind == EXPR_CALC ? SORT_PRED : 0);
        if (!is_lanewise_with(builder, expr, 1, 2) ||
            !var_restrict(builder, expr->scalar, sorts, 0))
            return false;
        prefers_shape(builder, args[0], expr);
        return var_unify(builder, builder->form->boolean, args[0]->scalar);
    }
    const Signature signature = signature_of(expr);
    if (!var_restrict(builder, args[0]->scalar, signature.operand, 0))
        return false;
    expr->scalar = !signature.result            ? args[0]->scalar
                   : signature.result_size == 1 ? builder->form->boolean
                                                : var_new(builder, signature.result, 0);
    if (form == FORM_OWN)
        return infer_own(builder, expr);
    if (form == FORM_BITCAST)
        return infer_bitcast(builder, expr);
    if (form == FORM_REDUCE_INT || form == FORM_REDUCE_FP || form == FORM_REDUCE_FROM) {
        Expr *vector = args[expr->arg_count - 1];
        return var_unify(builder, expr->scalar, vector->scalar) &&
               has_shape(builder, vector, SORT_VECTOR) && has_shape(builder, expr, SORT_SCALAR) &&
               (vector == args[0] || has_shape(builder, args[0], SORT_SCALAR));
    }
    if (form == FORM_FPCLASS)
        return is_lanewise_with(builder, expr, 0, 1) && is_scalar_int(builder, args[1], 32);
    if (form == FORM_FP_INT) {
        if (!is_lanewise_with(builder, expr, 0, 1))
            return false;
        prefers_shape(builder, args[1], expr);
        return var_restrict(builder, args[1]->scalar, SORT_INT, 0);
    }
    if (form == FORM_OVERFLOW)
        expr->scalar->element = args[0]->scalar;
    return is_lanewise_with(builder, expr, 0, expr->arg_count);
}
